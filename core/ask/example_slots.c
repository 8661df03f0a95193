#include "core/ask/example_slots.h"

#include "core/plan/reading.h"
#include "core/question/taught_words.h"
#include "core/store/calendar.h"

/* A plan may have "2024" as it is, or as the days that bound it. */
enum { FROM, TO, FIRST_DAY, LAST_DAY, DAY_AFTER, FORMS };

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    const ergo_plan *plan;
    ergo_example *example;
} finder;

static void note_things(const finder *f, const ergo_operation *scan, ergo_plan_value like)
{
    for (size_t i = 0; i < scan->n_things; i++) {
        like.value = scan->things[i];
        ERGO_PUSH(f->arena, &f->example->values, like);
    }
}

/* A list that is no step, and that no test compares with. */
static void note_rows(const finder *f, const ergo_operation *rows)
{
    if (rows && !ergo_plan_order(f->plan, rows))
        note_things(f, rows, (ergo_plan_value){.use = ERGO_SCANNED});
}

static void note_values(const ergo_expr *expr, void *context)
{
    const finder *f = context;
    expr = ergo_as_written(expr);
    const bool compares = ergo_expr_is_test(expr) && expr->function->denied && expr->n_args > 1;
    const ergo_expr *operand = compares ? expr->args[expr->args[0]->form == ERGO_CONSTANT] : NULL;
    if (expr->form == ERGO_CONSTANT)
        ERGO_PUSH(f->arena, &f->example->values,
                  (ergo_plan_value){expr->constant, .use = ERGO_CALCULATED});
    note_rows(f, expr->rows);
    for (size_t i = 0; i < expr->n_args; i++) {
        const ergo_expr *arg = expr->args[i];
        const ergo_plan_value compared = {arg->constant, expr, operand, .use = ERGO_COMPARED};
        if (compares && arg->form == ERGO_CONSTANT)
            ERGO_PUSH(f->arena, &f->example->values, compared);
        else if (compares && arg->form == ERGO_ROWS && !ergo_plan_order(f->plan, arg->rows))
            note_things(f, arg->rows, compared);
        else
            note_values(arg, context);
    }
    if (expr->where)
        note_values(expr->where, context);
}

static void note_step(finder *f, const ergo_operation *step)
{
    note_things(f, step, (ergo_plan_value){.use = ERGO_SCANNED});
    note_rows(f, step->input);
    note_rows(f, step->other);
    ergo_operation_visit(step, note_values, f);
    if (step->op == ERGO_LIMIT)
        ERGO_PUSH(f->arena, &f->example->values,
                  (ergo_plan_value){ergo_value_of(ERGO_NUMBER, (int64_t)step->count),
                                    .use = ERGO_LIMIT_COUNT});
}

/* A year is a number, however it was written. */
static ergo_value plainly(ergo_value value)
{
    return value.kind == ERGO_DATE && value.period == ERGO_YEAR
               ? ergo_value_of(ERGO_NUMBER, ergo_date_split(value).year)
               : value;
}

static ergo_value form_of(ergo_arena *arena, const ergo_quantity *quantity, size_t form)
{
    enum { NAME_BYTES = 10 };
    const ergo_value end = form == FROM || form == FIRST_DAY ? quantity->from : quantity->to;
    const char *names = quantity->part ? ergo_function_named(quantity->part)->names : NULL;
    if (form <= TO && names) {
        const char *name = names + NAME_BYTES * (end.digits - 1);
        return ergo_string(ergo_arena_text(arena, name, strcspn(name, " ")));
    }
    if (form <= TO)
        return plainly(end);
    const bool is_year = end.kind == ERGO_NUMBER && quantity->temporal && !end.scale;
    if (quantity->part || (!is_year && (end.kind != ERGO_DATE || end.period > ERGO_DAY)))
        return ergo_missing();
    const ergo_value period = is_year ? ergo_date_make((int)end.digits, 1, 1, ERGO_YEAR) : end;
    const ergo_date_parts start = ergo_date_split(ergo_date_shift(period, form != FIRST_DAY));
    return ergo_date_shift(ergo_date_make(start.year, start.month, start.day, ERGO_DAY),
                           -(form == LAST_DAY));
}

static bool is_range(const ergo_quantity *quantity)
{
    return !ergo_value_same(quantity->from, quantity->to);
}

static bool are_alike(ergo_value a, ergo_value b)
{
    return a.kind == b.kind && (a.kind != ERGO_DATE || a.period == b.period);
}

