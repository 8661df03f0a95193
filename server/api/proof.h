/* The members `proof` and `logic` of a multiple-choice reply. */
#ifndef ERGO_SERVER_API_PROOF_H
#define ERGO_SERVER_API_PROOF_H

#include <jansson.h>

#include "core/logic/prove.h"

/* `proved` must have an answer. Both are NULL without memory. */
json_t *ergo_proof_json(ergo_arena *arena, const ergo_prove_request *request,
                        const ergo_proved *proved);
json_t *ergo_logic_json(const ergo_prove_request *request, const ergo_proved *proved);

#endif
