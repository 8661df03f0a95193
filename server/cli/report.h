/* The report of `ergo eval`, as JSON and as text. */
#ifndef ERGO_SERVER_CLI_REPORT_H
#define ERGO_SERVER_CLI_REPORT_H

#include "core/base/arena.h"
#include "server/cli/score.h"

typedef enum { ERGO_CHOICE_ROW, ERGO_GRAPH_ROW, ERGO_ROW_TYPES } ergo_row_type;

typedef struct {
    const char *kind;   /* The row's own, or "". */
    const char *status; /* The reply's, or "refused". */
    ergo_score score;
    double seconds;
    double confidence;
    bool has_answers; /* The row expects some. */
    bool proved;
} ergo_mark;

typedef ERGO_VEC(ergo_mark) ergo_marks;

/* The figures for each type of row that has marks. Reorders the marks. NULL without memory. */
json_t *ergo_report_json(ergo_marks marks[ERGO_ROW_TYPES]);

/* What went wrong with one row. */
json_t *ergo_miss_json(ergo_row_type type, size_t line, const json_t *row, const json_t *reply,
                       const ergo_mark *mark);

/* Print a report, after the misses in its "errors" if it has any. */
void ergo_report_print(const json_t *report);

#endif
