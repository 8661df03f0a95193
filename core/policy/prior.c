#include "core/policy/prior.h"

#include "core/grammar/taking.h"

/* The network gives a true branch that it would rather take later at least about this share of its
 * favourite's probability, and a word that is only by chance a name far less. A name that every
 * reading must use is there by no chance. */
static const float least_share = 1e-3f, least_if_required = 1e-5f;
static const float least_of_own = 0.1f; /* Of a name's likeliest action. */

static uint32_t size_class(size_t size, const size_t *tops, uint32_t count)
{
    uint32_t class = 0;
    while (class < count && size > tops[class])
        class ++;
    return class;
}

static bool brings_in_a_name(const ergo_state *state, const ergo_action *action)
{
    return !action->variant &&
           action->op == (state->n_branches ? ERGO_OP_INTERSECT : ERGO_OP_FOLLOW) &&
           ergo_action_focus(action)->mention;
}

uint32_t ergo_step_kind(const ergo_question *q, const ergo_state *state, const ergo_action *action,
                        size_t *fan_out)
{
    static const size_t fan_outs[ERGO_FAN_OUT_CLASSES - 1] = {0, 1, 3, 7, 15, 31, 63, 255, 1023};
    static const size_t frontiers[] = {3, 63};
    *fan_out = 0;
    if (!brings_in_a_name(state, action))
        return ERGO_NONE;
    const bool tests = action->op == ERGO_OP_INTERSECT;
    const uint32_t role = ergo_graph_role(q, action->label) ^ tests;
    const ergo_mention *mention = ergo_action_focus(action)->mention;
    const ergo_fit fit = ergo_settle_mention(q->graph, mention, role, NULL, NULL);
    for (size_t i = 0; i < mention->candidates.count; i++)
        if (mention->candidates.items[i].fit == fit)
            *fan_out += ergo_graph_edges(q->graph, mention->candidates.items[i].term, role).count;
    const uint32_t frontier =
        tests ? 1 + size_class(action->source->members.count, frontiers, ERGO_COUNT(frontiers)) : 0;
    return frontier * ERGO_FAN_OUT_CLASSES + size_class(*fan_out, fan_outs, ERGO_COUNT(fan_outs));
}

/* A name that could come next, by its subgraph's id. */
typedef struct {
    float probability, likeliest; /* Of its actions: their sum, and the largest. */
    uint32_t kind;
    bool contends;
} option;

static option *option_of(option *options, const ergo_state *state, const ergo_action *action)
{
    return brings_in_a_name(state, action) ? &options[ergo_action_focus(action)->id] : NULL;
}

/* Likeliest first. Names that share a word are readings of it, and not branches. */
static float pick_contenders(const ergo_question *q, option *options)
{
    ergo_word_set taken = 0;
    float total = 0, most = 0;
    for (;;) {
        option *next = NULL;
        for (size_t i = 0; i < q->mentions.count; i++) {
            const ergo_word_set words = ergo_place_words(q->mentions.items[i].place);
            const float least = most * (words & q->required ? least_if_required : least_share);
            if (!(taken & words) && options[i].probability > least &&
                (!next || options[i].probability > next->probability))
                next = &options[i];
        }
        if (!next)
            return total;
        next->contends = true;
        taken |= ergo_place_words(q->mentions.items[next - options].place);
        total += next->probability;
        most = most > 0 ? most : total;
    }
}

/* Eq. 2 and 9, between each pair. */
static bool is_beaten(const ergo_prior *prior, const option *options, const option *own)
{
    for (const option *rival = options; rival < options + ERGO_MAX_MENTIONS; rival++) {
        if (rival == own || !rival->contends)
            continue;
        const double wins = (double)prior->wins[rival->kind][own->kind];
        const double all = wins + (double)prior->wins[own->kind][rival->kind];
        if (all >= prior->least && 2 * wins > all && wins >= prior->threshold * all)
            return true;
    }
    return false;
}

uint64_t ergo_prior_choose(const ergo_prior *prior, const ergo_question *q, const ergo_state *state,
                           const ergo_actions *actions, ergo_judgement *verdicts)
{
    /* With these, names are not interchangeable. After a comma, "has" is only a further branch. */
    const ergo_word_set *cues = q->cues.of;
    if (cues[ERGO_CUE_NEGATION] | cues[ERGO_CUE_EITHER] | cues[ERGO_CUE_THAN] |
        (cues[ERGO_CUE_VERIFY] &
         ~(ergo_words_of(q, ERGO_WORD_OPENS_CONDITION) & ~(ergo_word_set)1)))
        return 0;
    option options[ERGO_MAX_MENTIONS] = {0};
    for (size_t a = 0; a < actions->count; a++) {
        option *own = option_of(options, state, &actions->items[a]);
        if (!own)
            continue;
        own->likeliest = ERGO_MAX(own->likeliest, verdicts[a].probability);
        own->probability += verdicts[a].probability;
    }
    const float total = pick_contenders(q, options);
    /* A name that may go by several relations is as costly as the widest of them. */
    for (size_t a = 0, fan_out; a < actions->count; a++) {
        option *own = option_of(options, state, &actions->items[a]);
        if (own && own->contends && verdicts[a].probability >= least_of_own * own->likeliest) {
            const uint32_t kind = ergo_step_kind(q, state, &actions->items[a], &fan_out);
            own->kind = ERGO_MAX(own->kind, kind);
        }
    }
    uint64_t winners = 0;
    float kept = 0;
    bool decides = false;
    for (size_t i = 0; i < ERGO_MAX_MENTIONS; i++) {
        const bool wins = options[i].contends && !is_beaten(prior, options, &options[i]);
        decides |= options[i].contends && !wins;
        winners |= (uint64_t)wins << i;
        kept += wins ? options[i].probability : 0;
    }
    if (!decides || !winners)
        return 0;
    for (size_t a = 0; a < actions->count; a++) {
        const option *own = option_of(options, state, &actions->items[a]);
        if (own && own->contends)
            verdicts[a].probability *= winners >> (own - options) & 1 ? total / kept : 0;
    }
    return winners;
}
