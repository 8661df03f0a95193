#include "core/plan/vectorise.h"

#include <math.h>

#include "core/plan/evaluate.h"
#include "core/store/number.h"

/* With more codes than these, comparing each row's number is quicker than working out each code. */
enum { FEW_CODES = 256 };

/* Under 2^63, by more than a double's error. */
static const double widest = 9e18;

/* What an expression reads of a row. */
typedef struct {
    const ergo_codes *codes; /* NULL if it is the same for every row. */
    bool is_mixed;           /* It reads several columns, or something that is no column. */
} source;

/* The column that a path starts with, or NULL. */
static const ergo_packed_column *first_column(const ergo_batch *batch, const ergo_expr *path)
{
    const ergo_graph *graph = batch->run->graph;
    if (path->form != ERGO_PATH || path->column || !path->n_hops || path->hops->repeats ||
        ergo_role_is_inverse(path->hops->role))
        return NULL;
    const ergo_packed_column *column = ergo_graph_relation(graph, path->hops->role)->packed;
    const ergo_packed *packed = &graph->packed;
    return column && &packed->tables.items[packed->codes.items[column->codes].table] == batch->table
               ? column
               : NULL;
}

static const ergo_codes *codes_of(const ergo_batch *batch, const ergo_packed_column *column)
{
    return &batch->run->graph->packed.codes.items[column->codes];
}

static void narrow_source(const ergo_batch *batch, const ergo_expr *expr, source *s)
{
    if (expr->form == ERGO_PATH) {
        const ergo_packed_column *column = first_column(batch, expr);
        s->is_mixed |= !column || (s->codes && s->codes != codes_of(batch, column));
        s->codes = column ? codes_of(batch, column) : s->codes;
    }
    if (expr->form != ERGO_CALL || expr->rows)
        return;
    for (size_t i = 0; i < expr->n_args; i++)
        narrow_source(batch, expr->args[i], s);
    if (expr->where)
        narrow_source(batch, expr->where, s);
}

static source source_of(const ergo_batch *batch, const ergo_expr *expr)
{
    source s = {0};
    narrow_source(batch, expr, &s);
    return s;
}

static const ergo_vector *keep(ergo_batch *batch, ergo_vector draft)
{
    ergo_vector *kept = ERGO_NEW(&batch->scratch, ergo_vector, 1);
    if (kept)
        *kept = draft;
    return draft.bound < widest && draft.scale <= ERGO_MAX_SCALE ? kept : NULL;
}

typedef struct tabulation tabulation;

/* Sets a value's integer; or says that it can have none. */
typedef bool converter(tabulation *t, ergo_value value, int64_t *out);

struct tabulation {
    ergo_batch *batch;
    const ergo_expr *expr;
    converter *convert; /* NULL for a condition. */
    ergo_vector vector;

    int64_t *of_codes;
    size_t n_codes;
    ergo_u32s codes; /* That of each row that is worked out. */
    ergo_tuples seen;
    ergo_value *values; /* [n_codes] */
    bool has_dates, is_unfit;
};

static bool tabulate_block(ergo_frame *frame, void *context)
{
    tabulation *t = context;
    const ergo_spec spec = {.value = t->expr};
    const bool *holds = t->convert ? NULL : ergo_evaluate_condition(frame, t->expr);
    const ergo_value **values =
        t->convert ? ergo_evaluate_all(frame, (ergo_specs){&spec, 1}) : NULL;
    for (size_t i = 0; i < frame->count && !t->is_unfit; i++) {
        int64_t *out = &t->of_codes[t->codes.items[frame->row[i]]];
        if (holds)
            *out = holds[i];
        else if (values)
            t->is_unfit = !t->convert(t, values[0][i], out);
    }
    return (holds || values) && !t->is_unfit;
}

/* Work the expression out for each code; or only once, if it reads none. */
static const ergo_vector *tabulate(tabulation t)
{
    ergo_batch *batch = t.batch;
    const source s = source_of(batch, t.expr);
    t.n_codes = s.codes ? s.codes->count : 1;
    if (s.is_mixed || (t.convert && t.expr->type.many) || t.n_codes / 2 > batch->rows->count ||
        batch->has_stopped)
        return NULL;
    ergo_arena arena = {0};
    ergo_u32s terms = {0};
    t.of_codes = ERGO_NEW(&batch->scratch, int64_t, t.n_codes);
    for (uint32_t code = 0; code < t.n_codes; code++)
        if (!s.codes || ergo_code_rows(s.codes, code)) {
            ERGO_PUSH(&arena, &t.codes, code);
            ERGO_PUSH(&arena, &terms,
                      batch->table->first + (s.codes ? ergo_code_first_row(s.codes, code) : 0));
        }
    const ergo_rows *rows = ergo_rows_make(
        &arena, (ergo_rows){terms.count, 1, .columns = &(ergo_cells){.terms = terms.items}});
    const bool is_done =
        rows && t.of_codes && ergo_frame_each(batch->run, rows, tabulate_block, &t);
    ergo_arena_free(&arena);
    batch->scratch.failed |= !rows;
    batch->has_stopped = !is_done && !t.is_unfit;
    if (!is_done)
        return NULL;
    t.vector.form = s.codes ? ERGO_VECTOR_LOOK_UP : ERGO_VECTOR_CONSTANT;
    t.vector.codes = s.codes;
    t.vector.of_codes = t.of_codes;
    t.vector.constant = *t.of_codes;
    return keep(batch, t.vector);
}

