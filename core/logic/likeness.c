#include "core/logic/likeness.h"

#include <string.h>

#include "core/logic/synonyms.h"

enum { SENSES = 3 };

bool ergo_words_related(const char *a, ergo_part_of_speech a_part, const char *b,
                        ergo_part_of_speech b_part)
{
    if (ergo_words_pair(a, b, ERGO_WORD_CONTRARY) || ergo_words_pair(b, a, ERGO_WORD_CONTRARY) ||
        ergo_wordnet_relates(a, a_part, ERGO_SYNONYM, b, b_part, SENSES) ||
        ergo_wordnet_relates(a, a_part, ERGO_AKIN, b, b_part, 2))
        return true;
    return a_part == ERGO_NOUN && (ergo_wordnet_relates(a, a_part, ERGO_KIND_OF, b, b_part, 1) ||
                                   ergo_wordnet_relates(b, b_part, ERGO_KIND_OF, a, a_part, 1));
}

static bool same_words(const ergo_referent *a, const ergo_referent *b)
{
    return a->words.count == b->words.count && ergo_strings_within(&a->words, &b->words);
}

/* Whether two individuals might be one: "the parcel" and "the package", "Lee" and "Dr Lee". */
static bool may_be_one(const ergo_referent *a, const ergo_referent *b)
{
    const bool nested =
        ergo_strings_within(&a->words, &b->words) || ergo_strings_within(&b->words, &a->words);
    if (a->owner && b->owner)
        return !same_words(a, b) &&
               (a->owner == b->owner ||
                (nested && (a->owner->sort == ERGO_VARIABLE || b->owner->sort == ERGO_VARIABLE)));
    if (nested)
        return true;
    return !a->named && !b->named && strcmp(a->head, b->head) != 0 &&
           ergo_wordnet_relates(a->head, ERGO_NOUN, ERGO_SYNONYM, b->head, ERGO_NOUN, SENSES);
}

/* Whether two fillers of a role are plainly the same, or plainly two. */
static bool fillers_clear(const ergo_referent *a, const ergo_referent *b)
{
    if (!a || !b)
        return a == b;
    a = a->same ? a->same : a;
    b = b->same ? b->same : b;
    if (a == b || (a->owner && b->owner && same_words(a, b)))
        return true;
    if (a->sort == ERGO_VARIABLE || b->sort == ERGO_VARIABLE)
        return (a->sort == ERGO_VARIABLE ? b : a)->sort != ERGO_KIND &&
               !(a->owner && a->owner->sort == ERGO_VARIABLE) &&
               !(b->owner && b->owner->sort == ERGO_VARIABLE);
    if (same_words(a, b))
        return true;
    if (strcmp(a->head, b->head) == 0)
        return a->sort == ERGO_KIND || b->sort == ERGO_KIND || !may_be_one(a, b);
    /* The "X" of a rule may stand for anyone. */
    if (a->named && b->named && (strlen(a->head) == 1) != (strlen(b->head) == 1))
        return false;
    /* A rule's "the tenant" may be the Tom of the case. */
    if (a->named != b->named && (a->named ? b : a)->of_rule)
        return false;
    if (a->sort == ERGO_KIND || b->sort == ERGO_KIND)
        return false;
    return !may_be_one(a, b) && a->fixed == b->fixed;
}

bool ergo_same_shape(const ergo_logic_frame *a, const ergo_logic_frame *b, bool fuller)
{
    if (a->modality != b->modality || (a->n_roles != b->n_roles && !fuller) ||
        !a->unit != !b->unit || (a->unit && strcmp(a->unit, b->unit) != 0) ||
        (a->part == ERGO_NOUN) != (b->part == ERGO_NOUN))
        return false;
    for (size_t i = 0; i < a->n_roles; i++) {
        const ergo_role *role = ergo_frame_role(b, a->roles[i].name);
        if (!role && a->n_roles == 1 && ergo_word_is(a->head, ERGO_WORD_DONE_TO_ITSELF))
            role = b->roles;
        if (!role || !fillers_clear(a->roles[i].filler, role->filler))
            return false;
        /* Whoever is in Paris is in France, and is not in York. */
        const ergo_referent *x = a->roles[i].filler, *y = role->filler;
        if (i && x && strcmp(role->name, "object") != 0 && strcmp(role->name, "subject") != 0 &&
            x->sort == ERGO_INDIVIDUAL && y->sort == ERGO_INDIVIDUAL &&
            strcmp(x->head, y->head) != 0 && strcmp(role->name, "on") != 0 &&
            (x->named || y->named || ergo_frame_is(a, "be")))
            return false;
    }
    for (size_t i = 0; a->n_roles < b->n_roles && i < b->n_roles; i++)
        if (!ergo_frame_role(a, b->roles[i].name) && strcmp(b->roles[i].name, "subject") != 0 &&
            (b->roles[i].needed || (b->ruled && ergo_role_limits(b, &b->roles[i]))))
            return false;
    return true;
}

