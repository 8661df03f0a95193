#include "core/logic/sentences.h"

#include "core/base/utf8.h"
#include "core/english/words.h"
#include "core/logic/numerals.h"
#include "core/logic/rewording.h"
#include "core/logic/uses.h"

enum { MAX_PHRASE_WORDS = 7, MAX_PHRASE_BYTES = 64, SHORT_LINE = 50 };

static const struct {
    const char *written, *first, *second;
} contractions[] = {
#include "core/english/lexicon/contractions.def"

};

static const struct {
    int32_t c;
    const char *text; /* NULL for a mark that means nothing here. */
} marks[] = {
    {'(', ","},     {')', ","},   {0x2014, ","}, {0x2013, "-"},  {'[', ","},        {']', ","},
    {0xB7, "-"},    {'&', "and"}, {'"', NULL},   {0x201C, NULL}, {0x201D, NULL},    {0x2018, NULL},
    {0x2019, NULL}, {'\'', NULL}, {'*', NULL},   {0x2022, "-"},  {0xB0, "degrees"}, {0xFEFF, NULL},
};

static void add(ergo_arena *arena, ergo_lexemes *out, const char *text, const char *written,
                const ergo_word *place)
{
    ERGO_PUSH(arena, out,
              (ergo_lexeme){.text = text,
                            .written = written,
                            .start = place->start,
                            .end = place->end,
                            .capital = place->capital});
}

void ergo_lexemes_add(ergo_arena *arena, ergo_lexemes *to, const ergo_lexeme *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ERGO_PUSH(arena, to, words[i]);
}

void ergo_lexemes_put(ergo_arena *arena, ergo_lexemes *to, const char *words, uint32_t at)
{
    for (; *words; words += *words == ' ') {
        const char *text = ergo_arena_text(arena, words, strcspn(words, " "));
        add(arena, to, text, strchr("[]", *text) ? "" : text, &(ergo_word){.start = at, .end = at});
        words += strcspn(words, " ");
    }
}

static void add_word(ergo_arena *arena, ergo_lexemes *out, const char *source,
                     const ergo_word *word)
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
    /* "IT" is no pronoun. */
    add(arena, out, strcmp(written, "IT") == 0 ? "i-t" : word->folded, written, word);
}

static void add_marks(ergo_arena *arena, ergo_lexemes *out, const char *source, size_t at,
                      size_t end)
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
        if (c == '*' && start && source[start - 1] == '\n' && source[at] == ' ')
            text = "-";
        if (text && (c == '\n' || !ergo_is_space(c)))
            add(arena, out, text, c == ')' ? ")" : text,
                &(ergo_word){.start = (uint32_t)start, .end = (uint32_t)at});
    }
}

