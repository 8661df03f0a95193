#include "server/http/routes.h"

#include <string.h>

#include "server/api/graphs.h"
#include "server/api/info.h"
#include "server/api/json.h"
#include "server/http/assets.h"
#include "server/http/contract.h"
#include "server/log.h"

ergo_reply ergo_reply_line(unsigned status, char *line)
{
    return (ergo_reply){
        status, status == MHD_HTTP_OK ? "application/json" : "application/problem+json", line};
}

ergo_reply ergo_reply_problem(const ergo_problem *problem)
{
    return ergo_reply_line(ergo_problem_status(problem->code),
                           ergo_json_line(ergo_problem_json(problem, "")));
}

static ergo_reply reply_json(json_t *json)
{
    return ergo_reply_line(MHD_HTTP_OK, ergo_json_line(json));
}

static bool refuse_unready(const ergo_server *server, ergo_problem *problem)
{
    if (server->phase == ERGO_LOADING)
        return ergo_refuse(problem, ERGO_PROBLEM_LOADING, "",
                           "the graphs and models are still loading; try again shortly");
    return ergo_refuse(problem, ERGO_PROBLEM_DRAINING, "",
                       "the server is shutting down; send the request to another");
}

bool ergo_server_takes_requests(const ergo_server *server, ergo_problem *problem)
{
    return server->phase == ERGO_READY || server->phase == ERGO_LEAVING ||
           refuse_unready(server, problem);
}

static ergo_reply get_live(const ergo_server *server)
{
    if (!server->failure.status)
        return reply_json(json_pack("{ss}", "status", "live"));
    const ergo_problem problem = {ERGO_PROBLEM_DEVICE_LOST, server->failure};
    return ergo_reply_problem(&problem);
}

static ergo_reply get_ready(const ergo_server *server)
{
    ergo_problem problem;
    if (server->phase == ERGO_READY || refuse_unready(server, &problem))
        return reply_json(json_pack("{ss}", "status", "ready"));
    return ergo_reply_problem(&problem);
}

static ergo_reply get_info(const ergo_server *server)
{
    return reply_json(ergo_info_json(&server->loading.edition->service));
}

static ergo_reply get_graphs(const ergo_server *server)
{
    return reply_json(ergo_graph_list_json(&server->loading.edition->service.catalog.graphs));
}

static ergo_reply get_graph(const ergo_server *server, const char *name)
{
    ergo_problem problem;
    json_t *json = ergo_graph_json(&server->loading.edition->service, name, &problem);
    return json ? reply_json(json) : ergo_reply_problem(&problem);
}

