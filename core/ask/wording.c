/* Steps as English. A relation's label may be a noun ("director"), a noun with a participle
 * ("position held") or a verb phrase ("directed by", "plays for"), and each takes its own frame. */
#include <math.h>
#include <string.h>

#include "core/ask/search.h"
#include "core/base/utf8.h"
#include "core/english/nouns.h"

enum { NAMED_ANSWERS = 3, MAX_NAME_BYTES = 120 };

#define FORMAT(...) ergo_arena_format(arena, __VA_ARGS__)

/* The step that is being put into words. */
typedef struct {
    ergo_arena *arena;
    const ergo_question *q;
    const ergo_state *state;
    const ergo_subgraph *step;
} context;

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

const char *ergo_class_name(const ergo_question *q, const ergo_subgraph *g)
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
    const char *label = ergo_class_name(q, g);
    return label && (strcasecmp(label, "person") == 0 || strcasecmp(label, "human") == 0);
}

/* "A", "A or B", "A, B and C", "the 12 films of step 2 (A, B, C, ...)" */
static const char *name_input(const context *c, const ergo_subgraph *input, const char *conjunction)
{
    ergo_arena *arena = c->arena;
    const ergo_question *q = c->q;
    const uint32_t order = ergo_step_order(c->state, input);
    if (!order) {
        const ergo_u32s named =
            ergo_settled_names(arena, q, c->state, input->mention ? c->step : input);
        const char *label = named.count == 1 ? ergo_graph_term(q->graph, named.items[0]).label
                                             : ergo_place_text(arena, q, input->place);
        return ergo_arena_text(arena, label, ergo_utf8_clip(label, MAX_NAME_BYTES));
    }
    if (input->is_named) {
        const context earlier = {arena, q, c->state, input};
        return FORMAT("%s%s%s", name_input(&earlier, input->made_by.source, conjunction),
                      conjunction, name_input(&earlier, input->made_by.other, conjunction));
    }
    if (ergo_subgraph_is_number(input) && !isnan(input->tree.number))
        return FORMAT("%.10g", input->tree.number);
    const ergo_u32s *terms = &input->members;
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
    const char *class = ergo_class_name(q, input);
    return cut ? FORMAT("the %zu %s of step %u (%s, …)", terms->count,
                        class ? ergo_plural(arena, class) : "answers", order,
                        ergo_chars_text(&names))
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
        return FORMAT("%s the %s %s by %s", be, many ? ergo_plural(arena, p.head) : p.head, p.last,
                      subject);
    return FORMAT("%s the %s of %s", be, many ? ergo_plural(arena, p.text) : p.text, subject);
}

static const char *word_follow(const context *c, phrase p)
{
    ergo_arena *arena = c->arena;
    const ergo_question *q = c->q;
    const ergo_subgraph *step = c->step;
    const ergo_action *action = &step->made_by;
    const ergo_subgraph *source = action->source;
    const bool many = step->members.count > 1, people = holds_people(q, step);
    const bool is_set = !source->mention && source->members.count != 1;
    const char *besides =
        action->variant && source->origin.count
            ? FORMAT(", besides %s", ergo_graph_term(q->graph, source->origin.items[0]).label)
            : "";
    if (action->label % 2 == 0)
        return FORMAT("%s %s%s?", people ? "Who" : "What",
                      object_predicate(arena, p, name_input(c, source, " and "), many, is_set),
                      besides);
    const char *class = people || p.shape == VERB ? NULL : ergo_class_name(q, step);
    const char *names = name_input(c, source, " or ");
    if (source->members.count > NAMED_ANSWERS + 1 && is_set)
        names = FORMAT("one of %s", names);
    return FORMAT("%s %s%s?",
                  people  ? "Who"
                  : class ? FORMAT("Which %s", ergo_plural(arena, class))
                          : "What",
                  subject_predicate(arena, p, names, class != NULL, is_set), besides);
}

