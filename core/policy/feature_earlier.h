/* The features that only a follow-up has. */
#ifndef ERGO_POLICY_FEATURE_EARLIER_H
#define ERGO_POLICY_FEATURE_EARLIER_H

#include "core/policy/features.h"

void ergo_add_earlier_features(const ergo_situation *situation, const ergo_action *action,
                               ergo_features *out);

#endif
