/* Recursive descent, with a function for each strength of operator. After a fault the parser sees
 * only the end of the text, so no function needs to check for one. */
#include "core/source/sql_syntax.h"

#include <ctype.h>

#include "core/english/words.h"
#include "core/source/sql_tokens.h"

typedef struct {
    ergo_arena *arena;
    const char *text;
    ergo_sql_token token;
    size_t depth;
    bool has_failed;
    size_t fault_at;
    ergo_error *err;
    ergo_sql_node spare; /* Stands in for a node that there is no memory for. */
} parser;

#define FORMAT(...) ergo_arena_format(p->arena, __VA_ARGS__)

static void fail(parser *p, size_t at, const char *message)
{
    if (!p->has_failed) {
        ergo_error_set(p->err, ERGO_INVALID, "", "%s", message);
        p->fault_at = at;
    }
    p->has_failed = true;
    p->token = (ergo_sql_token){ERGO_SQL_END, "", at, at};
}

static void fail_wanting(parser *p, const char *wanted)
{
    const ergo_sql_token it = p->token;
    fail(p, it.start,
         it.kind == ERGO_SQL_END
             ? FORMAT("it ends where %s should come", wanted)
             : FORMAT("%s should come here, and not %.*s", wanted,
                      (int)ERGO_MIN(it.end - it.start, 40), p->text + it.start));
}

static void advance(parser *p)
{
    if (p->arena->failed)
        fail(p, 0, "out of memory");
    if (!p->has_failed)
        p->token = ergo_sql_token_at(p->arena, p->text, p->token.end);
    if (p->token.kind == ERGO_SQL_UNCLOSED)
        fail(p, p->token.start, "this quote never closes");
}

static const char *lower_case(parser *p, const char *text)
{
    char *lower = ERGO_NEW(p->arena, char, strlen(text) + 1);
    for (size_t i = 0; lower && text[i]; i++)
        lower[i] = (char)tolower((unsigned char)text[i]);
    return lower ? lower : "";
}

/* Whether the token is one of these keywords or signs. */
static bool is_at(parser *p, const char *list)
{
    return (p->token.kind == ERGO_SQL_WORD || p->token.kind == ERGO_SQL_SIGN) &&
           ergo_word_in(lower_case(p, p->token.text), list);
}

static bool take(parser *p, const char *list)
{
    const bool is = is_at(p, list);
    if (is)
        advance(p);
    return is;
}

static void expect(parser *p, const char *word)
{
    if (!take(p, word))
        fail_wanting(p, FORMAT("\"%s\"", word));
}

static ergo_sql_node *keep(parser *p, ergo_sql_node draft)
{
    ergo_sql_node *node = ERGO_NEW(p->arena, ergo_sql_node, 1);
    node = node ? node : &p->spare;
    *node = draft;
    return node;
}

static ergo_sql_node *literal(parser *p, size_t at, ergo_value value)
{
    return keep(p, (ergo_sql_node){ERGO_SQL_LITERAL, at, .literal = value});
}

static ergo_sql_node *with(parser *p, ergo_sql_node *call, const ergo_sql_node *arg)
{
    ERGO_PUSH(p->arena, &call->args, arg);
    call->depth = ERGO_MAX(call->depth, arg->depth + 1);
    if (call->depth > ERGO_MAX_DEFINITION_DEPTH)
        fail(p, call->at,
             FORMAT("it nests deeper than the limit of %d", ERGO_MAX_DEFINITION_DEPTH));
    return call;
}

/* `first` may be NULL. */
static ergo_sql_node *call_of(parser *p, size_t at, const char *function,
                              const ergo_sql_node *first)
{
    ergo_sql_node *call = keep(p, (ergo_sql_node){ERGO_SQL_CALL, at, .function = function});
    return first ? with(p, call, first) : call;
}

static const ergo_sql_node *read_expression(parser *p);

/* After its opening bracket. */
static void read_list(parser *p, ergo_sql_node *call)
{
    do
        with(p, call, read_expression(p));
    while (take(p, ","));
    expect(p, ")");
}

static const ergo_sql_node *read_case(parser *p, size_t at)
{
    ergo_sql_node *call = call_of(p, at, "case", NULL);
    const ergo_sql_node *subject = is_at(p, "when") ? NULL : read_expression(p);
    expect(p, "when");
    do {
        const ergo_sql_node *test = read_expression(p);
        with(p, call, subject ? with(p, call_of(p, test->at, "=", subject), test) : test);
        expect(p, "then");
        with(p, call, read_expression(p));
    } while (take(p, "when"));
    with(p, call, take(p, "else") ? read_expression(p) : literal(p, at, ergo_missing()));
    expect(p, "end");
    return call;
}

