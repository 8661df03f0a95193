#include "core/logic/today.h"

#include "core/english/words.h"
#include "core/logic/referents.h"
#include "core/logic/uses.h"

enum { LAST_WORKING_DAY = 5 };

static bool is_day(const char *lemma)
{
    return ergo_word_is(lemma, ERGO_WORD_WEEKDAY) || ergo_word_is(lemma, ERGO_WORD_PART_OF_WEEK);
}

static bool names_today(const ergo_sentence *text)
{
    return (text->count == 3 || (text->count == 4 && ergo_lexeme_is(&text->words[2], "a"))) &&
           ergo_word_within(text->words, 2, "it") &&
           ergo_phrase_within(text->words, 2, ERGO_WORD_BE_ONE) &&
           !ergo_word_within(text->words, 2, "was") && is_day(text->words[text->count - 1].text);
}

bool ergo_today_is_named(ergo_sentence *const *sentences, size_t count, size_t n_passage)
{
    bool named = false;
    for (size_t s = 0; s < count; s++) {
        const ergo_sentence *text = sentences[s];
        named |= names_today(text);
        for (size_t i = 0; s >= n_passage && i < text->count && !names_today(text); i++) {
            const char *lemma = ergo_likeliest_lemma(&text->words[i]);
            if (ergo_word_is(lemma, ERGO_WORD_TIME_NOUN) ||
                ergo_word_is(lemma, ERGO_WORD_OTHER_TIME))
                return false;
        }
    }
    return named;
}

static const ergo_formula *is_among(ergo_reader *reader, const ergo_chart_phrase *days)
{
    ergo_arena *arena = reader->arena;
    if (days->construction >= ERGO_JOIN_AND && days->construction <= ERGO_JOIN_COMMA &&
        days->construction != ERGO_JOIN_NOR) {
        const ergo_formula *first = is_among(reader, days->parts[0]),
                           *rest = is_among(reader, days->parts[1]);
        return first && rest ? ergo_join(arena, ERGO_OR, first, rest) : NULL;
    }
    const ergo_word_use *noun = ergo_use_as(&days->words[days->count - 1], ERGO_NOUN);
    if (!noun || !is_day(noun->lemma) ||
        days->count > 1u + ergo_starts_with(days, ERGO_WORD_ARTICLE))
        return NULL;
    ergo_referent *it = ergo_referent_fixed(reader, "it", false);
    return it ? ergo_atom(arena,
                          &(ergo_logic_frame){noun->lemma,
                                              ERGO_NOUN,
                                              ERGO_DOES,
                                              {{"object", it, true, ""}},
                                              1,
                                              .supposed = true,
                                              .auxiliary = "is",
                                              .verb = ergo_arena_format(arena, "a %s", noun->lemma),
                                              .base = ""})
              : NULL;
}

const ergo_formula *ergo_today_is(ergo_reader *reader, const char *preposition,
                                  const ergo_chart_phrase *days)
{
    return reader->today_is_named && !reader->asking && ergo_word_in(preposition, "on at")
               ? is_among(reader, days)
               : NULL;
}

bool ergo_days_differ(const char *a, const char *b)
{
    const long day = ergo_word_rank(a, ERGO_WORD_WEEKDAY);
    if (!day || ergo_word_is(b, ERGO_WORD_WEEKDAY))
        return day && strcmp(a, b) != 0;
    return strcmp(b, day > LAST_WORKING_DAY ? "weekday" : "weekend") == 0;
}
