#include "core/ask/weights.h"

#include <stdlib.h>

#include "core/ask/environment.h"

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

static ergo_status read_heads(ergo_policy *p, const char *path, ergo_error *err)
{
    size_t marks;
    ERGO_TRY(ergo_model_size(p->model, "marks", ERGO_MARKS, ERGO_MARKS, &marks, err));
    ERGO_TRY(ergo_model_size(p->model, "width", 1, ERGO_MAX_POLICY_WIDTH, &p->width, err));
    ERGO_TRY(ergo_model_size(p->model, "heads", 1, p->width, &p->heads, err));
    const ergo_model_info *encoder = ergo_model_describe(p->model);
    if (p->width % p->heads || encoder->max_tokens < 512)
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
        {"operations", (size_t)ERGO_OPS * ERGO_VARIANTS, d, &p->operations},
        {"action_features", (size_t)ERGO_OPS * ERGO_ACTION_FEATURES, d, &p->action_features},
        {"distances", ERGO_OPS, ERGO_DISTANCES, &p->distances},
        {"direct", ERGO_OPS, ERGO_ACTION_FEATURES, &p->direct},
        {"likeness", ERGO_OPS, 2, &p->likeness},
    };
    for (size_t i = 0; i < ERGO_COUNT(tables); i++)
        ERGO_TRY(
            read_table(p, tables[i].name, tables[i].rows, tables[i].columns, tables[i].out, err));
    return ERGO_OK;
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
