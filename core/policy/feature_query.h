/* The features of the actions that fill in a query over tables. */
#ifndef ERGO_POLICY_FEATURE_QUERY_H
#define ERGO_POLICY_FEATURE_QUERY_H

#include "core/policy/features.h"

void ergo_add_query_features(const ergo_situation *situation, const ergo_action *action,
                             ergo_features *out);

#endif
