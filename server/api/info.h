/* What a loaded service holds, as JSON. It is quick enough for the event loop. */
#ifndef ERGO_SERVER_API_INFO_H
#define ERGO_SERVER_API_INFO_H

#include <jansson.h>

#include "server/service/service.h"

json_t *ergo_info_json(const ergo_service *service); /* GET /v1/info */

#endif
