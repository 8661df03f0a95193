#include "core/logic/synonyms.h"

#include <stdio.h>
#include <string.h>

#include "core/english/words.h"

const char *ergo_usual_verb(ergo_arena *arena, const char *lemma)
{
    const long rank = ergo_word_rank(lemma, ERGO_WORD_SAME_VERB);
    ergo_listed_word word = {0};
    for (long i = 0; rank % 2 && i <= rank; i++)
        ergo_next_word(ERGO_WORD_SAME_VERB, &word);
    return word.text ? ergo_arena_text(arena, word.text, word.size) : lemma;
}

static void rename_role(ergo_logic_frame *frame, const char *from, const char *to)
{
    for (size_t i = 0; i < frame->n_roles && !ergo_frame_role(frame, to); i++)
        if (strcmp(frame->roles[i].name, from) == 0)
            frame->roles[i].name = to;
}

/* What is given to someone, they get. What is charged to them, they pay. */
static void from_recipient(ergo_logic_frame *frame)
{
    /* "is provided with a car" */
    const bool supplies = ergo_word_is(frame->head, ERGO_WORD_SUPPLIES) &&
                          (ergo_frame_role(frame, "with") || ergo_frame_role(frame, "to"));
    if (supplies && ergo_frame_role(frame, "with")) {
        rename_role(frame, "object", ERGO_RECIPIENT);
        rename_role(frame, "with", "object");
    }
    const bool gives = supplies || ergo_word_is(frame->head, ERGO_WORD_GIVES);
    if (gives || ergo_word_is(frame->head, ERGO_WORD_TAKES_TWO))
        rename_role(frame, "to", ERGO_RECIPIENT);
    const ergo_referent *first = frame->roles->filler;
    if (ergo_frame_is(frame, "charge") && (first->person || first->named || first->branded) &&
        !ergo_frame_role(frame, "subject") && !ergo_frame_role(frame, "with"))
        rename_role(frame, "object", ERGO_RECIPIENT);
    const bool to_someone = ergo_frame_role(frame, ERGO_RECIPIENT);
    /* "We issue a card" is "a card is issued". */
    if (gives && !to_someone && frame->n_roles > 1 && first->fixed &&
        strcmp(first->head, "we") == 0 && frame->roles[1].filler) {
        memmove(frame->roles, frame->roles + 1, --frame->n_roles * sizeof *frame->roles);
        frame->auxiliary = frame->modality == ERGO_MUST ? "must be"
                           : frame->modality            ? "may be"
                                                        : "is";
        frame->verb = "given";
    }
    if (ergo_frame_role(frame, "from") ||
        !(gives || (to_someone && ergo_frame_is(frame, "charge"))))
        return;
    frame->head = gives ? "get" : "pay";
    frame->roles->needed &= strcmp(frame->roles->name, "subject") != 0;
    rename_role(frame, "subject", gives ? "from" : "payee");
    rename_role(frame, ERGO_RECIPIENT, "subject");
}

/* The second word of the class's pair that starts with `first`, or NULL. */
static const char *paired_with(ergo_arena *arena, const char *first, ergo_word_class class)
{
    const size_t size = strlen(first);
    for (ergo_listed_word pair = {0}; ergo_next_word(class, &pair);)
        if (pair.size > size && strncmp(pair.text, first, size) == 0 && pair.text[size] == ' ')
            return ergo_arena_text(arena, pair.text + size + 1, pair.size - size - 1);
    return NULL;
}

const char *ergo_usual_noun(ergo_arena *arena, const char *lemma)
{
    const char *usual = paired_with(arena, lemma, ERGO_WORD_SAME_NOUN);
    return usual ? usual : lemma;
}

