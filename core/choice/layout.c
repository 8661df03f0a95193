#include "core/choice/layout.h"

#include <string.h>

#include "core/base/utf8.h"

/* No more of a field than this is tokenised: it is far past what the token limit admits. */
enum { MAX_FIELD_BYTES = 64 << 10 };

typedef struct {
    const char *text, *pointer;
    size_t size;
    bool clipped;
    ergo_tokens tokens;
} field;

static ergo_status read_field(ergo_arena *arena, const ergo_tokenizer *tokenizer, const char *text,
                              const char *pointer, bool is_passage, field *out, ergo_error *err)
{
    *out = (field){.text = text, .pointer = pointer, .size = ergo_utf8_clip(text, MAX_FIELD_BYTES)};
    out->clipped = text[out->size] != '\0';
    ERGO_TRY(ergo_tokenize(tokenizer, arena, text, out->size, !is_passage, &out->tokens, err));
    if (!is_passage && (ergo_is_blank(text) || !out->tokens.count))
        return ergo_fail_at(err, ERGO_INVALID, pointer, "%s is blank; it needs some text",
                            pointer + 1);
    return ERGO_OK;
}

/* Cut the passage if that is allowed and enough; else blame the largest field. */
static ergo_status fit(field *context, const field *question, const field *option, size_t framing,
                       size_t max_tokens, bool truncate, bool *truncated, ergo_error *err)
{
    const size_t rest = framing + question->tokens.count + option->tokens.count;
    const size_t total = rest + context->tokens.count;
    const bool rest_fits = rest <= max_tokens && !question->clipped && !option->clipped;
    if (rest_fits && total <= max_tokens && !context->clipped)
        return ERGO_OK;
    if (rest_fits && truncate) {
        context->tokens.count = ERGO_MIN(context->tokens.count, max_tokens - rest);
        const size_t kept = context->tokens.count;
        context->size =
            kept ? ergo_utf8_clip(context->text, context->tokens.items[kept - 1].end) : 0;
        *truncated = true;
        return ERGO_OK;
    }
    const field *largest =
        option->clipped || option->tokens.count > question->tokens.count ? option : question;
    const field *blamed = rest_fits ? context : largest;
    return ergo_fail_at(err, ERGO_TOO_LONG, blamed->pointer,
                        "context, question and the longest option have %s%zu tokens; the limit is "
                        "%zu. Shorten %s%s",
                        blamed->clipped ? "more than " : "", total, max_tokens, blamed->pointer + 1,
                        rest_fits ? ", or send \"truncate\": true to cut its end" : "");
}

static void add_token(ergo_arena *arena, ergo_choice_layout *out, uint32_t id, uint32_t position,
                      uint32_t type)
{
    ERGO_PUSH(arena, &out->ids, id);
    ERGO_PUSH(arena, &out->positions, position);
    ERGO_PUSH(arena, &out->types, type);
}

static ergo_range add_field(ergo_arena *arena, ergo_choice_layout *out, const field *from,
                            uint32_t position, uint32_t type)
{
    const ergo_range range = {(uint32_t)out->ids.count, (uint32_t)from->tokens.count};
    for (uint32_t i = 0; i < range.count; i++)
        add_token(arena, out, from->tokens.items[i].id, position + i, type);
    return range;
}

/* The tokens that overlap each unit; one that straddles two units goes to the first. */
static ergo_range *map_units(ergo_arena *arena, const ergo_unit_graph *graph, const field *context,
                             const field *option)
{
    ergo_range *ranges = ERGO_NEW(arena, ergo_range, graph->units.count);
    uint32_t next[2] = {0, 0};
    for (size_t u = 0; ranges && u < graph->units.count; u++) {
        const ergo_unit *unit = &graph->units.items[u];
        const ergo_tokens *tokens = unit->in_option ? &option->tokens : &context->tokens;
        uint32_t *at = &next[unit->in_option];
        while (*at < tokens->count && tokens->items[*at].end <= unit->start)
            ++*at;
        const uint32_t first = *at;
        while (*at < tokens->count && tokens->items[*at].start < unit->end)
            ++*at;
        const uint32_t base = 1 + (unit->in_option ? (uint32_t)context->tokens.count : 0);
        ranges[u] = (ergo_range){base + first, *at - first};
    }
    return ranges;
}

static ergo_status add_option(ergo_arena *arena, const ergo_framing *framing, const field *context,
                              const ergo_analysis *passage, const field *option, float delta,
                              ergo_choice_layout *out, ergo_error *err)
{
    ergo_option_layout *layout = &out->options[out->n_options++];
    const uint32_t n = (uint32_t)option->tokens.count;
    layout->tokens = (ergo_range){(uint32_t)out->ids.count, n + 2};
    add_token(arena, out, framing->cls, 0, 0);
    add_field(arena, out, option, out->n_prefix, framing->second_type);
    add_token(arena, out, framing->sep, out->n_prefix + n, framing->second_type);

    ergo_analysis alone;
    ERGO_TRY(ergo_analyze(arena, option->text, option->size, delta, &alone, err));
    ERGO_TRY(ergo_analysis_join(arena, passage, &alone, delta, &layout->analysis, err));
    for (int branch = 0; branch < ERGO_BRANCHES; branch++)
        layout->unit_tokens[branch] =
            map_units(arena, ergo_branch_graph(&layout->analysis, branch), context, option);
    return ergo_arena_check(arena, err);
}

ergo_status ergo_choice_lay_out(ergo_arena *arena, const ergo_tokenizer *tokenizer,
                                const ergo_choice_request *request, size_t max_tokens, float delta,
                                ergo_choice_layout *out, ergo_error *err)
{
    *out = (ergo_choice_layout){0};
    if (request->n_options < ERGO_MIN_OPTIONS || request->n_options > ERGO_MAX_OPTIONS)
        return ergo_fail_at(err, ERGO_INVALID, "/options", "options has %zu items; send %d to %d",
                            request->n_options, ERGO_MIN_OPTIONS, ERGO_MAX_OPTIONS);
    field context, question, options[ERGO_MAX_OPTIONS];
    const field *longest = options;
    ERGO_TRY(read_field(arena, tokenizer, request->context, "/context", true, &context, err));
    ERGO_TRY(read_field(arena, tokenizer, request->question, "/question", false, &question, err));
    for (size_t i = 0; i < request->n_options; i++) {
        ERGO_TRY(read_field(arena, tokenizer, request->options[i],
                            ergo_arena_format(arena, "/options/%zu", i), false, &options[i], err));
        if (options[i].clipped ||
            (!longest->clipped && options[i].tokens.count > longest->tokens.count))
            longest = &options[i];
    }
    const ergo_framing *framing = ergo_tokenizer_framing(tokenizer);
    ERGO_TRY(fit(&context, &question, longest, 3 + framing->pair_separators, max_tokens,
                 request->truncate, &out->truncated, err));

    add_token(arena, out, framing->cls, 0, 0);
    out->context = add_field(arena, out, &context, 1, 0);
    for (uint32_t i = 0; i < framing->pair_separators; i++)
        add_token(arena, out, framing->sep, (uint32_t)out->ids.count, 0);
    out->question =
        add_field(arena, out, &question, (uint32_t)out->ids.count, framing->second_type);
    out->n_prefix = (uint32_t)out->ids.count;

    ergo_analysis passage;
    ERGO_TRY(ergo_analyze(arena, context.text, context.size, delta, &passage, err));
    for (size_t i = 0; i < request->n_options; i++)
        ERGO_TRY(add_option(arena, framing, &context, &passage, &options[i], delta, out, err));
    return ERGO_OK;
}
