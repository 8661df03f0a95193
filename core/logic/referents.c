#include "core/logic/referents.h"

ergo_referent *ergo_referent_keep(ergo_reader *reader, const ergo_referent *draft)
{
    ergo_referent *referent = ERGO_NEW(reader->arena, ergo_referent, 1);
    if (!referent) {
        ergo_reader_fail(reader);
        return NULL;
    }
    *referent = *draft;
    if (referent->sort == ERGO_INDIVIDUAL)
        ERGO_PUSH(reader->arena, &reader->individuals, referent);
    return referent;
}

void ergo_referent_mention(ergo_reader *reader, ergo_referent *referent, bool subject)
{
    ERGO_PUSH(reader->arena, &reader->mentions,
              (ergo_passage_mention){referent, reader->statement, subject});
}

void ergo_referent_hoist(ergo_reader *reader, ergo_referent *variable)
{
    for (size_t i = 0; i < reader->hoisted.count; i++)
        if (reader->hoisted.items[i] == variable)
            return;
    if (variable->binder)
        variable->binder->dissolved = true;
    variable->sort = ERGO_VARIABLE;
    ERGO_PUSH(reader->arena, &reader->hoisted, variable);
}

/* Make a referent usable here, outside the phrase that brought it in. */
static ergo_referent *reach(ergo_reader *reader, ergo_referent *referent)
{
    if (referent->sort == ERGO_INDIVIDUAL || referent->in_scope)
        return referent;
    if (!referent->hoistable) {
        ergo_reader_fail(reader);
        return NULL;
    }
    ergo_referent_hoist(reader, referent);
    return referent;
}

static bool fits(const ergo_referent *draft, const ergo_referent *earlier)
{
    return strcmp(draft->head, earlier->head) == 0 &&
           ergo_strings_within(&draft->words, &earlier->words) &&
           (!earlier->exact || draft->words.count == earlier->words.count) &&
           (!draft->owner || draft->owner == earlier->owner);
}

/* Rules say "the deposit" where a case says "Tom's deposit" or "the deposit on the flat". That
 * holds for one owner only. */
static ergo_referent *adopt(ergo_reader *reader, const ergo_referent *draft)
{
    if (draft->owner ? draft->owner->sort != ERGO_INDIVIDUAL
                     : draft->of_rule || draft->named || draft->n_own_words == draft->words.count)
        return NULL;
    for (size_t i = 0; i < reader->individuals.count; i++) {
        ergo_referent *earlier = reader->individuals.items[i];
        if (!earlier->of_rule || earlier->owner || strcmp(draft->head, earlier->head) != 0 ||
            (draft->exact && draft->words.count != earlier->words.count) ||
            draft->n_own_words > earlier->words.count ||
            !ergo_strings_within(&earlier->words, &draft->words))
            continue;
        if (draft->owner && reader->adopter && reader->adopter != draft->owner)
            reader->failed = reader->muddled = true;
        reader->adopter = draft->owner ? draft->owner : reader->adopter;
        /* "Tom's red car" and "Tom's blue car" cannot both be "the car". */
        if (earlier->adopted && !ergo_strings_within(&draft->words, earlier->adopted))
            reader->failed = reader->muddled = true;
        ergo_strings *words = earlier->adopted ? NULL : ERGO_NEW(reader->arena, ergo_strings, 1);
        if (words) {
            *words = draft->words;
            earlier->adopted = words;
        }
        return earlier;
    }
    return NULL;
}

ergo_referent *ergo_referent_find(ergo_reader *reader, const ergo_referent *draft)
{
    for (size_t i = reader->mentions.count; !draft->named && i--;) {
        ergo_referent *earlier = reader->mentions.items[i].referent;
        if (reader->mentions.items[i].statement != reader->statement)
            break;
        if (earlier->sort != ERGO_INDIVIDUAL && (earlier->hoistable || earlier->in_scope) &&
            fits(draft, earlier))
            return reach(reader, earlier);
    }
    ergo_referent *exact = NULL, *wider = NULL;
    size_t n_exact = 0, n_wider = 0;
    for (size_t i = 0; i < reader->individuals.count; i++) {
        ergo_referent *earlier = reader->individuals.items[i];
        if (!fits(draft, earlier) || (draft->plural != earlier->plural && !earlier->of_rule) ||
            (earlier->owner && !draft->owner && earlier->owner->sort != ERGO_INDIVIDUAL))
            continue;
        const bool same =
            draft->words.count == earlier->words.count && draft->owner == earlier->owner;
        *(same ? &exact : &wider) = earlier;
        ++*(same ? &n_exact : &n_wider);
    }
    if (n_exact > 1 || (!n_exact && n_wider > 1))
        ergo_reader_fail(reader);
    return exact ? exact : wider ? wider : adopt(reader, draft);
}

ergo_referent *ergo_referent_fixed(ergo_reader *reader, const char *name, bool person)
{
    ergo_referent draft = {.head = name,
                           .shown = name,
                           .person = person,
                           .named = true,
                           .fixed = true,
                           .plural = person,
                           .description = ergo_true()};
    ERGO_PUSH(reader->arena, &draft.words, name);
    ergo_referent *found = ergo_referent_find(reader, &draft);
    return found ? found : ergo_referent_keep(reader, &draft);
}

