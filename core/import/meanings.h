/* The relations that say what things are called and what they are, and the names that they state.
 */
#ifndef ERGO_IMPORT_MEANINGS_H
#define ERGO_IMPORT_MEANINGS_H

#include "core/import/builder.h"

void ergo_settle_meanings(ergo_builder *builder);

#endif
