/* Steps as English. A relation's label may be a noun ("director"), a noun with a participle
 * ("position held") or a verb phrase ("directed by", "plays for"), and each takes its own frame. */
#include <stdlib.h>
#include <string.h>

#include "core/ask/search.h"
#include "core/base/utf8.h"

enum { NAMED_ANSWERS = 3, MAX_NAME_BYTES = 120 };

#define FORMAT(...) ergo_arena_format(arena, __VA_ARGS__)

typedef struct {
    enum { NOUN, PARTICIPLE, PASSIVE, VERB } shape;
    const char *text;
    const char *head, *last; /* Before its last word, and that word. */
} phrase;

static bool ends_in(const char *word, const char *ending)
{
    const size_t size = strlen(word), tail = strlen(ending);
    return size > tail && strcmp(word + size - tail, ending) == 0;
}

static const char *first_word(ergo_arena *arena, const char *text)
{
    return ergo_arena_text(arena, text, strcspn(text, " "));
}

static phrase read_phrase(ergo_arena *arena, const char *label)
{
    if (ergo_word_in(first_word(arena, label), "has is was") && strchr(label, ' '))
        label = strchr(label, ' ') + 1;
    const char *space = strrchr(label, ' '), *first = first_word(arena, label);
    phrase p = {NOUN, label, ergo_arena_text(arena, label, space ? (size_t)(space - label) : 0),
                space ? space + 1 : label};
    if (ergo_word_in(p.last, "by in of for at to with from on as through"))
        p.shape = ends_in(first, "s") ? VERB : PASSIVE;
    else if (!ergo_word_in(p.last, "speed seed breed feed") &&
             (ends_in(p.last, "ed") || ergo_word_in(p.last, "held won sold made spoken written")))
        p.shape = space && !strchr(p.head, ' ') ? PARTICIPLE : space ? NOUN : VERB;
    return p;
}

static const char *plural_of(ergo_arena *arena, const char *noun)
{
    const int size = (int)strlen(noun);
    if (strcmp(noun, "person") == 0)
        return "people";
    if (ends_in(noun, "s") || strstr(noun, " of "))
        return noun;
    if (ends_in(noun, "y") && !strchr("aeiou", noun[size - 2]))
        return FORMAT("%.*sies", size - 1, noun);
    return FORMAT("%s%s", noun,
                  ends_in(noun, "x") || ends_in(noun, "ch") || ends_in(noun, "sh") ? "es" : "s");
}

/* The label of the largest shown class that holds all the sampled members, or NULL. */
static const char *class_of(const ergo_question *q, const ergo_subgraph *g)
{
    const char *label = NULL;
    size_t size = 0;
    for (uint32_t c = 0; q->graph->info.classes && c < q->classes.count; c++)
        if (g->class_shares[c] > 0.999f && ergo_shown_members(q, c)->count > size) {
            label = q->classes.items[c].caption.label;
            size = ergo_shown_members(q, c)->count;
        }
    return label;
}

static bool holds_people(const ergo_question *q, const ergo_subgraph *g)
{
    const char *label = class_of(q, g);
    return label && (strcasecmp(label, "person") == 0 || strcasecmp(label, "human") == 0);
}

/* "A", "A or B", "A, B and C", "the 12 films of step 2 (A, B, C, ...)" */
static const char *name_input(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *step,
                              const ergo_subgraph *input, const char *conjunction)
{
    const ergo_u32s *terms = input->mention ? &step->named : &input->members;
    const uint32_t order = input->id - ERGO_MAX_MENTIONS + 1;
    if (input->mention && terms->count != 1)
        return ergo_place_text(arena, q, input->place);
    if (!terms->count)
        return FORMAT("the answers to step %u", order);
    const bool cut = terms->count > NAMED_ANSWERS + 1;
    const size_t count = cut ? NAMED_ANSWERS : terms->count;
    ergo_chars names = {0};
    for (size_t i = 0; i < count; i++) {
        const char *label = ergo_graph_term(q->graph, terms->items[i]).label;
        ergo_chars_put(arena, &names, !i ? "" : i + 1 == terms->count ? conjunction : ", ");
        ergo_chars_add(arena, &names, label, ergo_utf8_clip(label, MAX_NAME_BYTES));
    }
    const char *class = class_of(q, input);
    return cut ? FORMAT("the %zu %s of step %u (%s, …)", terms->count,
                        class ? plural_of(arena, class) : "answers", order, ergo_chars_text(&names))
               : ergo_chars_text(&names);
}

/* What the relation's subject does to `object`: "has the director X", "is directed by X". */
static const char *subject_predicate(ergo_arena *arena, phrase p, const char *object, bool many,
                                     bool is_set)
{
    if (p.shape == VERB)
        return FORMAT("%s %s", p.text, object);
    if (p.shape == PASSIVE)
        return FORMAT("%s %s %s", many ? "are" : "is", p.text, object);
    if (p.shape == PARTICIPLE)
        return is_set ? FORMAT("%s %s", p.last, object)
                      : FORMAT("%s the %s %s", p.last, p.head, object);
    return FORMAT("%s %s as %s", many ? "have" : "has", object, p.text);
}

