/* Files that are built into the program. Each ends with a terminator. */
#ifndef ERGO_SERVER_HTTP_ASSETS_H
#define ERGO_SERVER_HTTP_ASSETS_H

extern const char ergo_openapi_yaml[];

/* The file of server/page/ with this name, or Chart.js as "chart.min.js"; else NULL. */
const char *ergo_page_file(const char *name, const char **content_type);

#endif
