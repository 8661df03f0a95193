#include "core/bind/policy.h"

#include <stdlib.h>
#include <string.h>

#include "core/bind/outcome.h"
#include "core/grammar/demands.h"
#include "core/grammar/earlier.h"
#include "core/plan/to_json.h"
#include "core/policy/verifier.h"

struct ergo_episode {
    ergo_arena arena;
    json_t *request;
    const ergo_tokenizer *tokenizer;
    ergo_question question;
    ergo_environment env;
    ergo_state state;
    ergo_actions actions;
    ERGO_VEC(ergo_state) met;
};

static json_t *place_json(ergo_place place)
{
    return ergo_bind_u32s((uint32_t[]){place.first_token, place.end_token}, 2);
}

static json_t *labels_json(const ergo_label *labels, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array,
                              json_pack("{sis[ii]sb}", "index", (int)labels[i].index, "tokens",
                                        (int)labels[i].first_token, (int)labels[i].end_token,
                                        "is_naming", labels[i].is_naming));
    return array;
}

static json_t *question_json(const ergo_question *q)
{
    json_t *mentions = json_array(), *numbers = json_array(), *pieces = json_array();
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_mention *mention = &q->mentions.items[i];
        json_t *terms = json_array(), *fits = json_array();
        for (size_t c = 0; c < mention->candidates.count; c++) {
            json_array_append_new(terms, json_integer(mention->candidates.items[c].term));
            json_array_append_new(fits, json_integer(mention->candidates.items[c].fit));
        }
        json_array_append_new(mentions, json_pack("{sososo}", "tokens", place_json(mention->place),
                                                  "terms", terms, "fits", fits));
    }
    for (size_t i = 0; i < q->pieces.count; i++)
        json_array_append_new(pieces, json_string(q->pieces.items[i].text));
    for (size_t i = 0; i < q->numbers.count; i++) {
        const ergo_quantity *n = &q->numbers.items[i];
        json_array_append_new(numbers, json_pack("{sf sf sb so so ss? ss?}", "low", n->low, "high",
                                                 n->high, "is_place", n->is_place, "from",
                                                 ergo_cell_json(q->graph, n->from), "to",
                                                 ergo_cell_json(q->graph, n->to), "part", n->part,
                                                 "unit", n->is_percentage ? "%" : n->unit));
    }
    json_t *parts = json_array();
    for (size_t i = 0; i < q->earlier.count; i++)
        json_array_append_new(parts, json_integer(q->earlier.parts[i].kind));
    return json_pack("{sosososisosososososo}", "ids", ergo_bind_u32s(q->ids.items, q->ids.count),
                     "types", ergo_bind_u32s(q->types.items, q->types.count), "marks",
                     ergo_bind_u32s(q->marks.items, q->marks.count), "length", (int)q->n_attended,
                     "relations", labels_json(q->relations.items, q->relations.count), "classes",
                     labels_json(q->classes.items, q->classes.count), "mentions", mentions,
                     "numbers", numbers, "pieces", pieces, "parts", parts);
}

static json_t *subgraph_json(const ergo_episode *episode, const ergo_subgraph *g)
{
    const ergo_subgraph_features features =
        ergo_features_of_subgraph(&episode->question, &episode->state, g);
    json_t *nodes = json_array(); /* Each as the bits of its roles, and then of its classes. */
    for (size_t i = 0; i < g->n_nodes; i++) {
        const ergo_role_set roles = g->nodes[i].roles;
        json_array_append_new(
            nodes, ergo_bind_u32s((uint32_t[]){(uint32_t)roles, (uint32_t)(roles >> 32),
                                               (uint32_t)(roles >> 64), g->nodes[i].classes},
                                  4));
    }
    return json_pack("{sisIsoso}", "id", (int)g->id, "size", (json_int_t)g->members.count, "nodes",
                     nodes, "features", ergo_bind_floats(features.all, ERGO_SUBGRAPH_FEATURES));
}

static json_t *state_json(ergo_episode *episode)
{
    const ergo_state *state = &episode->state;
    ergo_state_actions(&episode->env, &episode->arena, state, &episode->actions);
    ERGO_PUSH(&episode->arena, &episode->met, *state);
    if (episode->arena.failed)
        return NULL;
    json_t *subgraphs = json_array(), *unexplained = json_array();
    for (size_t i = 0; i < state->n_sources; i++)
        json_array_append_new(subgraphs, subgraph_json(episode, state->sources[i]));
    const ergo_word_set left =
        state->finished ? ergo_state_unexplained(&episode->question, state) : 0;
    for (size_t i = 0; i < episode->question.words.count; i++)
        if (ergo_word_set_has(left, i))
            json_array_append_new(unexplained,
                                  json_string(episode->question.words.items[i].folded));
    const ergo_shape shape = ergo_state_shape(state);
    return json_pack("{sosososI}", "shape", ergo_bind_u32s(shape.counts, ERGO_SHAPE_PARTS),
                     "subgraphs", subgraphs, "unexplained", unexplained, "actions",
                     (json_int_t)episode->actions.count);
}

