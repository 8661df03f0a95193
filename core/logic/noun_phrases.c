/* A subject such as "a member" or "members" is general in a rule, and someone in particular in a
 * report. An object such as "a permit" is a kind, unless it is in a report or a pronoun takes it
 * up. quantifiers.c binds the variables. */
#include "core/logic/noun_phrases.h"

#include "core/logic/descriptions.h"
#include "core/logic/noun_predicates.h"
#include "core/logic/quantifiers.h"
#include "core/logic/uses.h"
#include "core/logic/verb_phrases.h"

typedef struct {
    ergo_position position;
    ergo_scope scope;
} noun_task;

static const ergo_formula *apply(ergo_reader *reader, ergo_referent *referent, ergo_setting setting,
                                 const noun_task *task)
{
    if (!referent || !ergo_reader_step(reader))
        return ergo_reader_fail(reader);
    ergo_referent_mention(reader, referent, task->position == ERGO_AS_SUBJECT);
    if (task->position != ERGO_AS_OWNER && !reader->arena->failed) {
        ergo_passage_mention *mention = &reader->mentions.items[reader->mentions.count - 1];
        mention->agent = mention->subject && setting.transitive;
        mention->verb = setting.verb;
    }
    return task->scope.read(reader, referent, setting, task->scope.context);
}

static const ergo_formula *read_kind(ergo_reader *reader, const ergo_description *np,
                                     ergo_setting setting, const noun_task *task)
{
    ergo_referent draft = ergo_nominal_draft(reader, &np->nominal, np->whole);
    draft.sort = ERGO_KIND;
    draft.supposed = setting.condition;
    draft.bare = !np->determiner;
    draft.one_each = setting.general && !setting.conditional && !setting.condition &&
                     !setting.modal && setting.subject && setting.subject->sort == ERGO_VARIABLE &&
                     setting.may_be_past;
    draft.hoistable = !reader->asking && (setting.condition || setting.conditional);
    draft.exact |= np->determiner && ergo_starts_with(np->determiner, ERGO_WORD_NOT_A_DETAIL) &&
                   ergo_quantity_word_of(np->determiner) != ERGO_NO;
    if (draft.exact && np->determiner && ergo_lexeme_is(np->determiner->words, "another"))
        ERGO_PUSH(reader->arena, &draft.words, "another");
    if (np->determiner && ergo_quantity_word_of(np->determiner) == ERGO_NO && np->nominal.head)
        draft.shown = ergo_arena_format(reader->arena, "%s%s",
                                        draft.plural                   ? ""
                                        : strchr("aeiou", *draft.noun) ? "an "
                                                                       : "a ",
                                        draft.noun);
    ergo_referent *kind = ergo_referent_keep(reader, &draft);
    if (kind)
        kind->description =
            ergo_nominal_describe(reader, &np->nominal, kind, (ergo_setting){.condition = true});
    return apply(reader, kind, setting, task);
}

static const ergo_formula *quantify(ergo_reader *reader, const ergo_description *np,
                                    ergo_quantity_word how, ergo_setting setting,
                                    const noun_task *task)
{
    const ergo_quantifier quantifier = {how, np->whole, np->determiner, &np->nominal,
                                        task->position == ERGO_AS_SUBJECT};
    return ergo_quantify(reader, &quantifier, setting, task->scope);
}

