#include "core/plan/formula.h"

#include <string.h>

#include "core/store/calendar.h"

/* A template that names an argument twice doubles it at each level of an expression. */
enum { MAX_QUERY_BYTES = 256 << 10, WORK_BYTES = 8 << 20 };

const char *ergo_write_query(ergo_arena *arena, ergo_writer *writer, const ergo_plan *plan,
                             const char *(*write)(ergo_writer *writer, const ergo_plan *plan))
{
    ergo_arena work = {.budget = WORK_BYTES};
    writer->arena = &work;
    const char *text = write(writer, plan);
    const bool is_whole = !work.failed && !writer->is_refused && strlen(text) <= MAX_QUERY_BYTES;
    text = is_whole ? ergo_arena_text(arena, text, strlen(text)) : NULL;
    arena->failed |= work.failed && !work.is_spent;
    ergo_arena_free(&work);
    writer->arena = NULL;
    return arena->failed ? NULL : text;
}

const char *ergo_refuse_formula(const ergo_scope *scope)
{
    scope->writer->is_refused = true;
    return scope->writer->dialect->missing;
}

/* Past one character, or past all of a string, a quoted name or an IRI. */
static const char *next_piece(const ergo_scope *scope, const char *at)
{
    const bool is_sparql = scope->writer->dialect->language == ERGO_SPARQL;
    const bool is_iri = is_sparql && *at == '<' && at[1] != ' ' && at[1] != '=';
    if (!is_iri && *at != '"' && *at != '\'')
        return at + 1;
    const char end = (char)(is_iri ? '>' : *at);
    for (at++; *at && *at != end; at++)
        at += is_sparql && *at == '\\' && at[1];
    return at + (*at != '\0');
}

/* Whether `part` comes outside all brackets and quotes. */
static bool has_outside(const ergo_scope *scope, const char *text, const char *part)
{
    int depth = 0;
    for (const char *at = text; *at; at = next_piece(scope, at)) {
        if (!depth && strncmp(at, part, strlen(part)) == 0)
            return true;
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
    }
    return false;
}

const char *ergo_break_lines(const ergo_scope *scope, const char *text, const char *end)
{
    ergo_chars out = {0};
    const char *start = text;
    for (const char *at = text; *at; at = next_piece(scope, at))
        if (*at == '\n') {
            ergo_chars_add(scope->writer->arena, &out, start, (size_t)(at - start));
            ergo_chars_put(scope->writer->arena, &out, end);
            start = at + 1;
        }
    ergo_chars_put(scope->writer->arena, &out, start);
    return ergo_chars_text(&out);
}

/* Whether the placeholder from `at` to `end` is all that lies between brackets or commas. */
static bool stands_alone(const char *template, const char *at, const char *end)
{
    const bool opens = at == template || at[-1] == '(' || (at > template + 1 && at[-2] == ',');
    return opens && (!*end || strchr("),;", *end));
}

const char *ergo_fill_cases(ergo_scope *scope, const char *template, const ergo_case *args)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    const char *named[3] = {0};
    ergo_chars out = {0};
    for (const char *at = template ? template : ergo_refuse_formula(scope); *at;) {
        const bool is_view = *at == '%' && at[1] && strchr("smwcdpvt", at[1]);
        const char *digit = at + 1 + is_view;
        if (*at != '%' || *digit < '1' || *digit > '3') {
            ergo_chars_add(scope->writer->arena, &out, at++, 1);
            continue;
        }
        const size_t i = (size_t)(*digit - '1');
        if (!is_view && !named[i] && strstr(digit, (char[]){'%', *digit, '\0'}))
            named[i] = dialect->view(scope, 'v', &args[i]);
        const char *text = is_view    ? dialect->view(scope, at[1], &args[i])
                           : named[i] ? named[i]
                                      : args[i].text;
        const bool is_loose = !stands_alone(template, at, digit + 1) &&
                              (*text == '!' || has_outside(scope, text, " "));
        ergo_chars_put(scope->writer->arena, &out,
                       is_loose ? ERGO_TEXT(scope, "(%s)", text) : text);
        at = digit + 1;
    }
    return ergo_chars_text(&out);
}

const char *ergo_fill_texts(ergo_scope *scope, const char *template, const char *const args[3])
{
    return ergo_fill_cases(scope, template,
                           (ergo_case[]){{.text = args[0]}, {.text = args[1]}, {.text = args[2]}});
}

const char *ergo_template(const ergo_scope *scope, const char *function)
{
    return ergo_function_named(function)->query[scope->writer->dialect->language];
}

const char *ergo_texts_join(const ergo_scope *scope, const ergo_formula_texts *texts,
                            const char *joint)
{
    ergo_chars out = {0};
    for (size_t i = 0; i < texts->count; i++) {
        ergo_chars_put(scope->writer->arena, &out, i ? joint : "");
        ergo_chars_put(scope->writer->arena, &out, texts->items[i]);
    }
    return ergo_chars_text(&out);
}

