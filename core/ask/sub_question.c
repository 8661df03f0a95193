#include "core/ask/sub_question.h"

#include <string.h>

#include "core/ask/step_kind.h"
#include "core/english/lexicon.h"
#include "core/english/nouns.h"
#include "core/english/phrases.h"
#include "core/plan/reading.h"

enum { NAMED_ANSWERS = 3 };

#define FORMAT(...) ergo_arena_format(c->run->arena, __VA_ARGS__)

typedef struct {
    ergo_run *run;
    const ergo_plan *plan;
    const ergo_operation *step;
    ergo_wording wording;
} context;

static const ergo_rows *rows_of(const context *c, const ergo_operation *operation)
{
    static const ergo_rows none;
    /* A live graph's own rows are only a sample, so there a step is called by its number. */
    const ergo_rows *rows = c->run->graph->catalogue ? NULL : ergo_run_operation(c->run, operation);
    return rows ? rows : &none;
}

static const char *class_of(const context *c, const ergo_operation *operation)
{
    return ergo_class_noun(c->run->graph, &rows_of(c, operation)->members);
}

/* A set, as against one thing or one name. */
static bool is_set(const context *c, const ergo_operation *operation)
{
    return ergo_plan_order(c->plan, operation) && rows_of(c, operation)->count != 1;
}

/* "A", "A or B", "A, B and C", "the 12 films of step 2 (A, B, C, ...)" */
static const char *name_input(const context *c, const ergo_operation *input, const char *joint)
{
    ergo_arena *arena = c->run->arena;
    const size_t order = ergo_plan_order(c->plan, input);
    const ergo_rows *rows = rows_of(c, input);
    if (!order)
        return ergo_rows_english(&c->wording, input);
    if (input->op == ERGO_UNION && ergo_is_named(input))
        return FORMAT("%s%s%s", name_input(c, input->input, joint), joint,
                      name_input(c, input->other, joint));
    if (!rows->count)
        return FORMAT("the answers to step %zu", order);
    if (rows->count > 1 && !ergo_rows_are_distinct_terms(rows))
        return FORMAT("the %zu rows of step %zu", rows->count, order);
    const bool is_cut = rows->count > NAMED_ANSWERS + 1;
    const char *names[NAMED_ANSWERS + 1];
    for (size_t i = 0; i < ERGO_MIN(rows->count, NAMED_ANSWERS + 1); i++)
        names[i] = ergo_value_english(
            arena, rows->count == 1 ? ergo_rows_cell(c->run->graph, rows, 0, 0)
                                    : ergo_graph_value(c->run->graph, rows->members.items[i]));
    if (!is_cut)
        return ergo_join_list(arena, names, rows->count, joint);
    const char *class = class_of(c, input);
    return FORMAT("the %zu %s of step %zu (%s, …)", rows->count,
                  class ? ergo_plural(arena, class) : "answers", order,
                  ergo_join_list(arena, names, NAMED_ANSWERS, ", "));
}

static const char *name_rows(const ergo_wording *wording, const ergo_operation *rows)
{
    return name_input(wording->context, rows, " and ");
}

/* "A or B", "one of the 12 films of step 2 (...)" */
static const char *name_any(const context *c, const ergo_operation *rows, const char *which)
{
    const char *names = name_input(c, rows, " or ");
    return is_set(c, rows) && rows_of(c, rows)->count > NAMED_ANSWERS + 1
               ? FORMAT("%s of %s", which, names)
               : names;
}

static ergo_phrase phrase_of(const context *c, uint32_t role)
{
    return ergo_phrase_read(c->run->arena, ergo_graph_relation(c->run->graph, role)->caption.label);
}

static const char *noun_of(const context *c, const ergo_expr *expr)
{
    const char *text = ergo_expr_english(&c->wording, c->step->input, expr);
    return strncmp(text, "the ", 4) == 0 ? text + 4 : text;
}

/* For the steps that have no frame of their own. */
static const char *word_plainly(const context *c)
{
    return FORMAT("What do we get for %s?", ergo_rows_english(&c->wording, c->step));
}