static bool to_identity(tabulation *t, ergo_value value, int64_t *out)
{
    t->seen.width = 1;
    *out =
        value.kind == ERGO_MISSING ? 0 : ergo_tuples_add(&t->batch->scratch, &t->seen, &value) + 1;
    t->vector.bound = (double)t->seen.count;
    return true;
}

/* Bring the numbers so far to more places. */
static bool rescale(tabulation *t, unsigned scale)
{
    const int64_t factor = ergo_power_of_ten(scale - t->vector.scale);
    t->vector.bound *= (double)factor;
    t->vector.scale = scale;
    for (size_t code = 0; t->vector.bound < widest && code < t->n_codes; code++)
        t->of_codes[code] *= t->of_codes[code] == ERGO_NO_DIGITS ? 1 : factor;
    return t->vector.bound < widest;
}

/* Text among numbers counts as missing, wherever an amount is used. */
static bool to_amount(tabulation *t, ergo_value value, int64_t *out)
{
    ergo_vector *vector = &t->vector;
    *out = ERGO_NO_DIGITS;
    if (value.kind == ERGO_MISSING || (value.kind == ERGO_STRING && !vector->is_date))
        return true;
    if (vector->is_date) {
        if (value.kind != ERGO_DATE || value.offset != ERGO_NO_OFFSET ||
            (t->has_dates && value.period != vector->period))
            return false;
        t->has_dates = true;
        vector->period = value.period;
        *out = value.seconds;
    } else if (value.kind != ERGO_NUMBER || value.scale == ERGO_INEXACT ||
               (value.scale > vector->scale && !rescale(t, value.scale)) ||
               !ergo_number_digits(value, vector->scale, out)) {
        return false;
    }
    vector->bound = ERGO_MAX(vector->bound, fabs((double)*out));
    return true;
}

/* The column that is all of the expression, or NULL. */
static const ergo_packed_column *whole_column(const ergo_batch *batch, const ergo_expr *expr)
{
    return expr->n_hops == 1 ? first_column(batch, expr) : NULL;
}

static const ergo_vector *column_of_numbers(ergo_batch *batch, const ergo_packed_column *column)
{
    const ergo_codes *codes = codes_of(batch, column);
    if (!column->terms)
        return keep(batch, (ergo_vector){ERGO_VECTOR_COUNTED, .codes = codes,
                                         .constant = column->least - 1, .blank = ERGO_NO_DIGITS,
                                         .bound = (double)column->least + codes->count});
    return keep(batch,
                (ergo_vector){ERGO_VECTOR_LOOK_UP, .codes = codes, .of_codes = column->digits,
                              .bound = column->largest, .scale = column->scale});
}

/* A sum, a comparison or a choice, with both sides at one scale. */
static const ergo_vector *align(ergo_batch *batch, ergo_vector draft, int sign)
{
    if (!draft.a || !draft.b)
        return NULL;
    draft.scale = ERGO_MAX(draft.a->scale, draft.b->scale);
    draft.factors[0] = ergo_power_of_ten(draft.scale - draft.a->scale);
    draft.factors[1] = ergo_power_of_ten(draft.scale - draft.b->scale);
    draft.bound =
        draft.a->bound * (double)draft.factors[0] + draft.b->bound * (double)draft.factors[1];
    draft.factors[1] *= sign;
    return keep(batch, draft);
}

static const ergo_vector *arithmetic(ergo_batch *batch, const ergo_expr *call)
{
    const bool multiplies = ergo_expr_is(call, "*"), subtracts = ergo_expr_is(call, "-");
    if (!multiplies && !subtracts && !ergo_expr_is(call, "+"))
        return NULL;
    const ergo_vector *a = ergo_vectorise_amount(batch, call->args[0]);
    const ergo_vector *b = a ? ergo_vectorise_amount(batch, call->args[1]) : NULL;
    if (!b || a->is_date || b->is_date)
        return NULL;
    return multiplies
               ? keep(batch, (ergo_vector){ERGO_VECTOR_MULTIPLY, a, b, .bound = a->bound * b->bound,
                                           .scale = a->scale + b->scale})
               : align(batch, (ergo_vector){ERGO_VECTOR_ADD, a, .b = b}, subtracts ? -1 : 1);
}

