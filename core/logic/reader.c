#include "core/logic/reader.h"

enum { STEP_EFFORT = 200, MAX_MEMBERS = 12, MAX_COUNTED = 7 };

const ergo_formula *ergo_reader_fail(ergo_reader *reader)
{
    reader->failed = true;
    return ergo_true();
}

bool ergo_reader_step(ergo_reader *reader)
{
    reader->effort -= STEP_EFFORT;
    reader->failed |= reader->effort <= 0 || reader->arena->failed;
    return !reader->failed;
}

bool ergo_is_factual(const ergo_reader *reader, ergo_setting setting)
{
    return !reader->asking && !setting.condition && !setting.conditional && !setting.general &&
           setting.modality == ERGO_DOES;
}

bool ergo_is_joined(const ergo_chart_phrase *phrase)
{
    return phrase->construction >= ERGO_JOIN_AND && phrase->construction <= ERGO_JOIN_ONE;
}

void ergo_add_role(ergo_reader *reader, ergo_logic_frame *frame, ergo_role role)
{
    role = role.filler ? role : ergo_word_role(reader->arena, role.name, role.needed, role.shown);
    if (frame->n_roles == ERGO_MAX_ROLES || (role.filler && ergo_frame_role(frame, role.name)))
        ergo_reader_fail(reader);
    else if (role.filler || !ergo_frame_role(frame, role.name))
        frame->roles[frame->n_roles++] = role;
}

void ergo_settle_modality(ergo_reader *reader, ergo_logic_frame *frame, ergo_setting setting,
                          bool place)
{
    ergo_strings *heads = reader->heads;
    if (!reader->asking && !ergo_strings_has(&heads[frame->modality], frame->head))
        ERGO_PUSH(reader->arena, &heads[frame->modality], frame->head);
    const bool of_rules = ergo_strings_has(&heads[ERGO_MAY], frame->head) ||
                          ergo_strings_has(&heads[ERGO_MUST], frame->head) ||
                          !ergo_strings_has(&heads[ERGO_DOES], frame->head);
    /* Outside a puzzle, "must fast before the test" is a duty like any other. */
    place &= reader->sequence || !ergo_strings_has(&heads[frame->modality], frame->head) ||
             ergo_strings_has(&heads[ERGO_DOES], frame->head);
    if (!reader->asking || !frame->modality || (of_rules && !place))
        return;
    const bool denied = setting.negated || setting.none;
    reader->failed |= denied && frame->modality == ERGO_MUST;
    /* Whether it is allowed is settled if it happens, or never does; else nothing is known. */
    reader->partial |= !place && !reader->of_argument &&
                       !(frame->part != ERGO_VERB && frame->modality == ERGO_MUST);
    if (!denied && (place || frame->part == ERGO_NOUN || frame->modality == ERGO_MUST))
        reader->asks = frame->modality;
    frame->modality = ERGO_DOES;
    frame->auxiliary = frame->auxiliary && strchr(frame->auxiliary, ' ') ? "is" : NULL;
}

typedef struct {
    const ergo_chart_phrase *phrases[MAX_MEMBERS];
    size_t count;
    ergo_construction conjunction, marker; /* "or" and "either", say. */
    const ergo_lexeme *first_word;
    bool unclear;
} member_list;

static bool is_plain_join(const ergo_chart_phrase *phrase)
{
    return phrase->construction >= ERGO_JOIN_AND && phrase->construction <= ERGO_JOIN_COMMA;
}

/* "A and B or C" has two meanings, unless a comma or "either" chooses one. */
static void collect(member_list *list, const ergo_chart_phrase *phrase, ergo_category category)
{
    const bool same = phrase->construction == list->conjunction ||
                      phrase->construction == ERGO_JOIN_COMMA || !list->conjunction;
    if (is_plain_join(phrase) && phrase->category == category && same) {
        if (phrase->construction != ERGO_JOIN_COMMA)
            list->conjunction = phrase->construction;
        collect(list, phrase->parts[0], category);
        collect(list, phrase->parts[1], category);
        return;
    }
    list->unclear |= list->count == MAX_MEMBERS;
    if (list->count < MAX_MEMBERS)
        list->phrases[list->count++] = phrase;
}

