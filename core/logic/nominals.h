/* A noun with its modifiers, as a description of something. */
#ifndef ERGO_LOGIC_NOMINALS_H
#define ERGO_LOGIC_NOMINALS_H

#include "core/logic/reader.h"

enum { ERGO_MAX_MODIFIERS = 8 };

typedef struct {
    const ergo_chart_phrase *phrase, *head; /* NULL for "anyone" and the like. */
    const ergo_chart_phrase *modifiers[ERGO_MAX_MODIFIERS], *posts[ERGO_MAX_MODIFIERS];
    size_t n_modifiers, n_posts;
    const ergo_chart_phrase *of; /* "the club", of "member of the club". */
    ergo_referent *owner;
} ergo_nominal;

ergo_nominal ergo_nominal_of(ergo_reader *reader, const ergo_chart_phrase *nbar);

/* A referent with the nominal's words. Its sort and description are left to the caller. */
ergo_referent ergo_nominal_draft(ergo_reader *reader, const ergo_nominal *nominal,
                                 const ergo_chart_phrase *whole);

/* What the nominal says of `referent`. */
const ergo_formula *ergo_nominal_describe(ergo_reader *reader, const ergo_nominal *nominal,
                                          ergo_referent *referent, ergo_setting setting);

/* Add the lemmas of the words that carry meaning. */
void ergo_add_content(ergo_reader *reader, const ergo_chart_phrase *phrase, ergo_referent *draft);

/* A kind that stands for a phrase's very words, such as "to leave early". `subject`, which may be
 * NULL, is that of the clause. */
ergo_referent *ergo_opaque_referent(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                    ergo_referent *subject);

/* An adjective or a noun said of something, with "non-" read as a denial. */
const ergo_formula *ergo_property(ergo_reader *reader, ergo_logic_frame frame);

/* That the setting's subject is a member of the committee, or of some other `body`. */
const ergo_formula *ergo_is_member(ergo_reader *reader, const char *body, ergo_setting setting);

#endif
