/* The explicit connectives that split a text into logical units (Logiformer, section 3.2.1). */
#ifndef ERGO_ENGLISH_CONNECTIVES_H
#define ERGO_ENGLISH_CONNECTIVES_H

#include "core/english/words.h"

/* What a connective says about its own clause, C, and the main clause, M. */
typedef enum {
    ERGO_LINK_NONE,       /* It only separates them. */
    ERGO_LINK_SUFFICIENT, /* M if C */
    ERGO_LINK_NECESSARY,  /* M only if C */
    ERGO_LINK_UNLESS,     /* M unless C */
    ERGO_LINK_CAUSE,      /* M because C */
    ERGO_LINK_EQUIVALENT, /* M if and only if C */
} ergo_link_kind;

/* Many connectives are ordinary words too, so each says where it counts as one. */
typedef enum {
    ERGO_ANYWHERE,
    ERGO_OPENING,       /* At the start of a clause only. */
    ERGO_BEFORE_CLAUSE, /* When a subject and a verb seem to follow. */
} ergo_placement;

typedef struct {
    const char *text;
    ergo_placement placement;
    ergo_link_kind kind;
    bool looks_back; /* C is what came before it, and M follows: "therefore", "otherwise". */
} ergo_connective;

/* The longest connective spelled by the first of `count` words, or NULL. Sets *length. */
const ergo_connective *ergo_connective_match(const ergo_word *words, size_t count, size_t *length);

/* The connective with this text, which must exist. */
const ergo_connective *ergo_connective_named(const char *text);

const char *ergo_link_kind_name(ergo_link_kind kind);

#endif
