#include "core/logic/doubts.h"

#include "core/english/words.h"

enum { SENSES = 3, LONG_PASSAGE = 8, LONG_WORD = 5 };

/* Whether a sentence has a word of what is asked, or of a rule's conclusion, or points back at one.
 */
static bool speaks_of_rules(const ergo_passage *passage, const ergo_sentence *text)
{
    const size_t opener = ergo_phrase_at(text->words, text->count, ERGO_WORD_IDLE_OPENER);
    if (ergo_phrase_within(text->words, text->count, ERGO_WORD_RULE_NOUN) ||
        ergo_lexeme_is(text->words, "but") ||
        ergo_phrase_at(text->words + opener, text->count - opener, ERGO_WORD_POINTS_BACK) ||
        ergo_phrase_at(text->words + opener, text->count - opener, ERGO_WORD_MAY_DENY_CLAIM) ||
        ergo_phrase_within(text->words, text->count, ERGO_WORD_MODAL) ||
        ergo_lexeme_is(&text->words[text->count - 1], "not"))
        return true;
    for (size_t f = 0; f < passage->frames.count; f++) {
        const ergo_frame_use *use = &passage->frames.items[f];
        const char *verb = use->frame->base ? use->frame->base : "";
        for (size_t i = 0; !use->presupposed && !use->frame->supposed && i < text->count; i++)
            for (size_t k = 0; k < text->words[i].n_uses; k++)
                if (strcmp(text->words[i].uses[k].lemma, use->frame->head) == 0 ||
                    strcmp(text->words[i].uses[k].lemma, verb) == 0)
                    return true;
    }
    return false;
}

static bool may_be_exception(const ergo_passage *passage, const ergo_sentence *text)
{
    const ergo_lexeme *words = text->words;
    const size_t count = text->count;
    if (ergo_phrase_within(words, count, ERGO_WORD_ABOUT_RULES) ||
        ergo_phrase_within(words, count, ERGO_WORD_DOES_NOT_APPLY) ||
        ergo_phrase_within(words, count, ERGO_WORD_MAY_EXCEPT))
        return true;
    /* "... if any of these holds:" makes conditions of the sentences after it, and "He said:" makes
     * them hearsay. */
    if (text->mark == ':' && (ergo_phrase_within(words, count, ERGO_WORD_IF) ||
                              ergo_phrase_within(words, count, ERGO_WORD_OPENS_CHOICES)))
        return true;
    for (size_t i = 0; i < count; i++)
        if (ergo_word_is(words[i].text, ERGO_WORD_REPORTS_SPEECH) &&
            (i + 1 == count || strchr(",:", *words[i + 1].text)))
            return true;
    /* "No other fee applies" says only that there is nothing more. */
    return ergo_phrase_within(words, count, ERGO_WORD_MAY_DENY_CLAIM) &&
           !ergo_phrase_within(words, count, ERGO_WORD_THE_REST) && speaks_of_rules(passage, text);
}

static bool is_met_elsewhere(const ergo_passage *passage, const ergo_frame_use *use)
{
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *other = &passage->frames.items[i];
        if (other->premise != use->premise && strcmp(other->frame->head, use->frame->head) == 0)
            return true;
    }
    return false;
}

/* Whether a fact is of another time than a rule or the question needs: "will pay" for "has paid",
 * or "was a member" for someone who is asked about now. */
static bool is_of_other_time(const ergo_passage *passage, const ergo_logic_frame *fact)
{
    const bool lasting = fact->part == ERGO_NOUN;
    for (size_t i = 0; fact->tense && i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        const ergo_logic_frame *frame = use->frame;
        const bool asked = use->premise == SIZE_MAX && !use->presupposed;
        if (lasting ? asked && frame->tense != fact->tense
                    : fact->tense != ERGO_OVER && frame->tense == ERGO_OVER &&
                          (asked || frame->supposed) && strcmp(frame->head, fact->head) == 0)
            return true;
    }
    return false;
}

bool ergo_may_have_exception(const ergo_passage *passage)
{

    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (use->premise == SIZE_MAX || use->presupposed)
            continue;
        if ((use->fact && use->sign > 0 && is_of_other_time(passage, use->frame)) ||
            (use->sign > 0 && ergo_word_is(use->frame->head, ERGO_WORD_UNDOES) &&
             !is_met_elsewhere(passage, use)))
            return true;
    }
    for (size_t i = 0; i < passage->premises.count; i++) {
        const ergo_premise *premise = &passage->premises.items[i];
        if (!premise->meaning.formula && !premise->scene &&
            may_be_exception(passage, &premise->text))
            return true;
    }
    return false;
}

