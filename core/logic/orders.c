#include "core/logic/orders.h"

#include "core/base/utf8.h"
#include "core/logic/scenes.h"

static bool says(const ergo_passage *passage, ergo_word_class class)
{
    for (size_t i = 0; i < passage->premises.count; i++) {
        const ergo_sentence *text = &passage->premises.items[i].text;
        if (ergo_phrase_within(text->words, text->count, class))
            return true;
    }
    return false;
}

static bool gives_place(const ergo_passage *passage, size_t premise)
{
    for (size_t i = 0; i < passage->frames.count; i++)
        if (passage->frames.items[i].premise == premise &&
            passage->frames.items[i].frame->place.placing)
            return true;
    return false;
}

/* Whether the places are all among individuals, and no tie could change what they say. */
static bool is_puzzle(const ergo_passage *passage)
{
    bool any = false;
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        const ergo_logic_place *place = &use->frame->place;
        const ergo_role *other = ergo_frame_role(use->frame, "than");
        if (!place->placing)
            continue;
        any |= use->premise != SIZE_MAX && !use->frame->supposed;
        if (use->frame->roles->filler->sort != ERGO_INDIVIDUAL ||
            (other && other->filler->sort != ERGO_INDIVIDUAL) ||
            (place->graded && other && use->sign <= 0 && use->premise != SIZE_MAX &&
             !says(passage, ERGO_WORD_NO_TIES)))
            return false;
    }
    return any && (!says(passage, ERGO_WORD_NO_LINE));
}

static bool opens_with(const ergo_passage *passage, const char *lemma)
{
    const ergo_sentence *opening = &passage->premises.items->text;
    for (size_t i = 0; i < opening->count && !gives_place(passage, 0); i++)
        for (size_t k = 0; k < opening->words[i].n_uses; k++)
            if (strcmp(opening->words[i].uses[k].lemma, lemma) == 0)
                return true;
    return false;
}

/* Whoever arrived before another need not have left before them. */
static bool has_rival_verb(const ergo_passage *passage, const char *verb)
{
    ERGO_EACH (use, passage->frames) {
        const char *head = use->frame->head;
        if (use->frame->place.placing && use->frame->part == ERGO_VERB && strcmp(head, verb) != 0 &&
            !ergo_word_is(head, ERGO_WORD_PLACING_VERB) &&
            !ergo_word_is(head, ERGO_WORD_TAKES_TURN) && !opens_with(passage, head))
            return true;
    }
    return false;
}

/* What is done in the order, such as "arrive"; or "" for verbs such as "is" and "comes". Words of
 * the opening are left out, since they are about the whole puzzle. */
static const char *activity(ergo_world *world, const ergo_passage *passage,
                            const ergo_proposition *proposition)
{
    const ergo_logic_frame *frame = proposition->frame;
    const bool light = ergo_word_is(frame->head, ERGO_WORD_PLACING_VERB) ||
                       (opens_with(passage, frame->head) && !has_rival_verb(passage, frame->head));
    const char *text = light ? "" : frame->head;
    for (size_t i = 1; i < frame->n_roles; i++) {
        const ergo_role *role = &frame->roles[i];
        const char *word = role->filler ? role->filler->head : role->name;
        if (strcmp(role->name, "than") != 0 && !opens_with(passage, word) &&
            !ergo_word_is(word, ERGO_WORD_OF_A_LINE))
            text = ergo_arena_format(world->arena, "%s %s %u", text, role->name,
                                     proposition->roles[i].thing);
    }
    return text;
}

static const char *only_member(const ergo_strings *strings)
{
    return strings->count == 1 ? strings->items[0] : "";
}

static void add_string(ergo_arena *arena, ergo_strings *strings, const char *text)
{
    if (*text && !ergo_strings_has(strings, text))
        ERGO_PUSH(arena, strings, text);
}

