/* What the writers of SQL and SPARQL share: a value as text in their language.
 *
 * Neither language knows our kinds of value, so they are told apart here, while writing. A formula
 * has a case for each kind that the value may be: for each length of date, and in SQL for each
 * table. In any row all its cases but one are missing. Most formulas have one case, and read
 * plainly.
 *
 * A date or a time is its ISO text (but see sql_postgres.h), a duration its seconds, and a thing
 * its key or IRI.
 *
 * In a template, %1 to %3 are the arguments, in brackets where they need them. A function's
 * template gets a thing's label, and for a date longer than a day its first day. A letter picks a
 * view:
 *
 *     %s1  seconds: of a date from 1970 in UTC, of a time from midnight
 *     %m1  (12 * year + month) * 32 + day
 *     %w1  the weekday, from 0 for Monday
 *     %c1  the time of day, as HH:MM:SS
 *     %d1  the first day of a period
 *     %p1  what rounds to so many places: that number in SQL, and ten to its power in SPARQL
 *     %v1  in SPARQL, a variable that holds it
 *     %t1  in PostgreSQL, its text
 *
 * An aggregate that SQL lacks starts with SELECT. Its %1 is then a table of the values in rising
 * order, with the columns `value`, `place` (from 1) and `total`. */
#ifndef ERGO_PLAN_FORMULA_H
#define ERGO_PLAN_FORMULA_H

#include "core/plan/plan.h"

typedef struct {
    const char *text;
    ergo_term_kind kind;
    ergo_period period;
    uint32_t class;    /* In SQL, a thing's table; else 0. */
    const char *label; /* In SQL, a thing's. */
    /* Where hops start: in SQL its table's alias, in SPARQL its term. For a date in PostgreSQL, the
     * column that it is read from. Or NULL. */
    const char *source;
    const char *witness; /* For a thing with a `source`: a cheaper text to count it by, or NULL. */
    const char *names;   /* As in ergo_function. */
    const ergo_value *constant;
    bool has_offsets, has_fractions;
    bool is_ancient; /* Some year is before 0, so that the text has no fixed layout. */
    bool is_spaced;  /* In SQL, instants that are shown as their file has them, with no "T". */
    bool is_rough;   /* Worked out in floating point: 0.1 + 0.2 may not be 0.3. */
    bool is_loose;   /* In SPARQL, equal numbers may be different terms. */
} ergo_case;

typedef struct {
    ERGO_VEC(ergo_case) cases;
    bool is_total;     /* It is never missing. */
    const char *whole; /* All its cases as they are shown, if there is a short way to say that. */
} ergo_formula;

typedef ERGO_VEC(const char *) ergo_formula_texts;

typedef struct ergo_scope ergo_scope;
typedef struct ergo_dialect ergo_dialect;

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    const ergo_dialect *dialect;
    bool is_refused; /* The language cannot say it. Writing goes on, and the text is thrown away. */
    size_t depth;    /* Of expressions, through all the steps that they name. */
} ergo_writer;

/* Where some hops from a column lead. */
typedef struct {
    const ergo_expr *path;
    size_t n_hops;
    ergo_formula end;
} ergo_reached;

/* A test that is true or false; or, unless it is total, missing for false. */
typedef struct {
    const char *text;
    bool is_total;
} ergo_test;

/* A frame (see frame.h) as text: rows, and what has been joined to them. */
struct ergo_scope {
    ergo_writer *writer;
    ergo_scope *outer;           /* The scope that it is a subquery of, or NULL. */
    const ergo_formula *columns; /* Of the row. */
    ERGO_VEC(ergo_reached) reached;
    ergo_formula_texts lines;      /* Joins, or patterns. */
    ergo_formula_texts conditions; /* In SQL, its WHERE. */
    bool is_afresh;                /* It shares only the row with `outer`. */
    bool is_strict;                /* An entry whose hop leads nowhere may be dropped. */
    bool is_required;              /* So may one that fails the test which is being written. */
    bool has_multiplied;
    /* Where the rows are groups, this gives the aggregates over each. */
    ergo_formula (*measure)(void *grouping, const ergo_expr *aggregate);
    void *grouping;
};

struct ergo_dialect {
    ergo_language language;
    const char *missing, *yes, *no;
    /* Templates. */
    const char *only_if;       /* %2 where %1 holds, and else missing. */
    const char *tidy;          /* A rough number, to nine places. */
    const char *place_among;   /* Where the name %1 is in the text %2. */
    const char *by_code_point; /* Text, to be put in order; NULL if it needs nothing. */
    const char *number_text, *duration_text; /* As ergo_value_format() gives them. */
    const char *ranked, *rest; /* An instant after 12 digits that sort it; and without them. */
    const char *ranked_thing, *thing; /* A thing after its label %2; and without it. */
    /* For a date that may be before the year 0: its year; its text with no sign; text that sorts as
     * it does, from %1 and such a text %2; and %1 after that text %2, and without it. */
    const char *signed_year, *unsigned_date, *ancient_key, *ranked_ancient, *ancient;
    const char *(*view)(ergo_scope *scope, char letter, const ergo_case *of);
    ergo_case (*constant)(ergo_scope *scope, const ergo_value *value);
    const char *(*label)(ergo_scope *scope, const ergo_case *thing);
    const char *(*like)(ergo_scope *scope, const char *text, const char *like, const char *part);

