/* Opening a built file. The checksum catches damage; but anyone can write a right checksum, so each
 * array is checked too, in one pass, for whatever the code that uses it takes on trust. */
#include "core/store/built.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/store/index.h"
#include "core/store/packed_file.h"

/* A small file cannot ask for much memory by naming one long text many times. */
enum { SPARE_BYTES = 256 << 20, MEMORY_PER_BYTE = 64 };

typedef struct {
    ergo_graph *graph;
    const ergo_built_header *header;
    const char *fault; /* The section that was read last. */
    bool missing;      /* A section was absent, or not a whole number of items. */
} opener;

bool ergo_starts_as_built(const char *bytes, size_t size)
{
    return size >= 5 && memcmp(bytes, ERGO_BUILT_MAGIC, 5) == 0;
}

bool ergo_is_built_file(const char *path)
{
    char start[8];
    FILE *file = ergo_is_file(path) ? fopen(path, "rbe") : NULL;
    const size_t size = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    return ergo_starts_as_built(start, size);
}

/* A section's items. If it is missing, *count is 0. */
static void *section(opener *o, const char *tag, size_t item_size, size_t *count)
{
    const ergo_built_section *sections = (const ergo_built_section *)(o->header + 1);
    o->fault = o->missing ? o->fault : tag;
    for (const ergo_built_section *it = sections; it < sections + o->header->sections; it++)
        if (strncmp(it->tag, tag, sizeof it->tag) == 0 && it->size % item_size == 0 &&
            it->offset % ERGO_BUILT_ALIGNMENT == 0 && it->offset <= o->header->size &&
            it->size <= o->header->size - it->offset && it->size / item_size < UINT32_MAX) {
            *count = it->size / item_size;
            return (char *)o->graph->mapping + it->offset;
        }
    o->missing = true;
    *count = 0;
    return o->graph->mapping;
}

/* Point an ERGO_VEC at a section. It is full, so it is copied before anything is added to it. */
#define MAP(o, tag, vec)                                                  \
    ((vec)->items = section(o, tag, sizeof *(vec)->items, &(vec)->count), \
     (vec)->capacity = (vec)->count, !(o)->missing)

static void *section_of(opener *o, const char *tag, size_t item_size, size_t wanted)
{
    size_t count;
    void *items = section(o, tag, item_size, &count);
    return count == wanted && !o->missing ? items : NULL;
}

static bool map_terms(opener *o)
{
    ergo_graph *graph = o->graph;
    bool valid = MAP(o, "terms.starts", &graph->terms.starts) &&
                 MAP(o, "terms", &graph->terms.bytes) && ergo_names_valid(&graph->terms);
    for (uint32_t term = 0; valid && term < ergo_names_count(&graph->terms); term++) {
        const char digit = *ergo_names_text(&graph->terms, term);
        valid = digit >= '0' && digit < '0' + ERGO_MISSING;
    }
    return valid && MAP(o, "texts.starts", &graph->texts.starts) &&
           MAP(o, "texts", &graph->texts.bytes) && ergo_names_valid(&graph->texts);
}

static bool read_relation(ergo_graph *graph, json_t *json)
{
    enum { MAX_SCALE = 12 };
    ergo_relation it = {0};
    json_int_t meaning, unread = 0, scale = 0;
    if (json_unpack(json, "{ss sI s?s s?s s?s s?s s?s s?s s?I s?I}", "id", &it.caption.id,
                    "meaning", &meaning, "table", &it.table, "column", &it.column, "remark",
                    &it.remark, "unit", &it.unit, "derived_from", &it.derived_from, "language",
                    &it.language, "unread_amounts", &unread, "scale", &scale) != 0 ||
        meaning < 0 || meaning >= ERGO_MEANINGS || unread < 0 || scale < 0 || scale > MAX_SCALE)
        return false;
    const char **texts[] = {&it.caption.id, &it.table,        &it.column,  &it.remark,
                            &it.unit,       &it.derived_from, &it.language};
    for (size_t i = 0; i < ERGO_COUNT(texts); i++)
        if (*texts[i])
            *texts[i] = ergo_arena_text(&graph->arena, *texts[i], strlen(*texts[i]));
    it.meaning = (ergo_meaning)meaning;
    it.unread_amounts = (size_t)unread;
    it.scale = (int)scale;
    ERGO_PUSH(&graph->arena, &graph->relations, it);
    return true;
}

