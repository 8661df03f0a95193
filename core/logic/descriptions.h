/* A noun phrase that has a noun or a quantifier, taken apart; and the individual that it names. */
#ifndef ERGO_LOGIC_DESCRIPTIONS_H
#define ERGO_LOGIC_DESCRIPTIONS_H

#include "core/logic/nominals.h"

typedef struct {
    const ergo_chart_phrase *whole, *determiner;
    ergo_nominal nominal;
} ergo_description;

/* This reads its owner, if it has one. */
ergo_description ergo_description_of(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     ergo_setting setting);

bool ergo_is_name(const ergo_description *np);
bool ergo_is_definite(const ergo_description *np);

/* An individual, new or met before. What a new one's words say of it is taken as so. NULL if the
 * sentence has failed. */
ergo_referent *ergo_individual_of(ergo_reader *reader, const ergo_description *np,
                                  ergo_setting setting, bool is_new);

#endif
