#include "core/plan/from_json.h"

#include <stdio.h>
#include <string.h>

#include "core/english/words.h"
#include "core/plan/members.h"
#include "core/store/number.h"

typedef struct {
    const ergo_planner *planner;
    ergo_plan *plan;
    size_t parts, depth;
} reader;

/* A value, and where it is. The pointer stays at the deepest place that an error has room for. */
typedef struct {
    json_t *json;
    char pointer[sizeof((ergo_error *)0)->pointer];
    bool is_too_deep;
} place;

#define FAIL_AS(r, status, at, ...) \
    (ergo_error_set((r)->planner->err, status, (at)->pointer, __VA_ARGS__), false)
#define FAIL(r, at, ...) FAIL_AS(r, ERGO_INVALID, at, __VA_ARGS__)

static place step_into(const place *outer, json_t *json, const char *key)
{
    place inner = *outer;
    char *end = inner.pointer + strlen(inner.pointer);
    inner.json = json;
    inner.is_too_deep |= (size_t)(end - inner.pointer) + 2 * strlen(key) + 2 > sizeof inner.pointer;
    if (inner.is_too_deep)
        return inner;
    for (*end++ = '/'; *key; key++)
        end = *key == '~'   ? stpcpy(end, "~0")
              : *key == '/' ? stpcpy(end, "~1")
                            : mempcpy(end, key, 1);
    *end = '\0';
    return inner;
}

static place member(const place *object, const char *key)
{
    return step_into(object, json_object_get(object->json, key), key);
}

static place element(const place *array, size_t index)
{
    char key[24];
    snprintf(key, sizeof key, "%zu", index);
    return step_into(array, json_array_get(array->json, index), key);
}

/* Pass on what a maker made, or say where it failed. */
static bool is_made(const reader *r, const place *at, const void *made)
{
    if (!made)
        memcpy(r->planner->err->pointer, at->pointer, sizeof at->pointer);
    return made != NULL;
}

static bool count_part(reader *r, const place *at)
{
    return ++r->parts <= ERGO_MAX_PLAN_SIZE ||
           FAIL_AS(r, ERGO_TOO_LONG, at, "the plan has more than the limit of %d parts",
                   ERGO_MAX_PLAN_SIZE);
}

/* `known` has its names between spaces. */
static bool is_object(const reader *r, const place *at, const char *what, const char *known)
{
    if (!json_is_object(at->json))
        return FAIL(r, at, "%s must be an object, with members among:%s", what, known);
    for (void *it = json_object_iter(at->json); it; it = json_object_iter_next(at->json, it)) {
        const char *key = json_object_iter_key(it);
        const place inner = member(at, key);
        if (strchr(key, ' ') || !strstr(known, ergo_arena_format(r->planner->arena, " %s ", key)))
            return FAIL(r, &inner, "%s has no member \"%.60s\"; it takes:%s", what, key, known);
    }
    return true;
}

static bool is_list(const reader *r, const place *at, size_t most)
{
    if (!json_is_array(at->json))
        return FAIL(r, at, "this must be an array");
    return json_array_size(at->json) <= most ||
           FAIL_AS(r, ERGO_TOO_LONG, at, "this array has %zu items; the limit is %zu",
                   json_array_size(at->json), most);
}

static bool read_text(const reader *r, const place *at, const char **out)
{
    const size_t size = json_string_length(at->json);
    if (!json_is_string(at->json))
        return FAIL(r, at, at->json ? "this must be a string" : "this is missing; it is a string");
    if (size > ERGO_MAX_PLAN_TEXT)
        return FAIL_AS(r, ERGO_TOO_LONG, at, "this string has %zu bytes; the limit is %d", size,
                       ERGO_MAX_PLAN_TEXT);
    *out = ergo_arena_text(r->planner->arena, json_string_value(at->json), size);
    return true;
}

static bool read_flag(const reader *r, const place *object, const char *key, bool *out)
{
    const place at = member(object, key);
    *out = json_is_true(at.json);
    return !at.json || json_is_boolean(at.json) || FAIL(r, &at, "%s must be true or false", key);
}

typedef const char *name_lister(const void *list, size_t index);

