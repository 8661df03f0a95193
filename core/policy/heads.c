#include "core/policy/heads.h"

#include <math.h>
#include <string.h>

#include "core/policy/policy.h"

enum {
    WIDTH = ERGO_MAX_POLICY_WIDTH,
    FIRST_CLASS = 2 * ERGO_SHOWN_RELATIONS,
    NO_ITEM = FIRST_CLASS + ERGO_SHOWN_CLASSES,
    MAX_KEYS = 1 + ERGO_MAX_QUESTION_TOKENS + ERGO_MAX_EARLIER_TOKENS,
};

/* Scales the weights that act straight on a logit, as in training. */
static const float direct_scale = 4;

struct ergo_encoding {
    const ergo_policy *policy;
    const ergo_question *question;
    size_t n;          /* The question's `n_attended`. */
    float *tokens;     /* [n, width] */
    float *items;      /* [NO_ITEM + 1, width] Roles, classes, and zeros for no label. */
    float *targets;    /* [classes, width] Each class as what a role leads to. */
    float *similarity; /* [NO_ITEM + 1, n] The cosine of each label and token. */
};

/* y += scale * x */
static void add(float *restrict y, float scale, const float *restrict x, size_t n)
{
    for (size_t i = 0; i < n; i++)
        y[i] += scale * x[i];
}

