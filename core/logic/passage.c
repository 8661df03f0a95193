#include "core/logic/passage.h"

#include "core/logic/afterwords.h"
#include "core/logic/quantifiers.h"
#include "core/logic/rewording.h"
#include "core/logic/uses.h"

static void find_permitted_place(void *found, const ergo_logic_frame *frame, int sign)
{
    *(bool *)found |= frame->place.placing && frame->modality == ERGO_MAY && sign >= 0;
}

static bool is_ground(const ergo_formula *formula)
{
    formula = ergo_formula_core(formula);
    if (formula->op == ERGO_VAGUE || formula->op == ERGO_NOT)
        return is_ground(formula->left);
    return formula->op == ERGO_ATOM ||
           (formula->op == ERGO_AND && is_ground(formula->left) && is_ground(formula->right));
}

static bool is_heading(const ergo_sentence *sentence)
{
    return !sentence->mark && sentence->over_more && sentence->count <= 5 && !sentence->item &&
           !ergo_phrase_within(sentence->words, sentence->count, ERGO_WORD_SHOWS_CLAUSE);
}

static void go_back(ergo_reader *reader, ergo_reader before)
{
    before.effort = reader->effort;
    before.muddled = reader->muddled;
    *reader = before;
}

/* The words of "We have since learned that" or "The log shows that", or 0. */
static size_t knower_size(const ergo_sentence *sentence)
{
    for (size_t at = 0; at + 2 < sentence->count; at++) {
        const ergo_lexeme *word = &sentence->words[at];
        const bool laid_down =
            ergo_lexeme_is(sentence->words, "it") && ergo_word_is(word->text, ERGO_WORD_RULE_NOUN);
        /* "See that it is locked" is an order. */
        if (!at && ergo_lexeme_is(word, "see"))
            break;
        if ((laid_down || ergo_word_is(word->text, ERGO_WORD_KNOWS)) &&
            ergo_lexeme_is(word + 1, "that"))
            return at + 2;
        if (!word->n_uses && !ergo_word_is(word->text, ERGO_WORD_OF_A_KNOWER))
            break;
        if (ergo_word_is(word->text, ERGO_WORD_HEDGE) ||
            ergo_word_is(word->text, ERGO_WORD_NOT_A_DETAIL))
            break;
    }
    return 0;
}

static ergo_statement_meaning read_premise(ergo_reader *reader, const ergo_sentence *sentence)
{
    /* A question asserts nothing, and a colon may bring in conditions. */
    const bool asserts = sentence->mark != '?' && sentence->mark != ':' && !is_heading(sentence) &&
                         !sentence->sets_scene;
    reader->always = sentence->always;
    reader->however = sentence->however;
    const size_t known = knower_size(sentence);
    const ergo_reader before = *reader;
    ergo_statement_meaning meaning = ergo_read_words(
        reader, sentence->words + known, asserts ? sentence->count - known : 0, ERGO_READ_PREMISE);
    /* "The notice that was sent ..." */
    if (!meaning.formula && known && asserts &&
        ergo_use_as(&sentence->words[known - 2], ERGO_NOUN)) {
        go_back(reader, before);
        meaning = ergo_read_words(reader, sentence->words, sentence->count, ERGO_READ_PREMISE);
    }
    bool permitted_place = false; /* "Ann may go first" gives her no place. */
    if (meaning.formula)
        ergo_formula_visit(meaning.formula, 1, find_permitted_place, &permitted_place);
    meaning.formula = permitted_place ? NULL : meaning.formula;
    return meaning;
}

static ergo_sentence part_of(const ergo_sentence *whole, size_t from, size_t to)
{
    const bool last = to == whole->count;
    return (ergo_sentence){whole->words + from,
                           to - from,
                           from ? whole->words[from].start : whole->start,
                           last ? whole->end : whole->words[to - 1].end,
                           .mark = last ? whole->mark : ';',
                           .item = whole->item,
                           .sets_scene = whole->sets_scene,
                           .places = whole->places,
                           .always = whole->always,
                           .however = whole->however && !from,
                           .adds = whole->adds,
                           .over_more = whole->over_more && !from};
}