static const ergo_formula *read_object(ergo_reader *reader, const ergo_description *np,
                                       ergo_quantity_word how, ergo_setting setting,
                                       const noun_task *task)
{

    how = how == ERGO_EVERY && setting.bans ? ERGO_ANY : how;
    const bool any_is_all = how == ERGO_ANY && !setting.negated && !setting.none &&
                            !setting.condition && !reader->inverted;
    const bool ruled =
        setting.to_all && !setting.condition && !setting.negated && !setting.none &&
        !reader->asking && !setting.episodic && np->nominal.head &&
        (how == ERGO_GENERIC
             ? np->nominal.n_posts || (np->nominal.head->form & ERGO_FORM_PLURAL &&
                                       (ergo_wordnet_is_person(np->nominal.head->use->lemma) ||
                                        (setting.copular && !setting.verb && setting.subject &&
                                         setting.subject->definite)))
             : how == ERGO_ONE && np->nominal.n_posts &&
                   ergo_holds_word(np->whole, ERGO_WORD_RELATIVE));
    setting.to_all = false;
    /* "Customers may return items" is about each item. */
    if (setting.modality == ERGO_MAY && !setting.condition && !setting.negated && !setting.none &&
        !reader->asking && (how == ERGO_GENERIC || how == ERGO_ONE) && np->nominal.head &&
        setting.verb && ergo_word_is(setting.verb, ERGO_WORD_UNDOES_SALE) &&
        !ergo_text_has_word(reader->question, np->nominal.head->words->text, true))
        how = ERGO_EVERY;
    if (setting.exception && how == ERGO_ANY && !any_is_all)
        return quantify(reader, np, ERGO_AT_LEAST_ONE, setting, task);
    if (how == ERGO_EVERY || how == ERGO_NOT_EVERY || any_is_all || ruled || setting.exception)
        return quantify(reader, np, any_is_all || ruled ? ERGO_EVERY : how, setting, task);
    /* "May Kim drive a forklift?", where rules are about all forklifts, is about any one. */
    bool ruled_on = false;
    ERGO_EACH (earlier, reader->cases)
        ruled_on |= reader->asking && setting.modality == ERGO_MAY && np->nominal.head &&
                    earlier->subject && !earlier->subject->person &&
                    strcmp(earlier->subject->head, np->nominal.head->use->lemma) == 0;
    if (how == ERGO_ONE && (ruled_on || ergo_is_factual(reader, setting)))
        return apply(reader, ergo_individual_of(reader, np, setting, true), setting, task);
    /* "must send off a player who spits" may be meant of each. */
    const bool of_each =
        how == ERGO_ONE && setting.modal && ergo_holds_word(np->whole, ERGO_WORD_RELATIVE);
    if (np->nominal.n_posts && (how == ERGO_GENERIC || of_each) && !setting.condition &&
        !setting.negated && !reader->asking && !setting.episodic)
        return quantify(reader, np, ERGO_SOME_OR_ALL, setting, task);
    if (np->nominal.n_posts ||
        (np->determiner && ergo_holds_word(np->determiner, ERGO_WORD_THE_REST) &&
         (how == ERGO_NO || setting.negated)))
        return quantify(reader, np, how == ERGO_NO ? ERGO_NO : ERGO_AT_LEAST_ONE, setting, task);
    reader->partial |= np->determiner && ergo_holds_word(np->determiner, ERGO_WORD_VAGUE_SHARE);
    reader->failed |= np->determiner && ergo_holds_word(np->determiner, ERGO_WORD_VAGUE_SHARE) &&
                      !ergo_is_factual(reader, setting);
    reader->failed |= np->determiner && ergo_holds_word(np->determiner, ERGO_WORD_THE_REST);
    if (how != ERGO_NO)
        return read_kind(reader, np, setting, task);
    setting.general = setting.negated = true;
    setting.modality = setting.modality == ERGO_MUST ? ERGO_MAY : setting.modality;
    return ergo_not(reader->arena, read_kind(reader, np, setting, task));
}

static bool is_taken_up_later(const ergo_reader *reader, const ergo_description *np)
{
    const char *noun = np->nominal.head ? np->nominal.head->words->text : "";
    for (int i = 0; i < 2 && !ergo_holds_word(np->whole, ERGO_WORD_RELATIVE); i++)
        if (ergo_text_has_word(reader->later,
                               ergo_arena_format(reader->arena, "%s %s", i ? "this" : "the", noun),
                               true))
            return true;
    return false;
}

