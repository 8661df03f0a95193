#include "core/logic/world.h"

#include <stdlib.h>
#include <string.h>

#include "core/english/lexicon.h"
#include "core/logic/likeness.h"
#include "core/logic/synonyms.h"

enum { MAX_KEY = 512 };

typedef struct {
    char text[MAX_KEY];
    size_t size;
} key;

static const ergo_ground always = {.op = ERGO_ALWAYS}, never = {.op = ERGO_NEVER};

static void put_bytes(ergo_world *world, key *k, const char *text, size_t size)
{
    if (k->size + size + 1 >= MAX_KEY) {
        world->too_large = true;
        return;
    }
    memcpy(k->text + k->size, text, size);
    k->size += size;
    k->text[k->size++] = '|';
}

static void put_text(ergo_world *world, key *k, const char *text)
{
    put_bytes(world, k, text, strlen(text));
}

static void put_number(ergo_world *world, key *k, uint64_t number)
{
    char digits[16];
    size_t size = 0;
    for (; number; number /= 16)
        digits[size++] = (char)('a' + number % 16);
    put_bytes(world, k, digits, size);
}

static uint32_t intern(ergo_world *world, ergo_names *names, const key *k)
{
    const uint32_t id = ergo_names_add(world->arena, names, k->text, k->size);
    world->too_large |= id == ERGO_NONE;
    return id;
}

static size_t domain_size(const ergo_world *world)
{
    size_t size = 0;
    for (size_t i = 0; i < world->things.count; i++)
        size += world->things.items[i].in_domain;
    return size;
}

static uint32_t add_thing(ergo_world *world, const key *k, ergo_thing thing)
{
    const uint32_t id = intern(world, &world->thing_keys, k);
    if (id == world->things.count)
        ERGO_PUSH(world->arena, &world->things, thing);
    world->too_large |= id >= world->things.count;
    if (world->too_large)
        return ERGO_NONE;
    if (world->things.items[id].same)
        return world->things.items[id].same - 1;
    if (thing.in_domain && world->surveying) {
        world->things.items[id].in_domain = true;
        world->too_large |= domain_size(world) > ERGO_MAX_THINGS;
    }
    return id;
}

static bool is_constant(const ergo_referent *referent)
{
    return !referent || (referent->sort == ERGO_INDIVIDUAL && is_constant(referent->owner));
}

/* Kinds, and things known by their owner, are the same thing when they have the same words. */
static uint32_t thing_of(ergo_world *world, ergo_referent *referent)
{
    if (!referent || referent->value)
        return referent ? referent->value - 1 : ERGO_NONE;
    const uint32_t owner = thing_of(world, referent->owner);
    key k = {.size = 0};
    uint64_t words = 0;
    for (size_t i = 0; i < referent->words.count; i++)
        words += ergo_hash(0, referent->words.items[i], strlen(referent->words.items[i]));
    const bool by_words = referent->sort == ERGO_KIND || referent->owner;
    put_text(world, &k, referent->head);
    put_number(world, &k, by_words ? words : (uintptr_t)referent);
    put_number(world, &k, owner);

    const bool in_domain = is_constant(referent) && strcmp(referent->head, "it") != 0;
    return add_thing(
        world, &k,
        (ergo_thing){referent, owner, 0, in_domain && world->surveying, referent->shown, 0});
}

void ergo_world_identify(ergo_world *world, ergo_referent *role, ergo_referent *individual)
{
    const uint32_t from = thing_of(world, role), to = thing_of(world, individual);
    if (world->too_large || from == to || world->things.items[from].referent->named)
        return;
    world->things.items[from].same = to + 1;
    role->same = individual;
}

