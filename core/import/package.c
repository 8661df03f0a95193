#include "core/import/package.h"

#include <expat.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/stream.h"
#include "core/import/formats.h"

enum { BLOCK_BYTES = 64 << 10, MAX_DEPTH = 64, MAX_TAG_BYTES = 4 << 20 };

typedef struct {
    ergo_xml *xml;
    XML_Parser parser;
    size_t depth;
    size_t quiet_bytes; /* Since the last event. Expat holds a whole tag in memory. */
} parsing;

static ergo_status refuse_size(const ergo_package *package, ergo_error *err)
{
    return ergo_fail(err, ERGO_TOO_LONG,
                     "%s unpacks to more than the limit of %zu MiB; save its sheets as CSV",
                     package->path, ERGO_MAX_UNPACKED_BYTES >> 20);
}

static ergo_status refuse_damage(const ergo_package *package, const char *cause, ergo_error *err)
{
    return ergo_fail(err, ERGO_INVALID, "%s is a damaged workbook (%s); copy or save it again",
                     package->path, cause);
}

ergo_status ergo_package_open(ergo_package *package, const char *path, const char *bytes,
                              size_t size, ergo_error *err)
{
    *package = (ergo_package){.path = path};
    zip_error_t why;
    zip_error_init(&why);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &why);
    package->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &why) : NULL;
    const ergo_status status =
        package->zip ? ERGO_OK : refuse_damage(package, zip_error_strerror(&why), err);
    zip_error_fini(&why);
    if (!package->zip) {
        zip_source_free(source);
        return status;
    }
    size_t total = 0;
    for (zip_int64_t i = 0; i < zip_get_num_entries(package->zip, 0); i++) {
        zip_stat_t entry;
        if (zip_stat_index(package->zip, (zip_uint64_t)i, 0, &entry) == 0 &&
            ergo_has_extension(entry.name, "xml"))
            total += ERGO_MIN(entry.size, ERGO_MAX_UNPACKED_BYTES + 1);
        if (total > ERGO_MAX_UNPACKED_BYTES)
            return refuse_size(package, err);
    }
    return ERGO_OK;
}

void ergo_package_close(ergo_package *package)
{
    if (package->zip)
        zip_discard(package->zip);
}

bool ergo_package_has(const ergo_package *package, const char *part)
{
    return zip_name_locate(package->zip, part, ZIP_FL_NOCASE) >= 0;
}

static const char *local_name(const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *ergo_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(local_name(*attributes), name) == 0)
            return attributes[1];
    return "";
}

static void after_event(parsing *p)
{
    p->quiet_bytes = 0;
    if (p->xml->status != ERGO_OK || p->xml->arena->failed || p->depth > MAX_DEPTH ||
        p->xml->text.count > ERGO_MAX_LINE_BYTES)
        XML_StopParser(p->parser, XML_FALSE);
}

static void on_open(void *handle, const char *name, const char **attributes)
{
    parsing *p = handle;
    p->depth++;
    if (p->xml->status == ERGO_OK)
        p->xml->open(p->xml, local_name(name), attributes);
    after_event(p);
}

static void on_close(void *handle, const char *name)
{
    parsing *p = handle;
    p->depth--;
    if (p->xml->close && p->xml->status == ERGO_OK)
        p->xml->close(p->xml, local_name(name));
    after_event(p);
}

static void on_text(void *handle, const char *text, int size)
{
    parsing *p = handle;
    if (p->xml->keeps_text)
        ergo_chars_add(p->xml->arena, &p->xml->text, text, (size_t)size);
    after_event(p);
}

/* No workbook has one, and its entities could unfold to any size. */
static void on_doctype(void *handle, const char *name, const char *system, const char *id,
                       int subset)
{
    (void)name, (void)system, (void)id, (void)subset;
    XML_StopParser(((parsing *)handle)->parser, XML_FALSE);
}

static ergo_status feed(ergo_package *package, zip_file_t *file, parsing *p)
{
    ergo_xml *xml = p->xml;
    for (zip_int64_t got = 1; got;) {
        void *buffer = XML_GetBuffer(p->parser, BLOCK_BYTES);
        if (!buffer)
            return ergo_fail_memory(xml->err);
        got = zip_fread(file, buffer, BLOCK_BYTES);
        if (got < 0)
            return refuse_damage(package, zip_file_strerror(file), xml->err);
        ERGO_TRY(ergo_account_read((size_t)got, xml->err));
        package->unpacked += (size_t)got;
        p->quiet_bytes += (size_t)got;
        if (package->unpacked >
            ERGO_MAX_UNPACKED_BYTES) /* The sizes that it states may be false. */
            return refuse_size(package, xml->err);
        if (p->quiet_bytes > MAX_TAG_BYTES)
            return refuse_damage(package, "a tag has no end", xml->err);
        const bool is_parsed = XML_ParseBuffer(p->parser, (int)got, !got) == XML_STATUS_OK;
        ERGO_TRY(xml->status);
        ERGO_TRY(ergo_arena_check(xml->arena, xml->err));
        if (!is_parsed)
            return refuse_damage(package, XML_ErrorString(XML_GetErrorCode(p->parser)), xml->err);
    }
    return ERGO_OK;
}

ergo_status ergo_package_parse(ergo_package *package, const char *part, ergo_xml *xml)
{
    zip_file_t *file = zip_fopen(package->zip, part, ZIP_FL_NOCASE);
    if (!file)
        return refuse_damage(package, zip_strerror(package->zip), xml->err);
    parsing p = {.xml = xml, .parser = XML_ParserCreate(NULL)};
    if (p.parser) {
        XML_SetUserData(p.parser, &p);
        XML_SetElementHandler(p.parser, on_open, on_close);
        XML_SetCharacterDataHandler(p.parser, on_text);
        XML_SetStartDoctypeDeclHandler(p.parser, on_doctype);
    }
    const ergo_status status = p.parser ? feed(package, file, &p) : ergo_fail_memory(xml->err);
    XML_ParserFree(p.parser);
    zip_fclose(file);
    return status;
}
