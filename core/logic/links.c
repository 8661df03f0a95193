#include "core/logic/links.h"

#include <string.h>

#include "core/english/lexicon.h"
#include "core/logic/synonyms.h"
#include "core/logic/today.h"

enum { SENSES = 3 };

/* Whether `specific` is, by its words alone, one of what `general` stands for. */
static bool thing_covers(const ergo_world *world, uint32_t general, uint32_t specific,
                         uint32_t subject)
{
    if (general == specific || general == ERGO_NONE || specific == ERGO_NONE)
        return general == specific;
    const ergo_thing *g = &world->things.items[general], *s = &world->things.items[specific];
    const ergo_referent *wide = g->referent, *narrow = s->referent;
    const bool any_kind = wide->sort == ERGO_KIND && !g->depth;
    if (any_kind && !wide->words.count)
        return true;
    if (g->depth || s->depth || strcmp(wide->head, narrow->head) != 0 ||
        !ergo_strings_within(&wide->words, &narrow->words))
        return false;
    const bool same_words = wide->words.count == narrow->words.count;
    if (any_kind)
        return same_words || !narrow->exact ||
               (wide->exact && ergo_word_is(wide->head, ERGO_WORD_NOT_A_DETAIL));
    /* "has paid a fee", "the fee" and "her fee" are one deed. */
    const bool own = (g->owner == ERGO_NONE || g->owner == subject) &&
                     (s->owner == ERGO_NONE || s->owner == subject);
    const bool kind = narrow->sort == ERGO_KIND;
    return (same_words || (kind && !narrow->supposed && !narrow->exact)) && own && wide->definite &&
           general != subject &&
           !(kind && (narrow->one_each || (narrow->bare && narrow->plural && !wide->plural)));
}

/* A rule that allows something on Sundays does not allow it outright. But a ban on it is a ban on
 * Sundays too. */
static bool may_drop(const ergo_proposition *general, const ergo_filled_role *role)
{
    return (!role->needed && (!role->limits || general->forbidden)) ||
           (strcmp(role->name, "subject") == 0 && ergo_proposition_role(general, "object") &&
            (!general->frame->modality || general->forbidden));
}

/* The role of the same name. "In the lab" will do for "at the lab". */
static const ergo_filled_role *role_like(const ergo_proposition *it, const ergo_filled_role *wanted)
{
    const ergo_filled_role *same = ergo_proposition_role(it, wanted->name);
    for (size_t i = 1; !same && i < it->frame->n_roles; i++)
        if (it->roles[i].thing == wanted->thing && wanted->thing != ERGO_NONE &&
            ergo_word_is(wanted->name, ERGO_WORD_INSIDE) &&
            ergo_word_is(it->roles[i].name, ERGO_WORD_INSIDE))
            same = &it->roles[i];
    return same;
}

/* Whether `specific` implies `general`. If `loose` is not NULL, one role may differ if it holds a
 * kind in `general` and a thing in `specific`, and *loose is then its place in `general`. */
static bool covers(const ergo_world *world, const ergo_proposition *general,
                   const ergo_proposition *specific, size_t *loose)
{
    /* Whoever lives or is kept in a place is in it. */
    const bool located =
        ergo_frame_is(general->frame, "be") && !ergo_frame_is(specific->frame, "be");
    if (general->frame->n_roles > specific->frame->n_roles)
        return false;
    /* To cover "damage to the house" is not to cover "the damage". */
    bool one_of_many = false;
    for (size_t i = 0; i < general->frame->n_roles; i++) {
        const ergo_filled_role *wanted = &general->roles[i];
        const ergo_filled_role *role =
            !i && located ? specific->roles : role_like(specific, wanted);
        if (role && thing_covers(world, wanted->thing, role->thing, specific->roles->thing)) {
            one_of_many |= role->thing != ERGO_NONE &&
                           world->things.items[role->thing].referent->bare &&
                           world->things.items[wanted->thing].referent->sort == ERGO_INDIVIDUAL;
            continue;
        }
        if (!role || !loose || *loose || !i || wanted->thing == ERGO_NONE ||
            role->thing == ERGO_NONE || !world->things.items[role->thing].in_domain ||
            world->things.items[wanted->thing].referent->sort != ERGO_KIND ||
            world->things.items[wanted->thing].referent->description->op == ERGO_TRUE)
            return false;
        *loose = i;
    }
    for (size_t i = located; i < specific->frame->n_roles; i++)
        if (!role_like(general, &specific->roles[i]) &&
            (!may_drop(general, &specific->roles[i]) || (one_of_many && i)))
            return false;
    return true;
}

