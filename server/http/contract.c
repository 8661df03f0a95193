#include "server/http/contract.h"

#include <string.h>
#include <yaml.h>

#include "server/api/json.h"

static const char *text_of(const yaml_node_t *scalar)
{
    return (const char *)scalar->data.scalar.value;
}

/* As in YAML's JSON schema, unquoted text is a number, a boolean or null if it is one in JSON. */
static json_t *scalar_json(const yaml_node_t *node)
{
    json_t *value = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE
                        ? json_loads(text_of(node), JSON_DECODE_ANY, NULL)
                        : NULL;
    return value ? value : json_string(text_of(node));
}

static json_t *node_json(yaml_document_t *document, int index)
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    if (node->type == YAML_SCALAR_NODE)
        return scalar_json(node);
    json_t *json = node->type == YAML_SEQUENCE_NODE ? json_array() : json_object();
    if (node->type == YAML_SEQUENCE_NODE)
        for (const yaml_node_item_t *it = node->data.sequence.items.start;
             it < node->data.sequence.items.top; it++)
            ergo_json_append(&json, node_json(document, *it));
    else
        for (const yaml_node_pair_t *it = node->data.mapping.pairs.start;
             it < node->data.mapping.pairs.top; it++)
            ergo_json_put(&json, text_of(yaml_document_get_node(document, it->key)),
                          node_json(document, it->value));
    return json;
}

json_t *ergo_contract_json(const char *yaml)
{
    yaml_parser_t parser;
    yaml_document_t document;
    json_t *json = NULL;
    if (!yaml_parser_initialize(&parser))
        return NULL;
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml, strlen(yaml));
    if (yaml_parser_load(&parser, &document)) {
        json = node_json(&document, 1);
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return json;
}
