#include "server/http/assets.h"

#include <string.h>

/* C17 cannot include a file as data, but the assembler can. The Makefile lists the files. */
#define EMBED(name, contents)                                                \
    __asm__(".pushsection .rodata\n.global " #name "\n" #name ":\n" contents \
            ".byte 0\n.popsection\n")

EMBED(ergo_openapi_yaml, ".incbin \"api/openapi.yaml\"\n");

/* Each file's name and then its text, until an empty name. */
extern const char ergo_page_files[];
EMBED(ergo_page_files, ".irp name," ERGO_PAGE_FILES "\n"
                       ".asciz \"\\name\"\n.incbin \"server/page/\\name\"\n.byte 0\n.endr\n"
                       ".asciz \"chart.min.js\"\n.incbin \"" ERGO_CHART_JS "\"\n.byte 0\n");

static const char *type_of(const char *name)
{
    const char *extension = strrchr(name, '.');
    if (strcmp(extension, ".js") == 0)
        return "text/javascript; charset=utf-8";
    if (strcmp(extension, ".css") == 0)
        return "text/css; charset=utf-8";
    return strcmp(extension, ".svg") == 0 ? "image/svg+xml" : "text/html; charset=utf-8";
}

const char *ergo_page_file(const char *name, const char **content_type)
{
    for (const char *at = ergo_page_files; *at;) {
        const char *text = at + strlen(at) + 1;
        if (strcmp(at, name) == 0) {
            *content_type = type_of(name);
            return text;
        }
        at = text + strlen(text) + 1;
    }
    return NULL;
}