/* Numbers are exact and "/" keeps the fraction, so a cast that only asks for that does nothing. */
static const ergo_sql_node *read_type(parser *p, const ergo_sql_node *value)
{
    const size_t at = p->token.start;
    if (take(p, "date"))
        return call_of(p, at, "date", value);
    if (!take(p, "real float double numeric decimal"))
        fail_wanting(p, "DATE, or a type with fractions such as REAL,");
    take(p, "precision");
    return with(p, call_of(p, at, "*", value), literal(p, at, ergo_value_of(ERGO_NUMBER, 1)));
}

/* After its opening bracket. */
static const ergo_sql_node *read_call(parser *p, size_t at, const char *name)
{
    if (strcmp(name, "cast") == 0 || strcmp(name, "extract") == 0) {
        const ergo_sql_node *made;
        if (*name == 'c') {
            made = read_expression(p);
            expect(p, "as");
            made = read_type(p, made);
        } else {
            ergo_sql_node *part = call_of(p, p->token.start, lower_case(p, p->token.text), NULL);
            if (!take(p, "year quarter month day hour"))
                fail_wanting(p, "YEAR, QUARTER, MONTH, DAY or HOUR");
            expect(p, "from");
            made = with(p, part, read_expression(p));
        }
        expect(p, ")");
        return made;
    }
    ergo_sql_node *call = call_of(p, at, name, NULL);
    call->is_distinct = take(p, "distinct");
    if (take(p, "*") || is_at(p, ")"))
        expect(p, ")");
    else
        read_list(p, call);
    if (take(p, "filter")) {
        expect(p, "(");
        expect(p, "where");
        call->filter = read_expression(p);
        expect(p, ")");
    }
    return call;
}

/* DATE '2024-03-14', after its first word. */
static const ergo_sql_node *read_moment(parser *p, size_t at, ergo_term_kind kind)
{
    ergo_value value = ergo_missing();
    if (!ergo_value_parse(kind, p->token.text, &value))
        fail_wanting(p,
                     kind == ERGO_DATE ? "a date such as '2024-03-14'" : "a time such as '08:30'");
    advance(p);
    return literal(p, at, value);
}

static const ergo_sql_node *read_name(parser *p)
{
    const ergo_sql_token first = p->token;
    const char *word = first.kind == ERGO_SQL_WORD ? lower_case(p, first.text) : "";
    advance(p);
    if (*word && take(p, "("))
        return read_call(p, first.start, word);
    if (*word && p->token.kind == ERGO_SQL_STRING && ergo_word_in(word, "date timestamp time"))
        return read_moment(p, first.start, strcmp(word, "time") == 0 ? ERGO_TIME : ERGO_DATE);
    ergo_sql_node *name = keep(p, (ergo_sql_node){ERGO_SQL_NAME, .at = first.start});
    ERGO_PUSH(p->arena, &name->parts, first.text);
    while (take(p, ".")) {
        if (p->token.kind != ERGO_SQL_WORD && p->token.kind != ERGO_SQL_QUOTED)
            fail_wanting(p, "a column's name");
        ERGO_PUSH(p->arena, &name->parts, p->token.text);
        advance(p);
    }
    return name;
}

static const ergo_sql_node *read_value(parser *p)
{
    const ergo_sql_token it = p->token;
    ergo_value value = ergo_missing();
    if (take(p, "(")) {
        const ergo_sql_node *inner = read_expression(p);
        expect(p, ")");
        return inner;
    }
    if (take(p, "case"))
        return read_case(p, it.start);
    if (it.kind == ERGO_SQL_STRING)
        value = ergo_string(it.text);
    else if (is_at(p, "true false"))
        value = ergo_value_of(ERGO_BOOLEAN, is_at(p, "true"));
    else if (is_at(p, "select"))
        fail(p, it.start,
             "a definition has no SELECT; name a linked table's column as table.column");
    else if (it.kind == ERGO_SQL_QUOTED ||
             (it.kind == ERGO_SQL_WORD &&
              !is_at(p, "null and or not in like between when then else")))
        return read_name(p);
    else if (it.kind == ERGO_SQL_NUMBER ? !ergo_value_parse(ERGO_NUMBER, it.text, &value)
                                        : !is_at(p, "null"))
        fail_wanting(p, "a column or a value");
    advance(p);
    return literal(p, it.start, value);
}

