/* The indexes are sorted text, searched by halving. A sense is the offset of its line in the data
 * file. The formats are those of wndb(5WN) and cntlist(5WN). */
#include "core/english/wordnet.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

enum { MAX_SENSES = 8, MAX_KEY = 64, ARTIFACT_FILE = 6, PERSON_FILE = 18, MAX_REMOVES = 12 };

typedef struct {
    const char *at, *end;
} span;

static const struct {
    const char *name;
    const char *letters; /* In a pointer. */
    const char *digits;  /* In a sense key. */
    const char *endings[9][2];
} parts[ERGO_PARTS] = {
    [ERGO_NOUN] = {"noun",
                   "n",
                   "1",
                   {{"s", ""},
                    {"ses", "s"},
                    {"xes", "x"},
                    {"zes", "z"},
                    {"ches", "ch"},
                    {"shes", "sh"},
                    {"men", "man"},
                    {"ies", "y"}}},
    [ERGO_VERB] = {"verb",
                   "v",
                   "2",
                   {{"s", ""},
                    {"ies", "y"},
                    {"es", ""},
                    {"ed", "e"},
                    {"ed", ""},
                    {"ied", "y"},
                    {"ing", "e"},
                    {"ing", ""}}},
    [ERGO_ADJECTIVE] = {"adj", "as", "35", {{"er", ""}, {"est", ""}, {"er", "e"}, {"est", "e"}}},
    [ERGO_ADVERB] = {"adv", "r", "4", {{0}}},
};

static struct {
    span index[ERGO_PARTS], data[ERGO_PARTS], irregular[ERGO_PARTS], counts;
    ergo_error error;
} files;

static span map_file(const char *stem, const char *extension)
{
    const char *folder = secure_getenv("WNSEARCHDIR");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.%s", folder ? folder : "/usr/share/wordnet", stem,
             extension);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    const char *text = fd < 0 || fstat(fd, &about) != 0
                           ? MAP_FAILED
                           : mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (text == MAP_FAILED && files.error.status == ERGO_OK)
        ergo_fail_errno(&files.error, "read WordNet, from the package wordnet-base, at", path);
    if (fd >= 0)
        close(fd);
    return text == MAP_FAILED ? (span){"", ""} : (span){text, text + about.st_size};
}

static void map_files(void)
{
    for (int part = 0; part < ERGO_PARTS; part++) {
        files.index[part] = map_file("index", parts[part].name);
        files.data[part] = map_file("data", parts[part].name);
        files.irregular[part] = map_file(parts[part].name, "exc");
    }
    files.counts = map_file("cntlist", "rev");
}

ergo_status ergo_wordnet_open(ergo_error *err)
{
    static pthread_once_t mapped = PTHREAD_ONCE_INIT;
    pthread_once(&mapped, map_files);
    if (err && files.error.status != ERGO_OK)
        *err = files.error;
    return files.error.status;
}

static span line_at(const char *at, const span *file)
{
    const char *end = memchr(at, '\n', (size_t)(file->end - at));
    return (span){at, end ? end : file->end};
}

/* The rest of the first line that starts with `word` and then `mark`; `at` is NULL if none does. */
static span find_line(const span *file, const char *word, char mark)
{
    char key[MAX_KEY];
    const size_t size = (size_t)snprintf(key, sizeof key, "%s%c", word, mark);
    if (ergo_wordnet_open(NULL) != ERGO_OK || !*word || size >= sizeof key)
        return (span){0};
    const char *low = file->at, *high = file->end;
    while (low < high) {
        const char *at = low + (high - low) / 2;
        while (at > low && at[-1] != '\n')
            at--;
        const span line = line_at(at, file);
        if (strncmp(at, key, ERGO_MIN(size, (size_t)(file->end - at))) < 0)
            low = line.end + (line.end < file->end);
        else
            high = at;
    }
    const span line = line_at(low, file);
    const bool found = (size_t)(line.end - low) >= size && memcmp(low, key, size) == 0;
    return found ? (span){low + size, line.end} : (span){0};
}

static span next_field(span *line)
{
    span field = {line->at, line->at};
    while (field.end < line->end && *field.end != ' ')
        field.end++;
    line->at = field.end + (field.end < line->end);
    return field;
}

static size_t next_number(span *line, int base)
{
    const span field = next_field(line);
    char digits[12];
    snprintf(digits, sizeof digits, "%.*s", (int)(field.end - field.at), field.at);
    return strtoul(digits, NULL, base);
}

static void skip_fields(span *line, size_t count)
{
    while (count-- && line->at < line->end)
        next_field(line);
}

bool ergo_wordnet_has(const char *lemma, ergo_part_of_speech part)
{
    return find_line(&files.index[part], lemma, ' ').at != NULL;
}

unsigned ergo_wordnet_count(const char *lemma, ergo_part_of_speech part)
{
    const size_t size = strlen(lemma);
    unsigned count = 0;
    for (span line = find_line(&files.counts, lemma, '%'); line.at && line.at < line.end;) {
        const bool wanted = strchr(parts[part].digits, *line.at) != NULL;
        skip_fields(&line, 2);
        count += wanted ? (unsigned)next_number(&line, 10) : 0;
        const char *next = line.end + 1;
        if (files.counts.end - line.end <= (long)size + 2 || memcmp(next, lemma, size) != 0 ||
            next[size] != '%')
            break;
        line = line_at(next + size + 1, &files.counts);
    }
    return count;
}