static ergo_reply get_metrics(const ergo_server *server)
{
    ergo_metrics *metrics = server->service.metrics;
    ergo_metrics_record(metrics, ERGO_METRIC_READY, "", server->phase == ERGO_READY);
    ergo_metrics_record(metrics, ERGO_METRIC_CONNECTIONS, "", (double)server->clients.open);
    const ergo_budget *budget = server->service.budget;
    ergo_metrics_record(metrics, ERGO_METRIC_REQUEST_MEMORY, "", (double)budget->used);
    ergo_metrics_record(metrics, ERGO_METRIC_REQUEST_MEMORY_LIMIT, "", (double)budget->limit);
    ergo_metrics_record(metrics, ERGO_METRIC_FILE_CACHE, "", (double)budget->lent);
    ergo_metrics_record(metrics, ERGO_METRIC_LOST_LINES, "", (double)ergo_log_lost_lines());
    ergo_arena arena = {0};
    const ergo_chars text = ergo_metrics_text(metrics, &arena);
    char *body = arena.failed ? NULL : strdup(ergo_chars_text(&text));
    ergo_arena_free(&arena);
    return (ergo_reply){MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", body};
}

static ergo_reply get_contract(const ergo_server *server)
{
    (void)server;
    return (ergo_reply){MHD_HTTP_OK, "application/yaml", strdup(ergo_openapi_yaml)};
}

/* Anyone may ask for it, and the loop has no time to spare, so it is made only once. */
static ergo_reply get_contract_json(const ergo_server *server)
{
    (void)server;
    static char *line;
    if (!line)
        line = ergo_json_line(ergo_contract_json(ergo_openapi_yaml));
    return ergo_reply_line(MHD_HTTP_OK, line ? strdup(line) : NULL);
}

static ergo_reply get_page_file(const ergo_server *server, const char *name)
{
    (void)server;
    const char *content_type, *text = ergo_page_file(name, &content_type);
    if (text)
        return (ergo_reply){MHD_HTTP_OK, content_type, strdup(text)};
    ergo_problem problem;
    ergo_problem_set(&problem, ERGO_PROBLEM_NOT_FOUND, "", "the page has no file %.80s", name);
    return ergo_reply_problem(&problem);
}

static ergo_reply get_index(const ergo_server *server);

static const ergo_route routes[] = {
    {"/v1/multiple-choice", "Answer a multiple-choice question", &ergo_choice_endpoint,
     .needs_key = true, true},
    {"/v1/complex-question", "Answer a question over a graph", &ergo_ask_endpoint,
     .needs_key = true, true},
    {"/v1/analyze", "Split a text into units and link them", &ergo_analyze_endpoint,
     .needs_key = true, true},
    {"/v1/split", "Split a printed question into passage, question and options",
     &ergo_split_endpoint, .needs_key = true, true},
    {"/v1/files", "Load files as a graph, and see how they were read", &ergo_files_endpoint,
     .needs_key = true, true},
    {"/v1/graphs", "The graphs, with their sizes and sample questions", .get = get_graphs, true,
     true},
    {"/v1/graphs/{name}", "One graph's classes and relations, and how its files were read",
     .get = get_graphs, true, true, get_graph},
    {"/v1/info", "Version, models, device and limits", .get = get_info, true, true},
    {"/health/live", "Whether the process answers", .get = get_live, .is_probe = true},
    {"/health/ready", "Whether it is ready for requests", .get = get_ready, .is_probe = true},
    {"/health", "The same as /health/ready", .get = get_ready, .is_probe = true},
    {"/metrics", "Prometheus metrics", .get = get_metrics, .needs_key = true, .is_probe = true},
    {"/openapi.yaml", "The contract", .get = get_contract},
    {"/openapi.json", "The contract, as JSON", .get = get_contract_json},
    {"/", "This index, or for a browser the page", .get = get_index, .is_page = true},
    {"/page/{name}", "A file of the page", .get = get_index, .get_one = get_page_file,
     .is_probe = true, .is_page = true},
};

static ergo_reply get_index(const ergo_server *server)
{
    (void)server;
    json_t *list = json_array();
    for (size_t i = 0; i < ERGO_COUNT(routes); i++)
        ergo_json_append(&list, json_pack("{ss ss ss}", "method", routes[i].get ? "GET" : "POST",
                                          "path", routes[i].path, "summary", routes[i].summary));
    return reply_json(
        json_pack("{ss ss so}", "name", "ergo", "version", ERGO_VERSION, "routes", list));
}

/* What `path` has in place of the route's "{name}", or NULL. */
static const char *name_in(const ergo_route *route, const char *path)
{
    const size_t size = strcspn(route->path, "{");
    const bool fits = route->get_one && strncmp(route->path, path, size) == 0 && path[size] &&
                      !strchr(path + size, '/');
    return fits ? path + size : NULL;
}

const ergo_route *ergo_route_find(const char *path, ergo_problem *problem)
{
    const char *paths[ERGO_COUNT(routes) + 1] = {0};
    for (size_t i = 0; i < ERGO_COUNT(routes); i++) {
        if (strcmp(routes[i].path, path) == 0 || name_in(&routes[i], path))
            return &routes[i];
        paths[i] = routes[i].path;
    }
    ergo_arena arena = {0};
    ergo_problem_set(problem, ERGO_PROBLEM_NOT_FOUND, "", "there is no route %.80s; %s", path,
                     ergo_suggest(&arena, path, paths));
    ergo_arena_free(&arena);
    return NULL;
}

ergo_reply ergo_route_get(const ergo_route *route, const ergo_server *server, const char *path,
                          const char *accept)
{
    const char *name = name_in(route, path);
    if (route->is_page && !name && accept && strstr(accept, "text/html"))
        return get_page_file(server, "index.html");
    return name ? route->get_one(server, name) : route->get(server);
}