static const ergo_formula *read_subject(ergo_reader *reader, const ergo_description *np,
                                        ergo_quantity_word how, ergo_setting setting,
                                        const noun_task *task)
{
    /* "Someone is either red or blue" may be said of anyone. */
    const bool of_anyone = !np->nominal.head && how == ERGO_AT_LEAST_ONE &&
                           !ergo_lexeme_is(np->determiner->words, "some") && !setting.episodic &&
                           !setting.condition && !reader->asking;
    how = !of_anyone                              ? how
          : np->nominal.n_posts && reader->always ? ERGO_GENERIC
                                                  : ERGO_SOME_OR_ALL;
    if (reader->same_subject && np->nominal.head && !np->nominal.n_posts &&
        (how == ERGO_ONE || how == ERGO_GENERIC) &&
        strcmp(np->nominal.head->use->lemma, reader->same_subject->head) == 0)
        return apply(reader, reader->same_subject, setting, task);
    if (how != ERGO_ONE && how != ERGO_GENERIC && how != ERGO_ANY)
        return quantify(reader, np, how, setting, task);
    /* In "If a cheese is soft, a cheese is mild" the two are meant as one. */
    for (size_t i = 0; np->nominal.head && how == ERGO_ONE && i < reader->mentions.count; i++) {
        const ergo_passage_mention *earlier = &reader->mentions.items[i];
        reader->failed |=
            earlier->statement == reader->statement && earlier->subject &&
            (setting.condition || setting.conditional) &&
            strcasecmp(earlier->referent->shown, ergo_written(reader, np->whole)) == 0;
    }
    if (setting.condition || (how == ERGO_ANY && reader->inverted) ||
        (how == ERGO_ONE && reader->asking && setting.episodic && !reader->inverted))
        return quantify(reader, np, ERGO_AT_LEAST_ONE, setting, task);
    /* "May a child vote?" asks about any one child. */
    if (reader->inverted) {
        reader->partial = true;
        return apply(reader, ergo_individual_of(reader, np, setting, true), setting, task);
    }
    const bool factual = ergo_is_factual(reader, setting);
    if (how == ERGO_ONE && factual &&
        (setting.episodic || (!setting.modal && is_taken_up_later(reader, np))))
        return apply(reader, ergo_individual_of(reader, np, setting, true), setting, task);
    if (how == ERGO_GENERIC && setting.episodic && !setting.conditional && !np->nominal.n_posts &&
        np->nominal.head)
        return apply(reader, ergo_individual_of(reader, np, setting, false), setting, task);
    const bool unclear = how == ERGO_ONE && !setting.conditional && !setting.modal &&
                         (reader->asking || setting.episodic);
    /* "Police officers are in the hall" and "A customer wants a refund" may be about only some. */
    const bool of_some =
        !setting.conditional && !setting.modal && !setting.exception && np->nominal.head &&
        how != ERGO_ANY &&
        (setting.episodic ||
         (!np->nominal.n_posts &&
          (setting.locative || (how == ERGO_ONE && !setting.copular &&
                                ergo_wordnet_is_person(np->nominal.head->use->lemma)))));
    return quantify(reader, np, unclear || of_some ? ERGO_SOME_OR_ALL : ERGO_GENERIC, setting,
                    task);
}

/* A rule's "the tenant" is any tenant, if the passage goes on to say that someone is one. */
static bool is_role_of_someone(ergo_reader *reader, const ergo_description *np,
                               ergo_setting setting)
{
    if (!np->determiner || !ergo_is_definite(np) || np->nominal.owner || reader->asking ||
        !(setting.condition || setting.conditional || setting.modal) ||
        !ergo_lexeme_is(np->determiner->words, "the"))
        return false;
    const ergo_referent draft = ergo_nominal_draft(reader, &np->nominal, np->whole);
    const char *predicated = ergo_arena_format(
        reader->arena, "is %s %s", strchr("aeiouAEIOU", *draft.noun) ? "an" : "a", draft.noun);
    return draft.person && !draft.plural && strcasestr(reader->later, predicated) &&
           !ergo_referent_find(reader, &draft);
}

/* "The goods sent in June", after a rule about "the goods". */
static bool is_known_group(const ergo_reader *reader, const ergo_chart_phrase *head)
{
    ERGO_EACH (it, reader->individuals)
        if ((*it)->of_rule && strcmp((*it)->head, head->use->lemma) == 0)
            return true;
    return false;
}

