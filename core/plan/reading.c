/* An operation is a noun phrase that starts with its input's, and adds to it after a comma. Any
 * other rows that it names stand in brackets, so that each clause has one thing to belong to. */
#include "core/plan/reading.h"

#include <ctype.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/english/nouns.h"
#include "core/english/phrases.h"
#include "core/plan/defined.h"
#include "core/store/number.h"

enum { MAX_NAME_BYTES = 120, MAX_NAMED = 6, SAMPLED_TERMS = 24 };

#define FORMAT(...) ergo_arena_format(w->arena, __VA_ARGS__)

const char *ergo_type_noun(const ergo_graph *graph, ergo_type type)
{
    const bool is_object = type.role != ERGO_NONE && !ergo_role_is_inverse(type.role);
    if (is_object)
        return ergo_graph_relation(graph, type.role)->caption.label;
    if (type.class != ERGO_NONE)
        return graph->classes.items[type.class].caption.label;
    return type.kind == ERGO_NODE ? "thing" : "value";
}

const char *ergo_class_noun(const ergo_graph *graph, const ergo_u32s *terms)
{
    const size_t sample = ERGO_MIN(terms->count, SAMPLED_TERMS);
    const ergo_class *largest = NULL;
    for (size_t c = 0; sample && graph->info.classes && c < graph->classes.count; c++) {
        const ergo_class *class = &graph->classes.items[c];
        size_t held = 0;
        while (held < sample &&
               ergo_u32s_has(&class->members, terms->items[held * terms->count / sample]))
            held++;
        if (held == sample && (!largest || class->members.count > largest->members.count))
            largest = class;
    }
    return largest ? largest->caption.label : NULL;
}

bool ergo_type_is_time(const ergo_graph *graph, ergo_type type)
{
    return type.kind == ERGO_DATE || type.kind == ERGO_TIME || type.is_period ||
           (type.role != ERGO_NONE && !ergo_role_is_inverse(type.role) &&
            ergo_graph_relation(graph, type.role)->temporal);
}

const char *ergo_value_english(ergo_arena *arena, ergo_value value)
{
    char buffer[ERGO_FORMATTED_BYTES];
    const char *text =
        ergo_value_format(value.kind == ERGO_NUMBER ? ergo_number_tidy(value) : value, buffer);
    const size_t size = ergo_utf8_clip(text, MAX_NAME_BYTES);
    return value.kind == ERGO_MISSING
               ? "nothing"
               : ergo_arena_format(arena, "%.*s%s", (int)size, text, text[size] ? "…" : "");
}

static const char *without_the(const char *text)
{
    return strncmp(text, "the ", 4) == 0 ? text + 4 : text;
}

static const char *clipped(const ergo_wording *w, const char *text)
{
    return ergo_value_english(w->arena, ergo_string(text));
}

static ergo_phrase phrase_of(const ergo_wording *w, uint32_t role)
{
    return ergo_phrase_read(w->arena,
                            clipped(w, ergo_graph_relation(w->graph, role)->caption.label));
}

/* What the subjects of a relation are called: their table's noun, or "thing". */
static const char *subject_noun(const ergo_wording *w, uint32_t role)
{
    const uint32_t example = ergo_graph_relation(w->graph, role)->example;
    const uint32_t class =
        example == ERGO_NONE ? ERGO_NONE : ergo_graph_table_of(w->graph, example);
    return class == ERGO_NONE ? "thing" : clipped(w, w->graph->classes.items[class].caption.label);
}

static const char *name_source(const ergo_wording *w, const ergo_operation *rows)
{
    return w->name_rows ? w->name_rows(w, rows) : ergo_rows_english(w, rows);
}

static const char *name_other(const ergo_wording *w, const ergo_operation *rows)
{
    const char *text = name_source(w, rows);
    return w->name_rows || rows->op == ERGO_SCAN ? text : FORMAT("(%s)", text);
}