/* The index of the name at `at` among those that `name_of` lists, up to its NULL. */
static bool read_choice(const reader *r, const place *at, const char *what, name_lister *name_of,
                        const void *list, size_t *out)
{
    enum { FAR = 8 };
    const char *name = "", *it, *nearest = NULL;
    if (!read_text(r, at, &name))
        return false;
    *out = SIZE_MAX;
    for (size_t i = 0; (it = name_of(list, i)); i++)
        *out = strcmp(it, name) == 0 ? i : *out;
    if (*out != SIZE_MAX)
        return true;
    for (size_t i = 0, least = FAR + 1; (it = name_of(list, i)); i++) {
        const size_t distance = ergo_edit_distance(name, it, FAR);
        nearest = distance < least || !nearest ? it : nearest;
        least = ERGO_MIN(least, distance);
    }
    return FAIL(r, at, "there is no %s \"%.120s\"%s%.120s%s", what, name,
                nearest ? "; there is \"" : "", nearest ? nearest : "", nearest ? "\"" : "");
}

static const char *relation_id(const void *list, size_t index)
{
    const ergo_graph *graph = list;
    return index < graph->relations.count ? graph->relations.items[index].caption.id : NULL;
}

static const char *class_id(const void *list, size_t index)
{
    const ergo_graph *graph = list;
    return index < graph->classes.count ? graph->classes.items[index].caption.id : NULL;
}

static const char *column_name(const void *list, size_t index)
{
    const ergo_operation *operation = list;
    return index < operation->width ? operation->columns[index].name : NULL;
}

static const char *function_name(const void *unused, size_t index)
{
    (void)unused;
    return ergo_function_at(index) ? ergo_function_at(index)->name : NULL;
}

static const char *operator_name(const void *unused, size_t index)
{
    (void)unused;
    return index < ERGO_OPERATORS ? ergo_operator_form_of((ergo_operator)index)->name : NULL;
}

/* The kind that an object such as {"date": "2024-03"} spells, or ERGO_MISSING. */
static ergo_term_kind spelt_kind(const json_t *json)
{
    ergo_term_kind kind = ERGO_NODE;
    while (kind < ERGO_MISSING && (kind == ERGO_STRING || kind == ERGO_BOOLEAN ||
                                   !json_object_get(json, ergo_type_name(kind))))
        kind++;
    return kind;
}

static bool read_spelt_value(const reader *r, const place *at, ergo_value *out)
{
    const ergo_planner *planner = r->planner;
    const ergo_term_kind kind = spelt_kind(at->json);
    if (kind == ERGO_MISSING || json_object_size(at->json) != 1)
        return FAIL(r, at,
                    "a value is a number, a string, true, false or null, or an object with one "
                    "member: thing, number, date, time or duration");
    const place inner = member(at, ergo_type_name(kind));
    const char *text = "";
    if (!read_text(r, &inner, &text))
        return false;
    if (kind != ERGO_NODE)
        return ergo_value_parse(kind, text, out) ||
               FAIL(r, &inner, "\"%.60s\" is no %s as ISO and JSON write them", text,
                    ergo_type_name(kind));
    *out = ergo_graph_value(planner->graph,
                            ergo_graph_find(planner->graph, planner->arena, ERGO_NODE, text));
    return out->kind == ERGO_NODE ||
           FAIL(r, &inner, "there is no thing with the id \"%.120s\"", text);
}

static bool read_value(const reader *r, const place *at, ergo_value *out)
{
    const json_t *json = at->json;
    if (json_is_string(json)) {
        *out = ergo_string("");
        return read_text(r, at, &out->text);
    }
    if (json_is_object(json) || json_is_array(json))
        return read_spelt_value(r, at, out);
    *out = json_is_integer(json)   ? ergo_value_of(ERGO_NUMBER, json_integer_value(json))
           : json_is_real(json)    ? ergo_number_from_double(json_real_value(json))
           : json_is_boolean(json) ? ergo_value_of(ERGO_BOOLEAN, json_is_true(json))
                                   : ergo_missing();
    return true;
}

