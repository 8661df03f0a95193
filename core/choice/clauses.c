/* There is no parser here. Closed word classes (pronouns, determiners, auxiliaries) and verb
 * endings are enough to tell most connectives from the same words in their other senses. */
#include "core/choice/clauses.h"

#include <string.h>

#include "core/base/utf8.h"

static const char abbreviations[] = "mr mrs ms dr prof st jr sr mt vs approx fig gen gov sen rev";
static const char final_abbreviations[] = "etc inc ltd co corp no";
static const char subjects[] = "i you he she it we they there nobody everyone everybody someone";
static const char determiners[] = "the a an this that these those my your his her its our their "
                                  "no all some every each most many";
static const char auxiliaries[] = "is are was were am has have had do does did will would can "
                                  "cannot could shall should may might must";

typedef struct {
    const char *text;
    const ergo_word *words;
    const ergo_gap *gaps;
    size_t count;
} reader;

static bool is_letter(const ergo_word *word)
{
    return !word->folded[1] && !ergo_is_digit(*word->folded);
}

/* Whether the full stop after word i - 1 belongs to an abbreviation or an initial. */
static bool is_abbreviation_point(const char *text, const ergo_words *words, size_t i)
{
    const ergo_word *before = &words->items[i - 1], *after = &words->items[i];
    if (text[before->end] != '.')
        return false;
    if (ergo_word_in(before->folded, abbreviations))
        return true;
    if (ergo_word_in(before->folded, final_abbreviations))
        return !after->capital;
    if (before->end + 1 == after->start) /* "e.g", "example.org" */
        return !after->capital || is_letter(after);
    if (!is_letter(before))
        return false;
    const bool dotted = i >= 2 && is_letter(before - 1) && text[before[-1].end] == '.';
    if (dotted)
        return !after->capital || !ergo_is_stop_word(after->folded);
    const bool in_name = i < 2 || before[-1].capital || text[after->end] == '.';
    return before->capital && in_name && after->capital &&
           (is_letter(after) ? text[after->end] == '.' : !ergo_is_stop_word(after->folded));
}

static ergo_gap gap_before(const char *text, const ergo_words *words, size_t i)
{
    const size_t start = words->items[i - 1].end, end = words->items[i].start;
    const bool in_number = end == start + 1 && ergo_is_digit(text[start - 1]) &&
                           ergo_is_digit(text[end]); /* 10:30, 1990–95 */
    ergo_gap gap = ERGO_GAP_NONE;
    for (size_t at = start + is_abbreviation_point(text, words, i); at < end && !in_number;) {
        const int32_t c = ergo_utf8_next(text, end, &at);
        const bool decimal = c == '.' && at == end && ergo_is_digit(text[end]);
        if ((c == '.' && !decimal) || c == '!' || c == '?' || c == 0x3002 || c == 0x2026 ||
            (c == '\n' && (words->items[i].capital || text[at] == '\n')))
            gap = ERGO_GAP_SENTENCE;
        else if (c == ';' || c == ':' || c == 0xFF1B)
            gap = ERGO_MAX(gap, ERGO_GAP_SEMICOLON);
        else if (c == ',' || c == 0xFF0C || c == 0x2014 || (c == '-' && text[at] == '-'))
            gap = ERGO_MAX(gap, ERGO_GAP_COMMA);
    }
    return gap;
}

ergo_gap *ergo_find_gaps(ergo_arena *arena, const char *text, const ergo_words *words)
{
    ergo_gap *gaps = ERGO_NEW(arena, ergo_gap, words->count);
    for (size_t i = 0; gaps && i < words->count; i++)
        gaps[i] = i ? gap_before(text, words, i) : ERGO_GAP_SENTENCE;
    return gaps;
}

/* One past the last word before the next punctuation. */
static size_t phrase_end(const reader *r, size_t i)
{
    for (i++; i < r->count && r->gaps[i] == ERGO_GAP_NONE;)
        i++;
    return ERGO_MIN(i, r->count);
}

static bool ends_with(const char *word, const char *ending)
{
    const size_t size = strlen(word), tail = strlen(ending);
    return size > tail + 1 && strcmp(word + size - tail, ending) == 0;
}

static bool is_auxiliary(const char *word)
{
    return ergo_word_in(word, auxiliaries) || ends_with(word, "n't");
}

/* "she", and also "she's". */
static bool is_subject(const char *word)
{
    char stem[16] = "";
    const size_t size = strcspn(word, "'");
    if (size < sizeof stem)
        memcpy(stem, word, size);
    return ergo_word_in(stem, subjects);
}