static ergo_lexemes split_lexemes(ergo_arena *arena, const char *text)
{
    const size_t size = strlen(text);
    const ergo_words words = ergo_words_split(arena, text, size);
    ergo_lexemes out = {0};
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

/* The "a" or "iii" of an item in a list. */
static bool counts_items(const ergo_lexeme *word)
{
    return is_word(word) && (!word->text[1] || !word->text[strspn(word->text, "ivx")] ||
                             (!word->text[2] && ergo_is_digit(*word->text)));
}

/* The words in "1.", "(a)", "-" or "Rule 2:" at the start of a sentence. */
static size_t marker_size(const ergo_lexeme *words, size_t count)
{
    const size_t open = count && (ergo_lexeme_is(words, ",") || ergo_lexeme_is(words, "-"));
    if (count > open + 2 && counts_items(&words[open])) {
        const char *after = words[open + 1].text;
        if (*words[open + 1].written == ')' ||
            (ergo_is_digit(*words[open].text) ? strchr(".,:", *after) != NULL
                                              : !words[open].capital && *after == '.'))
            return open + 2;
    }
    if (count > 2 && ergo_is_digit(*words->text) && strchr(words->text, '.') && words[1].capital)
        return 1;
    if (count > 2 && ergo_word_is(words->text, ERGO_WORD_OVER_PREMISES) &&
        ergo_lexeme_is(&words[1], ":"))
        return 2;
    if (count > 3 && ergo_word_is(words->text, ERGO_WORD_ORDINAL) &&
        ergo_word_is(words[1].text, ERGO_WORD_OVER_PREMISES) && ergo_lexeme_is(&words[2], ":"))
        return 3;
    if (count > 3 && ergo_is_digit(*words[1].text) && strchr(":.", *words[2].text) &&
        (*words[2].text == ':' || ergo_word_is(words->text, ERGO_WORD_RULE_NOUN)) &&
        words[3].start > words[2].end)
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
    if (!ergo_lexeme_is(&words[i], "\n") || !i || i + 1 == count)
        return false;
    const ergo_lexeme *next = &words[i + 1], *last = &words[i - 1], *first = last;
    while (first > words && *first[-1].text != '\n' && last - first < SHORT_LINE)
        first--;
    /* A short line was not broken for want of room. */
    const bool short_line = last->end - first->start < SHORT_LINE && is_word(last) &&
                            !ergo_word_is(last->text, ERGO_WORD_STRUCTURAL);
    return ergo_lexeme_is(next, "\n") || marker_size(next, count - i - 1) ||
           ergo_lexeme_is(last, ":") ||
           (next->capital && (short_line || ergo_word_is(next->text, ERGO_WORD_STRUCTURAL)));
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
        ergo_lexeme *word = &words[i], *last = n ? &words[n - 1] : NULL;
        /* The "(b)" within a sentence starts an item. That of "two (2)" or "4(b)" says nothing. */
        if (last && i + 2 < count && *word->text == ',' && *word[2].written == ')' &&
            counts_items(word + 1) && (!ergo_is_digit(*word[1].text) || !last->capital)) {
            i += 2;
            if (ergo_is_numeral(last) || last->end == word->start)
                continue;
            word->text = word->written =
                ergo_word_is(word[1].text, ERGO_WORD_FIRST_MARKER) ? ":" : ";";
            if (!ergo_lexeme_is(last, word->text))
                words[n++] = *word;
            continue;
        }
        if (last && i + 2 < count && *word->text == ',' && ergo_lexeme_is(word + 1, "however") &&
            *word[2].text == ',') {
            i += 2;
            continue;
        }
        /* A dash parts words as a comma does. */
        if (*word->text == '-' && last && i + 1 < count &&
            (last->end < word->start || *word[1].text == '-') &&
            (word->end < word[1].start || *word[1].text == '-') && !ergo_is_digit(*last->text))
            word->text = ",";
        if (*word->text == '-' && last && *last->text == ',' && last->end == word->start)
            continue;
        const bool hyphen = ergo_lexeme_is(word, "-") && last && i + 1 < count && is_word(last) &&
                            last->end == word->start && word[1].start == word->end;
        /* "Finch & Co" is one name. */
        const bool firm = ergo_lexeme_is(word, "and") && word->end == word->start + 1 && last &&
                          last->capital && i + 1 < count &&
                          ergo_word_is(word[1].text, ERGO_WORD_ENDS_FIRM);
        if (firm || (hyphen && joins_by_hyphen(last, &word[1]))) {
            last->text = ergo_arena_format(arena, "%s-%s", last->text, word[1].text);
            last->written = ergo_arena_format(arena, firm ? "%s & %s" : "%s-%s", last->written,
                                              word[1].written);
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
        /* "Today is Sunday" and "Is today Sunday?" */
        if (ergo_lexeme_is(word, "today") && i < 2 && count > 2 &&
            ergo_lexeme_is(i ? word - 1 : word + 1, "is") && count <= 5) {
            word->text = "it";
            word->capital = false;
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
    ergo_sentence sentence = {words,
                              count,
                              words->start,
                              words[count - 1].end,
                              .however = ergo_word_within(words, count, "however"),
                              .always = ergo_word_within(words, count, "always"),
                              .adds = ergo_word_within(words, count, "also")};
    if (strchr(".?!:", *words[count - 1].text))
        sentence.mark = *words[--sentence.count].text;
    const uint32_t first = words->start;
    sentence.count = ergo_numerals_join(arena, words, tidy(arena, words, sentence.count));
    for (size_t i = 0; i < sentence.count; i++) {
        words[i].opens = words[i].start == first || (i && ergo_lexeme_is(&words[i - 1], ":"));
        ergo_uses_find(arena, &words[i], passage);
    }
    ergo_framing_drop(&sentence);
    return sentence;
}

ergo_sentences ergo_sentences_split(ergo_arena *arena, const char *text, const char *passage)
{
    const ergo_lexemes all = ergo_reword(arena, split_lexemes(arena, text));
    ergo_sentences sentences = {0};
    for (size_t start = 0, end; start < all.count; start = end) {
        end = start + 1;
        if (strchr("\n.?!", *all.items[start].text))
            continue;
        const size_t marker = marker_size(all.items + start, all.count - start);
        start += marker;
        for (end = start; end < all.count && !ends_sentence(all.items, end++, all.count);)
            continue;
        ergo_sentence sentence = make_sentence(arena, all.items + start, end - start, passage);
        sentence.item = marker > 0;
        sentence.over_more = !sentence.mark && strchr(text + sentence.end, '.');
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
        ergo_chars_put(arena, &text,
                       text.count && *word->written && !strchr(",'", *word->text) ? " " : "");
        ergo_chars_put(arena, &text,
                       lower || ergo_lexeme_is(word, ",") ? word->text : word->written);
    }
    return ergo_chars_text(&text);
}