static float dot(const float *a, const float *b, size_t n)
{
    enum { LANES = 8 }; /* Separate sums let the compiler vectorise without reordering. */
    float sums[LANES] = {0}, total = 0;
    size_t i = 0;
    for (; i + LANES <= n; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < n; i++)
        total += a[i] * b[i];
    for (size_t lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

static void softmax(float *x, size_t n)
{
    float most = -INFINITY, sum = 0;
    for (size_t i = 0; i < n; i++)
        most = fmaxf(most, x[i]);
    for (size_t i = 0; i < n; i++)
        sum += x[i] = expf(x[i] - most);
    for (size_t i = 0; i < n; i++)
        x[i] /= sum;
}

static float sigmoid(float x)
{
    return 1 / (1 + expf(-x));
}

/* y += the mean of rows [first, end) */
static void add_mean(float *y, const float *rows, size_t first, size_t end, size_t width)
{
    for (size_t i = first; i < end; i++)
        add(y, 1 / (float)(end - first), rows + i * width, width);
}

/* y += scale * softmax(q·Kᵀ / √size) · V, over `n` rows that are `stride` apart. */
static void add_attention(float *y, float scale, const float *q, const float *keys,
                          const float *values, size_t n, size_t stride, size_t size)
{
    float weights[MAX_KEYS];
    for (size_t i = 0; i < n; i++)
        weights[i] = dot(q, keys + i * stride, size) / sqrtf((float)size);
    softmax(weights, n);
    for (size_t i = 0; i < n; i++)
        add(y, scale * weights[i], values + i * stride, size);
}

/* One LSTM step on `x`. The new hidden state and cell go into `thought`. */
static bool remember(const ergo_policy *p, ergo_arena *arena, const float *x, ergo_thought *thought)
{
    const size_t d = p->width;
    float input[2 * WIDTH], gates[4 * WIDTH], *hidden = ERGO_NEW(arena, float, 2 * d);
    if (!hidden)
        return false;
    memcpy(input, x, d * sizeof *x);
    memcpy(input + d, thought->hidden, d * sizeof *x);
    ergo_dense_apply(&p->history, input, gates);
    float *cell = hidden + d;
    for (size_t i = 0; i < d; i++) {
        cell[i] =
            sigmoid(gates[d + i]) * thought->cell[i] + sigmoid(gates[i]) * tanhf(gates[2 * d + i]);
        hidden[i] = sigmoid(gates[3 * d + i]) * tanhf(cell[i]);
    }
    thought->hidden = hidden;
    thought->cell = cell;
    return true;
}

/* A relation gives two items, one for each direction; a class gives one. */
static void read_label(ergo_encoding *e, const float *states, const ergo_label *label,
                       const ergo_dense *map, size_t item, float *mean)
{
    const size_t d = e->policy->width, wide = map->inputs;
    memset(mean, 0, wide * sizeof *mean);
    add_mean(mean, states, label->first_token, label->end_token, wide);
    ergo_dense_apply(map, mean, e->items + item * d);
    const float length = sqrtf(dot(mean, mean, wide));
    for (size_t i = 0; i < e->n; i++) {
        const float *token = states + i * wide;
        const float cosine =
            dot(mean, token, wide) / fmaxf(length * sqrtf(dot(token, token, wide)), 1e-12f);
        for (size_t copy = 0; copy < map->outputs / d; copy++)
            e->similarity[(item + copy) * e->n + i] = cosine;
    }
}

const ergo_encoding *ergo_policy_begin(const ergo_policy *p, ergo_arena *arena,
                                       const ergo_question *q, const float *states,
                                       ergo_thought *first)
{
    const size_t d = p->width, wide = p->token.inputs, n = q->n_attended;
    ergo_encoding *e = ERGO_NEW(arena, ergo_encoding, 1);
    float *tokens = ERGO_NEW(arena, float, n *d), *mean = ERGO_NEW(arena, float, wide);
    float *items = ERGO_NEW(arena, float, (NO_ITEM + 1) * d);
    float *similarity = ERGO_NEW(arena, float, (NO_ITEM + 1) * n);
    float *mentions = ERGO_NEW(arena, float, q->mentions.count *d);
    float *targets = ERGO_NEW(arena, float, q->classes.count *d);
    if (!e || !tokens || !mean || !items || !similarity || !mentions || !targets)
        return NULL;
    *e = (ergo_encoding){p, q, n, tokens, items, targets, similarity};
    for (size_t i = 0; i < n; i++)
        ergo_dense_apply(&p->token, states + i * wide, tokens + i * d);
    for (size_t i = 0; i < q->relations.count; i++)
        read_label(e, states, &q->relations.items[i], &p->role, 2 * i, mean);
    for (size_t i = 0; i < q->classes.count; i++) {
        read_label(e, states, &q->classes.items[i], &p->category, FIRST_CLASS + i, mean);
        ergo_dense_apply(&p->target, mean, targets + i * d);
    }

    const float *zeros = items + NO_ITEM * d;
    *first = (ergo_thought){.left = tokens, .hidden = zeros, .cell = zeros};
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_place place = q->mentions.items[i].place;
        add_mean(mentions + i * d, tokens, place.first_token, place.end_token, d);
        first->memory[i] = mentions + i * d;
    }
    return remember(p, arena, tokens, first) ? e : NULL;
}

/* A node's vector is the mean of its roles and classes, where the paper has its ConvE embedding. */
static void node_vector(const ergo_encoding *e, ergo_signature signature, float *out)
{
    const size_t d = e->policy->width;
    const int count = ergo_word_count(signature.roles) + __builtin_popcount(signature.classes);
    memset(out, 0, d * sizeof *out);
    for (size_t item = 0; item < NO_ITEM; item++)
        if ((item < FIRST_CLASS ? signature.roles >> item
                                : signature.classes >> (item - FIRST_CLASS)) &
            1)
            add(out, 1 / (float)count, e->items + item * d, d);
}

/* Eq. 1: a subgraph's sampled nodes attend to what is left of the question. NULL is a blank one. */
static void read_subgraph(const ergo_encoding *e, const ergo_state *state,
                          const ergo_thought *thought, const ergo_subgraph *g, float *h)
{
    const size_t d = e->policy->width, nodes = g ? g->n_nodes : 0;
    const ergo_subgraph_features features =
        g ? ergo_features_of_subgraph(e->question, state, g) : (ergo_subgraph_features){.all = {0}};
    float own[WIDTH], node[WIDTH];
    ergo_dense_apply(&e->policy->subgraph_features, features.all, own);
    if (g)
        add(own, 1, thought->memory[g->id], d);
    memcpy(h, own, d * sizeof *h);
    const float share = 1 / (float)ERGO_MAX(nodes, 1);
    for (size_t i = 0; i < ERGO_MAX(nodes, 1); i++) {
        node_vector(e, nodes ? g->nodes[i] : (ergo_signature){0}, node);
        add(h, share, node, d);
        add(node, 1, own, d);
        add_attention(h, share, node, thought->left, thought->left, e->n, d, d);
    }
}

static void normalise(const ergo_policy *p, float *x)
{
    const size_t d = p->width;
    float mean = 0;
    for (size_t i = 0; i < d; i++)
        mean += x[i] / (float)d;
    for (size_t i = 0; i < d; i++)
        x[i] -= mean;
    const float scale = 1 / sqrtf(dot(x, x, d) / (float)d + 1e-5f);
    for (size_t i = 0; i < d; i++)
        x[i] = x[i] * scale * p->norm_weight[i] + p->norm_bias[i];
}

/* Eq. 3: multi-head attention between the subgraphs h [count, width], in place. */
static void relate_subgraphs(const ergo_policy *p, float *h, float *qkv, size_t count)
{
    const size_t d = p->width, size = d / p->heads;
    for (size_t g = 0; g < count; g++)
        ergo_dense_apply(&p->subgraph_qkv, h + g * d, qkv + g * 3 * d);
    for (size_t g = 0; g < count; g++) {
        float mixed[WIDTH] = {0}, update[WIDTH];
        for (size_t at = 0; at < d; at += size)
            add_attention(mixed + at, 1, qkv + g * 3 * d + at, qkv + d + at, qkv + 2 * d + at,
                          count, 3 * d, size);
        ergo_dense_apply(&p->subgraph_out, mixed, update);
        add(h + g * d, 1, update, d);
        normalise(p, h + g * d);
    }
}

static size_t subgraph_row(const ergo_state *state, const ergo_subgraph *g)
{
    for (size_t i = 0; i < state->n_sources; i++)
        if (state->sources[i] == g)
            return i + 1;
    return 0;
}

static size_t distance_bucket(ergo_place place, size_t token)
{
    if (!token || place.first_token == place.end_token)
        return ERGO_DISTANCES - 1;
    if (token < place.first_token)
        return ERGO_REACH - ERGO_MIN(place.first_token - token, ERGO_REACH);
    return ERGO_REACH +
           (token < place.end_token ? 0 : ERGO_MIN(token + 1 - place.end_token, ERGO_REACH));
}

/* A denial turns a comparison round: "not taller than" wants less. */
static bool is_contrary(const ergo_action *action, const ergo_features *features)
{
    if (features->denial_before != 0)
        return ergo_action_cue(action) == ERGO_CUE_THAN && features->direction_agreement > 0;
    return features->direction_agreement < 0 ||
           (features->hint_agreement < 0 && action->number && action->number->hint_words);
}

/* Fill in an action's vector and attention, and return the direct part of its logit.
 * `operands` is [subgraphs, 2 * width], and `words` is [n, 3 * width]: keys, values and gates. */
static float read_action(const ergo_encoding *e, const ergo_situation *situation,
                         const ergo_action *action, const float *operands, const float *words,
                         ergo_judgement *out)
{
    const ergo_policy *p = e->policy;
    const ergo_state *state = situation->state;
    const size_t d = p->width, op = action->op;
    const size_t item =
        action->label == ERGO_NONE
            ? NO_ITEM
            : action->label + (ergo_op_kind(action->op)->takes_class ? FIRST_CLASS : 0);
    const ergo_place place = ergo_action_place(action);
    const float *similarity = e->similarity + item * e->n;
    const ergo_features named = ergo_features_of_action(situation, action);
    const float *features = named.all;
    out->is_contrary = is_contrary(action, &named);
    float what[WIDTH], seen[2 * WIDTH] = {0}, *x = out->vector;

    memcpy(what, p->operations + (op * ERGO_VARIANTS + action->variant) * d, d * sizeof *what);
    add(what, 1, e->items + item * d, d);
    if (ergo_action_target(e->question, action) != ERGO_NONE)
        add(what, 1, e->targets + ergo_action_target(e->question, action) * d, d);
    add(x, 1, what, d);
    add(x, 1, operands + subgraph_row(state, action->source) * 2 * d, d);
    add(x, 1, operands + subgraph_row(state, action->other) * 2 * d + d, d);
    add_mean(x, e->tokens, place.first_token, place.end_token, d);
    for (size_t f = 0; f < ERGO_ACTION_FEATURES; f++)
        if (features[f] != 0)
            add(x, features[f], p->action_features + (op * ERGO_ACTION_FEATURES + f) * d, d);

    for (size_t i = 0; i < e->n; i++)
        out->attention[i] =
            dot(x, words + i * 3 * d, d) / sqrtf((float)d) +
            direct_scale * (p->likeness[2 * op] * similarity[i] +
                            p->distances[op * ERGO_DISTANCES + distance_bucket(place, i)]);
    softmax(out->attention, e->n);
    for (size_t i = 0; i < e->n; i++)
        add(seen, out->attention[i], words + i * 3 * d + d, 2 * d);
    for (size_t i = 0; i < d; i++)
        x[i] = fmaxf(x[i] + seen[i] + seen[d + i] * what[i], 0);
    return direct_scale *
           (dot(p->direct + op * ERGO_ACTION_FEATURES, features, ERGO_ACTION_FEATURES) +
            p->likeness[2 * op + 1] * dot(out->attention, similarity, e->n));
}

/* Eq. 7's W2 · ReLU(W1 [subgraphs; history; question]). */
static void summarise(const ergo_encoding *e, const ergo_thought *thought, const float *h,
                      size_t count, float *out)
{
    const size_t d = e->policy->width;
    float input[3 * WIDTH] = {0}, hidden[WIDTH];
    add_mean(input, h, 0, count, d);
    add(input + d, 1, thought->hidden, d);
    add_mean(input + 2 * d, thought->left, 0, e->n, d);
    ergo_dense_apply(&e->policy->state_in, input, hidden);
    for (size_t i = 0; i < d; i++)
        hidden[i] = fmaxf(hidden[i], 0);
    ergo_dense_apply(&e->policy->state_out, hidden, out);
}

ergo_judgement *ergo_policy_judge(const ergo_encoding *e, ergo_arena *arena,
                                  const ergo_state *state, const ergo_thought *thought,
                                  const ergo_actions *actions)
{
    const ergo_policy *p = e->policy;
    const size_t d = p->width, count = state->n_sources + 1;
    ergo_judgement *verdicts = ERGO_NEW(arena, ergo_judgement, actions->count);
    float *h = ERGO_NEW(arena, float, count *d), *mapped = ERGO_NEW(arena, float, count * 3 * d);
    float *words = ERGO_NEW(arena, float, e->n * 3 * d),
          *logits = ERGO_NEW(arena, float, actions->count);
    float *room = ERGO_NEW(arena, float, actions->count *(d + e->n)), wanted[WIDTH];
    if (!verdicts || !h || !mapped || !words || !logits || !room)
        return NULL;

    for (size_t g = 0; g < count; g++)
        read_subgraph(e, state, thought, g ? state->sources[g - 1] : NULL, h + g * d);
    relate_subgraphs(p, h, mapped, count);
    summarise(e, thought, h, count, wanted);
    for (size_t g = 0; g < count; g++)
        ergo_dense_apply(&p->operands, h + g * d, mapped + g * 2 * d);
    for (size_t i = 0; i < e->n; i++)
        ergo_dense_apply(&p->question, thought->left + i * d, words + i * 3 * d);
    const ergo_situation situation = ergo_situation_of(e->question, state);
    for (size_t a = 0; a < actions->count; a++, room += d + e->n) {
        verdicts[a] = (ergo_judgement){.vector = room, .attention = room + d};
        logits[a] = read_action(e, &situation, &actions->items[a], mapped, words, &verdicts[a]);
        logits[a] += dot(verdicts[a].vector, wanted, d) / sqrtf((float)d);
    }
    softmax(logits, actions->count);
    for (size_t a = 0; a < actions->count; a++)
        verdicts[a].probability = logits[a];
    return verdicts;
}

bool ergo_policy_advance(const ergo_encoding *e, ergo_arena *arena, const ergo_thought *thought,
                         const ergo_judgement *verdict, uint32_t id, ergo_thought *next)
{
    const size_t d = e->policy->width;
    float *left = ERGO_NEW(arena, float, (e->n + 1) * d), taken[WIDTH];
    if (!left)
        return false;
    /* Eq. 4. A token's similarity to the relation taken is the attention that the action paid it.
     */
    memcpy(left, thought->left, e->n * d * sizeof *left);
    ergo_dense_apply(&e->policy->reduce, verdict->vector, taken);
    for (size_t i = 0; i < e->n; i++)
        add(left + i * d, -verdict->attention[i], taken, d);
    *next = *thought;
    next->left = left;
    next->memory[id] = memcpy(left + e->n * d, verdict->vector, d * sizeof *left);
    return remember(e->policy, arena, verdict->vector, next);
}
