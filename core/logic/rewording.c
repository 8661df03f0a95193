#include "core/logic/rewording.h"

#include <string.h>

#include "core/logic/uses.h"

enum { MAX_SOURCE_WORDS = 5, MAX_ITEMS = 12 };

static const char *const rewordings[][2] = {
#include "core/english/lexicon/set_phrases.def"

};

/* The words of `phrase` if they start here, or 0. */
static size_t words_matching(const ergo_lexeme *words, size_t count, const char *phrase)
{
    size_t n = 0;
    for (; *phrase; n++, phrase += *phrase == ' ') {
        const size_t size = strcspn(phrase, " ");
        if (n == count || strncmp(words[n].text, phrase, size) != 0 || words[n].text[size])
            return 0;
        phrase += size;
    }
    return n;
}

ergo_lexemes ergo_reword(ergo_arena *arena, ergo_lexemes words)
{
    ergo_lexemes out = {0};
    for (size_t at = 0, size; at < words.count; at += size) {
        const ergo_lexeme *word = &words.items[at];
        size_t row = size = 0;
        while (!size && row < ERGO_COUNT(rewordings))
            size = words_matching(word, words.count - at, rewordings[row++][0]);
        const size_t first = out.count;
        if (size)
            ergo_lexemes_put(arena, &out, rewordings[row - 1][1], word[size - 1].end);
        else
            ergo_lexemes_add(arena, &out, word, size = 1);
        if (out.count > first) {
            out.items[first].start = word->start;
            out.items[first].capital = word->capital;
        }
    }
    return out;
}

/* The words of "the club's rules" or "section 4 of the lease" that start here, or 0. */
static size_t source_at(const ergo_lexeme *words, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < ERGO_MIN(count, (size_t)MAX_SOURCE_WORDS); i++) {
        const char *lemma = ergo_likeliest_lemma(&words[i]);
        if (ergo_word_is(words[i].text, ERGO_WORD_NOT_IN_FORCE) ||
            (!words[i].n_uses && !words[i].is_number &&
             !ergo_word_is(words[i].text, ERGO_WORD_IN_A_SOURCE)))
            break;
        if (ergo_word_is(lemma, ERGO_WORD_SOURCE) || ergo_word_is(lemma, ERGO_WORD_RULE_NOUN) ||
            (size && size == i &&
             (words[i].is_number || ergo_word_is(lemma, ERGO_WORD_AFTER_SOURCE))))
            size = i + 1;
    }
    return size;
}

void ergo_framing_drop(ergo_sentence *sentence)
{
    ergo_lexeme *words = sentence->words;
    size_t count = sentence->count;
    size_t lead = ergo_phrase_at(words, count, ERGO_WORD_BEFORE_SOURCE);
    size_t end = lead + source_at(words + lead, count - lead);
    const size_t says = end > lead && end + 2 < count
                            ? (lead ? ergo_lexeme_is(&words[end], ",")
                                    : ergo_phrase_at(words + end, count - end, ERGO_WORD_LAYS_DOWN))
                            : 0;
    if ((says || (lead > 3 && end > lead)) && end + says < count) {
        words += end + says;
        count -= end + says;
        words->opens = true;
    }
    for (size_t at = 2; at < count; at++) {
        lead = ergo_phrase_at(words + at, count - at, ERGO_WORD_BEFORE_SOURCE);
        const bool comma = ergo_lexeme_is(&words[at - 1], ",");
        if (lead && at + lead < count &&
            (comma ||
             (ergo_word_is(words[at].text, ERGO_WORD_BEFORE_FINAL_SOURCE) && words[at - 1].n_uses &&
              ergo_word_is(words[at + lead].text, ERGO_WORD_IN_A_SOURCE))) &&
            at + lead + source_at(words + at + lead, count - at - lead) == count)
            count = at - comma;
    }
    sentence->words = words;
    sentence->count = count;
}

