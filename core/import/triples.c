/* Cells have no types, so each relation is judged as a whole. Its objects are literals when most
 * read as numbers or dates and few of those are subjects too. So the film "1941" stays a node
 * while the year 1941 is a number, and numeric ids stay nodes. */
#include "core/import/triples.h"

#include <ctype.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/recipe.h"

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
    ergo_survey_add(survey, cells[2], 1, source->name, line);
    ergo_builder_add(builder, relation,
                     (ergo_triple){.subject = subject, .object = object, .untyped = true});
}

static bool is_one_of(const char *cell, ergo_word_class class)
{
    char word[16] = "";
    for (size_t i = 0; cell[i] && i + 1 < sizeof word; i++)
        word[i] = (char)(cell[i] == ' ' ? '_' : tolower((unsigned char)cell[i]));
    return ergo_word_is(word, class);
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
    static const ergo_word_class parts[] = {ERGO_WORD_TRIPLE_SUBJECT, ERGO_WORD_TRIPLE_RELATION,
                                            ERGO_WORD_TRIPLE_OBJECT};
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
        if (read_triple(builder, source, record, order, err) != ERGO_OK)
            return ergo_locate_error(source->path, record->line, err);
        ++*rows;
    }
}

typedef struct {
    ergo_recipe recipe;
    bool could_be_literal;
    size_t literals, also_subjects;
    uint32_t stray; /* The first object that looks like an amount and stays text, plus one. */
} verdict;

/* By the relation's recipe; else as a plain number, a date, or digits that stay a string. */
static ergo_term_kind read_object(const verdict *v, const char *text, char value[ERGO_VALUE_BYTES])
{
    const ergo_recipe *recipe = &v->recipe;
    bool short_year;
    if (recipe->kind != ERGO_DATE && recipe->kind != ERGO_BOOLEAN &&
        ergo_recipe_read(recipe, text, value, &short_year))
        return recipe->kind;
    ergo_cell cell;
    ergo_cell_parse(text, &cell);
    const bool is_number = cell.form == ERGO_CELL_NUMBER;
    if (cell.form == ERGO_CELL_CODE ||
        (is_number && recipe->obstacle && cell.amounts[!cell.reads[0]].unit))
        return ERGO_STRING;
    const int way =
        is_number || cell.form == ERGO_CELL_DATE ? ergo_cell_way(&cell, recipe->style) : -1;
    if (way < 0 || (is_number && cell.amounts[way].is_aside))
        return ERGO_NODE;
    if (is_number)
        ergo_value_format(cell.amounts[way].number, value);
    else
        memcpy(value, cell.dates[way], ERGO_VALUE_BYTES);
    return is_number ? ERGO_NUMBER : ERGO_DATE;
}

/* A cell in doubt stays as it is written. */
static void judge_relations(ergo_builder *builder, verdict *verdicts)
{
    ergo_survey all = {0};
    for (size_t r = 0; r < builder->surveys.count; r++)
        ergo_survey_pool(&all, &builder->surveys.items[r]);
    for (uint32_t r = 0; r < builder->surveys.count; r++) {
        const ergo_survey *survey = &builder->surveys.items[r];
        const char *id = ergo_names_text(&builder->relations, r);
        if (!survey->cells)
            continue;
        const char *label = ergo_english_name(&builder->scratch, id);
        const ergo_hints hints = {label,     "",    ergo_measure_in_name(id, label),
                                  ERGO_NODE, false, true};
        verdict *v = &verdicts[r];
        v->recipe = ergo_recipe_for(survey, &all, &hints);
        v->literals =
            survey->forms[ERGO_CELL_NUMBER] + survey->dates.cells + survey->forms[ERGO_CELL_CODE];
        if (v->recipe.kind != ERGO_STRING && v->recipe.kind != ERGO_BOOLEAN)
            v->literals = ERGO_MAX(v->literals, survey->cells - survey->forms[ERGO_CELL_WORDS]);
        v->could_be_literal = 2 * v->literals > survey->cells;
        const char *doubt = ergo_survey_doubt(&builder->scratch, survey, v->recipe.style, id);
        if (doubt)
            builder->graph->relations.items[r].remark =
                ergo_warn(builder, "%s. Until then such cells are text", doubt);
    }
}

static void type_object(ergo_builder *builder, verdict *v, ergo_triple *t)
{
    ergo_relation *relation = &builder->graph->relations.items[t->relation];
    const char *text = ergo_names_text(&builder->graph->terms, t->object) + 1;
    char value[ERGO_VALUE_BYTES];
    const ergo_term_kind kind = read_object(v, text, value);
    const bool stays = kind == ERGO_NODE || kind == ERGO_STRING;
    if (stays && (v->recipe.kind != ERGO_STRING || v->recipe.obstacle) &&
        ergo_cell_is_like_amount(text)) {
        relation->unread_amounts++;
        v->stray = v->stray ? v->stray : t->object + 1;
    }
    relation->unit = v->recipe.measure.unit ? v->recipe.measure.unit->symbol : NULL;
    relation->scale = v->recipe.measure.scale;
    t->object = ergo_builder_term(builder, kind, stays ? text : value);
}

void ergo_type_objects(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    bool *is_subject = builder->spelled.count
                           ? ERGO_NEW(&builder->scratch, bool, ergo_names_count(&graph->terms))
                           : NULL;
    verdict *verdicts = ERGO_NEW(&builder->scratch, verdict, builder->surveys.count);
    if (!is_subject || !verdicts)
        return;
    judge_relations(builder, verdicts);

    char value[ERGO_VALUE_BYTES];
    ERGO_EACH (t, builder->triples)
        is_subject[t->subject] = true;
    ERGO_EACH (t, builder->triples) {
        verdict *v = &verdicts[t->relation];
        if (t->untyped && v->could_be_literal && is_subject[t->object])
            v->also_subjects +=
                read_object(v, ergo_names_text(&graph->terms, t->object) + 1, value) != ERGO_NODE;
    }
    ERGO_EACH (t, builder->triples) {
        verdict *v = &verdicts[t->relation];
        if (t->untyped && v->could_be_literal && 2 * v->also_subjects <= v->literals)
            type_object(builder, v, t);
    }
    for (size_t r = 0; r < builder->surveys.count; r++) {
        ergo_relation *relation = &graph->relations.items[r];
        if (verdicts[r].stray && !relation->remark)
            relation->remark = ergo_warn(builder,
                                         "the %.60s \"%.60s\" is not read as the others are, so it "
                                         "is text (%zu such cells in all)",
                                         relation->caption.id,
                                         ergo_names_text(&graph->terms, verdicts[r].stray - 1) + 1,
                                         relation->unread_amounts);
    }
}
