/* "all", "some", "no" and their kin, with "other" and "except". */
#ifndef ERGO_LOGIC_QUANTIFIERS_H
#define ERGO_LOGIC_QUANTIFIERS_H

#include "core/logic/nominals.h"

typedef enum {
    ERGO_GENERIC,     /* "members", and "a member" in a rule. */
    ERGO_SOME_OR_ALL, /* "covers kettles made in 2021": some of them, and perhaps all. */
    ERGO_ONE,         /* "a member": one, or perhaps any. */
    ERGO_OWNER,       /* "a member's" */
    ERGO_ANY,
    ERGO_EVERY,
    ERGO_NOT_EVERY,
    ERGO_AT_LEAST_ONE,
    ERGO_NO,
} ergo_quantity_word;

/* `determiner` may be NULL. */
ergo_quantity_word ergo_quantity_word_of(const ergo_chart_phrase *determiner);

typedef struct {
    ergo_quantity_word how;
    const ergo_chart_phrase *whole, *determiner;
    const ergo_nominal *nominal;
    bool subject;
} ergo_quantifier;

const ergo_formula *ergo_quantify(ergo_reader *reader, const ergo_quantifier *quantifier,
                                  ergo_setting setting, ergo_scope scope);

/* "One of the keyholders", after "the building's keyholders", is one of those. Returns what they
 * are said to be, of `referent`; or NULL if the phrase takes up no earlier class. */
const ergo_formula *ergo_known_class(ergo_reader *reader, const ergo_nominal *nominal,
                                     const ergo_chart_phrase *whole, ergo_referent *referent);

/* That none of the rules just before applies to `subject`, which is NULL if they have no variable.
 * `otherwise`, if not NULL, is what then holds: where the last rule was about that too, rules about
 * something else are left out. The sentence fails if there are none. */
const ergo_formula *ergo_no_earlier_case(ergo_reader *reader, ergo_referent *subject,
                                         const ergo_formula *otherwise);

/* The head of a formula's first frame, or "". */
const char *ergo_outcome_of(const ergo_formula *formula);

/* Bind the statement's hoisted variables. */
const ergo_formula *ergo_close_statement(ergo_reader *reader, const ergo_formula *body);

/* "other parcels", and "lighter parcels" after a rule for those over a weight. */
bool ergo_means_the_rest(const ergo_reader *reader, const ergo_nominal *nominal);

#endif
