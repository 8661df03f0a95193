#include "core/plan/formula_order.h"

#include "core/plan/formula_calls.h"

static const char *sortable_text(ergo_scope *scope, const ergo_case *it, bool is_alone)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    if (it->kind == ERGO_BOOLEAN && dialect->language != ERGO_SQLITE)
        return ergo_is_postgres(scope) ? ERGO_FILL(scope, "%1::integer", it->text)
                                       : ERGO_WRITE(scope, "if", it->text, "1", "0");
    if (!it->names || !is_alone)
        return ERGO_KIND(it->kind) & ERGO_TEXTS ? ergo_case_sortable_text(scope, it) : it->text;
    const ergo_value names = ergo_string(it->names);
    return ERGO_FILL(scope, dialect->place_among, it->text, dialect->constant(scope, &names).text);
}

/* A number comes before the dates in the year of that number. */
static void add_dates(ergo_scope *scope, const ergo_formula *part, ergo_formula_texts *out)
{
    bool has_numbers = false, is_ancient = false, sorts_as_text = true, has_offsets = false;
    for (size_t i = 0; i < part->cases.count; i++) {
        const ergo_case *it = &part->cases.items[i];
        const bool is_odd = it->period == ERGO_QUARTER || it->period == ERGO_WEEK;
        has_numbers |= it->kind == ERGO_NUMBER;
        is_ancient |= it->is_ancient;
        has_offsets |= it->has_offsets;
        sorts_as_text &= !is_odd || part->cases.count == 1;
    }
    if (is_ancient && !sorts_as_text)
        ergo_refuse_formula(scope);
    sorts_as_text &= is_ancient || !has_offsets;
    if (ergo_is_postgres(scope)) /* There, dates of one length sort as they are. */
        sorts_as_text = part->cases.count == 1;
    ergo_formula_texts years = {0}, starts = {0};
    for (size_t i = 0; i < part->cases.count; i++) {
        const ergo_case *it = &part->cases.items[i];
        if (it->kind == ERGO_NUMBER) {
            ergo_texts_add(scope, &years, it->text);
            continue;
        }
        if (has_numbers)
            ergo_texts_add(scope, &years, ergo_case_year(scope, it));
        if (is_ancient) {
            ergo_texts_add(scope, &starts, ergo_case_ancient_key(scope, it, it->period));
            continue;
        }
        const ergo_case day = sorts_as_text ? *it : ergo_case_as_argument(scope, it);
        ergo_texts_add(
            scope, &starts,
            sorts_as_text ? it->text
            : part->cases.count == 1
                ? ergo_fill_cases(scope, "%s1", &day)
                : ergo_fill_cases(scope, ERGO_TEXT(scope, "(%%s1 * 8) + %d", it->period), &day));
    }
    if (has_numbers) {
        const ergo_value empty = ergo_string("");
        const char *year = ergo_first_present(scope, &years);
        const char *least =
            sorts_as_text ? scope->writer->dialect->constant(scope, &empty).text : "-1e15";
        ERGO_PUSH(scope->writer->arena, out, year);
        ergo_texts_add(scope, &starts,
                       ERGO_FILL(scope, scope->writer->dialect->only_if,
                                 ERGO_WRITE(scope, "present", year), least));
    }
    const char *start = ergo_first_present(scope, &starts);
    ERGO_PUSH(scope->writer->arena, out, start);
}

