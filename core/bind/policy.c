#include "core/bind/policy.h"

#include <stdlib.h>

#include "core/ask/environment.h"

struct ergo_episode {
    ergo_arena arena;
    json_t *request;
    ergo_question question;
    ergo_environment env;
    ergo_state state;
    ergo_actions actions;
};

static int index_or_none(uint32_t index)
{
    return index == ERGO_NONE ? -1 : (int)index;
}

char *ergo_bind_graph_dump(const ergo_graph *graph)
{
    json_t *terms = json_array(), *edges = json_array(), *aliases = json_array();
    json_t *relations = json_array(), *classes = json_array();
    for (uint32_t t = 0; t < ergo_names_count(&graph->terms); t++) {
        const ergo_term term = ergo_graph_term(graph, t);
        json_array_append_new(
            terms, json_pack("[is?sf]", (int)term.kind, term.id, term.label, term.number));
        const ergo_edges all = ergo_graph_all_edges(graph, t);
        for (size_t e = 0; e < all.count; e++)
            if (all.items[e].role % 2 == 0)
                json_array_append_new(
                    edges,
                    ergo_bind_u32s((uint32_t[]){t, all.items[e].role / 2, all.items[e].term}, 3));
    }
    for (size_t i = 0; i < graph->names.count; i++) {
        const ergo_name *name = &graph->names.items[i];
        if (name->alias)
            json_array_append_new(aliases, json_pack("[is]", (int)name->term,
                                                     ergo_names_text(&graph->texts, name->text)));
    }
    for (size_t i = 0; i < graph->relations.count; i++) {
        const ergo_relation *relation = &graph->relations.items[i];
        json_array_append_new(
            relations, json_pack("{sssssisbsb}", "id", relation->caption.id, "label",
                                 relation->caption.label, "twin", index_or_none(relation->twin),
                                 "ordered", relation->ordered, "temporal", relation->temporal));
    }
    for (size_t i = 0; i < graph->classes.count; i++) {
        const ergo_class *class = &graph->classes.items[i];
        json_array_append_new(
            classes,
            json_pack("{ssssso}", "id", class->caption.id, "label", class->caption.label, "members",
                      ergo_bind_u32s(class->members.items, class->members.count)));
    }
    ergo_arena arena = {0};
    const ergo_error err = {.message = "out of memory"};
    return ergo_bind_reply(&arena,
                           json_pack("{sososososo}", "terms", terms, "aliases", aliases, "edges",
                                     edges, "relations", relations, "classes", classes),
                           &err);
}

static json_t *place_json(ergo_place place)
{
    return ergo_bind_u32s((uint32_t[]){place.first_token, place.end_token}, 2);
}

static json_t *labels_json(const ergo_label *labels, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array,
                              json_pack("{sis[ii]}", "index", (int)labels[i].index, "tokens",
                                        (int)labels[i].first_token, (int)labels[i].end_token));
    return array;
}

static json_t *question_json(const ergo_question *q)
{
    json_t *mentions = json_array(), *numbers = json_array();
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_mention *mention = &q->mentions.items[i];
        json_t *terms = json_array();
        for (size_t c = 0; c < mention->candidates.count; c++)
            json_array_append_new(terms, json_integer(mention->candidates.items[c].term));
        json_array_append_new(
            mentions, json_pack("{soso}", "tokens", place_json(mention->place), "terms", terms));
    }
    for (size_t i = 0; i < q->numbers.count; i++)
        json_array_append_new(numbers,
                              json_pack("{sosf}", "tokens", place_json(q->numbers.items[i].place),
                                        "low", q->numbers.items[i].low));
    return json_pack(
        "{sosososisosososo}", "ids", ergo_bind_u32s(q->ids.items, q->ids.count), "types",
        ergo_bind_u32s(q->types.items, q->types.count), "marks",
        ergo_bind_u32s(q->marks.items, q->marks.count), "length", (int)q->tokens.count + 1,
        "relations", labels_json(q->relations.items, q->relations.count), "classes",
        labels_json(q->classes.items, q->classes.count), "mentions", mentions, "numbers", numbers);
}

/* Floats go as the hex of their bytes: exact, and far quicker than a JSON array. */
static json_t *packed_floats(ergo_arena *arena, const float *values, size_t count)
{
    const size_t size = count * sizeof *values;
    char *hex = ERGO_NEW(arena, char, 2 * size);
    for (size_t i = 0; hex && i < size; i++) {
        hex[2 * i] = "0123456789abcdef"[((const unsigned char *)values)[i] >> 4];
        hex[2 * i + 1] = "0123456789abcdef"[((const unsigned char *)values)[i] & 15];
    }
    return hex ? json_stringn_nocheck(hex, 2 * size) : NULL;
}