/* Whether the words tell of something that happened, and lay down no rule. */
static bool is_report(const ergo_lexeme *words, size_t count)
{
    bool past = ergo_phrase_within(words, count, ERGO_WORD_PAST_AUXILIARY);
    for (size_t i = 1; i < count; i++) {
        const ergo_word_use *verb = ergo_use_as(&words[i], ERGO_VERB);
        past |= (words[i - 1].capital || ergo_word_is(words[i - 1].text, ERGO_WORD_THIRD_PERSON) ||
                 (i + 1 == count && i > 1)) &&
                verb && verb->form & ERGO_FORM_PARTICIPLE && !(verb->form & ERGO_FORM_BASE);
    }
    return past && !ergo_has_condition(words, count) &&
           !ergo_phrase_within(words, count, ERGO_WORD_MARKS_RULE) &&
           !ergo_phrase_within(words, count, ERGO_WORD_NOT) &&
           !ergo_phrase_within(words, count, ERGO_WORD_HEDGE) &&
           !ergo_phrase_within(words, count, ERGO_WORD_LOOKS_AHEAD);
}

/* The comma of "When Ann moved out, she left the keys", or 0. */
static size_t end_of_occasion(const ergo_sentence *sentence)
{
    const ergo_lexeme *words = sentence->words;
    size_t comma = 0;
    while (comma < sentence->count && !ergo_lexeme_is(&words[comma], ","))
        comma++;
    return comma > 2 && comma + 2 < sentence->count &&
                   ergo_word_is(words->text, ERGO_WORD_MEANWHILE) && words[1].capital &&
                   is_report(words + 1, comma - 1) &&
                   !ergo_phrase_within(words + comma, sentence->count - comma, ERGO_WORD_MODAL)
               ? comma
               : 0;
}

/* Where a sentence that cannot be read whole may be cut into two that stand alone, or 0: after the
 * colon of "The rule is simple: ...", or at the comma of "..., and ...". */
static size_t find_cut(const ergo_sentence *sentence)
{
    const ergo_lexeme *words = sentence->words;
    for (size_t at = 1; at + 2 < sentence->count && !sentence->listed; at++) {
        const ergo_lexeme *rest = &words[at + 2];
        const size_t left = sentence->count - at - 2;
        /* "..., everyone else does not" */
        if (ergo_lexeme_is(&words[at], ",") &&
            ergo_word_is(words[at + 1].text, ERGO_WORD_MARKS_RULE) &&
            ergo_word_is(rest->text, ERGO_WORD_THE_REST))
            return at;
        /* "The gym was closed while the floor was relaid" */
        if (at > 2 && ergo_word_is(words[at].text, ERGO_WORD_MEANWHILE) && is_report(words, at) &&
            !ergo_word_within(words, at, "is") && !ergo_word_within(words, at, "are") &&
            (ergo_word_is(words[at + 1].text, ERGO_WORD_THIRD_PERSON) ||
             ergo_phrase_within(rest, left, ERGO_WORD_PAST_AUXILIARY)))
            return at;
        const bool comma = ergo_lexeme_is(&words[at], ",") &&
                           ergo_word_is(words[at + 1].text, ERGO_WORD_BEFORE_OWN_CLAUSE);
        /* "..., and nobody else does" is no part of a condition. */
        if (comma && (ergo_phrase_within(rest, ERGO_MIN(left, (size_t)3), ERGO_WORD_THE_REST) ||
                      ergo_phrase_at(rest, left, ERGO_WORD_OTHERWISE)))
            return at;
        if (!ergo_has_condition(words, at) && !ergo_phrase_within(words, at, ERGO_WORD_HEDGE) &&
            ((comma && !ergo_has_condition(rest, left)) || ergo_lexeme_is(&words[at], ":")))
            return at;
    }
    return 0;
}

/* Whether a part between commas adds something of its own, and leaves the rest as true. */
static bool is_remark(const ergo_sentence *whole, size_t from, size_t to)
{
    const ergo_lexeme *first = &whole->words[from];
    const size_t count = to - from;
    if (ergo_has_condition(first, count) || ergo_phrase_within(first, count, ERGO_WORD_HEDGE) ||
        ergo_phrase_at(first, count, ERGO_WORD_EXCEPT) ||
        ergo_phrase_at(first, count, ERGO_WORD_OTHERWISE) ||
        (!from && ergo_phrase_within(first, count, ERGO_WORD_NOT_IN_FORCE)) ||
        ergo_word_within(first, count, "only"))
        return false;
    if (from && ergo_word_is(first->text, ERGO_WORD_OPENS_REMARK))
        return true;
    /* In a rule, anything else may narrow it. */
    if (ergo_has_condition(whole->words, whole->count) ||
        ergo_phrase_within(whole->words, whole->count, ERGO_WORD_MARKS_RULE))
        return false;
    const ergo_word_use *verb = ergo_use_as(first, ERGO_VERB);
    /* What is left must not be a mere tag. */
    if (!from && 2 * count > whole->count)
        return false;
    return ergo_word_is(first->text, ERGO_WORD_PREPOSITION) ||
           (from && ergo_word_is(first->text, ERGO_WORD_ARTICLE)) ||
           (to < whole->count && *whole->words[to].written == ')') ||
           (verb && verb->form & (ERGO_FORM_ING | ERGO_FORM_PARTICIPLE));
}

