#include "core/policy/vocabulary.h"

#include <string.h>

static const char *const action_features[] = {
#define FEATURE(name) #name,
#include "core/policy/features.def"
#undef FEATURE
};

#define AS_TEXT(name) #name,
static const char *const subgraph_features[] = {ERGO_SUBGRAPH_FEATURE_LIST(AS_TEXT)};

/* A dash is a row that no variant used. */
static const char *const format_2_actions[] = {"follow all others",
                                               "intersect keep drop",
                                               "restrict plain",
                                               "all plain",
                                               "filter equal below at_most above at_least",
                                               "best lowest highest",
                                               "count plain",
                                               "stop plain",
                                               "take plain",
                                               "combine meet minus unite",
                                               "has any none yes no",
                                               "compare equal below at_most above at_least",
                                               "match contains starts ends",
                                               "group count",
                                               "measure - - sum average",
                                               "aggregate count - sum average",
                                               "show plain rising falling",
                                               "verify plain",
                                               "refuse plain"};

/* Two names with a bar between them shared their weights, since no action has both. */
static const char format_2_action_features[] =
    "label_share label_unread_share label_unread alias_unread label_nearness label_before "
    "label_nearest other_labels_unread source_share both_have_role fan_out inverse literal "
    "time_agreement goes_back goes_on would_meet worse_fit label_repeated source_literal "
    "cue_agreement required_left long_mention_left whole_mention_left number_left ranking_left "
    "asks_count asks_others asks_who asks_when asks_where first_step several_branches takes_name "
    "source_single takes_number asked_class_agreement asked_relation_agreement cue_unread "
    "cue_near_label cue_near_place unlabelled_or_reused source_grouped source_number source_all "
    "source_named source_empty source_has_columns denial_owed either_owed than_owed "
    "average_unread sum_unread group_unread asks_yes_or_no class_unread number_hinted "
    "sets_overlap here_label_match here_class_match target_unread_share|set_label_match "
    "target_share|set_class_match target_asked|set_next_label_match "
    "has_target|set_next_class_match target_near_place|set_matched_words "
    "holder_share|set_amount_matched label_near_class|set_holds_asked label_asked|set_is_asked "
    "next_label_match|set_has_names next_class_match|set_time_agreement "
    "next_reaches_branch|set_amount_agreement reaches_branch|set_reaches_branch ordered temporal "
    "naming single_valued uniquely_valued key_like label_unread_words label_outdone";

static const char format_2_subgraph_features[] =
    "mention capitalised required words exact folded partial like_label size empty single literal "
    "latest depth";

static json_t *list_of(const char *const *names, size_t count)
{
    json_t *list = json_array();
    bool failed = false;
    for (size_t i = 0; i < count && names[i]; i++)
        failed |= json_array_append_new(list, json_string(names[i])) != 0;
    if (failed)
        json_decref(list);
    return failed ? NULL : list;
}

static json_t *list_of_words(const char *words)
{
    json_t *list = json_array();
    bool failed = false;
    for (size_t size; *words; words += size + (words[size] != '\0'))
        failed |= json_array_append_new(list, json_stringn(words, size = strcspn(words, " "))) != 0;
    if (failed)
        json_decref(list);
    return failed ? NULL : list;
}

static json_t *vocabulary_of(json_t *actions, json_t *of_actions, json_t *of_subgraphs)
{
    return json_pack("{so so so}", "actions", actions, "action_features", of_actions,
                     "subgraph_features", of_subgraphs);
}

json_t *ergo_vocabulary_json(void)
{
    json_t *actions = json_array();
    for (ergo_op op = 0; op < ERGO_OPS; op++) {
        const char *names[1 + ERGO_VARIANTS] = {ergo_op_kind(op)->name};
        for (size_t v = 0; v < ERGO_VARIANTS; v++)
            names[1 + v] = ergo_op_kind(op)->variants[v].name;
        json_array_append_new(actions, list_of(names, ERGO_COUNT(names)));
    }
    return vocabulary_of(actions, list_of(action_features, ERGO_ACTION_FEATURES),
                         list_of(subgraph_features, ERGO_SUBGRAPH_FEATURES));
}

