/* A database that comes with a request can make SQLite sort or join at any size. */
#ifndef ERGO_SERVER_SERVICE_SQLITE_MEMORY_H
#define ERGO_SERVER_SERVICE_SQLITE_MEMORY_H

/* Have SQLite's memory charged to accounts. Call it before there are threads. */
void ergo_charge_sqlite(void);

#endif