/* "Refundable" is "may be refunded", and "unused" is not "used". True if it is to be denied. */
static bool from_adjective(ergo_arena *arena, ergo_logic_frame *frame)
{
    const bool non = strncmp(frame->head, "non-", 4) == 0;
    const char *word = frame->head + (non ? 4 : 0);
    const char *verb = frame->modality ? NULL : paired_with(arena, word, ERGO_WORD_MAY_BE_DONE);
    if (verb) {
        frame->head = verb;
        frame->verb = frame->base = word;
        frame->part = ERGO_VERB;
        frame->modality = ERGO_MAY;
        return non;
    }
    verb = !frame->modality && strncmp(frame->head, "un", 2) == 0 && strlen(word) > 5 &&
                   strchr("dnt", word[strlen(word) - 1])
               ? ergo_wordnet_lemma(arena, word + 2, ERGO_VERB)
               : NULL;
    if (!verb || strcmp(verb, word + 2) == 0)
        return false;
    frame->head = ergo_usual_verb(arena, verb);
    frame->base = verb;
    frame->verb = word + 2;
    frame->part = ERGO_VERB;
    return true;
}

/* Whoever has the landlord's consent got consent from the landlord. True if it was withheld. */
static bool from_giver(ergo_arena *arena, ergo_logic_frame *frame)
{
    const ergo_role *object = ergo_frame_role(frame, "object");
    if (!object || !ergo_word_is(object->filler->head, ERGO_WORD_CONSENT))
        return false;
    /* Consent for one thing is no consent for another. */
    for (size_t i = 1; i < frame->n_roles; i++)
        frame->roles[i].needed |= ergo_word_in(frame->roles[i].name, "for on about");
    const bool withheld = object != frame->roles &&
                          ergo_word_is(frame->head, ERGO_WORD_WITHHOLDS) && !frame->modality;
    frame->head = withheld ? "give" : ergo_frame_is(frame, "have") ? "get" : frame->head;
    if (withheld)
        frame->verb = frame->base = "give";
    ergo_referent *giver = object->filler->owner;
    ergo_referent *kind =
        giver && ergo_word_in(frame->head, "get give") && frame->n_roles < ERGO_MAX_ROLES
            ? ERGO_NEW(arena, ergo_referent, 1)
            : NULL;
    if (!kind)
        return withheld;
    *kind = (ergo_referent){ERGO_KIND,
                            object->filler->head,
                            object->filler->words,
                            object->filler->n_own_words,
                            object->filler->noun,
                            object->filler->noun,
                            .description = ergo_true()};
    frame->roles[object - frame->roles].filler = kind;
    if (ergo_frame_is(frame, "get") && !ergo_frame_role(frame, "from"))
        frame->roles[frame->n_roles++] = (ergo_role){"from", giver, false, "from"};
    return withheld;
}

bool ergo_frame_normalise(ergo_arena *arena, ergo_logic_frame *frame)
{
    if (frame->part == ERGO_ADJECTIVE && from_adjective(arena, frame))
        return true;

    const bool passive =
        strcmp(frame->roles->name, "object") == 0 && !ergo_frame_role(frame, "subject");
    const bool qualifies = ergo_frame_is(frame, "qualify") && !passive;
    if (qualifies || (passive && ergo_word_is(frame->head, ERGO_WORD_ENTITLED))) {
        frame->head = qualifies ? "entitle" : frame->head;
        frame->roles->name = "subject";
        rename_role(frame, "for", "object");
        rename_role(frame, "to", "object");
    }
    if (passive && ergo_word_is(frame->head, ERGO_WORD_NEEDED)) {
        frame->head = "need";
        rename_role(frame, "for", "subject");
    }
    if (!frame->modality &&
        (passive ? frame->n_roles == 1 &&
                       (ergo_frame_is(frame, "payable") ||
                        (ergo_frame_is(frame, "due") && frame->roles->filler->sort == ERGO_KIND))
                 : ergo_frame_is(frame, "owe"))) {
        frame->head = "pay";
        frame->part = ERGO_VERB;
        frame->modality = ERGO_MUST;
    }
    if (frame->part != ERGO_VERB)
        return false;
    if (passive &&
        (ergo_word_is(frame->head, ERGO_WORD_LOCATES) || strcmp(frame->base, "hold") == 0) &&
        (ergo_frame_role(frame, "in") || ergo_frame_role(frame, "on") ||
         ergo_frame_role(frame, "at")))
        frame->head = "be";
    /* What goes to someone, they get. */
    const ergo_role *to = ergo_frame_is(frame, "go") ? ergo_frame_role(frame, "to") : NULL;
    if (to && to->filler && !frame->roles->filler->person && !frame->roles->filler->named &&
        *frame->roles->filler->head &&
        (to->filler->person || !*to->filler->head || (to->filler->named && !to->filler->place))) {
        frame->head = "get";
        frame->roles->name = "object";
        rename_role(frame, "to", "subject");
    }
    const bool withheld = from_giver(arena, frame);
    from_recipient(frame);
    const bool lacks = ergo_frame_is(frame, "lack");
    if (!lacks && !(passive && ergo_frame_is(frame, "prohibit")))
        return withheld;
    frame->head = frame->base = lacks ? "have" : "allow";
    frame->verb = !lacks ? "allowed" : frame->auxiliary ? "have" : "has";
    return true;
}