static bool read_things(reader *r, const place *at, ergo_operation *scan)
{
    if (!is_list(r, at, ERGO_MAX_PLAN_SIZE))
        return false;
    ergo_value *things = ERGO_NEW(r->planner->arena, ergo_value, json_array_size(at->json));
    scan->class = ERGO_NONE;
    scan->things = things;
    for (; things && scan->n_things < json_array_size(at->json); scan->n_things++) {
        const place thing = element(at, scan->n_things);
        if (!count_part(r, &thing) || !read_value(r, &thing, &things[scan->n_things]))
            return false;
        if (things[scan->n_things].kind == ERGO_MISSING)
            return FAIL(r, &thing, "a list may not hold null; test for it with \"missing\"");
    }
    return true;
}

static bool read_class(const reader *r, const place *object, ergo_operation *scan)
{
    const place at = member(object, "class");
    size_t class = 0;
    const bool found = read_choice(r, &at, "class", class_id, r->planner->graph, &class);
    scan->class = (uint32_t) class;
    return found;
}

static bool read_rows(reader *r, const place *at, const ergo_operation **out)
{
    const json_int_t order = json_integer_value(at->json);
    if (order >= 1 && (size_t)order <= r->plan->count) {
        *out = r->plan->steps[order - 1];
        return true;
    }
    if (!json_is_array(at->json) && !json_is_object(at->json))
        return FAIL(r, at,
                    "this must be the number of an earlier step, a list of values, or "
                    "{\"class\": ID}; there are %zu earlier steps",
                    r->plan->count);
    ergo_operation scan = {.op = ERGO_SCAN};
    return (json_is_array(at->json)
                ? read_things(r, at, &scan)
                : is_object(r, at, "a class", " class ") && read_class(r, at, &scan)) &&
           is_made(r, at, *out = ergo_operation_make(r->planner, scan));
}

static bool read_column(const reader *r, const place *object, const ergo_operation *rows,
                        size_t *out)
{
    const place at = member(object, "column");
    *out = 0;
    return !at.json || read_choice(r, &at, "column", column_name, rows, out);
}

static bool read_hop(const reader *r, const place *at, ergo_hop *out)
{
    bool inverse = false;
    size_t relation = 0;
    const bool is_plain = json_is_string(at->json);
    const place id = is_plain ? *at : member(at, "relation");
    if (!is_plain &&
        (!is_object(r, at, "a relation that is not just an id", " relation inverse repeat ") ||
         !read_flag(r, at, "inverse", &inverse) || !read_flag(r, at, "repeat", &out->repeats)))
        return false;
    if (!read_choice(r, &id, "relation", relation_id, r->planner->graph, &relation))
        return false;
    const ergo_meaning meaning = r->planner->graph->relations.items[relation].meaning;
    out->role = ergo_role((uint32_t)relation, inverse);
    return (meaning != ERGO_LABEL && meaning != ERGO_ALIAS) ||
           FAIL(r, &id,
                "this relation gives things their names; use the thing itself for its label");
}

static bool read_path(reader *r, const place *at, const ergo_operation *input,
                      const ergo_expr **out)
{
    const place hops = member(at, "path");
    size_t column;
    if (!is_object(r, at, "a path", " path column ") || !read_column(r, at, input, &column) ||
        (hops.json && !is_list(r, &hops, ERGO_MAX_HOPS)) ||
        !is_made(r, at, *out = ergo_expr_column(r->planner, input, column)))
        return false;
    for (size_t i = 0; i < json_array_size(hops.json); i++) {
        const place it = element(&hops, i);
        ergo_hop hop = {0};
        if (!count_part(r, &it) || !read_hop(r, &it, &hop) ||
            !is_made(r, &it, *out = ergo_expr_hop(r->planner, *out, hop)))
            return false;
    }
    return true;
}

/* {"step", "column"}, {"class"} or a list of values. */
static bool read_named_rows(reader *r, const place *at, const ergo_expr **out)
{
    const place step = member(at, "step");
    const ergo_operation *rows = NULL;
    size_t column = 0;
    if (step.json && !json_is_integer(step.json))
        return FAIL(r, &step, "step must be the number of an earlier step");
    const bool found = step.json
                           ? is_object(r, at, "a step's result", " step column ") &&
                                 read_rows(r, &step, &rows) && read_column(r, at, rows, &column)
                           : read_rows(r, at, &rows);
    return found && is_made(r, at, *out = ergo_expr_rows(r->planner, rows, column));
}