static bool read_about(opener *o)
{
    ergo_graph *graph = o->graph;
    size_t size;
    const char *text = section(o, "about", 1, &size), *version = "";
    json_t *about = json_loadb(text, size, 0, NULL), *relations = NULL, *reading = NULL;
    json_int_t stated = 0;
    bool valid =
        json_unpack(about, "{ss sI so so}", "version", &version, "stated_names", &stated,
                    "relations", &relations, "reading", &reading) == 0 &&
        json_unpack(reading, "{s[] s[] s[] s[]}", "files", "tables", "notes", "warnings") == 0 &&
        json_array_size(relations) <= ERGO_MAX_RELATIONS &&
        strlen(version) == sizeof graph->info.version - 1 &&
        !version[strspn(version, "0123456789abcdef")];
    for (size_t r = 0; valid && r < json_array_size(relations); r++)
        valid = read_relation(graph, json_array_get(relations, r));
    json_t *packed = json_object_get(about, "packed");
    if (valid && packed) {
        char *arrays = section(o, "packed", 1, &size);
        valid = !o->missing && ergo_packed_read(graph, packed, arrays, size);
    }
    if (valid) {
        memcpy(graph->info.version, version, sizeof graph->info.version);
        graph->stated_names = (size_t)stated;
        graph->about = json_incref(reading);
    }
    json_decref(about);
    return valid;
}

static bool map_names(opener *o)
{
    ergo_graph *graph = o->graph;
    bool valid = MAP(o, "names", &graph->names) && graph->stated_names <= graph->names.count;
    for (size_t i = 0; valid && i < graph->names.count; i++) {
        const ergo_name *name = &graph->names.items[i];
        valid = name->term < ergo_graph_terms(graph) &&
                name->text < ergo_names_count(&graph->texts) &&
                (!i || i >= graph->stated_names || name[-1].term <= name->term);
    }
    return valid;
}

static bool map_edges(opener *o)
{
    ergo_graph *graph = o->graph;
    const size_t terms = ergo_graph_terms(graph), roles = 2 * graph->relations.count;
    size_t count;
    const uint32_t *firsts = graph->first_edges =
        section(o, "edges.starts", sizeof *firsts, &count);
    if (count <= ergo_names_count(&graph->terms) || count > terms + 1 || firsts[0])
        return false;
    const uint32_t edged = graph->edged_terms = (uint32_t)count - 1;
    graph->edges = section_of(o, "edges", sizeof *graph->edges, firsts[edged]);
    bool valid = graph->edges;
    for (size_t term = 0; valid && term < edged; term++) {
        valid = firsts[term] <= firsts[term + 1] && firsts[term + 1] <= firsts[edged];
        uint64_t least = 0;
        for (size_t i = firsts[term]; valid && i < firsts[term + 1]; i++) {
            const ergo_edge edge = graph->edges[i];
            const uint64_t place = (uint64_t)edge.role << 32 | edge.term;
            valid = edge.role < roles && edge.term < terms && place >= least;
            least = place + 1;
        }
    }
    return valid;
}

static bool map_values(opener *o)
{
    ergo_graph *graph = o->graph;
    const size_t terms = ergo_names_count(&graph->terms);
    bool valid =
        MAP(o, "terms.slots", &graph->terms.slots) && ergo_names_slots_valid(&graph->terms);
    graph->labels = valid ? section_of(o, "labels", sizeof *graph->labels, terms) : NULL;
    valid = graph->labels;
    for (size_t term = 0; valid && term < terms; term++)
        valid = graph->labels[term] < ergo_names_count(&graph->texts) ||
                graph->labels[term] == ERGO_NONE;
    graph->values = valid ? section_of(o, "values", sizeof *graph->values, terms) : NULL;
    valid = graph->values;
    for (size_t term = 0; valid && term < terms; term++)
        valid = isfinite(graph->values[term]);
    return valid;
}

