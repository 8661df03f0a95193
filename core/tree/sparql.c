/* A tree as SPARQL 1.1.
 *
 * A set is a pattern that binds one variable to its members, perhaps more than once each. All its
 * other variables are new, so patterns join by standing side by side, and a set that is needed
 * twice is written twice. A date is compared as the decimal YYYY.MMDD. */
#include <math.h>
#include <string.h>

#include "core/store/literal.h"
#include "core/store/rdf.h"
#include "core/tree/operations.h"

#define FORMAT(...) ergo_arena_format(w->arena, __VA_ARGS__)

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    ergo_chars text;
    unsigned depth, variables;
    bool uses_xsd;
} writer;

static void put_set(writer *w, const ergo_tree *tree, const char *x);

static void line(writer *w, const char *text)
{
    for (unsigned i = 0; i < w->depth; i++)
        ergo_chars_put(w->arena, &w->text, "  ");
    ergo_chars_put(w->arena, &w->text, text);
    ergo_chars_put(w->arena, &w->text, "\n");
}

static void enter(writer *w, const char *text)
{
    line(w, text);
    w->depth++;
}

static void leave(writer *w, const char *text)
{
    w->depth--;
    line(w, text);
}

static const char *fresh(writer *w, const char *stem)
{
    return FORMAT("?%s%u", stem, ++w->variables);
}

static const char *rdf(writer *w, ergo_term term)
{
    ergo_chars text = {0};
    ergo_rdf_put(w->arena, &text, term);
    return ergo_chars_text(&text);
}

static void put_edge(writer *w, const char *from, uint32_t role, const char *to)
{
    const char *relation = rdf(w, ergo_caption_term(&w->graph->relations.items[role / 2].caption));
    line(w, FORMAT("%s %s %s .", role % 2 ? to : from, relation, role % 2 ? from : to));
}

/* The variable that `role` leads to from `x`. */
static const char *put_step(writer *w, const char *x, uint32_t role)
{
    const char *to = role == ERGO_NONE ? x : fresh(w, "v");
    if (role != ERGO_NONE)
        put_edge(w, x, role, to);
    return to;
}

/* What stands for a member of the set: a new variable, or its one node. */
static const char *put_member(writer *w, const ergo_tree *tree)
{
    if (tree->op == ERGO_TREE_TERMS && tree->members.count == 1 &&
        ergo_graph_kind(w->graph, tree->members.items[0]) == ERGO_NODE)
        return rdf(w, ergo_graph_term(w->graph, tree->members.items[0]));
    const char *x = fresh(w, "x");
    put_set(w, tree, x);
    return x;
}

/* Bind a member of the set's groups to `key`, and one of its items to `item`. */
static void put_pairs(writer *w, const ergo_tree *tree, const char *key, const char *item)
{
    while (tree->op != ERGO_TREE_GROUP)
        tree = tree->source;
    const char *from = tree->source->groups ? fresh(w, "x") : item;
    put_set(w, tree->source, from);
    if (tree->source->groups)
        put_pairs(w, tree->source, from, item);
    put_edge(w, from, tree->role, key);
}

static const char *aggregate_of(writer *w, ergo_function function, const char *v)
{
    static const char *const openings[] = {"COUNT(", "COUNT(DISTINCT ", "SUM(", "AVG("};
    return FORMAT("%s%s)", openings[function], v);
}

/* The variable that holds the measure of `key`. */
static const char *put_measure(writer *w, const ergo_tree *groups, const char *key)
{
    const char *measure = fresh(w, "measure"), *item = fresh(w, "item");
    const bool sized = groups->op == ERGO_TREE_GROUP, direct = sized || groups->role == ERGO_NONE;
    const ergo_function function = sized ? ERGO_PAIRS : groups->function;
    const char *v = direct ? item : fresh(w, "v");
    enter(w, FORMAT("{ SELECT %s (%s AS %s) {", key, aggregate_of(w, function, v), measure));
    if (function <= ERGO_DISTINCT) { /* A group with no items counts 0. */
        enter(w, FORMAT("{ SELECT DISTINCT %s {", key));
        put_set(w, groups, key);
        leave(w, "} }");
    }
    enter(w, FORMAT("%s{ SELECT DISTINCT %s %s %s{", function <= ERGO_DISTINCT ? "OPTIONAL " : "",
                    key, item, direct ? "" : FORMAT("%s ", v)));
    put_pairs(w, groups, key, item);
    if (!direct)
        put_edge(w, item, groups->role, v);
    if (function > ERGO_DISTINCT)
        line(w, FORMAT("FILTER(isNumeric(%s))", v));
    leave(w, "} }");
    leave(w, FORMAT("} GROUP BY %s }", key));
    return measure;
}

