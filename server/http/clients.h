/* The open connections, and the rules that keep slow or idle ones from using the server up.
 *
 * At any time, either the server waits for a client or the client waits for an answer. Those that
 * the server waits for stand in a line, the longest wait first, and are closed from its front when
 * time, connections or memory run out. Those that wait for answers may fill only 7/8 of the
 * connections, so that there is always room for a newcomer, such as a health probe. */
#ifndef ERGO_SERVER_HTTP_CLIENTS_H
#define ERGO_SERVER_HTTP_CLIENTS_H

#include <microhttpd.h>
#include <netinet/in.h>
#include <sys/queue.h>

#include "server/config.h"
#include "server/service/metrics.h"

typedef enum {
    ERGO_CLIENT_ASKING, /* Idle, or sending headers. */
    ERGO_CLIENT_UPLOADING,
    ERGO_CLIENT_WAITING, /* For its answer. */
    ERGO_CLIENT_READING,
    ERGO_CLIENT_DISMISSED, /* Shut down, which libmicrohttpd is yet to notice. */
} ergo_client_state;

typedef struct ergo_client {
    int socket;
    char address[INET6_ADDRSTRLEN];
    ergo_client_state state;
    double since;
    size_t held; /* Bytes of its body or its reply. Its exchange keeps this true. */
    TAILQ_ENTRY(ergo_client) place;
} ergo_client;

typedef struct {
    size_t limit, files, slow_bytes; /* `files` is the most that will be open. */
    double timeout;
    ergo_metrics *metrics;
    size_t open, waiting; /* Neither counts the dismissed. */
    size_t arrivals;
    TAILQ_HEAD(, ergo_client) line;
} ergo_clients;

/* Room past the limit, for newcomers whose places have not yet been vacated. */
enum { ERGO_SPARE_CONNECTIONS = 16 };

/* Settle the limits, raising the one on open files if need be.
 * Errors  ERGO_INVALID: --max-connections is more than the open files allow. */
ergo_status ergo_clients_start(ergo_clients *clients, const ergo_config *config,
                               ergo_metrics *metrics, ergo_error *err);

/* NULL when memory runs out, and then the connection has been shut down. */
ergo_client *ergo_client_arrive(ergo_clients *clients, struct MHD_Connection *connection);
void ergo_client_depart(ergo_clients *clients, ergo_client *client); /* Accepts NULL. */

/* It restarts the client's clock. A client that has been dismissed stays so. */
void ergo_client_set(ergo_clients *clients, ergo_client *client, ergo_client_state state);

/* Whether one more client may wait for an answer. */
bool ergo_clients_have_room(const ergo_clients *clients);

/* Close those that are out of time, and slow ones that hold too much memory. Call it at least
 * every ergo_clients_sweep_seconds(). */
void ergo_clients_sweep(ergo_clients *clients);
double ergo_clients_sweep_seconds(const ergo_clients *clients);

#endif
