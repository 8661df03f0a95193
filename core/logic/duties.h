/* Whether the rules were kept: "Did Tom break the rule?", "Is Ann in breach of the lease?" */
#ifndef ERGO_LOGIC_DUTIES_H
#define ERGO_LOGIC_DUTIES_H

#include "core/logic/reader.h"

/* Remember a premise if it obliges or forbids. `formula` is NULL if the words were not read. */
void ergo_keep_duty(ergo_reader *reader, const ergo_formula *formula, const ergo_lexeme *words,
                    size_t count);

/* For a frame that is about keeping or breaking the rules, that what they oblige was done and what
 * they forbid was not, or the denial of that. NULL for any other frame. */
const ergo_formula *ergo_read_breach(ergo_reader *reader, const ergo_logic_frame *frame);

#endif