static bool is_time(const ergo_graph *graph, const ergo_plan_value *it)
{
    return it->value.kind == ERGO_DATE ||
           (it->operand && ergo_type_is_time(graph, it->operand->type));
}

static bool is_text_match(const ergo_plan_value *it)
{
    return it->test && it->test->function->like;
}

/* The first of April starts April, and also ends March. The comparison says which. */
static bool suits_test(const ergo_quantity *quantity, size_t form, const ergo_expr *test)
{
    const bool ends = test && ergo_expr_is(test, "<") ? quantity->hint != ERGO_BELOW
                                                      : quantity->hint == ERGO_ABOVE;
    return form == FIRST_DAY ? !ends : form != DAY_AFTER || ends;
}

/* Whether the question's words are for this value, and in what form. */
static bool stands_for(const finder *f, ergo_filler filler, ergo_plan_value *it)
{
    if (filler.piece)
        return is_text_match(it) && it->value.kind == ERGO_STRING &&
               strcasecmp(it->value.text, filler.piece->text) == 0;
    for (size_t form = 0; filler.quantity && form < FORMS; form++)
        if (it->value.kind != ERGO_MISSING && suits_test(filler.quantity, form, it->test) &&
            ergo_value_same(form_of(f->arena, filler.quantity, form), plainly(it->value))) {
            it->form = form;
            return true;
        }
    const uint32_t term =
        filler.mention ? ergo_value_term(f->graph, f->arena, it->value) : ERGO_NONE;
    for (size_t i = 0; term != ERGO_NONE && i < filler.mention->candidates.count; i++)
        if (filler.mention->candidates.items[i].term == term)
            return !is_text_match(it) && it->use != ERGO_LIMIT_COUNT;
    return false;
}

/* The column that a value is compared with, by the last role of the operand's first path. */
static uint64_t column_of(const ergo_expr *expr)
{
    if (expr->form == ERGO_PATH)
        return expr->n_hops ? 1 + (uint64_t)expr->hops[expr->n_hops - 1].role : expr->hash;
    uint64_t column = 0;
    for (size_t i = 0; !column && i < expr->n_args; i++)
        column = column_of(expr->args[i]);
    return column;
}

static bool share_column(const ergo_plan_value *a, const ergo_plan_value *b)
{
    return a->use == b->use && (!a->operand || column_of(a->operand) == column_of(b->operand));
}

/* A value that the question does not say may have been worked out from one that it does: the year
 * before, or a country's neighbours. And a 2 in two places may be two different things. */
static bool is_safe(const finder *f, const ergo_plan_value *it)
{
    const uint32_t role = it->operand ? it->operand->type.role : ERGO_NONE;
    if (it->use == ERGO_CALCULATED || it->is_said_twice ||
        (role != ERGO_NONE && ergo_graph_relation(f->graph, role)->scale))
        return false;
    const bool is_amount = it->value.kind == ERGO_NUMBER && !is_time(f->graph, it);
    ERGO_EACH (other, f->example->values) {
        const bool is_akin = (share_column(it, other) && it->use != ERGO_LIMIT_COUNT) ||
                             (is_time(f->graph, it) && is_time(f->graph, other));
        if (other->slot == it->slot
                ? is_amount && other != it &&
                      (!share_column(it, other) || it->use == ERGO_LIMIT_COUNT)
                : (!other->slot && is_akin) || ergo_value_same(it->value, other->value))
            return false;
    }
    return true;
}

bool ergo_filler_at(const ergo_question *q, size_t index, ergo_filler *out, ergo_gap *gap)
{
    const size_t named = q->pieces.count + q->mentions.count;
    if (index >= named + q->numbers.count)
        return false;
    *out = (ergo_filler){0};
    if (index < q->pieces.count)
        *gap = (ergo_gap){(out->piece = &q->pieces.items[index])->place, NULL};
    else if (index < named)
        *gap =
            (ergo_gap){(out->mention = &q->mentions.items[index - q->pieces.count])->place, NULL};
    else {
        out->quantity = &q->numbers.items[index - named];
        *gap = (ergo_gap){out->quantity->place, out->quantity};
    }
    return true;
}

