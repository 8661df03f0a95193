/* A policy learns from small tables. So that a question reads the same however many rows there are,
 * it sees a packed table as it would a sample of it. */
#ifndef ERGO_POLICY_LARGE_TABLES_H
#define ERGO_POLICY_LARGE_TABLES_H

#include <math.h>

#include "core/store/store.h"

enum { ERGO_ROWS_SEEN = 1000 };

/* A relation's different objects for each of its triples. */
static inline double ergo_variety_seen(const ergo_relation *relation)
{
    const double objects = (double)relation->holders[1];
    if (!relation->packed || relation->triples <= ERGO_ROWS_SEEN || !relation->holders[1])
        return (double)((float)objects / (float)ERGO_MAX(relation->triples, 1));
    return objects * -expm1(-ERGO_ROWS_SEEN / objects) / ERGO_ROWS_SEEN;
}

#endif