/* What the relation's object is to `subject`: "is the director of X". */
static const char *object_predicate(ergo_arena *arena, phrase p, const char *subject, bool many,
                                    bool many_subjects)
{
    if (p.shape == VERB)
        return FORMAT("is it that %s %s", subject, p.text);
    if (p.shape == PASSIVE)
        return FORMAT("%s %s %s", many_subjects ? "are" : "is", subject, p.text);
    const char *be = many ? "are" : "is";
    if (p.shape == PARTICIPLE)
        return FORMAT("%s the %s %s by %s", be, many ? plural_of(arena, p.head) : p.head, p.last,
                      subject);
    return FORMAT("%s the %s of %s", be, many ? plural_of(arena, p.text) : p.text, subject);
}

static const char *word_follow(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *step,
                               phrase p)
{
    const ergo_action *action = &step->made_by;
    const ergo_subgraph *source = action->source;
    const bool many = step->members.count > 1, people = holds_people(q, step);
    const bool is_set = !source->mention && source->members.count != 1;
    const char *besides =
        action->variant && source->origin.count
            ? FORMAT(", besides %s", ergo_graph_term(q->graph, source->origin.items[0]).label)
            : "";
    if (action->label % 2 == 0)
        return FORMAT(
            "%s %s%s?", people ? "Who" : "What",
            object_predicate(arena, p, name_input(arena, q, step, source, " and "), many, is_set),
            besides);
    const char *class = people || p.shape == VERB ? NULL : class_of(q, step);
    const char *names = name_input(arena, q, step, source, " or ");
    if (source->members.count > NAMED_ANSWERS + 1 && is_set)
        names = FORMAT("one of %s", names);
    return FORMAT("%s %s%s?",
                  people  ? "Who"
                  : class ? FORMAT("Which %s", plural_of(arena, class))
                          : "What",
                  subject_predicate(arena, p, names, class != NULL, is_set), besides);
}

static const char *word_intersect(ergo_arena *arena, const ergo_question *q,
                                  const ergo_subgraph *step, phrase p)
{
    const ergo_subgraph *other = step->made_by.other;
    const bool is_set = !other->mention && other->members.count != 1;
    const char *names = name_input(arena, q, step, other, " or ");
    if (other->members.count > NAMED_ANSWERS + 1 && is_set)
        names = FORMAT("one of %s", names);
    return step->made_by.label % 2 ? object_predicate(arena, p, names, true, is_set)
                                   : subject_predicate(arena, p, names, true, is_set);
}

static const char *word_filter(ergo_arena *arena, const ergo_question *q, const ergo_action *action,
                               phrase p)
{
    static const char *const frames[][2] = {
        [ERGO_EQUAL] = {"of", "in"},
        [ERGO_BELOW] = {"below", "before"},
        [ERGO_AT_MOST] = {"of at most", "no later than"},
        [ERGO_ABOVE] = {"above", "after"},
        [ERGO_AT_LEAST] = {"of at least", "no earlier than"},
    };
    const ergo_number *n = action->number;
    const char *amount = ergo_place_text(arena, q, n->place);
    const char *frame = frames[action->variant][ergo_shown_relation(q, action->label)->temporal];
    if (n->low != n->high && !n->is_date && action->variant == ERGO_EQUAL)
        return FORMAT("have their %s between %.15g and %.15g", p.text, n->low, n->high);
    return FORMAT("have their %s %s %s", p.text, strcmp(frame, "of") ? frame : "equal to", amount);
}

static const char *word_best(ergo_arena *arena, const ergo_question *q, const ergo_action *action,
                             phrase p)
{
    static const char *const extremes[][2] = {{"lowest", "earliest"}, {"highest", "latest"}};
    const char *extreme =
        extremes[action->variant][ergo_shown_relation(q, action->label)->temporal];
    return FORMAT("%s the %s %s", action->number ? "have" : "has", extreme, p.text);
}

const char *ergo_sub_question(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *step)
{
    const ergo_action *action = &step->made_by;
    const ergo_label *label = ergo_action_label(q, action);
    if (action->op == ERGO_OP_ALL)
        return FORMAT("Which %s are there?", plural_of(arena, label->caption.label));
    const char *members = name_input(arena, q, step, action->source, " and ");
    if (!label)
        return FORMAT("How many are there, counting %s?", members);
    const phrase p = read_phrase(arena, label->caption.label);
    switch (action->op) {
    case ERGO_OP_FOLLOW:
        return word_follow(arena, q, step, p);
    case ERGO_OP_INTERSECT:
        return FORMAT("Of %s, which %s?", members, word_intersect(arena, q, step, p));
    case ERGO_OP_RESTRICT:
        return FORMAT("Of %s, which are %s?", members, plural_of(arena, label->caption.label));
    case ERGO_OP_FILTER:
        return FORMAT("Of %s, which %s?", members, word_filter(arena, q, action, p));
    default:
        return FORMAT("Of %s, which %s%s?", members,
                      action->number ? FORMAT("%.0f ", action->number->low) : "",
                      word_best(arena, q, action, p));
    }
}
