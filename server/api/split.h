#ifndef ERGO_SERVER_API_SPLIT_H
#define ERGO_SERVER_API_SPLIT_H

#include <jansson.h>

#include "core/base/arena.h"

/* A printed question as a multiple-choice request. Errors are those of ergo_exam_split(). */
ergo_status ergo_split_json(ergo_arena *arena, const char *text, json_t **out, ergo_error *err);

#endif