static const ergo_sql_node *read_signed(parser *p)
{
    const size_t at = p->token.start;
    bool is_negative = false;
    for (; is_at(p, "+ -"); advance(p))
        is_negative ^= is_at(p, "-");
    const ergo_sql_node *value = read_value(p);
    while (take(p, "::"))
        value = read_type(p, value);
    return is_negative ? call_of(p, at, "minus sign", value) : value;
}

static const ergo_sql_node *read_chain(parser *p, const char *operators,
                                       const ergo_sql_node *(*read_part)(parser *p))
{
    const ergo_sql_node *left = read_part(p);
    while (is_at(p, operators)) {
        ergo_sql_node *call = call_of(p, p->token.start, lower_case(p, p->token.text), left);
        advance(p);
        left = with(p, call, read_part(p));
    }
    return left;
}

static const ergo_sql_node *read_product(parser *p)
{
    return read_chain(p, "* /", read_signed);
}

static const ergo_sql_node *read_sum(parser *p)
{
    return read_chain(p, "+ -", read_product);
}

/* After IS. */
static const ergo_sql_node *read_is(parser *p, size_t at, const ergo_sql_node *left)
{
    const bool is_denied = take(p, "not");
    const ergo_sql_node *test = call_of(p, at, is_at(p, "null") ? "is null" : "is true",
                                        is_at(p, "false") ? call_of(p, at, "not", left) : left);
    if (!take(p, "null true false"))
        fail_wanting(p, "NULL, TRUE or FALSE");
    return is_denied ? call_of(p, at, "not", test) : test;
}

static const ergo_sql_node *read_comparison(parser *p)
{
    const ergo_sql_node *left = read_sum(p);
    const size_t at = p->token.start;
    if (take(p, "is"))
        return read_is(p, at, left);
    const bool is_denied = take(p, "not");
    ergo_sql_node *test = call_of(p, at, lower_case(p, p->token.text), left);
    if (take(p, "between")) {
        with(p, test, read_sum(p));
        expect(p, "and");
        with(p, test, read_sum(p));
    } else if (take(p, "in")) {
        expect(p, "(");
        read_list(p, test);
    } else if (is_at(p, "like ilike") || (!is_denied && is_at(p, "= == != <> < <= > >="))) {
        test->function = is_at(p, "ilike") ? "like"
                         : is_at(p, "==")  ? "="
                         : is_at(p, "<>")  ? "!="
                                           : test->function;
        advance(p);
        with(p, test, read_sum(p));
    } else if (is_denied) {
        fail_wanting(p, "IN, BETWEEN or LIKE");
    } else {
        return left;
    }
    return is_denied ? call_of(p, at, "not", test) : test;
}

static const ergo_sql_node *read_denial(parser *p)
{
    const size_t at = p->token.start;
    bool is_denied = false;
    while (take(p, "not"))
        is_denied = !is_denied;
    const ergo_sql_node *test = read_comparison(p);
    return is_denied ? call_of(p, at, "not", test) : test;
}

static const ergo_sql_node *read_conjunction(parser *p)
{
    return read_chain(p, "and", read_denial);
}

static const ergo_sql_node *read_expression(parser *p)
{
    if (++p->depth > ERGO_MAX_DEFINITION_DEPTH)
        fail(p, p->token.start,
             FORMAT("it nests deeper than the limit of %d", ERGO_MAX_DEFINITION_DEPTH));
    const ergo_sql_node *node = read_chain(p, "or", read_conjunction);
    if (is_at(p, "% || ^ over"))
        fail(p, p->token.start, FORMAT("definitions have no %s", p->token.text));
    p->depth--;
    return node;
}

const ergo_sql_node *ergo_sql_parse(ergo_arena *arena, const char *text, size_t *at,
                                    ergo_error *err)
{
    parser *p = &(parser){.arena = arena, .text = text, .err = err};
    if (strlen(text) > ERGO_MAX_DEFINITION_BYTES)
        fail(p, 0,
             FORMAT("it has %zu bytes; the limit is %d", strlen(text), ERGO_MAX_DEFINITION_BYTES));
    advance(p);
    const ergo_sql_node *tree = read_expression(p);
    if (p->token.kind == ERGO_SQL_WORD)
        fail(p, p->token.start,
             FORMAT("an operator should come here, and not %.40s; a name that has spaces goes in "
                    "double quotes",
                    p->token.text));
    if (p->token.kind != ERGO_SQL_END)
        fail_wanting(p, "an operator");
    *at = p->fault_at;
    return ergo_arena_check(arena, err) != ERGO_OK || p->has_failed || tree == &p->spare ? NULL
                                                                                         : tree;
}