    /* Each may be NULL. A comparison in a form of the dialect's own, or NULL; and a case's type,
     * where a missing value needs one. */
    const char *(*compare)(ergo_scope *scope, const ergo_function *function, const ergo_case *args,
                           size_t n_args);
    const char *(*type_of)(const ergo_scope *scope, const ergo_case *it);
    /* Whether a hop has one end at most, and can be taken in the scope that it starts from. */
    bool (*is_single)(const ergo_writer *writer, ergo_hop hop);
    ergo_formula (*hop)(ergo_scope *scope, const ergo_formula *from, ergo_hop hop);
    ergo_test (*any)(ergo_scope *inner, ergo_test test); /* For a scope that has lines. */
    ergo_test (*among)(ergo_scope *scope, const ergo_formula *sought, const ergo_operation *rows,
                       size_t column);
    ergo_formula (*cell)(ergo_scope *scope, const ergo_operation *rows, size_t column);
    ergo_formula (*aggregate)(ergo_scope *scope, const ergo_expr *aggregate);
};

static inline bool ergo_is_postgres(const ergo_scope *scope)
{
    return scope->writer->dialect->language == ERGO_POSTGRES;
}

#define ERGO_TEXT(scope, ...) ergo_arena_format((scope)->writer->arena, __VA_ARGS__)

/* Run `write` with room for a text of any sensible size, and keep what it gives in `arena`. */
const char *ergo_write_query(ergo_arena *arena, ergo_writer *writer, const ergo_plan *plan,
                             const char *(*write)(ergo_writer *writer, const ergo_plan *plan));

/* Give up. Returns the text of a missing value, with which to go on. */
const char *ergo_refuse_formula(const ergo_scope *scope);

/* Text. */

const char *ergo_fill_cases(ergo_scope *scope, const char *template, const ergo_case *args);
const char *ergo_fill_texts(ergo_scope *scope, const char *template, const char *const args[3]);
#define ERGO_FILL(scope, template, ...) \
    ergo_fill_texts(scope, template, (const char *[3]){__VA_ARGS__})

/* The template of one of the plan's functions, and a call of it on texts. */
const char *ergo_template(const ergo_scope *scope, const char *function);
#define ERGO_WRITE(scope, function, ...) \
    ERGO_FILL(scope, ergo_template(scope, function), __VA_ARGS__)

const char *ergo_texts_join(const ergo_scope *scope, const ergo_formula_texts *texts,
                            const char *joint);
/* Add it, unless it is there. */
void ergo_texts_add(const ergo_scope *scope, ergo_formula_texts *texts, const char *text);
bool ergo_texts_have(const ergo_formula_texts *texts, const char *text);

ergo_formula_texts ergo_texts_copy(const ergo_scope *scope, const ergo_formula_texts *texts);

/* With `end` in place of each line end that is not inside quotes. */
const char *ergo_break_lines(const ergo_scope *scope, const char *text, const char *end);

static inline const char *ergo_indent(const ergo_scope *scope, const char *text)
{
    return ergo_break_lines(scope, text, "\n  ");
}

/* Tests. */

ergo_test ergo_test_of(const ergo_scope *scope, bool holds);
bool ergo_test_is(const ergo_scope *scope, ergo_test test, bool holds);
ergo_test ergo_test_and(ergo_scope *scope, ergo_test a, ergo_test b);
ergo_test ergo_test_or(ergo_scope *scope, ergo_test a, ergo_test b);
ergo_test ergo_test_not(ergo_scope *scope, ergo_test test);
const char *ergo_test_total(ergo_scope *scope, ergo_test test);

/* Formulas. */

ergo_formula ergo_formula_of(const ergo_scope *scope, ergo_case only, bool is_total);

/* The formula's case of the same kind as `like`, or NULL; and its text, or that of a missing value.
 */
const ergo_case *ergo_case_like(const ergo_formula *formula, const ergo_case *like);
const char *ergo_text_like(const ergo_scope *scope, const ergo_formula *formula,
                           const ergo_case *like);

const char *ergo_text_missing(const ergo_scope *scope, const ergo_case *like);

/* Add a case, which is missing wherever the others are not. */
void ergo_formula_add(ergo_scope *scope, ergo_formula *formula, ergo_case added);

/* A case for each kind that either has. The caller gives them their texts. */
ergo_formula ergo_formula_either(const ergo_scope *scope, const ergo_formula *a,
                                 const ergo_formula *b);

/* A copy with only these kinds, whose cases may be changed. */
ergo_formula ergo_formula_only(const ergo_scope *scope, const ergo_formula *formula,
                               ergo_kinds kinds);

/* With its rough numbers rounded, so that those which should be equal are. */
ergo_formula ergo_formula_tidy(ergo_scope *scope, const ergo_formula *formula);

ergo_test ergo_formula_present(ergo_scope *scope, const ergo_formula *formula);

/* A case for each kind of the relation's literals, with no texts. */
ergo_formula ergo_formula_of_literals(const ergo_scope *scope, const ergo_relation *relation);

/* A constant's case, with no text. */
ergo_case ergo_case_of_value(const ergo_value *value);

/* Whether it is a constant that round() takes for its places. */
static inline bool ergo_case_is_places(const ergo_case *it)
{
    const ergo_value *places = it->constant;
    return places && !places->scale && places->digits >= 0 && places->digits <= ERGO_MAX_SCALE;
}

/* The first of the texts that is not missing. */
const char *ergo_first_present(ergo_scope *scope, const ergo_formula_texts *texts);

#endif