bool ergo_texts_have(const ergo_formula_texts *texts, const char *text)
{
    for (size_t i = 0; i < texts->count; i++)
        if (strcmp(texts->items[i], text) == 0)
            return true;
    return false;
}

void ergo_texts_add(const ergo_scope *scope, ergo_formula_texts *texts, const char *text)
{
    if (!ergo_texts_have(texts, text))
        ERGO_PUSH(scope->writer->arena, texts, text);
}

ergo_formula_texts ergo_texts_copy(const ergo_scope *scope, const ergo_formula_texts *texts)
{
    ergo_formula_texts copy = {0};
    for (size_t i = 0; i < texts->count; i++)
        ERGO_PUSH(scope->writer->arena, &copy, texts->items[i]);
    return copy;
}

ergo_test ergo_test_of(const ergo_scope *scope, bool holds)
{
    return (ergo_test){holds ? scope->writer->dialect->yes : scope->writer->dialect->no, true};
}

bool ergo_test_is(const ergo_scope *scope, ergo_test test, bool holds)
{
    return strcmp(test.text, ergo_test_of(scope, holds).text) == 0;
}

/* One of two tests decides an "or" when it holds, and an "and" when it does not. */
static ergo_test connect(ergo_scope *scope, ergo_test a, ergo_test b, bool is_or)
{
    if (ergo_test_is(scope, a, is_or) || ergo_test_is(scope, b, !is_or))
        return a;
    if (ergo_test_is(scope, b, is_or) || ergo_test_is(scope, a, !is_or))
        return b;
    const char *other = ergo_template(scope, is_or ? "and" : "or");
    const bool inner[] = {has_outside(scope, a.text, other), has_outside(scope, b.text, other)};
    return (ergo_test){ERGO_TEXT(scope, "%s%s%s%s%s%s%s", inner[0] ? "(" : "", a.text,
                                 inner[0] ? ")" : "", ergo_template(scope, is_or ? "or" : "and"),
                                 inner[1] ? "(" : "", b.text, inner[1] ? ")" : ""),
                       a.is_total && b.is_total};
}

ergo_test ergo_test_and(ergo_scope *scope, ergo_test a, ergo_test b)
{
    return connect(scope, a, b, false);
}

ergo_test ergo_test_or(ergo_scope *scope, ergo_test a, ergo_test b)
{
    return connect(scope, a, b, true);
}

const char *ergo_test_total(ergo_scope *scope, ergo_test test)
{
    return test.is_total ? test.text
                         : ERGO_WRITE(scope, "otherwise", test.text, scope->writer->dialect->no);
}

ergo_test ergo_test_not(ergo_scope *scope, ergo_test test)
{
    if (ergo_test_is(scope, test, true) || ergo_test_is(scope, test, false))
        return ergo_test_of(scope, ergo_test_is(scope, test, false));
    const char *text = ergo_test_total(scope, test);
    const bool only_asks = strncmp(text, "EXISTS ", 7) == 0 && !has_outside(scope, text + 7, " ");
    return (ergo_test){
        only_asks ? ERGO_TEXT(scope, "NOT %s", text) : ERGO_WRITE(scope, "not", text), true};
}

ergo_formula ergo_formula_of(const ergo_scope *scope, ergo_case only, bool is_total)
{
    ergo_formula formula = {.is_total = is_total};
    if (only.kind != ERGO_MISSING)
        ERGO_PUSH(scope->writer->arena, &formula.cases, only);
    formula.is_total &= formula.cases.count > 0;
    return formula;
}

const ergo_case *ergo_case_like(const ergo_formula *formula, const ergo_case *like)
{
    for (size_t i = 0; i < formula->cases.count; i++) {
        const ergo_case *it = &formula->cases.items[i];
        if (it->kind == like->kind && it->period == like->period && it->class == like->class)
            return it;
    }
    return NULL;
}

const char *ergo_text_like(const ergo_scope *scope, const ergo_formula *formula,
                           const ergo_case *like)
{
    const ergo_case *found = ergo_case_like(formula, like);
    return found ? found->text : ergo_text_missing(scope, like);
}

const char *ergo_text_missing(const ergo_scope *scope, const ergo_case *like)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    return dialect->type_of
               ? ERGO_TEXT(scope, "%s::%s", dialect->missing, dialect->type_of(scope, like))
               : dialect->missing;
}

static void blend(ergo_case *into, const ergo_case *other)
{
    into->source = NULL;
    into->constant = NULL;
    into->names = into->names == other->names ? into->names : NULL;
    into->has_offsets |= other->has_offsets;
    into->has_fractions |= other->has_fractions;
    into->is_ancient |= other->is_ancient;
    into->is_spaced &= other->is_spaced;
    into->is_rough |= other->is_rough;
    into->is_loose |= other->is_loose;
}