static member_list members_of(const ergo_chart_phrase *phrase)
{
    member_list list = {.first_word = phrase->words};
    const bool of_these =
        phrase->construction >= ERGO_JOIN_SOME && phrase->construction <= ERGO_JOIN_ONE;
    for (; phrase->construction > ERGO_JOIN_NOR && phrase->construction <= ERGO_JOIN_ONE;
         phrase = phrase->parts[0])
        list.marker = list.marker ? list.marker : phrase->construction;
    /* "one of the twins, Amy and Zoe," */
    phrase = phrase->construction == ERGO_NP_ASIDE ? phrase->parts[0] : phrase;
    if (phrase->construction == ERGO_JOIN_NOR)
        return (member_list){
            {phrase->parts[0], phrase->parts[1]}, 2, ERGO_JOIN_NOR, 0, phrase->words, false};
    collect(&list, phrase, phrase->category);
    if (of_these)
        list.conjunction = ERGO_JOIN_OR;
    /* "is not red and round" may deny the first, or the pair. */
    list.unclear |= phrase->category == ERGO_PREDICATE && list.count > 1 &&
                    list.phrases[0]->construction == ERGO_DENY &&
                    list.phrases[1]->construction != ERGO_DENY &&
                    !ergo_lexeme_is(list.phrases[1]->words - 1, "[") &&
                    !ergo_lexeme_is(list.phrases[1]->words - 1, "but") &&
                    !ergo_lexeme_is(list.phrases[1]->words - 1, "or");
    const bool commas = ergo_word_within(phrase->words, phrase->count, ",");
    for (size_t i = 0; i < list.count; i++) {
        const ergo_chart_phrase *member = list.phrases[i];
        const bool mixed =
            is_plain_join(member) && member->category == phrase->category &&
            !(member->words > phrase->words && ergo_lexeme_is(member->words - 1, "[")) &&
            member->parts[1]->category != ERGO_NOT_PREDICATE;
        list.unclear |= i && i + 1 < list.count && member->construction == ERGO_DENY &&
                        list.conjunction == ERGO_JOIN_OR &&
                        list.phrases[0]->construction != ERGO_DENY;
        list.unclear |= mixed && (commas ? ergo_word_within(member->words, member->count, ",")
                                         : list.marker != ERGO_JOIN_EITHER);
    }
    list.unclear |=
        !list.conjunction || (list.marker == ERGO_JOIN_EITHER && list.conjunction != ERGO_JOIN_OR);
    return list;
}

static void find_permission(void *found, const ergo_logic_frame *frame, int sign)
{
    *(bool *)found |= frame->modality == ERGO_MAY && sign > 0;
}

static bool permits(const ergo_formula *formula)
{
    bool found = false;
    ergo_formula_visit(formula, 1, find_permission, &found);
    return found;
}

/* That one of the two is done, and the other is still allowed. "May not both" denies this, though
 * each may be allowed by itself. */
static const ergo_formula *allowed_together(ergo_reader *reader, const ergo_formula *const *two)
{
    ergo_arena *arena = reader->arena;
    const ergo_formula *ways[2];
    for (size_t i = 0; i < 2; i++) {
        if (!two[i]->frame || two[i]->frame->unit)
            return ergo_reader_fail(reader);
        ergo_logic_frame deed = *two[i]->frame;
        deed.modality = ERGO_DOES;
        deed.auxiliary = deed.auxiliary && strchr(deed.auxiliary, ' ') ? "is" : NULL;
        deed.supposed = true;
        ways[i] = ergo_join(arena, ERGO_AND, ergo_atom(arena, &deed), two[1 - i]);
    }
    reader->joint_ban = true;
    reader->partial |= reader->asking;
    return ergo_join(arena, ERGO_OR, ways[0], ways[1]);
}

static const ergo_formula *at_least(ergo_arena *arena, const ergo_formula *const *members,
                                    size_t count, size_t wanted)
{
    if (!wanted || wanted > count)
        return wanted ? ergo_not(arena, ergo_true()) : ergo_true();
    const ergo_formula *with_first =
        ergo_join(arena, ERGO_AND, *members, at_least(arena, members + 1, count - 1, wanted - 1));
    return wanted == count ? with_first
                           : ergo_join(arena, ERGO_OR, with_first,
                                       at_least(arena, members + 1, count - 1, wanted));
}

