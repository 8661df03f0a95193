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

static bool ends_in(const char *word, const char *ending)
{
    const size_t size = strlen(word), tail = strlen(ending);
    return size > tail && strcmp(word + size - tail, ending) == 0;
}

/* The size of the first of two words that are run together, as in "paperid"; else 0. */
static size_t first_of_two(const char *word)
{
    static const char *const endings[] = {"id",   "name",  "date",  "code",  "number",
                                          "type", "title", "price", "count", "year"};
    static const char whole[] =
        "acid aid amid android arid asteroid avoid bid braid did fluid grid humid hybrid invalid "
        "kid laid lid lipid liquid madrid maid mid orchid paid postpaid prepaid pyramid raid rapid "
        "rigid said solid squid steroid thyroid unpaid uuid guid valid void covid surname nickname "
        "username rename candidate update mandate validate postcode barcode unicode discount "
        "account prototype genotype phenotype subtype subtitle";
    for (size_t i = 0; i < ERGO_COUNT(endings) && !ergo_word_in(word, whole); i++)
        if (ends_in(word, endings[i]) && strlen(word) >= strlen(endings[i]) + (i ? 3 : 1))
            return strlen(word) - strlen(endings[i]);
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
    if (ergo_word_in(word, "f m l") && strcasecmp(rest, "name") == 0)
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
    if (!ends_in(last, "s") || strlen(last) < 4 || ends_in(last, "ss") || ends_in(last, "is") ||
        (ends_in(last, "us") && !ergo_word_in(last, "menus skus cpus gpus")) ||
        ergo_word_in(last, "series species news alias canvas atlas lens physics mathematics"))
        return noun;
    if (ends_in(last, "ies") && strlen(last) > 4 &&
        !ergo_word_in(last, "movies cookies calories zombies rookies smoothies"))
        return ergo_arena_format(arena, "%.*sy", size - 3, noun);
    const bool has_es = ends_in(last, "sses") || ends_in(last, "xes") || ends_in(last, "shes") ||
                        (ends_in(last, "ches") && !ergo_word_in(last, "caches niches")) ||
                        ergo_word_in(last, "statuses buses campuses bonuses viruses aliases heroes "
                                           "potatoes tomatoes volcanoes");
    return ergo_arena_text(arena, noun, (size_t)size - 1 - has_es);
}

const char *ergo_plural(ergo_arena *arena, const char *noun)
{
    const int size = (int)strlen(noun);
    if (strcmp(noun, "person") == 0)
        return "people";
    if (ends_in(noun, "ss") || ends_in(noun, "us") || ends_in(noun, "x") || ends_in(noun, "ch") ||
        ends_in(noun, "sh"))
        return ergo_arena_format(arena, "%ses", noun);
    if (ends_in(noun, "s") || strstr(noun, " of ") ||
        ergo_word_in(ergo_last_word(noun), "people staff children aircraft equipment data"))
        return noun;
    if (ends_in(noun, "y") && !strchr("aeiou", noun[size - 2]))
        return ergo_arena_format(arena, "%.*sies", size - 1, noun);
    return ergo_arena_format(arena, "%ss", noun);
}

bool ergo_is_key_word(const char *word)
{
    return ergo_word_in(word, "id ids key code number ref fk pk uuid guid identifier");
}

bool ergo_is_column_name(ergo_arena *arena, const char *cell)
{
    const char *name = ergo_english_name(arena, cell);
    const bool says_id = ergo_word_in(ergo_last_word(name), "id") && strlen(cell) > 2 &&
                         (strchr("_ ", cell[strlen(cell) - 3]) || cell[strlen(cell) - 2] == 'I');
    return says_id || ergo_word_in(name, "id name title code sku") ||
           (ends_in(name, " name") && !isupper((unsigned char)ergo_last_word(cell)[0]));
}
