#include "core/logic/sentences.h"

#include "core/base/utf8.h"
#include "core/english/words.h"
#include "core/logic/numerals.h"
#include "core/logic/uses.h"

enum { MAX_PHRASE_WORDS = 7, MAX_PHRASE_BYTES = 64 };

typedef ERGO_VEC(ergo_lexeme) lexemes;

static const struct {
    const char *written, *first, *second;
} contractions[] = {
#include "core/english/lexicon/contractions.def"
};

static const struct {
    int32_t c;
    const char *text; /* NULL for a mark that means nothing here. */
} marks[] = {
    {'(', ","},   {')', ","},     {0x2014, ","},  {0x2013, "-"},     {'&', "and"},
    {'"', NULL},  {0x201C, NULL}, {0x201D, NULL}, {0x2018, NULL},    {0x2019, NULL},
    {'\'', NULL}, {'*', NULL},    {0x2022, "-"},  {0xB0, "degrees"}, {0xFEFF, NULL},
};

static void add(ergo_arena *arena, lexemes *out, const char *text, const char *written,
                const ergo_word *place)
{
    ERGO_PUSH(arena, out,
              (ergo_lexeme){.text = text,
                            .written = written,
                            .start = place->start,
                            .end = place->end,
                            .capital = place->capital});
}

static void add_word(ergo_arena *arena, lexemes *out, const char *source, const ergo_word *word)
{
    const char *written = ergo_arena_text(arena, source + word->start, word->end - word->start);
    const size_t size = strlen(word->folded);
    for (size_t i = 0; i < ERGO_COUNT(contractions); i++) {
        const char *first = contractions[i].first, *second = contractions[i].second;
        const size_t cut = strlen(contractions[i].written);
        if ((first ? size != cut : size <= cut) ||
            strcmp(word->folded + size - cut, contractions[i].written) != 0)
            continue;
        first = first ? first : ergo_arena_text(arena, word->folded, size - cut);
        /* A name keeps its capital: "Ann" of "Ann's", with either apostrophe. */
        const bool keeps = *contractions[i].written == '\'';
        add(arena, out, first,
            keeps ? ergo_arena_text(arena, written, strcspn(written, "'\xE2")) : first, word);
        add(arena, out, second, second, &(ergo_word){.start = word->end, .end = word->end});
        return;
    }
    add(arena, out, word->folded, written, word);
}

static void add_marks(ergo_arena *arena, lexemes *out, const char *source, size_t at, size_t end)
{
    const size_t first = at;
    while (at < end) {
        const size_t start = at;
        const int32_t c = ergo_utf8_next(source, end, &at);
        const char *text = ergo_arena_text(arena, source + start, at - start);
        for (size_t i = 0; i < ERGO_COUNT(marks); i++)
            text = marks[i].c == c ? marks[i].text : text;
        if ((c == '\'' || c == 0x2019) && start == first && start && source[start - 1] == 's' &&
            source[at] == ' ')
            text = "'s";
        if (text && (c == '\n' || !ergo_is_space(c)))
            add(arena, out, text, c == ')' ? ")" : text,
                &(ergo_word){.start = (uint32_t)start, .end = (uint32_t)at});
    }
}

static lexemes split_lexemes(ergo_arena *arena, const char *text)
{
    const size_t size = strlen(text);
    const ergo_words words = ergo_words_split(arena, text, size);
    lexemes out = {0};
    size_t at = 0;
    for (size_t i = 0; i < words.count; at = words.items[i++].end) {
        add_marks(arena, &out, text, at, words.items[i].start);
        add_word(arena, &out, text, &words.items[i]);
    }
    add_marks(arena, &out, text, at, size);
    return out;
}

static bool is_word(const ergo_lexeme *word)
{
    size_t at = 0;
    return ergo_is_alnum(ergo_utf8_next(word->text, strlen(word->text), &at));
}

