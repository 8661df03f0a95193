/* Clauses and their conditions. */
#ifndef ERGO_LOGIC_CLAUSES_H
#define ERGO_LOGIC_CLAUSES_H

#include "core/logic/reader.h"

ergo_phrase_reader ergo_read_clause;

#endif
