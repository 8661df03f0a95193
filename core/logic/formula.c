#include "core/logic/formula.h"

#include <string.h>

#include "core/english/words.h"

const ergo_formula *ergo_true(void)
{
    static const ergo_formula truth = {ERGO_TRUE, NULL, NULL, NULL, NULL, false};
    return &truth;
}

static const ergo_formula *keep(ergo_arena *arena, ergo_formula formula)
{
    ergo_formula *kept = ERGO_NEW(arena, ergo_formula, 1);
    if (!kept)
        return ergo_true();
    *kept = formula;
    return kept;
}

const ergo_formula *ergo_atom(ergo_arena *arena, const ergo_logic_frame *frame)
{
    ergo_logic_frame *kept = ERGO_NEW(arena, ergo_logic_frame, 1);
    if (!kept)
        return ergo_true();
    *kept = *frame;
    return keep(arena, (ergo_formula){.op = ERGO_ATOM, .frame = kept});
}

const ergo_formula *ergo_not(ergo_arena *arena, const ergo_formula *formula)
{
    return formula->op == ERGO_NOT ? formula->left
                                   : keep(arena, (ergo_formula){.op = ERGO_NOT, .left = formula});
}

const ergo_formula *ergo_join(ergo_arena *arena, ergo_logic_operator op, const ergo_formula *left,
                              const ergo_formula *right)
{
    if (left->op == ERGO_TRUE && (op == ERGO_AND || op == ERGO_IMPLIES))
        return right;
    if (right->op == ERGO_TRUE && op == ERGO_AND)
        return left;
    return keep(arena, (ergo_formula){.op = op, .left = left, .right = right});
}

ergo_formula *ergo_bind(ergo_arena *arena, ergo_logic_operator op, ergo_referent *variable,
                        const ergo_formula *restriction, const ergo_formula *body)
{
    ergo_formula *kept = ERGO_NEW(arena, ergo_formula, 1);
    if (kept)
        *kept = (ergo_formula){op, restriction, body, NULL, variable, false};
    return kept;
}

const ergo_formula *ergo_formula_core(const ergo_formula *formula)
{
    while (formula->dissolved)
        formula = formula->right;
    return formula;
}

static ergo_referent *replace_in(ergo_arena *arena, ergo_referent *referent,
                                 const ergo_referent *from, ergo_referent *to)
{
    if (!referent || referent == from)
        return referent ? to : NULL;
    ergo_referent *owner = replace_in(arena, referent->owner, from, to);
    ergo_referent *copy = owner == referent->owner ? NULL : ERGO_NEW(arena, ergo_referent, 1);
    if (!copy)
        return referent;
    *copy = *referent;
    copy->owner = owner;
    return copy;
}

const ergo_formula *ergo_formula_replace(ergo_arena *arena, const ergo_formula *formula,
                                         const ergo_referent *from, ergo_referent *to)
{
    ergo_formula copy = *ergo_formula_core(formula);
    if (copy.frame) {
        ergo_logic_frame frame = *copy.frame;
        for (size_t i = 0; i < frame.n_roles; i++)
            frame.roles[i].filler = replace_in(arena, frame.roles[i].filler, from, to);
        return ergo_atom(arena, &frame);
    }
    copy.left = copy.left ? ergo_formula_replace(arena, copy.left, from, to) : NULL;
    copy.right = copy.right ? ergo_formula_replace(arena, copy.right, from, to) : NULL;
    return keep(arena, copy);
}

typedef struct scope {
    const ergo_referent *variable;
    const struct scope *outer;
} scope;

static bool is_bound(const ergo_referent *referent, const scope *inner)
{
    while (referent && referent->sort != ERGO_VARIABLE)
        referent = referent->owner;
    while (referent && inner && inner->variable != referent)
        inner = inner->outer;
    return !referent || inner;
}

static bool is_closed(const ergo_formula *formula, const scope *outer, size_t *size)
{
    if (!formula || ++*size > ERGO_MAX_FORMULA_SIZE)
        return !formula;
    formula = ergo_formula_core(formula);
    for (size_t i = 0; formula->frame && i < formula->frame->n_roles; i++)
        if (!is_bound(formula->frame->roles[i].filler, outer))
            return false;
    const scope inner = {formula->variable, outer};
    return is_closed(formula->left, &inner, size) && is_closed(formula->right, &inner, size);
}

bool ergo_formula_is_closed(const ergo_formula *formula)
{
    return is_closed(formula, NULL, &(size_t){0});
}

void ergo_formula_visit(const ergo_formula *formula, int sign, ergo_frame_visitor *visit,
                        void *context)
{
    formula = ergo_formula_core(formula);
    const ergo_logic_operator op = formula->op;
    if (formula->frame)
        visit(context, formula->frame, sign);
    sign = op == ERGO_EQUIVALENT ? 0 : sign;
    const bool turns = op == ERGO_NOT || op == ERGO_IMPLIES || op == ERGO_ALL;
    if (formula->left)
        ergo_formula_visit(formula->left, turns ? -sign : sign, visit, context);
    if (formula->right && op != ERGO_VAGUE)
        ergo_formula_visit(formula->right, sign, visit, context);
}

bool ergo_frame_is(const ergo_logic_frame *frame, const char *head)
{
    return strcmp(frame->head, head) == 0;
}

const ergo_role *ergo_frame_role(const ergo_logic_frame *frame, const char *name)
{
    for (size_t i = 0; i < frame->n_roles; i++)
        if (strcmp(frame->roles[i].name, name) == 0)
            return &frame->roles[i];
    return NULL;
}

bool ergo_strings_has(const ergo_strings *strings, const char *text)
{
    for (size_t i = 0; i < strings->count; i++)
        if (strcmp(strings->items[i], text) == 0)
            return true;
    return false;
}

bool ergo_strings_within(const ergo_strings *some, const ergo_strings *all)
{
    for (size_t i = 0; i < some->count; i++)
        if (!ergo_strings_has(all, some->items[i]))
            return false;
    return true;
}

ergo_role ergo_word_role(ergo_arena *arena, const char *word, bool needed, const char *shown)
{
    const bool taken = ergo_word_in(word, "subject object than to for with from");
    return (ergo_role){taken ? ergo_arena_format(arena, "%s.", word) : word, NULL, needed, shown};
}
