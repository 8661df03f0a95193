#ifndef ERGO_SERVER_HTTP_RESPONSE_H
#define ERGO_SERVER_HTTP_RESPONSE_H

#include "server/http/record.h"

/* Give `reply` its headers, end its record, and queue it. Takes its body over. */
enum MHD_Result ergo_respond(const ergo_server *server, struct MHD_Connection *connection,
                             ergo_request_record *record, ergo_reply reply);

#endif