/* "third" is counted along the passage's one axis, if that plainly has a first end. */
static const char *axis_of(const ergo_passage *passage, const ergo_logic_place *place,
                           const ergo_strings *axes)
{
    if (*place->axis)
        return place->axis;
    const char *only = only_member(axes);
    const bool counted = place->placing == ERGO_NTH_PLACE;
    const bool from_left =
        strcmp(only, ERGO_AXIS_ACROSS) == 0 && !says(passage, ERGO_WORD_FROM_THE_RIGHT);
    return *only && (!counted || from_left) ? only : ERGO_AXIS_TIME;
}

static void join_order(ergo_world *world, ergo_proposition *proposition, const char *axis)
{
    size_t at = 0;
    while (at < world->orders.count && strcmp(world->orders.items[at].axis, axis) != 0)
        at++;
    if (at == world->orders.count)
        ERGO_PUSH(world->arena, &world->orders, (ergo_order){.axis = axis});
    if (world->arena->failed)
        return;
    ergo_u32s *things = &world->orders.items[at].things;
    const ergo_filled_role *other = ergo_proposition_role(proposition, "than");
    proposition->order = (uint32_t)at;
    ERGO_PUSH(world->arena, things, proposition->roles->thing);
    if (other)
        ERGO_PUSH(world->arena, things, other->thing);
    ergo_u32s_make_set(things);
}

static void find_orders(ergo_world *world, const ergo_passage *passage)
{
    ergo_arena *arena = world->arena;
    ergo_proposition *all = world->propositions.items, *end = all + world->propositions.count;
    ergo_strings axes = {0}, activities = {0};
    for (const ergo_proposition *p = all; p < end; p++)
        if (p->frame->place.placing) {
            add_string(arena, &axes, p->frame->place.axis);
            add_string(arena, &activities, activity(world, passage, p));
        }
    /* "scored higher on the test", and from then on "scored higher" */
    if (activities.count == 2 &&
        strncmp(activities.items[0], activities.items[1], strlen(activities.items[1])) == 0 &&
        activities.items[0][strlen(activities.items[1])] == ' ')
        activities.count = 1;
    for (ergo_proposition *p = all; p < end; p++)
        if (p->frame->place.placing) {
            const char *axis = axis_of(passage, &p->frame->place, &axes),
                       *done = activity(world, passage, p);
            join_order(world, p,
                       (activities.count > 1 || passage->places.count) && *done
                           ? ergo_arena_format(arena, "%s (%s)", axis, done)
                           : axis);
        }
}

/* How many things the passage says there are: 0 if it does not, and SIZE_MAX if it is unclear. */
static size_t stated_size(const ergo_passage *passage)
{
    size_t size = passage->premises.items->text.places, listed = 0;
    for (size_t i = 0; i < passage->premises.count; i++) {
        const ergo_sentence *text = &passage->premises.items[i].text;
        const bool clue = gives_place(passage, i);
        listed = clue ? listed : ERGO_MAX(listed, ergo_listed_count(text));
        for (const ergo_lexeme *word = text->words; word < text->words + text->count; word++) {
            /* A clue may say "Among four sisters" or "the eldest of the four". */
            const bool of_all = word > text->words && (ergo_lexeme_is(word - 1, "among") ||
                                                       ergo_lexeme_is(word - 1, "the"));
            if (!word->is_number || (clue && !of_all) || word->unit || word->value < 3 ||
                word->value > 100 || (text->places && ergo_is_digit(*word->text)))
                continue;
            if (size && size != (size_t)word->value)
                return SIZE_MAX;
            size = (size_t)word->value;
        }
    }
    return size ? size : listed;
}

static size_t members_named(const ergo_world *world, const ergo_sentence *text)
{
    const ergo_u32s *things = &world->orders.items->things;
    size_t count = 0;
    for (size_t i = 0; i < things->count; i++)
        count += ergo_word_within(text->words, text->count,
                                  world->things.items[things->items[i]].referent->head);
    return count;
}

