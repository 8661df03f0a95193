#include "core/ask/live_names.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/english/other_names.h"

static void seek_word(ergo_arena *arena, ergo_sought_word word, ergo_sought *sought)
{
    ERGO_EACH (it, sought->words)
        if (ergo_word_equals(it->folded, word.folded)) {
            it->is_known &= word.is_known;
            it->is_name |= word.is_name;
            return;
        }
    ERGO_PUSH(arena, &sought->words, word);
}

static void seek_text(ergo_arena *arena, const char *text, bool is_known, ergo_sought *sought)
{
    const ergo_words words = ergo_content_words(arena, text);
    ERGO_EACH (it, words)
        seek_word(arena, (ergo_sought_word){it->folded, it->folded, is_known, true}, sought);
}

/* The words that are part of a whole name. A name that was found by another of its spellings may
 * have namesakes under that one. */
static ergo_word_set seek_mentions(ergo_arena *arena, const ergo_question *q, ergo_sought *sought)
{
    ergo_word_set known = 0;
    ERGO_EACH (mention, q->mentions) {
        const ergo_candidate best = mention->candidates.items[0];
        known |= best.fit <= ERGO_VARIANT ? ergo_place_words(mention->place) : 0;
        if (best.fit == ERGO_VARIANT || best.fit == ERGO_MISSPELT)
            seek_text(arena, ergo_graph_term(q->graph, best.term).label, true, sought);
        ERGO_EACH (it, mention->candidates) {
            const char *id = ergo_graph_term(q->graph, it->term).id;
            if (id)
                ergo_names_add(arena, &sought->ids, id, strlen(id));
        }
    }
    return known;
}

/* The words that have a use of their own in a question. */
static ergo_word_set used_words(const ergo_question *q)
{
    ergo_word_set used = ~q->content | ergo_words_of(q, ERGO_WORD_REQUEST) |
                         ergo_matched_words(q->relations.items, q->relations.count) |
                         ergo_matched_words(q->classes.items, q->classes.count) |
                         ergo_ranking_words(&q->cues) | q->cues.more | q->cues.less;
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        used |= q->cues.of[cue];
    ERGO_EACH (it, q->relations)
        used |= it->alias_matches;
    ERGO_EACH (it, q->numbers)
        used |= it->hint_words;
    return used;
}

/* A row with no name is called after its table and its key: "order 10248". */
static void seek_numbered(ergo_arena *arena, const ergo_question *q, size_t i, ergo_sought *sought)
{
    ERGO_EACH (class, q->classes)
        if (i && ergo_word_set_has(class->matches, i - 1)) {
            const char *id =
                ergo_arena_format(arena, "%s/%s", class->caption.id, q->words.items[i].folded);
            ergo_names_add(arena, &sought->ids, id, strlen(id));
        }
}

void ergo_seek_names(ergo_arena *arena, const ergo_question *q, const ergo_pin *pins, size_t n_pins,
                     ergo_sought *sought)
{
    const ergo_word_set named = seek_mentions(arena, q, sought), used = used_words(q);
    ergo_word_set numbers = 0;
    ERGO_EACH (it, q->numbers)
        numbers |= ergo_place_words(it->place);
    for (size_t i = 0; i < q->words.count; i++) {
        const ergo_word *it = &q->words.items[i];
        const bool is_name = ergo_word_set_has(q->names, i);
        const bool is_known = ergo_word_set_has(named | numbers, i);
        const bool is_named = ergo_word_set_has(named, i) && !ergo_is_stop_word(it->folded);
        const char *typed =
            ergo_arena_text(arena, q->request.question + it->start, it->end - it->start);
        if (is_name || is_named || !ergo_word_set_has(used, i))
            seek_word(arena, (ergo_sought_word){it->folded, typed, is_known, is_name}, sought);
        else
            ERGO_PUSH(arena, &sought->other_words, it->folded);
        if (ergo_word_set_has(numbers, i))
            seek_numbered(arena, q, i, sought);
        for (size_t count = 1; count <= 2 && i + count <= q->words.count; count++) {
            const char *others =
                ergo_is_stop_word(it->folded) && !is_name ? NULL : ergo_other_names(it, count);
            if (others)
                seek_text(arena, others, is_known, sought);
        }
    }
    for (const ergo_pin *pin = pins; pin < pins + n_pins; pin++) {
        const char *key;
        if (ergo_live_table_of(q->graph->catalogue, pin->id, &key))
            ergo_names_add(arena, &sought->ids, pin->id, strlen(pin->id));
        else
            seek_text(arena, ergo_arena_text(arena, pin->id, ergo_utf8_clip(pin->id, UINT8_MAX)),
                      false, sought);
    }
}