typedef struct {
    const char *term, *number; /* Variables: a value as it is, and as it is compared. */
} value;

/* Bind the members of `set` to `x`, with each of their numbers and, if `dates`, their dates. */
static value put_values(writer *w, const ergo_tree *set, const char *x, uint32_t role, bool dates)
{
    put_set(w, set, x);
    const bool measured = role == ERGO_NONE && set->groups;
    const char *v = measured ? put_measure(w, set->groups, x) : put_step(w, x, role);
    if (!dates) {
        line(w, FORMAT("FILTER(isNumeric(%s))", v));
        return (value){v, v};
    }
    const char *number = fresh(w, "date");
    w->uses_xsd = true;
    line(w,
         FORMAT(
             "BIND(IF(isNumeric(%s), %s, xsd:double(REPLACE(STR(%s), "
             "\"^(-?\\\\d+)(-(\\\\d\\\\d)(-(\\\\d\\\\d))?)?([T Z+-].*)?$\", \"$1.$3$5\"))) AS %s)",
             v, v, v, number));
    line(w, FORMAT("FILTER(BOUND(%s) && DATATYPE(%s) != xsd:string)", number, v));
    return (value){v, number};
}

static const char *number_text(writer *w, double number, bool is_date)
{
    if (!is_date) {
        char text[ERGO_NUMBER_BYTES];
        ergo_format_number(number, text);
        const bool plain = !strchr(text, '.') || strchr(text, 'e');
        return FORMAT("%s%s", text, plain ? "" : "e0"); /* A double, as the export's are. */
    }
    const int parts = (int)((number - floor(number)) * 512);
    return FORMAT("%.0f.%02d%02de0", floor(number), parts / 32, parts % 32);
}

static const char *comparison(writer *w, ergo_comparator comparator, const char *v, const char *low,
                              const char *high)
{
    static const char *const signs[] = {"=", "<", "<=", ">", ">="};
    if (comparator == ERGO_EQUAL && strcmp(low, high) != 0)
        return FORMAT("%s >= %s && %s <= %s", v, low, v, high);
    const bool from_top = comparator == ERGO_AT_MOST || comparator == ERGO_ABOVE;
    return FORMAT("%s %s %s", v, signs[comparator], from_top ? high : low);
}

static void put_aggregate(writer *w, const ergo_tree *tree, const char *result, bool inner)
{
    const char *x = fresh(w, "x");
    if (tree->role == ERGO_NONE && tree->function <= ERGO_DISTINCT) {
        enter(w, FORMAT("%sSELECT (COUNT(DISTINCT %s) AS %s) {", inner ? "{ " : "", x, result));
        put_set(w, tree->source, x);
        leave(w, inner ? "} }" : "}");
        return;
    }
    const char *v = fresh(w, "v");
    enter(w, FORMAT("%sSELECT (%s AS %s) {", inner ? "{ " : "", aggregate_of(w, tree->function, v),
                    result));
    enter(w, FORMAT("SELECT DISTINCT %s %s {", x, v));
    if (tree->function <= ERGO_DISTINCT) {
        put_set(w, tree->source, x);
        put_edge(w, x, tree->role, v);
    } else {
        line(w,
             FORMAT("BIND(%s AS %s)", put_values(w, tree->source, x, tree->role, false).term, v));
    }
    leave(w, "}");
    leave(w, FORMAT("}%s%s", tree->function > ERGO_DISTINCT ? " HAVING(COUNT(*) > 0)" : "",
                    inner ? " }" : ""));
}