ergo_sentence ergo_need_spelled_out(ergo_arena *arena, ergo_sentence sentence)
{
    const ergo_lexeme *words = sentence.words;
    for (size_t at = 2;
         at + 1 < sentence.count && ergo_phrase_at(words, sentence.count, ERGO_WORD_IN_ORDER_TO);
         at++)
        if (ergo_word_is(words[at].text, ERGO_WORD_NEED_OR_NEEDS) &&
            !ergo_lexeme_is(&words[at + 1], "to") &&
            !ergo_word_is(words[at - 1].text, ERGO_WORD_NOT)) {
            ergo_lexemes out = {0};
            ergo_lexemes_add(arena, &out, words, at + 1);
            ergo_lexemes_put(arena, &out, "to have", words[at].end);
            if (!arena->failed)
                ergo_uses_find(arena, &out.items[at + 2], "");
            ergo_lexemes_add(arena, &out, words + at + 1, sentence.count - at - 1);
            sentence.words = out.items;
            sentence.count = out.count;
            break;
        }
    return sentence;
}

typedef struct {
    ergo_sentence items[MAX_ITEMS];
    size_t count;
    const char *conjunction;
    bool unclear;
} list;

static void take_conjunction(list *it, const char *conjunction)
{
    it->unclear |= it->conjunction && strcmp(it->conjunction, conjunction) != 0;
    it->conjunction = conjunction;
}

static void add_item(list *it, ergo_lexeme *words, size_t count)
{
    for (bool trimmed = true; count && trimmed;) {
        const bool front = ergo_word_is(words->text, ERGO_WORD_ROUND_AN_ITEM);
        const char *text = words[front ? 0 : count - 1].text;
        trimmed = ergo_word_is(text, ERGO_WORD_ROUND_AN_ITEM);
        if (trimmed && *text != ',')
            take_conjunction(it, text);
        words += front;
        count -= trimmed;
    }
    it->unclear |= count && (it->count == MAX_ITEMS || ergo_word_within(words, count, ":"));
    if (count && it->count < MAX_ITEMS)
        it->items[it->count++] = (ergo_sentence){words, .count = count};
}

static void add_items(list *it, ergo_lexeme *words, size_t count, const char *separator)
{
    for (size_t from = 0, to = 0; to <= count; to++)
        if (to == count || ergo_lexeme_is(&words[to], separator)) {
            add_item(it, words + from, to - from);
            from = to + 1;
        }
}

/* The words of the lead that the items replace. */
typedef struct {
    size_t from, to;
    const char *before; /* What stands before the items. */
} slot;

/* "if any of the following conditions is met", "must bring both of these documents" */
static slot find_slot(const ergo_lexeme *lead, size_t count, list *it)
{
    size_t at = 0, size = 0;
    while (at < count && !(size = ergo_phrase_at(lead + at, count - at, ERGO_WORD_POINTS_TO_LIST)))
        at++;
    const char *last = lead[count - 1].text;
    const bool denied = ergo_word_is(last, ERGO_WORD_NOT);
    if (!size) {
        it->unclear |=
            !ergo_word_is(last, ERGO_WORD_BEFORE_LIST) &&
            !(it->conjunction && it->count > 1 && ergo_phrase_within(lead, count, ERGO_WORD_IF));
        if (denied) /* "must not: smoke; and drink" forbids each. */
            it->conjunction = "or";
        else if (!it->conjunction && ergo_word_is(last, ERGO_WORD_BEFORE_DUTIES))
            it->conjunction = "and";
        return (slot){count, count, ""};
    }
    slot found = {at, at + size, ""};
    const bool any = ergo_word_is(lead[at].text, ERGO_WORD_OF_ANY_ITEM);
    if (any && ergo_phrase_within(lead, count, ERGO_WORD_IF))
        it->conjunction = "or";
    else if (any || !ergo_word_is(lead[at].text, ERGO_WORD_OF_WHOLE_LIST))
        take_conjunction(it, any ? "or" : "and");
    it->unclear |= at && ergo_word_is(lead[at - 1].text, ERGO_WORD_BEFORE_COUNT_OF_LIST);
    if (found.to < count && ergo_use_as(&lead[found.to], ERGO_NOUN) &&
        ergo_use_as(&lead[found.to], ERGO_NOUN)->form == ERGO_FORM_PLURAL &&
        !ergo_phrase_at(lead + found.to, count - found.to, ERGO_WORD_IS_MET))
        found.to++;
    const bool cases = ergo_word_is(lead[found.to - 1].text, ERGO_WORD_CASES);
    const size_t met = ergo_phrase_at(lead + found.to, count - found.to, ERGO_WORD_IS_MET);
    found.to += met;
    if (cases && at && ergo_word_is(lead[at - 1].text, ERGO_WORD_BEFORE_CASES)) {
        it->conjunction = "or";
        return (slot){at - 1, found.to, "if"};
    }
    /* "if she meets all of these conditions: she is ..." and "must meet these: be ..." */
    if (at && ergo_word_is(ergo_likeliest_lemma(&lead[at - 1]), ERGO_WORD_MEETS)) {
        found.from--;
        if (at > 2 && ergo_word_is(lead[at - 2].text, ERGO_WORD_SUBJECT_PRONOUN) &&
            ergo_word_is(it->items->words->text, ERGO_WORD_STRUCTURAL) &&
            !ergo_word_is(it->items->words->text, ERGO_WORD_IS_OR_ARE))
            found.from--;
    } else if (!met && ergo_phrase_within(lead, count, ERGO_WORD_IF)) {
        return found;
    } else {
        /* The items after "These rules apply:" stand alone. */
        const char *noun = ergo_likeliest_lemma(&lead[found.to - met - 1]);
        it->unclear |= it->count == 1 || (!any && !ergo_phrase_within(lead, count, ERGO_WORD_IF) &&
                                          !ergo_phrase_within(lead, count, ERGO_WORD_UNLESS) &&
                                          (met || ergo_word_is(noun, ERGO_WORD_RULE_NOUN)));
    }
    if (!it->conjunction)
        it->conjunction = at && ergo_phrase_within(lead, at, ERGO_WORD_NOT) ? "or" : "and";
    return found;
}

