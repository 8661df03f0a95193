/* A whole tree as one terse English phrase. The judge was trained on these exact frames, so they
 * are part of the policy's file format. */
#include "core/ask/search.h"
#include "core/base/utf8.h"

enum { MAX_LABEL_BYTES = 48 };

#define FORMAT(...) ergo_arena_format(arena, __VA_ARGS__)

static const char *clipped(ergo_arena *arena, const char *text)
{
    return ergo_arena_text(arena, text, ergo_utf8_clip(text, MAX_LABEL_BYTES));
}

/* What a test reads: a relation, the groups' measure, or the members themselves. */
static const char *subject_of(ergo_arena *arena, const ergo_question *q, const ergo_action *action)
{
    if (action->label != ERGO_NONE)
        return clipped(arena, ergo_action_label(q, action)->caption.label);
    return action->op == ERGO_OP_MATCH ? "name" : action->source->tree.groups ? "amount" : "value";
}

static const char *operand(ergo_arena *arena, const ergo_question *q, const ergo_action *action)
{
    if (!action->other)
        return action->number || action->piece
                   ? ergo_place_text(arena, q, ergo_action_place(action))
                   : "";
    const char *other = ergo_paraphrase(arena, q, action->other);
    return action->other->mention ? other : FORMAT("(%s)", other);
}

static const char *condition(ergo_arena *arena, const ergo_question *q, const ergo_action *action)
{
    static const char *const frames[ERGO_OPS][ERGO_VARIANTS] = {
        [ERGO_OP_INTERSECT] = {"", "not"},
        [ERGO_OP_FILTER] = {"equal to", "below", "at most", "above", "at least"},
        [ERGO_OP_COMPARE] = {"same as", "less than", "at most", "more than", "at least"},
        [ERGO_OP_HAS] = {"any", "none", "yes", "no"},
        [ERGO_OP_MATCH] = {"containing", "starting", "ending"},
        [ERGO_OP_BEST] = {"lowest", "highest"},
    };
    static const char *const dated[ERGO_OPS][ERGO_VARIANTS] = {
        [ERGO_OP_FILTER] = {"in", "before", "until", "after", "since"},
        [ERGO_OP_COMPARE] = {"same as", "before", "until", "after", "since"},
        [ERGO_OP_BEST] = {"earliest", "latest"},
    };
    const bool has_role = action->label != ERGO_NONE;
    const bool temporal = has_role && ergo_shown_relation(q, action->label)->temporal;
    const char *frame =
        (temporal && *dated[action->op] ? dated : frames)[action->op][action->variant];
    return FORMAT(has_role && action->label % 2 ? "being %s of %s %s" : "with %s %s %s",
                  subject_of(arena, q, action), frame, operand(arena, q, action));
}

/* Where a role leads from `from`: "director of X", "film with director X". */
static const char *walk(ergo_arena *arena, const ergo_question *q, const ergo_action *action,
                        const char *from)
{
    const uint32_t target = ergo_action_target(q, action);
    const char *label = subject_of(arena, q, action);
    const char *class =
        target == ERGO_NONE ? "" : clipped(arena, q->classes.items[target].caption.label);
    if (action->label % 2)
        return FORMAT("%s with %s %s", *class ? class : "thing", label, from);
    return FORMAT("%s %s of %s", ergo_resembles(class, label) ? "" : class, label, from);
}

const char *ergo_paraphrase(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g)
{
    static const char *const functions[] = {"number of", "number of", "total", "average"};
    static const char *const joints[] = {"and also", "except", "or"};
    static const char *const displays[] = {"and its", "by rising", "by falling"};
    const ergo_action *action = &g->made_by;
    if (g->mention)
        return ergo_place_text(arena, q, g->place);
    if (action->op == ERGO_OP_ALL)
        return FORMAT("all %s", subject_of(arena, q, action));
    const char *source = ergo_paraphrase(arena, q, action->source);
    switch (action->op) {
    case ERGO_OP_FOLLOW:
        return FORMAT("%s%s", action->variant ? "other " : "", walk(arena, q, action, source));
    case ERGO_OP_GROUP:
        return FORMAT("each %s", walk(arena, q, action, FORMAT("(%s)", source)));
    case ERGO_OP_MEASURE:
        return FORMAT("%s by %s %s", source, functions[action->variant],
                      subject_of(arena, q, action));
    case ERGO_OP_AGGREGATE:
        return FORMAT("%s %s of %s", functions[action->variant], subject_of(arena, q, action),
                      source);
    case ERGO_OP_RESTRICT:
        return FORMAT("%s, only %s", source, subject_of(arena, q, action));
    case ERGO_OP_COMBINE:
        return FORMAT("%s %s %s", source, joints[action->variant], operand(arena, q, action));
    case ERGO_OP_SHOW:
        return FORMAT("%s %s %s", source, displays[action->variant], subject_of(arena, q, action));
    case ERGO_OP_COUNT:
        return FORMAT("how many %s", source);
    case ERGO_OP_VERIFY:
        return FORMAT("is there %s", source);
    case ERGO_OP_TAKE:
    case ERGO_OP_STOP:
        return source;
    default:
        return FORMAT("%s, %s", source, condition(arena, q, action));
    }
}