/* The thing that stands for a "some", given what the quantifiers around it stand for. */
static uint32_t witness(ergo_world *world, const ergo_formula *binder)
{
    key k = {.size = 0};
    put_number(world, &k, (uintptr_t)binder);
    int depth = 1;
    for (size_t i = 0; i < world->bindings.count; i++) {
        depth = ERGO_MAX(depth, world->things.items[world->bindings.items[i]].depth + 1);
        put_number(world, &k, world->bindings.items[i]);
    }
    const uint32_t known = ergo_names_find(&world->thing_keys, k.text, k.size);
    if (known != ERGO_NONE || depth > 2)
        return known;

    const bool room = world->surveying && domain_size(world) < ERGO_MAX_THINGS / 2;
    world->weakened |= !room;
    return add_thing(world, &k, (ergo_thing){binder->variable, ERGO_NONE, depth, room, NULL, 0});
}

const ergo_ground *ergo_ground_literal(ergo_world *world, uint32_t proposition, bool denied)
{
    ergo_ground *node = ERGO_NEW(world->arena, ergo_ground, 1);
    world->too_large |= !node;
    if (world->too_large)
        return &always;
    *node = (ergo_ground){ERGO_LITERAL, proposition, denied, NULL, NULL};
    return node;
}

const ergo_ground *ergo_ground_join(ergo_world *world, ergo_ground_operator op,
                                    const ergo_ground *left, const ergo_ground *right)
{
    const ergo_ground *idle = op == ERGO_BOTH ? &always : &never;
    if (op != ERGO_BY_READING && (left == idle || right == idle))
        return left == idle ? right : left;
    if (op != ERGO_BY_READING && (left->op <= ERGO_NEVER || right->op <= ERGO_NEVER))
        return op == ERGO_BOTH ? &never : &always;
    ergo_ground *node = world->surveying ? NULL : ERGO_NEW(world->arena, ergo_ground, 1);
    world->too_large |= world->arena->failed;
    if (!node)
        return &always;
    *node = (ergo_ground){op, ERGO_NONE, false, left, right};
    return node;
}

const ergo_filled_role *ergo_proposition_role(const ergo_proposition *proposition, const char *name)
{
    for (size_t i = 0; i < proposition->frame->n_roles; i++)
        if (strcmp(proposition->roles[i].name, name) == 0)
            return &proposition->roles[i];
    return NULL;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const ergo_filled_role *)a)->name, ((const ergo_filled_role *)b)->name);
}

static void fill_roles(ergo_world *world, const ergo_logic_frame *frame, ergo_proposition *out)
{
    for (size_t i = 0; i < frame->n_roles; i++)
        out->roles[i] = (ergo_filled_role){
            frame->roles[i].name, thing_of(world, frame->roles[i].filler), frame->roles[i].needed,
            i && frame->ruled && ergo_role_limits(frame, &frame->roles[i])};
    if (world->too_large || !frame->n_roles || frame->part != ERGO_VERB ||
        ergo_frame_role(frame, "object") || strcmp(out->roles->name, "subject") != 0)
        return;
    const ergo_referent *subject = world->things.items[out->roles->thing].referent;
    if (ergo_word_is(frame->head, ERGO_WORD_DONE_TO_ONESELF) ||
        (!subject->person && ergo_word_is(frame->head, ERGO_WORD_DONE_TO_ITSELF)))
        out->roles->name = "object";
}