static void assert_either(ergo_world *world, const ergo_ground *left, uint32_t right, bool denied,
                          ergo_origin origin)
{
    ergo_world_assert(
        world,
        ergo_ground_join(world, ERGO_EITHER, left, ergo_ground_literal(world, right, denied)),
        origin, 0);
}

/* "worked a day shift" and "worked a night shift": a reader may take each to rule out the other. */
static bool are_alternatives(const ergo_world *world, const ergo_proposition *a,
                             const ergo_proposition *b)
{
    size_t differences = 0;
    for (size_t i = 0; i < a->frame->n_roles; i++) {
        const ergo_filled_role *role = ergo_proposition_role(b, a->roles[i].name);
        if (!role)
            return false;
        const uint32_t x = a->roles[i].thing, y = role->thing;
        if (x == y)
            continue;
        if (!i || x == ERGO_NONE || y == ERGO_NONE || world->things.items[x].depth ||
            world->things.items[y].depth)
            return false;
        const ergo_referent *one = world->things.items[x].referent,
                            *other = world->things.items[y].referent;
        if (ergo_strings_within(&other->words, &one->words) ||
            (ergo_strings_within(&one->words, &other->words) &&
             !ergo_strings_has(&other->words, "not")) ||
            (strcmp(role->name, "object") == 0 && strcmp(one->head, other->head) != 0) ||
            (one->named && strcmp(role->name, "in") == 0))
            return false;
        differences++;
    }
    return differences == 1 && a->frame->supposed != b->frame->supposed && !a->frame->modality;
}

/* "The policy covers floods" and "It is closed on Mondays" are said of each one. */
static bool is_said_of_each(const ergo_world *world, const ergo_proposition *general,
                            const ergo_proposition *specific)
{
    size_t found = 0;
    for (size_t i = 0; i < general->frame->n_roles; i++) {
        const ergo_filled_role *own = &general->roles[i],
                               *other = ergo_proposition_role(specific, own->name);
        if (other && other->thing == own->thing)
            continue;
        if (!other || found || !i || own->thing == ERGO_NONE)
            return false;
        found = i;
    }
    if (!found || !general->affirmed || general->frame->n_roles != specific->frame->n_roles)
        return false;
    const ergo_referent *kind = world->things.items[general->roles[found].thing].referent;
    const bool reaches = strcmp(general->roles[found].name, "object") == 0
                             ? ergo_word_is(general->frame->head, ERGO_WORD_REACHES_ALL)
                             : ergo_word_is(kind->head, ERGO_WORD_WEEKDAY);
    const ergo_referent *one =
        world->things.items[ergo_proposition_role(specific, general->roles[found].name)->thing]
            .referent;
    return reaches && kind->sort == ERGO_KIND && kind->bare && !one->exact;
}