/* The words in "1.", "(a)", "-" or "Rule 2:" at the start of a sentence. */
static size_t marker_size(const ergo_lexeme *words, size_t count)
{
    const size_t open = count && (ergo_lexeme_is(words, ",") || ergo_lexeme_is(words, "-"));
    if (count > open + 2 && strlen(words[open].text) <= 2 && is_word(&words[open])) {
        const bool bracket = *words[open + 1].written == ')';
        if (bracket || (ergo_is_digit(*words[open].text) && strchr(".,:", *words[open + 1].text)))
            return open + 2;
    }
    if (count > 2 && ergo_is_digit(*words->text) && strchr(words->text, '.') && words[1].capital)
        return 1;
    if (count > 2 && ergo_word_is(words->text, ERGO_WORD_OVER_PREMISES) &&
        ergo_lexeme_is(&words[1], ":"))
        return 2;
    if (count > 3 && ergo_is_digit(*words[1].text) && ergo_lexeme_is(&words[2], ":") &&
        (count < 4 || words[3].start > words[2].end))
        return 3;
    return open;
}

/* The point of "Mr." or "a.m.", or of the initial in "Ann T. Lee". */
static bool is_inner_point(const ergo_lexeme *words, size_t i, size_t count)
{
    if (!i || i + 1 == count || !ergo_lexeme_is(&words[i], "."))
        return false;
    const ergo_lexeme *before = &words[i - 1], *after = &words[i + 1];
    if (ergo_word_is(before->text, ERGO_WORD_ABBREVIATION) ||
        (is_word(after) && !after->capital && strlen(before->text) == 1 &&
         !ergo_is_digit(*before->text)))
        return true;
    return strlen(before->text) == 1 && after->capital && after->start == words[i].end;
}

static bool ends_sentence(const ergo_lexeme *words, size_t i, size_t count)
{
    if (strchr(".?!", *words[i].text))
        return !is_inner_point(words, i, count);
    if (!ergo_lexeme_is(&words[i], "\n") || i + 1 == count)
        return false;
    const ergo_lexeme *next = &words[i + 1];
    return ergo_lexeme_is(next, "\n") || marker_size(next, count - i - 1) ||
           (i && ergo_lexeme_is(&words[i - 1], ":")) ||
           (next->capital && ergo_word_is(next->text, ERGO_WORD_STRUCTURAL));
}

/* "full-time" is one word; "35-euro" and "second-tallest" are two. */
static bool joins_by_hyphen(const ergo_lexeme *before, const ergo_lexeme *after)
{
    if (ergo_is_digit(*before->text) && after->capital && !after->text[1])
        return true;
    if (ergo_is_numeral(before) || ergo_lexeme_is(after, "old"))
        return false;
    return !ergo_lexeme_is(after, "last") &&
           !(ergo_word_is(before->text, ERGO_WORD_ORDINAL) &&
             (ergo_word_is(after->text, ERGO_WORD_STRUCTURAL) || strstr(after->text, "est")));
}

/* Copy the words that count, and return their number. */
static size_t tidy(ergo_arena *arena, ergo_lexeme *words, size_t count)
{
    size_t n = 0;
    for (size_t i = 0; i < count; i++) {
        const ergo_lexeme *word = &words[i];
        ergo_lexeme *last = n ? &words[n - 1] : NULL;
        const bool hyphen = ergo_lexeme_is(word, "-") && last && i + 1 < count && is_word(last) &&
                            last->end == word->start && word[1].start == word->end;
        if (hyphen && joins_by_hyphen(last, &word[1])) {
            last->text = ergo_arena_format(arena, "%s-%s", last->text, word[1].text);
            last->written = ergo_arena_format(arena, "%s-%s", last->written, word[1].written);
            last->end = words[++i].end;
            continue;
        }
        /* "he/she" and "and/or" */
        if (ergo_lexeme_is(word, "/") && last && i + 1 < count &&
            ergo_word_is(word[1].text, ERGO_WORD_AFTER_STROKE)) {
            *last = ergo_lexeme_is(&word[1], "or") ? word[1] : *last;
            i++;
            continue;
        }
        const bool answers =
            !i &&
            (count == 1 || (count == 2 && ergo_lexeme_is(&word[1], "not"))); /* "Certainly not" */
        const bool idle = !answers && ergo_word_is(word->text, ERGO_WORD_IDLE_ADVERB) &&
                          !(i + 1 < count && ergo_lexeme_is(&word[1], "'s")) &&
                          !(last && ergo_lexeme_is(last, "not") && ergo_lexeme_is(word, "always"));
        if (idle && last && ergo_lexeme_is(last, "right") && ergo_lexeme_is(word, "now"))
            n--;
        const bool spare_comma = ergo_lexeme_is(word, ",") && (!last || ergo_lexeme_is(last, ","));
        if ((!hyphen || ergo_is_digit(*word[1].text)) && !idle && !spare_comma &&
            !strchr(".\n", *word->text))
            words[n++] = *word;
    }
    while (n && ergo_lexeme_is(&words[n - 1], ","))
        n--;
    return n;
}

