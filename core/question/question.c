#include "core/question/question.h"

#include <string.h>
#include <time.h>

#include "core/base/utf8.h"
#include "core/question/cues.h"
#include "core/question/follow_up.h"
#include "core/question/kindred.h"
#include "core/question/label_targets.h"
#include "core/question/mentions.h"
#include "core/question/numbers.h"
#include "core/question/quotations.h"
#include "core/question/required.h"
#include "core/question/shown_labels.h"
#include "core/question/taught_words.h"
#include "core/store/calendar.h"

enum {
    MAX_QUESTION_BYTES = 16 << 10,
    MAX_LABEL_TOKENS = 7,
    MAX_LABEL_BYTES = 256,
    MAX_PART_TOKENS = 24
};

const char *ergo_place_text(ergo_arena *arena, const ergo_question *q, ergo_place place)
{
    const uint32_t start = q->words.items[place.first].start;
    return ergo_arena_text(arena, q->request.question + start,
                           q->words.items[place.end - 1].end - start);
}

ergo_word_set ergo_words_of(const ergo_question *q, ergo_word_class class)
{
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++)
        if (ergo_says_any(q, i, class))
            found |= ergo_word_span(i, i + 1);
    return found;
}

ergo_word_set ergo_occurrences(const ergo_question *q, const char *word)
{
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++)
        if (ergo_says(q, i, word))
            found |= ergo_word_span(i, i + 1);
    return found;
}

ergo_word_set ergo_linkable_words(const ergo_question *q)
{
    ergo_word_set words = 0;
    for (size_t i = 0; i < q->mentions.count; i++)
        words |= ergo_place_words(q->mentions.items[i].place);
    for (size_t i = 0; i < q->numbers.count; i++)
        words |= ergo_place_words(q->numbers.items[i].place);
    for (size_t i = 0; i < q->pieces.count; i++)
        words |= ergo_place_words(q->pieces.items[i].place);
    return words;
}

bool ergo_label_has(const ergo_label *label, ergo_word_class class)
{
    ERGO_EACH (word, label->caption.words)
        if (ergo_word_is(word->folded, class))
            return true;
    return false;
}

ergo_word_set ergo_matched_words(const ergo_label *labels, size_t count)
{
    ergo_word_set words = 0;
    for (size_t i = 0; i < count; i++)
        words |= labels[i].matches;
    return words;
}

static ergo_status split(ergo_arena *arena, const ergo_tokenizer *tokenizer, ergo_question *q,
                         ergo_error *err)
{
    const char *text = q->request.question;
    const size_t size = ergo_utf8_clip(text, MAX_QUESTION_BYTES);
    ERGO_TRY(ergo_tokenize(tokenizer, arena, text, size, false, &q->tokens, err));
    q->words = ergo_words_split(arena, text, size);
    ERGO_TRY(ergo_arena_check(arena, err));
    const size_t count = ERGO_MAX(q->tokens.count, q->words.count);
    if (text[size])
        return ergo_fail_at(
            err, ERGO_TOO_LONG, "/question",
            "question has more than %zu tokens, in %zu bytes; the limit is %d tokens", count,
            strlen(text), ERGO_MAX_QUESTION_TOKENS);
    if (count > ERGO_MAX_QUESTION_TOKENS)
        return ergo_fail_at(err, ERGO_TOO_LONG, "/question",
                            "question has %zu tokens; the limit is %d", count,
                            ERGO_MAX_QUESTION_TOKENS);
    if (!q->words.count || !q->tokens.count)
        return ergo_fail_at(err, ERGO_INVALID, "/question", "question has no words; it needs some");
    return ERGO_OK;
}

/* Find the place's tokens in the encoder's input. It always gets at least one. */
static void locate(const ergo_question *q, ergo_place *place)
{
    const uint32_t start = q->words.items[place->first].start,
                   end = q->words.items[place->end - 1].end;
    uint32_t at = 0;
    while (at + 1 < q->tokens.count && q->tokens.items[at].end <= start)
        at++;
    place->first_token = ++at;
    while (at < q->tokens.count && q->tokens.items[at].start < end)
        at++;
    place->end_token = at + 1;
}