/* Whether words [first, end) seem to hold a subject and its verb. `strict` trusts no ending. */
static bool is_clause(const reader *r, size_t first, size_t end, bool strict)
{
    if (first + 1 >= end || ergo_is_digit(*r->words[first].folded))
        return false;
    if (is_subject(r->words[first].folded))
        return true;
    if (ergo_is_stop_word(r->words[first].folded) &&
        !ergo_word_in(r->words[first].folded, determiners))
        return false;
    for (size_t i = first + 1; i < end; i++) {
        const char *word = r->words[i].folded, *before = r->words[i - 1].folded;
        if (is_auxiliary(word))
            return true;
        if (ergo_word_in(word, "that which who and or") || is_subject(word))
            return false;
        if (!strict && !ergo_is_stop_word(before) &&
            (ends_with(word, "ed") || ends_with(word, "s") || ergo_word_in(word, determiners) ||
             (ends_with(before, "s") && !ergo_is_stop_word(word))))
            return true;
    }
    return false;
}

/* Whether `connective`, spelled by words [i, after), is one here. `open` is the clause so far. */
static bool acts_as_connective(const reader *r, const ergo_connective *connective, size_t i,
                               size_t after, const ergo_clause *open)
{
    const bool opening = open->first == i;
    if (after == r->count || r->gaps[after] == ERGO_GAP_SENTENCE ||
        r->text[r->words[after - 1].end] == '-')
        return false;
    const char *text = connective->text, *next = r->words[after].folded;
    if (connective->placement == ERGO_ANYWHERE) /* But "asks if" means whether. */
        return opening || strcmp(text, "if") != 0 ||
               !ergo_word_in(r->words[i - 1].folded, "ask asks asked wonder wonders wondered see");
    if (connective->placement == ERGO_OPENING) {
        if (opening)
            return !ergo_word_in(next, "than of to far") || r->gaps[after] != ERGO_GAP_NONE;
        return strcmp(text, "then") == 0 ? open->makes != NULL
                                         : connective->looks_back && strchr(text, ' ');
    }
    if (opening && ergo_word_in(text, "and yet"))
        return true;
    if (strcmp(text, "so") == 0 && opening)
        return !ergo_word_in(next, "many much few far little") || r->gaps[after] != ERGO_GAP_NONE;
    const size_t end = phrase_end(r, after);
    if (strcmp(text, "and") == 0) /* Inside a condition, a split would make the edge unsound. */
        return !open->makes && is_clause(r, open->first, i, false) &&
               (is_clause(r, after, end, true) || ergo_word_in(next, "if so therefore thus hence"));
    if (ergo_word_in(text, "as for"))
        return opening && is_clause(r, after, end, true);
    return is_clause(r, after, end, false);
}

static void add_opener(ergo_clause *clause, const ergo_connective *connective)
{
    if (connective->kind == ERGO_LINK_NONE)
        clause->lead = clause->lead ? clause->lead : connective;
    else if (connective->looks_back)
        clause->back = connective;
    else
        clause->makes = connective;
}

/* "If it rains we stay in": find the main clause where no comma marks it. Returns 0 if none. */
static size_t unmarked_main_clause(const reader *r, const ergo_clause *clause)
{
    if (!clause->makes || clause->gap < ERGO_GAP_SEMICOLON ||
        (clause->end < r->count && r->gaps[clause->end] < ERGO_GAP_SEMICOLON))
        return 0;
    for (size_t i = clause->end - 1; i >= clause->first + 2; i--) {
        const char *word = r->words[i].folded;
        if ((is_subject(word) || ergo_word_in(word, determiners) || r->words[i].capital) &&
            !ergo_is_stop_word(r->words[i - 1].folded) && is_clause(r, i, clause->end, false))
            return i;
    }
    return 0;
}

/* Close the open clause before word `end`. One with no words yet passes its openers on. */
static void close_clause(ergo_arena *arena, const reader *r, ergo_clauses *clauses,
                         ergo_clause *open, size_t end)
{
    if (open->first >= end)
        return;
    open->end = end;
    const size_t main_clause = unmarked_main_clause(r, open);
    if (main_clause) {
        open->end = main_clause;
        ERGO_PUSH(arena, clauses, *open);
        *open = (ergo_clause){.first = main_clause, .end = end};
    }
    ERGO_PUSH(arena, clauses, *open);
    *open = (ergo_clause){.first = end};
}

ergo_clauses ergo_find_clauses(ergo_arena *arena, const char *text, const ergo_words *words,
                               const ergo_gap *gaps)
{
    const reader r = {text, words->items, gaps, words->count};
    ergo_clauses clauses = {0};
    ergo_clause open = {0};
    for (size_t i = 0; i < r.count;) {
        if (gaps[i] != ERGO_GAP_NONE) {
            close_clause(arena, &r, &clauses, &open, i);
            open.gap = ERGO_MAX(open.gap, gaps[i]);
        }
        size_t length;
        const ergo_connective *connective =
            ergo_connective_match(r.words + i, phrase_end(&r, i) - i, &length);
        if (connective && acts_as_connective(&r, connective, i, i + length, &open)) {
            close_clause(arena, &r, &clauses, &open, i);
            add_opener(&open, connective);
            open.first = i += length;
        } else {
            i++;
        }
    }
    close_clause(arena, &r, &clauses, &open, r.count);
    return clauses;
}
