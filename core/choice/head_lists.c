#include "core/choice/head_lists.h"

#include <string.h>

enum { OPTION_STEP = 4, UNIT_STEP = 128, TOKEN_STEP = 256 };

/* Without the closing separator. */
static uint32_t token_count(const ergo_head_option *option)
{
    return option->question->context.count + option->layout->tokens.count - 1;
}

static uint32_t unit_count(const ergo_head_option *option, int branch)
{
    return (uint32_t)ergo_branch_graph(&option->layout->analysis, branch)->units.count;
}

/* The largest option fits alone, and a full batch of four-option questions is one group. */
ergo_head_load ergo_head_limits(size_t max_batch_tokens)
{
    const size_t most = ERGO_MAX_CHOICE_TOKENS, rows = ERGO_MAX(4 * max_batch_tokens, most);
    const size_t cells = ERGO_MAX(32 * rows, most * most);
    return (ergo_head_load){rows / 8, rows, rows, cells, {rows, rows}, {cells, cells}};
}

ergo_head_load ergo_head_pad(const ergo_device *device, const ergo_head_load *load)
{
    ergo_head_load padded = *load;
    if (!ergo_device_is_gpu(device))
        return padded;
    /* The three small counts share one size, so that single questions come in few shapes. */
    size_t units = ERGO_MAX(load->units[ERGO_LOGICAL], load->units[ERGO_SYNTAX]);
    units = ergo_device_pad(device, ERGO_MAX(units, load->question_tokens), UNIT_STEP);
    padded.units[ERGO_LOGICAL] = padded.units[ERGO_SYNTAX] = padded.question_tokens = units;
    padded.options = ergo_device_pad(device, load->options, OPTION_STEP);
    padded.tokens = ergo_device_pad(device, load->tokens, TOKEN_STEP);
    return padded;
}

size_t ergo_head_cells(const ergo_head_load *load)
{
    return load->cells[ERGO_LOGICAL] + load->cells[ERGO_SYNTAX] + load->question_cells;
}

size_t ergo_head_list_bytes(const ergo_head_load *padded)
{
    size_t bytes =
        padded->options * (sizeof(uint32_t) + 4 * sizeof(ergo_span) + sizeof(ergo_segment)) +
        (padded->tokens + padded->question_tokens) * sizeof(uint32_t);
    for (int b = 0; b < ERGO_BRANCHES; b++)
        bytes += padded->units[b] * (sizeof(ergo_span) + sizeof(uint32_t)) +
                 padded->tokens * sizeof(uint32_t) + padded->options * sizeof(ergo_segment) +
                 padded->cells[b] * sizeof(float);
    return bytes;
}

static void add_load(ergo_head_load *load, const ergo_head_option *option)
{
    const size_t tokens = token_count(option), asked = option->question->question.count;
    load->options++;
    load->tokens += tokens;
    load->question_tokens += asked;
    load->question_cells += asked * tokens;
    for (int b = 0; b < ERGO_BRANCHES; b++) {
        const size_t units = unit_count(option, b);
        load->units[b] += units;
        load->cells[b] += units * units;
    }
}

bool ergo_head_admit(ergo_head_load *load, const ergo_head_option *option,
                     const ergo_head_load *limits)
{
    ergo_head_load next = *load;
    add_load(&next, option);
    bool fits = next.options <= limits->options && next.tokens <= limits->tokens &&
                next.question_tokens <= limits->question_tokens &&
                next.question_cells <= limits->question_cells;
    for (int b = 0; b < ERGO_BRANCHES; b++)
        fits = fits && next.units[b] <= limits->units[b] && next.cells[b] <= limits->cells[b];
    if (fits)
        *load = next;
    return fits;
}

static ergo_head_lists take_lists(ergo_lists *mirror, const ergo_head_load *load,
                                  ergo_head_load padded)
{
#define ROWS(of) ERGO_LIST_ROWS(mirror, load->of, padded.of)
#define LIST(type, of) ERGO_LIST_PADDED(mirror, type, load->of, padded.of)
    ergo_head_lists lists = {.padded = padded, .n_cells = ergo_head_cells(load)};
    mirror->used = 0;
    lists.token_rows = ROWS(tokens);
    lists.question_rows = ROWS(question_tokens);
    lists.summaries = ROWS(options);
    lists.words = LIST(ergo_span, options);
    lists.passages = LIST(ergo_span, options);
    lists.option_words = LIST(ergo_span, options);
    lists.questions = LIST(ergo_span, options);
    lists.question_segments = LIST(ergo_segment, options);
    for (int b = 0; b < ERGO_BRANCHES; b++) {
        struct ergo_branch_lists *branch = &lists.branches[b];
        branch->members = LIST(ergo_span, units[b]);
        branch->positions = LIST(uint32_t, units[b]);
        branch->token_units = ROWS(tokens);
        branch->segments = LIST(ergo_segment, options);
    }
    lists.bias = ERGO_LIST_PADDED(mirror, float, 0, lists.n_cells - load->question_cells);
    return lists;
#undef ROWS
#undef LIST
}

