#include "server/service/sqlite_memory.h"

#include <malloc.h>
#include <sqlite3.h>
#include <string.h>

#include "core/base/error.h"
#include "core/base/memory.h"

static void *allocate(int bytes)
{
    return ergo_allocate((size_t)bytes);
}

static int size_of(void *memory)
{
    return (int)malloc_usable_size(memory);
}

static void *resize(void *old, int bytes)
{
    void *memory = allocate(bytes);
    if (memory) {
        memcpy(memory, old, (size_t)ERGO_MIN(size_of(old), bytes));
        ergo_release(old);
    }
    return memory;
}

static int round_up(int bytes)
{
    return (bytes + 7) & ~7;
}

static int start(void *unused)
{
    (void)unused;
    return SQLITE_OK;
}

void ergo_charge_sqlite(void)
{
    const sqlite3_mem_methods methods = {.xMalloc = allocate,
                                         .xFree = ergo_release,
                                         .xRealloc = resize,
                                         .xSize = size_of,
                                         .xRoundup = round_up,
                                         .xInit = start};
    sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* It would allocate under one lock. */
}
