#include "core/choice/exam.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/base/utf8.h"
#include "core/english/lexicon.h"

typedef struct {
    char first; /* 'A', 'a' or '1' */
    const char *open, *close;
    bool starts_line;
} style;

enum { MOST_LETTERS = 26, MOST_DIGITS = 9 };

typedef struct {
    const char *starts[MOST_LETTERS + 1], *texts[MOST_LETTERS];
    size_t count;
} marks;

/* One space for each run of spaces of any kind, and one "\n" for each line end, with none beside
 * it. */
static const char *tidy(ergo_arena *arena, const char *text)
{
    ergo_chars out = {0};
    const size_t size = strlen(text);
    bool spaced = false;
    for (size_t at = ergo_utf8_bom(text, size); at < size;) {
        const size_t start = at;
        const int32_t c = ergo_utf8_next(text, size, &at);
        const bool ends_line = c == '\n' || (c == '\r' && text[at] != '\n');
        if (ends_line) {
            ergo_chars_put(arena, &out, "\n");
        } else if (!ergo_is_space(c)) {
            if (spaced && out.count && out.items[out.count - 1] != '\n')
                ergo_chars_put(arena, &out, " ");
            ergo_chars_add(arena, &out, text + start, at - start);
        }
        spaced = ergo_is_space(c);
    }
    return ergo_chars_text(&out);
}

static bool is_gap(char c)
{
    return c == ' ' || c == '\n';
}

/* Where the text of option `index` starts, if its mark is at `at`; else NULL. */
static const char *after_mark(const char *text, const char *at, style s, size_t index)
{
    if (at > text && (s.starts_line ? at[-1] != '\n' : !is_gap(at[-1])))
        return NULL;
    if (*s.open && *at++ != *s.open)
        return NULL;
    if (at[0] != s.first + (int)index || at[1] != *s.close)
        return NULL;
    /* "A.Tom" is a mark, but not "A.M." or "1.5". */
    const bool runs_on = !is_gap(at[2]) && (!s.starts_line || !at[2] || at[3] == '.' ||
                                            (s.first == '1' && ergo_is_digit(at[2])));
    return *s.close == '.' && runs_on ? NULL : at + 2;
}

/* The last run of two marks or more. An earlier one numbers something in the passage. */
static marks find_run(const char *text, style s)
{
    marks found = {0}, run = {0};
    const size_t most = s.first == '1' ? MOST_DIGITS : MOST_LETTERS;
    for (const char *at = text; *at; at++) {
        const char *again = after_mark(text, at, s, 0);
        const char *next =
            run.count && run.count < most ? after_mark(text, at, s, run.count) : NULL;
        if (!again && !next)
            continue;
        run.count = again ? 0 : run.count;
        run.starts[run.count] = at;
        run.texts[run.count++] = again ? again : next;
        found = run.count > 1 ? run : found;
    }
    return found;
}

/* Marks that start lines come first, so that an option may speak of "(A) and (B)". */
static marks find_marks(const char *text)
{
    static const char *const brackets[][2] = {
        {"(", ")"}, {"", ")"}, {"[", "]"}, {"", "."}, {"", ":"}};
    static const struct {
        char first;
        bool starts_line;
        size_t n_brackets; /* Within a line, "plan A." is most often the end of a sentence. */
    } tries[] = {{'A', true, 5}, {'a', true, 5},  {'A', false, 3}, {'a', false, 3},
                 {'1', true, 5}, {'A', false, 5}, {'1', false, 3}, {'a', false, 5}};
    marks best = {0};
    for (size_t t = 0; t < ERGO_COUNT(tries) && !best.count; t++)
        for (size_t b = 0; b < tries[t].n_brackets; b++) {
            const marks run = find_run(text, (style){tries[t].first, brackets[b][0], brackets[b][1],
                                                     tries[t].starts_line});
            if (run.count && (!best.count || run.starts[0] > best.starts[0]))
                best = run;
        }
    return best;
}

