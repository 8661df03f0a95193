#include "core/logic/verb_phrases.h"

#include "core/logic/frames.h"
#include "core/logic/nominals.h"
#include "core/logic/noun_phrases.h"
#include "core/logic/noun_predicates.h"
#include "core/logic/requirements.h"

static void take_modality(ergo_reader *reader, const ergo_chart_phrase *auxiliary,
                          ergo_setting *setting)
{
    const bool obliges = ergo_starts_with(auxiliary, ERGO_WORD_OBLIGES);
    const bool requires =
        auxiliary->category != ERGO_HAVE && ergo_starts_with(auxiliary, ERGO_WORD_REQUIRES);
    const bool permits = ergo_starts_with(auxiliary, ERGO_WORD_PERMITS) ||
                         ergo_starts_with(auxiliary, ERGO_WORD_FORBIDS);
    if (!obliges && !requires && !permits)
        return;
    /* "shall be entitled to" is "may". */
    reader->failed |=
        setting->modality && !(setting->forbids_if_denied && auxiliary->category == ERGO_LISTED &&
                               !reader->asking && !setting->condition);
    /* "No one shall enter" forbids it. */
    setting->modality = permits || (obliges && setting->none) ? ERGO_MAY : ERGO_MUST;
    setting->forbids_if_denied = obliges;
    setting->auxiliary = setting->modality == ERGO_MUST            ? "must"
                         : ergo_lexeme_is(auxiliary->words, "can") ? "can"
                                                                   : "may";
}

bool ergo_take_auxiliary(ergo_reader *reader, const ergo_chart_phrase *auxiliary,
                         ergo_setting *setting)
{
    const char *word = auxiliary->words->text, *before = setting->auxiliary;
    const bool idle = auxiliary->category == ERGO_LISTED ||
                      ergo_lexeme_is(auxiliary->words, "do") ||
                      ergo_lexeme_is(auxiliary->words, "does");
    if (!idle)
        setting->auxiliary =
            before ? ergo_arena_format(reader->arena, "%s %s", before, word) : word;
    else if (auxiliary->category == ERGO_LISTED)
        setting->auxiliary = "will";
    setting->after_be = auxiliary->category == ERGO_BE;
    const ergo_lexeme *first = auxiliary->words;
    /* "would have paid" and "should have paid" say that it was not. */
    reader->failed |= !setting->condition && !setting->conditional && !reader->asking &&
                      ((ergo_lexeme_is(first, "would") &&
                        !ergo_lexeme_is(first + (auxiliary->words < reader->last_word), "like")) ||
                       (auxiliary->category == ERGO_HAVE && setting->modality));
    if (ergo_lexeme_is(first, "will") || ergo_lexeme_is(first, "going"))
        setting->tense = ERGO_TO_COME;
    else if (!setting->tense && (auxiliary->category == ERGO_HAVE ||
                                 ergo_starts_with(auxiliary, ERGO_WORD_PAST_AUXILIARY)))
        setting->tense = ERGO_OVER;
    if (ergo_lexeme_is(first, "been") && before && ergo_word_is(before, ERGO_WORD_HAS_OR_HAVE))
        setting->lasts = true;
    take_modality(reader, auxiliary, setting);
    return ergo_starts_with(auxiliary, ERGO_WORD_FORBIDS);
}

