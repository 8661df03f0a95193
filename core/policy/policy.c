#include "core/policy/policy.h"

#include <stdlib.h>
#include <string.h>

static ergo_status read_table(ergo_policy *policy, const char *name, size_t rows, size_t columns,
                              const float **out, ergo_error *err)
{
    float *values = ERGO_NEW(&policy->arena, float, rows *columns);
    *out = values;
    return values ? ergo_model_read(policy->model, name, rows, columns, values, err)
                  : ergo_fail_memory(err);
}

static ergo_status read_dense(ergo_policy *policy, const char *name, size_t inputs, size_t outputs,
                              ergo_dense *out, ergo_error *err)
{
    ergo_arena *arena = &policy->arena;
    const float *weight;
    float *transposed = ERGO_NEW(arena, float, inputs *outputs);
    if (!transposed)
        return ergo_fail_memory(err);
    *out = (ergo_dense){inputs, outputs, transposed, NULL};
    ERGO_TRY(read_table(policy, ergo_arena_format(arena, "%s.weight", name), outputs, inputs,
                        &weight, err));
    for (size_t o = 0; o < outputs; o++)
        for (size_t i = 0; i < inputs; i++)
            transposed[i * outputs + o] = weight[o * inputs + i];
    return read_table(policy, ergo_arena_format(arena, "%s.bias", name), 1, outputs, &out->bias,
                      err);
}

/* Replace a table that is in the file's order by one in the library's: row i is the file's row
 * places[i], or zeros. */
static void rearrange(ergo_policy *p, const float **table, const uint32_t *places, size_t rows,
                      size_t width)
{
    float *own = ERGO_NEW(&p->arena, float, rows *width);
    for (size_t i = 0; own && i < rows; i++)
        if (places[i] != ERGO_NONE)
            memcpy(own + i * width, *table + places[i] * width, width * sizeof *own);
    *table = own;
}

/* The tables that have a row for each action, variant or feature. */
static ergo_status read_named_tables(ergo_policy *p, const ergo_vocabulary *v, ergo_error *err)
{
    enum { PAIRS = ERGO_OPS * ERGO_ACTION_FEATURES };
    const size_t d = p->width;
    uint32_t *pairs = ERGO_NEW(&p->arena, uint32_t, PAIRS);
    if (!pairs)
        return ergo_fail_memory(err);
    for (size_t i = 0; i < PAIRS; i++) {
        const uint32_t op = v->ops[i / ERGO_ACTION_FEATURES],
                       f = v->features[i % ERGO_ACTION_FEATURES];
        pairs[i] = op == ERGO_NONE || f == ERGO_NONE ? ERGO_NONE : op * (uint32_t)v->n_features + f;
    }
    const struct {
        const char *name;
        size_t rows, columns; /* In the file. */
        const uint32_t *places;
        size_t count, width;
        const float **out;
    } tables[] = {
        {"operations", v->n_ops * v->n_variants, d, v->variants, ERGO_COUNT(v->variants), d,
         &p->operations},
        {"action_features", v->n_ops * v->n_features, d, pairs, PAIRS, d, &p->action_features},
        {"direct", v->n_ops, v->n_features, pairs, PAIRS, 1, &p->direct},
        {"distances", v->n_ops, ERGO_DISTANCES, v->ops, ERGO_OPS, ERGO_DISTANCES, &p->distances},
        {"likeness", v->n_ops, 2, v->ops, ERGO_OPS, 2, &p->likeness},
    };
    for (size_t i = 0; i < ERGO_COUNT(tables); i++) {
        ERGO_TRY(
            read_table(p, tables[i].name, tables[i].rows, tables[i].columns, tables[i].out, err));
        rearrange(p, tables[i].out, tables[i].places, tables[i].count, tables[i].width);
    }
    ERGO_TRY(
        read_dense(p, "subgraph_features", v->n_subgraph_features, d, &p->subgraph_features, err));
    rearrange(p, &p->subgraph_features.weight, v->subgraph_features, ERGO_SUBGRAPH_FEATURES, d);
    p->subgraph_features.inputs = ERGO_SUBGRAPH_FEATURES;
    return ergo_arena_check(&p->arena, err);
}