/* "Last month" has no digits, and its value changes with the day. */
static bool is_relative(const ergo_question *q, const ergo_quantity *quantity)
{
    bool is = quantity->temporal && !quantity->part && quantity->from.kind != ERGO_TIME;
    for (size_t i = is ? quantity->place.first : 0; is && i < quantity->place.end; i++)
        is = strspn(q->words.items[i].folded, "0123456789") < 4;
    return is;
}

/* Give the slot the dates that its words meant when the plan was made, if they are plain to see:
 * one of its own sort, or the two of a "between". Returns how many dates no slot has. */
static size_t claim_stale_dates(const finder *f, const ergo_quantity *quantity, size_t slot)
{
    ergo_plan_value *dates[2] = {0};
    size_t count = 0;
    ERGO_EACH (it, f->example->values)
        if (!it->slot && it->use != ERGO_LIMIT_COUNT && is_time(f->graph, it) && count++ < 2)
            dates[count - 1] = it;
    const bool fit = count == 1 + (size_t)is_range(quantity) && dates[count - 1]->test &&
                     dates[0]->test == dates[count - 1]->test;
    for (size_t end = 0; fit && end < count; end++)
        if (are_alike(plainly(dates[end]->value), form_of(f->arena, quantity, end))) {
            dates[end]->slot = slot;
            dates[end]->form = end;
        }
    return count;
}

static bool has_slot(const ergo_example *example, size_t slot)
{
    ERGO_EACH (it, example->values)
        if (it->slot == slot)
            return true;
    return false;
}

/* A slot that is not safe becomes ordinary words again, and its values stay as they are. */
static void close_slot(ergo_example *example, size_t slot)
{
    for (size_t i = slot; i < example->gapped.count; i++) {
        example->slots[i - 1] = example->slots[i];
        example->gapped.gaps[i - 1] = example->gapped.gaps[i];
    }
    example->gapped.count--;
    ERGO_EACH (it, example->values)
        it->slot = it->slot == slot ? 0 : it->slot - (it->slot > slot);
}

bool ergo_find_slots(ergo_arena *arena, const ergo_question *question, const ergo_plan *plan,
                     ergo_example *out)
{
    finder f = {arena, question->graph, plan, out};
    *out = (ergo_example){.gapped.question = question};
    for (size_t i = 0; i < plan->count; i++)
        note_step(&f, plan->steps[i]);
    ergo_word_set taken = 0, stale = 0;
    ergo_filler filler;
    ergo_gap gap;
    for (size_t i = 0; ergo_filler_at(question, i, &filler, &gap); i++) {
        const size_t slot = out->gapped.count + 1;
        const ergo_word_set words = ergo_place_words(gap.place);
        ERGO_EACH (it, out->values) {
            if (words & taken || !stands_for(&f, filler, it))
                continue;
            it->is_said_twice = it->slot != 0;
            it->slot = it->slot ? it->slot : slot;
        }
        if (!has_slot(out, slot) && filler.quantity && is_relative(question, filler.quantity) &&
            claim_stale_dates(&f, filler.quantity, slot))
            stale |= words;
        if (!has_slot(out, slot))
            continue;
        if (slot > ERGO_MAX_GAPS) {
            out->gapped.count = 0;
            return !stale;
        }
        taken |= words;
        out->slots[slot - 1] = filler;
        out->gapped.gaps[out->gapped.count++] = gap;
    }
    for (size_t i = 0; i < out->values.count; i++)
        if (out->values.items[i].slot && !is_safe(&f, &out->values.items[i])) {
            close_slot(out, out->values.items[i].slot);
            i = SIZE_MAX; /* Others may have been safe only because of it. */
        }
    size_t relatives = 0; /* With two, one's old value may be the other's new one. */
    ERGO_EACH (it, question->numbers)
        relatives += is_relative(question, it);
    out->is_dated = stale != 0;
    if (stale && relatives > 1)
        return false;
    for (size_t i = 0; i < out->gapped.count; i++)
        stale &= ~ergo_place_words(out->gapped.gaps[i].place);
    return !stale;
}

/* The smallest class that holds the term, or NULL. */
static const ergo_class *class_of(const ergo_graph *graph, uint32_t term)
{
    const ergo_class *smallest = NULL;
    ERGO_EACH (it, graph->classes)
        if ((!smallest || it->members.count < smallest->members.count) &&
            ergo_u32s_has(&it->members, term))
            smallest = it;
    return smallest;
}

/* Whether a candidate is of the sort that the value is: a row of its table, or a cell of its
 * column. */
