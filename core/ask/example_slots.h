/* The slots of an example: the names, numbers and dates of its question that its plan has as
 * values, and that other values can safely replace. */
#ifndef ERGO_ASK_EXAMPLE_SLOTS_H
#define ERGO_ASK_EXAMPLE_SLOTS_H

#include "core/plan/plan.h"
#include "core/question/rewording.h"

/* What of its question a slot is, or what of another may fill it. One of the three is set. */
typedef struct {
    const ergo_mention *mention;
    const ergo_quantity *quantity;
    const ergo_piece *piece;
} ergo_filler;

/* A value that a plan has. */
typedef struct {
    ergo_value value;
    const ergo_expr *test;    /* That compares it, or NULL; */
    const ergo_expr *operand; /* and with what. */
    enum { ERGO_COMPARED, ERGO_SCANNED, ERGO_LIMIT_COUNT, ERGO_CALCULATED } use;
    size_t slot; /* From 1; or 0. */
    size_t form; /* Of a quantity: which end it is, or which day of that. */
    bool is_said_twice;
} ergo_plan_value;

typedef struct {
    ergo_gapped_question gapped;
    ergo_filler slots[ERGO_MAX_GAPS];
    ERGO_VEC(ergo_plan_value) values;
    bool is_dated; /* Its "last month" is not today's, so the plan will not do as it stands. */
} ergo_example;

/* False if the example is dated, and the date is no slot. */
bool ergo_find_slots(ergo_arena *arena, const ergo_question *question, const ergo_plan *plan,
                     ergo_example *out);

/* The mentions, quantities and pieces of a question in turn; false after the last. */
bool ergo_filler_at(const ergo_question *question, size_t index, ergo_filler *out, ergo_gap *gap);

typedef ERGO_VEC(ergo_value) ergo_values;

/* What a slot's value becomes with this filler: none if it does not fit, and several only for a
 * name that several values or rows share. */
ergo_values ergo_fill_value(ergo_arena *arena, const ergo_example *example,
                            const ergo_plan_value *value, ergo_filler filler);

#endif
