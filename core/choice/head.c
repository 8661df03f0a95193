#include "core/choice/head.h"

static const float EPSILON = 1e-5f; /* PyTorch's default. */

typedef struct {
    const ergo_norm *attention_norm, *feed_norm;
    const ergo_linear *qkv, *attention_out, *feed_in, *feed_out;
} graph_layer;

typedef struct {
    const ergo_linear *down, *up;
    const ergo_table *positions;
    graph_layer *layers;
} branch;

struct ergo_head {
    const ergo_device *device;
    ergo_head_sizes sizes;
    branch branches[ERGO_BRANCHES];
    const ergo_linear *gate, *question_query, *question_key_value, *score_in, *score_out;
    const ergo_norm *token_norm, *cls_norm;

    ergo_lists mirror;
    float *maps;                                   /* A mirror of its own. */
    ergo_buffer *tokens, *features, *gates;        /* A row for each token. */
    ergo_buffer *nodes, *x, *previous;             /* A row for each unit, or question token. */
    ergo_buffer *narrow, *wide;                    /* What a layer needs for a moment. */
    ergo_buffer *means, *pooled, *hidden, *scores; /* A row for each option. */
    float *host_scores;                            /* [options, 2] The logit and the mean gate. */
};

/* Heads are of equal width, so together they may be narrower than the layer. */
static size_t attention_width(const ergo_head_sizes *sizes)
{
    return sizes->graph_width / sizes->graph_heads * sizes->graph_heads;
}

static graph_layer load_layer(ergo_loader *loader, const char *scope, const ergo_head_sizes *sizes)
{
    const size_t width = sizes->graph_width, inner = attention_width(sizes);
    const size_t feed = sizes->graph_feed_forward;
#define NAME(name) ergo_loader_name(loader, scope, name)
    graph_layer l;
    l.attention_norm = ergo_load_norm(loader, NAME("attention_norm"), width, EPSILON);
    l.qkv = ergo_load_linear(loader, NAME("qkv"), 3 * inner, width);
    l.attention_out = ergo_load_linear(loader, NAME("attention_out"), width, inner);
    l.feed_norm = ergo_load_norm(loader, NAME("feed_norm"), width, EPSILON);
    l.feed_in = ergo_load_linear(loader, NAME("feed_in"), feed, width);
    l.feed_out = ergo_load_linear(loader, NAME("feed_out"), width, feed);
    return l;
}

static branch load_branch(ergo_loader *loader, const char *scope, const ergo_head_sizes *sizes)
{
    branch b;
    b.down = ergo_load_linear(loader, NAME("down"), sizes->graph_width, sizes->width);
    b.up = ergo_load_linear(loader, NAME("up"), sizes->width, sizes->graph_width);
    b.positions =
        ergo_load_table(loader, NAME("positions"), sizes->unit_positions, sizes->graph_width);
#undef NAME
    b.layers = ergo_reserve_host(loader, sizes->graph_layers, sizeof *b.layers);
    for (size_t i = 0; b.layers && i < sizes->graph_layers; i++)
        b.layers[i] =
            load_layer(loader, ergo_arena_format(&loader->names, "%s.layers.%zu", scope, i), sizes);
    return b;
}

