#include "core/plan/members.h"

#define OPTIONAL(name, type, field)                                      \
    {                                                                    \
        name, ERGO_MEMBER_##type, offsetof(ergo_operation, field), false \
    }
#define REQUIRED(name, type, field)                                     \
    {                                                                   \
        name, ERGO_MEMBER_##type, offsetof(ergo_operation, field), true \
    }
#define NAME OPTIONAL("name", NAME, name)
#define PER OPTIONAL("per", SPECS, keys)
#define BY REQUIRED("by", KEYS, by)
#define VALUE REQUIRED("value", EXPR, value)
#define TWO_SETS                                                        \
    {                                                                   \
        REQUIRED("other", ROWS, other), OPTIONAL("width", COUNT, count) \
    }

/* clang-format off */
static const ergo_operator_form forms[ERGO_OPERATORS] = {
    [ERGO_SCAN] = {"scan", {NAME}},
    [ERGO_FOLLOW] = {"follow", {REQUIRED("to", EXPR, value), OPTIONAL("except", ROWS, other),
                                OPTIONAL("keep", FLAG, keep), NAME}},
    [ERGO_FILTER] = {"filter", {REQUIRED("where", EXPR, value)}},
    [ERGO_UNION] = {"union", TWO_SETS},
    [ERGO_INTERSECT] = {"intersect", TWO_SETS},
    [ERGO_SUBTRACT] = {"subtract", TWO_SETS},
    [ERGO_EXISTS] = {"exists", {NAME}},
    [ERGO_AGGREGATE] = {"aggregate", {OPTIONAL("keys", SPECS, keys),
                                      OPTIONAL("measures", SPECS, outputs),
                                      OPTIONAL("for", ROWS, other),
                                      OPTIONAL("drop_missing", FLAG, drop_missing)}},
    [ERGO_PROJECT] = {"project", {REQUIRED("columns", SPECS, outputs), OPTIONAL("keep", FLAG, keep),
                                  OPTIONAL("distinct", FLAG, distinct)}},
    [ERGO_SORT] = {"sort", {BY}},
    [ERGO_LIMIT] = {"limit", {BY, OPTIONAL("count", COUNT, count),
                              OPTIONAL("exact_place", FLAG, exact_place), PER}},
    [ERGO_SHARE] = {"share", {VALUE, PER, NAME}},
    [ERGO_CHANGE] = {"change", {VALUE, BY, PER, OPTIONAL("percent", FLAG, percent), NAME}},
    [ERGO_RUNNING_TOTAL] = {"running_total", {VALUE, BY, PER, NAME}},
};
/* clang-format on */

const ergo_operator_form *ergo_operator_form_of(ergo_operator op)
{
    return &forms[op];
}
