#include "server/http/clients.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "core/base/clock.h"

enum {
    USUAL_CONNECTIONS = 4096,
    SPARE_DESCRIPTORS = 64 + ERGO_SPARE_CONNECTIONS,
    DESCRIPTORS_EACH = 2, /* For a client that waits for an answer. */
    SLOW_SHARE = 16,      /* Slow clients may hold this fraction of the memory for requests. */
};

static const char for_time[] = "reason=\"timeout\"", for_room[] = "reason=\"connections\"",
                  for_memory[] = "reason=\"memory\"";

/* Raise the limit on open files towards `wanted`, and return it. */
static rlim_t allow_files(rlim_t wanted)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    const struct rlimit raised = {ERGO_MIN(limit.rlim_max, wanted), limit.rlim_max};
    if (limit.rlim_cur < wanted && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    return ERGO_MIN(limit.rlim_cur, wanted);
}

ergo_status ergo_clients_start(ergo_clients *clients, const ergo_config *config,
                               ergo_metrics *metrics, ergo_error *err)
{
    const size_t asked = config->max_connections ? config->max_connections : USUAL_CONNECTIONS;
    const size_t wanted = DESCRIPTORS_EACH * asked + SPARE_DESCRIPTORS, files = allow_files(wanted);
    if (config->max_connections && files < wanted)
        return ergo_fail(err, ERGO_INVALID,
                         "--max-connections %zu needs %zu open files, and the limit is %zu; lower "
                         "it, or raise `ulimit -n`",
                         asked, wanted, files);
    const size_t fitting = (files - ERGO_MIN(files, SPARE_DESCRIPTORS)) / DESCRIPTORS_EACH;
    *clients = (ergo_clients){.limit = ERGO_MAX(fitting, ERGO_MIN_CONNECTIONS),
                              .files = files,
                              .slow_bytes = ergo_request_memory(config) / SLOW_SHARE,
                              .timeout = config->client_timeout,
                              .metrics = metrics};
    TAILQ_INIT(&clients->line);
    const char *const reasons[] = {for_time, for_room, for_memory};
    for (size_t i = 0; i < ERGO_COUNT(reasons); i++)
        ergo_metrics_record(metrics, ERGO_METRIC_DISMISSED, reasons[i], 0);
    ergo_metrics_record(metrics, ERGO_METRIC_CONNECTION_LIMIT, "", (double)clients->limit);
    return ERGO_OK;
}

static void enter(ergo_clients *clients, ergo_client *client, ergo_client_state state)
{
    client->state = state;
    client->since = ergo_now();
    if (state == ERGO_CLIENT_DISMISSED)
        clients->open--;
    else if (state == ERGO_CLIENT_WAITING)
        clients->waiting++;
    else
        TAILQ_INSERT_TAIL(&clients->line, client, place);
}

void ergo_client_set(ergo_clients *clients, ergo_client *client, ergo_client_state state)
{
    if (client->state == ERGO_CLIENT_DISMISSED)
        return;
    if (client->state == ERGO_CLIENT_WAITING)
        clients->waiting--;
    else
        TAILQ_REMOVE(&clients->line, client, place);
    enter(clients, client, state);
}

/* libmicrohttpd owns the socket, and closes it once it sees the hang-up. */
static void dismiss(ergo_clients *clients, ergo_client *client, const char *reason)
{
    /* Else the kernel would go on holding the unread part of the reply. */
    const struct linger reset = {.l_onoff = 1};
    if (client->state == ERGO_CLIENT_READING)
        setsockopt(client->socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    shutdown(client->socket, SHUT_RDWR);
    ergo_client_set(clients, client, ERGO_CLIENT_DISMISSED);
    ergo_metrics_record(clients->metrics, ERGO_METRIC_DISMISSED, reason, 1);
}

ergo_client *ergo_client_arrive(ergo_clients *clients, struct MHD_Connection *connection)
{
    const int socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    const struct sockaddr *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    clients->arrivals++;
    ergo_client *client = calloc(1, sizeof *client);
    if (!client) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    client->socket = socket;
    if (peer->sa_family == AF_INET6)
        inet_ntop(AF_INET6, &((const struct sockaddr_in6 *)peer)->sin6_addr, client->address,
                  sizeof client->address);
    else
        inet_ntop(AF_INET, &((const struct sockaddr_in *)peer)->sin_addr, client->address,
                  sizeof client->address);
    enter(clients, client, ERGO_CLIENT_ASKING);
    if (++clients->open > clients->limit)
        dismiss(clients, TAILQ_FIRST(&clients->line), for_room);
    return client;
}

void ergo_client_depart(ergo_clients *clients, ergo_client *client)
{
    if (client)
        ergo_client_set(clients, client, ERGO_CLIENT_DISMISSED);
    free(client);
}

bool ergo_clients_have_room(const ergo_clients *clients)
{
    return clients->waiting < clients->limit - clients->limit / 8;
}

/* A client is slow once it has kept the server waiting for this long. */
static double slow_seconds(const ergo_clients *clients)
{
    return clients->timeout / 10;
}

double ergo_clients_sweep_seconds(const ergo_clients *clients)
{
    return ERGO_MIN(slow_seconds(clients), 1.0);
}

/* A large reply may take any time to read, if it keeps moving: libmicrohttpd's timeout sees to
 * that. One slow client is always left, so that the largest reply can be read at any pace. */
void ergo_clients_sweep(ergo_clients *clients)
{
    const double now = ergo_now(), slow_since = now - slow_seconds(clients);
    size_t held = 0;
    for (const ergo_client *it = TAILQ_FIRST(&clients->line); it && it->since < slow_since;
         it = TAILQ_NEXT(it, place))
        held += it->held;
    for (ergo_client *it = TAILQ_FIRST(&clients->line), *next; it && it->since < slow_since;
         it = next) {
        next = TAILQ_NEXT(it, place);
        const bool late = it->state != ERGO_CLIENT_READING && now - it->since > clients->timeout;
        if (late || (it->held && held > clients->slow_bytes && held > it->held)) {
            held -= it->held;
            dismiss(clients, it, late ? for_time : for_memory);
        }
    }
}