void ergo_take_tense(const ergo_chart_phrase *phrase, ergo_setting *setting)
{
    const ergo_chart_phrase *first = phrase;
    while (first->parts[0] && first->construction != ERGO_LEAF)
        first = first->parts[0];
    const ergo_chart_phrase *rest =
        phrase->construction == ERGO_AUXILIARY ? phrase->parts[1] : NULL;
    setting->modal = ergo_starts_with(first, ERGO_WORD_RULE_MODAL) ||
                     first->category == ERGO_LISTED ||
                     ergo_holds_word(phrase, ERGO_WORD_MODAL_PHRASE);
    setting->may_be_past = first->category == ERGO_V && first->form & ERGO_FORM_PARTICIPLE;
    const ergo_chart_phrase *verb = phrase;
    while (verb && verb->construction != ERGO_OBJECTS && verb->parts[0])
        verb = verb->parts[verb->construction == ERGO_AUXILIARY];
    setting->verb = verb && verb->construction == ERGO_OBJECTS && verb->parts[0]
                        ? verb->parts[0]->use->lemma
                        : NULL;
    setting->transitive = verb && verb->parts[1] && first->category != ERGO_BE;
    setting->copular = first->category == ERGO_BE;
    setting->locative = setting->copular && rest && rest->category == ERGO_PP;
    setting->episodic = ergo_starts_with(first, ERGO_WORD_PAST_AUXILIARY) ||
                        first->category == ERGO_HAVE ||
                        (first->category == ERGO_V && (first->form & ERGO_FORM_PARTICIPLE) &&
                         !(first->form & ERGO_FORM_BASE)) ||
                        (first->category == ERGO_BE && rest && (rest->form & ERGO_FORM_ING));
}

static const ergo_formula *read_denied(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                       ergo_setting setting, const void *gap)
{
    /* "are not both" denies the pair, and by now each is being read alone. */
    if (!phrase->words->opens && phrase->words != reader->first_word &&
        ergo_word_is(phrase->words[-1].text, ERGO_WORD_OF_THE_PAIR))
        return setting.denial_lifted && setting.modality != ERGO_MUST
                   ? ergo_read_verb_phrase(reader, phrase, setting, gap)
                   : ergo_reader_fail(reader);
    reader->failed |= setting.denial_lifted;
    /* "not red but blue" and "not red and not blue" deny only the first. */
    if (phrase->construction == ERGO_JOIN_AND &&
        (phrase->parts[1]->construction == ERGO_DENY ||
         ergo_lexeme_is(phrase->parts[1]->words - 1, "but"))) {
        const ergo_formula *first = read_denied(reader, phrase->parts[0], setting, gap);
        return ergo_join(reader->arena, ERGO_AND, first,
                         ergo_read_verb_phrase(reader, phrase->parts[1], setting, gap));
    }
    if (setting.forbids_if_denied && setting.modality == ERGO_MUST) {
        setting.modality = ERGO_MAY;
        setting.auxiliary =
            ergo_arena_format(reader->arena, "may%s", setting.auxiliary + strlen("must"));
    }
    setting.negated = setting.general = true;
    return ergo_not(reader->arena, ergo_read_verb_phrase(reader, phrase, setting, gap));
}

/* "Other orders do not." */
static const ergo_formula *read_elided(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                       ergo_setting setting)
{
    /* "If Ava is picked, Ben is not." */
    const ergo_antecedent *both = reader->antecedents;
    const bool own_condition = setting.conditional && both[1].phrase &&
                               both[1].statement == reader->statement &&
                               (!both[0].phrase || both[0].statement < reader->statement) &&
                               setting.subject->sort == ERGO_INDIVIDUAL && !reader->elided;
    /* "Tenants must give notice. A tenant who does not ..." */
    const bool no_condition = !both[1].phrase || both[1].statement + 1 < reader->statement;
    ergo_antecedent earlier = both[(setting.condition && !no_condition) || own_condition];
    if (earlier.phrase && earlier.phrase->construction == ERGO_AUXILIARY &&
        earlier.phrase->parts[1] && setting.modality)
        earlier = (ergo_antecedent){earlier.phrase->parts[1], false, earlier.statement};
    reader->elided = true;
    /* After "need no visa", a "do" means that they need one. */
    if (!earlier.phrase || earlier.statement + 1 < reader->statement ||
        ergo_word_within(earlier.phrase->words, earlier.phrase->count, "no") ||
        ergo_word_within(earlier.phrase->words, earlier.phrase->count, "nothing") ||
        (setting.after_be && !earlier.after_be) ||
        (earlier.after_be && !setting.after_be && !setting.modality))
        return ergo_reader_fail(reader);
    setting.after_be = earlier.after_be;
    const bool nor =
        ergo_starts_with(phrase, ERGO_WORD_SO_OR_NOR) && !ergo_lexeme_is(phrase->words, "so");
    return nor || ergo_holds_word(phrase, ERGO_WORD_NOT)
               ? read_denied(reader, earlier.phrase, setting, NULL)
               : ergo_read_verb_phrase(reader, earlier.phrase, setting, NULL);
}

