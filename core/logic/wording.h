/* Formulas and propositions, written for people. */
#ifndef ERGO_LOGIC_WORDING_H
#define ERGO_LOGIC_WORDING_H

#include "core/logic/world.h"

/* "∀x (member(x) ∧ pay(x) → may vote(x))". Vague words are shown as taken to the letter. */
const char *ergo_formula_text(ergo_arena *arena, const ergo_formula *formula);

/* The thing's phrase, or the letter that stands for it. */
const char *ergo_thing_text(const ergo_world *world, uint32_t thing);

/* "Lena has not paid", with no capital added and no full stop. */
const char *ergo_proposition_text(const ergo_world *world, uint32_t proposition, bool denied);

#endif