static bool has_heading(const char *at, ergo_word_class headings, const char **rest)
{
    for (ergo_listed_word heading = {0}; ergo_next_word(headings, &heading);) {
        if (strncasecmp(at, heading.text, heading.size) != 0)
            continue;
        const char *colon = at + heading.size + strspn(at + heading.size, " 0123456789");
        if (*colon == ':' || (*colon == '.' && ergo_is_digit(colon[-1]) && is_gap(colon[1]))) {
            *rest = colon + 1;
            return true;
        }
    }
    return false;
}

/* The first line from `start` on that has one of the headings, or `end`. */
static const char *cut_at(const char *start, const char *end, ergo_word_class headings)
{
    const char *rest;
    for (const char *at = start + 1; at < end; at++)
        if (at[-1] == '\n' && has_heading(at, headings, &rest))
            return at;
    return end;
}

static const char *one_line(ergo_arena *arena, const char *start, const char *end)
{
    ergo_chars out = {0};
    for (const char *at = start; at < end; at++) {
        if (is_gap(*at))
            continue;
        if (out.count && is_gap(at[-1]))
            ergo_chars_put(arena, &out, " ");
        ergo_chars_add(arena, &out, at, 1);
    }
    return ergo_chars_text(&out);
}

static bool is_title(const char *start, const char *stop)
{
    const char *word = stop;
    while (word > start && !is_gap(word[-1]))
        word--;
    return ergo_text_rank(word, (size_t)(stop - word), ERGO_WORD_TITLE) > 0;
}

/* Whether a sentence starts at `at`, which has a gap before it. */
static bool starts_sentence(const char *start, const char *at)
{
    const char *before = at - 1;
    if (before > start && before[0] == '\n' && before[-1] == '\n')
        return true;
    if (islower((unsigned char)*at))
        return false;
    /* Closing quotes and brackets; a curly quote is three bytes. */
    for (before--; before > start && strchr("\"')]\xE2\x80\x99\x9D", *before);)
        before--;
    return before >= start &&
           (*before == '.' ? !is_title(start, before) : strchr("?!", *before) != NULL);
}

static void split_stem(ergo_arena *arena, const char *start, const char *end, ergo_exam *out)
{
    start += strspn(start, "\n");
    const size_t digits = strspn(start, "0123456789");
    if (digits && strncmp(start + digits, ". ", 2) == 0 && !strstr(start, "\n2. "))
        start += digits + 1;
    has_heading(start, ERGO_WORD_PASSAGE_HEADING, &start);
    end = cut_at(start, end, ERGO_WORD_OPTIONS_HEADING);
    const char *cut = cut_at(start, end, ERGO_WORD_QUESTION_HEADING), *question = cut;
    if (cut == end || !has_heading(cut, ERGO_WORD_QUESTION_HEADING, &question)) {
        cut = start;
        for (const char *at = start + 1; at < end; at++)
            if (!is_gap(*at) && is_gap(at[-1]) && starts_sentence(start, at))
                cut = at;
        question = cut;
    }
    out->context = one_line(arena, start, cut);
    out->question = one_line(arena, question, end);
}

ergo_status ergo_exam_split(ergo_arena *arena, const char *text, ergo_exam *out, ergo_error *err)
{
    *out = (ergo_exam){0};
    if (strlen(text) > ERGO_MAX_EXAM_BYTES)
        return ergo_fail(err, ERGO_TOO_LONG, "the text has %zu bytes; the limit is %d",
                         strlen(text), ERGO_MAX_EXAM_BYTES);
    text = tidy(arena, text);
    ERGO_TRY(ergo_arena_check(arena, err));
    marks found = find_marks(text);
    if (!found.count)
        return ergo_fail(err, ERGO_INVALID,
                         "the text has no options; mark them (A), (B) and so on");
    found.starts[found.count] =
        cut_at(found.texts[found.count - 1], text + strlen(text), ERGO_WORD_KEY_HEADING);
    for (size_t i = 0; i < found.count; i++)
        ERGO_PUSH(arena, &out->options, one_line(arena, found.texts[i], found.starts[i + 1]));
    split_stem(arena, text, found.starts[0], out);
    ERGO_TRY(ergo_arena_check(arena, err));
    return *out->question
               ? ERGO_OK
               : ergo_fail(err, ERGO_INVALID, "the text has no question before its options");
}
