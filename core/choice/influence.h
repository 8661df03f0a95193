/* A unit's influence: how far an option's probability falls when the unit is deleted.
 *
 * Only the unit's own text goes. Its connective stays, so that a rule is broken and not turned
 * into an assertion, and so that a caller can repeat the experiment from the unit's offsets. */
#ifndef ERGO_CHOICE_INFLUENCE_H
#define ERGO_CHOICE_INFLUENCE_H

#include "core/choice/choice.h"

enum { ERGO_MAX_INFLUENCE_UNITS = 64 };

typedef struct {
    const ergo_choice_request *request;
    const ergo_choice_job *whole;
    size_t n_units, n_done;
    float (*falls)[ERGO_MAX_OPTIONS]; /* [n_units] For each option. */
    ergo_choice_job job;              /* The question without unit `n_done`. */
    ergo_arena scratch;               /* Of that job alone. */
} ergo_influence;

/* Begin for a prepared job. Then, once it has run, and while n_done < n_units:
 * ergo_influence_prepare(), run `job`, ergo_influence_record().
 *
 * Errors     ERGO_TOO_LONG: the passage has too many units.
 * Ownership  `request` and `whole` are borrowed. *out lives in `arena`; before that is freed, call
 *            ergo_influence_end(), which accepts NULL. */
ergo_status ergo_influence_begin(ergo_arena *arena, const ergo_choice_request *request,
                                 const ergo_choice_job *whole, ergo_influence **out,
                                 ergo_error *err);

ergo_status ergo_influence_prepare(const ergo_choice_model *model, ergo_influence *influence,
                                   ergo_error *err);

void ergo_influence_record(ergo_influence *influence);

void ergo_influence_end(ergo_influence *influence);

#endif