/* Each group of kinds has a term, which is missing for the others. */
void ergo_order_by(ergo_scope *scope, ergo_order_terms *terms, const ergo_formula *formula,
                   bool descending)
{
    static const ergo_kinds groups[] = {ERGO_CONDITION, ERGO_NUMBERS | ERGO_DATES,
                                        ERGO_KIND(ERGO_TIME), ERGO_KIND(ERGO_DURATION), ERGO_TEXTS};
    for (size_t g = 0; g < ERGO_COUNT(groups); g++) {
        const ergo_kinds kinds = groups[descending ? ERGO_COUNT(groups) - 1 - g : g];
        const ergo_formula part = ergo_formula_only(scope, formula, kinds);
        const bool has_dates = ergo_formula_only(scope, &part, ERGO_DATES).cases.count > 0;
        ergo_formula_texts cases = {0}, texts = {0};
        for (size_t i = 0; !has_dates && i < part.cases.count; i++)
            ergo_texts_add(scope, &cases,
                           sortable_text(scope, &part.cases.items[i], part.cases.count == 1));
        if (has_dates)
            add_dates(scope, &part, &texts);
        else if (cases.count)
            ergo_texts_add(scope, &texts, ergo_first_present(scope, &cases));
        for (size_t i = 0; i < texts.count; i++)
            ERGO_PUSH(scope->writer->arena, terms,
                      (ergo_order_term){texts.items[i], descending, part.is_total,
                                        !has_dates && part.cases.items->is_rough});
    }
}

void ergo_order_by_part(ergo_scope *scope, ergo_order_terms *terms, const ergo_formula *formula)
{
    ergo_order_by(scope, terms, formula, false);
    for (size_t i = 0; i < formula->cases.count; i++)
        if (formula->cases.items[i].kind == ERGO_NODE)
            ERGO_PUSH(
                scope->writer->arena, terms,
                (ergo_order_term){formula->cases.items[i].text,
                                  .is_total = formula->is_total && formula->cases.count == 1});
}

void ergo_order_tidy(ergo_scope *scope, ergo_order_terms *terms, size_t count)
{
    for (size_t i = 0; i < ERGO_MIN(count, terms->count); i++) {
        ergo_order_term *it = &terms->items[i];
        it->text =
            it->is_rough ? ERGO_FILL(scope, scope->writer->dialect->tidy, it->text) : it->text;
        it->is_rough = false;
    }
}

static ergo_test presence(ergo_scope *scope, const ergo_order_term *term, bool present)
{
    return term->is_total
               ? ergo_test_of(scope, present)
               : (ergo_test){ERGO_WRITE(scope, present ? "present" : "missing", term->text), true};
}

ergo_test ergo_order_before(ergo_scope *scope, const ergo_order_terms *a, const ergo_order_terms *b)
{
    ergo_test before = ergo_test_of(scope, false);
    for (size_t i = ERGO_MIN(a->count, b->count); i--;) {
        const ergo_order_term *x = &a->items[i], *y = &b->items[i];
        const bool is_total = x->is_total && y->is_total;
        const ergo_test less = {ERGO_WRITE(scope, x->descending ? ">" : "<", x->text, y->text),
                                is_total};
        const ergo_test equal = {ERGO_WRITE(scope, "=", x->text, y->text), is_total};
        const ergo_test has = presence(scope, x, true), lacks = presence(scope, x, false);
        const ergo_test other_lacks = presence(scope, y, false);
        const ergo_test ties = ergo_test_or(scope, equal, ergo_test_and(scope, lacks, other_lacks));
        before =
            ergo_test_or(scope, ergo_test_or(scope, less, ergo_test_and(scope, has, other_lacks)),
                         ergo_test_and(scope, ties, before));
    }
    return before;
}

ergo_formula ergo_order_key(const ergo_scope *scope, const ergo_expr *key,
                            const ergo_formula *value)
{
    return ergo_formula_only(scope, value, ergo_type_sorted_kinds(key->type));
}

ergo_order_terms ergo_order_of_groups(ergo_scope *scope, const ergo_operation *aggregate,
                                      const ergo_formula *columns)
{
    const size_t n_keys = aggregate->keys.count;
    ergo_order_terms terms = {0};
    const bool by_keys = ergo_groups_come_by_keys(aggregate);
    for (size_t k = 0; by_keys && k < n_keys; k++)
        ergo_order_by(scope, &terms, &columns[k], false);
    if (!by_keys && n_keys)
        ergo_order_by(scope, &terms, &columns[n_keys], true);
    return terms;
}
