#include "core/policy/feature_query.h"

#include <math.h>
#include <string.h>

#include "core/grammar/demands.h"
#include "core/grammar/query.h"
#include "core/grammar/taking.h"
#include "core/policy/large_tables.h"
#include "core/question/taught_words.h"

static float few(ergo_word_set words)
{
    return fminf((float)ergo_word_count(words), 3) / 2;
}

static bool holds_mention(const ergo_question *q, const ergo_mention *mention, uint32_t role)
{
    const uint32_t back = ergo_graph_role(q, ergo_role_reverse(role));
    for (size_t c = 0; c < mention->candidates.count; c++)
        if (mention->candidates.items[c].fit == mention->candidates.items->fit &&
            ergo_candidate_holds(q->graph, &mention->candidates.items[c], back))
            return true;
    return false;
}

static void add_mention_features(const ergo_question *q, const ergo_action *action,
                                 ergo_features *out)
{
    const ergo_mention *mention = action->other->mention;
    size_t columns = 0;
    for (uint32_t role = 0; role < 2 * q->relations.count; role += 2)
        columns += holds_mention(q, mention, role);
    out->mention_columns = logf(1 + (float)columns);
    out->mention_fits_best =
        action->label == ERGO_NONE
            ? ergo_graph_kind(q->graph, mention->candidates.items->term) == ERGO_NODE
            : holds_mention(q, mention, action->label);
}

static bool is_first_date(const ergo_question *q, uint32_t role)
{
    const ergo_relation *own = ergo_shown_relation(q, role);
    for (const ergo_relation *earlier = q->graph->relations.items; earlier < own; earlier++)
        if (earlier->temporal && earlier->table && strcmp(earlier->table, own->table) == 0)
            return false;
    return own->temporal;
}

static void add_name_features(const ergo_situation *s, const ergo_action *action,
                              ergo_features *out)
{
    const ergo_question *q = s->question;
    const ergo_label *label = ergo_action_label(q, action);
    const ergo_relation *relation = ergo_shown_relation(q, action->label);
    const ergo_words *name = &label->caption.words;
    const uint32_t holder = ergo_shown_target(q, ergo_role_reverse(action->label));
    const ergo_word_set table = holder == ERGO_NONE ? 0 : q->classes.items[holder].matches;
    out->column_is_first_date = is_first_date(q, action->label);
    out->column_is_key = ergo_word_is(ergo_word_at(name, name->count - 1), ERGO_WORD_PLAIN_KEY);
    out->column_is_year = relation->temporal && relation->kind == ERGO_NUMBER;
    out->column_of_named_table = (label->matches & (table << 1 | table >> 2 | table >> 3)) != 0;
    out->label_words_matched = few(label->matches & ~s->state->read);
}

static void add_column_features(const ergo_situation *s, const ergo_action *action,
                                ergo_features *out)
{
    const ergo_question *q = s->question;
    const ergo_query *query = action->source->query;
    const ergo_routes *routes = query->via ? query->via_routes : query->routes;
    const ergo_join_route *route = ergo_route_to(routes, action->label);
    const ergo_relation *relation = ergo_shown_relation(q, action->label);
    const ergo_label *label = ergo_action_label(q, action);
    const uint32_t target = ergo_action_target(q, action);
    const uint32_t holder = ergo_shown_target(q, ergo_role_reverse(action->label));
    const bool is_rows = routes->ends[action->label] != ERGO_NONE;
    const ergo_word_set words =
        (label->matches | (is_rows && target != ERGO_NONE ? q->classes.items[target].matches : 0)) &
        ~s->state->read;
    out->route_length = (float)route->length / 2;
    out->route_to_many =
        route->many || relation->triples > relation->holders[ergo_role_is_inverse(action->label)];
    out->route_tables_named =
        route->length && holder != ERGO_NONE && q->classes.items[holder].matches;
    out->column_is_text = relation->kind == ERGO_STRING;
    out->column_is_date = relation->kind == ERGO_DATE;
    out->column_is_rows = is_rows;
    out->column_is_flag = label->yes != ERGO_NONE || label->no != ERGO_NONE;
    out->column_has_few_values =
        relation->holders[1] <= 12 && 2 * relation->holders[1] <= relation->triples;
    out->column_variety = (float)ergo_variety_seen(relation);
    if (relation->kind == ERGO_NUMBER && !relation->temporal) {
        out->column_is_fraction = relation->least >= 0 && relation->most <= 1;
        out->column_magnitude = (float)fmin(log1p(fabs(relation->most)), 20) / 10;
    }
    out->column_has_gaps =
        relation->holders[0] < q->graph->classes.items[routes->starts[action->label]].members.count;
    out->label_after_key_word = (words & (s->key_words << 1 | s->key_words << 2)) != 0;
    out->label_opens_question = (words & s->first_content) != 0;
    out->label_whole = label->share > 0.99f;
    out->label_best_left = words && label->share >= s->best_share_left;
    for (size_t i = 0; i < s->state->n_steps; i++) {
        const ergo_action *earlier = &s->state->steps[i]->made_by;
        if (ergo_op_kind(earlier->op)->counts_as == ERGO_SHAPE_CONDITIONS &&
            earlier->label == action->label)
            out->column_in_condition = 1;
    }
}