/* Whether the remark's commas also end an opening, as in "Apart from Bo, who left, all came". */
static bool ends_opening(const ergo_sentence *whole, size_t from, size_t to)
{
    return to < whole->count && !ergo_word_within(whole->words, from - 1, ",") &&
           ergo_phrase_at(whole->words, from, ERGO_WORD_EXCEPT);
}

/* Read the sentence without one remark, which is added as unread. */
static bool add_without_remark(ergo_reader *reader, ergo_passage *passage, ergo_premise premise,
                               const ergo_reader *before)
{
    const ergo_sentence *whole = &premise.text;
    for (size_t from = 0, to = 1; to <= whole->count && !whole->listed; to++) {
        if (to < whole->count && !ergo_lexeme_is(&whole->words[to], ","))
            continue;
        if (from < to && to - from < whole->count && is_remark(whole, from, to)) {
            ergo_lexemes rest = {0};
            ergo_lexemes_add(reader->arena, &rest, whole->words,
                             from - (from > 0 && !ends_opening(whole, from, to)));
            ergo_lexemes_add(reader->arena, &rest, whole->words + to + (to < whole->count),
                             whole->count - to - (to < whole->count));
            go_back(reader, *before);
            premise.meaning =
                read_premise(reader, &(ergo_sentence){rest.items, rest.count, .mark = whole->mark});
            if (premise.meaning.formula) {
                ERGO_PUSH(reader->arena, &passage->premises, premise);
                /* "except interns, who do not" says it twice. */
                if (to - from > 4 || !ergo_phrase_within(whole->words, from, ERGO_WORD_EXCEPT) ||
                    !ergo_word_is(whole->words[to - 1].text, ERGO_WORD_STRUCTURAL))
                    ERGO_PUSH(reader->arena, &passage->premises,
                              (ergo_premise){part_of(whole, from, to), .source = premise.source});
                return true;
            }
        }
        from = to + 1;
    }
    return false;
}

/* "If it floods, we close; Tom calls" and "... Tom also calls" may be a part of the rule. */
static bool may_go_on(const ergo_reader *before, const ergo_passage *passage,
                      const ergo_premise *premise)
{
    const ergo_sentence *last =
        passage->premises.count ? &passage->premises.items[passage->premises.count - 1].text : NULL;
    if (!last || !ergo_phrase_at(last->words, last->count, ERGO_WORD_IF) ||
        !(premise->text.adds || last->mark == ';') || !is_ground(premise->meaning.formula))
        return false;
    return !ergo_strings_has(&before->heads[ERGO_DOES], ergo_outcome_of(premise->meaning.formula));
}

/* Read the last premise again, as `text` says it is to be taken. False if that cannot be done. */
static bool add_converse(ergo_reader *reader, ergo_passage *passage, ergo_sentence text,
                         ergo_text_source source, ergo_converse how)
{
    const ergo_reader before = *reader;
    reader->converse = how;
    const ergo_premise converse = {
        text, source,
        read_premise(reader, &passage->premises.items[passage->premises.count - 1].text), false};
    if (converse.meaning.formula)
        ERGO_PUSH(reader->arena, &passage->premises, converse);
    else
        go_back(reader, before);
    return converse.meaning.formula;
}

