#include "server/http/assets.h"

/* C17 cannot include a file as data, but the assembler can. The Makefile names each file too. */
#define EMBED(name, path)                                           \
    __asm__(".pushsection .rodata\n.global " #name "\n" #name ":\n" \
            ".incbin \"" path "\"\n.byte 0\n.popsection\n")

EMBED(ergo_openapi_yaml, "api/openapi.yaml");