static const ergo_formula *read_after_gap(ergo_reader *reader, ergo_referent *referent,
                                          ergo_setting setting, const void *context)
{
    const ergo_chart_phrase *phrase = context;
    ergo_referent *gap = setting.subject;
    setting.subject = referent;
    return ergo_read_verb_phrase(reader, phrase->parts[1], setting, &gap);
}

static const ergo_formula *read_whose(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                      ergo_setting setting)
{
    ergo_nominal nominal = ergo_nominal_of(reader, phrase->parts[0]);
    nominal.owner = setting.subject;
    const ergo_referent draft = ergo_nominal_draft(reader, &nominal, phrase->parts[0]);
    setting.subject = ergo_referent_keep(reader, &draft);
    return setting.subject ? ergo_read_verb_phrase(reader, phrase->parts[1], setting, NULL)
                           : ergo_true();
}

/* "can only be opened by staff" as "can be opened only by staff". NULL unless there is just one
 * phrase that the "only" could go with. */
static const ergo_chart_phrase *with_only_last(ergo_arena *arena, const ergo_chart_phrase *phrase)
{
    if (!phrase)
        return NULL;
    const ergo_chart_phrase *last = phrase->parts[1];
    ergo_chart_phrase *copy = ERGO_NEW(arena, ergo_chart_phrase, 2);
    if (!copy || !last)
        return NULL;
    *copy = *phrase;
    if (phrase->construction == ERGO_AUXILIARY) {
        copy->parts[1] = with_only_last(arena, last);
        return copy->parts[1] ? copy : NULL;
    }
    copy[1] =
        (ergo_chart_phrase){ERGO_COMPLEMENT, ERGO_ONLY, last->words, last->count, .parts = {last}};
    copy->parts[1] = &copy[1];
    return phrase->construction == ERGO_COMPLETED &&
                   phrase->parts[0]->construction != ERGO_COMPLETED &&
                   (last->category == ERGO_PP || ergo_lexeme_is(last->words, "within"))
               ? copy
               : NULL;
}

/* "may eat here but need not" */
static const ergo_formula *read_member(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                       ergo_setting setting, const void *context)
{
    const ergo_formula *said = ergo_read_verb_phrase(reader, phrase, setting, context);
    if (phrase->construction == ERGO_AUXILIARY)
        ergo_keep_antecedent(reader, phrase, setting);
    return said;
}