void ergo_episode_actions(const ergo_episode *episode, int32_t *fields, float *features)
{
    const ergo_question *q = &episode->question;
    const ergo_situation situation = ergo_situation_of(q, &episode->state);
    for (size_t i = 0; i < episode->actions.count; i++) {
        const ergo_action *a = &episode->actions.items[i];
        const ergo_place place = ergo_action_place(a);
        const int32_t row[ERGO_ACTION_FIELDS] = {
            (int32_t)a->op,
            (int32_t)a->variant,
            ergo_bind_index(a->label),
            a->source ? (int32_t)a->source->id : -1,
            a->other ? (int32_t)a->other->id : -1,
            (int32_t)(a->number  ? a->number - q->numbers.items
                      : a->piece ? a->piece - q->pieces.items
                      : a->part  ? a->part - q->earlier.parts
                                 : -1),
            (int32_t)place.first_token,
            (int32_t)place.end_token,
            ergo_bind_index(ergo_action_target(q, a)),
        };
        memcpy(fields + i * ERGO_ACTION_FIELDS, row, sizeof row);
        const ergo_features own = ergo_features_of_action(&situation, a);
        memcpy(features + i * ERGO_ACTION_FEATURES, own.all, sizeof own.all);
    }
}

static size_t size_or(const json_t *value, size_t fallback)
{
    return json_is_integer(value) ? (size_t)json_integer_value(value) : fallback;
}

static const char *const *read_ids(ergo_arena *arena, const json_t *array, size_t *count)
{
    const char **ids = ERGO_NEW(arena, const char *, json_array_size(array));
    for (*count = 0; ids && *count < json_array_size(array); ++*count)
        ids[*count] = ergo_bind_text(json_array_get(array, *count));
    return ids;
}

ergo_showing ergo_bind_showing(ergo_arena *arena, const json_t *request)
{
    json_t *renames = json_object_get(request, "renames");
    ergo_pin *pins = ERGO_NEW(arena, ergo_pin, json_object_size(renames));
    ergo_showing showing = {size_or(json_object_get(request, "relations"), ERGO_SHOWN_RELATIONS),
                            .classes =
                                size_or(json_object_get(request, "classes"), ERGO_SHOWN_CLASSES)};
    showing.seed = size_or(json_object_get(request, "seed"), 0);
    showing.keep = read_ids(arena, json_object_get(request, "keep"), &showing.n_keep);
    showing.hide = read_ids(arena, json_object_get(request, "hide"), &showing.n_hide);
    showing.renames = pins;
    for (void *at = json_object_iter(renames); pins && at; at = json_object_iter_next(renames, at))
        pins[showing.n_renames++] =
            (ergo_pin){ergo_bind_text(json_object_iter_value(at)), json_object_iter_key(at)};
    return showing;
}

ergo_value ergo_bind_today(const json_t *request)
{
    ergo_value today = {0};
    return ergo_value_parse(ERGO_DATE, ergo_bind_text(json_object_get(request, "today")), &today)
               ? today
               : (ergo_value){0};
}

char *ergo_bind_grammar(void)
{
    json_t *class_actions = json_array();
    for (ergo_op op = 0; op < ERGO_OPS; op++)
        if (ergo_op_kind(op)->takes_class)
            json_array_append_new(class_actions, json_integer(op));
    json_t *grammar = json_pack(
        "{so so so si si si si si si si s[ii]}", "vocabulary", ergo_vocabulary_json(), "format_2",
        ergo_format_2_vocabulary(), "class_actions", class_actions, "format", ERGO_POLICY_FORMAT,
        "marks", ERGO_MARKS, "mentions", ERGO_MAX_MENTIONS, "relations", ERGO_SHOWN_RELATIONS,
        "classes", ERGO_SHOWN_CLASSES, "nodes", ERGO_SAMPLED_NODES, "risk_features",
        ERGO_RISK_FEATURES, "shape", ERGO_SHAPE_PARTS, ERGO_SHAPE_COUNTS);
    return ergo_bind_reply(&(ergo_arena){0}, grammar, &(ergo_error){.message = "out of memory"});
}