static void add_token(ergo_arena *arena, ergo_question *q, uint32_t id, uint32_t type,
                      uint32_t mark)
{
    ERGO_PUSH(arena, &q->ids, id);
    ERGO_PUSH(arena, &q->types, type);
    ERGO_PUSH(arena, &q->marks, mark);
}

static void mark(ergo_question *q, ergo_place *place, uint32_t with)
{
    locate(q, place);
    for (uint32_t i = place->first_token; i < place->end_token && i < q->marks.count; i++)
        q->marks.items[i] = ERGO_MAX(q->marks.items[i], with);
}

static uint32_t relation_mark(const ergo_question *q, const ergo_label *label)
{
    const ergo_relation *relation = &q->graph->relations.items[label->index];
    if (!relation->ordered)
        return ERGO_MARK_RELATION;
    return relation->temporal ? ERGO_MARK_TIME : ERGO_MARK_AMOUNT;
}

/* Columns of one name in several tables are read once. Their classes tell them apart. */
static bool share_tokens(const ergo_question *q, ergo_label *label)
{
    for (const ergo_label *earlier = q->relations.items; earlier < label; earlier++)
        if (strcmp(earlier->caption.label, label->caption.label) == 0 &&
            relation_mark(q, earlier) == relation_mark(q, label)) {
            label->first_token = earlier->first_token;
            label->end_token = earlier->end_token;
            return true;
        }
    return false;
}

static ergo_status add_label(ergo_arena *arena, const ergo_tokenizer *tokenizer, ergo_question *q,
                             ergo_label *label, uint32_t kind, ergo_error *err)
{
    const size_t room =
        (ERGO_MAX_READ_TOKENS - 2 - q->n_attended) / (q->relations.count + q->classes.count);
    const char *text = label->caption.label;
    ergo_tokens tokens = {0};
    ERGO_TRY(ergo_tokenize(tokenizer, arena, text, ergo_utf8_clip(text, MAX_LABEL_BYTES), true,
                           &tokens, err));
    tokens.count = ERGO_MIN(tokens.count, ERGO_MIN(room - 1, MAX_LABEL_TOKENS));
    ERGO_TRY(ergo_tokenize(tokenizer, arena, ";", 1, false, &tokens, err));
    label->first_token = (uint32_t)q->ids.count;
    for (size_t i = 0; i < tokens.count; i++)
        add_token(arena, q, tokens.items[i].id, ergo_tokenizer_framing(tokenizer)->second_type,
                  kind + (label->matches != 0));
    label->end_token = (uint32_t)q->ids.count - (tokens.count > 1); /* Without the separator. */
    return ERGO_OK;
}

/* Each part has an equal share of the room that is left, at most. */
static ergo_status add_part(ergo_arena *arena, const ergo_tokenizer *tokenizer, ergo_question *q,
                            size_t index, ergo_error *err)
{
    ergo_part *part = &q->earlier.parts[index];
    const size_t room = (ERGO_MAX_EARLIER_TOKENS - (q->ids.count - 1 - q->tokens.count)) /
                        (q->earlier.count - index);
    ergo_tokens tokens = {0};
    ERGO_TRY(ergo_tokenize(tokenizer, arena, part->text,
                           ergo_utf8_clip(part->text, MAX_LABEL_BYTES), true, &tokens, err));
    tokens.count = ERGO_MIN(tokens.count, ERGO_MIN(room - 1, MAX_PART_TOKENS));
    ERGO_TRY(ergo_tokenize(tokenizer, arena, ";", 1, false, &tokens, err));
    part->place.first_token = (uint32_t)q->ids.count;
    for (size_t i = 0; i < tokens.count; i++)
        add_token(arena, q, tokens.items[i].id, 0, ERGO_MARK_READING + (part->matches != 0));
    part->place.end_token = (uint32_t)q->ids.count;
    return ERGO_OK;
}

