/* Asking a service in this process, by the same calls that answer HTTP requests. */
#ifndef ERGO_SERVER_CLI_LOCAL_H
#define ERGO_SERVER_CLI_LOCAL_H

#include "server/api/endpoint.h"

/* Open and load a service, over at most one graph unless they come from --graph-folder. Call
 * ergo_service_close(), whatever it returns. */
ergo_status ergo_local_start(ergo_service *service, const ergo_config *config, unsigned needs,
                             ergo_error *err);

/* Send `request`, which is borrowed and may be NULL if building it ran out of memory. A refusal is
 * not an error here: *reply is then the problem. Release *reply with json_decref(). */
ergo_status ergo_local_ask(const ergo_service *service, const ergo_endpoint *endpoint,
                           const json_t *request, json_t **reply, ergo_error *err);

/* The problem in a reply or in an item of one, or NULL when it is an answer. */
const json_t *ergo_problem_in(const json_t *reply);

/* Add what --infer, --today and --min-confidence say to a complex question. */
void ergo_put_question_flags(json_t **request, const ergo_config *config);

#endif
