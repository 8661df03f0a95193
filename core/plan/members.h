/* How an operation is written in JSON: its name, and the members that it takes. */
#ifndef ERGO_PLAN_MEMBERS_H
#define ERGO_PLAN_MEMBERS_H

#include "core/plan/operation.h"

enum { ERGO_PLAN_VERSION = 1, ERGO_MAX_MEMBERS = 6 };

typedef enum {
    ERGO_MEMBER_ROWS,  /* An operation: a step's number, a list of values, or {"class"}. */
    ERGO_MEMBER_EXPR,  /* An expression. */
    ERGO_MEMBER_SPECS, /* A list of {"name", "value"}. */
    ERGO_MEMBER_KEYS,  /* A list of {"name", "value", "descending"}. */
    ERGO_MEMBER_NAME,
    ERGO_MEMBER_FLAG,
    ERGO_MEMBER_COUNT, /* A whole number from 1, which is the default. */
} ergo_member_type;

typedef struct {
    const char *name;
    ergo_member_type type;
    size_t offset; /* In an ergo_operation. */
    bool is_required;
} ergo_member;

/* Besides its members, a scan has "class" or "things", and every other operation has "input". */
typedef struct {
    const char *name;
    ergo_member members[ERGO_MAX_MEMBERS + 1]; /* Up to one with no name. */
} ergo_operator_form;

const ergo_operator_form *ergo_operator_form_of(ergo_operator op);

#endif
