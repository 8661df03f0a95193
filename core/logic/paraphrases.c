#include "core/logic/paraphrases.h"

#include "core/english/words.h"

/* One way to say something of two things. Each string is a list of alternatives. */
typedef struct {
    ergo_modality modality;
    const char *heads;
    const char *roles[2]; /* Of the two things. The second is NULL if there is only one. */
    const char *object;   /* If not NULL, the noun of an object that is neither of them. */
} way;

typedef enum { SAME, OPPOSITE, IMPLIES } relation;

typedef struct {
    way first;
    relation relation;
    way second;
    const char *nouns; /* If not NULL, what the second thing must be. */
} paraphrase;

static const paraphrase paraphrases[] = {
#include "core/english/lexicon/paraphrases.def"
};

/* The index of the first role with one of the names, or `n_roles`. */
static size_t role_among(const ergo_logic_frame *frame, const char *names)
{
    size_t at = 0;
    while (at < frame->n_roles &&
           !(names && frame->roles[at].filler && ergo_word_in(frame->roles[at].name, names)))
        at++;
    return at;
}

static bool is_said(const ergo_logic_frame *frame, const way *how)
{
    if (frame->modality != how->modality || frame->unit || frame->place.placing ||
        frame->part == ERGO_NOUN || !ergo_word_in(frame->head, how->heads))
        return false;
    for (size_t i = 0; i < 2; i++)
        if (how->roles[i] && role_among(frame, how->roles[i]) == frame->n_roles)
            return false;

    const ergo_role *object = ergo_frame_role(frame, "object");
    return !how->object || (object && object->filler->words.count == 1 &&
                            ergo_word_in(object->filler->head, how->object));
}

/* A role whose filler stands for one thing of the world. */
static ergo_role filled(ergo_world *world, ergo_role role, uint32_t thing)
{
    ergo_referent *filler = thing == ERGO_NONE ? NULL : ERGO_NEW(world->arena, ergo_referent, 1);
    if (filler) {
        *filler = *world->things.items[thing].referent;
        filler->value = thing + 1;
        role.filler = filler;
    }
    return role;
}

/* `it`, which is said in one way, in the words of `like`, which is said in the other. False if one
 * of its roles has no place there. */
static bool restate(ergo_world *world, const ergo_proposition *it, const way *from,
                    const ergo_logic_frame *like, const way *to, ergo_logic_frame *out)
{
    const size_t own[2] = {role_among(it->frame, from->roles[0]),
                           role_among(it->frame, from->roles[1])};
    *out = *like;
    out->n_roles = 0;
    for (size_t i = 0; i < like->n_roles; i++) {
        const size_t which = i == role_among(like, to->roles[1]);
        if (i == role_among(like, to->roles[which]))
            out->roles[out->n_roles++] = filled(world, like->roles[i], it->roles[own[which]].thing);
        else if (to->object && i == role_among(like, "object"))
            out->roles[out->n_roles++] = like->roles[i];
    }
    for (size_t i = 0; i < it->frame->n_roles; i++) {
        const ergo_role *role = &it->frame->roles[i];
        if (i == own[0] || i == own[1] || (from->object && strcmp(role->name, "object") == 0))
            continue;
        if (out->n_roles == ERGO_MAX_ROLES || ergo_frame_role(out, role->name) ||
            strcmp(role->name, "subject") == 0)
            return false;
        out->roles[out->n_roles++] = filled(world, *role, it->roles[i].thing);
    }
    out->ruled = it->frame->ruled;
    return !world->arena->failed;
}

static void tie(ergo_world *world, uint32_t index, const ergo_logic_frame *restated, relation how)
{
    const ergo_formula *said = ergo_atom(world->arena, restated);
    for (int back = 0; back <= (how != IMPLIES); back++) {
        const ergo_ground *other = ergo_world_ground(world, said, (how == OPPOSITE) != back);
        if (world->too_large || other->op != ERGO_LITERAL)
            return;
        ergo_proposition *all = world->propositions.items;
        all[other->proposition].forbidden |= how == SAME && all[index].forbidden;

        ergo_world_assert(
            world,
            ergo_ground_join(world, ERGO_EITHER, ergo_ground_literal(world, index, !back), other),
            ERGO_FROM_WORDING, 0);
    }
}

static void apply(ergo_world *world, size_t count, const paraphrase *row, bool back,
                  const ergo_logic_frame *like)
{
    const way *from = back ? &row->second : &row->first, *to = back ? &row->first : &row->second;
    for (uint32_t i = 0; i < count && !world->too_large; i++) {
        const ergo_proposition it = world->propositions.items[i];
        if (!is_said(it.frame, from))
            continue;
        const uint32_t second =
            row->nouns ? it.roles[role_among(it.frame, from->roles[1])].thing : ERGO_NONE;
        ergo_logic_frame restated;
        if ((!row->nouns || ergo_word_in(world->things.items[second].referent->head, row->nouns)) &&
            restate(world, &it, from, like, to, &restated))
            tie(world, i, &restated, row->relation);
    }
}

/* Whether no earlier frame is said in this way with the same head. */
static bool is_first_said(const ergo_passage *passage, const ergo_frame_use *use, const way *how)
{
    for (const ergo_frame_use *earlier = passage->frames.items; earlier < use; earlier++)
        if (ergo_frame_is(earlier->frame, use->frame->head) && is_said(earlier->frame, how))
            return false;
    return true;
}

/* For "Is the damage covered?", bring in "the policy covers the damage", so that links.c can tie it
 * to "the policy covers floods". */
static void name_doer(ergo_world *world, size_t count, const ergo_logic_frame *like)
{
    for (size_t i = 0; i < count && !world->too_large; i++) {
        const ergo_proposition it = world->propositions.items[i];
        if (!ergo_frame_is(it.frame, like->head) || it.frame->n_roles != 1)
            continue;
        ergo_logic_frame active = *like;
        active.roles[1] = filled(world, active.roles[1], it.roles->thing);
        ergo_world_ground(world, ergo_atom(world->arena, &active), false);
    }
}

void ergo_world_paraphrase(ergo_world *world, const ergo_passage *passage)
{
    const size_t count = world->propositions.count;
    ERGO_EACH (use, passage->frames) {
        const ergo_logic_frame *frame = use->frame;
        if (ergo_word_is(frame->head, ERGO_WORD_REACHES_ALL) && frame->n_roles == 2 &&
            !frame->unit && frame->roles->filler->sort == ERGO_INDIVIDUAL &&
            !frame->roles->filler->owner && role_among(frame, "object") == 1 &&
            frame->roles[1].filler->bare)
            name_doer(world, count, frame);
    }
    for (const paraphrase *row = paraphrases; row < paraphrases + ERGO_COUNT(paraphrases); row++)
        for (int back = 0; back <= (row->relation != IMPLIES); back++) {
            const way *to = back ? &row->first : &row->second;
            ERGO_EACH (use, passage->frames)
                if (is_said(use->frame, to) && is_first_said(passage, use, to))
                    apply(world, count, row, back, use->frame);
        }
}