static void count_from(uint32_t *list, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        list[i] = first + i;
}

/* `before` is the load of the options before this one, and so says where its parts start. */
static void list_tokens(ergo_head_lists *lists, const ergo_head_option *option,
                        const ergo_head_load *before)
{
    const ergo_range passage = option->question->context, asked = option->question->question;
    const uint32_t first = (uint32_t)before->tokens, count = token_count(option);
    const size_t i = before->options;
    lists->summaries[i] = first;
    lists->words[i] = (ergo_span){first + 1, count - 1};
    lists->passages[i] = (ergo_span){first + 1, passage.count};
    lists->option_words[i] = (ergo_span){first + 1 + passage.count, count - 1 - passage.count};
    lists->questions[i] = (ergo_span){(uint32_t)before->question_tokens, asked.count};
    lists->question_segments[i] = (ergo_segment){.queries = lists->questions[i],
                                                 .keys = {first, count},
                                                 .cells = (uint32_t)before->question_cells};
    lists->token_rows[first] = option->option_row;
    count_from(lists->token_rows + first + 1, option->prefix_row + passage.first, passage.count);
    count_from(lists->token_rows + lists->option_words[i].first, option->option_row + 1,
               lists->option_words[i].count);
    count_from(lists->question_rows + before->question_tokens, option->prefix_row + asked.first,
               asked.count);
}

static void list_branch(ergo_head_lists *whole, const ergo_head_option *option, int branch,
                        const ergo_head_load *before, size_t unit_positions)
{
    struct ergo_branch_lists *lists = &whole->branches[branch];
    const ergo_span units = {(uint32_t)before->units[branch], unit_count(option, branch)};
    lists->segments[before->options] =
        (ergo_segment){.queries = units, .keys = units, .cells = (uint32_t)before->cells[branch]};
    ergo_unit_graph_bias(ergo_branch_graph(&option->layout->analysis, branch),
                         whole->bias + before->cells[branch]);
    for (size_t t = 0; t < token_count(option); t++)
        lists->token_units[before->tokens + t] = ERGO_ZERO_ROW;
    for (uint32_t u = 0; u < units.count; u++) {
        const ergo_range own = option->layout->unit_tokens[branch][u];
        const ergo_span members = {(uint32_t)before->tokens + own.first, own.count};
        lists->members[units.first + u] = members;
        lists->positions[units.first + u] = ERGO_MIN(u, (uint32_t)unit_positions - 1);
        for (uint32_t t = 0; t < members.count; t++)
            lists->token_units[members.first + t] = units.first + u;
    }
}

ergo_head_lists ergo_head_make_lists(const ergo_device *device, ergo_lists *mirror, float *maps,
                                     const ergo_head_option *options, const ergo_head_load *load,
                                     size_t unit_positions)
{
    ergo_head_lists lists = take_lists(mirror, load, ergo_head_pad(device, load));
    lists.maps = maps;
    ergo_head_load before = {.cells[ERGO_SYNTAX] = load->cells[ERGO_LOGICAL],
                             .question_cells = lists.n_cells - load->question_cells};
    for (size_t i = 0; i < load->options; i++) {
        list_tokens(&lists, &options[i], &before);
        for (int b = 0; b < ERGO_BRANCHES; b++)
            list_branch(&lists, &options[i], b, &before, unit_positions);
        add_load(&before, &options[i]);
    }
    return lists;
}

/* Eq. 14's weights, summed over the question's tokens and each logical unit's, as shares. If no
 * unit has a token, they share equally. */
static void share_question_attention(const ergo_head_option *option, const ergo_segment *segment,
                                     const float *map)
{
    float *shares = option->result->question_attention;
    const uint32_t units = unit_count(option, ERGO_LOGICAL);
    double total = 0;
    for (uint32_t u = 0; u < units; u++) {
        const ergo_range members = option->layout->unit_tokens[ERGO_LOGICAL][u];
        double sum = 0;
        for (size_t q = 0; q < segment->queries.count; q++)
            for (size_t t = 0; t < members.count; t++)
                sum += (double)map[q * segment->keys.count + members.first + t];
        shares[u] = (float)sum;
        total += sum;
    }
    for (uint32_t u = 0; u < units; u++)
        shares[u] = (float)(total == 0 ? 1.0 / units : (double)shares[u] / total);
}

bool ergo_head_read_maps(const ergo_head_lists *lists, const ergo_head_option *options,
                         size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        const ergo_option_result *result = options[i].result;
        for (int b = 0; b < ERGO_BRANCHES; b++) {
            const struct ergo_branch_lists *branch = &lists->branches[b];
            const size_t units = unit_count(&options[i], b);
            memcpy(result->attention[b], lists->maps + branch->segments[i].cells,
                   units * units * sizeof(float));
            finite = finite && ergo_all_finite(result->attention[b], units * units);
        }
        const ergo_segment *segment = &lists->question_segments[i];
        share_question_attention(&options[i], segment, lists->maps + segment->cells);
        finite = finite &&
                 ergo_all_finite(result->question_attention, unit_count(&options[i], ERGO_LOGICAL));
    }
    return finite;
}