/* "price", "order's customer's country", "order" for the way back from a customer. */
static const char *path_noun(const ergo_wording *w, const ergo_operation *input,
                             const ergo_expr *path)
{
    const char *from = clipped(w, input->columns[path->column].name);
    const char *text = path->column || !path->n_hops ? from : "";
    for (const ergo_hop *hop = path->hops; hop < path->hops + path->n_hops; hop++) {
        const ergo_phrase phrase = phrase_of(w, hop->role);
        const char *noun = ergo_phrase_noun(w->arena, phrase);
        if (ergo_role_is_inverse(hop->role))
            noun = strcmp(phrase.text, from) == 0
                       ? subject_noun(w, hop->role)
                       : FORMAT("%s (by \"%s\")", subject_noun(w, hop->role), phrase.text);
        text =
            FORMAT("%s%s%s%s", text, *text ? "'s " : "", noun, hop->repeats ? " at any level" : "");
        from = ergo_role_is_inverse(hop->role) ? subject_noun(w, hop->role) : phrase.text;
    }
    return text;
}

static const char *fill(const ergo_wording *w, const char *frame, const char *const *args)
{
    ergo_chars text = {0};
    for (const char *at = frame; *at; at++)
        if (*at == '%')
            ergo_chars_put(w->arena, &text, args[*++at - '1']);
        else
            ergo_chars_add(w->arena, &text, at, 1);
    return ergo_chars_text(&text);
}

static const char *rows_noun(const ergo_wording *w, const ergo_operation *rows)
{
    while (rows->op == ERGO_FILTER || rows->op == ERGO_SORT || rows->op == ERGO_LIMIT)
        rows = rows->input;
    return rows->op == ERGO_AGGREGATE && rows->keys.count > 1 ? "groups"
           : rows->op == ERGO_PROJECT && !rows->keep
               ? "rows"
               : ergo_plural(w->arena, clipped(w, rows->columns->name));
}

static const char *aggregate_english(const ergo_wording *w, const ergo_operation *input,
                                     const ergo_expr *call)
{
    const ergo_function *function = call->function;
    const ergo_expr *arg = call->n_args ? call->args[0] : NULL;
    input = call->rows ? call->rows : input;
    const char *of = arg ? without_the(ergo_expr_english(w, input, arg)) : rows_noun(w, input);
    if (arg && arg->form == ERGO_CALL && arg->function->is_infix)
        of = FORMAT("of (the %s)", of);
    else if (arg && function->gives == ERGO_NUMBERS && function->takes[0] == ERGO_ANY_VALUE)
        of = ergo_plural(w->arena, of);
    const bool is_dated = function->dated && ergo_type_is_time(w->graph, call->type);
    const char *text = ergo_call_is_its_measure(w->graph, call)
                           ? ergo_expr_english(w, input, call->args[0])
                           : fill(w, is_dated ? function->dated : function->english, &of);
    if (call->where)
        text = FORMAT("%s (where %s)", text, ergo_expr_english(w, input, call->where));
    return call->rows ? FORMAT("%s %s %s", text, arg ? "of" : "among", name_other(w, input)) : text;
}

/* "refunded (R)", for a value that has an alias among those of `role`. */
static const char *listed_english(const ergo_wording *w, ergo_value value, uint32_t role)
{
    const char *text = ergo_value_english(w->arena, value);
    const char *alias = ergo_value_alias(w->graph, role, value);
    return alias ? FORMAT("%s (%s)", clipped(w, alias), text) : text;
}

static const char *scan_english(const ergo_wording *w, const ergo_operation *scan, uint32_t role);

static const char *list_english(const ergo_wording *w, const ergo_expr *list, uint32_t role)
{
    const ergo_operation *rows = list->rows;
    if (rows->op == ERGO_SCAN && rows->class == ERGO_NONE)
        return scan_english(w, rows, role);
    return list->column ? FORMAT("the %s of one of %s",
                                 clipped(w, rows->columns[list->column].name), name_other(w, rows))
                        : FORMAT("one of %s", name_other(w, rows));
}