/* 1 when the first word of degree that is left points the variant's way, -1 when it does not. */
static float direction_agreement(const ergo_situation *s, const ergo_action *action)
{
    const ergo_cues *cues = &s->question->cues;
    const bool ranks =
        ergo_action_cue(action) == ERGO_CUE_RANK || ergo_action_cue(action) == ERGO_CUE_SORT;
    ergo_word_set up = ergo_ranking_words_toward(s->question, action, 1);
    /* The "first" of "highest first" points neither way. */
    ergo_word_set down =
        ergo_ranking_words_toward(s->question, action, -1) & ~cues->of[ERGO_CUE_SORT];
    if (!ranks || !((up | down) & ~s->state->read)) {
        up = ergo_comparing_words_toward(s->question, action, 1);
        down = ergo_comparing_words_toward(s->question, action, -1);
    }
    ergo_word_set left = (up | down) & ~s->state->read;
    if (ranks && left & ~ergo_occurrences(s->question, "top"))
        left &= ~ergo_occurrences(s->question, "top"); /* "the top 3 cheapest" */
    const ergo_word_set before =
        action->other ? left & ergo_word_span(0, action->other->place.first) : 0;
    if (before) /* "Dearer than the tent, but lighter than the kayak" */
        left = (ergo_word_set)1 << ergo_nearest_word(before, action->other->place.first);
    const ergo_word_set first = left & ~(left - 1);
    return !first ? 0 : (float)(ergo_action_variant(action)->direction * (first & up ? 1 : -1));
}

static void add_variant_features(const ergo_situation *s, const ergo_action *action,
                                 ergo_features *out)
{
    const ergo_question *q = s->question;
    const ergo_action_kind *kind = ergo_op_kind(action->op);
    const ergo_quantity *n = action->number;
    const ergo_label *label = ergo_action_label(q, action);
    const ergo_word_set own = ergo_action_words(action) | (label ? label->matches : 0);
    const ergo_word_set denials = q->cues.of[ERGO_CUE_NEGATION] & ~s->state->met;
    ergo_word_set rivals = 0;
    for (size_t v = 0; v < ERGO_VARIANTS; v++)
        rivals |= q->cues.of[kind->variants[v].cue];
    out->rival_cue_unread = (rivals & ~q->cues.of[ergo_action_cue(action)] & ~s->state->read) != 0;
    out->denial_before = (own & (denials << 1 | denials << 2 | denials << 3 | denials << 4)) != 0;
    out->direction_agreement =
        ergo_action_variant(action)->direction ? direction_agreement(s, action) : 0;
    out->has_percent_sign = strchr(q->request.question, '%') != NULL;
    if (!n)
        return;
    out->hint_agreement = kind->counts_as != ERGO_SHAPE_CONDITIONS               ? 0
                          : ergo_hinted_comparator(q, action) == action->variant ? 1
                                                                                 : -1;
    out->number_is_period = n->temporal;
    out->number_is_range = n->low != n->high;
}