/* Returns how many sentences *joined was made of, or 0. */
static size_t join_list(ergo_arena *arena, const ergo_sentence *first, size_t count,
                        ergo_sentence *joined)
{
    size_t lead = 0, taken = 1;
    while (lead < first->count && !ergo_lexeme_is(&first->words[lead], ":"))
        lead++;
    list it = {0};
    if (lead < first->count) {
        ergo_lexeme *rest = first->words + lead + 1;
        const size_t size = first->count - lead - 1;
        const bool commas = !ergo_word_within(rest, size, ";") &&
                            ergo_phrase_within(first->words, lead, ERGO_WORD_POINTS_TO_LIST);
        add_items(&it, rest, size, commas ? "," : ";");
    }
    for (; first->mark == ':' && taken < count && first[taken].item; taken++)
        add_items(&it, first[taken].words, first[taken].count, ";");
    /* An item of two sentences, or a list that goes on after a gap. */
    it.unclear |= taken > 1 && taken + 1 < count && first[taken + 1].item && !first->item;
    lead -= lead && ergo_lexeme_is(&first->words[lead - 1], ",");
    if (!lead || !it.count || first->mark == '?')
        return 0;
    const slot place = find_slot(first->words, lead, &it);
    if (it.unclear || (!it.conjunction && it.count > 1))
        return 0;
    ergo_lexemes words = {0};
    ergo_lexemes_add(arena, &words, first->words, place.from);
    ergo_lexemes_put(arena, &words, place.before, first->start);
    for (size_t i = 0; i < it.count; i++) {
        const ergo_sentence *item = &it.items[i];
        ergo_lexemes_put(arena, &words, i ? it.conjunction : "", item->words->start);
        ergo_lexemes_put(arena, &words, it.count > 1 ? "[" : "", item->words->start);
        ergo_lexemes_add(arena, &words, item->words, item->count);
        ergo_lexemes_put(arena, &words, it.count > 1 ? "]" : "", item->words[item->count - 1].end);
    }
    ergo_lexemes_add(arena, &words, first->words + place.to, lead - place.to);
    *joined = (ergo_sentence){words.items,          words.count, first->start,
                              first[taken - 1].end, '.',         .listed = true};
    return arena->failed ? 0 : taken;
}

ergo_sentences ergo_lists_join(ergo_arena *arena, ergo_sentences sentences)
{
    ergo_sentences out = {0};
    for (size_t at = 0; at < sentences.count;) {
        ergo_sentence joined;
        const size_t taken = join_list(arena, &sentences.items[at], sentences.count - at, &joined);
        ERGO_PUSH(arena, &out, taken ? joined : sentences.items[at]);
        at += taken ? taken : 1;
    }
    return out;
}
