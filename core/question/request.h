/* A question as it is sent: its text, and the meanings that the sender gives to its names. */
#ifndef ERGO_QUESTION_REQUEST_H
#define ERGO_QUESTION_REQUEST_H

#include "core/store/value.h"

enum { ERGO_MAX_QUESTION_TOKENS = 128, ERGO_MAX_PINS = 16 };

/* These words of the question name the thing with this id. */
typedef struct {
    const char *text, *id;
} ergo_pin;

typedef struct {
    const char *question;
    const ergo_pin *pins;
    size_t n_pins;
    ergo_value today; /* A day. Anything else stands for the present day in UTC. */
    const struct ergo_earlier *earlier; /* What it may follow up, or NULL. */
    bool links_kindred; /* Only a policy that was trained on such mentions may see them. */
} ergo_question_request;

/* question.h defines these. */
typedef struct ergo_question ergo_question;
typedef struct ergo_showing ergo_showing;

#endif
