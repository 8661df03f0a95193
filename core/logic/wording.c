#include "core/logic/wording.h"

#include <string.h>

#include "core/english/words.h"

typedef struct {
    ergo_arena *arena;
    ergo_chars text;
    ERGO_VEC(const ergo_referent *) variables; /* Those in scope. */
} writer;

static void put(writer *w, const char *text)
{
    ergo_chars_put(w->arena, &w->text, text);
}

static void put_word(writer *w, const char *text)
{
    put(w, w->text.count && text && *text ? " " : "");
    put(w, text ? text : "");
}

static const char *possessive(ergo_arena *arena, const char *owner)
{
    static const char *const pronouns[][2] = {{"I", "my "}, {"we", "our "}, {"you", "your "}};
    for (size_t i = 0; i < ERGO_COUNT(pronouns); i++)
        if (strcmp(owner, pronouns[i][0]) == 0)
            return pronouns[i][1];
    return ergo_arena_format(arena, "%s's ", owner);
}

const char *ergo_thing_text(const ergo_world *world, uint32_t thing)
{
    if (thing == ERGO_NONE)
        return "";
    ergo_thing *it = &world->things.items[thing];
    if (!it->shown) {
        size_t n = 0;
        for (size_t i = 0; i < world->things.count; i++)
            n += world->things.items[i].depth && world->things.items[i].shown;
        it->shown = n < 3 ? ergo_arena_format(world->arena, "%c", "XYZ"[n])
                          : ergo_arena_format(world->arena, "X%zu", n + 1);
    }
    return it->owner == ERGO_NONE
               ? it->shown
               : ergo_arena_format(world->arena, "%s%s",
                                   possessive(world->arena, ergo_thing_text(world, it->owner)),
                                   it->referent->noun);
}

static void put_referent(writer *w, const ergo_referent *referent)
{
    for (size_t i = w->variables.count; i--;)
        if (w->variables.items[i] == referent) {
            put(w, i < 3 ? ergo_arena_format(w->arena, "%c", "xyz"[i])
                         : ergo_arena_format(w->arena, "x%zu", i + 1));
            return;
        }
    if (referent->owner) {
        writer owner = *w;
        owner.text = (ergo_chars){0};
        put_referent(&owner, referent->owner);
        put(w, possessive(w->arena, ergo_chars_text(&owner.text)));
    }
    put(w, referent->owner ? referent->noun : referent->shown);
}

static bool is_core_role(const ergo_role *role)
{
    return strcmp(role->name, "subject") == 0 || strcmp(role->name, "object") == 0;
}

static void put_roles(writer *w, const ergo_logic_frame *frame)
{
    const ergo_role *subject = ergo_frame_role(frame, "subject"),
                    *object = ergo_frame_role(frame, "object");
    put(w, "(");
    if (subject)
        put_referent(w, subject->filler);
    else if (frame->part == ERGO_VERB && *frame->verb)
        put(w, "_");
    put(w, object && (subject || (frame->part == ERGO_VERB && *frame->verb)) ? ", " : "");
    if (object)
        put_referent(w, object->filler);
    for (const ergo_role *role = frame->roles; role < frame->roles + frame->n_roles; role++) {
        if (is_core_role(role))
            continue;
        put(w, ", ");
        const char *word = !role->filler                        ? role->name
                           : *role->shown || *role->name == ' ' ? role->shown
                                                                : role->name;
        put(w, ergo_arena_format(
                   w->arena, "%.*s%s",
                   (int)(role->filler && !*role->shown ? strcspn(word, " ") : strlen(word)), word,
                   role->filler && *word ? " " : ""));
        if (role->filler)
            put_referent(w, role->filler);
    }
    if (frame->place.placing && frame->amount)
        put(w, ergo_arena_format(w->arena, ", %s", frame->amount));
    put(w, ")");
}

static void put_frame(writer *w, const ergo_logic_frame *frame)
{
    static const char *const modalities[] = {
        [ERGO_DOES] = "", [ERGO_MAY] = "may ", [ERGO_MUST] = "must "};
    static const char *const signs[] = {[ERGO_LESS] = "<",
                                        [ERGO_AT_MOST] = "≤",
                                        [ERGO_EQUAL] = "=",
                                        [ERGO_AT_LEAST] = "≥",
                                        [ERGO_MORE] = ">"};
    put(w, modalities[frame->modality]);
    put(w, strcmp(frame->head, ERGO_SAME_AS) == 0 ? "same" : frame->head);
    put_roles(w, frame);
    if (frame->unit)
        put(w, ergo_arena_format(w->arena, " %s %s", signs[frame->comparison], frame->stated));
}

static const ergo_formula *to_the_letter(const ergo_formula *formula)
{
    formula = ergo_formula_core(formula);
    return formula->op == ERGO_VAGUE ? to_the_letter(formula->left) : formula;
}

static void put_formula(writer *w, const ergo_formula *formula, ergo_logic_operator within);