static const char *word_intersect(const context *c, phrase p)
{
    ergo_arena *arena = c->arena;
    const ergo_action *action = &c->step->made_by;
    const ergo_subgraph *other = action->other;
    const bool is_set = !other->mention && other->members.count != 1;
    const char *names = name_input(c, other, " or ");
    if (other->members.count > NAMED_ANSWERS + 1 && is_set)
        names = FORMAT("%s of %s", action->variant ? "any" : "one", names);
    if (action->variant && p.shape == PASSIVE && action->label % 2 == 0)
        return FORMAT("are not %s %s", p.text, names);
    if (action->variant && p.shape == NOUN)
        return action->label % 2 ? FORMAT("are not the %s of %s", p.text, names)
                                 : FORMAT("do not have %s as %s", names, p.text);
    if (action->variant)
        return FORMAT("are not linked to %s by \"%s\"", names, p.text);
    return action->label % 2 ? object_predicate(arena, p, names, true, is_set)
                             : subject_predicate(arena, p, names, true, is_set);
}

static const char *word_filter(const context *c, phrase p)
{
    static const char *const frames[][2] = {
        [ERGO_EQUAL] = {"of", "in"},
        [ERGO_BELOW] = {"below", "before"},
        [ERGO_AT_MOST] = {"of at most", "no later than"},
        [ERGO_ABOVE] = {"above", "after"},
        [ERGO_AT_LEAST] = {"of at least", "no earlier than"},
    };
    ergo_arena *arena = c->arena;
    const ergo_action *action = &c->step->made_by;
    const ergo_number *n = action->number;
    const char *frame = frames[action->variant][ergo_action_reads_time(c->q, action)];
    if (n && n->low != n->high && !n->is_date && action->variant == ERGO_EQUAL)
        return FORMAT("have their %s between %.15g and %.15g", p.text, n->low, n->high);
    const char *amount =
        n ? ergo_place_text(arena, c->q, n->place) : name_input(c, action->other, " and ");
    if (!n && !ergo_subgraph_is_number(action->other) && action->label != ERGO_NONE &&
        action->other->role_shares[action->label] > 0)
        amount = FORMAT("that of %s", amount);
    return FORMAT("have their %s %s %s", p.text,
                  action->variant || (n && ergo_action_reads_time(c->q, action)) ? frame
                                                                                 : "equal to",
                  amount);
}

static const char *word_best(const context *c, phrase p)
{
    static const char *const extremes[][2] = {{"lowest", "earliest"}, {"highest", "latest"}};
    ergo_arena *arena = c->arena;
    const ergo_action *action = &c->step->made_by;
    const ergo_number *n = action->number;
    const char *extreme = extremes[action->variant][ergo_action_reads_time(c->q, action)];
    if (n && n->is_place)
        return FORMAT("has the %s %s %s", ergo_place_text(arena, c->q, n->place), extreme, p.text);
    return FORMAT("%s the %s %s", n ? FORMAT("%.0f have", n->low) : "has", extreme, p.text);
}

static const char *word_presence(const context *c, phrase p)
{
    ergo_arena *arena = c->arena;
    const ergo_action *action = &c->step->made_by;
    const uint32_t target = ergo_action_target(c->q, action);
    const char *any = action->variant ? "no" : "some";
    const char *end = target == ERGO_NONE ? "thing" : c->q->classes.items[target].caption.label;
    if (action->variant >= ERGO_HAS_YES)
        return FORMAT("have %s for \"%s\"", action->variant == ERGO_HAS_YES ? "yes" : "no",
                      ergo_action_label(c->q, action)->caption.label);
    if (p.shape != NOUN)
        return FORMAT("are linked to %s %s by \"%s\"", any, end, p.text);
    return action->label % 2 ? FORMAT("are the %s of %s %s", p.text, any, end)
                             : FORMAT("have %s %s", any, p.text);
}

