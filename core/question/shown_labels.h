/* The relations and classes that the encoder reads beside the question. */
#ifndef ERGO_QUESTION_SHOWN_LABELS_H
#define ERGO_QUESTION_SHOWN_LABELS_H

#include "core/question/question.h"

/* Set `relations` and `classes`. It needs the mentions. */
void ergo_choose_labels(ergo_arena *arena, ergo_question *question, const ergo_showing *showing);

/* Forget the values that only the hidden relations have, as if the graph lacked them too. */
void ergo_hide_values(ergo_question *question, const ergo_showing *showing);

#endif