/* No padded limit is above that of the tokens, so a buffer may serve any of them. */
static void reserve(ergo_head *h, ergo_loader *loader, const ergo_head_load *limits)
{
    const size_t rows = limits->tokens, width = h->sizes.width, graph = h->sizes.graph_width;
    h->mirror = ergo_reserve_lists(loader, ergo_head_list_bytes(limits));
    h->maps = (void *)ergo_reserve_lists(loader, ergo_head_cells(limits) * sizeof(float)).bytes;
    h->tokens = ergo_reserve_buffer(loader, rows, width);
    h->features = ergo_reserve_buffer(loader, rows, 2 * width);
    h->gates = ergo_reserve_buffer(loader, rows, 1);
    h->nodes = ergo_reserve_buffer(loader, rows, width);
    h->x = ergo_reserve_buffer(loader, rows, graph);
    h->previous = ergo_reserve_buffer(loader, rows, graph);
    h->narrow = ergo_reserve_buffer(loader, rows, graph);
    h->wide = ergo_reserve_buffer(loader, rows, ERGO_MAX(3 * graph, h->sizes.graph_feed_forward));
    h->means = ergo_reserve_buffer(loader, limits->options, 2 * width);
    h->pooled = ergo_reserve_buffer(loader, limits->options, 3 * width + graph);
    h->hidden = ergo_reserve_buffer(loader, limits->options, h->sizes.score_width);
    h->scores = ergo_reserve_buffer(loader, limits->options, 2);
    h->host_scores = ergo_reserve_host(loader, 2 * limits->options, sizeof(float));
    ergo_reserve_attention(loader, ERGO_MAX_CHOICE_TOKENS, graph);
}

ergo_head *ergo_head_create(ergo_loader *loader, const ergo_head_sizes *sizes,
                            const ergo_head_load *limits)
{
    const size_t width = sizes->width, graph = sizes->graph_width;
    ergo_head *h = ergo_reserve_host(loader, 1, sizeof *h);
    if (!h)
        return NULL;
    h->device = loader->holdings->device;
    h->sizes = *sizes;
    h->branches[ERGO_LOGICAL] = load_branch(loader, "logical", sizes);
    h->branches[ERGO_SYNTAX] = load_branch(loader, "syntax", sizes);
    h->gate = ergo_load_linear(loader, "gate", 1, 2 * width);
    h->token_norm = ergo_load_norm(loader, "token_norm", width, EPSILON);
    h->cls_norm = ergo_load_norm(loader, "cls_norm", width, EPSILON);
    h->question_query = ergo_load_linear(loader, "question_query", graph, width);
    h->question_key_value = ergo_load_linear(loader, "question_key_value", 2 * graph, width);
    h->score_in = ergo_load_linear(loader, "score_in", sizes->score_width, 3 * width + graph);
    h->score_out = ergo_load_linear(loader, "score_out", 1, sizes->score_width);
    const ergo_head_load padded = ergo_head_pad(h->device, limits);
    reserve(h, loader, &padded);
    return h;
}

/* Eq. 6 to 9: a pre-norm layer whose attention is biased by the adjacency matrix. */
static void run_layer(const ergo_head *h, const graph_layer *l, ergo_tensor x,
                      ergo_attention attention)
{
    const size_t inner = attention_width(&h->sizes);
    const ergo_tensor normed = ergo_shape(h->narrow, x.rows, x.columns);
    const ergo_tensor qkv = ergo_shape(h->wide, x.rows, 3 * inner);
    const ergo_tensor inside = ergo_shape(h->wide, x.rows, h->sizes.graph_feed_forward);
    attention.out = ergo_shape(h->narrow, x.rows, inner);
    attention.q = ergo_tensor_columns(qkv, 0, inner);
    attention.k = ergo_tensor_columns(qkv, inner, inner);
    attention.v = ergo_tensor_columns(qkv, 2 * inner, inner);

    ERGO_DO(h->device, norm, normed, x, l->attention_norm);
    ERGO_DO(h->device, linear, qkv, normed, l->qkv, ERGO_NO_TENSOR, ERGO_IDENTITY);
    ERGO_DO(h->device, attend, &attention);
    ERGO_DO(h->device, linear, x, attention.out, l->attention_out, x, ERGO_IDENTITY);
    ERGO_DO(h->device, norm, normed, x, l->feed_norm);
    ERGO_DO(h->device, linear, inside, normed, l->feed_in, ERGO_NO_TENSOR, ERGO_GELU);
    ERGO_DO(h->device, linear, x, inside, l->feed_out, x, ERGO_IDENTITY);
}