/* Whoever owns Rex, if Rex is a dog, owns a dog. */
static void link_detail(ergo_world *world, uint32_t general, uint32_t specific, ergo_origin origin)
{
    const ergo_proposition g = world->propositions.items[general];
    const ergo_proposition s = world->propositions.items[specific];
    size_t loose = 0;
    if (g.head == s.head && are_alternatives(world, &g, &s))
        assert_either(world, ergo_ground_literal(world, specific, true), general, true,
                      ERGO_FROM_GENEROSITY);
    if (!covers(world, &g, &s, &loose))
        return;
    const ergo_ground *other_kind = ergo_world_ground(world, ergo_true(), true);
    if (loose) {
        ergo_referent *kind = world->things.items[g.roles[loose].thing].referent;
        const uint32_t thing = role_like(&s, &g.roles[loose])->thing;
        other_kind = ergo_world_ground_as(world, kind->description, true, kind, thing);
    }
    assert_either(world,
                  ergo_ground_join(world, ERGO_EITHER, ergo_ground_literal(world, specific, true),
                                   other_kind),
                  general, false, origin);
    if (g.head == s.head && is_said_of_each(world, &g, &s))
        assert_either(world,
                      ergo_ground_join(world, ERGO_EITHER,
                                       ergo_ground_literal(world, general, true), other_kind),
                      specific, false, origin);
}

/* "Three years" of a rule are the "three years of service" of a case, if no others could be. */
static void merge_quantities(ergo_world *world)
{
    ergo_proposition *all = world->propositions.items;
    const size_t count = world->propositions.count;
    for (size_t g = 0; g < count; g++) {
        uint32_t found = ERGO_NONE;
        bool several = false;
        for (size_t s = 0; all[g].frame->unit && s < count; s++)
            if (all[s].head == all[g].head && all[s].quantity != all[g].quantity &&
                covers(world, &all[g], &all[s], NULL)) {
                several |= found != ERGO_NONE && found != all[s].quantity;
                found = all[s].quantity;
            }
        const uint32_t merged = all[g].quantity;
        for (size_t i = 0; found != ERGO_NONE && !several && i < count; i++)
            all[i].quantity = all[i].quantity == merged ? found : all[i].quantity;
    }
}

static bool is_state(const ergo_logic_frame *frame)
{
    return frame->part == ERGO_ADJECTIVE ||
           (frame->part == ERGO_VERB && strcmp(frame->roles->name, "object") == 0);
}

typedef enum { UNRELATED, PERHAPS_CONTRARY, CONTRARY, COMPLEMENTARY } opposition;

static opposition oppose(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    if (a->modality || b->modality || a->unit || b->unit || a->place.placing || b->place.placing)
        return UNRELATED;
    if (ergo_words_pair(a->head, b->head, ERGO_WORD_CONTRARY) || ergo_days_differ(a->head, b->head))
        return CONTRARY;
    if (a->part == ERGO_ADJECTIVE && ergo_frame_is(a, "open") && ergo_frame_is(b, "close"))
        return COMPLEMENTARY;
    if (!is_state(a) || !is_state(b))
        return a->part == ERGO_VERB && b->part == ERGO_VERB &&
                       ergo_wordnet_relates(a->head, ERGO_VERB, ERGO_ANTONYM, b->head, ERGO_VERB, 1)
                   ? PERHAPS_CONTRARY
                   : UNRELATED;
    const size_t size = strlen(a->verb);
    const bool un = size > 4 && strlen(b->verb) == size + 2 && strcmp(b->verb + 2, a->verb) == 0 &&
                    (strncmp(b->verb, "un", 2) == 0 || strncmp(b->verb, "in", 2) == 0);
    if (ergo_words_pair(a->verb, b->verb, ERGO_WORD_COMPLEMENTARY) ||
        (un && *b->verb == 'u' && strcmp(a->verb + size - 2, "ed") == 0))
        return COMPLEMENTARY;
    if (strcmp(a->verb, b->verb) >= 0 && !un)
        return UNRELATED;
    if (!ergo_wordnet_relates(a->verb, ERGO_ADJECTIVE, ERGO_ANTONYM, b->verb, ERGO_ADJECTIVE, 2))
        return UNRELATED;
    return un && strcmp(a->verb + size - 3, "ble") == 0 ? COMPLEMENTARY : CONTRARY;
}