static const ergo_vector *choice(ergo_batch *batch, const ergo_expr *call)
{
    ergo_vector draft = {ERGO_VECTOR_CHOOSE, ergo_vectorise_amount(batch, call->args[1]),
                         .b = NULL};
    draft.b = draft.a ? ergo_vectorise_amount(batch, call->args[2]) : NULL;
    draft.condition = draft.b && !draft.a->is_date && !draft.b->is_date
                          ? ergo_vectorise_condition(batch, call->args[0])
                          : NULL;
    return draft.condition ? align(batch, draft, 1) : NULL;
}

const ergo_vector *ergo_vectorise_amount(ergo_batch *batch, const ergo_expr *expr)
{
    const bool is_date = expr->type.kind == ERGO_DATE;
    if (!is_date && expr->type.kind != ERGO_NUMBER)
        return NULL;
    const ergo_packed_column *column = whole_column(batch, expr);
    if (column && (column->digits || !column->terms))
        return column_of_numbers(batch, column);
    const ergo_vector *made =
        ergo_expr_is(expr, "if") ? choice(batch, expr) : arithmetic(batch, expr);
    return made ? made : tabulate((tabulation){batch, expr, to_amount, .vector.is_date = is_date});
}

static const ergo_vector *compare(ergo_batch *batch, const ergo_expr *a, const ergo_expr *b,
                                  unsigned orders)
{
    if (a->type.kind != b->type.kind || a->type.kinds & b->type.kinds & ERGO_STRINGS)
        return NULL; /* Two stray texts can be compared. */
    ergo_vector draft = {ERGO_VECTOR_COMPARE, ergo_vectorise_amount(batch, a), .orders = orders};
    draft.b = draft.a ? ergo_vectorise_amount(batch, b) : NULL;
    return draft.b && draft.a->period == draft.b->period ? align(batch, draft, 1) : NULL;
}

static const ergo_vector *join(ergo_batch *batch, ergo_vector_form form, const ergo_vector *a,
                               const ergo_vector *b)
{
    return a && b ? keep(batch, (ergo_vector){form, a, .b = b}) : NULL;
}

/* Whether the row itself is among some things. */
static const ergo_vector *membership(ergo_batch *batch, const ergo_expr *test)
{
    const ergo_expr *sought = test->args[0], *list = test->args[1];
    if (sought->form != ERGO_PATH || sought->n_hops || sought->column || list->column)
        return NULL;
    const ergo_rows *things = ergo_run_operation(batch->run, list->rows);
    batch->has_stopped |= !things;
    return things ? keep(batch, (ergo_vector){ERGO_VECTOR_MEMBER, .set = &things->members}) : NULL;
}

/* A condition from the vectors of its arguments. */
static const ergo_vector *assemble(ergo_batch *batch, const ergo_expr *call)
{
    static const struct {
        const char *name;
        unsigned orders;
    } comparisons[] = {{"=", ERGO_IS_EQUAL}, {"!=", ERGO_IS_BELOW | ERGO_IS_ABOVE},
                       {"<", ERGO_IS_BELOW}, {"<=", ERGO_IS_BELOW | ERGO_IS_EQUAL},
                       {">", ERGO_IS_ABOVE}, {">=", ERGO_IS_ABOVE | ERGO_IS_EQUAL}};
    const ergo_expr *const *args = call->args;
    for (size_t i = 0; i < ERGO_COUNT(comparisons); i++)
        if (ergo_expr_is(call, comparisons[i].name))
            return compare(batch, args[0], args[1], comparisons[i].orders);
    if (ergo_expr_is(call, "between")) {
        const ergo_vector *from = compare(batch, args[0], args[1], ERGO_IS_ABOVE | ERGO_IS_EQUAL);
        return join(batch, ERGO_VECTOR_AND, from,
                    from ? compare(batch, args[0], args[2], ERGO_IS_BELOW | ERGO_IS_EQUAL) : NULL);
    }
    if (ergo_expr_is(call, "in"))
        return membership(batch, call);
    const bool is_and = ergo_expr_is(call, "and"), is_not = ergo_expr_is(call, "not");
    const ergo_vector *all = is_and || is_not || ergo_expr_is(call, "or")
                                 ? ergo_vectorise_condition(batch, args[0])
                                 : NULL;
    for (size_t i = 1; all && i < call->n_args; i++)
        all = join(batch, is_and ? ERGO_VECTOR_AND : ERGO_VECTOR_OR, all,
                   ergo_vectorise_condition(batch, args[i]));
    return is_not ? join(batch, ERGO_VECTOR_NOT, all, all) : all;
}

