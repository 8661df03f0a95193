#include "core/english/phrases.h"

#include <string.h>

#include "core/english/lexicon.h"
#include "core/english/nouns.h"

#define FORMAT(...) ergo_arena_format(arena, __VA_ARGS__)

static bool ends_in(const char *word, const char *ending)
{
    const size_t size = strlen(word), tail = strlen(ending);
    return size > tail && strcmp(word + size - tail, ending) == 0;
}

static const char *first_word(ergo_arena *arena, const char *text)
{
    return ergo_arena_text(arena, text, strcspn(text, " "));
}

ergo_phrase ergo_phrase_read(ergo_arena *arena, const char *label)
{
    if (ergo_word_is(first_word(arena, label), ERGO_WORD_LABEL_AUXILIARY) && strchr(label, ' '))
        label = strchr(label, ' ') + 1;
    const char *space = strrchr(label, ' '), *first = first_word(arena, label);
    ergo_phrase p = {ERGO_NOUN_PHRASE, label,
                     ergo_arena_text(arena, label, space ? (size_t)(space - label) : 0),
                     space ? space + 1 : label};
    if (ergo_word_is(p.last, ERGO_WORD_LABEL_PREPOSITION))
        p.shape = ends_in(first, "s") ? ERGO_VERB_PHRASE : ERGO_PASSIVE_PHRASE;
    else if (!ergo_word_is(p.last, ERGO_WORD_NOUN_IN_ED) &&
             (ends_in(p.last, "ed") || ergo_word_is(p.last, ERGO_WORD_LABEL_PARTICIPLE)))
        p.shape = !space                ? ERGO_VERB_PHRASE
                  : strchr(p.head, ' ') ? ERGO_NOUN_PHRASE
                                        : ERGO_PARTICIPLE_PHRASE;
    return p;
}

const char *ergo_phrase_noun(ergo_arena *arena, ergo_phrase p)
{
    return p.shape >= ERGO_PASSIVE_PHRASE ? FORMAT("\"%s\" value", p.text) : p.text;
}

const char *ergo_subject_predicate(ergo_arena *arena, ergo_phrase p, const char *object, bool many,
                                   bool is_set)
{
    if (p.shape == ERGO_VERB_PHRASE)
        return FORMAT("%s %s", p.text, object);
    if (p.shape == ERGO_PASSIVE_PHRASE)
        return FORMAT("%s %s %s", many ? "are" : "is", p.text, object);
    if (p.shape == ERGO_PARTICIPLE_PHRASE)
        return is_set ? FORMAT("%s %s", p.last, object)
                      : FORMAT("%s the %s %s", p.last, p.head, object);
    return FORMAT("%s %s as %s", many ? "have" : "has", object, p.text);
}

const char *ergo_object_predicate(ergo_arena *arena, ergo_phrase p, const char *subject, bool many,
                                  bool many_subjects)
{
    if (p.shape == ERGO_VERB_PHRASE)
        return FORMAT("is it that %s %s", subject, p.text);
    if (p.shape == ERGO_PASSIVE_PHRASE)
        return FORMAT("%s %s %s", many_subjects ? "are" : "is", subject, p.text);
    const char *be = many ? "are" : "is";
    if (p.shape == ERGO_PARTICIPLE_PHRASE)
        return FORMAT("%s the %s %s by %s", be, many ? ergo_plural(arena, p.head) : p.head, p.last,
                      subject);
    return FORMAT("%s the %s of %s", be, many ? ergo_plural(arena, p.text) : p.text, subject);
}

const char *ergo_join_list(ergo_arena *arena, const char *const *items, size_t count,
                           const char *joint)
{
    ergo_chars text = {0};
    for (size_t i = 0; i < count; i++) {
        ergo_chars_put(arena, &text, !i ? "" : i + 1 == count ? joint : ", ");
        ergo_chars_put(arena, &text, items[i]);
    }
    return ergo_chars_text(&text);
}

const char *ergo_ordinal_text(ergo_arena *arena, size_t place)
{
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    size_t rank = 0;
    for (ergo_listed_word word = {0}; ergo_next_word(ERGO_WORD_ORDINAL, &word);)
        if (++rank == place)
            return ergo_arena_text(arena, word.text, word.size);
    return FORMAT("%zu%s", place, endings[place % 10 < 4 && place / 10 % 10 != 1 ? place % 10 : 0]);
}