static void add_progress_features(const ergo_situation *s, const ergo_query *query,
                                  ergo_features *out)
{
    out->has_conditions = query->conditions.count > 0;
    out->keys_taken = (float)(query->n_keys - (query->n_keys && query->adds_row)) / 2;
    out->measures_taken = (float)query->n_measures / 2;
    out->outputs_taken = (float)query->n_outputs / 2;
    out->is_narrowing = query->stage == ERGO_NARROWING;
    out->is_ranked = query->stage == ERGO_RANKED;
    out->is_grouped = query->stage == ERGO_GROUPED;
    out->has_pending = query->pending != NULL;
    out->has_via = query->via != NULL;
    out->values_left = few(s->left.values);
    out->labels_left = few(s->left.labels);
    out->cues_left = few(s->left.cues);
    out->unknown_left = few(s->left.unknown);
    out->percent_left =
        (s->question->cues.of[ERGO_CUE_PERCENT] & ~s->state->met & ~s->state->read) != 0;
    out->key_word_left = (s->left.labels & (s->key_words << 1 | s->key_words << 2)) != 0;
}

/* "How many sales" names the rows, and "how many units" a column. */
static void add_count_features(const ergo_question *q, const ergo_action *action,
                               ergo_features *out)
{
    const ergo_routes *routes = action->source->query->routes;
    const ergo_label *label = ergo_action_label(q, action);
    const ergo_word_set counts = q->cues.of[ERGO_CUE_COUNT];
    ergo_word_set own = 0;
    for (size_t c = 0; routes && c < q->classes.count; c++)
        own |= q->classes.items[c].index == routes->table ? q->classes.items[c].matches : 0;
    out->own_table_named = own != 0;
    out->named_after_count =
        ((label ? label->matches : own) & (counts << 1 | counts << 2 | counts << 3)) != 0;
}

static void add_table_features(const ergo_question *q, uint32_t class, ergo_features *out)
{
    ergo_arena scratch = {0};
    const ergo_routes *routes = ergo_routes_from(&scratch, q, q->classes.items[class].index);
    ergo_word_set all = 0, own = q->classes.items[class].matches, reached = own;
    for (uint32_t role = 0; routes && role < 2 * q->relations.count; role += 2) {
        const ergo_join_route *route = ergo_route_to(routes, role);
        ergo_word_set words = q->relations.items[ergo_role_relation(role)].matches;
        for (size_t m = 0; m < q->mentions.count; m++)
            words |= holds_mention(q, &q->mentions.items[m], role)
                         ? ergo_place_words(q->mentions.items[m].place)
                         : 0;
        all |= words;
        own |= route && !route->length ? words : 0;
        reached |= route && !route->many ? words : 0;
    }
    const ergo_word_set tables = ergo_matched_words(q->classes.items, q->classes.count);
    all |= tables;
    out->table_named_first = q->classes.items[class].matches & tables & ~(tables - 1)
                                 ? q->classes.items[class].share
                                 : 0;
    out->table_has_words = all ? (float)ergo_word_count(own) / (float)ergo_word_count(all) : 0;
    out->table_reaches_words =
        all ? (float)ergo_word_count(reached) / (float)ergo_word_count(all) : 0;
    ergo_arena_free(&scratch);
}

void ergo_add_query_features(const ergo_situation *s, const ergo_action *action, ergo_features *out)
{
    const ergo_query *query = s->state->n_branches ? s->state->sources[0]->query : NULL;
    if (action->op == ERGO_OP_QUERY)
        add_table_features(s->question, action->label, out);
    if (!query)
        return;
    add_progress_features(s, query, out);
    add_variant_features(s, action, out);
    if (!action->source)
        return;
    add_count_features(s->question, action, out);
    if (action->label != ERGO_NONE) {
        add_column_features(s, action, out);
        add_name_features(s, action, out);
    }
    if (action->other)
        add_mention_features(s->question, action, out);
}