static const ergo_formula *read_described(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting, const noun_task *task)
{
    const ergo_description np = ergo_description_of(reader, phrase, setting);
    const bool subject = task->position == ERGO_AS_SUBJECT;
    const ergo_chart_phrase *head = np.nominal.head;
    const bool plural = head && ((head->form & ERGO_FORM_FINITE) == ERGO_FORM_PLURAL ||
                                 ergo_word_is(head->use->lemma, ERGO_WORD_PLURAL_ALSO));
    const bool quantified = np.determiner && !ergo_is_definite(&np);
    /* "his sister Mia" is Mia. */
    if (np.nominal.owner && head && head->words->capital && np.nominal.n_modifiers == 1 &&
        np.nominal.modifiers[0]->use &&
        ergo_wordnet_is_person(np.nominal.modifiers[0]->use->lemma) && !np.nominal.n_posts) {
        ergo_chart_phrase *name = ERGO_NEW(reader->arena, ergo_chart_phrase, 1);
        if (!name)
            return ergo_reader_fail(reader);
        *name =
            (ergo_chart_phrase){ERGO_NP, ERGO_NP_BARE, head->words, 1, head->form, NULL, {head}};
        reader->partial = true;
        return read_described(reader, name, setting, task);
    }
    const bool other = head && ergo_means_the_rest(reader, &np.nominal);
    if (!head && phrase->count == 1 && ergo_lexeme_is(phrase->words, "none") && !subject) {
        setting.negated = setting.general = true;
        return ergo_not(reader->arena, apply(reader, ergo_last_kind(reader), setting, task));
    }
    /* A lone "all", "some" or "those" is of things that it does not name. */
    if (reader->failed ||
        (!head && phrase->count == 1 && ergo_starts_with(phrase, ERGO_WORD_DETERMINER)))
        return ergo_reader_fail(reader);
    if (is_role_of_someone(reader, &np, setting))
        return subject ? read_subject(reader, &np, ERGO_ONE, setting, task)
                       : read_kind(reader, &np, setting, task);
    if (!quantified && !ergo_is_definite(&np) && np.nominal.n_modifiers &&
        np.nominal.modifiers[0]->category == ERGO_NUMBER && plural) {
        reader->partial = true; /* "Twelve technicians" are a group, known by those words. */
        return subject
                   ? apply(reader, ergo_individual_of(reader, &np, setting, false), setting, task)
                   : read_kind(reader, &np, setting, task);
    }
    if ((ergo_is_name(&np) && np.nominal.n_posts) ||
        (phrase->count == 2 && ergo_lexeme_is(phrase->words, "that") && phrase->words[1].capital))
        return ergo_reader_fail(reader);
    /* "The person who damages a fitting pays for it" is a rule. */
    if (ergo_is_definite(&np) && subject && head && !np.nominal.owner &&
        ergo_word_is(head->use->lemma, ERGO_WORD_WHOEVER_IT_IS) &&
        ergo_holds_word(phrase, ERGO_WORD_RELATIVE) && !setting.condition && !reader->asking &&
        (setting.modal || !(setting.episodic || setting.copular)))
        return quantify(reader, &np, ERGO_EVERY, setting, task);
    if (ergo_is_definite(&np) && plural && subject &&
        ((np.nominal.n_posts && !is_known_group(reader, head)) || setting.exception || other) &&
        !setting.condition)
        return quantify(reader, &np, ERGO_EVERY, setting, task);
    if (ergo_is_name(&np) || ergo_is_definite(&np) ||
        (!quantified && !plural && task->position != ERGO_AS_OBJECT && !np.nominal.n_posts &&
         !other))
        return setting.exception
                   ? ergo_reader_fail(reader)
                   : apply(reader, ergo_individual_of(reader, &np, setting, false), setting, task);
    const ergo_quantity_word how = ergo_quantity_word_of(np.determiner);
    if (task->position == ERGO_AS_OWNER)
        return how == ERGO_AT_LEAST_ONE || how == ERGO_NO || how == ERGO_NOT_EVERY
                   ? ergo_reader_fail(reader)
                   : quantify(reader, &np, ERGO_OWNER, setting, task);
    return (subject ? read_subject : read_object)(reader, &np, how, setting, task);
}

typedef struct {
    const ergo_chart_phrase *aside;
    const noun_task *task;
} aside_task;

static const ergo_formula *read_aside(ergo_reader *reader, ergo_referent *referent,
                                      ergo_setting setting, const void *context)
{
    const aside_task *it = context;
    if (referent->sort != ERGO_INDIVIDUAL)
        return ergo_reader_fail(reader);
    const bool asking = reader->asking;
    reader->asking = false;
    const ergo_formula *said =
        ergo_read_verb_phrase(reader, it->aside, (ergo_setting){.subject = referent}, NULL);
    reader->asking = asking;
    reader->presupposed = ergo_join(reader->arena, ERGO_AND, reader->presupposed, said);
    return it->task->scope.read(reader, referent, setting, it->task->scope.context);
}

static ergo_phrase_reader read_any;

static bool is_class(const ergo_chart_phrase *phrase)
{
    if (phrase->construction == ERGO_NP_BARE)
        return phrase->form & ERGO_FORM_PLURAL && phrase->count + strlen(phrase->words->text) > 2;
    return phrase->construction == ERGO_NP_DETERMINED &&
           !ergo_starts_with(phrase, ERGO_WORD_DEFINITE) &&
           !ergo_starts_with(phrase, ERGO_WORD_POSSESSIVE);
}

static const ergo_formula *deny(ergo_reader *reader, ergo_referent *referent, ergo_setting setting,
                                const void *context)
{
    const ergo_scope *scope = &((const noun_task *)context)->scope;
    setting.none = true;
    return ergo_not(reader->arena, scope->read(reader, referent, setting, scope->context));
}
/* "Students or teachers get in free" is said of both. In "cars and vans over two tonnes" and "old
 * men and women" the words may be shared, or not. */
