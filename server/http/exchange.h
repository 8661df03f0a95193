/* An exchange is one HTTP request and its reply: the body is gathered, handed to a call, and the
 * connection suspended until the call ends, its deadline passes or the client leaves. */
#ifndef ERGO_SERVER_HTTP_EXCHANGE_H
#define ERGO_SERVER_HTTP_EXCHANGE_H

#include "server/http/server.h"

/* libmicrohttpd's access handler and completion callback. `context` is the server. */
enum MHD_Result ergo_exchange_handle(void *context, struct MHD_Connection *connection,
                                     const char *path, const char *method, const char *version,
                                     const char *upload, size_t *upload_size, void **state);
void ergo_exchange_complete(void *context, struct MHD_Connection *connection, void **state,
                            enum MHD_RequestTerminationCode code);

/* Resume the exchanges whose calls have ended. */
void ergo_exchanges_collect(ergo_server *server);

/* Refuse every exchange that has no reply yet, so that none stays suspended. */
void ergo_exchanges_refuse(ergo_server *server);

#endif