static bool map_relations(opener *o)
{
    ergo_graph *graph = o->graph;
    const size_t count = graph->relations.count;
    graph->schema = section_of(o, "schema", 1, ergo_schema_bytes(graph));
    const ergo_built_relation *built = section_of(o, "relations", sizeof *built, count);
    bool valid = graph->schema && built;
    for (size_t r = 0; valid && r < count; r++, built++) {
        ergo_relation *it = &graph->relations.items[r];
        *it = (ergo_relation){it->caption,
                              it->meaning,
                              it->table,
                              it->column,
                              it->unread_amounts,
                              it->remark,
                              it->unit,
                              it->scale,
                              it->derived_from,
                              it->language,
                              .triples = built->triples,
                              .holders = {built->holders[0], built->holders[1]},
                              .offered = {built->offered[0], built->offered[1]},
                              .twin = built->twin,
                              .literal = built->literal,
                              .ordered = built->ordered,
                              .temporal = built->temporal,
                              .least = built->least,
                              .most = built->most,
                              .kinds = built->kinds,
                              .kind = (ergo_term_kind)built->kind,
                              .periods = built->periods,
                              .example = built->example};
        valid = it->kind < ERGO_MISSING && (it->twin < count || it->twin == ERGO_NONE) &&
                it->triples <= UINT32_MAX && isfinite(it->least) && isfinite(it->most) &&
                (it->example < ergo_graph_terms(graph) || it->example == ERGO_NONE);
    }
    return valid;
}

static bool map_classes(opener *o)
{
    ergo_graph *graph = o->graph;
    const size_t terms = ergo_names_count(&graph->terms);
    size_t left, count;
    uint32_t *members = section(o, "members", sizeof *members, &left);
    const ergo_built_class *built = section(o, "classes", sizeof *built, &count);
    bool valid = count && !o->missing;
    for (size_t c = 0; valid && c < count; c++, built++) {
        valid = built->count <= left &&
                (built->term == ERGO_NONE ? count == 1 : built->term < terms && built->count);
        for (size_t i = 0; valid && i < built->count; i++)
            valid = members[i] < ergo_graph_terms(graph) && (!i || members[i - 1] < members[i]);
        if (!valid)
            return false;
        ERGO_PUSH(
            &graph->arena, &graph->classes,
            (ergo_class){.term = built->term, .members = {members, built->count, built->count}});
        members += built->count;
        left -= built->count;
    }
    return valid;
}

static bool map_postings(opener *o, const char *tag, ergo_postings *list)
{
    bool valid = MAP(o, tag, list);
    for (size_t i = 0; valid && i < list->count; i++)
        valid = list->items[i].name < o->graph->names.count;
    return valid;
}

static bool map_lexicon(opener *o)
{
    ergo_graph *graph = o->graph;
    ergo_names *words = &graph->vocabulary;
    bool valid = map_postings(o, "by_phrase", &graph->by_phrase) &&
                 map_postings(o, "by_word", &graph->by_word) &&
                 MAP(o, "words.starts", &words->starts) && MAP(o, "words.slots", &words->slots) &&
                 MAP(o, "words", &words->bytes) && ergo_names_valid(words) &&
                 ergo_names_slots_valid(words) && MAP(o, "spellings", &graph->spellings);
    for (size_t i = 0; valid && i < graph->spellings.count; i++)
        valid = graph->spellings.items[i].word < ergo_names_count(words);
    return valid;
}