static const char *word_follow(const context *c)
{
    ergo_arena *arena = c->run->arena;
    const ergo_operation *step = c->step, *input = step->input;
    const ergo_hop hop = step->value->hops[0];
    if (step->value->n_hops > 1 || step->value->column || hop.repeats)
        return FORMAT("What is %s?", ergo_rows_english(&c->wording, step));
    const ergo_phrase p = phrase_of(c, hop.role);
    const char *class = class_of(c, step);
    const bool people = class && ergo_word_is(ergo_english_name(arena, class), ERGO_WORD_PERSON);
    const char *besides =
        step->other ? FORMAT(", besides %s", name_input(c, step->other, " and ")) : "";
    if (!ergo_role_is_inverse(hop.role))
        return FORMAT("%s %s%s?", people ? "Who" : "What",
                      ergo_object_predicate(arena, p, name_input(c, input, " and "),
                                            rows_of(c, step)->count > 1, is_set(c, input)),
                      besides);
    class = people || p.shape == ERGO_VERB_PHRASE ? NULL : class;
    return FORMAT("%s %s%s?",
                  people  ? "Who"
                  : class ? FORMAT("Which %s", ergo_plural(arena, class))
                          : "What",
                  ergo_subject_predicate(arena, p, name_any(c, input, "one"), class != NULL,
                                         is_set(c, input)),
                  besides);
}

static const char *word_link(const context *c, ergo_link_test link)
{
    const ergo_phrase p = phrase_of(c, link.role);
    const bool inverse = ergo_role_is_inverse(link.role);
    const char *flag = ergo_flag_wanted(c->run->graph, link), *any = link.is_denied ? "no" : "some";
    if (flag)
        return FORMAT("have %s for \"%s\"", flag,
                      ergo_graph_relation(c->run->graph, link.role)->caption.label);
    if (!link.ends) {
        const ergo_expr *test = c->step->value;
        const ergo_type type = (ergo_expr_is(test, "not") ? test->args[0] : test)->args[0]->type;
        const char *end = type.class == ERGO_NONE
                              ? "thing"
                              : c->run->graph->classes.items[type.class].caption.label;
        return p.shape != ERGO_NOUN_PHRASE
                   ? FORMAT("are linked to %s %s by \"%s\"", any, end, p.text)
               : inverse ? FORMAT("are the %s of %s %s", p.text, any, end)
                         : FORMAT("have %s %s", any, p.text);
    }
    const char *names = name_any(c, link.ends, link.is_denied ? "any" : "one");
    if (!link.is_denied)
        return (inverse ? ergo_object_predicate : ergo_subject_predicate)(
            c->run->arena, p, names, true, is_set(c, link.ends));
    if (p.shape == ERGO_PASSIVE_PHRASE && !inverse)
        return FORMAT("are not %s %s", p.text, names);
    return p.shape != ERGO_NOUN_PHRASE ? FORMAT("are not linked to %s by \"%s\"", names, p.text)
           : inverse                   ? FORMAT("are not the %s of %s", p.text, names)
                                       : FORMAT("do not have %s as %s", names, p.text);
}

/* What follows "Of ..., which". */
static const char *word_filter(const context *c)
{
    const ergo_expr *condition = c->step->value;
    const uint32_t class = ergo_class_wanted(condition);
    ergo_link_test link;
    if (class != ERGO_NONE)
        return FORMAT("are %s", ergo_plural(c->run->arena,
                                            c->run->graph->classes.items[class].caption.label));
    if (ergo_expr_link_test(condition, &link))
        return word_link(c, link);
    const char *text = ergo_expr_english(&c->wording, c->step->input, condition);
    const ergo_expr *subject = condition->n_args ? condition->args[0] : NULL;
    const char *noun = subject && subject->form == ERGO_PATH ? noun_of(c, subject) : NULL;
    const char *opening = noun ? FORMAT("the %s is ", noun) : "";
    if (!noun || !condition->function->compares || strncmp(text, opening, strlen(opening)) != 0)
        return FORMAT("are those where %s", text);
    const bool is_bare = (ergo_expr_is(condition, "=") && subject->type.kind != ERGO_DATE) ||
                         ergo_expr_is(condition, "in");
    return FORMAT("have their %s %s%s", noun, is_bare ? "equal to " : "", text + strlen(opening));
}