/* Sets the texts that stand for the ends of a filter's bound. */
static void put_bound(writer *w, const ergo_tree *tree, const char **low, const char **high)
{
    const ergo_bound bound = tree->bound;
    if (!tree->other) {
        *low = number_text(w, bound.low, bound.is_date);
        *high = number_text(w, bound.high, bound.is_date);
    } else if (ergo_tree_is_number(tree->other)) {
        put_aggregate(w, tree->other, *low = *high = fresh(w, "bound"), true);
    } else {
        const char *v = fresh(w, "v");
        *low = fresh(w, "low");
        *high = fresh(w, "high");
        enter(w, FORMAT("{ SELECT (MIN(%s) AS %s) (MAX(%s) AS %s) {", v, *low, v, *high));
        const uint32_t role = ergo_tree_bound_role(w->graph, tree);
        const value other = put_values(w, tree->other, fresh(w, "x"), role, bound.is_date);
        line(w, FORMAT("BIND(%s AS %s)", other.number, v));
        leave(w, "} }");
    }
}

/* As passes() in values.c. */
static void put_filter(writer *w, const ergo_tree *tree, const char *x)
{
    const value v = put_values(w, tree->source, x, tree->role, tree->met_dates);
    const char *low, *high, *year = FORMAT("FLOOR(%s)", v.number);
    put_bound(w, tree, &low, &high);
    const char *test = comparison(w, tree->comparator, v.number, low, high);
    if (tree->bound.is_date) {
        const char *low_year = FORMAT("FLOOR(%s)", low), *high_year = FORMAT("FLOOR(%s)", high);
        test = FORMAT("IF(isNumeric(%s) || %s = %s || (%s = %s && %s = %s), %s, %s)", v.term,
                      v.number, year, low, low_year, high, high_year,
                      comparison(w, tree->comparator, year, low_year, high_year), test);
    } else if (tree->met_dates) {
        const char *compared = FORMAT("IF(isNumeric(%s), %s, %s)", v.term, v.term, year);
        test = comparison(w, tree->comparator, compared, low, high);
    }
    line(w, FORMAT("FILTER(%s)", test));
}

/* Bind each member of the source that has a value to `x`, once, and its best value to `rank`. */
static void put_ranks(writer *w, const ergo_tree *tree, const char *x, const char *rank)
{
    const char *v = fresh(w, "v");
    enter(w, FORMAT("{ SELECT %s (%s(%s) AS %s) {", x, tree->greatest ? "MAX" : "MIN", v, rank));
    const value own = put_values(w, tree->source, x, tree->role, tree->met_dates);
    line(w, FORMAT("BIND(%s + 0e0 AS %s)", own.number, v));
    leave(w, FORMAT("} GROUP BY %s }", x));
}

/* A ranking with one place, which is most of them, can be said more simply. */
static void put_first(writer *w, const ergo_tree *tree, const char *x)
{
    const value own = put_values(w, tree->source, x, tree->role, tree->met_dates);
    const char *best = fresh(w, "best"), *each = fresh(w, "v");
    enter(w, FORMAT("{ SELECT (%s(%s) AS %s) {", tree->greatest ? "MAX" : "MIN", each, best));
    const value any = put_values(w, tree->source, fresh(w, "x"), tree->role, tree->met_dates);
    line(w, FORMAT("BIND(%s AS %s)", any.number, each));
    leave(w, "} }");
    line(w, FORMAT("FILTER(%s = %s)", own.number, best));
}

static void put_best(writer *w, const ergo_tree *tree, const char *x)
{
    const char *rank = fresh(w, "rank"), *each = fresh(w, "rank"), *last = fresh(w, "last");
    const char *order = FORMAT("ORDER BY %s(%s)", tree->greatest ? "DESC" : "ASC", each);
    put_ranks(w, tree, x, rank);
    enter(w, FORMAT("{ SELECT (%s(%s) AS %s) { SELECT %s%s {", tree->greatest ? "MIN" : "MAX", each,
                    last, tree->exact_place ? "DISTINCT " : "", each));
    put_ranks(w, tree, fresh(w, "x"), each);
    leave(w, tree->exact_place ? FORMAT("} %s OFFSET %zu LIMIT 1 } }", order, tree->limit - 1)
                               : FORMAT("} %s LIMIT %zu } }", order, tree->limit));
    line(w, FORMAT("FILTER(%s %s %s)", rank,
                   tree->exact_place ? "="
                   : tree->greatest  ? ">="
                                     : "<=",
                   last));
}