static bool could_replace(ergo_arena *arena, const ergo_graph *graph, const ergo_plan_value *it,
                          const ergo_candidate *candidate)
{
    const uint32_t old = ergo_value_term(graph, arena, it->value);
    if (it->value.kind == ERGO_NODE) {
        const ergo_class *class = class_of(graph, old);
        return class && ergo_u32s_has(&class->members, candidate->term);
    }
    const ergo_type *type = it->operand ? &it->operand->type : NULL;
    if (type && type->kind == ERGO_NODE)
        return type->class != ERGO_NONE &&
               ergo_u32s_has(&graph->classes.items[type->class].members, candidate->term);
    const uint32_t role = !type                     ? ergo_graph_next_edges(graph, old, 0).role
                          : type->role == ERGO_NONE ? ERGO_NONE
                                                    : ergo_role_reverse(type->role);
    return role != ERGO_NONE && ergo_candidate_holds(graph, candidate, role);
}

static ergo_values fill_name(ergo_arena *arena, const ergo_graph *graph, const ergo_plan_value *it,
                             const ergo_mention *mention)
{
    const ergo_fit best = mention->candidates.items->fit;
    ergo_fit worst = best == ERGO_PARTIAL ? best : ERGO_VARIANT;
    ergo_u32s terms = {0};
    ERGO_EACH (candidate, mention->candidates)
        if (candidate->fit <= worst && could_replace(arena, graph, it, candidate)) {
            worst = candidate->fit;
            ERGO_PUSH(arena, &terms, candidate->term);
        }
    ergo_u32s_make_set(&terms);
    const bool is_listed = !it->test || ergo_expr_is(it->test, "in");
    const bool are_rows = terms.count && ergo_graph_kind(graph, terms.items[0]) == ERGO_NODE;
    const bool may_be_several =
        is_listed && worst < ERGO_PARTIAL && (!are_rows || ergo_graph_one_thing(graph, &terms));
    ergo_values values = {0};
    for (size_t i = 0; i < terms.count && (terms.count == 1 || may_be_several); i++)
        ERGO_PUSH(arena, &values, ergo_graph_value(graph, terms.items[i]));
    return values;
}

/* A column of dates can be compared with a period of any length. Anything else needs its own sort:
 * the year of a date would equal every month of that year. */
static bool fits_quantity(ergo_arena *arena, const ergo_graph *graph, const ergo_plan_value *it,
                          const ergo_quantity *old, const ergo_quantity *given)
{
    if (is_range(old) != is_range(given) || old->is_place != given->is_place ||
        (old->part || given->part
             ? !old->part || !given->part || strcmp(old->part, given->part) != 0 || is_range(old)
         : is_time(graph, it) ? !given->temporal
                              : given->from.kind != old->from.kind))
        return false;
    if (it->use == ERGO_LIMIT_COUNT)
        return !given->from.scale && given->from.digits >= 1;
    const bool takes_any_period = it->form <= TO && it->operand && it->operand->form == ERGO_PATH &&
                                  it->operand->type.kind == ERGO_DATE &&
                                  !it->operand->type.is_period && !ergo_expr_is(it->test, "in") &&
                                  old->from.kind != ERGO_TIME && given->from.kind != ERGO_TIME;
    return takes_any_period || (are_alike(form_of(arena, old, FROM), form_of(arena, given, FROM)) &&
                                are_alike(form_of(arena, old, TO), form_of(arena, given, TO)));
}

ergo_values ergo_fill_value(ergo_arena *arena, const ergo_example *example,
                            const ergo_plan_value *value, ergo_filler filler)
{
    const ergo_graph *graph = example->gapped.question->graph;
    const ergo_filler own = example->slots[value->slot - 1];
    ergo_values values = {0};
    if (own.mention && filler.mention)
        return fill_name(arena, graph, value, filler.mention);
    if (own.piece && filler.piece)
        ERGO_PUSH(arena, &values, ergo_string(filler.piece->text));
    if (own.quantity && filler.quantity &&
        fits_quantity(arena, graph, value, own.quantity, filler.quantity)) {
        const ergo_value made = form_of(arena, filler.quantity, value->form);
        const bool is_year = value->value.kind == ERGO_DATE && made.kind == ERGO_NUMBER;
        if (made.kind != ERGO_MISSING)
            ERGO_PUSH(arena, &values,
                      is_year ? ergo_date_make((int)made.digits, 1, 1, ERGO_YEAR) : made);
    }
    return values;
}
