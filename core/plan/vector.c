#include "core/plan/vector.h"

#include "core/store/number.h"

/* Run `step` with `code` set to that of each row `i`. There is a loop for each width, so that none
 * has a branch. */
#define FOR_CODES_OF(type, step)                                  \
    do {                                                          \
        const type *all = codes->of_rows, *from = all + first;    \
        if (block->is_consecutive)                                \
            for (size_t i = 0; i < count; i++) {                  \
                const uint32_t code = from[i];                    \
                step;                                             \
            }                                                     \
        else                                                      \
            for (size_t i = 0; i < count; i++) {                  \
                const uint32_t code = all[terms[i] - first_term]; \
                step;                                             \
            }                                                     \
    } while (0)

#define FOR_CODES(step)                                                 \
    do {                                                                \
        const uint32_t *terms = block->terms;                           \
        const uint32_t first_term = block->first_term;                  \
        const size_t count = block->count, first = *terms - first_term; \
        if (codes->width == 1)                                          \
            FOR_CODES_OF(uint8_t, step);                                \
        else if (codes->width == 2)                                     \
            FOR_CODES_OF(uint16_t, step);                               \
        else if (codes->width == 4)                                     \
            FOR_CODES_OF(uint32_t, step);                               \
        else                                                            \
            for (size_t i = 0; i < count; i++) {                        \
                const uint32_t code = terms[i] - first_term + 1;        \
                step;                                                   \
            }                                                           \
    } while (0)

static void look_up(const ergo_codes *codes, const int64_t *restrict of_codes,
                    const ergo_block_of_rows *block, int64_t *restrict out)
{
    FOR_CODES(out[i] = of_codes[code]);
}

static void count_up(const ergo_codes *codes, int64_t base, int64_t blank,
                     const ergo_block_of_rows *block, int64_t *restrict out)
{
    FOR_CODES(out[i] = code ? base + code : blank);
}

static bool are_both_there(int64_t a, int64_t b)
{
    return (a != ERGO_NO_DIGITS) & (b != ERGO_NO_DIGITS);
}

