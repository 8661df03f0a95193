/* The verifier. The policy's own encoder reads the question beside a reading of it,
 *
 *     [CLS] question [SEP] its tree as a phrase : one of its answers [SEP]
 *
 * with the words that the two have in common marked, and a small head says whether it is right. A
 * query is read as its plan is, with no answer. */
#ifndef ERGO_POLICY_VERIFIER_H
#define ERGO_POLICY_VERIFIER_H

#include "core/nn/reader.h"
#include "core/policy/policy.h"

/* Lay out the question beside as many of the readings as fit one pass, and at least the first. The
 * job has no room yet for its states. */
ergo_status ergo_verifier_prepare(const ergo_tokenizer *tokenizer, ergo_arena *arena,
                                  const ergo_question *question,
                                  const ergo_subgraph *const *readings, size_t count,
                                  ergo_encoder_job *out, ergo_error *err);

/* After that pass: the log-odds that reading `index` is right. */
float ergo_verifier_logit(const ergo_policy *policy, ergo_arena *arena,
                          const ergo_question *question, const ergo_encoder_job *job, size_t index);

#endif
