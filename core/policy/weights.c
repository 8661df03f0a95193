#include "core/policy/weights.h"

#include <stdlib.h>
#include <string.h>

#include "core/ask/search.h"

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

/* A table with `size` values for each operation and feature. Format 1 has only the first of each,
 * and the rest are zeros. */
static ergo_status read_by_feature(ergo_policy *p, const char *name, size_t size, const float **out,
                                   ergo_error *err)
{
    const size_t ops = p->format == 1 ? ERGO_OPS_1 : ERGO_OPS;
    const size_t features = p->format == 1 ? ERGO_ACTION_FEATURES_1 : ERGO_ACTION_FEATURES;
    const bool is_flat = strcmp(name, "direct") == 0;
    ERGO_TRY(
        read_table(p, name, is_flat ? ops : ops * features, is_flat ? features : size, out, err));
    if (p->format > 1)
        return ERGO_OK;
    float *padded = ERGO_NEW(&p->arena, float, (ops * ERGO_ACTION_FEATURES * size));
    if (!padded)
        return ergo_fail_memory(err);
    for (size_t op = 0; op < ops; op++)
        memcpy(padded + op * ERGO_ACTION_FEATURES * size, *out + op * features * size,
               features * size * sizeof *padded);
    *out = padded;
    return ERGO_OK;
}

static ergo_status read_judgement(ergo_policy *p, ergo_error *err)
{
    const size_t wide = ergo_model_describe(p->model)->width;
    const struct {
        const char *key;
        double least, most, *out;
    } numbers[] = {
        {"confidence.far_ahead", 0, 2, &p->far_ahead},
        {"confidence.least", 0, 1, &p->least_confidence},
        {"confidence.alone.bias", -100, 100, &p->alone.bias},
        {"confidence.alone.search", -100, 100, &p->alone.search},
        {"confidence.alone.empty", -100, 100, &p->alone.empty},
        {"confidence.judged.bias", -100, 100, &p->judged.bias},
        {"confidence.judged.search", -100, 100, &p->judged.search},
        {"confidence.judged.judge", -100, 100, &p->judged.judge},
        {"confidence.judged.empty", -100, 100, &p->judged.empty},
    };
    for (size_t i = 0; i < ERGO_COUNT(numbers); i++)
        ERGO_TRY(ergo_model_number(p->model, numbers[i].key, numbers[i].least, numbers[i].most,
                                   numbers[i].out, err));
    ERGO_TRY(read_dense(p, "judge_in", 2 * wide, p->width, &p->judge_in, err));
    return read_dense(p, "judge_out", p->width, 1, &p->judge_out, err);
}

/* A policy may lack either. */
static ergo_status read_prior_and_risk(ergo_policy *p, ergo_error *err)
{
    if (ergo_model_has(p->model, "prior")) {
        ERGO_TRY(ergo_model_number(p->model, "prior.threshold", 0, 2, &p->prior.threshold, err));
        ERGO_TRY(ergo_model_number(p->model, "prior.least", 1, 1e9, &p->prior.least, err));
        for (size_t kind = 0; kind < ERGO_STEP_KINDS; kind++)
            ERGO_TRY(ergo_model_list(p->model, ergo_arena_format(&p->arena, "prior.wins.%zu", kind),
                                     ERGO_STEP_KINDS, p->prior.wins[kind], err));
    }
    if (!ergo_model_has(p->model, "risk"))
        return ERGO_OK;
    float *risk = ERGO_NEW(&p->arena, float, ERGO_RISK_FEATURES);
    p->risk = risk;
    return risk ? ergo_model_list(p->model, "risk", ERGO_RISK_FEATURES, risk, err)
                : ergo_fail_memory(err);
}

static ergo_status read_heads(ergo_policy *p, const char *path, ergo_error *err)
{
    ERGO_TRY(ergo_model_size(p->model, "format_version", 1, ERGO_POLICY_FORMAT, &p->format, err));
    const size_t ops = p->format == 1 ? ERGO_OPS_1 : ERGO_OPS;
    size_t marks = p->format == 1 ? ERGO_MARKS_1 : ERGO_MARKS;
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
        {"subgraph_features", ERGO_SUBGRAPH_FEATURES, d, &p->subgraph_features},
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
    const struct {
        const char *name;
        size_t rows, columns;
        const float **out;
    } tables[] = {
        {"subgraph_norm.weight", 1, d, &p->norm_weight},
        {"subgraph_norm.bias", 1, d, &p->norm_bias},
        {"operations", ops * ERGO_VARIANTS, d, &p->operations},
        {"distances", ops, ERGO_DISTANCES, &p->distances},
        {"likeness", ops, 2, &p->likeness},
    };
    for (size_t i = 0; i < ERGO_COUNT(tables); i++)
        ERGO_TRY(
            read_table(p, tables[i].name, tables[i].rows, tables[i].columns, tables[i].out, err));
    ERGO_TRY(read_by_feature(p, "action_features", d, &p->action_features, err));
    ERGO_TRY(read_by_feature(p, "direct", 1, &p->direct, err));
    if (p->format == 1) {
        /* Below this, a full reading is more likely a forced one than what was meant. */
        p->least_confidence = 0.002;
        p->alone.search = 1;
        return ERGO_OK;
    }
    ERGO_TRY(read_dense(p, "target", wide, d, &p->target, err));
    ERGO_TRY(read_prior_and_risk(p, err));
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

const ergo_model *ergo_policy_model(const ergo_policy *policy)
{
    return policy->model;
}
