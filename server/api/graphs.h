/* The served graphs, as JSON. Their lists are cut, so that both are quick enough for the loop. */
#ifndef ERGO_SERVER_API_GRAPHS_H
#define ERGO_SERVER_API_GRAPHS_H

#include "server/api/problem.h"
#include "server/service/catalog.h"

/* GET /v1/graphs */
json_t *ergo_graph_list_json(const ergo_entries *graphs);

/* GET /v1/graphs/{name}. NULL, with the problem filled in, when there is no such graph. */
json_t *ergo_graph_json(const ergo_entries *graphs, const char *name, ergo_problem *problem);

#endif
