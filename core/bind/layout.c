#include "core/bind/layout.h"

static json_t *range_json(ergo_range range)
{
    return json_pack("[ii]", (int)range.first, (int)range.count);
}

static json_t *branch_json(ergo_arena *arena, const ergo_option_layout *option, int branch)
{
    const ergo_unit_graph *graph = ergo_branch_graph(&option->analysis, branch);
    const size_t n = graph->units.count;
    float *bias = ERGO_NEW(arena, float, n *n);
    if (!bias)
        return NULL;
    ergo_unit_graph_bias(graph, bias);
    json_t *units = json_array();
    for (size_t u = 0; u < n; u++)
        json_array_append_new(units, range_json(option->unit_tokens[branch][u]));
    return json_pack("{soso}", "units", units, "bias", ergo_bind_floats(bias, n * n));
}

static json_t *layout_json(ergo_arena *arena, const ergo_choice_layout *layout)
{
    json_t *options = json_array();
    for (size_t i = 0; i < layout->n_options; i++) {
        const ergo_option_layout *option = &layout->options[i];
        json_array_append_new(options,
                              json_pack("{sososo}", "tokens", range_json(option->tokens), "logical",
                                        branch_json(arena, option, ERGO_LOGICAL), "syntax",
                                        branch_json(arena, option, ERGO_SYNTAX)));
    }
    const size_t n = layout->ids.count;
    return json_pack("{sosososisososo}", "ids", ergo_bind_u32s(layout->ids.items, n), "positions",
                     ergo_bind_u32s(layout->positions.items, n), "types",
                     ergo_bind_u32s(layout->types.items, n), "prefix", (int)layout->n_prefix,
                     "context", range_json(layout->context), "question",
                     range_json(layout->question), "options", options);
}

ergo_choice_request ergo_bind_choice_request(const json_t *row)
{
    const json_t *options = json_object_get(row, "options");
    ergo_choice_request request = {.context = ergo_bind_text(json_object_get(row, "context")),
                                   .question = ergo_bind_text(json_object_get(row, "question")),
                                   .n_options = json_array_size(options),
                                   .truncate = true};
    for (size_t i = 0; i < ERGO_MIN(request.n_options, ERGO_MAX_OPTIONS); i++)
        request.options[i] = ergo_bind_text(json_array_get(options, i));
    return request;
}

char *ergo_bind_choice_layout(const ergo_tokenizer *tokenizer, const char *row, size_t max_tokens,
                              float delta)
{
    ergo_arena arena = {0};
    ergo_error err = {0};
    json_t *root = json_loads(row, 0, NULL);
    const ergo_choice_request request = ergo_bind_choice_request(root);
    ergo_choice_layout layout;
    json_t *reply = NULL;
    if (ergo_choice_lay_out(&arena, tokenizer, &request, max_tokens, delta, &layout, &err) ==
        ERGO_OK)
        reply = layout_json(&arena, &layout);
    json_decref(root);
    return ergo_bind_reply(&arena, reply, &err);
}