static bool mentions(const ergo_logic_frame *frame, const char *lemma)
{
    for (size_t i = 1; i < frame->n_roles; i++) {
        const ergo_referent *filler = frame->roles[i].filler;
        if (filler ? filler->sort == ERGO_KIND && ergo_strings_has(&filler->words, lemma)
                   : strcmp(frame->roles[i].name, lemma) == 0)
            return true;
    }
    return false;
}

/* "is placed in Sales" and "is in Sales"; "a silk square" and "is made of silk". */
static bool share_detail(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    for (const ergo_role *role = a->roles + 1; role < a->roles + a->n_roles; role++) {
        const ergo_role *same = ergo_frame_role(b, role->name);
        const bool copula = strcmp(a->head, "be") == 0 || strcmp(b->head, "be") == 0;
        if (role->filler ? copula && same && same->filler && same_words(role->filler, same->filler)
                         : mentions(b, role->name))
            return true;
    }
    return false;
}
/* Whether the frames differ in one object alone: "has a key", "has a locker". */
static bool differ_in_object(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    const ergo_referent *x = a->roles[1].filler, *y = b->roles[1].filler;
    if (a->n_roles < 2 || b->n_roles < 2 || !x || !y || x->sort == ERGO_VARIABLE ||
        y->sort == ERGO_VARIABLE || x->exact || y->exact || x->named != y->named ||
        strcmp(a->roles[1].name, "object") != 0 || strcmp(b->roles[1].name, "object") != 0)
        return false;
    ergo_logic_frame like = *a;
    like.roles[1] = b->roles[1];
    like.roles[0].filler = b->roles[0].filler;
    return !a->unit && ergo_same_shape(&like, b, false) &&
           !ergo_word_is(x->head, ERGO_WORD_MANY_THINGS) &&
           !ergo_word_is(y->head, ERGO_WORD_MANY_THINGS) && !ergo_strings_has(&x->words, y->head) &&
           !ergo_strings_has(&y->words, x->head) &&
           !ergo_words_related(x->head, ERGO_NOUN, y->head, ERGO_NOUN) &&
           /* A hamster may be a pet, though WordNet does not say so. */
           ((x->sort != ERGO_KIND && y->sort != ERGO_KIND) || a->supposed == b->supposed ||
            ergo_wordnet_relates(x->head, ERGO_NOUN, ERGO_COUSIN, y->head, ERGO_NOUN, SENSES));
}

bool ergo_are_alike(const ergo_frame_use *first, const ergo_frame_use *second)
{
    const ergo_logic_frame *a = first->frame, *b = second->frame;
    if (strcmp(a->head, b->head) == 0) {
        const bool nouns =
            a->part == ERGO_NOUN && b->part == ERGO_NOUN && a->modality == b->modality;
        /* A fact may tell more than a rule asks, and a rule conclude more than a question does. */
        const bool a_tells = first->premise != SIZE_MAX && !a->supposed,
                   b_tells = second->premise != SIZE_MAX && !b->supposed;
        return !nouns && !ergo_same_shape(a, b, b_tells && second->sign > 0) &&
               !ergo_same_shape(b, a, a_tells && first->sign > 0) && !differ_in_object(a, b);
    }
    if (first->presupposed && second->presupposed)
        return false;
    if (share_detail(a, b) || share_detail(b, a))
        return true;
    return (!first->presupposed && mentions(b, a->head)) ||
           (!second->presupposed && mentions(a, b->head)) ||
           (a->unit && b->unit && strcmp(a->unit, b->unit) == 0);
}

bool ergo_are_turned_round(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    const ergo_role *doer = ergo_frame_role(a, "subject"), *done_to = ergo_frame_role(b, "object");
    const ergo_role *other = ergo_frame_role(b, "subject"), *own = ergo_frame_role(a, "object");
    return strcmp(a->head, b->head) == 0 && doer && done_to && other && own &&
           (doer->filler == done_to->filler || other->filler == own->filler);
}