static void put_quantifier(writer *w, const ergo_formula *formula)
{
    const ergo_logic_operator op = formula->op == ERGO_ALL ? ERGO_IMPLIES : ERGO_AND;
    ERGO_PUSH(w->arena, &w->variables, formula->variable);
    if (w->arena->failed)
        return;
    put(w, formula->op == ERGO_ALL ? "∀" : "∃");
    put_referent(w, formula->variable);
    put(w, " (");
    put_formula(w, ergo_join(w->arena, op, formula->left, formula->right), ERGO_TRUE);
    put(w, ")");
    w->variables.count--;
}

/* `within` is the operator just outside, or ERGO_TRUE for none. */
static void put_formula(writer *w, const ergo_formula *formula, ergo_logic_operator within)
{
    static const char *const signs[] = {
        [ERGO_AND] = " ∧ ", [ERGO_OR] = " ∨ ", [ERGO_IMPLIES] = " → ", [ERGO_EQUIVALENT] = " ↔ "};
    formula = to_the_letter(formula);
    const ergo_logic_operator op = formula->op;
    const bool binary = op >= ERGO_AND && op <= ERGO_EQUIVALENT;
    const bool tighter = op <= ERGO_OR && (op == within || within > ERGO_OR);
    const bool brackets = binary ? within != ERGO_TRUE && !tighter
                                 : within == ERGO_NOT && formula->frame && formula->frame->unit;
    put(w, brackets ? "(" : "");
    if (binary) {
        put_formula(w, formula->left, op);
        put(w, signs[op]);
        put_formula(w, formula->right, op);
    } else if (op == ERGO_NOT) {
        put(w, "¬");
        put_formula(w, formula->left, op);
    } else if (formula->variable) {
        put_quantifier(w, formula);
    } else if (formula->frame) {
        put_frame(w, formula->frame);
    } else {
        put(w, "⊤");
    }
    put(w, brackets ? ")" : "");
}

const char *ergo_formula_text(ergo_arena *arena, const ergo_formula *formula)
{
    writer w = {.arena = arena};
    put_formula(&w, formula, ERGO_TRUE);
    return ergo_chars_text(&w.text);
}

static const char *third_person(ergo_arena *arena, const char *verb)
{
    const int size = (int)strlen(verb);
    const char *end = verb + ERGO_MAX(size - 2, 0);
    if (strcmp(verb, "have") == 0)
        return "has";
    if (size > 1 && end[1] == 'y' && !strchr("aeiou", *end))
        return ergo_arena_format(arena, "%.*sies", size - 1, verb);
    const bool hisses = size > 1 && (strchr("sxzo", end[1]) || ergo_word_in(end, "ch sh"));
    return ergo_arena_format(arena, "%s%ss", verb, hisses ? "e" : "");
}

static const char *agreeing(const char *auxiliary, bool plural, bool speaker)
{
    static const char *const pairs[][2] = {{"is", "are"}, {"was", "were"}, {"has", "have"},
                                           {"'s", "are"}, {"am", "are"},   {"be", "are"}};
    for (size_t i = 0; i < ERGO_COUNT(pairs); i++)
        if (strcmp(auxiliary, pairs[i][0]) == 0 || strcmp(auxiliary, pairs[i][1]) == 0) {
            const size_t row = i < 3 ? i : 0;
            return speaker && row < 2 ? (row ? "was" : "am") : pairs[row][plural];
        }
    return auxiliary;
}

static void put_verb(writer *w, const ergo_logic_frame *frame, const ergo_referent *subject,
                     bool denied)
{
    const bool plural = subject->plural && subject->sort == ERGO_INDIVIDUAL;
    const char *auxiliary = frame->auxiliary;
    if (auxiliary && frame->modality == ERGO_MUST && denied) {
        put_word(w, ergo_arena_format(w->arena, "need not%s", strchrnul(auxiliary, ' ')));
    } else if (auxiliary) {
        const size_t size = strcspn(auxiliary, " ");
        put_word(w, agreeing(ergo_arena_text(w->arena, auxiliary, size), plural,
                             strcmp(subject->head, "I") == 0));
        put(w, denied ? " not" : "");
        put(w, auxiliary + size);
    }
    const char *present = third_person(w->arena, frame->base ? frame->base : "");
    const bool past =
        frame->base && strcmp(frame->verb, frame->base) != 0 && strcmp(frame->verb, present) != 0;
    if (!auxiliary && denied)
        put_word(w, past ? "did not" : plural ? "do not" : "does not");
    put_word(w, auxiliary ? frame->verb
                : denied  ? frame->base
                : past    ? frame->verb
                : plural  ? frame->base
                          : present);
}

const char *ergo_proposition_text(const ergo_world *world, uint32_t proposition, bool denied)
{
    const ergo_proposition *it = &world->propositions.items[proposition];
    const ergo_logic_frame *frame = it->frame;
    const ergo_thing *subject = &world->things.items[it->roles->thing];
    writer w = {.arena = world->arena};
    put(&w, ergo_thing_text(world, it->roles->thing));
    put_verb(&w, frame, subject->referent, denied);
    for (size_t i = 1; i < frame->n_roles; i++) {
        put_word(&w, frame->roles[i].shown);
        put_word(&w, ergo_thing_text(world, it->roles[i].thing));
    }
    put_word(&w, frame->amount);
    return ergo_chars_text(&w.text);
}
