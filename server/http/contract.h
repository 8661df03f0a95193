/* The contract as JSON. */
#ifndef ERGO_SERVER_HTTP_CONTRACT_H
#define ERGO_SERVER_HTTP_CONTRACT_H

#include <jansson.h>

/* `yaml` is the text of api/openapi.yaml. NULL when memory runs out. */
json_t *ergo_contract_json(const char *yaml);

#endif