/* One graph transformer. Each token gets its unit's feature, or zeros if it is in no unit. */
static void run_branch(const ergo_head *h, int which, const ergo_head_lists *whole,
                       const ergo_head_load *load, ergo_tensor tokens, ergo_tensor features)
{
    const branch *b = &h->branches[which];
    const struct ergo_branch_lists *lists = &whole->branches[which];
    const ergo_tensor nodes = ergo_shape(h->nodes, load->units[which], h->sizes.width);
    const ergo_tensor x = ergo_shape(h->x, nodes.rows, h->sizes.graph_width);
    const ergo_tensor previous = ergo_shape(h->previous, x.rows, x.columns);
    ergo_attention attention = {.heads = h->sizes.graph_heads,
                                .segments = lists->segments,
                                .n_segments = load->options,
                                .bias = whole->bias};

    ERGO_DO(h->device, pool, nodes, tokens, lists->members); /* Eq. 4 */
    ERGO_DO(h->device, embed, x, &(ergo_lookup){b->positions, lists->positions}, 1);
    ERGO_DO(h->device, linear, x, nodes, b->down, x, ERGO_IDENTITY); /* Eq. 5 */
    for (size_t i = 0; i < h->sizes.graph_layers; i++) {
        if (i + 1 == h->sizes.graph_layers) {
            ERGO_DO(h->device, copy, previous, NULL, x, NULL, x.rows);
            attention.maps = whole->maps;
        }
        run_layer(h, &b->layers[i], x, attention);
    }
    ERGO_DO(h->device, add, x, previous); /* Eq. 10 */
    ERGO_DO(h->device, linear, nodes, x, b->up, ERGO_NO_TENSOR, ERGO_IDENTITY);
    ERGO_DO(h->device, copy, features, NULL, nodes, lists->token_units, features.rows);
}

/* Eq. 11 to 13: `tokens` takes in both branches. Leaves each option's CLS and mean gate. */
static void fuse(const ergo_head *h, const ergo_head_lists *lists, const ergo_head_load *load,
                 ergo_tensor tokens, ergo_tensor cls, ergo_tensor mean_gate)
{
    const size_t width = tokens.columns;
    const ergo_tensor both = ergo_shape(h->features, tokens.rows, 2 * width);
    const ergo_tensor occurring = ergo_tensor_columns(both, 0, width);
    const ergo_tensor causal = ergo_tensor_columns(both, width, width);
    const ergo_tensor means = ergo_shape(h->means, cls.rows, 2 * width);
    const ergo_tensor gates = ergo_shape(h->gates, tokens.rows, 1);
    run_branch(h, ERGO_LOGICAL, lists, load, tokens, causal);
    run_branch(h, ERGO_SYNTAX, lists, load, tokens, occurring);

    ERGO_DO(h->device, copy, cls, NULL, tokens, lists->summaries, cls.rows); /* Eq. 13 */
    ERGO_DO(h->device, pool, means, both, lists->words);
    ERGO_DO(h->device, add, cls, ergo_tensor_columns(means, 0, width));
    ERGO_DO(h->device, add, cls, ergo_tensor_columns(means, width, width));
    ERGO_DO(h->device, norm, cls, cls, h->cls_norm);

    ERGO_DO(h->device, linear, gates, both, h->gate, ERGO_NO_TENSOR, ERGO_IDENTITY); /* Eq. 11 */
    ERGO_DO(h->device, blend, tokens, gates, occurring, causal);                     /* Eq. 12 */
    ERGO_DO(h->device, norm, tokens, tokens, h->token_norm);
    ERGO_DO(h->device, copy, tokens, lists->summaries, cls, NULL, cls.rows);
    ERGO_DO(h->device, pool, mean_gate, gates, lists->words);
}