static const char *call_english(const ergo_wording *w, const ergo_operation *input,
                                const ergo_expr *call, bool is_denied)
{
    const ergo_function *function = call->function;
    if (ergo_expr_is(call, "not") && call->args[0]->form == ERGO_CALL &&
        call->args[0]->function->denied)
        return call_english(w, input, call->args[0], true);
    const char *args[ERGO_MAX_ARGUMENTS] = {""};
    for (size_t i = 0; i < call->n_args; i++) {
        const ergo_expr *arg = call->args[i];
        args[i] = i && ergo_expr_is(call, "in") ? list_english(w, arg, call->args[0]->type.role)
                                                : ergo_expr_english(w, input, arg);
        if (arg->form == ERGO_CALL && arg->function->is_infix && !function->denied)
            args[i] = FORMAT("(%s)", args[i]);
    }
    if (!strchr(function->english, '%'))
        return ergo_join_list(w->arena, args, call->n_args, function->english);
    const bool is_dated = function->dated && ergo_type_is_time(w->graph, call->args[0]->type) &&
                          !(ergo_expr_is(call, "=") && call->args[0]->type.kind != ERGO_DATE);
    return fill(w,
                is_denied  ? function->denied
                : is_dated ? function->dated
                           : function->english,
                args);
}

const char *ergo_expr_english(const ergo_wording *w, const ergo_operation *input,
                              const ergo_expr *expr)
{
    expr = ergo_as_written(expr);
    switch (expr->form) {
    case ERGO_CONSTANT:
        return FORMAT(expr->constant.kind == ERGO_STRING ? "\"%s\"" : "%s",
                      ergo_value_english(w->arena, expr->constant));
    case ERGO_PATH:
        return FORMAT("the %s", path_noun(w, input, expr));
    case ERGO_ROWS:
        return expr->rows->width == 1
                   ? name_other(w, expr->rows)
                   : FORMAT("the %s of %s", clipped(w, expr->rows->columns[expr->column].name),
                            name_other(w, expr->rows));
    case ERGO_CALL:
        return ergo_expr_is_aggregate(expr) ? aggregate_english(w, input, expr)
                                            : call_english(w, input, expr, false);
    }
    return "";
}

const char *ergo_expr_name(const ergo_planner *planner, const ergo_operation *input,
                           const ergo_expr *expr)
{
    const ergo_wording *w = &(ergo_wording){.arena = planner->arena, .graph = planner->graph};
    expr = ergo_as_written(expr);
    const ergo_expr *path = expr->form == ERGO_PATH ? expr : NULL;
    if (path && !path->n_hops)
        return input->columns[path->column].name;
    if (path && path->n_hops == 1 && !path->column && !ergo_role_is_inverse(path->hops->role))
        return ergo_type_noun(planner->graph, path->type);
    const char *text = ergo_expr_english(w, input, expr);
    ergo_chars name = {0};
    for (const char *at = text; *at; at++) {
        at = at == text || at[-1] == ' ' || at[-1] == '(' ? without_the(at) : at;
        if (!*at)
            break;
        ergo_chars_add(w->arena, &name, at, 1);
    }
    return clipped(w, ergo_chars_text(&name));
}

const char *ergo_specs_english(const ergo_wording *w, const ergo_operation *operation,
                               ergo_specs specs)
{
    const char **texts = ERGO_NEW(w->arena, const char *, specs.count);
    for (size_t i = 0; texts && i < specs.count; i++)
        texts[i] = ergo_expr_english(w, operation->input, specs.items[i].value);
    return texts ? ergo_join_list(w->arena, texts, specs.count, " and ") : "";
}

const char *ergo_keys_english(const ergo_wording *w, const ergo_operation *operation,
                              const char *preposition)
{
    const char **texts = ERGO_NEW(w->arena, const char *, operation->keys.count);
    for (size_t i = 0; texts && i < operation->keys.count; i++)
        texts[i] =
            without_the(ergo_expr_english(w, operation->input, operation->keys.items[i].value));
    return texts && operation->keys.count
               ? FORMAT(" %s each %s", preposition,
                        ergo_join_list(w->arena, texts, operation->keys.count, " and "))
               : "";
}

