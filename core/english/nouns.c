#include "core/english/nouns.h"

#include <ctype.h>
#include <string.h>

#include "core/english/words.h"

static const char *const abbreviations[][2] = {
    {"abbr abbrev", "abbreviation"},
    {"acct", "account"},
    {"addr", "address"},
    {"amt", "amount"},
    {"apt", "apartment"},
    {"avg", "average"},
    {"cnt", "count"},
    {"crs", "course"},
    {"cust", "customer"},
    {"dept", "department"},
    {"desc descr", "description"},
    {"dest", "destination"},
    {"dob", "date of birth"},
    {"dt", "date"},
    {"emp", "employee"},
    {"fname", "first name"},
    {"hr", "hour"},
    {"hrs", "hours"},
    {"lang", "language"},
    {"lat", "latitude"},
    {"lname", "last name"},
    {"lng lon", "longitude"},
    {"loc", "location"},
    {"mfr", "manufacturer"},
    {"mgr", "manager"},
    {"mname", "middle name"},
    {"num nbr nr", "number"},
    {"org", "organization"},
    {"pct", "percent"},
    {"pos", "position"},
    {"prod", "product"},
    {"prof", "professor"},
    {"pts", "points"},
    {"qty", "quantity"},
    {"src", "source"},
    {"stu", "student"},
    {"tel", "phone"},
    {"tot", "total"},
    {"txn", "transaction"},
    {"wt", "weight"},
    {"yr", "year"},
    {"yrs", "years"},
};

/* The size of the first of two words that are run together, as in "paperid"; else 0. */
static size_t first_of_two(const char *word)
{
    enum { LONGEST_ENDING = 16 };
    const size_t size = strlen(word);
    if (ergo_word_is(word, ERGO_WORD_NO_COMPOUND))
        return 0;
    for (size_t first = size > LONGEST_ENDING ? size - LONGEST_ENDING : 1; first < size; first++)
        if (ergo_word_is(word + first, ERGO_WORD_COMPOUND_ENDING))
            return first >= 3 || ergo_word_equals(word + first, "id") ? first : 0;
    return 0;
}

static void add_word(ergo_arena *arena, ergo_chars *out, const char *word)
{
    for (size_t i = 0; i < ERGO_COUNT(abbreviations); i++)
        if (ergo_word_in(word, abbreviations[i][0]))
            word = abbreviations[i][1];
    ergo_chars_put(arena, out, out->count ? " " : "");
    ergo_chars_put(arena, out, word);
}

static bool is_inside_word(const char *at)
{
    const unsigned char c = (unsigned char)*at;
    return isalnum(c) || c >= 0x80 || c == '\'';
}

/* "birth|Year", "GDP|Growth", "line|2"; but not "IDs". */
static bool starts_word(const char *at)
{
    const unsigned char before = (unsigned char)at[-1], c = (unsigned char)at[0];
    const bool opens = isupper(c) && islower((unsigned char)at[1]) &&
                       (at[1] != 's' || islower((unsigned char)at[2]));
    return (islower(before) && (isupper(c) || isdigit(c))) || (isupper(before) && opens);
}

/* "no" in "room no", and "l" in "LName". `rest` is what follows the word. */
static const char *in_context(const char *word, const char *rest)
{
    rest += strspn(rest, "._ ");
    if (strcmp(word, "no") == 0 && (!*rest || strncasecmp(rest, "of", 2) == 0))
        return "number";
    if (ergo_word_is(word, ERGO_WORD_NAME_INITIAL) && strcasecmp(rest, "name") == 0)
        return *word == 'f' ? "first" : *word == 'm' ? "middle" : "last";
    return word;
}

const char *ergo_english_name(ergo_arena *arena, const char *name)
{
    ergo_chars out = {0}, word = {0};
    for (const char *at = name; *at && !arena->failed;) {
        if (!is_inside_word(at)) {
            if (*at == '#' || *at == '%')
                add_word(arena, &out, *at == '#' ? "number" : "percent");
            at++;
            continue;
        }
        word.count = 0;
        do
            ergo_chars_add(arena, &word, &(char){(char)tolower((unsigned char)*at)}, 1);
        while (is_inside_word(++at) && !starts_word(at));
        const char *text = ergo_chars_text(&word);
        const size_t first = first_of_two(text);
        if (first)
            add_word(arena, &out, ergo_arena_text(arena, text, first));
        add_word(arena, &out, in_context(text + first, at));
    }
    return out.count ? ergo_chars_text(&out) : name;
}

const char *ergo_singular(ergo_arena *arena, const char *noun)
{
    const char *last = ergo_last_word(noun);
    const int size = (int)strlen(noun);
    if (!ergo_ends_in(last, "s") || strlen(last) < 4 || ergo_ends_in(last, "ss") ||
        ergo_ends_in(last, "is") ||
        (ergo_ends_in(last, "us") && !ergo_word_is(last, ERGO_WORD_PLURAL_OF_U)) ||
        ergo_word_is(last, ERGO_WORD_SINGULAR_IN_S))
        return noun;
    if (ergo_ends_in(last, "ies") && strlen(last) > 4 &&
        !ergo_word_is(last, ERGO_WORD_PLURAL_OF_IE))
        return ergo_arena_format(arena, "%.*sy", size - 3, noun);
    const bool has_es =
        ergo_ends_in(last, "sses") || ergo_ends_in(last, "xes") || ergo_ends_in(last, "shes") ||
        (ergo_ends_in(last, "ches") && !ergo_word_is(last, ERGO_WORD_PLURAL_OF_CHE)) ||
        ergo_word_is(last, ERGO_WORD_PLURAL_WITH_ES);
    return ergo_arena_text(arena, noun, (size_t)size - 1 - has_es);
}

const char *ergo_plural(ergo_arena *arena, const char *noun)
{
    const int size = (int)strlen(noun);
    if (strcmp(noun, "person") == 0)
        return "people";
    if (ergo_ends_in(noun, "ss") || ergo_ends_in(noun, "us") || ergo_ends_in(noun, "x") ||
        ergo_ends_in(noun, "ch") || ergo_ends_in(noun, "sh"))
        return ergo_arena_format(arena, "%ses", noun);
    if (ergo_ends_in(noun, "s") || strstr(noun, " of ") ||
        ergo_word_is(ergo_last_word(noun), ERGO_WORD_OWN_PLURAL))
        return noun;
    if (ergo_ends_in(noun, "y") && !strchr("aeiou", noun[size - 2]))
        return ergo_arena_format(arena, "%.*sies", size - 1, noun);
    return ergo_arena_format(arena, "%ss", noun);
}

bool ergo_phrase_has(const char *phrase, ergo_word_class class)
{
    for (const char *at = phrase; *at; at += strcspn(at, " "), at += *at == ' ')
        if (ergo_text_rank(at, strcspn(at, " "), class))
            return true;
    return false;
}

bool ergo_is_key_word(const char *word)
{
    return ergo_word_is(word, ERGO_WORD_KEY);
}

bool ergo_is_column_name(ergo_arena *arena, const char *cell)
{
    const char *name = ergo_english_name(arena, cell);
    const bool says_id = ergo_word_equals(ergo_last_word(name), "id") && strlen(cell) > 2 &&
                         (strchr("_ ", cell[strlen(cell) - 3]) || cell[strlen(cell) - 2] == 'I');
    return says_id || ergo_word_is(name, ERGO_WORD_FIRST_COLUMN) ||
           (ergo_ends_in(name, " name") && !isupper((unsigned char)ergo_last_word(cell)[0]));
}
