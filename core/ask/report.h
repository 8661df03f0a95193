/* A plan that has been run, as the caller sees it: ordered steps, each with answers and evidence.
 */
#ifndef ERGO_ASK_REPORT_H
#define ERGO_ASK_REPORT_H

#include "core/ask/inference.h"
#include "core/ask/result.h"

/* A parse with only its steps. `inference` may be NULL. */
ergo_parse ergo_report_steps(ergo_run *run, const ergo_plan *plan, const ergo_inference *inference);

/* Up to `count` of the operation's rows and then its guesses, from `offset` on. One row with
 * nothing in it, such as the sum of no values, is no answer. */
ergo_page ergo_report_page(ergo_run *run, const ergo_operation *operation,
                           const ergo_guesses *guesses, size_t offset, size_t count);

/* Its rows; but none for a lone row with no value, such as the sum of nothing. */
size_t ergo_count_answers(const ergo_run *run, const ergo_operation *operation,
                          const ergo_rows *rows);

#endif
