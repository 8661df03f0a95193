/* The forward passes, for the parity tests and the benchmark. Replies are those of bind.h.
 * Models, devices and runners are made with their own headers' calls. */
#ifndef ERGO_BIND_ENGINE_H
#define ERGO_BIND_ENGINE_H

#include "core/choice/choice.h"
#include "core/nn/reader.h"

/* Answer an array of {"context", "question", "options"} rows as one batch; a long passage is cut.
 * Gives, for each row and option, {"logit", "gate", "logical", "syntax", "question"}. */
char *ergo_bind_choose(const ergo_choice_model *model, ergo_choice_runner *runner,
                       const char *rows);

#endif
