#include "core/source/sql_meaning.h"

#include "core/plan/defined.h"
#include "core/source/column_names.h"
#include "core/source/sql_functions.h"

#define APPLY(...) ERGO_APPLY(r->planner, __VA_ARGS__)
#define REFUSE(...) ERGO_SQL_REFUSE(r, __VA_ARGS__)

static bool is_call(const ergo_sql_node *node, const char *function)
{
    return node->form == ERGO_SQL_CALL && strcmp(node->function, function) == 0;
}

/* Pass on what was made of a node, or note that the fault is there. */
static const ergo_expr *checked(ergo_sql_reader *r, const ergo_sql_node *node,
                                const ergo_expr *made)
{
    if (made &&
        (made->size > ERGO_MAX_DEFINITION_SIZE || ++r->readings / 8 > ERGO_MAX_DEFINITION_SIZE))
        made =
            REFUSE("spelt out, it has more than the limit of %d parts", ERGO_MAX_DEFINITION_SIZE);
    if (!made && !r->fault)
        r->fault = node;
    return made;
}

static const ergo_expr *read_column(ergo_sql_reader *r, const ergo_sql_node *node)
{
    const ergo_graph *graph = r->planner->graph;
    ergo_column_way way;
    if (ergo_find_column(r->planner, r->table->class, node->parts.items, node->parts.count, &way) !=
        ERGO_OK)
        return ergo_word_in(node->parts.items[0], "current_date CURRENT_DATE")
                   ? REFUSE("a definition cannot read today's date; a question can")
                   : NULL;
    const uint32_t role = way.roles[way.count - 1];
    if (!r->prepare(r, ergo_role_relation(role)))
        return NULL;
    const ergo_expr *path = ergo_expr_column(r->planner, r->table, 0);
    for (size_t hop = 0; hop < way.count; hop++)
        path = ergo_expr_hop(r->planner, path, (ergo_hop){way.roles[hop], false});
    if (!path)
        return NULL;
    const ergo_definition *definition = ergo_role_definition(graph, role);
    const char *id = ergo_graph_relation(graph, role)->caption.id;
    const bool many = ergo_as_written(path)->type.many;
    if (definition && (definition->measure || definition->reads_many) && r->is_in_aggregate)
        return REFUSE("%s has an aggregate already, so it cannot go inside another", id);
    r->reads_many |= definition && (definition->reads_many || (definition->measure && many));
    if (definition && definition->measure) {
        r->aggregate = r->aggregate || many || definition->reads_many ? r->aggregate : node;
        return path;
    }
    if (many && !r->is_in_aggregate)
        return REFUSE("a row of %s has several values of %s; put it in an aggregate such as sum()",
                      graph->classes.items[r->table->class].caption.id, id);
    r->cell = r->cell || r->is_in_aggregate ? r->cell : node;
    return path;
}

const ergo_expr *ergo_sql_beside(const ergo_planner *planner, const ergo_expr *value,
                                 const ergo_expr *other)
{
    if (!value || !other || value->form != ERGO_CONSTANT || value->written ||
        other->type.kinds & ERGO_KIND(value->constant.kind) || other->type.kind == ERGO_MISSING)
        return value;
    const ergo_value given = value->constant;
    ergo_value read;
    if (other->type.kind == ERGO_BOOLEAN && given.kind == ERGO_NUMBER && !given.scale &&
        (given.digits == 0 || given.digits == 1))
        return ergo_expr_constant(planner, ergo_value_of(ERGO_BOOLEAN, given.digits));
    if (given.kind == ERGO_STRING && other->form != ERGO_CONSTANT &&
        ergo_value_parse(other->type.kind, given.text, &read))
        return ergo_expr_constant(planner, read);
    return value;
}

static const ergo_expr *compare(ergo_sql_reader *r, const char *sign, const ergo_sql_node *left,
                                const ergo_sql_node *right)
{
    const ergo_expr *a = ergo_sql_value(r, left), *b = a ? ergo_sql_value(r, right) : NULL;
    return APPLY(sign, ergo_sql_beside(r->planner, a, b), ergo_sql_beside(r->planner, b, a));
}