static uint32_t proposition_of(ergo_world *world, const ergo_logic_frame *frame)
{
    ergo_proposition it = {frame, .quantity = ERGO_NONE, .order = ERGO_NONE};
    fill_roles(world, frame, &it);
    if (world->surveying || world->too_large)
        return ERGO_NONE;
    key k = {.size = 0};
    const ergo_logic_place *place = &frame->place;
    put_text(world, &k, frame->head);
    put_text(world, &k, frame->unit ? frame->unit : frame->part == ERGO_NOUN ? "|noun" : "|");
    put_number(world, &k, frame->modality);
    put_text(world, &k, place->placing ? place->axis : "");
    put_number(world, &k, (uint64_t)place->places << 8 | place->placing << 1 | place->reversed);
    it.head = intern(world, &world->heads, &k);
    ergo_filled_role sorted[ERGO_MAX_ROLES];
    memcpy(sorted, it.roles, sizeof sorted);
    qsort(sorted, frame->n_roles, sizeof *sorted, by_name);
    for (size_t i = 0; i < frame->n_roles; i++) {
        put_text(world, &k, sorted[i].name);
        put_number(world, &k, sorted[i].thing);
    }
    if (frame->unit) {
        uint64_t bits;
        memcpy(&bits, &frame->value, sizeof bits);
        it.quantity = intern(world, &world->quantities, &k);
        put_number(world, &k, bits);
        put_number(world, &k, frame->comparison);
    }
    const uint32_t id = intern(world, &world->proposition_keys, &k);
    if (id == world->propositions.count)
        ERGO_PUSH(world->arena, &world->propositions, it);
    world->too_large |= id >= world->propositions.count || id >= ERGO_MAX_PROPOSITIONS;
    for (size_t i = 0; !world->too_large && i < ERGO_MAX_ROLES && it.roles[i].name; i++) {
        ergo_proposition *kept = &world->propositions.items[id];
        const ergo_filled_role *role = ergo_proposition_role(kept, it.roles[i].name);
        kept->roles[role - kept->roles].needed |= it.roles[i].needed;
        kept->roles[role - kept->roles].limits |= it.roles[i].limits;
    }
    return id;
}

/* Two names are of two people, and "the brownie" is not "the lemon sponge". But "the driver" may be
 * "the owner". */
static bool are_two(const ergo_thing *first, const ergo_thing *second)
{
    const ergo_referent *a = first->referent, *b = second->referent;
    if (a->named || b->named)
        return a->named && b->named;
    return a->definite && b->definite && !a->person && !b->person && !first->depth &&
           !second->depth && !ergo_words_related(a->head, ERGO_NOUN, b->head, ERGO_NOUN) &&
           !ergo_strings_has(&a->words, b->head) && !ergo_strings_has(&b->words, a->head) &&
           *a->head && *b->head;
}

static const ergo_ground *ground_atom(ergo_world *world, const ergo_logic_frame *frame, bool denied)
{
    if (strcmp(frame->head, ERGO_SAME_AS) == 0) {
        const uint32_t a = thing_of(world, frame->roles[0].filler);
        const uint32_t b = thing_of(world, frame->roles[1].filler);
        if (world->too_large || a == b || are_two(&world->things.items[a], &world->things.items[b]))
            return (a == b) != denied ? &always : &never;
    }
    const uint32_t proposition = proposition_of(world, frame);
    if (world->believing && !frame->supposed && !world->too_large && proposition != ERGO_NONE) {
        ergo_proposition *it = &world->propositions.items[proposition];
        *(denied ? &it->forbidden : &it->affirmed) = true;
    }
    /* A survey must not cut a formula short, so its atoms are neither true nor false. */
    static const ergo_ground unknown = {.op = ERGO_LITERAL};
    return world->surveying ? &unknown : ergo_ground_literal(world, proposition, denied);
}

const ergo_ground *ergo_world_ground_as(ergo_world *world, const ergo_formula *formula, bool denied,
                                        ergo_referent *referent, uint32_t thing)
{
    const uint32_t before = referent->value;
    referent->value = thing + 1;
    const ergo_ground *ground = ergo_world_ground(world, formula, denied);
    referent->value = before;
    return ground;
}

static const ergo_ground *ground_for(ergo_world *world, const ergo_formula *binder, bool denied,
                                     uint32_t thing)
{
    const bool universal = (binder->op == ERGO_ALL) != denied;
    ERGO_PUSH(world->arena, &world->bindings, thing);
    if (world->arena->failed)
        return &always;
    const ergo_ground *restriction =
        ergo_world_ground_as(world, binder->left, universal, binder->variable, thing);
    const ergo_ground *body =
        ergo_world_ground_as(world, binder->right, denied, binder->variable, thing);
    world->bindings.count--;
    return ergo_ground_join(world, universal ? ERGO_EITHER : ERGO_BOTH, restriction, body);
}

