/* The features that look past an action: where its role leads, what could be read from there, and
 * the words that call for it. */
#ifndef ERGO_POLICY_FEATURE_LOOKAHEAD_H
#define ERGO_POLICY_FEATURE_LOOKAHEAD_H

#include "core/policy/features.h"

void ergo_add_lookahead_features(const ergo_question *question, const ergo_state *state,
                                 const ergo_action *action, ergo_features *out);

#endif
