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
              (ergo_passage_mention){referent, reader->statement, subject, NULL, false});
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
    /* "the red one" */
    return (strcmp(draft->head, earlier->head) == 0 || (!*draft->head && draft->words.count)) &&
           ergo_strings_within(&draft->words, &earlier->words) &&
           (!earlier->exact || draft->words.count == earlier->words.count) &&
           (!draft->owner || draft->owner == earlier->owner);
}

/* "the chair's approval" and "the approval of the chair" */
static bool is_owned_alike(const ergo_referent *owned, const ergo_referent *other)
{
    return owned->owner && owned->owner->sort == ERGO_INDIVIDUAL && !other->owner &&
           strcmp(owned->head, other->head) == 0 && other->n_own_words == owned->words.count &&
           other->words.count == owned->words.count + owned->owner->words.count &&
           ergo_strings_within(&owned->words, &other->words) &&
           ergo_strings_within(&owned->owner->words, &other->words);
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

/* Other words for something already met: "Ann's claim" after "Ann made a claim", "Priya" after
 * "Priya Shah", or "the insurer" in a question about "we". NULL unless just one fits. */
static ergo_referent *find_renamed(const ergo_reader *reader, const ergo_referent *draft)
{
    ergo_referent *found = NULL;
    ERGO_EACH (it, reader->individuals) {
        const ergo_referent *earlier = *it;
        const bool held = draft->owner && earlier->holder == draft->owner &&
                          strcmp(draft->head, earlier->head) == 0 && !earlier->exact &&
                          ergo_strings_within(&draft->words, &earlier->words);
        const bool shortened = draft->named && draft->words.count == 1 && earlier->named &&
                               !earlier->place && !draft->place && earlier->words.count == 2 &&
                               strcmp(earlier->words.items[1], draft->head) == 0;
        const bool we = reader->asking && earlier->fixed && strcmp(earlier->head, "we") == 0 &&
                        !draft->named && !draft->owner && draft->words.count == 1 &&
                        ergo_word_is(draft->head, ERGO_WORD_WHO_WE_ARE);
        if ((held || shortened || we) && found)
            return NULL;
        found = held || shortened || we ? *it : found;
    }
    return found;
}

ergo_referent *ergo_granted_kind(const ergo_reader *reader, const ergo_referent *draft)
{
    ergo_referent *found = NULL;
    ERGO_EACH (it, reader->mentions) {
        ergo_referent *kind = it->referent;
        if (kind->sort != ERGO_KIND || kind->one_each || !*kind->head || !fits(draft, kind))
            continue;
        if (found && (found->words.count != kind->words.count || !fits(found, kind)))
            return NULL;
        found = kind;
    }
    return found;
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
        if (is_owned_alike(draft, earlier) || is_owned_alike(earlier, draft))
            return earlier;
        if (!fits(draft, earlier) || (draft->plural != earlier->plural && !earlier->of_rule) ||
            (earlier->owner && !draft->owner && earlier->owner->sort != ERGO_INDIVIDUAL))
            continue;
        const bool same =
            draft->words.count == earlier->words.count && draft->owner == earlier->owner;
        *(same ? &exact : &wider) = earlier;
        ++*(same ? &n_exact : &n_wider);
    }
    for (size_t i = 0; !exact && wider && wider->of_rule && i < wider->words.count; i++)
        n_wider += ergo_word_is(wider->words.items[i], ERGO_WORD_ONE_OF_SEVERAL) &&
                   !ergo_strings_has(&draft->words, wider->words.items[i]);
    if (n_exact > 1 || (!n_exact && n_wider > 1))
        ergo_reader_fail(reader);
    ergo_referent *found = exact ? exact : wider ? wider : adopt(reader, draft);
    return found ? found : find_renamed(reader, draft);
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

static bool is_called(const ergo_referent *referent, ergo_word_class title, ergo_word_class name)
{
    const char *first = referent->words.count > 1 ? referent->words.items[1] : referent->head;
    return ergo_word_is(referent->head, title) ||
           (referent->named && (ergo_word_is(first, title) || ergo_word_is(first, name)));
}
/* The "paper" of "out of paper". */
static bool is_stuff(const ergo_referent *referent)
{
    return referent->sort == ERGO_KIND && referent->bare && !referent->plural;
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
                   : referent->person || (referent->named && !referent->place) || variable;
    if (referent->plural && !variable)
        return 0;
    const bool he = pronoun->count == 1 && ergo_starts_with(pronoun, ERGO_WORD_MASCULINE);
    const bool she = pronoun->count == 1 && ergo_starts_with(pronoun, ERGO_WORD_FEMININE);
    const bool woman =
        !variable && is_called(referent, ERGO_WORD_FEMININE, ERGO_WORD_NAME_OF_WOMAN);
    const bool man = !variable && is_called(referent, ERGO_WORD_MASCULINE, ERGO_WORD_NAME_OF_MAN);
    if ((he && woman) || (she && man) ||
        ((man || woman) && ergo_starts_with(pronoun, ERGO_WORD_ONE_THING)))
        return 0;
    if (ergo_starts_with(pronoun, ERGO_WORD_ONE_PERSON))
        return referent->person || (referent->named && !referent->place) ? 2 : variable;
    if (referent->named && !referent->person)
        return strlen(referent->head) == 1 || strpbrk(referent->head, "0123456789") ? 2 : 1;
    /* "The Supplier" may be a firm. */
    return referent->person && !referent->artifact             ? referent->branded
           : ergo_word_is(referent->head, ERGO_WORD_RULE_NOUN) ? 1
                                                               : 2 * !referent->plural;
}

typedef struct {
    const ergo_chart_phrase *pronoun;
    const ergo_referent *barred; /* The subject, if the pronoun is an object. */
    const char *verb;
    bool particular;        /* It cannot mean the "a member" of a rule. */
    bool copular, episodic; /* Of the pronoun's own verb. */
} search;

static int fit_of(const ergo_reader *reader, const ergo_passage_mention *mention, const search *it)
{
    const ergo_referent *referent = mention->referent;
    const int fit = suits(it->pronoun, referent);
    const bool past = mention->statement != reader->statement;
    const bool one = referent->sort == ERGO_INDIVIDUAL && !referent->plural && fit < 2;
    const bool out = referent == it->barred ||
                     (one && it->barred && ergo_starts_with(it->pronoun, ERGO_WORD_THEY)) ||
                     (referent->owner && it->pronoun->category == ERGO_LISTED &&
                      ergo_starts_with(it->pronoun, ERGO_WORD_POSSESSIVE)) ||
                     (past && referent->sort != ERGO_INDIVIDUAL &&
                      (!mention->subject || fit < 2 || it->particular));
    return out ? 0 : fit;
}

/* Whether the mention has the pronoun's own verb, and its role. */
static bool is_again(const ergo_passage_mention *mention, const search *it)
{
    return it->verb && mention->verb && strcmp(it->verb, mention->verb) == 0 &&
           mention->subject == !it->barred && !mention->referent->named;
}

/* The best of a statement's referents. *unclear is set if there are several. */
static ergo_referent *best_in(const ergo_reader *reader, size_t statement, const search *it,
                              bool *unclear)
{
    const bool thing = ergo_starts_with(it->pronoun, ERGO_WORD_ONE_THING);
    const ergo_referent *name = NULL;
    bool names = false;
    ERGO_EACH (mention, reader->mentions)
        if (mention->statement == statement && mention->referent->named &&
            fit_of(reader, mention, it)) {
            names |= name && name != mention->referent;
            name = mention->referent;
        }
    ergo_referent *best = NULL;
    int best_score = 0;
    bool mixed = false; /* "The printer" may be the "it", or may be a person. */
    ERGO_EACH (mention, reader->mentions) {
        ergo_referent *referent = mention->referent;
        const int fit = mention->statement == statement ? fit_of(reader, mention, it) : 0;
        if (!fit)
            continue;
        /* A name may be a man's or a woman's, so being the subject does not settle it. */
        /* Nor does it in "The dog chased the cat. It fell" or "We fund a plan if it is safe". */
        const bool either = mention->agent && referent->sort == ERGO_INDIVIDUAL &&
                            !referent->named && !it->barred &&
                            (statement == reader->statement ? it->copular : it->episodic);
        const int leads = mention->subject && !either && !(referent->named && (names || thing))
                              ? 1 + (referent->sort == ERGO_VARIABLE)
                              : 0;

        /* A rule does not conclude what its own condition says. */
        const bool again =
            is_again(mention, it) && !(mention->subject && statement == reader->statement);
        const bool belonging = it->episodic && referent->owner && !mention->subject;
        const int score =
            8 * fit + 3 * again - belonging + (it->barred && mention->agent && thing ? -1 : leads);
        if (best && best != referent) {
            *unclear = score > best_score ? false : *unclear || score == best_score;
            mixed |= thing && (best->person || referent->person) && !is_stuff(best) &&
                     !is_stuff(referent);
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

ergo_referent *ergo_last_kind(ergo_reader *reader)
{
    ergo_referent *found = NULL;
    bool several = false;
    /* What a rule grants or asks for comes before what its conditions speak of. */
    for (int pass = 0; pass < 2 && !found; pass++)
        ERGO_EACH (it, reader->mentions)
            if (it->referent->sort == ERGO_KIND && it->statement + 1 >= reader->statement &&
                (pass || !it->referent->supposed)) {
                several |= found && strcmp(found->head, it->referent->head) != 0;
                found = it->referent;
            }
    reader->failed |= !found || several;
    return reader->failed ? NULL : found;
}

/* The one person in the whole passage whom "he" or "she" suits, or NULL. */
static ergo_referent *only_person(const ergo_reader *reader, const ergo_chart_phrase *pronoun,
                                  const ergo_referent *barred)
{
    ergo_referent *found = NULL;
    ERGO_EACH (it, reader->individuals)
        if (*it != barred && !(*it)->of_rule && suits(pronoun, *it) == 2) {
            if (found)
                return NULL;
            found = *it;
        }
    return ergo_starts_with(pronoun, ERGO_WORD_ONE_PERSON) && !reader->others_unread ? found : NULL;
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
    const bool particular =
        reader->asking || setting.episodic || (setting.fronted && !setting.modal) ||
        (ergo_starts_with(pronoun, ERGO_WORD_ONE_PERSON) && !setting.modal && !setting.condition &&
         !setting.conditional && only_person(reader, pronoun, barred));
    bool found = false;
    const search it = {pronoun,    barred,          position == ERGO_AS_OWNER ? NULL : setting.verb,
                       particular, setting.copular, setting.episodic};
    /* "Managers sign orders. Deputies sign them in August." */
    ERGO_EACH (mention, reader->mentions)
        if (barred && ergo_starts_with(pronoun, ERGO_WORD_THEY) &&
            mention->statement + 1 == reader->statement && is_again(mention, &it) &&
            mention->referent->sort == ERGO_KIND && mention->referent->plural &&
            !mention->referent->hoistable)
            return mention->referent;
    for (size_t back = 0; back <= ERGO_MIN(reader->statement, (size_t)2); back++) {
        bool unclear = false;
        ergo_referent *best = best_in(reader, reader->statement - back, &it, &unclear);
        /* "Guests may use the spa. Those on the saver rate may not use it." */
        ERGO_EACH (mention, reader->mentions)
            if (!back && best && best->sort == ERGO_INDIVIDUAL && barred &&
                mention->statement + 1 == reader->statement && is_again(mention, &it) &&
                fit_of(reader, mention, &it))
                best = mention->referent;
        found = best;
        if (unclear)
            break;
        if (best)
            return reach(reader, learn_from(pronoun, best));
    }
    ergo_referent *only = only_person(reader, pronoun, barred);
    if (!only && position == ERGO_AS_OBJECT && !ergo_starts_with(pronoun, ERGO_WORD_ONE_PERSON) &&
        !found)
        return ergo_last_kind(reader);
    reader->failed |= !only;
    return only;
}
