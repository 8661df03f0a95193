#include "core/ask/examples.h"

#include "core/ask/example_plan.h"
#include "core/plan/from_json.h"

enum { MAX_FILLINGS = 500 /* Tried for one example. */ };

/* The search for what fills an example's slots. */
typedef struct {
    ergo_arena *arena;
    const ergo_example *example;
    ergo_gapped_question asked;
    ergo_filler fillers[ERGO_MAX_GAPS];
    size_t tried;
} matcher;

/* What the filler makes of the slot's values; none if it does not fit one of them. */
static ergo_values try_filler(const matcher *m, size_t slot, ergo_filler filler)
{
    ergo_values values = {0};
    ERGO_EACH (it, m->example->values)
        if (it->slot == slot + 1 &&
            !(values = ergo_fill_value(m->arena, m->example, it, filler)).count)
            break;
    return values;
}

static bool fill_from(matcher *m, size_t slot, ergo_word_set taken)
{
    if (slot == m->asked.count)
        return ergo_is_rewording(&m->example->gapped, &m->asked);
    ergo_gap *gap = &m->asked.gaps[slot];
    for (size_t i = 0; ergo_filler_at(m->asked.question, i, &m->fillers[slot], gap); i++)
        if (!(ergo_place_words(gap->place) & taken) && m->tried < MAX_FILLINGS &&
            try_filler(m, slot, m->fillers[slot]).count && ++m->tried &&
            fill_from(m, slot + 1, taken | ergo_place_words(gap->place)))
            return true;
    return false;
}

static void add_entities(ergo_arena *arena, const matcher *m, ergo_example_match *out)
{
    const ergo_words *words = &m->asked.question->words;
    for (size_t word = 0; word < words->count; word++)
        for (size_t slot = 0; slot < m->asked.count; slot++) {
            const ergo_place place = m->asked.gaps[slot].place;
            if (!m->fillers[slot].mention || place.first != word)
                continue;
            ergo_entity entity = {.start = words->items[word].start,
                                  .end = words->items[place.end - 1].end};
            const ergo_values values = try_filler(m, slot, m->fillers[slot]);
            for (size_t i = 0; i < ERGO_MIN(values.count, ERGO_MAX_STEP_ITEMS); i++)
                ERGO_PUSH(arena, &entity.candidates, values.items[i].term);
            if (entity.candidates.count)
                ERGO_PUSH(arena, &out->entities, entity);
        }
}

typedef enum { NO_MATCH, WITH_OTHER_VALUES, AS_IT_IS } closeness;

/* Fill `out` if the example is closer than `best`. What is only tried lies in `scratch`. */
static closeness try_example(ergo_arena *arena, ergo_arena *scratch,
                             const ergo_tokenizer *tokenizer, const ergo_question *asked,
                             const json_t *entry, closeness best, ergo_example_match *out)
{
    const char *text = json_string_value(json_object_get(entry, "question"));
    const ergo_words words = ergo_words_split(scratch, text, strlen(text));
    if (!ergo_may_be_rewording(asked, &words))
        return NO_MATCH;
    ergo_error ignored;
    const ergo_planner planner = {scratch, asked->graph, &ignored};
    const ergo_question_request request = {text, .today = asked->request.today};
    ergo_question own;
    ergo_plan plan;
    ergo_example example;
    if (ergo_question_read(scratch, tokenizer, asked->graph, &request, NULL, &own, &ignored) !=
            ERGO_OK ||
        ergo_plan_from_json(&planner, json_object_get(entry, "plan"), "", &plan) != ERGO_OK ||
        !ergo_find_slots(scratch, &own, &plan, &example))
        return NO_MATCH;
    const bool is_same = !example.is_dated && !asked->request.n_pins &&
                         ergo_is_rewording(&(ergo_gapped_question){.question = &own},
                                           &(ergo_gapped_question){.question = asked});
    matcher m = {scratch, &example, .asked = {asked, .count = example.gapped.count}};
    if (!is_same && best != NO_MATCH)
        return NO_MATCH;
    const bool is_filled = m.asked.count && fill_from(&m, 0, 0);
    if (!is_same && !is_filled)
        return NO_MATCH;
    json_t *json = is_same ? json_deep_copy(json_object_get(entry, "plan"))
                           : ergo_example_plan(scratch, &example, &plan, m.fillers);
    scratch->failed |= !json;
    if (ergo_plan_from_json(&planner, json, "", &plan) != ERGO_OK) {
        json_decref(json);
        return NO_MATCH;
    }
    json_decref(out->plan);
    *out = (ergo_example_match){text, .plan = json};
    if (is_filled)
        add_entities(arena, &m, out);
    return is_same ? AS_IT_IS : WITH_OTHER_VALUES;
}

ergo_status ergo_match_example(ergo_arena *arena, const ergo_tokenizer *tokenizer,
                               const ergo_question *question, ergo_example_match *out,
                               ergo_error *err)
{
    const json_t *all = json_object_get(question->graph->about, "examples");
    *out = (ergo_example_match){0};
    closeness best = NO_MATCH;
    for (size_t i = 0; i < json_array_size(all) && best != AS_IT_IS && !arena->failed; i++) {
        ergo_arena scratch = {0};
        const closeness found =
            try_example(arena, &scratch, tokenizer, question, json_array_get(all, i), best, out);
        best = ERGO_MAX(best, found);
        arena->failed |= scratch.failed;
        ergo_arena_free(&scratch);
    }
    if (arena->failed) {
        json_decref(out->plan);
        *out = (ergo_example_match){0};
    }
    return ergo_arena_check(arena, err);
}

void ergo_credit_example(ergo_arena *arena, const ergo_example_match *match, ergo_ask_result *out)
{
    ERGO_PUSH(arena, &out->best.cautions.warnings,
              ergo_arena_format(arena, "the plan is from the example \"%s\"", match->question));
    ERGO_EACH (it, match->entities)
        ERGO_PUSH(arena, &out->entities, *it);
}
