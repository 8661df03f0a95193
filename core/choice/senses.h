/* Many connectives are ordinary words too: "since Tuesday", "so far", "asked if". This tells the
 * senses apart. Private to core/choice. */
#ifndef ERGO_CHOICE_SENSES_H
#define ERGO_CHOICE_SENSES_H

#include "core/choice/clauses.h"
#include "core/choice/prose.h"

/* The connective that starts at word `i` and acts as one there, or NULL. `open` is the clause so
 * far, and `in_rule` says that the sentence has had a condition. Sets *length, in words. */
const ergo_connective *ergo_connective_at(const ergo_prose *p, size_t i, const ergo_clause *open,
                                          bool in_rule, size_t *length);

#endif