static const ergo_formula *read_phrase(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                       ergo_setting setting, const void *context)
{
    const ergo_construction construction = phrase->construction;
    const ergo_chart_phrase *first = phrase->parts[0], *second = phrase->parts[1];
    if (!ergo_reader_step(reader))
        return ergo_true();
    if (phrase->category == ERGO_NP) {
        reader->failed |= context != NULL;
        reader->partial |= setting.fronted != NULL;
        reader->failed |= setting.fronted && !ergo_is_factual(reader, setting);
        return ergo_read_is_a(reader, phrase, setting, NULL);
    }
    if (ergo_is_joined(phrase) && phrase->category != ERGO_ORDER)
        return ergo_read_joined(reader, phrase, setting, read_member, context);
    if (construction == ERGO_COMPLIANCE)
        return ergo_read_compliance(reader, phrase, setting);
    if (construction == ERGO_DENY)
        return read_denied(reader, first, setting, context);
    if (construction == ERGO_AUXILIARY) {
        const bool plain = !setting.modality, denies = ergo_take_auxiliary(reader, first, &setting);
        const bool banned = second && second->construction == ERGO_DENY &&
                            (setting.modality == ERGO_MAY || setting.forbids_if_denied);
        if (plain && !setting.condition &&
            (banned || denies || setting.none || setting.negated ? setting.modality != ERGO_DOES
                                                                 : setting.modality == ERGO_MUST))
            ergo_keep_demand(reader,
                             setting.conditional || denies || setting.none || setting.negated ? NULL
                             : banned ? second->parts[0]
                                      : second,
                             setting.subject, banned);
        reader->failed |= denies && !second;
        return !second  ? read_elided(reader, phrase, setting)
               : denies ? read_denied(reader, second, setting, context)
                        : ergo_read_verb_phrase(reader, second, setting, context);
    }
    const ergo_chart_phrase *moved =
        construction == ERGO_ONLY && !setting.conditional && !setting.condition &&
                (setting.modality || setting.after_be || setting.general)
            ? with_only_last(reader->arena, first)
            : NULL;
    if (moved)
        return ergo_read_verb_phrase(reader, moved, setting, context);
    if (construction == ERGO_ELLIPTIC || construction == ERGO_ONLY) {
        reader->floating_only |= construction == ERGO_ONLY;
        setting.after_be |= construction == ERGO_ELLIPTIC;
        setting.auxiliary = construction == ERGO_ELLIPTIC ? "is" : setting.auxiliary;
        return ergo_read_verb_phrase(reader, first, setting, context);
    }
    if (construction == ERGO_POST_WHOSE)
        return read_whose(reader, phrase, setting);
    if (construction == ERGO_POST_GAP)
        return ergo_read_noun_phrase(reader, first, ERGO_AS_SUBJECT, setting,
                                     (ergo_scope){read_after_gap, phrase});
    return ergo_read_frame(reader, phrase, setting,
                           context ? *(ergo_referent *const *)context : NULL);
}

/* A "does not" may come to stand for a phrase that it is in, so the trees do not bound the depth.
 */
const ergo_formula *ergo_read_verb_phrase(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting, const void *context)
{
    enum { MAX_DEPTH = 48 };
    reader->failed |= ++reader->depth > MAX_DEPTH;
    const ergo_formula *said = read_phrase(reader, phrase, setting, context);
    reader->depth--;
    return said;
}

const ergo_formula *ergo_read_may_or_does(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting)
{
    setting = (ergo_setting){.conditional = true, .subject = setting.subject};
    const ergo_formula *does = ergo_read_verb_phrase(reader, phrase, setting, NULL);
    setting.modality = ERGO_MAY;
    setting.auxiliary = "may";
    return ergo_join(reader->arena, ERGO_OR, ergo_read_verb_phrase(reader, phrase, setting, NULL),
                     does);
}

void ergo_keep_antecedent(ergo_reader *reader, const ergo_chart_phrase *phrase,
                          ergo_setting setting)
{
    bool after_be = setting.after_be;
    /* "have to" and "allowed to" stay, since "others do not" denies them too. */
    while (phrase &&
           (phrase->construction == ERGO_AUXILIARY ? phrase->parts[0]->category != ERGO_LISTED
                                                   : phrase->construction == ERGO_DENY)) {
        const bool auxiliary = phrase->construction == ERGO_AUXILIARY;
        after_be = auxiliary ? phrase->parts[0]->category == ERGO_BE : after_be;
        phrase = phrase->parts[auxiliary];
    }
    if (phrase && (phrase->construction != ERGO_AUXILIARY || phrase->parts[1]))
        reader->antecedents[setting.condition] =
            (ergo_antecedent){phrase, after_be, reader->statement};
}