const char *ergo_extremes_english(const ergo_wording *w, const ergo_operation *operation)
{
    static const char *const words[][2] = {{"lowest", "highest"},
                                           {"earliest", "latest"},
                                           {"alphabetically first", "alphabetically last"}};
    const char *text = "";
    for (const ergo_spec *key = operation->by.items;
         key < operation->by.items + operation->by.count; key++) {
        const ergo_type type = key->value->type;
        const size_t way = ergo_type_is_time(w->graph, type)   ? 1
                           : ERGO_KIND(type.kind) & ERGO_TEXTS ? 2
                                                               : 0;
        text = FORMAT("%s%s%s %s", text, *text ? ", then the " : "", words[way][key->descending],
                      without_the(ergo_expr_english(w, operation->input, key->value)));
    }
    return text;
}

static const char *scan_english(const ergo_wording *w, const ergo_operation *scan, uint32_t role)
{
    if (scan->class != ERGO_NONE)
        return FORMAT(
            "the %s",
            ergo_plural(w->arena, clipped(w, w->graph->classes.items[scan->class].caption.label)));
    const char *names[MAX_NAMED + 1];
    size_t count = 0, next = 0;
    for (; next < scan->n_things && count < MAX_NAMED; next++) {
        names[count] = listed_english(w, scan->things[next], role);
        size_t twin = 0;
        while (strcmp(names[twin], names[count]) != 0)
            twin++;
        count += twin == count;
    }
    if (next < scan->n_things)
        names[count++] = FORMAT("%zu more", scan->n_things - next);
    return count ? ergo_join_list(w->arena, names, count, " or ") : "nothing";
}

static const char *follow_english(const ergo_wording *w, const ergo_operation *follow)
{
    const ergo_expr *path = ergo_as_written(follow->value);
    const ergo_operation *input = follow->input;
    const bool is_plain = input->op == ERGO_SCAN || (input->op == ERGO_FOLLOW && !input->other);
    const char *text = is_plain ? name_source(w, input) : name_other(w, input);
    if (path->column)
        text = FORMAT("the %s of %s", clipped(w, input->columns[path->column].name), text);
    for (const ergo_hop *hop = path->hops; hop < path->hops + path->n_hops; hop++) {
        const ergo_phrase p = phrase_of(w, hop->role);
        if (ergo_role_is_inverse(hop->role) && p.shape == ERGO_VERB_PHRASE)
            text = FORMAT("whatever %s %s", p.text, text);
        else if (ergo_role_is_inverse(hop->role) && p.shape == ERGO_NOUN_PHRASE)
            text = FORMAT("the %s whose %s is %s",
                          ergo_plural(w->arena, subject_noun(w, hop->role)), p.text, text);
        else if (ergo_role_is_inverse(hop->role))
            text = FORMAT("the %s that %s", ergo_plural(w->arena, subject_noun(w, hop->role)),
                          ergo_subject_predicate(w->arena, p, text, true, input->op != ERGO_SCAN));
        else
            text = FORMAT("the %s %s %s", ergo_phrase_noun(w->arena, p),
                          p.shape == ERGO_PARTICIPLE_PHRASE ? "by" : "of", text);
        text = hop->repeats ? FORMAT("%s, at any level", text) : text;
    }
    return follow->other ? FORMAT("%s, other than %s", text, name_other(w, follow->other)) : text;
}

static const char *filter_english(const ergo_wording *w, const ergo_operation *filter)
{
    const ergo_operation *input = filter->input;
    const char *condition = ergo_expr_english(w, input, filter->value);
    const bool goes_on = input->op == ERGO_FILTER && !w->name_rows &&
                         !ergo_expr_is(ergo_as_written(input->value), "or");
    return FORMAT(goes_on && ergo_expr_is(ergo_as_written(filter->value), "or") ? "%s%s(%s)"
                                                                                : "%s%s%s",
                  name_source(w, input),
                  goes_on                  ? " and "
                  : input->op == ERGO_SCAN ? " where "
                                           : ", but only where ",
                  condition);
}