static const ergo_formula *read_classes(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting, const noun_task *task)
{
    const ergo_chart_phrase *first = phrase->parts[0], *last = phrase;
    while (ergo_is_joined(last))
        last = last->parts[last->parts[1] != NULL];
    if (!is_class(last))
        return phrase->construction == ERGO_JOIN_NOR
                   ? ergo_reader_fail(reader)
                   : ergo_read_joined(reader, phrase, setting, read_any, task);
    if (phrase->construction == ERGO_JOIN_NOR) {
        const noun_task denied = {task->position, {deny, task}};
        reader->failed |= setting.condition || setting.episodic || phrase->parts[1] != last;
        const ergo_formula *of_first = read_any(reader, first, setting, &denied);
        return ergo_join(reader->arena, ERGO_AND, of_first,
                         read_any(reader, last, setting, &denied));
    }
    const ergo_nominal a = ergo_nominal_of(reader, first->parts[first->parts[1] != NULL]);
    const ergo_nominal b = ergo_nominal_of(reader, last->parts[last->parts[1] != NULL]);
    const bool bare = last->construction == ERGO_NP_BARE;
    if ((b.n_posts && !a.n_posts) ||
        (bare && ((a.n_modifiers && !b.n_modifiers) || first->construction != ERGO_NP_BARE)))
        return ergo_reader_fail(reader);
    const bool either = ergo_word_within(phrase->words, phrase->count, "or") && !setting.condition;
    if (!either)
        return ergo_read_joined(reader, phrase, setting, read_any, task);
    if (phrase->construction != ERGO_JOIN_OR || phrase->parts[1] != last || setting.episodic ||
        setting.conditional || !(bare || setting.modal))
        return ergo_reader_fail(reader);
    const ergo_formula *of_first = read_any(reader, first, setting, task);
    return ergo_join(reader->arena, ERGO_AND, of_first, read_any(reader, last, setting, task));
}

static const ergo_formula *read_any(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                    ergo_setting setting, const void *context)
{
    const noun_task *task = context;
    if (!ergo_reader_step(reader))
        return ergo_true();
    if (ergo_is_joined(phrase) && task->position == ERGO_AS_SUBJECT && is_class(phrase->parts[0]) &&
        phrase->parts[1])
        return read_classes(reader, phrase, setting, task);
    if (ergo_is_joined(phrase))
        return ergo_read_joined(reader, phrase, setting, read_any, task);
    if (phrase->construction == ERGO_DENY) {
        reader->failed |= is_class(phrase->parts[0]) && task->position == ERGO_AS_SUBJECT;
        setting.general = setting.negated = true;
        return ergo_not(reader->arena, read_any(reader, phrase->parts[0], setting, task));
    }
    if (phrase->count == 1 && ergo_lexeme_is(phrase->words, "one"))
        return task->position == ERGO_AS_OBJECT
                   ? apply(reader, ergo_last_kind(reader), setting, task)
                   : ergo_reader_fail(reader);
    if (phrase->construction == ERGO_NP_PRONOUN) {
        reader->failed |= setting.exception != NULL;
        return apply(reader, ergo_pronoun_resolve(reader, phrase, task->position, setting), setting,
                     task);
    }
    if (phrase->construction == ERGO_NP_ASIDE)
        return ergo_read_noun_phrase(
            reader, phrase->parts[0], task->position, setting,
            (ergo_scope){read_aside, &(aside_task){phrase->parts[1], task}});
    if (phrase->construction == ERGO_NP_EXCEPT) {
        setting.exception = phrase->parts[1];
        return read_any(reader, phrase->parts[0], setting, task);
    }
    if (phrase->construction == ERGO_NP_JUST) {
        const ergo_formula *all = read_any(reader, phrase->parts[0], setting, task);
        return ergo_join(reader->arena, ERGO_AND, all,
                         ergo_read_only(reader, phrase->parts[0], setting, task->scope));
    }
    if (phrase->construction == ERGO_NP_ONLY)
        return ergo_read_only(reader, phrase->parts[0], setting, task->scope);
    return read_described(reader, phrase, setting, task);
}

const ergo_formula *ergo_read_noun_phrase(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_position position, ergo_setting setting,
                                          ergo_scope scope)
{
    return read_any(reader, phrase, setting, &(noun_task){position, scope});
}