static bool sets_scene(const ergo_world *world, const ergo_sentence *text, bool opening)
{
    static const ergo_word_class logical[] = {
        ERGO_WORD_IF,      ERGO_WORD_UNLESS,     ERGO_WORD_NOT,        ERGO_WORD_ABOUT_RULES,
        ERGO_WORD_NEXT_TO, ERGO_WORD_ORDERED_AS, ERGO_WORD_CASTS_DOUBT};
    const size_t named = members_named(world, text);
    for (size_t at = 0; at < text->count && !text->sets_scene; at++) {
        const ergo_lexeme *word = &text->words[at];
        const size_t idle = ergo_phrase_at(word, text->count - at, ERGO_WORD_OF_A_SCENE);
        bool clue = (word->ordinal || word->degree) && (named || !opening);
        for (size_t i = 0; i < ERGO_COUNT(logical); i++)
            clue |= ergo_phrase_at(word, text->count - at, logical[i]) > 0;
        if (clue && !idle)
            return false;
        at += idle ? idle - 1 : 0;
    }
    if (text->sets_scene)
        return true;
    return opening
               ? text->places || !named || named >= 3 || named == world->orders.items->things.count
               : !named && ergo_phrase_within(text->words, text->count, ERGO_WORD_NO_TIES);
}

/* "Oslo" and "the Oslo branch" must not get two places, nor "Ann" and "Ann's talk". */
static bool are_distinct(const ergo_world *world, const ergo_u32s *things)
{
    for (size_t i = 0; i < things->count; i++) {
        const ergo_referent *a = world->things.items[things->items[i]].referent;
        for (size_t k = 0; k < things->count; k++) {
            const ergo_referent *b = world->things.items[things->items[k]].referent;
            if (i != k && (a->owner == b->owner || !a->owner) &&
                ergo_strings_within(&a->words, &b->words))
                return false;
            if (b->owner == a)
                return false;
        }
    }
    return true;
}

void ergo_world_order(ergo_world *world, ergo_passage *passage)
{
    if (!is_puzzle(passage))
        return;
    find_orders(world, passage);
    const size_t stated = stated_size(passage);
    ergo_u32s everyone = {0};
    for (size_t i = 0; i < world->orders.count; i++)
        for (size_t t = 0; t < world->orders.items[i].things.count; t++)
            ERGO_PUSH(world->arena, &everyone, world->orders.items[i].things.items[t]);
    const bool of_names = everyone.count && world->things.items[*everyone.items].referent->named;
    for (uint32_t t = 0; !stated && of_names && t < world->things.count; t++)
        if (world->things.items[t].referent->named && !world->things.items[t].referent->fixed &&
            !world->things.items[t].referent->place)
            ERGO_PUSH(world->arena, &everyone, t);
    ergo_u32s_make_set(&everyone);
    const size_t size = stated ? stated : everyone.count;
    bool fits = size <= ERGO_MAX_ORDER_SIZE && everyone.count <= size && size > 1 &&
                are_distinct(world, &everyone) && !world->arena->failed;
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        /* With no count given, "last" is the last of those named only if no premise says "third".
         */
        fits &= stated || use->premise == SIZE_MAX || use->frame->place.places < 2;
        /* They may sit in a ring. */
        fits &= use->frame->place.placing != ERGO_BESIDE || stated ||
                says(passage, ERGO_WORD_OF_A_LINE);
    }
    for (size_t i = 0; !stated && i < passage->premises.count; i++)
        fits &= passage->premises.items[i].meaning.formula ||
                !ergo_phrase_within(passage->premises.items[i].text.words,
                                    passage->premises.items[i].text.count, ERGO_WORD_MORE_OF_THEM);
    for (size_t i = 0; i < world->orders.count; i++) {
        world->orders.items[i].size = size;
        world->orders.items[i].names = passage->places;
    }
    for (size_t i = 0; !fits && i < world->propositions.count; i++)
        world->propositions.items[i].order = ERGO_NONE;
    world->orders.count = fits ? world->orders.count : 0;
    bool opening = true;
    for (size_t i = 0; world->orders.count && i < passage->premises.count; i++) {
        ergo_premise *premise = &passage->premises.items[i];
        opening &= !gives_place(passage, i);
        premise->scene |= !gives_place(passage, i) && sets_scene(world, &premise->text, opening);
    }
}
