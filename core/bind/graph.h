/* A whole graph, for train/. The conventions are those of bind.h. */
#ifndef ERGO_BIND_GRAPH_H
#define ERGO_BIND_GRAPH_H

#include "core/bind/bind.h"
#include "core/store/graph.h"

/* {"terms": [[kind, id, label, value]], "aliases": [[term, text]], "edges": [[subject, relation,
 *  object]], "relations": [{"id", "label", "twin", "ordered", "temporal", "offered"}],
 *  "classes": [{"id", "label", "members"}]} */
char *ergo_bind_graph_dump(const ergo_graph *graph);

/* ergo_graph_summary(), whole and with its guesses. */
char *ergo_bind_graph_summary(const ergo_graph *graph);

#endif