static void add_premise(ergo_reader *reader, ergo_passage *passage, ergo_sentence sentence,
                        ergo_text_source source)
{
    if (ergo_only_assures(passage, &sentence)) {
        ERGO_PUSH(reader->arena, &passage->premises,
                  (ergo_premise){sentence, source, .scene = true});
        return;
    }
    const ergo_reader before = *reader;
    const ergo_converse converse = ergo_converse_in(passage, &sentence);
    if (converse && add_converse(reader, passage, sentence, source, converse))
        return;
    ergo_premise premise = {sentence, source, read_premise(reader, &sentence), false};
    const bool retry = !premise.meaning.formula && sentence.count <= ERGO_MAX_SENTENCE_WORDS &&
                       sentence.mark != '?' && !is_heading(&sentence) && !sentence.sets_scene;
    if (premise.meaning.formula && may_go_on(&before, passage, &premise))
        premise.meaning.formula = NULL;
    if (retry && add_without_remark(reader, passage, premise, &before))
        return;
    if (retry && ergo_denies_the_rest(passage, &sentence)) {
        const ergo_reader failed = *reader;
        go_back(reader, before);
        if (add_converse(reader, passage, sentence, source, ERGO_NO_OTHER_WAY))
            return;
        go_back(reader, failed);
    }
    const size_t comma = retry ? end_of_occasion(&sentence) : 0;
    if (comma) {
        go_back(reader, before);
        add_premise(reader, passage, part_of(&sentence, 1, comma), source);
        add_premise(reader, passage, part_of(&sentence, comma + 1, sentence.count), source);
        return;
    }
    const size_t cut = retry ? find_cut(&sentence) : 0;
    if (cut) {
        go_back(reader, before);
        premise.text = part_of(&sentence, 0, cut);
        premise.text.mark = *sentence.words[cut].text;
        premise.meaning = read_premise(reader, &premise.text);
        if (!premise.meaning.formula && premise.text.mark == ',' &&
            add_without_remark(reader, passage, premise, &before)) {
            add_premise(reader, passage, part_of(&sentence, cut + 1, sentence.count), source);
            return;
        }
    }
    /* What follows a part that was not read may rest on it. */
    const bool both = cut && (premise.meaning.formula || premise.text.mark == ':');
    premise.text = both ? premise.text : sentence;
    ERGO_PUSH(reader->arena, &passage->premises, premise);
    if (both)
        add_premise(reader, passage, part_of(&sentence, cut + 1, sentence.count), source);
}

void ergo_passage_add(ergo_reader *reader, ergo_passage *passage, ergo_sentence sentence,
                      ergo_text_source source)
{
    if (!strcasestr(reader->question, "need"))
        sentence = ergo_need_spelled_out(reader->arena, sentence);
    /* After a colon, semicolons may part the items of a list. */
    const bool list = sentence.sets_scene || ergo_word_within(sentence.words, sentence.count, ":");
    for (size_t from = 0, to = 1; to <= sentence.count; to++) {
        if (to < sentence.count &&
            (list || to == from || !ergo_lexeme_is(&sentence.words[to], ";")))
            continue;
        if (from < to)
            add_premise(reader, passage, part_of(&sentence, from, to), source);
        from = to + 1;
    }
}

typedef struct {
    ergo_arena *arena;
    ergo_passage *passage;
    ergo_frame_use use;
} indexing;

static void add_frame(void *context, const ergo_logic_frame *frame, int sign)
{
    indexing *it = context;
    it->use.frame = frame;
    it->use.sign = sign;
    ERGO_PUSH(it->arena, &it->passage->frames, it->use);
}

static void add_frames(indexing *it, const ergo_formula *formula)
{
    if (formula->op == ERGO_AND) {
        add_frames(it, formula->left);
        add_frames(it, formula->right);
        return;
    }
    it->use.fact = is_ground(formula) && it->use.premise != SIZE_MAX;
    ergo_formula_visit(formula, 1, add_frame, it);
}

static void add_meaning(ergo_arena *arena, ergo_passage *passage,
                        const ergo_statement_meaning *meaning, size_t premise, size_t claim)
{
    indexing it = {arena, passage, {.premise = premise, .presupposed = true, .claim = claim}};
    if (!meaning->formula)
        return;
    add_frames(&it, meaning->presupposed);
    it.use.presupposed = false;
    add_frames(&it, meaning->formula);
}

void ergo_passage_index(ergo_arena *arena, ergo_passage *passage)
{
    for (size_t i = 0; i < passage->premises.count; i++)
        add_meaning(arena, passage, &passage->premises.items[i].meaning, i, SIZE_MAX);
    for (size_t i = 0; i < passage->claims.count; i++)
        add_meaning(arena, passage, &passage->claims.items[i], SIZE_MAX, i);
}

bool ergo_is_met_elsewhere(const ergo_passage *passage, const ergo_frame_use *use)
{
    ERGO_EACH (other, passage->frames)
        if (other->premise != use->premise && ergo_frame_is(other->frame, use->frame->head))
            return true;
    return false;
}