/* `a` and `b`, or `a` or `b`, as one call where `a` is such a call already. */
static const ergo_expr *join(ergo_sql_reader *r, const char *joint, const ergo_expr *a,
                             const ergo_expr *b)
{
    const ergo_expr *args[ERGO_MAX_ARGUMENTS], *left = a ? ergo_as_written(a) : NULL;
    if (!left || !ergo_expr_is(left, joint) || left->n_args == ERGO_MAX_ARGUMENTS)
        return APPLY(joint, a, b);
    for (size_t i = 0; i <= left->n_args; i++)
        args[i] = i < left->n_args ? left->args[i] : b;
    return ergo_expr_call(
        r->planner,
        (ergo_expr){.function = left->function, .args = args, .n_args = left->n_args + 1});
}

static const ergo_expr *read_in(ergo_sql_reader *r, const ergo_sql_node *node,
                                const ergo_expr *sought)
{
    ergo_value *things = ERGO_NEW(r->planner->arena, ergo_value, node->args.count);
    for (size_t i = 1; things && i < node->args.count; i++) {
        const ergo_sql_node *item = node->args.items[i];
        const ergo_expr *it = ergo_sql_beside(r->planner, ergo_sql_value(r, item), sought);
        if (it && (it->form != ERGO_CONSTANT || it->constant.kind == ERGO_MISSING))
            it = REFUSE("IN takes a list of values, with no NULL");
        else if (it && !(sought->type.kinds & it->type.kinds))
            it = REFUSE("this is a %s, and what is sought is a %s", ergo_type_name(it->type.kind),
                        ergo_type_name(sought->type.kind));
        if (!checked(r, item, it))
            return NULL;
        things[i - 1] = it->constant;
    }
    const ergo_operation *list = ergo_operation_make(
        r->planner, (ergo_operation){.op = ERGO_SCAN,
                                     .class = ERGO_NONE,
                                     .things = things,
                                     .n_things = things ? node->args.count - 1 : 0});
    return APPLY("in", sought, ergo_expr_rows(r->planner, list, 0));
}

static const ergo_expr *read_like(ergo_sql_reader *r, const ergo_sql_node *node,
                                  const ergo_expr *text)
{
    const ergo_sql_node *pattern = node->args.items[1];
    const bool is_text = pattern->form == ERGO_SQL_LITERAL && pattern->literal.kind == ERGO_STRING;
    const char *part = is_text ? pattern->literal.text : "";
    const bool open_start = *part == '%';
    part += open_start;
    const size_t size = strcspn(part, "%_");
    const bool open_end = strcmp(part + size, "%") == 0;
    if (!size || (part[size] && !open_end) || (!open_start && !open_end))
        return checked(r, pattern,
                       REFUSE("LIKE takes 'text%%', '%%text' or '%%text%%', with no other %% or _; "
                              "there are also starts(), ends() and contains()"));
    const ergo_value sought = ergo_string(ergo_arena_text(r->planner->arena, part, size));
    return APPLY(!open_start ? "starts"
                 : open_end  ? "contains"
                             : "ends",
                 text, ergo_expr_constant(r->planner, sought));
}

/* A value that stands as a condition. A defined test is yes or no, and never missing. */
static const ergo_expr *read_truth(ergo_sql_reader *r, const ergo_sql_node *node, bool is_denied)
{
    const ergo_expr *value = ergo_sql_value(r, node);
    if (!value || ergo_expr_is_test(value))
        return value && is_denied ? APPLY("not", value) : value;
    if (value->type.kind == ERGO_NUMBER)
        return APPLY(is_denied ? "=" : "!=", value, ergo_sql_whole(r->planner, 0));
    if (value->type.kind != ERGO_BOOLEAN)
        return REFUSE("a condition should come here, and this is a %s; compare it with a value",
                      ergo_type_name(value->type.kinds ? value->type.kind : ERGO_STRING));
    return APPLY("=", value,
                 ergo_expr_constant(r->planner, ergo_value_of(ERGO_BOOLEAN, !is_denied)));
}