static void mark_words(ergo_question *q)
{
    const ergo_word_set in_labels = ergo_matched_words(q->relations.items, q->relations.count) |
                                    ergo_matched_words(q->classes.items, q->classes.count);
    for (uint32_t i = 0; i < q->words.count; i++) {
        ergo_place place = {.first = i, .end = i + 1};
        mark(q, &place, ergo_word_set_has(in_labels, i) ? ERGO_MARK_MATCH : ERGO_MARK_NONE);
    }
    for (size_t i = 0; i < q->numbers.count; i++)
        mark(q, &q->numbers.items[i].place, ERGO_MARK_NUMBER);
    for (size_t i = 0; i < q->pieces.count; i++)
        locate(q, &q->pieces.items[i].place);
    for (size_t i = 0; i < q->mentions.count; i++) {
        ergo_place *place = &q->mentions.items[i].place;
        if (q->mentions.items[i].candidates.items->fit == ERGO_KINDRED)
            locate(q, place);
        else
            mark(q, place,
                 ergo_place_words(*place) & q->names ? ERGO_MARK_NAME : ERGO_MARK_MENTION);
    }
}

ergo_status ergo_question_read(ergo_arena *arena, const ergo_tokenizer *tokenizer,
                               const ergo_graph *graph, const ergo_question_request *request,
                               const ergo_showing *showing, ergo_question *q, ergo_error *err)
{
    const ergo_showing usual = {ERGO_SHOWN_RELATIONS, .classes = ERGO_SHOWN_CLASSES};
    showing = showing ? showing : &usual;
    *q = (ergo_question){.graph = graph, .request = *request};
    if (q->request.today.kind != ERGO_DATE)
        q->request.today = ergo_date_truncate(ergo_value_of(ERGO_DATE, time(NULL)), ERGO_DAY);
    if (request->earlier)
        q->earlier = *request->earlier;
    ERGO_TRY(split(arena, tokenizer, q, err));
    ergo_find_quotes(arena, q);
    ERGO_TRY(ergo_link_mentions(arena, q, err));
    ergo_hide_values(q, showing);
    ergo_find_numbers(arena, q);
    ergo_find_cues(q);
    ergo_find_pieces(arena, q);
    ergo_link_earlier(arena, q);
    ergo_choose_labels(arena, q, showing);
    ergo_prefer_defined_terms(arena, q);
    ergo_find_label_targets(arena, q);
    ergo_find_required(q);
    if (request->links_kindred)
        ergo_link_kindred(arena, q);

    const ergo_framing *framing = ergo_tokenizer_framing(tokenizer);
    add_token(arena, q, framing->cls, 0, ERGO_MARK_NONE);
    for (size_t i = 0; i < q->tokens.count; i++)
        add_token(arena, q, q->tokens.items[i].id, 0, ERGO_MARK_NONE);
    if (q->earlier.count)
        add_token(arena, q, framing->sep, 0, ERGO_MARK_READING);
    for (size_t i = 0; i < q->earlier.count; i++)
        ERGO_TRY(add_part(arena, tokenizer, q, i, err));
    q->n_attended = q->ids.count;
    add_token(arena, q, framing->sep, 0, ERGO_MARK_NONE);
    for (size_t i = 0; i < q->relations.count; i++) {
        ergo_label *label = &q->relations.items[i];
        if (!share_tokens(q, label))
            ERGO_TRY(add_label(arena, tokenizer, q, label, relation_mark(q, label), err));
    }
    for (size_t i = 0; i < q->classes.count; i++)
        ERGO_TRY(add_label(arena, tokenizer, q, &q->classes.items[i], ERGO_MARK_CLASS, err));
    add_token(arena, q, framing->sep, framing->second_type, ERGO_MARK_NONE);
    mark_words(q);
    ergo_add_earlier_numbers(arena, q);
    return ergo_arena_check(arena, err);
}