static bool is_called(const ergo_referent *referent, ergo_word_class class)
{
    return ergo_word_is(referent->head, class) || (referent->named && referent->words.count > 1 &&
                                                   ergo_word_is(referent->words.items[1], class));
}
/* How well a pronoun suits a referent: not at all, if nothing else does, or well. */
static int suits(const ergo_chart_phrase *pronoun, const ergo_referent *referent)
{
    const bool variable = referent->sort == ERGO_VARIABLE;
    const bool anything = variable && !*referent->head;
    if (referent->fixed || (referent->sort == ERGO_KIND && !referent->hoistable))
        return 0;
    if (ergo_starts_with(pronoun, ERGO_WORD_THEY))
        return referent->plural || (variable && (referent->person || anything))
                   ? 2
                   : referent->person || referent->named || variable;
    if (referent->plural && !variable)
        return 0;
    const bool he = pronoun->count == 1 && ergo_starts_with(pronoun, ERGO_WORD_MASCULINE);
    const bool she = pronoun->count == 1 && ergo_starts_with(pronoun, ERGO_WORD_FEMININE);
    if (!variable && ((he && is_called(referent, ERGO_WORD_FEMININE)) ||
                      (she && is_called(referent, ERGO_WORD_MASCULINE))))
        return 0;
    if (ergo_starts_with(pronoun, ERGO_WORD_ONE_PERSON))
        return referent->person || (referent->named && !referent->place) ? 2 : variable;
    if (referent->named && !referent->person)
        return strlen(referent->head) == 1 || strpbrk(referent->head, "0123456789") ? 2 : 1;
    return referent->person && !referent->artifact ? 0 : 2 * !referent->plural;
}

/* The best of a statement's referents. *unclear is set if there are several. */
static ergo_referent *best_in(const ergo_reader *reader, size_t statement,
                              const ergo_chart_phrase *pronoun, const ergo_referent *barred,
                              bool particular, bool *unclear)
{
    ergo_referent *best = NULL;
    int best_score = 0;
    bool mixed = false; /* "The printer" may be the "it", or may be a person. */
    for (size_t i = 0; i < reader->mentions.count; i++) {
        const ergo_passage_mention *mention = &reader->mentions.items[i];
        ergo_referent *referent = mention->referent;
        const bool past = statement != reader->statement;
        const int fit = suits(pronoun, referent);
        if (mention->statement != statement || referent == barred || !fit ||
            (referent->owner && ergo_starts_with(pronoun, ERGO_WORD_POSSESSIVE) &&
             pronoun->category == ERGO_LISTED) ||
            (past && referent->sort != ERGO_INDIVIDUAL &&
             (!mention->subject || fit < 2 || particular)))
            continue;
        /* A name may be a man's or a woman's, so being the subject does not settle it. */
        const int score = 4 * fit + (mention->subject && !referent->named) *
                                        (1 + (referent->sort == ERGO_VARIABLE));
        if (best && best != referent) {
            *unclear = score > best_score ? false : *unclear || score == best_score;
            mixed |= ergo_starts_with(pronoun, ERGO_WORD_ONE_THING) &&
                     (best->person || referent->person);
        }
        if (score > best_score) {
            best = referent;
            best_score = score;
        }
    }
    *unclear |= mixed;
    return best;
}

/* In a rule, "you" is whoever the rule is applied to. */
static ergo_referent *resolve_you(ergo_reader *reader, ergo_setting setting)
{
    if (reader->asking || !(setting.condition || setting.conditional))
        return ergo_referent_fixed(reader, "you", true);
    for (size_t i = 0; i < reader->hoisted.count; i++)
        if (reader->hoisted.items[i]->fixed)
            return reader->hoisted.items[i];
    ergo_referent *anyone = ergo_referent_keep(
        reader, &(ergo_referent){ERGO_VARIABLE, "", .shown = "you", .description = ergo_true(),
                                 .person = true, .fixed = true});
    if (anyone)
        ergo_referent_hoist(reader, anyone);
    return anyone;
}

/* Whoever has been called "she" is no "it". */
static ergo_referent *learn_from(const ergo_chart_phrase *pronoun, ergo_referent *referent)
{
    if (ergo_starts_with(pronoun, ERGO_WORD_ONE_PERSON)) {
        referent->person = true;
        referent->artifact = false;
    }
    return referent;
}

ergo_referent *ergo_pronoun_resolve(ergo_reader *reader, const ergo_chart_phrase *pronoun,
                                    ergo_position position, ergo_setting setting)
{
    if (ergo_starts_with(pronoun, ERGO_WORD_YOU))
        return resolve_you(reader, setting);
    if (ergo_starts_with(pronoun, ERGO_WORD_SPEAKER))
        return ergo_referent_fixed(reader, strchr("im", *pronoun->words->text) ? "I" : "we", true);
    if (position == ERGO_AS_OWNER && setting.subject && suits(pronoun, setting.subject))
        return learn_from(pronoun, setting.subject);
    const ergo_referent *barred = position != ERGO_AS_OWNER ? setting.subject : NULL;
    /* A report or a question is not about the "a member" of the rule before it. */
    const bool particular = reader->asking || setting.episodic || setting.fronted;
    for (size_t back = 0; back <= ERGO_MIN(reader->statement, (size_t)2); back++) {
        bool unclear = false;
        ergo_referent *best =
            best_in(reader, reader->statement - back, pronoun, barred, particular, &unclear);
        if (unclear)
            break;
        if (best)
            return reach(reader, learn_from(pronoun, best));
    }
    ergo_reader_fail(reader);
    return NULL;
}
