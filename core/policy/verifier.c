#include "core/policy/verifier.h"

#include <math.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/grammar/earlier.h"
#include "core/grammar/paraphrase.h"

enum { MAX_PHRASE_TOKENS = 96, MAX_SAMPLE_BYTES = 20 };

typedef struct {
    ergo_u32s ids, types, marks;
} texts;

static const char *sample_of(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g)
{
    if (g->made_by.op == ERGO_OP_VERIFY)
        return "yes or no";
    if (!g->members.count)
        return "nothing";
    if (ergo_subgraph_is_number(g))
        return "a number";
    const char *label = ergo_graph_term(q->graph, g->members.items[0]).label;
    return ergo_arena_format(arena, "%.*s%s", (int)ergo_utf8_clip(label, MAX_SAMPLE_BYTES), label,
                             g->members.count > 1 ? " etc" : "");
}

/* Whether the token is in a content word of `own` that resembles one of `others`. */
static bool is_shared(ergo_token token, const ergo_words *own, const ergo_words *others)
{
    for (size_t i = 0; i < own->count; i++) {
        const ergo_word *word = &own->items[i];
        if (word->start >= token.end || word->end <= token.start || ergo_is_stop_word(word->folded))
            continue;
        for (size_t o = 0; o < others->count; o++)
            if (ergo_resembles(word->folded, others->items[o].folded))
                return true;
    }
    return false;
}

static void add(ergo_arena *arena, texts *out, uint32_t id, uint32_t type, uint32_t mark)
{
    ERGO_PUSH(arena, &out->ids, id);
    ERGO_PUSH(arena, &out->types, type);
    ERGO_PUSH(arena, &out->marks, mark);
}

/* The earlier query's parts, each marked by whether the reading keeps it. */
static void add_earlier(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g,
                        texts *out)
{
    size_t at = q->tokens.count + 1;
    for (size_t i = 0; i < q->earlier.count; i++) {
        const ergo_subgraph *step = ergo_step_on_part(g, &q->earlier.parts[i]);
        const bool is_kept = step && step->made_by.variant != ERGO_DROP_CONDITION;
        for (; at < q->earlier.parts[i].place.end_token; at++)
            add(arena, out, q->ids.items[at], 0, ERGO_MARK_READING + (uint32_t)is_kept);
    }
}

static ergo_status add_pair(ergo_arena *arena, const ergo_tokenizer *tokenizer,
                            const ergo_question *q, const ergo_subgraph *g, texts *out,
                            ergo_error *err)
{
    const ergo_framing *framing = ergo_tokenizer_framing(tokenizer);
    const char *phrase = ergo_paraphrase(arena, q, g);
    const char *text =
        g->query ? phrase : ergo_arena_format(arena, "%s : %s", phrase, sample_of(arena, q, g));
    const ergo_words words = ergo_words_split(arena, text, strnlen(text, strlen(phrase)));
    ergo_tokens tokens = {0};
    ERGO_TRY(ergo_tokenize(tokenizer, arena, text, strlen(text), true, &tokens, err));
    add(arena, out, framing->cls, 0, ERGO_MARK_JUDGE);
    for (size_t i = 0; i < q->tokens.count; i++)
        add(arena, out, q->tokens.items[i].id, 0,
            is_shared(q->tokens.items[i], &q->words, &words) ? ERGO_MARK_MATCH : ERGO_MARK_NONE);
    add_earlier(arena, q, g, out);
    add(arena, out, framing->sep, 0, ERGO_MARK_JUDGE);
    for (size_t i = 0; i < ERGO_MIN(tokens.count, MAX_PHRASE_TOKENS); i++)
        add(arena, out, tokens.items[i].id, framing->second_type,
            ERGO_MARK_READING + (uint32_t)is_shared(tokens.items[i], &words, &q->words));
    add(arena, out, framing->sep, framing->second_type, ERGO_MARK_JUDGE);
    return ergo_arena_check(arena, err);
}

ergo_status ergo_verifier_prepare(const ergo_tokenizer *tokenizer, ergo_arena *arena,
                                  const ergo_question *q, const ergo_subgraph *const *readings,
                                  size_t count, ergo_encoder_job *out, ergo_error *err)
{
    const size_t longest = q->n_attended + MAX_PHRASE_TOKENS + 2;
    texts pairs = {0};
    ergo_u32s breaks = {0};
    for (size_t i = 0; i < count && pairs.ids.count + longest <= ERGO_MAX_READ_TOKENS; i++) {
        if (i)
            ERGO_PUSH(arena, &breaks, (uint32_t)pairs.ids.count);
        ERGO_TRY(add_pair(arena, tokenizer, q, readings[i], &pairs, err));
    }
    *out = (ergo_encoder_job){
        pairs.ids.count, pairs.ids.items, pairs.types.items, pairs.marks.items, NULL,
        breaks.items,    breaks.count};
    return ergo_arena_check(arena, err);
}

float ergo_verifier_logit(const ergo_policy *policy, ergo_arena *arena, const ergo_question *q,
                          const ergo_encoder_job *job, size_t index)
{
    const size_t wide = policy->judge_in.inputs / 2, length = q->tokens.count;
    const float *states = job->states + (index ? job->breaks[index - 1] : 0) * wide;
    float *pooled = ERGO_NEW(arena, float, 2 * wide), hidden[ERGO_MAX_POLICY_WIDTH], logit;
    if (!pooled)
        return NAN;
    memcpy(pooled, states, wide * sizeof *pooled);
    for (size_t at = wide; at < (length + 1) * wide; at++)
        pooled[wide + at % wide] += states[at] / (float)length;
    ergo_dense_apply(&policy->judge_in, pooled, hidden);
    for (size_t h = 0; h < policy->width; h++)
        hidden[h] = fmaxf(hidden[h], 0);
    ergo_dense_apply(&policy->judge_out, hidden, &logit);
    return logit;
}
