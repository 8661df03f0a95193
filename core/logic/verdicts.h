/* Whether each claim follows from a passage, with the reason. */
#ifndef ERGO_LOGIC_VERDICTS_H
#define ERGO_LOGIC_VERDICTS_H

#include "core/logic/passage.h"
#include "core/logic/proof.h"
#include "core/logic/steps.h"

typedef struct {
    ergo_world world; /* It starts with three assertions a claim: what is given, it, its denial. */
    ergo_solver solver;
    const ergo_passage *passage;
    ergo_u32s sure, generous; /* The assertions of each reading. */
    bool inconsistent;        /* The premises contradict each other. */
    bool ready;               /* Claims can be judged. */
    bool loose_facts;
    ergo_proof_steps parties; /* Who is who, as ergo_world_identify_parties() found. */
} ergo_judge;

/* Ground the passage and start the solver. Each claim is then unread if the passage is too large,
 * contradicts itself, or may have an exception. Release the judge with ergo_judge_close(). */
ergo_status ergo_judge_open(ergo_judge *judge, ergo_arena *arena, ergo_passage *passage,
                            const atomic_bool *cancelled, ergo_error *err);
void ergo_judge_close(ergo_judge *judge);

/* With vague words taken to the letter, and as they may be meant. Both are unread if the prover
 * cannot tell. */
typedef struct {
    ergo_verdict letter, meant;
} ergo_verdicts;

ergo_verdicts ergo_judge_claim(ergo_judge *judge, size_t claim);

/* Add the reason for a verdict to `proof`. `text` is the claim's own words. */
void ergo_judge_explain(ergo_judge *judge, size_t claim, ergo_verdict verdict, const char *text,
                        ergo_proof *proof);

#endif