static bool read_expr(reader *r, const place *at, const ergo_operation *input,
                      const ergo_expr **out);

static bool read_call(reader *r, const place *at, const ergo_operation *input,
                      const ergo_expr **out)
{
    const place name = member(at, "function"), list = member(at, "args");
    const place over = member(at, "over"), where = member(at, "where");
    const ergo_expr *args[ERGO_MAX_ARGUMENTS];
    ergo_expr call = {.args = args, .n_args = json_array_size(list.json)};
    size_t function = 0;
    if (!is_object(r, at, "a call", " function args where over ") ||
        !read_choice(r, &name, "function", function_name, NULL, &function) ||
        (list.json && !is_list(r, &list, ERGO_MAX_ARGUMENTS)) ||
        (over.json && !read_rows(r, &over, &call.rows)))
        return false;
    input = call.rows ? call.rows : input;
    for (size_t i = 0; i < call.n_args; i++) {
        const place arg = element(&list, i);
        if (!read_expr(r, &arg, input, &args[i]))
            return false;
    }
    call.function = ergo_function_at(function);
    return (!where.json || read_expr(r, &where, input, &call.where)) &&
           is_made(r, at, *out = ergo_expr_call(r->planner, call));
}

static bool read_expr(reader *r, const place *at, const ergo_operation *input,
                      const ergo_expr **out)
{
    const json_t *json = at->json;
    if (!json)
        return FAIL(r, at, "this is missing; it is an expression");
    if (!count_part(r, at))
        return false;
    if (r->depth == ERGO_MAX_PLAN_DEPTH)
        return FAIL_AS(r, ERGO_TOO_LONG, at, "expressions nest deeper than the limit of %d",
                       ERGO_MAX_PLAN_DEPTH);
    if (json_object_get(json, "function")) {
        r->depth++;
        const bool read = read_call(r, at, input, out);
        r->depth--;
        return read;
    }
    if (json_is_array(json) || json_object_get(json, "step") || json_object_get(json, "class"))
        return read_named_rows(r, at, out);
    if (json_object_get(json, "path") || json_object_get(json, "column"))
        return read_path(r, at, input, out);
    if (json_is_object(json) && spelt_kind(json) == ERGO_MISSING)
        return FAIL(r, at,
                    "an expression is a value, or has one of: path, column, function, step, class");
    ergo_value value;
    return read_value(r, at, &value) &&
           is_made(r, at, *out = ergo_expr_constant(r->planner, value));
}

static bool read_specs(reader *r, const place *at, const ergo_operation *input, bool are_keys,
                       ergo_specs *out)
{
    if (!is_list(r, at, ERGO_MAX_TABLE_COLUMNS))
        return false;
    ergo_spec *specs = ERGO_NEW(r->planner->arena, ergo_spec, json_array_size(at->json));
    for (*out = (ergo_specs){specs, 0}; specs && out->count < json_array_size(at->json);
         out->count++) {
        const place it = element(at, out->count), name = member(&it, "name");
        const place value = member(&it, "value");
        ergo_spec *spec = &specs[out->count];
        if (!is_object(r, &it, "this item",
                       are_keys ? " value descending name " : " value name ") ||
            (name.json && !read_text(r, &name, &spec->name)) ||
            !read_flag(r, &it, "descending", &spec->descending) ||
            !read_expr(r, &value, input, &spec->value))
            return false;
    }
    return true;
}

