#include "server/http/greeting.h"

#include "core/remote/database.h"
#include "server/log.h"

static const char choice_example[] =
    "{\"context\": \"Last spring a town put brighter lamps along its harbour path. Since then, "
    "bicycle thefts on the path have fallen by a third. The council concludes that brighter lamps "
    "deter thieves.\", \"question\": \"Which of the following, if true, most weakens the "
    "argument?\", \"options\": [\"The new lamps use more electricity than the old ones.\", "
    "\"A guarded bicycle shelter opened on the path in the week the lamps went up.\", "
    "\"Other streets in the town still have old lamps.\"]}";

static const char films_example[] =
    "{\"question\": \"What is the first film that the 38th Governor of California and Linda "
    "Hamilton co-starred in?\"}";

static void show_request(const char *url, bool needs_key, const char *route, const char *body)
{
    ergo_log_verbatim("  curl -s %s%s%s -d '%s'\n\n", url, route,
                      needs_key ? " -H \"Authorization: Bearer $ERGO_API_KEY\"" : "", body);
}

static void show_device(const ergo_device *device, double distance)
{
    const ergo_device_info it = ergo_device_describe(device);
    const ergo_error *no_gpu = ergo_device_why_no_gpu(device);
    if (no_gpu)
        ergo_log("no GPU is used: %s", no_gpu->message);
    if (ergo_device_is_gpu(device))
        ergo_log("device %s: %s, %s, within %.2g of the CPU, host threads: %zu", it.name,
                 it.precision, ergo_device_hardware(device), distance, it.threads);
    else
        ergo_log("device %s: %s, %s kernels, threads: %zu", it.name, it.precision, it.kernels,
                 it.threads);
}

void ergo_show_graphs(const ergo_service *service)
{
    const ergo_entries *graphs = &service->catalog.graphs;
    for (size_t i = 0; i < graphs->count; i++) {
        const ergo_entry *it = &graphs->items[i];
        const ergo_graph_info info = ergo_graph_describe(it->graph);
        if (it->graph->catalogue)
            ergo_log("graph %s: %zu tables, live in %s", it->name, info.classes,
                     ergo_is_database_uri(it->path) ? "PostgreSQL" : it->path);
        else
            ergo_log("graph %s: %zu triples, %zu nodes, from %s", it->name, info.triples,
                     info.nodes, it->path);
    }
}

void ergo_greet(const ergo_service *service, const ergo_listener *listener, bool needs_key)
{
    const ergo_catalog *catalog = &service->catalog;
    ergo_show_graphs(service);
    for (size_t i = 0; i < catalog->models.count; i++)
        ergo_log("model %s: from %s", catalog->models.items[i].name, catalog->models.items[i].path);
    for (size_t i = 0; i < catalog->policies.count; i++) {
        const ergo_entry *it = &catalog->policies.items[i];
        ergo_log("policy%s%s: from %s", *it->name ? " for " : "", it->name, it->path);
    }
    for (size_t i = 0; i < catalog->embeddings.count; i++)
        ergo_log("embeddings of %s: from %s", catalog->embeddings.items[i].name,
                 catalog->embeddings.items[i].path);
    for (size_t i = 0; i < service->n_devices; i++)
        show_device(service->devices[i], service->distances[i]);
    if (!listener->loopback && !needs_key && !service->config->is_public)
        ergo_log("warning: open to the network with no key; set one with --api-key-file");
    ergo_log("ready at %s", listener->url);
    if (service->config->graphs.count)
        return;
    ergo_log_verbatim("\nTry:\n\n");
    show_request(listener->local_url, needs_key, "/v1/multiple-choice", choice_example);
    show_request(listener->local_url, needs_key, "/v1/complex-question", films_example);
}