static ergo_status check_header(const ergo_graph *graph, const char *path, ergo_error *err)
{
    const ergo_built_header *header = graph->mapping;
    const size_t size = graph->mapped_bytes, start = offsetof(ergo_built_header, size);
    const bool whole = size >= sizeof *header &&
                       memcmp(header->magic, ERGO_BUILT_MAGIC, sizeof header->magic) == 0;
    if (whole && (!header->format_version || header->format_version > ERGO_BUILT_VERSION))
        return ergo_fail(
            err, ERGO_INVALID,
            "%s is a built graph of format version %u, and this ergo reads up to %d; use a "
            "newer ergo, or build it again",
            path, header->format_version, ERGO_BUILT_VERSION);
    const char *fault = NULL;
    if (!whole)
        fault = "its header is broken";
    else if (header->size != size)
        fault = header->size > size ? "it is cut short" : "it has bytes after its end";
    else if (header->checksum != crc32_z(0, (const Bytef *)header + start, size - start))
        fault = "its checksum is wrong";
    else if (header->sections > ERGO_MAX_SECTIONS ||
             header->sections > (size - sizeof *header) / sizeof(ergo_built_section))
        fault = "it lists too many sections";
    return fault ? ergo_fail(err, ERGO_INVALID, "%s is damaged: %s; copy it or build it again",
                             path, fault)
                 : ERGO_OK;
}

static ergo_status read_sections(ergo_graph *graph, const char *path, ergo_error *err)
{
    opener o = {.graph = graph, .header = graph->mapping};
    const bool is_indexed = o.header->index_version == ERGO_INDEX_VERSION;
    const bool valid = map_terms(&o) && read_about(&o) && map_names(&o) && map_edges(&o) &&
                       (!is_indexed || (map_values(&o) && map_relations(&o) && map_classes(&o) &&
                                        map_lexicon(&o)));
    ERGO_TRY(ergo_arena_check(&graph->arena, err));
    if (!valid)
        return ergo_fail(
            err, ERGO_INVALID,
            "%s is damaged: its section \"%s\" is missing or malformed; build it again", path,
            o.fault);
    if (is_indexed)
        return ergo_graph_caption(graph, err);
    graph->names.count = graph->names.capacity = graph->stated_names;
    if (!ergo_names_index(&graph->arena, &graph->terms) ||
        !ergo_names_index(&graph->arena, &graph->texts))
        return ergo_fail_memory(err);
    return ergo_graph_index(graph, err);
}

/* Into memory of the graph's own. A mapping of the file would change when the file is written to.
 */
static ergo_status copy_in(ergo_graph *graph, int file, const char *path, ergo_error *err)
{
    struct stat info;
    if (fstat(file, &info) != 0)
        return ergo_fail_errno(err, "read", path);
    const size_t size = (size_t)info.st_size;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return ergo_fail_errno(err, "make room for", path);
    graph->mapping = bytes;
    graph->mapped_bytes = size;
    graph->arena.budget = SPARE_BYTES + MEMORY_PER_BYTE * size;
    madvise(bytes, size, MADV_HUGEPAGE);
    ERGO_TRY(ergo_file_read_at(file, path, 0, size, bytes, err));
    mprotect(bytes, size, PROT_READ);
    return ERGO_OK;
}

static ergo_status map_file(ergo_graph *graph, const char *path, ergo_error *err)
{
    ergo_graph_add_input(graph, path);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return ergo_fail_errno(err, "open", path);
    const ergo_status status = copy_in(graph, file, path, err);
    close(file);
    return status;
}

ergo_status ergo_graph_map(const char *path, ergo_graph **out, ergo_error *err)
{
    ergo_graph *graph = calloc(1, sizeof *graph);
    ergo_status status = graph ? map_file(graph, path, err) : ergo_fail_memory(err);
    if (status == ERGO_OK)
        status = check_header(graph, path, err);
    if (status == ERGO_OK)
        status = read_sections(graph, path, err);
    *out = status == ERGO_OK ? graph : NULL;
    if (status != ERGO_OK)
        ergo_graph_free(graph);
    return status;
}