void ergo_formula_add(ergo_scope *scope, ergo_formula *formula, ergo_case added)
{
    const ergo_case *found = ergo_case_like(formula, &added);
    if (!found) {
        ERGO_PUSH(scope->writer->arena, &formula->cases, added);
        return;
    }
    ergo_case *it = formula->cases.items + (found - formula->cases.items);
    blend(it, &added);
    it->text = ERGO_WRITE(scope, "otherwise", it->text, added.text);
    it->label = it->label ? ERGO_WRITE(scope, "otherwise", it->label, added.label) : NULL;
}

ergo_formula ergo_formula_either(const ergo_scope *scope, const ergo_formula *a,
                                 const ergo_formula *b)
{
    ergo_formula both = {.is_total = a->is_total && b->is_total};
    for (size_t i = 0; i < a->cases.count + b->cases.count; i++) {
        const bool is_first = i < a->cases.count;
        ergo_case it = is_first ? a->cases.items[i] : b->cases.items[i - a->cases.count];
        const ergo_case *twin = ergo_case_like(is_first ? b : a, &it);
        blend(&it, twin ? twin : &it);
        if (is_first || !twin)
            ERGO_PUSH(scope->writer->arena, &both.cases, it);
    }
    return both;
}

ergo_formula ergo_formula_only(const ergo_scope *scope, const ergo_formula *formula,
                               ergo_kinds kinds)
{
    ergo_formula kept = {0};
    for (size_t i = 0; i < formula->cases.count; i++)
        if (kinds & ERGO_KIND(formula->cases.items[i].kind))
            ERGO_PUSH(scope->writer->arena, &kept.cases, formula->cases.items[i]);
    if (kept.cases.count == formula->cases.count) {
        kept.is_total = formula->is_total;
        kept.whole = formula->whole;
    }
    return kept;
}

ergo_formula ergo_formula_tidy(ergo_scope *scope, const ergo_formula *formula)
{
    ergo_formula tidy = ergo_formula_only(scope, formula, ERGO_ANY_VALUE);
    for (size_t i = 0; i < tidy.cases.count; i++) {
        ergo_case *it = &tidy.cases.items[i];
        it->text =
            it->is_rough ? ERGO_FILL(scope, scope->writer->dialect->tidy, it->text) : it->text;
        it->is_rough = false;
    }
    return tidy;
}

const char *ergo_first_present(ergo_scope *scope, const ergo_formula_texts *texts)
{
    if (texts->count < 2)
        return texts->count ? texts->items[0] : scope->writer->dialect->missing;
    const ergo_formula_texts rest = {texts->items + 1, texts->count - 1, 0};
    return ERGO_WRITE(scope, "otherwise", texts->items[0], ergo_texts_join(scope, &rest, ", "));
}

ergo_test ergo_formula_present(ergo_scope *scope, const ergo_formula *formula)
{
    if (formula->is_total || !formula->cases.count)
        return ergo_test_of(scope, formula->is_total);
    ergo_formula_texts texts = {0};
    for (size_t i = 0; i < formula->cases.count; i++)
        ergo_texts_add(scope, &texts, formula->cases.items[i].text);
    if (ergo_is_postgres(scope)) { /* There, values of two types cannot stand in for each other. */
        ergo_test some = ergo_test_of(scope, false);
        ERGO_EACH (text, texts)
            some =
                ergo_test_or(scope, some, (ergo_test){ERGO_WRITE(scope, "present", *text), true});
        return some;
    }
    const char *any = formula->whole ? formula->whole : ergo_first_present(scope, &texts);
    return (ergo_test){ERGO_WRITE(scope, "present", any), true};
}

ergo_formula ergo_formula_of_literals(const ergo_scope *scope, const ergo_relation *relation)
{
    ergo_formula formula = {0};
    for (ergo_term_kind kind = ERGO_NUMBER; kind < ERGO_MISSING; kind++)
        for (ergo_period period = ERGO_YEAR; period <= ERGO_SECOND; period++) {
            const bool is_date = kind == ERGO_DATE;
            if (!(relation->kinds & ERGO_KIND(kind)) ||
                (is_date ? !(relation->periods >> period & 1) : period != ERGO_YEAR))
                continue;
            const ergo_case it = {
                .text = "",
                .kind = kind,
                .period = period,
                .has_offsets = period == ERGO_SECOND && relation->periods & ERGO_HAS_OFFSETS,
                .has_fractions = !is_date && relation->periods & ERGO_HAS_FRACTIONS,
                .is_ancient = is_date && relation->least < 0};
            ERGO_PUSH(scope->writer->arena, &formula.cases, it);
        }
    return formula;
}

ergo_case ergo_case_of_value(const ergo_value *value)
{
    const bool is_date = value->kind == ERGO_DATE;
    return (ergo_case){.text = "",
                       .kind = (ergo_term_kind)value->kind,
                       .period = is_date ? (ergo_period)value->period : ERGO_YEAR,
                       .constant = value,
                       .has_offsets = is_date && value->offset != ERGO_NO_OFFSET,
                       .has_fractions = value->kind == ERGO_NUMBER
                                            ? value->scale != 0
                                            : value->kind == ERGO_DURATION && value->digits % 1000,
                       .is_ancient = is_date && ergo_date_split(*value).year < 0};
}