static ergo_sentence make_sentence(ergo_arena *arena, ergo_lexeme *words, size_t count,
                                   const char *passage)
{
    while (count && ergo_lexeme_is(&words[count - 1], "\n"))
        count--;
    if (!count)
        return (ergo_sentence){0};
    ergo_sentence sentence = {words, count, words->start, words[count - 1].end, 0};
    if (strchr(".?!:", *words[count - 1].text))
        sentence.mark = *words[--sentence.count].text;
    const uint32_t first = words->start;
    sentence.count = ergo_numerals_join(arena, words, tidy(arena, words, sentence.count));
    for (size_t i = 0; i < sentence.count; i++) {
        words[i].opens = words[i].start == first || (i && ergo_lexeme_is(&words[i - 1], ":"));
        ergo_uses_find(arena, &words[i], passage);
    }
    return sentence;
}

ergo_sentences ergo_sentences_split(ergo_arena *arena, const char *text, const char *passage)
{
    const lexemes all = split_lexemes(arena, text);
    ergo_sentences sentences = {0};
    for (size_t start = 0, end; start < all.count; start = end) {
        end = start + 1;
        if (strchr("\n.?!", *all.items[start].text))
            continue;
        start += marker_size(all.items + start, all.count - start);
        for (end = start; end < all.count && !ends_sentence(all.items, end++, all.count);)
            continue;
        const ergo_sentence sentence =
            make_sentence(arena, all.items + start, end - start, passage);
        if (sentence.count)
            ERGO_PUSH(arena, &sentences, sentence);
    }
    return sentences;
}

bool ergo_phrase_is(const ergo_lexeme *words, size_t count, ergo_word_class class)
{
    char phrase[MAX_PHRASE_BYTES];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t more = strlen(words[i].text);
        if (size + more >= sizeof phrase)
            return false;
        memcpy(phrase + size, words[i].text, more);
        size += more;
        phrase[size++] = ' ';
    }
    return size && ergo_text_rank(phrase, size - 1, class);
}

size_t ergo_phrase_at(const ergo_lexeme *words, size_t count, ergo_word_class class)
{
    size_t size = ERGO_MIN(count, (size_t)MAX_PHRASE_WORDS);
    while (size && !ergo_phrase_is(words, size, class))
        size--;
    return size;
}

bool ergo_phrase_within(const ergo_lexeme *words, size_t count, ergo_word_class class)
{
    for (size_t i = 0; i < count; i++)
        if (ergo_phrase_at(words + i, count - i, class))
            return true;
    return false;
}

bool ergo_word_within(const ergo_lexeme *words, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (ergo_lexeme_is(&words[i], text))
            return true;
    return false;
}

const char *ergo_phrase_written(ergo_arena *arena, const ergo_lexeme *words, size_t count)
{
    ergo_chars text = {0};
    for (size_t i = 0; i < count; i++) {
        const ergo_lexeme *word = &words[i];
        const bool lower =
            word->opens && ergo_word_is(word->text, ERGO_WORD_STRUCTURAL) && count > 1;
        ergo_chars_put(arena, &text, i && !strchr(",'", *word->text) ? " " : "");
        ergo_chars_put(arena, &text,
                       lower || ergo_lexeme_is(word, ",") ? word->text : word->written);
    }
    return ergo_chars_text(&text);
}