static void link_opposites(ergo_world *world, uint32_t a, uint32_t b, opposition how)
{
    const ergo_proposition *all = world->propositions.items;
    if (!covers(world, &all[a], &all[b], NULL) || !covers(world, &all[b], &all[a], NULL))
        return;
    assert_either(world, ergo_ground_literal(world, a, true), b, true,
                  how == PERHAPS_CONTRARY ? ERGO_FROM_GENEROSITY : ERGO_FROM_WORDING);
    if (how != PERHAPS_CONTRARY)
        assert_either(world, ergo_ground_literal(world, a, false), b, false,
                      how == COMPLEMENTARY ? ERGO_FROM_WORDING : ERGO_FROM_GENEROSITY);
}

/* Whether the frames differ only in going from "must" towards "may". */
static bool is_weaker_mode(const ergo_logic_frame *strong, const ergo_logic_frame *weak)
{
    return strong->modality != weak->modality && strong->modality != ERGO_MAY &&
           weak->modality != ERGO_MUST && !strong->unit && !weak->unit && !strong->place.placing &&
           !weak->place.placing && strong->part == weak->part &&
           strcmp(strong->head, weak->head) == 0;
}

/* A reader might grant that a reptile is an animal. */
static bool may_be_kind_of(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    return a->part == ERGO_NOUN && b->part == ERGO_NOUN && !a->modality && !b->modality &&
           !a->unit && !b->unit && !ergo_days_differ(a->head, b->head) &&
           (ergo_wordnet_relates(a->head, ERGO_NOUN, ERGO_SYNONYM, b->head, ERGO_NOUN, SENSES) ||
            ergo_wordnet_relates(a->head, ERGO_NOUN, ERGO_KIND_OF, b->head, ERGO_NOUN, SENSES));
}
static bool is_same_kind_of_frame(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    return a->modality == b->modality && (a->part == ERGO_NOUN) == (b->part == ERGO_NOUN) &&
           !a->unit && !b->unit && !a->place.placing && !b->place.placing &&
           strcmp(a->head, b->head) != 0;
}

/* By the lexicon, or because the two share their commonest sense. */
static bool word_implies(const ergo_logic_frame *a, const ergo_logic_frame *b)
{
    return is_same_kind_of_frame(a, b) &&
           (ergo_words_pair(a->head, b->head, ERGO_WORD_IMPLIES_WORD) ||
            (a->part == b->part && a->part != ERGO_NOUN &&
             ergo_wordnet_relates(a->head, a->part, ERGO_SYNONYM, b->head, b->part, 1)));
}

/* Link every proposition of one head to every one of another, or of the same. */
static void link_heads(ergo_world *world, const ergo_u32s *first, const ergo_u32s *second,
                       const ergo_strings *done)
{
    const ergo_logic_frame *a = world->propositions.items[*first->items].frame;
    const ergo_logic_frame *b = world->propositions.items[*second->items].frame;
    const bool worded = word_implies(a, b);
    const bool granted = first != second && !worded && (may_be_kind_of(a, b) || word_implies(b, a));
    const bool implies = worded || granted || (first == second && !a->unit && !a->place.placing) ||
                         is_weaker_mode(a, b);
    const bool by_obedience = first != second && !granted && !worded &&
                              (a->modality == ERGO_DOES || b->modality == ERGO_DOES);
    if (implies && by_obedience && !ergo_strings_has(done, a->head))
        return;
    const opposition how = implies || first == second ? UNRELATED : oppose(a, b);
    for (size_t i = 0; (implies || how) && i < first->count; i++)
        for (size_t j = 0; j < second->count && !world->too_large; j++) {
            world->too_large |= ++world->n_nodes > (size_t)4 * ERGO_MAX_GROUND_NODES;
            if (how)
                link_opposites(world, first->items[i], second->items[j], how);
            else if (first->items[i] != second->items[j])
                link_detail(world, second->items[j], first->items[i],
                            granted        ? ERGO_FROM_GENEROSITY
                            : by_obedience ? ERGO_FROM_OBEDIENCE
                                           : ERGO_FROM_WORDING);
        }
}