/* That `role` links `x` to a member of `other`, or to anything. */
static void put_link(writer *w, const ergo_tree *tree, const char *x)
{
    if (tree->role == ERGO_NONE)
        put_set(w, tree->other, x);
    else
        put_edge(w, x, tree->role, tree->other ? put_member(w, tree->other) : "[]");
}

static void put_match(writer *w, const ergo_tree *tree, const char *x)
{
    static const char *const tests[] = {"CONTAINS", "STRSTARTS", "STRENDS"};
    put_set(w, tree->source, x);
    const char *v = put_step(w, x, tree->role), *label = fresh(w, "label");
    line(w, FORMAT("OPTIONAL { %s " ERGO_RDF_LABEL " %s }", v, label));
    line(w, FORMAT("FILTER(%s(LCASE(COALESCE(%s, %s)), LCASE(%s)))", tests[tree->match], label, v,
                   rdf(w, (ergo_term){.kind = ERGO_STRING, .label = tree->text})));
}

static void put_terms(writer *w, const ergo_u32s *terms, const char *x)
{
    ergo_chars list = {0};
    for (size_t i = 0; i < terms->count; i++) {
        ergo_rdf_put(w->arena, &list, ergo_graph_term(w->graph, terms->items[i]));
        ergo_chars_put(w->arena, &list, " ");
    }
    line(w, FORMAT("VALUES %s { %s}", x, ergo_chars_text(&list)));
}

static void put_set(writer *w, const ergo_tree *tree, const char *x)
{
    switch (tree->op) {
    case ERGO_TREE_TERMS:
        put_terms(w, &tree->members, x);
        break;
    case ERGO_TREE_ALL:
    case ERGO_TREE_RESTRICT:
        if (tree->source)
            put_set(w, tree->source, x);
        line(w, FORMAT("%s a %s .", x, rdf(w, ergo_rdf_class(w->graph, tree->class))));
        break;
    case ERGO_TREE_GROUP:
        if (tree->other)
            put_set(w, tree->other, x);
        else
            put_pairs(w, tree, x, fresh(w, "item"));
        break;
    case ERGO_TREE_FOLLOW:
        put_edge(w, put_member(w, tree->source), tree->role, x);
        if (tree->other) {
            enter(w, "MINUS {");
            put_set(w, tree->other, x);
            leave(w, "}");
        }
        break;
    case ERGO_TREE_UNION:
        enter(w, "{");
        put_set(w, tree->source, x);
        leave(w, "} UNION {");
        w->depth++;
        put_set(w, tree->other, x);
        leave(w, "}");
        break;
    case ERGO_TREE_INTERSECT:
        put_set(w, tree->source, x);
        put_link(w, tree, x);
        break;
    case ERGO_TREE_SUBTRACT:
        put_set(w, tree->source, x);
        enter(w, "MINUS {");
        put_link(w, tree, x);
        leave(w, "}");
        break;
    case ERGO_TREE_MATCH:
        put_match(w, tree, x);
        break;
    case ERGO_TREE_FILTER:
        put_filter(w, tree, x);
        break;
    case ERGO_TREE_BEST:
        (tree->limit == 1 ? put_first : put_best)(w, tree, x);
        break;
    default:
        put_set(w, tree->source, x);
    }
}

const char *ergo_tree_sparql(ergo_arena *arena, const ergo_graph *graph, const ergo_tree *tree)
{
    writer *w = &(writer){.arena = arena, .graph = graph};
    if (tree->op == ERGO_TREE_AGGREGATE) {
        put_aggregate(w, tree, "?answer", false);
    } else {
        const bool asks = tree->op == ERGO_TREE_VERIFY;
        enter(w, asks ? "ASK {" : "SELECT DISTINCT ?answer {");
        put_set(w, asks ? tree->source : tree, "?answer");
        leave(w, "}");
    }
    return FORMAT("%s%s", w->uses_xsd ? "PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n" : "",
                  ergo_chars_text(&w->text));
}