/* What follows "Of ..., which". */
static const char *word_test(const context *c, phrase p)
{
    static const char *const matches[] = {"contains", "starts with", "ends with"};
    ergo_arena *arena = c->arena;
    const ergo_action *action = &c->step->made_by;
    switch (action->op) {
    case ERGO_OP_INTERSECT:
        return word_intersect(c, p);
    case ERGO_OP_RESTRICT:
        return FORMAT("are %s", ergo_plural(arena, ergo_action_label(c->q, action)->caption.label));
    case ERGO_OP_COMBINE:
        return FORMAT("are %samong %s", action->variant ? "not " : "",
                      name_input(c, action->other, " and "));
    case ERGO_OP_HAS:
        return word_presence(c, p);
    case ERGO_OP_MATCH:
        return FORMAT("have a %s that %s \"%s\"", p.text, matches[action->variant],
                      action->piece->text);
    case ERGO_OP_BEST:
        return word_best(c, p);
    default:
        return word_filter(c, p);
    }
}

/* What the step reads: its relation, or else the groups' measure, a name or a value. */
static phrase subject_of(const context *c)
{
    const ergo_action *action = &c->step->made_by;
    if (action->label != ERGO_NONE)
        return read_phrase(c->arena, ergo_action_label(c->q, action)->caption.label);
    const char *text = action->op == ERGO_OP_MATCH ? "name"
                       : action->source->tree.groups
                           ? ergo_measure_name(c->arena, c->q, action->source)
                           : "value";
    return (phrase){NOUN, text, "", text};
}

static const char *word_group(const context *c, phrase p, const char *members)
{
    ergo_arena *arena = c->arena;
    const ergo_action *action = &c->step->made_by;
    const char *measure = ergo_measure_name(arena, c->q, c->step),
               *class = ergo_class_name(c->q, c->step);
    if (action->op == ERGO_OP_MEASURE)
        return FORMAT("What is the %s for each of %s?", measure, members);
    const char *key = p.shape == NOUN && action->label % 2 == 0
                          ? p.text
                          : FORMAT("%s linked by \"%s\"", class ? class : "thing", p.text);
    return FORMAT("Over %s, what is the %s for each %s?", members, measure, key);
}

const char *ergo_sub_question(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                              const ergo_subgraph *step)
{
    static const char *const functions[] = {"number of values of", "", "total", "average"};
    static const char *const orders[] = {"", ", from the lowest up", ", from the highest down"};
    const context *c = &(context){arena, q, state, step};
    const ergo_action *action = &step->made_by;
    if (action->op == ERGO_OP_ALL)
        return FORMAT("Which %s are there?",
                      ergo_plural(arena, ergo_action_label(q, action)->caption.label));
    const char *members = name_input(c, action->source, " and ");
    phrase p = subject_of(c);
    const bool reads_value = step->tree.op == ERGO_TREE_FILTER || step->tree.op == ERGO_TREE_BEST;
    if (action->op > ERGO_OP_INTERSECT && reads_value && (p.shape == VERB || p.shape == PASSIVE))
        p.text = FORMAT("\"%s\" value", p.text);
    if (ergo_action_cue(action) == ERGO_CUE_EITHER)
        return FORMAT(step->is_named ? "Which things are called %s or %s?"
                                     : "Which are among %s, or else among %s?",
                      name_input(c, action->source, step->is_named ? " or " : " and "),
                      name_input(c, action->other, " and "));
    switch (action->op) {
    case ERGO_OP_FOLLOW:
        return word_follow(c, p);
    case ERGO_OP_COUNT:
        return FORMAT("How many are there, counting %s?", members);
    case ERGO_OP_VERIFY:
        return FORMAT("Does step %u have an answer?", ergo_step_order(state, action->source));
    case ERGO_OP_GROUP:
    case ERGO_OP_MEASURE:
        return word_group(c, p, members);
    case ERGO_OP_AGGREGATE:
        return FORMAT("What is the %s %s, over %s?", functions[action->variant], p.text, members);
    case ERGO_OP_SHOW:
        return FORMAT("What is the %s of each of %s%s?", p.text, members, orders[action->variant]);
    default:
        return FORMAT("Of %s, which %s?", members, word_test(c, p));
    }
}