static const struct {
    const char *sign, *opposite;
} comparisons[] = {{"=", "!="}, {"!=", "="}, {"<", ">="}, {"<=", ">"}, {">", "<="}, {">=", "<"}};

static const ergo_expr *read_condition(ergo_sql_reader *r, const ergo_sql_node *node,
                                       bool is_denied)
{
    const ergo_sql_node *const *args = node->args.items;
    for (size_t i = 0; i < ERGO_COUNT(comparisons); i++)
        if (is_call(node, comparisons[i].sign))
            return compare(r, is_denied ? comparisons[i].opposite : node->function, args[0],
                           args[1]);
    if (is_call(node, "not"))
        return ergo_sql_condition(r, args[0], !is_denied);
    if (is_call(node, "and") || is_call(node, "or")) {
        const ergo_expr *first = ergo_sql_condition(r, args[0], is_denied);
        return join(r, is_call(node, "and") != is_denied ? "and" : "or", first,
                    first ? ergo_sql_condition(r, args[1], is_denied) : NULL);
    }
    if (is_call(node, "is true")) {
        const ergo_expr *test = ergo_sql_condition(r, args[0], false);
        return is_denied ? APPLY("not", test) : test;
    }
    if (is_call(node, "between")) {
        const ergo_expr *low = compare(r, is_denied ? "<" : ">=", args[0], args[1]);
        return APPLY(is_denied ? "or" : "and", low,
                     low ? compare(r, is_denied ? ">" : "<=", args[0], args[2]) : NULL);
    }
    if (!is_call(node, "is null") && !is_call(node, "in") && !is_call(node, "like"))
        return read_truth(r, node, is_denied);
    const ergo_expr *value = ergo_sql_value(r, args[0]);
    if (!value || is_call(node, "is null"))
        return APPLY(is_denied ? "present" : "missing", value);
    const ergo_expr *test = (is_call(node, "in") ? read_in : read_like)(r, node, value);
    return test && is_denied ? APPLY("and", APPLY("present", value), APPLY("not", test)) : test;
}

const ergo_expr *ergo_sql_condition(ergo_sql_reader *reader, const ergo_sql_node *node,
                                    bool is_denied)
{
    return checked(reader, node, read_condition(reader, node, is_denied));
}

static bool is_condition(const ergo_sql_node *node)
{
    return is_call(node, "is null") || is_call(node, "is true") ||
           (node->form == ERGO_SQL_CALL &&
            ergo_word_in(node->function, "= != < <= > >= not and or between in like"));
}

const ergo_expr *ergo_sql_value(ergo_sql_reader *reader, const ergo_sql_node *node)
{
    if (is_condition(node))
        return ergo_sql_condition(reader, node, false);
    return checked(reader, node,
                   node->form == ERGO_SQL_LITERAL
                       ? ergo_expr_constant(reader->planner, node->literal)
                   : node->form == ERGO_SQL_NAME ? read_column(reader, node)
                                                 : ergo_sql_function(reader, node));
}

const ergo_expr *ergo_sql_number(ergo_sql_reader *reader, const ergo_sql_node *node)
{
    const ergo_planner *planner = reader->planner;
    const ergo_expr *value = ergo_sql_value(reader, node);
    if (!value || value->type.kind != ERGO_BOOLEAN)
        return value;
    const ergo_expr *no = ergo_sql_condition(reader, node, true);
    const ergo_expr *rest = ergo_sql_whole(planner, 0);
    if (!no || !ergo_expr_is(no, "not"))
        rest = ERGO_APPLY(planner, "if", no, rest, ergo_expr_constant(planner, ergo_missing()));
    return ERGO_APPLY(planner, "if", value, ergo_sql_whole(planner, 1), rest);
}