/* Eq. 14: the question attends to the tokens. `out` is the mean over the question. */
static void attend_question(const ergo_head *h, const ergo_head_lists *lists,
                            const ergo_head_load *load, ergo_tensor states, ergo_tensor tokens,
                            ergo_tensor out)
{
    const size_t graph = h->sizes.graph_width;
    const ergo_tensor question = ergo_shape(h->nodes, load->question_tokens, tokens.columns);
    const ergo_tensor key_value = ergo_shape(h->wide, tokens.rows, 2 * graph);
    const ergo_attention attention = {.out = ergo_shape(h->narrow, question.rows, graph),
                                      .q = ergo_shape(h->x, question.rows, graph),
                                      .k = ergo_tensor_columns(key_value, 0, graph),
                                      .v = ergo_tensor_columns(key_value, graph, graph),
                                      .heads = 1,
                                      .segments = lists->question_segments,
                                      .n_segments = load->options,
                                      .maps = lists->maps};
    ERGO_DO(h->device, copy, question, NULL, states, lists->question_rows, question.rows);
    ERGO_DO(h->device, linear, attention.q, question, h->question_query, ERGO_NO_TENSOR,
            ERGO_IDENTITY);
    ERGO_DO(h->device, linear, key_value, tokens, h->question_key_value, ERGO_NO_TENSOR,
            ERGO_IDENTITY);
    ERGO_DO(h->device, attend, &attention);
    ERGO_DO(h->device, pool, out, attention.out, lists->questions);
}

static void forward(const ergo_head *h, const ergo_head_lists *lists, const ergo_head_load *load,
                    ergo_tensor states, ergo_tensor scores)
{
    const size_t width = h->sizes.width, graph = h->sizes.graph_width;
    const ergo_tensor tokens = ergo_shape(h->tokens, load->tokens, width);
    const ergo_tensor pooled = ergo_shape(h->pooled, load->options, 3 * width + graph);
    const ergo_tensor hidden = ergo_shape(h->hidden, load->options, h->sizes.score_width);

    ERGO_DO(h->device, copy, tokens, NULL, states, lists->token_rows, tokens.rows);
    fuse(h, lists, load, tokens, ergo_tensor_columns(pooled, 0, width),
         ergo_tensor_columns(scores, 1, 1));
    ERGO_DO(h->device, pool, ergo_tensor_columns(pooled, width, width), tokens, lists->passages);
    ERGO_DO(h->device, pool, ergo_tensor_columns(pooled, 2 * width, width), tokens,
            lists->option_words);
    attend_question(h, lists, load, states, tokens, ergo_tensor_columns(pooled, 3 * width, graph));
    ERGO_DO(h->device, linear, hidden, pooled, h->score_in, ERGO_NO_TENSOR, ERGO_GELU); /* Eq. 15 */
    ERGO_DO(h->device, linear, ergo_tensor_columns(scores, 0, 1), hidden, h->score_out,
            ERGO_NO_TENSOR, ERGO_IDENTITY);
}

ergo_status ergo_head_run(ergo_head *head, ergo_tensor states, const ergo_head_option *options,
                          const ergo_head_load *load, ergo_error *err)
{
    ergo_lists *mirror = &head->mirror;
    const ergo_head_lists lists = ergo_head_make_lists(head->device, mirror, head->maps, options,
                                                       load, head->sizes.unit_positions);
    const ergo_tensor scores = ergo_shape(head->scores, lists.padded.options, 2);
    ERGO_DO(head->device, mirror_send, mirror->bytes, mirror->used);
    forward(head, &lists, &lists.padded, states, scores);
    ERGO_DO(head->device, download, head->host_scores, scores);
    ERGO_DO(head->device, mirror_fetch, lists.maps, lists.n_cells * sizeof *lists.maps);
    ERGO_TRY(ergo_device_finish(head->device, err));

    for (size_t i = 0; i < load->options; i++) {
        options[i].result->logit = head->host_scores[2 * i];
        options[i].result->gate = head->host_scores[2 * i + 1];
    }
    if (!ergo_head_read_maps(&lists, options, load->options) ||
        !ergo_all_finite(head->host_scores, 2 * load->options))
        return ergo_fail(err, ERGO_DEVICE, "the model gave a value that is not finite");
    return ERGO_OK;
}