/* The bounds rule out an overflow, but of a missing value, whose product is not used. */
static int64_t times(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

/* With a constant, the values that pass are one span, or all but one. */
static void compare_with_constant(const ergo_vector *vector, size_t count, int64_t *a)
{
    const int64_t constant = times(vector->b->constant, vector->factors[1]);
    const int64_t factor = vector->factors[0];
    const unsigned orders = vector->orders;
    const bool has_equal = orders & ERGO_IS_EQUAL;
    const int64_t least = orders & ERGO_IS_BELOW ? INT64_MIN + 1 : constant + !has_equal;
    const int64_t most = orders & ERGO_IS_ABOVE ? INT64_MAX : constant - !has_equal;
    const uint64_t span = (uint64_t)most - (uint64_t)least;
    if (factor == 1 && orders != (ERGO_IS_BELOW | ERGO_IS_ABOVE)) {
        for (size_t i = 0; i < count; i++)
            a[i] = (uint64_t)a[i] - (uint64_t)least <= span;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const int64_t x = times(a[i], factor);
        a[i] = (a[i] != ERGO_NO_DIGITS) & (orders >> (1 + (x > constant) - (x < constant)) & 1);
    }
}

/* `a` gets the results. */
static void combine(const ergo_vector *vector, const ergo_block_of_rows *block, int64_t *restrict a)
{
    int64_t b[ERGO_BLOCK_ROWS];
    ergo_vector_run(vector->b, block, b);
    const int64_t for_a = vector->factors[0], for_b = vector->factors[1];
    const size_t count = block->count;
    const unsigned orders = vector->orders;
    const ergo_vector_form form = vector->form;
    for (size_t i = 0; form == ERGO_VECTOR_ADD && i < count; i++)
        a[i] = are_both_there(a[i], b[i]) ? a[i] * for_a + b[i] * for_b : ERGO_NO_DIGITS;
    for (size_t i = 0; form == ERGO_VECTOR_MULTIPLY && i < count; i++)
        a[i] = are_both_there(a[i], b[i]) ? a[i] * b[i] : ERGO_NO_DIGITS;
    for (size_t i = 0; form == ERGO_VECTOR_COMPARE && i < count; i++) {
        const int64_t x = times(a[i], for_a), y = times(b[i], for_b);
        a[i] = are_both_there(a[i], b[i]) & (orders >> (1 + (x > y) - (x < y)) & 1);
    }
    for (size_t i = 0; form == ERGO_VECTOR_AND && i < count; i++)
        a[i] &= b[i];
    for (size_t i = 0; form == ERGO_VECTOR_OR && i < count; i++)
        a[i] |= b[i];
}

static void choose(const ergo_vector *vector, const ergo_block_of_rows *block, int64_t *out)
{
    int64_t holds[ERGO_BLOCK_ROWS], other[ERGO_BLOCK_ROWS];
    ergo_vector_run(vector->condition, block, holds);
    ergo_vector_run(vector->a, block, out);
    ergo_vector_run(vector->b, block, other);
    for (size_t i = 0; i < block->count; i++) {
        const int64_t chosen = (out[i] & -holds[i]) | (other[i] & (holds[i] - 1));
        out[i] = chosen == ERGO_NO_DIGITS ? chosen : chosen * vector->factors[!holds[i]];
    }
}

static void apply(const ergo_value_vector *call, const ergo_block_of_rows *block, ergo_value *out)
{
    ergo_value columns[ERGO_MAX_VECTOR_ARGUMENTS][ERGO_BLOCK_ROWS], args[ERGO_MAX_VECTOR_ARGUMENTS];
    for (size_t a = 0; a < call->n_args; a++)
        ergo_value_vector_run(call->args[a], block, columns[a]);
    for (size_t i = 0; i < block->count; i++) {
        for (size_t a = 0; a < call->n_args; a++)
            args[a] = columns[a][i];
        out[i] =
            ergo_function_apply(call->function, &(ergo_arguments){args, .count = call->n_args});
    }
}

static void read_values(const ergo_value_vector *vector, const ergo_block_of_rows *block,
                        ergo_value *out)
{
    int64_t numbers[ERGO_BLOCK_ROWS];
    ergo_vector_run(vector->vector, block, numbers);
    for (size_t i = 0; i < block->count; i++)
        out[i] = vector->of_codes ? vector->of_codes[numbers[i]]
                 : numbers[i] == ERGO_NO_DIGITS
                     ? ergo_missing()
                     : ergo_number_decimal(numbers[i], vector->vector->scale);
}

void ergo_value_vector_run(const ergo_value_vector *vector, const ergo_block_of_rows *block,
                           ergo_value out[ERGO_BLOCK_ROWS])
{
    (vector->function ? apply : read_values)(vector, block, out);
}

static void test(const ergo_value_vector *condition, const ergo_block_of_rows *block, int64_t *out)
{
    ergo_value values[ERGO_BLOCK_ROWS];
    ergo_value_vector_run(condition, block, values);
    for (size_t i = 0; i < block->count; i++)
        out[i] = ergo_is_true(values[i]);
}

void ergo_vector_run(const ergo_vector *vector, const ergo_block_of_rows *block,
                     int64_t out[ERGO_BLOCK_ROWS])
{
    const size_t count = block->count;
    const int64_t constant = vector->constant;
    switch (vector->form) {
    case ERGO_VECTOR_CONSTANT:
        for (size_t i = 0; i < count; i++)
            out[i] = constant;
        break;
    case ERGO_VECTOR_LOOK_UP:
        look_up(vector->codes, vector->of_codes, block, out);
        break;
    case ERGO_VECTOR_COUNTED:
        count_up(vector->codes, constant, vector->blank, block, out);
        break;
    case ERGO_VECTOR_MEMBER:
        for (size_t i = 0; i < count; i++)
            out[i] = ergo_u32s_has(vector->set, block->terms[i]);
        break;
    case ERGO_VECTOR_CHOOSE:
        choose(vector, block, out);
        break;
    case ERGO_VECTOR_TEST:
        test(vector->test, block, out);
        break;
    case ERGO_VECTOR_NOT:
        ergo_vector_run(vector->a, block, out);
        for (size_t i = 0; i < count; i++)
            out[i] = !out[i];
        break;
    case ERGO_VECTOR_ADD:
    case ERGO_VECTOR_MULTIPLY:
    case ERGO_VECTOR_COMPARE:
    case ERGO_VECTOR_AND:
    case ERGO_VECTOR_OR:
        ergo_vector_run(vector->a, block, out);
        if (vector->form == ERGO_VECTOR_COMPARE && vector->b->form == ERGO_VECTOR_CONSTANT &&
            vector->b->constant != ERGO_NO_DIGITS)
            compare_with_constant(vector, count, out);
        else
            combine(vector, block, out);
        break;
    }
}