static bool read_member(reader *r, const place *step, const ergo_member *it, ergo_operation *draft)
{
    const place at = member(step, it->name);
    void *field = (char *)draft + it->offset;
    const json_int_t count = at.json ? json_integer_value(at.json) : 1;
    if (!at.json && it->type != ERGO_MEMBER_COUNT)
        return !it->is_required || FAIL(r, &at, "%s is missing", it->name);
    switch (it->type) {
    case ERGO_MEMBER_ROWS:
        return read_rows(r, &at, field);
    case ERGO_MEMBER_EXPR:
        return read_expr(r, &at, draft->input, field);
    case ERGO_MEMBER_SPECS:
    case ERGO_MEMBER_KEYS:
        return read_specs(r, &at, draft->input, it->type == ERGO_MEMBER_KEYS, field);
    case ERGO_MEMBER_NAME:
        return read_text(r, &at, field);
    case ERGO_MEMBER_FLAG:
        return read_flag(r, step, it->name, field);
    case ERGO_MEMBER_COUNT:
        *(size_t *)field = (size_t)count;
        return (count >= 1 && count <= INT32_MAX) ||
               FAIL(r, &at, "%s must be a whole number from 1 to %d", it->name, INT32_MAX);
    }
    return false;
}

/* With no "input", a step takes the one before it. */
static bool read_start(reader *r, const place *step, ergo_operation *draft)
{
    const place input = member(step, "input"), things = member(step, "things");
    if (draft->op == ERGO_SCAN && !things.json == !json_object_get(step->json, "class"))
        return FAIL(r, step, "a scan takes one of class and things");
    if (draft->op == ERGO_SCAN)
        return things.json ? read_things(r, &things, draft) : read_class(r, step, draft);
    draft->input = r->plan->count ? ergo_plan_result(r->plan) : NULL;
    return (!input.json && draft->input) || read_rows(r, &input, &draft->input);
}

static bool read_step(reader *r, const place *step)
{
    const place name = member(step, "op");
    size_t op = 0;
    if (!json_is_object(step->json))
        return FAIL(r, step, "a step must be an object");
    if (!count_part(r, step) || !read_choice(r, &name, "op", operator_name, NULL, &op))
        return false;
    ergo_operation draft = {.op = (ergo_operator)op};
    const ergo_operator_form *form = ergo_operator_form_of(draft.op);
    const char *known = draft.op == ERGO_SCAN ? " op class things " : " op input ";
    for (const ergo_member *it = form->members; it->name; it++)
        known = ergo_arena_format(r->planner->arena, "%s%s ", known, it->name);
    if (!is_object(r, step, form->name, known) || !read_start(r, step, &draft))
        return false;
    for (const ergo_member *it = form->members; it->name; it++)
        if (!read_member(r, step, it, &draft))
            return false;
    const ergo_operation *made = ergo_operation_make(r->planner, draft);
    r->plan->steps[r->plan->count++] = made;
    return is_made(r, step, made);
}

/* A step that nothing uses is most likely a condition that was meant to count. */
static bool uses_each_step(const reader *r, const place *steps)
{
    ergo_plan needed = *r->plan;
    ergo_plan_trim(&needed);
    size_t i = 0;
    while (i < needed.count && needed.steps[i] == r->plan->steps[i])
        i++;
    const place unused = element(steps, i);
    return i == r->plan->count || FAIL(r, &unused, "no later step uses step %zu", i + 1);
}

static bool read_plan(reader *r, const place *plan)
{
    const place version = member(plan, "version"), steps = member(plan, "steps");
    if (!is_object(r, plan, "a plan", " version steps "))
        return false;
    if (json_integer_value(version.json) != ERGO_PLAN_VERSION)
        return FAIL(r, &version, "version must be %d, which is all that this ergo reads",
                    ERGO_PLAN_VERSION);
    if (!is_list(r, &steps, ERGO_MAX_PLAN_STEPS))
        return false;
    for (size_t i = 0; i < json_array_size(steps.json); i++) {
        const place step = element(&steps, i);
        if (!read_step(r, &step))
            return false;
    }
    return r->plan->count ? uses_each_step(r, &steps) : FAIL(r, &steps, "steps is empty");
}

ergo_status ergo_plan_from_json(const ergo_planner *planner, json_t *json, const char *pointer,
                                ergo_plan *out)
{
    place root = {.json = json};
    snprintf(root.pointer, sizeof root.pointer, "%s", pointer);
    out->count = 0;
    const bool read = read_plan(&(reader){.planner = planner, .plan = out}, &root);
    ERGO_TRY(ergo_arena_check(planner->arena, planner->err));
    return read ? ERGO_OK : planner->err->status;
}
