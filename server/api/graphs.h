/* The served graphs, as JSON. Their lists are cut, so that both are quick enough for the loop. */
#ifndef ERGO_SERVER_API_GRAPHS_H
#define ERGO_SERVER_API_GRAPHS_H

#include "server/api/problem.h"
#include "server/service/service.h"

/* GET /v1/graphs */
json_t *ergo_graph_list_json(const ergo_entries *graphs);

/* One graph, with how its files were read. */
json_t *ergo_whole_graph_json(const ergo_entry *entry);

/* GET /v1/graphs/{name}. NULL, with the problem filled in, when there is no such graph. */
json_t *ergo_graph_json(const ergo_service *service, const char *name, ergo_problem *problem);

#endif
