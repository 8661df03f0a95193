/* Readings that take a link the wrong way, or test some links where all must pass. */
#include <string.h>

#include "core/base/utf8.h"
#include "core/grammar/misreading_kinds.h"
#include "core/question/taught_words.h"

/* Whether the relation's name is this verb in the active voice: "owns" and "owned" are, and "owned
 * by" and "owner" are not. */
static bool is_active_form(const ergo_label *label, const char *verb)
{
    const char *name = label->caption.label;
    return !strchr(name, ' ') && ergo_resembles(name, verb) && strlen(name) <= strlen(verb) + 2 &&
           (ergo_ends_in(name, "ed") || ergo_ends_in(name, "s"));
}

/* Whether a step leaves the thing that is named at `place` by this role. */
static bool leaves_by(const ergo_state *state, ergo_place place, uint32_t role)
{
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        if (!ergo_action_has_role(action) ||
            ergo_role_relation(action->label) != ergo_role_relation(role))
            continue;
        const bool is_at_other_end = action->other && action->other->place.end == place.end;
        if (action->label == (is_at_other_end ? ergo_role_reverse(role) : role))
            return true;
    }
    return false;
}

/* In "did Ada employ", Ada is the subject of the relation "employs". */
static bool turns_verb(const ergo_question *q, const ergo_state *state)
{
    ERGO_EACH (mention, q->mentions) {
        const ergo_place place = mention->place;
        if (!ergo_says(q, place.first - 1, "did") && !ergo_says(q, place.first - 1, "does"))
            continue;
        bool is_named = false, is_taken = false;
        for (uint32_t r = 0; r < q->relations.count; r++)
            if (is_active_form(&q->relations.items[r], ergo_question_word(q, place.end))) {
                is_named = true;
                is_taken |= leaves_by(state, place, 2 * r);
            }
        if (is_named && !is_taken)
            return true;
    }
    return false;
}

/* "The same street as Ada" goes to her street, and then from it or against it. */
static bool ignores_likeness(const ergo_question *q, const ergo_state *state)
{
    const ergo_word_set same = ergo_occurrences(q, "same") & ~q->names;
    ergo_role_set taken = 0;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        if (action->other || action->op == ERGO_OP_COMPARE)
            return false;
        if (!ergo_action_has_role(action))
            continue;
        if (taken & ergo_role_bit(ergo_role_reverse(action->label)) ||
            ergo_action_label(q, action)->matches & same)
            return false;
        taken |= ergo_role_bit(action->label);
    }
    return same && ergo_occurrences(q, "as") > same;
}

/* "Who only made comedies" is not everyone who made one. */
static bool takes_some_for_all(const ergo_question *q, const ergo_state *state)
{
    const ergo_word_set idle = ergo_words_of(q, ERGO_WORD_BEFORE_QUANTIFIER);
    const ergo_word_set subject =
        ergo_says(q, 0, "who")
            ? 1
            : (ergo_words_of(q, ERGO_WORD_WHAT_OR_WHICH) & 1) << 1 | ergo_counted_words(q);
    ergo_word_set numbers = ergo_occurrences(q, "once");
    ERGO_EACH (n, q->numbers)
        numbers |= ergo_place_words(n->place);
    const ergo_word_set next = subject << 1 | (subject << 1 & idle) << 1;
    if (!(next & ergo_words_of(q, ERGO_WORD_ALWAYS)) || (numbers && !q->mentions.count) ||
        strstr(q->request.question, "-only"))
        return false;
    bool tests_many = !ergo_state_is_query(state);
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_expr *test = state->steps[i]->test;
        tests_many |= test && ergo_expr_is(test, "in") && test->args[0]->type.many;
    }
    return tests_many;
}

/* In "did not direct", the denial is of directing, and not of a link that no word names. */
static bool denies_other_link(const ergo_question *q, const ergo_state *state)
{
    const ergo_word_set denied = q->cues.of[ERGO_CUE_NEGATION] << 1 &
                                 ergo_matched_words(q->relations.items, q->relations.count);
    for (size_t i = 0; denied && i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        const ergo_label *label = ergo_action_label(q, action);
        if (action->op == ERGO_OP_HAS && action->variant == ERGO_HAS_NONE && label &&
            !(label->matches | label->alias_matches))
            return true;
    }
    return false;
}

/* The matches that Rovers played are not only those where they are the home team. */
static bool takes_one_side(const ergo_question *q, const ergo_state *state)
{
    if (!ergo_words_of(q, ERGO_WORD_TAKES_PART) || ergo_words_of(q, ERGO_WORD_TAKES_A_SIDE) ||
        ergo_has_step(state, ERGO_OP_EITHER))
        return false;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        if (action->op != ERGO_OP_IS || action->label == ERGO_NONE ||
            !state->steps[i]->named.count ||
            !ergo_label_has(ergo_action_label(q, action), ERGO_WORD_TAKES_A_SIDE))
            continue;
        size_t sides = 0;
        for (uint32_t r = 0; r < q->relations.count; r++)
            sides += ergo_label_has(&q->relations.items[r], ERGO_WORD_TAKES_A_SIDE) &&
                     ergo_graph_holds(q->graph, state->steps[i]->named.items[0],
                                      ergo_role_reverse(ergo_graph_role(q, 2 * r)));
        if (sides > 1)
            return true;
    }
    return false;
}

int ergo_misread_links(const ergo_question *q, const ergo_state *state, const ergo_leftovers *left)
{
    (void)left;
    if (ergo_state_is_query(state))
        return takes_some_for_all(q, state) + takes_one_side(q, state);
    /* Over a graph, a yes or no cannot be turned round. */
    const bool loses_denial = ergo_has_step(state, ERGO_OP_VERIFY) &&
                              ergo_occurrences(q, "not") & q->cues.binding &&
                              !ergo_words_of(q, ERGO_WORD_ASKS_OF_ANY);
    return turns_verb(q, state) + ignores_likeness(q, state) + takes_some_for_all(q, state) +
           denies_other_link(q, state) + loses_denial;
}