const char *ergo_wordnet_lemma(ergo_arena *arena, const char *word, ergo_part_of_speech part)
{
    span line = find_line(&files.irregular[part], word, ' ');
    if (line.at) {
        const span lemma = next_field(&line);
        return ergo_arena_text(arena, lemma.at, (size_t)(lemma.end - lemma.at));
    }
    const size_t size = strlen(word);
    const char *best = NULL;
    for (size_t i = 0; parts[part].endings[i][0] && size < MAX_KEY; i++) {
        const char *ending = parts[part].endings[i][0];
        if (size < strlen(ending) + 2 || strcmp(word + size - strlen(ending), ending) != 0 ||
            strcmp(word + size - 2, "ss") == 0)
            continue;
        char lemma[MAX_KEY + 4];
        snprintf(lemma, sizeof lemma, "%.*s%s", (int)(size - strlen(ending)), word,
                 parts[part].endings[i][1]);
        /* The irregular list has "hopped", so "hoped" is "hope"; but "singing" is not "singe". */
        if (ergo_wordnet_has(lemma, part) &&
            (!best || ergo_wordnet_count(lemma, part) > 20 * (ergo_wordnet_count(best, part) + 1)))
            best = ergo_arena_text(arena, lemma, strlen(lemma));
    }
    return best;
}

typedef struct {
    ergo_part_of_speech part;
    size_t count, offsets[MAX_SENSES];
} sense_list;

static sense_list senses_of(const char *lemma, ergo_part_of_speech part, size_t most)
{
    sense_list senses = {.part = part};
    span line = find_line(&files.index[part], lemma, ' ');
    if (!line.at)
        return senses;
    skip_fields(&line, 1);
    const size_t count = next_number(&line, 10);
    skip_fields(&line, next_number(&line, 10) + 2);
    while (senses.count < ERGO_MIN(count, ERGO_MIN(most, (size_t)MAX_SENSES)))
        senses.offsets[senses.count++] = next_number(&line, 10);
    return senses;
}

static bool has_sense(const sense_list *senses, ergo_part_of_speech part, size_t offset)
{
    for (size_t i = 0; i < senses->count; i++)
        if (senses->part == part && senses->offsets[i] == offset)
            return true;
    return false;
}

static span sense_line(ergo_part_of_speech part, size_t offset)
{
    const span *file = &files.data[part];
    return line_at(file->at + ERGO_MIN(offset, (size_t)(file->end - file->at)), file);
}

static bool is_in_file(const char *noun, size_t most, size_t file)
{
    const sense_list senses = senses_of(noun, ERGO_NOUN, most);
    for (size_t i = 0; i < senses.count; i++) {
        span line = sense_line(ERGO_NOUN, senses.offsets[i]);
        skip_fields(&line, 1);
        if (next_number(&line, 10) == file)
            return true;
    }
    return false;
}

bool ergo_wordnet_is_person(const char *noun)
{
    return is_in_file(noun, 1, PERSON_FILE);
}

bool ergo_wordnet_may_be_artifact(const char *noun)
{
    return is_in_file(noun, 3, ARTIFACT_FILE);
}

/* Whether pointers with `symbol`, or any if it is 0, lead to a goal in at most `steps`. */
static bool leads_to(ergo_part_of_speech part, size_t offset, char symbol, const sense_list *goals,
                     int steps)
{
    span line = sense_line(part, offset);
    skip_fields(&line, 3);
    skip_fields(&line, 2 * next_number(&line, 16));
    for (size_t n = next_number(&line, 10); n && line.at < line.end; n--) {
        const bool wanted = *next_field(&line).at == symbol || !symbol;
        const size_t target = next_number(&line, 10);
        const span letter = next_field(&line);
        skip_fields(&line, 1);
        if (!wanted || letter.at == letter.end)
            continue;
        if (strchr(parts[goals->part].letters, *letter.at) && has_sense(goals, goals->part, target))
            return true;
        if (steps > 1 && leads_to(part, target, symbol, goals, steps - 1))
            return true;
    }
    return false;
}

/* What the sense is first said to be a kind of, or 0. */
static size_t parent_of(ergo_part_of_speech part, size_t offset)
{
    span line = sense_line(part, offset);
    skip_fields(&line, 3);
    skip_fields(&line, 2 * next_number(&line, 16));
    for (size_t n = next_number(&line, 10); offset && n && line.at < line.end; n--) {
        if (*next_field(&line).at == '@')
            return next_number(&line, 10);
        skip_fields(&line, 3);
    }
    return 0;
}

static bool is_cousin(ergo_part_of_speech part, size_t offset, const sense_list *others)
{
    const size_t parent = parent_of(part, offset);
    const sense_list elders = {part, 2, {parent, parent_of(part, parent)}};
    for (size_t i = 0; i < others->count; i++)
        if (leads_to(others->part, others->offsets[i], '@', &elders, 2))
            return true;
    return false;
}

static bool sense_relates(ergo_part_of_speech part, size_t offset, ergo_word_relation relation,
                          const sense_list *goals)
{
    switch (relation) {
    case ERGO_SYNONYM:
        return has_sense(goals, part, offset);
    case ERGO_ANTONYM:
        return leads_to(part, offset, '!', goals, 1);
    case ERGO_KIND_OF:
        return part == goals->part && leads_to(part, offset, '@', goals, MAX_REMOVES);
    case ERGO_COUSIN:
        return is_cousin(part, offset, goals);
    case ERGO_AKIN:
        return leads_to(part, offset, 0, goals, 1);
    }
    return false;
}

bool ergo_wordnet_relates(const char *a, ergo_part_of_speech a_part, ergo_word_relation relation,
                          const char *b, ergo_part_of_speech b_part, size_t senses)
{
    const sense_list from = senses_of(a, a_part, senses), goals = senses_of(b, b_part, senses);
    for (size_t i = 0; i < from.count && goals.count; i++)
        if (sense_relates(a_part, from.offsets[i], relation, &goals))
            return true;
    return false;
}