static bool concludes_of_class(const ergo_frame_use *use)
{
    const ergo_referent *about = use->frame->roles->filler;
    return use->premise != SIZE_MAX && !use->frame->supposed && about->sort == ERGO_VARIABLE &&
           *about->head && strcmp(about->head, use->frame->head) != 0;
}

bool ergo_may_clash(const ergo_passage *passage, size_t premise)
{
    const ergo_frame_use *uses = passage->frames.items, *end = uses + passage->frames.count;
    for (const ergo_frame_use *a = uses; a < end; a++)
        for (const ergo_frame_use *b = uses;
             b < end && a->premise == premise && concludes_of_class(a); b++)
            if (a->sign * b->sign < 0 && concludes_of_class(b) &&
                strcmp(a->frame->head, b->frame->head) == 0)
                return true;
    return false;
}

static bool words_related(const char *a, ergo_part_of_speech a_part, const char *b,
                          ergo_part_of_speech b_part)
{
    if ((strcmp(a, b) != 0 && ergo_word_is(a, ERGO_WORD_CONTRARY) &&
         ergo_word_is(b, ERGO_WORD_CONTRARY)) ||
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
    if (a->owner && b->owner)
        return !same_words(a, b) && a->owner == b->owner;
    if (ergo_strings_within(&a->words, &b->words) || ergo_strings_within(&b->words, &a->words))
        return true;
    return !a->named && !b->named && strcmp(a->head, b->head) != 0 &&
           ergo_wordnet_relates(a->head, ERGO_NOUN, ERGO_SYNONYM, b->head, ERGO_NOUN, SENSES);
}

/* Whether two fillers of a role are plainly the same, or plainly two. */
static bool fillers_clear(const ergo_referent *a, const ergo_referent *b)
{
    if (a == b || !a || !b)
        return a == b;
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

static bool same_shape(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    if (a->modality != b->modality || a->n_roles != b->n_roles || !a->unit != !b->unit ||
        (a->unit && strcmp(a->unit, b->unit) != 0) ||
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
            strcmp(x->head, y->head) != 0)
            return false;
    }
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
/* Whether the frames say different things of different objects: "has a key", "has a locker". */
static bool differ_in_object(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    if (a->n_roles != 2 || b->n_roles != 2 || a->unit || b->unit || a->modality != b->modality)
        return false;
    const ergo_referent *x = a->roles[1].filler, *y = b->roles[1].filler;
    if (!x || !y || x->sort == ERGO_VARIABLE || y->sort == ERGO_VARIABLE || x->exact || y->exact ||
        x->named != y->named || strcmp(a->roles[1].name, "object") != 0 ||
        strcmp(a->roles->name, b->roles->name) != 0)
        return false;
    return !ergo_strings_has(&x->words, y->head) && !ergo_strings_has(&y->words, x->head) &&
           !words_related(x->head, ERGO_NOUN, y->head, ERGO_NOUN);
}

static bool are_alike(const ergo_frame_use *first, const ergo_frame_use *second)
{
    const ergo_logic_frame *a = first->frame, *b = second->frame;
    if (strcmp(a->head, b->head) == 0) {
        const bool nouns =
            a->part == ERGO_NOUN && b->part == ERGO_NOUN && a->modality == b->modality;
        return !nouns && !same_shape(a, b) && !differ_in_object(a, b);
    }
    if (first->presupposed && second->presupposed)
        return false;
    if (share_detail(a, b) || share_detail(b, a))
        return true;
    return (!first->presupposed && mentions(b, a->head)) ||
           (!second->presupposed && mentions(a, b->head)) ||
           (a->unit && b->unit && strcmp(a->unit, b->unit) == 0);
}

/* "Ann met Bo" and "whoever met Ann". */
static bool are_turned_round(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    const ergo_role *doer = ergo_frame_role(a, "subject"), *done_to = ergo_frame_role(b, "object");
    const ergo_role *other = ergo_frame_role(b, "subject"), *own = ergo_frame_role(a, "object");
    return strcmp(a->head, b->head) == 0 && doer && done_to && other && own &&
           (doer->filler == done_to->filler || other->filler == own->filler);
}

static bool is_plain(const ergo_logic_frame *frame)
{
    for (size_t i = 1; i < frame->n_roles; i++)
        if (strcmp(frame->roles[i].name, "object") != 0 ||
            frame->roles[i].filler->sort == ERGO_KIND)
            return false;
    return !frame->modality && !frame->unit;
}

/* Whether the frame is met nowhere else. It may then be another's paraphrase. */
static bool stands_alone(const ergo_passage *passage, const ergo_frame_use *use)
{
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *other = &passage->frames.items[i];
        if (other->premise != use->premise && strcmp(other->frame->head, use->frame->head) == 0 &&
            (use->frame->part == ERGO_NOUN || (same_shape(use->frame, other->frame))))
            return false;
    }
    return true;
}

static bool is_first_of_head(const ergo_frame_use *uses, const ergo_frame_use *use)
{
    for (; uses < use; uses++)
        if (strcmp(uses->frame->head, use->frame->head) == 0)
            return false;
    return true;
}

/* Between nouns, links.c has already granted what WordNet might. */
static bool have_related_heads(const ergo_frame_use *uses, const ergo_frame_use *a,
                               const ergo_frame_use *b)
{
    return (a->frame->part != ERGO_NOUN || b->frame->part != ERGO_NOUN) &&
           !(a->presupposed && b->presupposed) && is_first_of_head(uses, a) &&
           is_first_of_head(uses, b) &&
           words_related(a->frame->head, a->frame->part, b->frame->head, b->frame->part);
}

static void add_words(ergo_arena *arena, const ergo_logic_frame *frame, ergo_strings *words)
{
    for (size_t i = 0; i <= frame->n_roles; i++) {
        const ergo_referent *filler = i ? frame->roles[i - 1].filler : NULL;
        for (size_t k = 0; k < (filler ? filler->words.count : 1); k++) {
            const char *word = filler ? filler->words.items[k]
                               : i    ? frame->roles[i - 1].name
                                      : frame->head;
            if (strlen(word) >= LONG_WORD && !ergo_strings_has(words, word))
                ERGO_PUSH(arena, words, word);
        }
    }
}

/* "large-size" and "large-sized", or "colour" and "color". */
static bool has_near_spellings(ergo_arena *arena, const ergo_passage *passage)
{
    ergo_strings words = {0};
    for (size_t i = 0; i < passage->frames.count; i++)
        add_words(arena, passage->frames.items[i].frame, &words);
    for (size_t a = 0; a < words.count; a++)
        for (size_t b = 0; b < a; b++)
            if (*words.items[a] == *words.items[b] &&
                ergo_edit_distance(words.items[a], words.items[b], 1) <= 1)
                return true;
    return false;
}

static bool has_loose_ends(ergo_arena *arena, const ergo_passage *passage)
{
    const ergo_frame_use *uses = passage->frames.items, *end = uses + passage->frames.count;
    /* A long list of one-word facts and rules has no paraphrases. */
    bool formal = passage->premises.count >= LONG_PASSAGE;
    for (const ergo_frame_use *use = uses; use < end; use++)
        formal &= is_plain(use->frame);
    for (const ergo_frame_use *use = uses; !formal && use < end; use++)
        if ((use->fact || use->premise == SIZE_MAX) && !use->presupposed &&
            stands_alone(passage, use))
            return true;
    for (const ergo_frame_use *a = uses; a < end; a++)
        for (const ergo_frame_use *b = uses; b < a; b++)
            if (are_alike(a, b) || (!formal && (are_turned_round(a->frame, b->frame) ||
                                                have_related_heads(uses, a, b))))
                return true;
    return !formal && has_near_spellings(arena, passage);
}

bool ergo_may_say_more(const ergo_passage *passage, const ergo_world *world)
{
    if (world->weakened || world->orders.count > 1)
        return true;
    for (size_t i = 0; i < passage->premises.count; i++) {
        const ergo_premise *premise = &passage->premises.items[i];
        if (!premise->scene && (!premise->meaning.formula || premise->meaning.partial))
            return true;
    }
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        const bool scene = use->premise != SIZE_MAX && passage->premises.items[use->premise].scene;
        if (!scene && !use->presupposed && !use->frame->place.placing != !world->orders.count)
            return true;
    }
    return !world->orders.count && has_loose_ends(world->arena, passage);
}
