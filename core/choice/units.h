/* Logiformer's two graphs over a text (Xu et al. 2022, section 3.2). */
#ifndef ERGO_CHOICE_UNITS_H
#define ERGO_CHOICE_UNITS_H

#include "core/english/connectives.h"

enum { ERGO_MAX_ANALYZE_BYTES = 16 << 10 };

typedef struct {
    const char *source;  /* The text it was cut from. */
    uint32_t start, end; /* Bytes of `source`. */
    bool in_option;
    bool negated;     /* Logical units only. */
    bool condition;   /* Logical units only: an edge leaves it. */
    bool alternative; /* Logical units only: "or" joins it to the unit before. */
    ergo_u32s stems;  /* Syntax units only: the set of its content words. */
} ergo_unit;

typedef struct {
    uint32_t from, to;
    const ergo_connective *connective; /* Logical edges only. */
    float overlap;                     /* Syntax edges only; these have no direction. */
} ergo_unit_edge;

typedef struct {
    ERGO_VEC(ergo_unit) units;
    ERGO_VEC(ergo_unit_edge) edges;
} ergo_unit_graph;

typedef struct {
    ergo_unit_graph logical, syntax;
} ergo_analysis;

/* Build both graphs over the first `size` bytes of `text`. A text with any visible character has
 * at least one unit. `delta` is Algorithm 1's threshold. Units borrow `text`. */
ergo_status ergo_analyze(ergo_arena *arena, const char *text, size_t size, float delta,
                         ergo_analysis *out, ergo_error *err);

/* The graphs over a passage followed by an option. */
ergo_status ergo_analysis_join(ergo_arena *arena, const ergo_analysis *passage,
                               const ergo_analysis *option, float delta, ergo_analysis *out,
                               ergo_error *err);

/* The adjacency matrix that biases attention (Eq. 8), into zeroed `bias` [units, units]. */
void ergo_unit_graph_bias(const ergo_unit_graph *graph, float *bias);

#endif