static json_t *subgraph_json(ergo_arena *arena, const ergo_episode *episode, const ergo_subgraph *g)
{
    float features[ERGO_SUBGRAPH_FEATURES];
    ergo_subgraph_features(&episode->question, &episode->state, g, features);
    json_t *nodes = json_array();
    for (size_t i = 0; i < g->n_nodes; i++)
        json_array_append_new(
            nodes, json_pack("[Ii]", (json_int_t)g->nodes[i].roles, (int)g->nodes[i].classes));
    return json_pack("{sisIsoso}", "id", (int)g->id, "size", (json_int_t)g->members.count, "nodes",
                     nodes, "features", packed_floats(arena, features, ERGO_SUBGRAPH_FEATURES));
}

/* An action is [op, variant, label, source id, other id, number, first token, end token]. */
static json_t *state_json(ergo_arena *arena, ergo_episode *episode)
{
    const ergo_question *q = &episode->question;
    ergo_state_actions(&episode->env, &episode->state, &episode->actions);
    float *features = ERGO_NEW(arena, float, episode->actions.count *ERGO_ACTION_FEATURES);
    if (!features || episode->arena.failed)
        return NULL;
    json_t *subgraphs = json_array(), *actions = json_array();
    for (size_t i = 0; i < episode->state.n_sources; i++)
        json_array_append_new(subgraphs, subgraph_json(arena, episode, episode->state.sources[i]));
    for (size_t i = 0; i < episode->actions.count; i++) {
        const ergo_action *a = &episode->actions.items[i];
        const ergo_place place = ergo_action_place(a);
        ergo_action_features(q, &episode->state, a, features + i * ERGO_ACTION_FEATURES);
        json_array_append_new(
            actions,
            json_pack("[iiiiiiii]", (int)a->op, (int)a->variant, index_or_none(a->label),
                      a->source ? (int)a->source->id : -1, a->other ? (int)a->other->id : -1,
                      a->number ? (int)(a->number - q->numbers.items) : -1, (int)place.first_token,
                      (int)place.end_token));
    }
    return json_pack("{sososo}", "subgraphs", subgraphs, "actions", actions, "features",
                     packed_floats(arena, features, episode->actions.count * ERGO_ACTION_FEATURES));
}

static size_t size_or(const json_t *value, size_t fallback)
{
    return json_is_integer(value) ? (size_t)json_integer_value(value) : fallback;
}

static ergo_showing read_showing(ergo_arena *arena, const json_t *request)
{
    json_t *keep = json_object_get(request, "keep"), *renames = json_object_get(request, "renames");
    const char **ids = ERGO_NEW(arena, const char *, json_array_size(keep));
    ergo_pin *pins = ERGO_NEW(arena, ergo_pin, json_object_size(renames));
    ergo_showing showing = {
        .relations = size_or(json_object_get(request, "relations"), ERGO_SHOWN_RELATIONS),
        .classes = size_or(json_object_get(request, "classes"), ERGO_SHOWN_CLASSES),
        .seed = size_or(json_object_get(request, "seed"), 0),
        .keep = ids,
        .renames = pins,
    };
    for (size_t i = 0; ids && i < json_array_size(keep); i++)
        ids[showing.n_keep++] = ergo_bind_text(json_array_get(keep, i));
    for (void *at = json_object_iter(renames); pins && at; at = json_object_iter_next(renames, at))
        pins[showing.n_renames++] =
            (ergo_pin){ergo_bind_text(json_object_iter_value(at)), json_object_iter_key(at)};
    return showing;
}

char *ergo_bind_episode_start(const ergo_graph *graph, const ergo_tokenizer *tokenizer,
                              const char *request, ergo_episode **out)
{
    ergo_episode *episode = *out = calloc(1, sizeof *episode);
    if (!episode)
        return NULL;
    ergo_arena arena = {0};
    ergo_error err = {.message = "out of memory"};
    episode->request = json_loads(request, 0, NULL);
    const ergo_ask_request ask = {
        .question = ergo_bind_text(json_object_get(episode->request, "question"))};
    const ergo_showing showing = read_showing(&episode->arena, episode->request);
    if (ergo_question_read(&episode->arena, tokenizer, graph, &ask, &showing, &episode->question,
                           &err) != ERGO_OK)
        return ergo_bind_reply(&arena, NULL, &err);
    episode->env = (ergo_environment){&episode->arena, &episode->question, 0, ERGO_EDGE_BUDGET};
    episode->state = ergo_state_start(&episode->env);
    json_t *reply = json_pack("{soso}", "question", question_json(&episode->question), "state",
                              state_json(&arena, episode));
    return ergo_bind_reply(&arena, reply, &err);
}

char *ergo_bind_episode_step(ergo_episode *episode, size_t action)
{
    ergo_arena arena = {0};
    const ergo_error err = {.message = "no such action, or it is too costly"};
    const ergo_state state = episode->state;
    const bool stepped =
        action < episode->actions.count &&
        ergo_state_step(&episode->env, &state, &episode->actions.items[action], &episode->state);
    return ergo_bind_reply(&arena, stepped ? state_json(&arena, episode) : NULL, &err);
}

void ergo_episode_free(ergo_episode *episode)
{
    if (!episode)
        return;
    json_decref(episode->request);
    ergo_arena_free(&episode->arena);
    free(episode);
}