char *ergo_bind_episode_start(const ergo_graph *graph, const ergo_tokenizer *tokenizer,
                              const char *request, ergo_episode **out)
{
    ergo_episode *episode = *out = calloc(1, sizeof *episode);
    if (!episode)
        return NULL;
    ergo_arena arena = {0};
    ergo_error err = {.message = "out of memory"};
    episode->tokenizer = tokenizer;
    episode->request = json_loads(request, 0, NULL);
    ergo_question_request ask = {.question =
                                     ergo_bind_text(json_object_get(episode->request, "question")),
                                 .today = ergo_bind_today(episode->request)};
    const ergo_showing showing = ergo_bind_showing(&episode->arena, episode->request);
    ergo_vocabulary vocabulary = {.known = ergo_full_repertoire()};
    const json_t *names = json_object_get(episode->request, "vocabulary");
    if (names && ergo_vocabulary_read(names, &vocabulary, &err) != ERGO_OK)
        return ergo_bind_reply(&arena, NULL, &err);
    ask.links_kindred = vocabulary.known.has_kindred;
    if (ergo_read_earlier(&(ergo_planner){&episode->arena, graph, &err}, &vocabulary.known,
                          json_object_get(episode->request, "after"), &ask.earlier) != ERGO_OK ||
        ergo_question_read(&episode->arena, tokenizer, graph, &ask, &showing, &episode->question,
                           &err) != ERGO_OK)
        return ergo_bind_reply(&arena, NULL, &err);
    episode->env = ergo_environment_open(&episode->arena, &episode->question, vocabulary.known);
    episode->state = ergo_state_start(&episode->env);
    json_t *reply = json_pack("{soso}", "question", question_json(&episode->question), "state",
                              state_json(episode));
    return ergo_bind_reply(&arena, reply, &err);
}

char *ergo_bind_episode_step(ergo_episode *episode, size_t action)
{
    ergo_arena arena = {0};
    const ergo_error err = {.message = "no such action, or it makes no plan, or is too costly"};
    const ergo_state state = episode->state;
    const bool stepped = action < episode->actions.count &&
                         ergo_state_step(&episode->env, &state, &episode->actions.items[action],
                                         &episode->state) == ERGO_STEPPED;
    return ergo_bind_reply(&arena, stepped ? state_json(episode) : NULL, &err);
}

char *ergo_bind_episode_return(ergo_episode *episode, size_t state)
{
    const ergo_error err = {.message = "no such state"};
    if (state >= episode->met.count)
        return ergo_bind_reply(&(ergo_arena){0}, NULL, &err);
    episode->state = episode->met.items[state];
    episode->env.run.edges_touched = episode->state.edges_touched;
    ergo_state_actions(&episode->env, &episode->arena, &episode->state, &episode->actions);
    return ergo_bind_reply(&(ergo_arena){0}, json_object(), &err);
}

static char *report(ergo_episode *episode, const ergo_guesser *guesser,
                    __typeof__(ergo_bind_outcome) *make)
{
    ergo_arena arena = {0};
    const ergo_error err = {.message = "the episode has not ended, or the embeddings failed"};
    json_t *reply = episode->state.finished ? make(&episode->env, &episode->state, guesser) : NULL;
    return ergo_bind_reply(&arena, reply, &err);
}

char *ergo_bind_episode_outcome(ergo_episode *episode, const ergo_guesser *guesser)
{
    return report(episode, guesser, ergo_bind_outcome);
}

char *ergo_bind_episode_orders(ergo_episode *episode, const ergo_guesser *guesser)
{
    return report(episode, guesser, ergo_bind_orders);
}

char *ergo_bind_episode_reading(ergo_episode *episode)
{
    ergo_arena arena = {0};
    ergo_error err = {.message = "the episode has no reading"};
    const ergo_subgraph *g = ergo_state_result(&episode->state);
    ergo_encoder_job pair;
    json_t *reply = g && g->operation &&
                            ergo_verifier_prepare(episode->tokenizer, &arena, &episode->question,
                                                  &g, 1, &pair, &err) == ERGO_OK
                        ? ergo_bind_reading(&arena, &episode->question, &episode->state, &pair, 0)
                        : NULL;
    return ergo_bind_reply(&arena, reply, &err);
}

void ergo_episode_free(ergo_episode *episode)
{
    if (!episode)
        return;
    json_decref(episode->request);
    ergo_arena_free(&episode->arena);
    free(episode);
}