bool ergo_role_says_when(const ergo_role *role)
{
    return role->filler && strcmp(role->name, "object") != 0 &&
           (ergo_word_is(role->filler->head, ERGO_WORD_TIME_NOUN) ||
            ergo_word_is(role->filler->head, ERGO_WORD_OTHER_TIME) ||
            ergo_word_is(role->name, ERGO_WORD_SAYS_WHEN));
}

bool ergo_role_may_be_condition(const ergo_logic_frame *frame, const ergo_role *role)
{
    const ergo_referent *about = frame->roles->filler;
    return role->filler && ergo_word_in(role->name, "in on at under with to for") &&
           (ergo_word_is(role->filler->head, ERGO_WORD_CIRCUMSTANCE) ||
            ((!role->filler->definite || strcmp(role->name, "with") == 0) && !about->person &&
             !about->named));
}

bool ergo_role_limits(const ergo_logic_frame *frame, const ergo_role *role)
{
    const bool granted = frame->modality || frame->part == ERGO_ADJECTIVE ||
                         ergo_word_is(frame->head, ERGO_WORD_GRANTS_OR_NEEDS);
    if (role->filler && ergo_word_is(role->filler->head, ERGO_WORD_REMEDY) &&
        ergo_word_is(frame->head, ERGO_WORD_UNDOES_SALE))
        return false;
    /* "delivered free in London" */
    const bool where =
        role->filler && role->filler->named && ergo_word_is(role->name, ERGO_WORD_AT_OR_IN);
    const bool of_age = role->filler && ergo_strings_has(&role->filler->words, "age");
    return where || of_age || ergo_role_says_when(role) ||
           (granted && !ergo_word_in(role->name, "subject from") &&
            (frame->modality == ERGO_MAY || !ergo_word_in(role->name, "object to")));
}

bool ergo_words_pair(const char *a, const char *b, ergo_word_class class)
{
    char pair[64];
    return snprintf(pair, sizeof pair, "%s %s", a, b) < (int)sizeof pair &&
           ergo_word_is(pair, class);
}

const ergo_formula *ergo_frame_timeliness(ergo_arena *arena, const ergo_logic_frame *frame)
{
    const ergo_role *last = &frame->roles[frame->n_roles - 1],
                    *object = ergo_frame_role(frame, "object");
    const char *word = frame->n_roles == 1 ? frame->head : last->name;
    if (frame->modality || !ergo_word_is(word, ERGO_WORD_TIMELINESS) ||
        (frame->n_roles == 1
             ? *word == 'l'
             : !(object && object->filler->sort != ERGO_KIND) && !ergo_frame_is(frame, "arrive")))
        return NULL;
    const ergo_logic_frame late = {
        "late",
        ERGO_ADJECTIVE,
        ERGO_DOES,
        {{"object", (object && object->filler->sort != ERGO_KIND ? object : frame->roles)->filler,
          true, ""}},
        1,
        .supposed = frame->supposed,
        .auxiliary = "is",
        .verb = "late",
        .base = "late"};
    ergo_logic_frame done = *frame;
    const ergo_formula *when =
        *word == 'l' ? ergo_atom(arena, &late) : ergo_not(arena, ergo_atom(arena, &late));
    return --done.n_roles ? ergo_join(arena, ERGO_AND, ergo_atom(arena, &done), when) : when;
}