static ergo_status read_weights(ergo_policy *p, const char *name, ergo_terms *out, ergo_error *err)
{
    for (size_t term = 0; term < ERGO_CONFIDENCE_TERMS; term++) {
        const char *key =
            ergo_arena_format(&p->arena, "confidence.%s.%s", name, ergo_term_name(term));
        out->of[term] = 0;
        if (term <= ERGO_TERM_empty || ergo_model_setting(p->model, key))
            ERGO_TRY(ergo_model_number(p->model, key, -100, 100, &out->of[term], err));
    }
    return ERGO_OK;
}

static ergo_status read_judgement(ergo_policy *p, ergo_error *err)
{
    const size_t wide = ergo_model_describe(p->model)->width;
    ERGO_TRY(ergo_model_number(p->model, "confidence.far_ahead", 0, 2, &p->far_ahead, err));
    ERGO_TRY(ergo_model_number(p->model, "confidence.least", 0, 1, &p->least_confidence, err));
    p->sure = p->least_confidence;
    if (ergo_model_setting(p->model, "confidence.sure"))
        ERGO_TRY(ergo_model_number(p->model, "confidence.sure", 0, 1, &p->sure, err));
    ERGO_TRY(read_weights(p, "alone", &p->alone, err));
    ERGO_TRY(read_weights(p, "judged", &p->judged, err));
    p->queries = p->judged;
    if (ergo_model_setting(p->model, "confidence.queries"))
        ERGO_TRY(read_weights(p, "queries", &p->queries, err));
    if (p->known.variants[ERGO_OP_QUERY])
        ERGO_TRY(read_dense(p, "shape", wide, (size_t)ERGO_SHAPE_PARTS * ERGO_SHAPE_COUNTS,
                            &p->shape, err));
    ERGO_TRY(read_dense(p, "judge_in", 2 * wide, p->width, &p->judge_in, err));
    return read_dense(p, "judge_out", p->width, 1, &p->judge_out, err);
}

/* A policy may lack either. */
static ergo_status read_prior_and_risk(ergo_policy *p, const ergo_vocabulary *v, ergo_error *err)
{
    if (ergo_model_setting(p->model, "prior")) {
        ERGO_TRY(ergo_model_number(p->model, "prior.threshold", 0, 2, &p->prior.threshold, err));
        ERGO_TRY(ergo_model_number(p->model, "prior.least", 1, 1e9, &p->prior.least, err));
        for (size_t kind = 0; kind < ERGO_STEP_KINDS; kind++)
            ERGO_TRY(ergo_model_list(p->model, ergo_arena_format(&p->arena, "prior.wins.%zu", kind),
                                     ERGO_STEP_KINDS, p->prior.wins[kind], err));
    }
    if (!ergo_model_setting(p->model, "risk"))
        return ERGO_OK;
    float risk[ERGO_RISK_FEATURES];
    uint32_t places[ERGO_RISK_FEATURES];
    ERGO_TRY(ergo_model_list(p->model, "risk", ERGO_STEP_RISK_FEATURES + v->n_ops, risk, err));
    for (uint32_t i = 0; i < ERGO_STEP_RISK_FEATURES; i++)
        places[i] = i;
    for (size_t op = 0; op < ERGO_OPS; op++)
        places[ERGO_STEP_RISK_FEATURES + op] =
            v->ops[op] == ERGO_NONE ? ERGO_NONE : ERGO_STEP_RISK_FEATURES + v->ops[op];
    p->risk = risk;
    rearrange(p, &p->risk, places, ERGO_RISK_FEATURES, 1);
    return ergo_arena_check(&p->arena, err);
}