json_t *ergo_format_2_vocabulary(void)
{
    json_t *actions = json_array();
    for (size_t i = 0; i < ERGO_COUNT(format_2_actions); i++)
        json_array_append_new(actions, list_of_words(format_2_actions[i]));
    return vocabulary_of(actions, list_of_words(format_2_action_features),
                         list_of_words(format_2_subgraph_features));
}

static ergo_status refuse_name(const char *what, const char *name, size_t size, ergo_error *err)
{
    return ergo_fail(err, ERGO_INVALID,
                     "it was trained with the %s \"%.*s\", which this ergo lacks; use a newer ergo",
                     what, (int)ERGO_MIN(size, 60), name);
}

static const char *text_at(const json_t *list, size_t index)
{
    const char *text = json_string_value(json_array_get(list, index));
    return text ? text : "";
}

static ergo_status place_features(const json_t *list, const char *const *names, size_t count,
                                  uint32_t *places, ergo_error *err)
{
    for (uint32_t i = 0; i < json_array_size(list); i++) {
        const char *name = text_at(list, i);
        for (size_t size; *name; name += size + (name[size] != '\0')) {
            size_t found = 0;
            size = strcspn(name, "|");
            while (found < count && (strncmp(names[found], name, size) != 0 || names[found][size]))
                found++;
            if (found == count)
                return refuse_name("feature", name, size, err);
            places[found] = i;
        }
    }
    return ERGO_OK;
}

static ergo_status place_action(const json_t *row, uint32_t place, ergo_vocabulary *out,
                                ergo_error *err)
{
    ergo_op op = 0;
    while (op < ERGO_OPS && strcmp(ergo_op_kind(op)->name, text_at(row, 0)) != 0)
        op++;
    if (op == ERGO_OPS)
        return refuse_name("action", text_at(row, 0), SIZE_MAX, err);
    out->ops[op] = place;
    const ergo_variant *variants = ergo_op_kind(op)->variants;
    for (uint32_t i = 1; i < json_array_size(row); i++) {
        const char *name = text_at(row, i);
        size_t v = 0;
        while (v < ERGO_VARIANTS && !(variants[v].name && strcmp(variants[v].name, name) == 0))
            v++;
        if (v == ERGO_VARIANTS && strcmp(name, "-") != 0)
            return refuse_name("variant", name, SIZE_MAX, err);
        if (v < ERGO_VARIANTS) {
            out->variants[(size_t)op * ERGO_VARIANTS + v] =
                place * (uint32_t)out->n_variants + i - 1;
            out->known.variants[op] |= (uint16_t)(1u << v);
        }
    }
    return ERGO_OK;
}

ergo_status ergo_vocabulary_read(const json_t *names, ergo_vocabulary *out, ergo_error *err)
{
    const json_t *actions = json_object_get(names, "actions");
    const json_t *of_actions = json_object_get(names, "action_features");
    const json_t *of_subgraphs = json_object_get(names, "subgraph_features");
    memset(out, 0xFF, sizeof *out); /* ERGO_NONE everywhere. */
    out->known = (ergo_repertoire){0};
    out->n_ops = json_array_size(actions);
    out->n_features = json_array_size(of_actions);
    out->n_subgraph_features = json_array_size(of_subgraphs);
    out->n_variants = 0;
    for (size_t i = 0; i < out->n_ops; i++)
        out->n_variants =
            ERGO_MAX(out->n_variants + 1, json_array_size(json_array_get(actions, i))) - 1;
    if (!out->n_variants || !out->n_features || !out->n_subgraph_features ||
        out->n_ops > ERGO_OPS || out->n_variants > ERGO_VARIANTS ||
        out->n_features > ERGO_ACTION_FEATURES || out->n_subgraph_features > ERGO_SUBGRAPH_FEATURES)
        return ergo_fail(err, ERGO_INVALID,
                         "\"vocabulary\" must list its actions and features, and no more than this "
                         "ergo has");
    for (uint32_t i = 0; i < out->n_ops; i++)
        ERGO_TRY(place_action(json_array_get(actions, i), i, out, err));
    ERGO_TRY(place_features(of_actions, action_features, ERGO_ACTION_FEATURES, out->features, err));
    ERGO_TRY(place_features(of_subgraphs, subgraph_features, ERGO_SUBGRAPH_FEATURES,
                            out->subgraph_features, err));
    out->known.has_kindred = out->subgraph_features[ERGO_SUBGRAPH_FEATURE_kindred] != ERGO_NONE;
    return ERGO_OK;
}
