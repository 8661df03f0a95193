/* The other orders in which a tree could have been built: what the prior is counted from. */
#ifndef ERGO_POLICY_ORDERS_H
#define ERGO_POLICY_ORDERS_H

#include "core/grammar/environment.h"

typedef struct {
    ergo_state state;
    struct ergo_move {
        uint32_t action; /* Its index among those of its state. */
        uint32_t kind;
        size_t fan_out;
    } moves[ERGO_MAX_STEPS];
} ergo_step_order;

typedef ERGO_VEC(ergo_step_order) ergo_orders;

/* Up to 48 orders that build the tree of the finished `state`. */
ergo_orders ergo_list_orders(ergo_environment *env, const ergo_state *state);

#endif