static ergo_status read_vocabulary(const ergo_policy *p, const char *path, ergo_vocabulary *out,
                                   ergo_error *err)
{
    size_t format;
    ERGO_TRY(ergo_model_size(p->model, "format_version", 1, ERGO_POLICY_FORMAT, &format, err));
    if (format == 1)
        return ergo_fail(
            err, ERGO_INVALID,
            "%s is a policy of format 1, which is no longer read; convert it with the last "
            "release's `ergo-train policy --start-from OLD --steps 0 --calibrate-on 0 --out NEW`",
            path);
    json_t *older = format == 2 ? ergo_format_2_vocabulary() : NULL;
    const ergo_status status = ergo_vocabulary_read(
        format == 2 ? older : ergo_model_setting(p->model, "vocabulary"), out, err);
    json_decref(older);
    if (status != ERGO_OK)
        ergo_error_prefix(err, path);
    return status;
}

static ergo_status read_heads(ergo_policy *p, const char *path, ergo_error *err)
{
    ergo_vocabulary vocabulary;
    size_t marks = ERGO_MARKS;
    ERGO_TRY(read_vocabulary(p, path, &vocabulary, err));
    p->known = vocabulary.known;
    if (json_is_false(ergo_model_setting(p->model, "takes_queries"))) {
        /* It was tuned from one that never learnt them. */
        p->known.variants[ERGO_OP_QUERY] = p->known.variants[ERGO_OP_KEEP] = 0;
        p->known.has_kindred = false;
    }
    ERGO_TRY(ergo_model_size(p->model, "marks", marks, marks, &marks, err));
    ERGO_TRY(ergo_model_size(p->model, "width", 1, ERGO_MAX_POLICY_WIDTH, &p->width, err));
    ERGO_TRY(ergo_model_size(p->model, "heads", 1, p->width, &p->heads, err));
    const ergo_model_info *encoder = ergo_model_describe(p->model);
    if (p->width % p->heads || encoder->max_tokens < ERGO_MAX_READ_TOKENS)
        return ergo_fail(err, ERGO_INVALID,
                         "%s: a policy needs a width that its heads divide, and an encoder of 512 "
                         "positions",
                         path);
    const size_t d = p->width, wide = encoder->width;
    const struct {
        const char *name;
        size_t inputs, outputs;
        ergo_dense *out;
    } maps[] = {
        {"token", wide, d, &p->token},
        {"role", wide, 2 * d, &p->role},
        {"category", wide, d, &p->category},
        {"target", wide, d, &p->target},
        {"subgraph_qkv", d, 3 * d, &p->subgraph_qkv},
        {"subgraph_out", d, d, &p->subgraph_out},
        {"operands", d, 2 * d, &p->operands},
        {"question", d, 3 * d, &p->question},
        {"reduce", d, d, &p->reduce},
        {"history", 2 * d, 4 * d, &p->history},
        {"state_in", 3 * d, d, &p->state_in},
        {"state_out", d, d, &p->state_out},
    };
    for (size_t i = 0; i < ERGO_COUNT(maps); i++)
        ERGO_TRY(read_dense(p, maps[i].name, maps[i].inputs, maps[i].outputs, maps[i].out, err));
    ERGO_TRY(read_table(p, "subgraph_norm.weight", 1, d, &p->norm_weight, err));
    ERGO_TRY(read_table(p, "subgraph_norm.bias", 1, d, &p->norm_bias, err));
    ERGO_TRY(read_named_tables(p, &vocabulary, err));
    ERGO_TRY(read_prior_and_risk(p, &vocabulary, err));
    return read_judgement(p, err);
}

ergo_status ergo_policy_load(const char *path, const ergo_hub_options *hub, ergo_policy **out,
                             ergo_error *err)
{
    *out = NULL;
    ergo_policy *policy = calloc(1, sizeof *policy);
    if (!policy)
        return ergo_fail_memory(err);
    ergo_status status = ergo_model_open(path, "policy", hub, &policy->model, err);
    if (status == ERGO_OK)
        status = read_heads(policy, path, err);
    if (status == ERGO_OK)
        *out = policy;
    else
        ergo_policy_free(policy);
    return status;
}

void ergo_policy_free(ergo_policy *policy)
{
    if (!policy)
        return;
    ergo_model_close(policy->model);
    ergo_arena_free(&policy->arena);
    free(policy);
}
