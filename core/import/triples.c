/* Triple files: one fact a line, as subject, relation and object.
 *
 * Cells have no types, so each relation is judged as a whole. Its objects are literals when most
 * read as numbers or dates and few of those are subjects too. So the film "1941" stays a node
 * while the year 1941 is a number, and numeric ids stay nodes. */
#include <ctype.h>
#include <string.h>

#include "core/import/readers.h"

static const char *lower_case(ergo_builder *builder, const char *text)
{
    ergo_chars *key = &builder->key;
    key->count = 0;
    ergo_chars_put(&builder->scratch, key, text);
    for (size_t i = 0; i < key->count; i++)
        key->items[i] = (char)tolower((unsigned char)key->items[i]);
    return ergo_chars_text(key);
}

/* "Salary" and "salary" are one relation, named as it was first written. */
static uint32_t relation_of(ergo_builder *builder, const char *text)
{
    const char *key = lower_case(builder, text);
    const uint32_t found = ergo_names_add(&builder->scratch, &builder->spellings, key, strlen(key));
    if (found == builder->spelled.count)
        ERGO_PUSH(&builder->scratch, &builder->spelled, ergo_builder_relation(builder, text));
    return found < builder->spelled.count ? builder->spelled.items[found] : ERGO_NONE;
}

void ergo_add_cells(ergo_builder *builder, const char *const cells[3], const ergo_source *source,
                    size_t line)
{
    const uint32_t subject = ergo_builder_term(builder, ERGO_NODE, cells[0]);
    const uint32_t object = ergo_builder_term(builder, ERGO_NODE, cells[2]);
    const uint32_t relation = relation_of(builder, cells[1]);
    if (relation == ERGO_NONE)
        return;
    ergo_survey *survey = &builder->surveys.items[relation];
    survey->given = source->style;
    survey->european = source->delimiter == ';';
    ergo_survey_add(survey, cells[2], source->name, line);
    ergo_builder_add(builder, relation,
                     (ergo_triple){.subject = subject, .object = object, .untyped = true});
}

static bool is_one_of(const char *cell, const char *list)
{
    char word[16] = "";
    for (size_t i = 0; cell[i] && i + 1 < sizeof word; i++)
        word[i] = (char)(cell[i] == ' ' ? '_' : tolower((unsigned char)cell[i]));
    return ergo_word_in(word, list);
}

/* These are a header wherever they come, whatever is between them. */
static bool is_usual_header(const ergo_record *record)
{
    const char *first = ergo_record_cell(record, 0), *last = ergo_record_cell(record, 2);
    return (!strcasecmp(first, "subject") && !strcasecmp(last, "object")) ||
           (!strcasecmp(first, "head") && !strcasecmp(last, "tail")) ||
           (!strcasecmp(first, "source") && !strcasecmp(last, "target"));
}

bool ergo_is_triple_header(const ergo_record *record, size_t order[3])
{
    static const char *const parts[] = {
        "subject subj s head h source src from entity entity1 node1",
        "predicate pred p relation relationship rel r property attribute edge verb",
        "object obj o tail t target dst to value entity2 node2",
    };
    size_t found[3] = {0, 1, 2}, count = 0;
    for (size_t part = 0; part < 3 && !is_usual_header(record); part++)
        for (size_t i = 0; i < 3; i++)
            if (is_one_of(ergo_record_cell(record, i), parts[part])) {
                found[part] = i;
                count |= (size_t)1 << part;
            }
    const bool is_header = count == 7 || is_usual_header(record);
    if (is_header)
        memcpy(order, found, sizeof found);
    return is_header;
}

