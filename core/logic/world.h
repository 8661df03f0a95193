/* Formulas with their quantifiers spelled out over the things that a passage names, and a few that
 * it does not: one for each "some". What is left has no variables, and Z3 can decide it. */
#ifndef ERGO_LOGIC_WORLD_H
#define ERGO_LOGIC_WORLD_H

#include "core/base/names.h"
#include "core/logic/formula.h"

enum {
    ERGO_MAX_THINGS = 48,
    ERGO_MAX_HEADS = 96,
    ERGO_MAX_PROPOSITIONS = 2500,
    ERGO_MAX_GROUND_NODES = 100000
};

typedef struct {
    ergo_referent *referent;
    uint32_t owner; /* A thing, or ERGO_NONE. */
    int depth; /* 0 if the text names it; 1 for a "some"; 2 for a "some" that depends on one. */
    bool in_domain;    /* Variables range over it. */
    const char *shown; /* For a "some", NULL until it is first put into words. */
    uint32_t same;     /* The thing that it is another name for, plus one; or 0. */
} ergo_thing;

typedef struct {
    const char *name;
    uint32_t thing; /* Or ERGO_NONE. */
    bool needed, limits;
} ergo_filled_role;

/* A frame with things in its roles. */
typedef struct {
    const ergo_logic_frame *frame;          /* The first that gave it. */
    ergo_filled_role roles[ERGO_MAX_ROLES]; /* In that frame's order. */
    uint32_t head;                          /* The same for all that share a head and a modality. */
    uint32_t quantity;                      /* Which amount it compares, or ERGO_NONE. */
    uint32_t order;                         /* Which order it gives a place in, or ERGO_NONE. */
    bool forbidden;                         /* A premise denies it, outside a condition. */
    bool affirmed;                          /* A premise affirms it, outside a condition. */
} ergo_proposition;

typedef enum {
    ERGO_ALWAYS,
    ERGO_NEVER,
    ERGO_LITERAL,
    ERGO_BOTH,
    ERGO_EITHER,
    ERGO_BY_READING, /* `left` to the letter, `right` as it may be meant. */
} ergo_ground_operator;

/* "Not" stands only before propositions. */
typedef struct ergo_ground {
    ergo_ground_operator op;
    uint32_t proposition;
    bool denied;
    const struct ergo_ground *left, *right;
} ergo_ground;

typedef enum {
    ERGO_FROM_PREMISE,
    ERGO_FROM_WORDING,    /* "has a valid permit", so "has a permit". */
    ERGO_FROM_ASSUMPTION, /* That the person in the case is whom the rule is about. */
    ERGO_FROM_OBEDIENCE,  /* That the rules are kept. */
    ERGO_FROM_EXISTENCE,  /* That a rule has someone to apply to. It too is only generous. */
    ERGO_FROM_GENEROSITY, /* What a reader might grant. It proves nothing, but it casts doubt. */
    ERGO_FROM_CLAIM,
} ergo_origin;

/* One thing that is asserted: a fact, or a rule applied to someone. */
typedef struct {
    const ergo_ground *ground;
    ergo_origin origin;
    size_t sentence; /* Of a premise. */
} ergo_assertion;

/* Things in a row. Places count from 1. */
typedef struct {
    const char *axis;
    ergo_u32s things;
    size_t size;
    ergo_strings names; /* Of the places, if the passage lists them. */
} ergo_order;

typedef struct {
    ergo_arena *arena;
    ERGO_VEC(ergo_thing) things;
    ERGO_VEC(ergo_proposition) propositions;
    ERGO_VEC(ergo_assertion) assertions;
    ERGO_VEC(ergo_order) orders;
    ergo_names thing_keys, proposition_keys, heads, quantities;
    size_t n_nodes;
    ergo_u32s bindings; /* The things that the open quantifiers stand for. */
    bool believing;     /* A premise is being grounded. */
    bool surveying;     /* Only things are being collected. */
    bool vague;         /* The two readings differ. */
    bool weakened; /* A "some" had no thing to stand for it, so a case found may not be real. */
    bool too_large;
} ergo_world;

/* Before any survey: whatever is said of `role` is said of `individual`. */
void ergo_world_identify(ergo_world *world, ergo_referent *role, ergo_referent *individual);

/* Add the things that a formula names or needs. Do so for all formulas, twice over, before any is
 * grounded. */
void ergo_world_survey(ergo_world *world, const ergo_formula *formula, bool denied);

const ergo_ground *ergo_world_ground(ergo_world *world, const ergo_formula *formula, bool denied);

/* The same, with `referent` standing for `thing`. */
const ergo_ground *ergo_world_ground_as(ergo_world *world, const ergo_formula *formula, bool denied,
                                        ergo_referent *referent, uint32_t thing);

const ergo_ground *ergo_ground_literal(ergo_world *world, uint32_t proposition, bool denied);
const ergo_ground *ergo_ground_join(ergo_world *world, ergo_ground_operator op,
                                    const ergo_ground *left, const ergo_ground *right);

/* A claim becomes one assertion. Anything else becomes one for each of its conjuncts. */
void ergo_world_assert(ergo_world *world, const ergo_ground *ground, ergo_origin origin,
                       size_t sentence);

const ergo_filled_role *ergo_proposition_role(const ergo_proposition *proposition,
                                              const char *name);

#endif