static const char *word_limit(const context *c)
{
    const ergo_operation *limit = c->step;
    const char *extremes = ergo_extremes_english(&c->wording, limit);
    return FORMAT(
        "%s the %s%s%s",
        limit->count > 1 && !limit->exact_place ? FORMAT("%zu have", limit->count) : "has",
        limit->exact_place ? FORMAT("%s ", ergo_ordinal_text(c->run->arena, limit->count)) : "",
        extremes, ergo_keys_english(&c->wording, limit, "in"));
}

static const char *word_aggregate(const context *c, const char *members)
{
    const ergo_operation *step = c->step;
    const ergo_expr *first = step->outputs.count ? step->outputs.items->value : NULL;
    if (!first)
        return word_plainly(c);
    if (step->width == 1 && ergo_expr_is(first, "count") && !first->n_args && !first->where)
        return FORMAT("How many are there, counting %s?", members);
    const char *measures = ergo_specs_english(&c->wording, step, step->outputs);
    return step->keys.count ? FORMAT("Over %s, what is %s%s?", members, measures,
                                     ergo_keys_english(&c->wording, step, "for"))
                            : FORMAT("What is %s, over %s?", measures, members);
}

static const char *word_step(const context *c)
{
    const ergo_operation *step = c->step;
    const char *members = step->input ? name_input(c, step->input, " and ") : "";
    const ergo_spec *key = step->by.count ? &step->by.items[step->by.count - 1] : NULL;
    switch (step->op) {
    case ERGO_SCAN:
        return step->class == ERGO_NONE
                   ? FORMAT("Which things are called %s?", ergo_rows_english(&c->wording, step))
                   : FORMAT("Which %s are there?",
                            ergo_rows_english(&c->wording, step) + strlen("the "));
    case ERGO_FOLLOW:
        return word_follow(c);
    case ERGO_FILTER:
        return FORMAT("Of %s, which %s?", members, word_filter(c));
    case ERGO_UNION:
        return ergo_is_named(step)
                   ? FORMAT("Which things are called %s?", name_input(c, step, " or "))
                   : FORMAT("Which are among %s, or else among %s?", members,
                            name_input(c, step->other, " and "));
    case ERGO_INTERSECT:
    case ERGO_SUBTRACT:
        return FORMAT("Of %s, which are %samong %s?", members,
                      step->op == ERGO_SUBTRACT ? "not " : "", name_input(c, step->other, " and "));
    case ERGO_EXISTS:
        return ergo_plan_order(c->plan, step->input)
                   ? FORMAT("Does step %zu have an answer?", ergo_plan_order(c->plan, step->input))
                   : FORMAT("Is there any of %s?", members);
    case ERGO_AGGREGATE:
        return word_aggregate(c, members);
    case ERGO_PROJECT:
        return FORMAT("What is %s of %s%s?", ergo_specs_english(&c->wording, step, step->outputs),
                      is_set(c, step->input) ? "each of " : "", members);
    case ERGO_SORT:
        return key ? FORMAT("What is the %s of each of %s, from the %s?", noun_of(c, key->value),
                            members, key->descending ? "highest down" : "lowest up")
                   : "";
    case ERGO_LIMIT:
        return FORMAT("Of %s, which %s?", members, word_limit(c));
    case ERGO_SHARE:
    case ERGO_CHANGE:
    case ERGO_RUNNING_TOTAL:
        return FORMAT("For each of %s, what is the %s?", members,
                      step->columns[step->width - 1].name);
    }
    return "";
}

const char *ergo_sub_question(ergo_run *run, const ergo_plan *plan, const ergo_operation *step)
{
    context c = {run, plan, step, {run->arena, run->graph, name_rows, &c}};
    return word_step(&c);
}
