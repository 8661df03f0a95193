/* The explicit connectives of the Penn Discourse Treebank 2.0 (Prasad et al. 2008), and the
 * conditional phrases of textbook logic. */
#include "core/english/connectives.h"

#include <string.h>

static const ergo_connective connectives[] = {
    /* Conditions. */
    {"if", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"if and when", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"when and if", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"as long as", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"so long as", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"provided that", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"providing that", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"on condition that", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"on the condition that", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"in the event that", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"assuming that", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"supposing that", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"whenever", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"insofar as", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"as soon as", ERGO_ANYWHERE, ERGO_LINK_SUFFICIENT, false},
    {"every time", ERGO_BEFORE_CLAUSE, ERGO_LINK_SUFFICIENT, false},
    {"each time", ERGO_BEFORE_CLAUSE, ERGO_LINK_SUFFICIENT, false},
    {"any time", ERGO_BEFORE_CLAUSE, ERGO_LINK_SUFFICIENT, false},
    {"when", ERGO_BEFORE_CLAUSE, ERGO_LINK_SUFFICIENT, false},
    {"once", ERGO_BEFORE_CLAUSE, ERGO_LINK_SUFFICIENT, false},
    {"provided", ERGO_BEFORE_CLAUSE, ERGO_LINK_SUFFICIENT, false},
    {"providing", ERGO_BEFORE_CLAUSE, ERGO_LINK_SUFFICIENT, false},
    {"should", ERGO_OPENING, ERGO_LINK_SUFFICIENT, false},
    {"had", ERGO_OPENING, ERGO_LINK_SUFFICIENT, false},
    {"if so", ERGO_OPENING, ERGO_LINK_SUFFICIENT, true},
    {"if not", ERGO_OPENING, ERGO_LINK_UNLESS, true},
    {"assuming", ERGO_BEFORE_CLAUSE, ERGO_LINK_SUFFICIENT, false},
    {"only if", ERGO_ANYWHERE, ERGO_LINK_NECESSARY, false},
    {"only when", ERGO_ANYWHERE, ERGO_LINK_NECESSARY, false},
    {"only provided that", ERGO_ANYWHERE, ERGO_LINK_NECESSARY, false},
    {"only as long as", ERGO_ANYWHERE, ERGO_LINK_NECESSARY, false},
    {"unless", ERGO_ANYWHERE, ERGO_LINK_UNLESS, false},
    {"except if", ERGO_ANYWHERE, ERGO_LINK_UNLESS, false},
    {"except when", ERGO_ANYWHERE, ERGO_LINK_UNLESS, false},
    {"otherwise", ERGO_OPENING, ERGO_LINK_UNLESS, true},
    {"or else", ERGO_OPENING, ERGO_LINK_UNLESS, true},
    {"else", ERGO_OPENING, ERGO_LINK_UNLESS, true},
    {"if and only if", ERGO_ANYWHERE, ERGO_LINK_EQUIVALENT, false},
    {"if but only if", ERGO_ANYWHERE, ERGO_LINK_EQUIVALENT, false},
    {"when and only when", ERGO_ANYWHERE, ERGO_LINK_EQUIVALENT, false},
    {"when but only when", ERGO_ANYWHERE, ERGO_LINK_EQUIVALENT, false},
    {"exactly when", ERGO_ANYWHERE, ERGO_LINK_EQUIVALENT, false},
    {"iff", ERGO_ANYWHERE, ERGO_LINK_EQUIVALENT, false},
    /* Reasons and conclusions. */
    {"because", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"because of", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"given that", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"now that", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"inasmuch as", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"due to", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"owing to", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"as a result of", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"on the grounds that", ERGO_ANYWHERE, ERGO_LINK_CAUSE, false},
    {"since", ERGO_BEFORE_CLAUSE, ERGO_LINK_CAUSE, false},
    {"after all", ERGO_OPENING, ERGO_LINK_CAUSE, false},
    {"therefore", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"thus", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"hence", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"consequently", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"accordingly", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"as a result", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"as a consequence", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"it follows that", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"for this reason", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"which means that", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"for that reason", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"that is why", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"this is why", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"ergo", ERGO_OPENING, ERGO_LINK_CAUSE, true},
    {"so", ERGO_BEFORE_CLAUSE, ERGO_LINK_CAUSE, true},
    {"so that", ERGO_BEFORE_CLAUSE, ERGO_LINK_CAUSE, true},
    /* Contrast, time and expansion: these split, and add no edge. */
    {"although", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"though", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"even though", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"even if", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"even when", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"whereas", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"but", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"as if", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"as though", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"much as", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"lest", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"regardless of whether", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"whether or not", ERGO_ANYWHERE, ERGO_LINK_NONE, false},
    {"and", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"while", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"after", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"before", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"until", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"till", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"as", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"for", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"yet", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"before and after", ERGO_BEFORE_CLAUSE, ERGO_LINK_NONE, false},
    {"or", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"nor", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"then", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"additionally", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"afterward", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"afterwards", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"also", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"alternatively", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"as an alternative", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"besides", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"by comparison", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"by contrast", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"by then", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"conversely", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"earlier", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"even so", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"finally", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"for example", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"for instance", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"further", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"furthermore", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"however", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in addition", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in contrast", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in fact", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in other words", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in particular", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in short", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in sum", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in the end", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"in turn", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"indeed", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"instead", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"later", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"likewise", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"meantime", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"meanwhile", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"moreover", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"nevertheless", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"nonetheless", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"on the contrary", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"on the one hand", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"on the other hand", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"overall", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"plus", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"previously", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"rather", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"regardless", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"separately", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"similarly", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"simultaneously", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"specifically", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"still", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"thereafter", ERGO_OPENING, ERGO_LINK_NONE, false},
    {"ultimately", ERGO_OPENING, ERGO_LINK_NONE, false},
};

/* How many words spell `phrase`, or 0 when they do not. */
static size_t match_phrase(const char *phrase, const ergo_word *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i].folded;
        while (*word && *word == *phrase && *word != ' ')
            word++, phrase++;
        if (*word || (*phrase && *phrase != ' '))
            break;
        if (!*phrase++)
            return i + 1;
    }
    return 0;
}

const ergo_connective *ergo_connective_match(const ergo_word *words, size_t count, size_t *length)
{
    const ergo_connective *longest = NULL;
    *length = 0;
    const int initial = count ? *words[0].folded : 0;
    for (size_t i = 0; i < ERGO_COUNT(connectives); i++) {
        if (*connectives[i].text != initial)
            continue;
        const size_t matched = match_phrase(connectives[i].text, words, count);
        if (matched > *length) {
            *length = matched;
            longest = &connectives[i];
        }
    }
    return longest;
}

const ergo_connective *ergo_connective_named(const char *text)
{
    const ergo_connective *found = connectives;
    while (strcmp(found->text, text) != 0)
        found++;
    return found;
}

const char *ergo_link_kind_name(ergo_link_kind kind)
{
    static const char *const names[] = {"none",   "sufficient", "necessary",
                                        "unless", "cause",      "equivalent"};
    return names[kind];
}
