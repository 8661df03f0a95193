/* The opening of a puzzle says what its things are, and what its places are called. */
#ifndef ERGO_LOGIC_SCENES_H
#define ERGO_LOGIC_SCENES_H

#include "core/logic/formula.h"
#include "core/logic/sentences.h"

/* If the first sentences set such a scene, reword the others: "on Tuesday", "in seat 2" or "the
 * cat" becomes "second", and "the red book" or "Ann's talk" becomes a name. The first `n_passage`
 * are the passage's. Returns the names of the places, if the scene gives any. */
ergo_strings ergo_scene_apply(ergo_arena *arena, ergo_sentence *const *sentences, size_t count,
                              size_t n_passage);

/* The items in the longest list of the sentence, such as "Ann, Bo and Cy"; or 0. */
size_t ergo_listed_count(const ergo_sentence *text);

#endif