static const ergo_ground *ground_quantifier(ergo_world *world, const ergo_formula *binder,
                                            bool denied)
{
    if ((binder->op == ERGO_ALL) == denied) {
        const uint32_t thing = witness(world, binder);
        world->weakened |= thing == ERGO_NONE;
        return thing == ERGO_NONE ? &always : ground_for(world, binder, denied, thing);
    }
    const ergo_ground *all = &always;
    for (uint32_t thing = 0, count = (uint32_t)world->things.count; thing < count; thing++)
        if (world->things.items[thing].in_domain)
            all = ergo_ground_join(world, ERGO_BOTH, all, ground_for(world, binder, denied, thing));
    return all;
}

static const ergo_ground *ground_pair(ergo_world *world, ergo_ground_operator op,
                                      const ergo_formula *formula, bool left_denied,
                                      bool right_denied)
{
    const ergo_ground *left = ergo_world_ground(world, formula->left, left_denied);
    return ergo_ground_join(world, op, left,
                            ergo_world_ground(world, formula->right, right_denied));
}

const ergo_ground *ergo_world_ground(ergo_world *world, const ergo_formula *formula, bool denied)
{
    world->too_large |= ++world->n_nodes > ERGO_MAX_GROUND_NODES;
    if (world->too_large)
        return &always;
    formula = ergo_formula_core(formula);
    const ergo_ground_operator both = denied ? ERGO_EITHER : ERGO_BOTH;
    const ergo_ground_operator either = denied ? ERGO_BOTH : ERGO_EITHER;
    switch (formula->op) {
    case ERGO_TRUE:
        return denied ? &never : &always;
    case ERGO_ATOM:
        return ground_atom(world, formula->frame, denied);
    case ERGO_NOT:
        return ergo_world_ground(world, formula->left, !denied);
    case ERGO_AND:
        return ground_pair(world, both, formula, denied, denied);
    case ERGO_OR:
        return ground_pair(world, either, formula, denied, denied);
    case ERGO_IMPLIES:
        return ground_pair(world, either, formula, !denied, denied);
    case ERGO_EQUIVALENT: {
        const ergo_ground *one_way = ground_pair(world, either, formula, !denied, denied);
        return ergo_ground_join(world, both, one_way,
                                ground_pair(world, either, formula, denied, !denied));
    }
    case ERGO_VAGUE:
        world->vague = true;
        return ground_pair(world, ERGO_BY_READING, formula, denied, denied);
    case ERGO_ALL:
    case ERGO_SOME:
        return ground_quantifier(world, formula, denied);
    }
    return &always;
}

static void survey_frame(void *world, const ergo_logic_frame *frame, int sign)
{
    (void)sign;
    for (size_t i = 0; i < frame->n_roles; i++)
        for (ergo_referent *it = frame->roles[i].filler; it; it = it->owner)
            if (is_constant(it))
                thing_of(world, it);
}

void ergo_world_survey(ergo_world *world, const ergo_formula *formula, bool denied)
{
    world->surveying = true;
    ergo_formula_visit(formula, 1, survey_frame, world);
    ergo_world_ground(world, formula, denied);
    world->surveying = false;
}

void ergo_world_assert(ergo_world *world, const ergo_ground *ground, ergo_origin origin,
                       size_t sentence)
{
    if (ground->op == ERGO_BOTH && origin != ERGO_FROM_CLAIM) {
        ergo_world_assert(world, ground->left, origin, sentence);
        ergo_world_assert(world, ground->right, origin, sentence);
    } else if (ground->op != ERGO_ALWAYS || origin == ERGO_FROM_CLAIM) {
        ERGO_PUSH(world->arena, &world->assertions, (ergo_assertion){ground, origin, sentence});
        world->vague |= origin == ERGO_FROM_GENEROSITY || origin == ERGO_FROM_EXISTENCE;
    }
}