static ergo_status read_triple(ergo_builder *builder, const ergo_source *source,
                               const ergo_record *record, const size_t order[3], ergo_error *err)
{
    static const char *const parts[] = {"subject", "relation", "object"};
    if (record->width != 3)
        return ergo_fail(err, ERGO_INVALID,
                         "the line has %zu %s-separated cell%s; a triple needs 3: subject, "
                         "relation, object",
                         record->width, ergo_delimiter_name(source->delimiter),
                         record->width == 1 ? "" : "s");
    const char *cells[3];
    for (size_t i = 0; i < 3; i++) {
        cells[i] = record->cells[order[i]];
        if (!*cells[i])
            return ergo_fail(err, ERGO_INVALID, "the %s is blank", parts[i]);
    }
    ergo_add_cells(builder, cells, source, record->line);
    return ergo_builder_check(builder, err);
}

ergo_status ergo_read_triples(ergo_builder *builder, const ergo_source *source,
                              ergo_records *records, size_t *rows, ergo_error *err)
{
    size_t order[3] = {0, 1, 2};
    const ergo_record *record = &records->sample.items[records->taken];
    records->taken += ergo_is_triple_header(record, order) || source->header;
    for (;;) {
        ERGO_TRY(ergo_records_next(records, &record, err));
        if (!record)
            return ERGO_OK;
        if (ergo_is_comment(record) || is_usual_header(record))
            continue;
        if (read_triple(builder, source, record, order, err) != ERGO_OK) {
            ergo_locate_error(source->path, record->line, err);
            return err->status;
        }
        ++*rows;
    }
}

typedef struct {
    ergo_style style;
    size_t literals, also_subjects;
} verdict;

static bool could_be_literal(const ergo_survey *survey)
{
    return 2 * (survey->numbers.cells + survey->dates.cells + survey->codes) > survey->cells;
}

/* A cell in doubt stays as it is written. */
static void settle_styles(ergo_builder *builder, verdict *verdicts)
{
    ergo_survey all = {0};
    for (size_t r = 0; r < builder->surveys.count; r++)
        ergo_survey_pool(&all, &builder->surveys.items[r]);
    for (uint32_t r = 0; r < builder->surveys.count; r++) {
        const ergo_survey *survey = &builder->surveys.items[r];
        verdicts[r].style = ergo_survey_settle(survey, &all);
        verdicts[r].literals = survey->numbers.cells + survey->dates.cells + survey->codes;
        const char *doubt = ergo_survey_doubt(&builder->scratch, survey, verdicts[r].style,
                                              ergo_names_text(&builder->relations, r));
        if (doubt)
            ergo_warn(builder, "%s. Until then such cells are text", doubt);
    }
}

void ergo_type_objects(ergo_builder *builder)
{
    const ergo_names *terms = &builder->graph->terms;
    const ergo_survey *surveys = builder->surveys.items;
    bool *is_subject = ERGO_NEW(&builder->scratch, bool, ergo_names_count(terms));
    verdict *verdicts = ERGO_NEW(&builder->scratch, verdict, builder->surveys.count);
    if (!is_subject || !verdicts || !builder->spelled.count)
        return;
    settle_styles(builder, verdicts);
    ergo_triple *const first = builder->triples.items, *const end = first + builder->triples.count;
    char value[ERGO_VALUE_BYTES];
    for (const ergo_triple *t = first; t < end; t++)
        is_subject[t->subject] = true;
    for (const ergo_triple *t = first; t < end; t++)
        if (t->untyped && could_be_literal(&surveys[t->relation]) && is_subject[t->object])
            verdicts[t->relation].also_subjects +=
                ergo_cell_read(ergo_names_text(terms, t->object) + 1, verdicts[t->relation].style,
                               value) != ERGO_NODE;
    for (ergo_triple *t = first; t < end; t++) {
        const verdict *v = &verdicts[t->relation];
        if (!t->untyped || !could_be_literal(&surveys[t->relation]) ||
            2 * v->also_subjects > v->literals)
            continue;
        const char *text = ergo_names_text(terms, t->object) + 1;
        const ergo_term_kind kind = ergo_cell_read(text, v->style, value);
        t->object = ergo_builder_term(builder, kind,
                                      kind == ERGO_NUMBER || kind == ERGO_DATE ? value : text);
    }
}