/* "at least two of Ann, Bo and Cy" */
static const ergo_formula *count_members(ergo_reader *reader, const member_list *list,
                                         const ergo_formula *const *members)
{
    ergo_arena *arena = reader->arena;
    size_t size = 0, number;
    while (!(number = (size_t)ergo_word_rank(list->first_word[size].text, ERGO_WORD_FEW)))
        size++;
    /* "No more than two may go" limits what is done, not who is allowed. */
    if (list->count > MAX_COUNTED || number >= list->count || permits(*members))
        return ergo_reader_fail(reader);
    const ergo_formula *enough = at_least(arena, members, list->count, number);
    const ergo_formula *no_more =
        ergo_not(arena, at_least(arena, members, list->count, number + 1));
    if (ergo_lexeme_is(list->first_word, "exactly"))
        return ergo_join(arena, ERGO_AND, enough, no_more);
    return ergo_phrase_is(list->first_word, size, ERGO_WORD_AT_LEAST) ? enough : no_more;
}

static const ergo_formula *join_members(ergo_reader *reader, const member_list *list,
                                        ergo_setting setting, ergo_phrase_reader *read,
                                        const void *context)
{
    ergo_arena *arena = reader->arena;
    const bool denied = setting.negated || setting.none;
    setting.general |= list->conjunction != ERGO_JOIN_AND;
    const ergo_formula *members[MAX_MEMBERS], *all = NULL, *any = NULL, *one = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const ergo_formula *next = members[i] = read(reader, list->phrases[i], setting, context);
        one = !i ? next
                 : ergo_join(arena, ERGO_OR, ergo_join(arena, ERGO_AND, one, ergo_not(arena, next)),
                             ergo_join(arena, ERGO_AND, ergo_not(arena, any), next));
        all = i ? ergo_join(arena, ERGO_AND, all, next) : next;
        any = i ? ergo_join(arena, ERGO_OR, any, next) : next;
    }
    if (list->unclear || !any)
        return ergo_reader_fail(reader);
    /* Whoever must do one or another need not do this one, which "must A or must B" leaves open. */
    reader->partial |= list->conjunction == ERGO_JOIN_OR && !setting.condition && !denied &&
                       members[0]->frame && members[0]->frame->modality == ERGO_MUST;
    if (list->marker == ERGO_JOIN_COUNT)
        return count_members(reader, list, members);
    const bool joint = list->conjunction == ERGO_JOIN_AND
                           ? denied || setting.denial_lifted ||
                                 (reader->asking && reader->joint_ban && list->marker)
                           : list->marker == ERGO_JOIN_ONE && !reader->asking;
    if (joint && !setting.condition && list->count > 1 && permits(members[0]) &&
        permits(members[1])) {
        all = list->count == 2 ? allowed_together(reader, members) : ergo_reader_fail(reader);
        reader->partial |= list->marker == ERGO_JOIN_ONE;
    }
    if (list->conjunction != ERGO_JOIN_OR)
        return list->conjunction == ERGO_JOIN_AND ? all : ergo_not(arena, any);
    if (list->marker == ERGO_JOIN_ONE)
        return list->count == 2 ? ergo_join(arena, ERGO_AND, any, ergo_not(arena, all)) : one;
    /* "may have tea or coffee" allows each. */
    if (list->marker == ERGO_JOIN_SOME && ergo_lexeme_is(list->first_word, "one"))
        return ergo_join(arena, ERGO_VAGUE, any, one);
    if (setting.modality == ERGO_MAY && !denied && !setting.condition)
        return ergo_join(arena, ERGO_VAGUE, any, all);
    const bool may_exclude = list->marker == ERGO_JOIN_EITHER ||
                             (!list->marker && !setting.condition && !denied && !reader->asking &&
                              (!setting.conditional || list->phrases[0]->category != ERGO_CLAUSE));
    return may_exclude ? ergo_join(arena, ERGO_VAGUE, any, one) : any;
}

const ergo_formula *ergo_read_joined(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     ergo_setting setting, ergo_phrase_reader *read,
                                     const void *context)
{
    member_list list = members_of(phrase);
    /* "not A and B" may deny A, or each, or the pair. */
    list.unclear |= setting.negated && list.conjunction == ERGO_JOIN_AND && !list.marker;
    return join_members(reader, &list, setting, read, context);
}

const ergo_formula *ergo_read_any_of(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     ergo_setting setting, ergo_phrase_reader *read,
                                     const void *context)
{
    member_list list = members_of(phrase);
    list.unclear |= list.conjunction == ERGO_JOIN_NOR;
    list.conjunction = ERGO_JOIN_OR;
    list.marker = ERGO_JOIN_BOTH;
    setting.condition = true;
    return join_members(reader, &list, setting, read, context);
}