/* "has a clean record" and "her record is clean". */
static void link_belongings(ergo_world *world)
{
    for (uint32_t i = 0, count = (uint32_t)world->propositions.count; i < count; i++) {
        const ergo_proposition it = world->propositions.items[i];
        if (!ergo_frame_is(it.frame, "have") || it.frame->n_roles != 2 || it.frame->modality ||
            it.frame->unit || it.roles[1].thing == ERGO_NONE ||
            strcmp(it.roles[1].name, "object") != 0)
            continue;
        ergo_referent *kind = world->things.items[it.roles[1].thing].referent;
        for (uint32_t t = 0; kind->sort == ERGO_KIND && t < world->things.count; t++) {
            const ergo_thing own = world->things.items[t];
            if (own.owner != it.roles->thing || own.referent->words.count >= kind->words.count ||
                strcmp(own.referent->head, kind->head) != 0 ||
                !ergo_strings_within(&own.referent->words, &kind->words))
                continue;
            for (int denied = 0; denied < 2; denied++)
                assert_either(world,
                              ergo_world_ground_as(world, kind->description, denied, kind, t), i,
                              !denied, ERGO_FROM_WORDING);
        }
    }
}

/* Whether `other` is `it` with `to` in the place of `from`. */
static bool is_restated(const ergo_proposition *it, const ergo_proposition *other, uint32_t from,
                        uint32_t to)
{
    bool same = it != other && it->head == other->head &&
                it->frame->n_roles == other->frame->n_roles && !it->frame->unit &&
                !ergo_frame_is(it->frame, ERGO_SAME_AS);
    for (size_t i = 0; same && i < it->frame->n_roles; i++) {
        const ergo_filled_role *role = ergo_proposition_role(other, it->roles[i].name);
        same = role && role->thing == (it->roles[i].thing == from ? to : it->roles[i].thing);
    }
    return same;
}

/* If whoever took the van is Ed, then Ed took the van. */
static void link_identities(ergo_world *world, const ergo_u32s *by_head)
{
    const ergo_proposition *all = world->propositions.items;
    for (uint32_t same = 0; same < world->propositions.count; same++) {
        if (!ergo_frame_is(all[same].frame, ERGO_SAME_AS) ||
            !world->things.items[all[same].roles->thing].depth)
            continue;
        for (uint32_t own = 0; own < world->propositions.count && !world->too_large; own++)
            ERGO_EACH (other, by_head[all[own].head]) {
                world->too_large |= ++world->n_nodes > (size_t)4 * ERGO_MAX_GROUND_NODES;
                for (int denied = 0;
                     denied < 2 && is_restated(&all[own], &all[*other], all[same].roles[0].thing,
                                               all[same].roles[1].thing);
                     denied++)
                    assert_either(world,
                                  ergo_ground_join(world, ERGO_EITHER,
                                                   ergo_ground_literal(world, same, true),
                                                   ergo_ground_literal(world, own, !denied)),
                                  *other, denied, ERGO_FROM_WORDING);
            }
    }
}

void ergo_world_link(ergo_world *world, const ergo_strings *done)
{
    if (!world->too_large)
        link_belongings(world);
    const size_t n_heads = ergo_names_count(&world->heads);
    ergo_u32s *by_head = ERGO_NEW(world->arena, ergo_u32s, n_heads);
    for (uint32_t i = 0; by_head && !world->too_large && i < world->propositions.count; i++)
        ERGO_PUSH(world->arena, &by_head[world->propositions.items[i].head], i);
    world->too_large |= world->arena->failed || n_heads > ERGO_MAX_HEADS;
    world->n_nodes = 0;
    if (by_head && !world->too_large)
        link_identities(world, by_head);
    for (size_t a = 0; by_head && a < n_heads; a++)
        for (size_t b = 0; b < n_heads && !world->too_large; b++)
            link_heads(world, &by_head[a], &by_head[b], done);
    if (!world->too_large)
        merge_quantities(world);
}