static const ergo_value_vector *keep_values(ergo_batch *batch, ergo_value_vector draft)
{
    ergo_value_vector *kept =
        draft.function || draft.vector ? ERGO_NEW(&batch->scratch, ergo_value_vector, 1) : NULL;
    if (kept)
        *kept = draft;
    return kept;
}

static const ergo_value_vector *truths(ergo_batch *batch, const ergo_expr *condition)
{
    static const ergo_value both[] = {{.truth = 0, ERGO_NONE, .kind = ERGO_BOOLEAN},
                                      {.truth = 1, ERGO_NONE, .kind = ERGO_BOOLEAN}};
    return keep_values(batch,
                       (ergo_value_vector){.of_codes = both,
                                           .vector = ergo_vectorise_condition(batch, condition)});
}

static const ergo_value_vector *call_for_each_row(ergo_batch *batch, const ergo_expr *call)
{
    const ergo_function *function = call->function;
    if (!function->run || function->is_aggregate || function->allocates || function->is_denial ||
        call->n_args > ERGO_MAX_VECTOR_ARGUMENTS ||
        (ergo_expr_is_test(call) && ergo_function_takes(function, 0) == ERGO_CONDITION))
        return NULL;
    ergo_value_vector draft = {function, .n_args = call->n_args};
    for (size_t i = 0; i < call->n_args; i++)
        if (!(draft.args[i] = ergo_function_takes(function, i) == ERGO_CONDITION
                                  ? truths(batch, call->args[i])
                                  : ergo_vectorise_values(batch, call->args[i])))
            return NULL;
    return keep_values(batch, draft);
}

static bool to_place(tabulation *t, ergo_value value, int64_t *out)
{
    *out = out - t->of_codes;
    t->values[*out] = value;
    return true;
}

const ergo_value_vector *ergo_vectorise_values(ergo_batch *batch, const ergo_expr *expr)
{
    const source s = source_of(batch, expr);
    if (ergo_expr_is_test(expr))
        return truths(batch, expr);
    if (s.is_mixed)
        return expr->form == ERGO_CALL ? call_for_each_row(batch, expr) : NULL;
    const ergo_packed_column *column = whole_column(batch, expr);
    if (column && (column->digits || !column->terms) && expr->type.kinds == ERGO_NUMBERS)
        return keep_values(batch, (ergo_value_vector){.vector = column_of_numbers(batch, column)});
    ergo_value *values = ERGO_NEW(&batch->scratch, ergo_value, s.codes ? s.codes->count : 1);
    return keep_values(
        batch, (ergo_value_vector){.of_codes = values,
                                   .vector = values ? tabulate((tabulation){batch, expr, to_place,
                                                                            .values = values})
                                                    : NULL});
}

const ergo_vector *ergo_vectorise_condition(ergo_batch *batch, const ergo_expr *condition)
{
    const source s = source_of(batch, condition);
    const ergo_vector *made =
        s.is_mixed || (s.codes && s.codes->count > FEW_CODES) ? assemble(batch, condition) : NULL;
    if (made || !s.is_mixed)
        return made ? made : tabulate((tabulation){batch, .expr = condition});
    const ergo_value_vector *test =
        condition->form == ERGO_CALL ? call_for_each_row(batch, condition) : NULL;
    return test ? keep(batch, (ergo_vector){ERGO_VECTOR_TEST, .test = test}) : NULL;
}

const ergo_vector *ergo_vectorise_source(ergo_batch *batch, const ergo_expr *expr)
{
    const source s = source_of(batch, expr);
    return s.codes && !s.is_mixed ? keep(batch, (ergo_vector){ERGO_VECTOR_COUNTED, .codes = s.codes,
                                                              .bound = s.codes->count - 1})
                                  : NULL;
}

const ergo_vector *ergo_vectorise_identity(ergo_batch *batch, const ergo_expr *expr)
{
    const ergo_packed_column *column = whole_column(batch, expr);
    /* Dates and inexact numbers can be one value, though they are spelt apart. */
    if (!column || (column->terms && !column->digits && expr->type.kinds & ERGO_QUANTITIES))
        return tabulate((tabulation){batch, expr, .convert = to_identity});
    const ergo_codes *codes = codes_of(batch, column);
    int64_t *of_codes = column->terms ? ERGO_NEW(&batch->scratch, int64_t, codes->count) : NULL;
    for (uint32_t code = 0; of_codes && code < codes->count; code++)
        of_codes[code] = column->terms[code] == ERGO_NONE ? 0 : code;
    return keep(batch,
                (ergo_vector){of_codes ? ERGO_VECTOR_LOOK_UP : ERGO_VECTOR_COUNTED, .codes = codes,
                              .of_codes = of_codes, .bound = codes->count - 1});
}
