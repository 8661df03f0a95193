#include "core/import/source.h"

#include <stdio.h>
#include <string.h>

bool ergo_source_wants(const ergo_source *source, const char *sheet)
{
    if (source->sheet)
        return strcasecmp(source->sheet, sheet) == 0;
    for (size_t i = 0; i < source->other_sheets.count; i++)
        if (strcasecmp(source->other_sheets.items[i], sheet) == 0)
            return false;
    return true;
}

ergo_source ergo_source_within(ergo_builder *builder, const ergo_source *file, const char *sheet)
{
    ergo_source source = *file;
    source.path = ergo_arena_format(&builder->scratch, "%s[%s]", file->path, sheet);
    source.name = ergo_arena_format(&builder->scratch, "%s[%s]", file->name, sheet);
    return source;
}

void ergo_source_record(ergo_builder *builder, const ergo_source *source, const char *format,
                        const char *encoding, size_t rows)
{
    const char delimiter[] = {source->delimiter, '\0'};
    if (!rows)
        ergo_warn(builder, "%s holds no %s", source->name,
                  strcmp(format, "turtle") == 0 ? "triples" : "rows");
    ergo_builder_record(builder, "files",
                        json_pack("{ss ss ss ss? sI}", "name", source->name, "format", format,
                                  "encoding", encoding ? encoding : "UTF-8", "delimiter",
                                  *delimiter ? delimiter : NULL, "rows", (json_int_t)rows));
}

ergo_status ergo_locate_error(const char *path, size_t line, ergo_error *err)
{
    char place[sizeof err->message];
    snprintf(place, sizeof place, "%s:%zu", path, line);
    ergo_error_prefix(err, place);
    return err->status;
}