static const char *groups_english(const ergo_wording *w, const ergo_operation *aggregate)
{
    const char *rows = name_source(w, aggregate->input);
    const ergo_expr *first = aggregate->outputs.count ? aggregate->outputs.items->value : NULL;
    if (!first)
        return FORMAT("%s among %s", ergo_keys_english(w, aggregate, "") + 2, rows);
    if (!aggregate->keys.count && aggregate->outputs.count == 1 && ergo_expr_is(first, "count") &&
        !first->written && !first->n_args && !first->where && !first->rows)
        return FORMAT("the number of %s", without_the(rows));
    return FORMAT("%s%s%s, over %s", ergo_specs_english(w, aggregate, aggregate->outputs),
                  ergo_keys_english(w, aggregate, "for"),
                  aggregate->other ? FORMAT(" of %s", name_other(w, aggregate->other)) : "", rows);
}

static const char *limit_english(const ergo_wording *w, const ergo_operation *limit)
{
    const char *count =
        limit->exact_place || limit->count == 1 ? "one" : FORMAT("%zu", limit->count);
    return FORMAT("%s, keeping the %s with the %s%s%s", name_source(w, limit->input), count,
                  limit->exact_place ? FORMAT("%s ", ergo_ordinal_text(w->arena, limit->count))
                                     : "",
                  ergo_extremes_english(w, limit), ergo_keys_english(w, limit, "in"));
}

const char *ergo_rows_english(const ergo_wording *w, const ergo_operation *operation)
{
    const ergo_operation *input = operation->input;
    switch (operation->op) {
    case ERGO_SCAN:
        return scan_english(w, operation, ERGO_NONE);
    case ERGO_FOLLOW:
        return operation->keep && input->width > 1
                   ? FORMAT("%s, each with its other columns", follow_english(w, operation))
                   : follow_english(w, operation);
    case ERGO_FILTER:
        return filter_english(w, operation);
    case ERGO_UNION:
        return FORMAT("%s, together with %s", name_source(w, input),
                      name_other(w, operation->other));
    case ERGO_INTERSECT:
        return FORMAT("%s, but only those among %s", name_source(w, input),
                      name_other(w, operation->other));
    case ERGO_SUBTRACT:
        return FORMAT("%s, except %s", name_source(w, input), name_other(w, operation->other));
    case ERGO_EXISTS:
        return FORMAT("whether there is any of %s", name_source(w, input));
    case ERGO_AGGREGATE:
        return groups_english(w, operation);
    case ERGO_PROJECT:
        return operation->keep
                   ? FORMAT("%s, with %s", name_source(w, input),
                            ergo_specs_english(w, operation, operation->outputs))
                   : FORMAT("%s%s of %s", ergo_specs_english(w, operation, operation->outputs),
                            operation->distinct ? ", without repeats," : "", name_source(w, input));
    case ERGO_SORT:
        return FORMAT("%s, starting from the %s", name_source(w, input),
                      ergo_extremes_english(w, operation));
    case ERGO_LIMIT:
        return limit_english(w, operation);
    case ERGO_SHARE:
        return FORMAT("%s, with each one's percentage of %s%s", name_source(w, input),
                      ergo_expr_english(w, input, operation->value),
                      ergo_keys_english(w, operation, "in"));
    case ERGO_CHANGE:
        return FORMAT("%s, with the %schange in %s on the previous %s%s", name_source(w, input),
                      operation->percent ? "percentage " : "",
                      ergo_expr_english(w, input, operation->value),
                      without_the(ergo_specs_english(w, operation, operation->by)),
                      ergo_keys_english(w, operation, "in"));
    case ERGO_RUNNING_TOTAL:
        return FORMAT("%s, with the running total of %s from the %s%s", name_source(w, input),
                      ergo_expr_english(w, input, operation->value),
                      ergo_extremes_english(w, operation), ergo_keys_english(w, operation, "in"));
    }
    return "";
}

const char *ergo_plan_reading(ergo_arena *arena, const ergo_graph *graph,
                              const ergo_operation *operation)
{
    const char *text =
        ergo_rows_english(&(ergo_wording){.arena = arena, .graph = graph}, operation);
    return *text ? ergo_arena_format(arena, "%c%s.", toupper((unsigned char)*text), text + 1) : "";
}
