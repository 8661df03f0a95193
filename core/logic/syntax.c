/* A rule's cost says how unwilling we are to use it. Of two readings the cheaper is taken, so the
 * costs settle where a phrase attaches: "of" to the noun, other prepositions to the verb, and
 * "and" as low as it can. */
#include "core/logic/syntax.h"

/* clang-format off */
#define K(c) {.category = ERGO_##c}                                  /* A part. */
#define KF(c, f) {.category = ERGO_##c, .form = (f)}                 /* A part of some form. */
#define KN(c, n) {.category = ERGO_##c, .slot = (n)}                 /* The n-th part. */
#define KFN(c, f, n) {.category = ERGO_##c, .form = (f), .slot = (n)}
#define H(c) {.category = ERGO_##c, .head = true}                    /* A head. */
#define HF(c, f) {.category = ERGO_##c, .form = (f), .head = true}
#define W(c) {.class = ERGO_WORD_##c + 1}                            /* A phrase of a class. */
#define KW(c) {.category = ERGO_LISTED, .class = ERGO_WORD_##c + 1}  /* The same, as a part. */
#define KWN(c, n) {.category = ERGO_LISTED, .class = ERGO_WORD_##c + 1, .slot = (n)}
#define OW(c) {.class = ERGO_WORD_##c + 1, .optional = true}
#define L(w) {.word = (w)}                                           /* A word. */
#define OL(w) {.word = (w), .optional = true}
#define COMMA OL(",")
#define RULE(c, builds, cost, form, ...) {ERGO_##c, ERGO_##builds, cost, form, {__VA_ARGS__}}

enum {
    ONE = ERGO_FORM_SINGULAR, MANY = ERGO_FORM_PLURAL, FINITE = ERGO_FORM_FINITE,
    BASE = ERGO_FORM_BASE, ED = ERGO_FORM_PARTICIPLE, ING = ERGO_FORM_ING,
    PASSIVE = ERGO_FORM_PASSIVE, ACTIVE = FINITE | BASE | ED | ING,
    JOINED = ERGO_FORM_JOINED, AND = ERGO_FORM_AND, OR = ERGO_FORM_OR,
};

/* "and", "or", lists, "either", "both" and "neither", for one category. */
#define COORDINATION(c, part, cost, form)                                                    \
    RULE(c, JOIN_AND, cost, form, part, COMMA, W(AND), part),                                \
    RULE(c, JOIN_OR, cost, form, part, COMMA, L("or"), part),                                \
    RULE(c, JOIN_NOR, cost, form, L("neither"), part, COMMA, L("nor"), part),                \
    RULE(c, JOIN_COMMA, (cost) + 1, form, part, L(","), HF(c, JOINED)),                      \
    RULE(c, JOIN_EITHER, 0, 0, L("either"), HF(c, OR))    ,                                  \
    RULE(c, JOIN_ONE, 0, 0, L("either"), HF(c, OR), COMMA, W(NOT_BOTH)),                     \
    RULE(c, JOIN_BOTH, 0, 0, L("either"), HF(c, OR), COMMA, W(OR_BOTH)),                     \
    RULE(c, JOIN_BOTH, 0, 0, L("both"), HF(c, AND))   ,                                      \
    RULE(c, JOIN_BOTH, 0, 0, HF(c, OR), COMMA, W(OR_BOTH))    ,                              \
    RULE(c, JOIN_ONE, 0, 0, HF(c, OR), COMMA, W(NOT_BOTH))

/* A condition after or before its main part. */
#define CONDITIONAL(class)                                                                   \
    RULE(RULE, class, 1, 0, K(CLAUSES), COMMA, W(class), K(CONDITION)),                      \
    RULE(RULE, class, 7, 0, K(RULE), COMMA, W(class), K(CONDITION)),                         \
    RULE(RULE, class, 0, 0, W(class), KN(CONDITION, 2), L(","), OL("then"), KN(RULE, 1)),    \
    RULE(RULE, class, 0, 0, W(class), KN(CONDITION, 2), L("then"), KN(RULE, 1)),             \
    RULE(RULE, class, 5, 0, W(class), KN(CLAUSES, 2), KN(CLAUSE, 1))

const ergo_syntax_rule ergo_syntax_rules[] = {
    /* Nominals. */
    RULE(NOMINAL, SAME, 0, 0, H(N)),
    RULE(NOMINAL, PAIR, 0, 0, K(MODIFIER), H(NOMINAL)),
    RULE(NOMINAL, PAIR, -1, ONE, KN(LABELLED, 2), KN(LABEL, 1)),
    RULE(NOMINAL, PAIR, 4, ONE, KFN(N, ONE, 2), KN(LABEL, 1)),
    RULE(NOMINAL, PAIR, 0, ONE, KFN(N, ONE, 2), KN(LETTER, 1)),
    RULE(ADJECTIVES, PAIR, 1, 0, K(ADJ), COMMA, OL("and"), K(ADJ)),
    RULE(ADJECTIVES, PAIR, 1, 0, K(ADJ), L(","), K(ADJECTIVES)),
    RULE(MODIFIER, SAME, 2, 0, K(ADJECTIVES)),
    RULE(MODIFIER, SAME, 1, 0, K(ADJ)),
    RULE(MODIFIER, SAME, 3, 0, KF(N, ONE)),
    RULE(MODIFIER, SAME, 7, 0, KF(N, MANY)),
    RULE(MODIFIER, SAME, 4, 0, KF(V, ED | ING)),
    RULE(MODIFIER, SAME, 2, 0, K(MEASURE)),
    RULE(MEASURE, PAIR, 2, 0, KF(NUMBER, MANY), KF(N, ONE), OW(AFTER_AMOUNT)),
    RULE(MODIFIER, SAME, 3, 0, K(NTH)),
    RULE(MODIFIER, SAME, 5, 0, K(NUMBER)),
    RULE(NBAR, SAME, 0, 0, H(NOMINAL)),
    RULE(NBAR, PAIR, 0, 0, H(NBAR), K(POST)),
    RULE(NBAR, PAIR, 1, 0, H(NBAR), W(RELATIVE), HF(VP, FINITE)),
    RULE(POST, PAIR, 0, 0, KW(OF), K(NP)),
    RULE(POST, SAME, 3, 0, K(PP)),
    RULE(POST, SAME, 3, 0, K(AMOUNT)),
    RULE(POST, COMPLETED, 3, 0, K(PP), K(AMOUNT)),
    RULE(POST, ELLIPTIC, 4, 0, KF(VC, PASSIVE | ING)),
    RULE(POST, SAME, 6, 0, K(AP)),
    RULE(POST, SAME, 4, 0, K(ORDER)),
    RULE(POST, DENY, 2, 0, L("not"), K(POST)),
    RULE(POST, POST_WHOSE, 1, 0, L("whose"), H(NOMINAL), HF(VP, FINITE)),
    RULE(POST, POST_GAP, 4, 0, W(RELATIVE), H(NP), HF(VP, FINITE)),
    RULE(POST, JOIN_AND, 3, 0, K(POST), W(AND), K(POST)),
    RULE(POST, JOIN_OR, 3, 0, K(POST), L("or"), K(POST)),
    RULE(POST, SAME, 3, 0, W(RELATIVE), KF(VP, FINITE)),

    /* Noun phrases. */
    RULE(NP, NP_BARE, 1, 0, H(NBAR)),
    RULE(NP, NP_DETERMINED, 0, 0, KW(DEFINITE), H(NBAR)),
    RULE(NP, NP_DETERMINED, 0, 0, KW(POSSESSIVE), H(NBAR)),
    RULE(NP, NP_DETERMINED, 0, ONE, KW(INDEFINITE), KF(NBAR, ONE)),
    RULE(NP, NP_DETERMINED, 0, ONE, KW(ONE_OF), KF(NBAR, MANY)),
    RULE(NP, NP_DETERMINED, 1, MANY, KW(BOTH_OF), KF(NBAR, MANY)),
    RULE(QUANTIFIED, NP_DETERMINED, 0, 0, KW(QUANTIFIER), H(NBAR)),
    RULE(QUANTIFIED, NP_DETERMINED, 0, FINITE, KW(QUANTIFIER), OL("of"), OW(DEFINITE_OR_OURS), KF(NBAR, MANY)),
    RULE(QUANTIFIED, NP_DETERMINED, 1, FINITE, KW(QUANTIFIER), L("of"), W(DEFINITE_OR_OURS), K(NBAR)),
    RULE(NP, NP_OWNED, 1, 0, K(NP), L("'s"), H(NBAR)),
    RULE(QUANTIFIED, NP_OWNED, -1, FINITE, KWN(QUANTIFIER, 3), L("of"), KN(NP, 1), L("'s"), KN(NBAR, 2)),
    RULE(NP, NP_OWNED, -1, ONE, KWN(ONE, 3), L("of"), KN(NP, 1), L("'s"), KN(NBAR, 2)),
    RULE(NP, NP_OWNED, 6, FINITE, KF(NP, ONE), L("'s")),
    RULE(NP, JOIN_SOME, -2, FINITE, W(SOME_OF), KF(NP, JOINED)),
    RULE(NP, JOIN_ONE, -2, FINITE, W(JUST_ONE_OF), KF(NP, JOINED)),
    RULE(NP, NP_PRONOUN, 0, ONE, KW(ONE_PERSON)),
    RULE(NP, NP_PRONOUN, 0, ONE, KW(ONE_THING)),
    RULE(NP, NP_PRONOUN, 0, MANY, KW(THEY)),
    RULE(NP, NP_PRONOUN, 0, MANY, KW(SPEAKER)),
    RULE(NP, NP_PRONOUN, 0, MANY, KW(YOU)),
    RULE(QUANTIFIED, NP_WHOEVER, 1, FINITE, KW(WHOEVER)),
    RULE(QUANTIFIED, NP_WHOEVER, 0, FINITE, KW(WHOEVER), K(POST)),
    RULE(QUANTIFIED, NP_WHOEVER, 0, FINITE, KW(WHOEVER_ALONE), KF(VP, FINITE)),
    RULE(NP, NP_ASIDE, 2, 0, H(NP), L(","), W(RELATIVE), HF(VP, FINITE), COMMA),
    RULE(NP, NP_ASIDE, 7, 0, HF(NP, ONE), L(","), KF(NP, ONE), L(",")),
    RULE(NP, NP_ASIDE, 4, 0, HF(NP, ONE), L(","), K(AMOUNT), L(",")),
    RULE(NP, SAME, 0, 0, H(QUANTIFIED)),
    RULE(NP, NP_EXCEPT, 1, 0, H(QUANTIFIED), COMMA, W(EXCEPT), K(NP), COMMA),
    RULE(NP, NP_EXCEPT, 2, 0, HF(NP, MANY), L(","), W(EXCEPT), K(NP), L(",")),
    RULE(NP, NP_ONLY, 1, 0, L("only"), H(NP)),
    COORDINATION(NP, K(NP), 3, FINITE),
    RULE(PP, PAIR, 0, 0, KW(PREPOSITION), K(NP)),
    RULE(PP, PAIR, 3, 0, KW(PREPOSITION), KF(VC, ING)),
    RULE(PP, PAIR, 2, 0, KW(BEFORE_OR_AFTER), W(THIRD_PERSON), KF(VP, FINITE)),
    RULE(PP, JOIN_AND, 2, 0, K(PP), W(AND), K(PP)),
    RULE(PP, JOIN_OR, 2, 0, K(PP), L("or"), K(PP)),
    RULE(PP, JOIN_EITHER, 0, 0, L("either"), KF(PP, OR)),

    /* Amounts. */
    RULE(QUANTITY, PAIR, 1, 0, K(NUMBER), OW(AFTER_AMOUNT)),
    RULE(QUANTITY, PAIR, 0, 0, H(NUMBER), H(NOMINAL), OW(AFTER_AMOUNT)),
    RULE(QUANTITY, PAIR, 8, 0, K(NUMBER), K(NOMINAL), OW(AFTER_AMOUNT)),
    RULE(QUANTITY, PAIR, 1, 0, K(NUMBER), K(N), L("'s"), K(NOMINAL)),
    RULE(QUANTITY, PAIR, 0, 0, K(NUMBER), K(N), L("of"), OL("the"), K(NOMINAL)),
    RULE(QUANTITY, PAIR, 0, 0, K(NUMBER), K(N), L("after"), OL("the"), K(NOMINAL)),
    RULE(QUANTITY, PAIR, 1, 0, K(NUMBER), K(N), L("from"), OL("the"), K(NOMINAL)),
    RULE(AMOUNT, PAIR, 0, 0, KN(QUANTITY, 2)),
    RULE(AMOUNT, PAIR, 0, 0, KW(BOUND), K(QUANTITY)),
    RULE(AMOUNT, PAIR, 0, 0, KN(QUANTITY, 2), KWN(OR_BEYOND, 1)),
    RULE(AMOUNT, PAIR, 0, 0, KFN(NUMBER, FINITE, 2), KWN(OR_BEYOND, 1), KF(NOMINAL, MANY)),
    RULE(AMOUNT, PAIR, 0, 0, KW(BETWEEN), K(QUANTITY), L("and"), K(QUANTITY), OL("inclusive")),
    RULE(AMOUNT, SAME, 0, 0, W(BEFORE_AMOUNT), K(AMOUNT)),

    /* Orders. order.c reads their words. */
    RULE(RELATION, LEAF, 0, 0, W(ORDERED_AS)),
    RULE(RELATION, LEAF, 0, 0, W(IMMEDIATELY), W(ORDERED_AS)),
    RULE(RELATION, LEAF, 0, 0, W(SOMEWHERE), W(ORDERED_AS)),
    RULE(RELATION, LEAF, 0, 0, K(NUMBER), W(PLACE_NOUN), W(ORDERED_AS)),
    RULE(RELATION, LEAF, 0, 0, L("exactly"), K(NUMBER), W(PLACE_NOUN), W(ORDERED_AS)),
    RULE(RELATION, LEAF, 0, 0, W(NEXT_TO)),
    RULE(RELATION, LEAF, 0, 0, W(IMMEDIATELY), W(NEXT_TO)),
    RULE(RELATION, LEAF, 0, 0, K(ER), L("than")),
    RULE(RELATION, LEAF, 0, 0, K(ER), L("in"), L("the"), K(N), L("than")),
    RULE(RELATION, LEAF, 0, 0, L("exactly"), K(NUMBER), L("days"), W(ORDERED_AS)),
    RULE(RELATION, LEAF, 0, 0, W(SOMEWHERE), K(ER), L("than")),
    RULE(RELATION, LEAF, 0, 0, W(MORE_OR_LESS), K(ADJ), L("than")),
    RULE(RELATION, LEAF, 0, 0, W(MORE_OR_LESS), K(ADV), L("than")),
    RULE(RELATION, LEAF, 2, 0, W(MORE_OR_LESS), L("than")),
    RULE(RELATION, LEAF, 3, 0, W(MORE_OR_LESS), K(N), L("than")),
    RULE(RELATION, LEAF, 0, 0, L("a"), K(ER), K(N), L("than")),
    RULE(RELATION, LEAF, 0, 0, L("as"), K(ADJ), L("as")),
    RULE(RANK, LEAF, 1, 0, W(MOST_OR_LEAST)),
    RULE(RANK, LEAF, 0, 0, W(MOST_OR_LEAST), KF(N, MANY)),
    RULE(RANK, LEAF, 1, 0, K(EST), W(RANKED_NOUN)),
    RULE(RANK, LEAF, 0, 0, K(NTH)),
    RULE(RANK, LEAF, 0, 0, K(NTH), W(PLACE_NOUN)),
    RULE(RANK, LEAF, 0, 0, K(NTH), OW(PLACE_NOUN), L("from"), OL("the"), W(POLE)),
    RULE(RANK, LEAF, 0, 0, K(NTH), OL("to"), L("last")),
    RULE(RANK, LEAF, 0, 0, W(PLACE_NOUN), K(NUMBER)),
    RULE(RANK, LEAF, 0, 0, W(AT_POLE), OW(PLACE_NOUN)),
    RULE(RANK, LEAF, 0, 0, W(IN_THE_MIDDLE)),
    RULE(RANK, LEAF, 0, 0, W(AT_AN_END)),
    RULE(RANK, LEAF, 0, 0, K(EST)),
    RULE(RANK, LEAF, 0, 0, K(NTH), K(EST)),
    RULE(RANK, LEAF, 0, 0, W(MOST_OR_LEAST), K(ADJ)),
    RULE(RANK, LEAF, 0, 0, K(NTH), W(MOST_OR_LEAST), K(ADJ)),
    RULE(ORDER, PAIR, -2, 0, K(RELATION), K(NP)),
    RULE(ORDER, PAIR, -2, 0, KW(BETWEEN), K(NP), L("and"), K(NP)),
    RULE(ORDER, PAIR, -2, 0, K(RANK), OW(OF_THEM_ALL)),
    RULE(ORDER, PAIR, -2, 0, L("the"), K(RANK), OW(OF_THEM_ALL)),
    RULE(ORDER, PAIR, -2, 0, L("in"), OL("the"), K(RANK)),
    RULE(ORDER, PAIR, -2, 0, W(BEFORE_SLOT), L("the"), K(SLOT)),
    RULE(SLOT, LEAF, 0, 0, K(NTH), W(SLOT_NOUN)),
    RULE(SLOT, LEAF, 0, 0, L("last"), W(SLOT_NOUN)),
    RULE(ORDER, JOIN_AND, 1, 0, K(ORDER), COMMA, W(AND), K(ORDER)),
    RULE(ORDER, JOIN_OR, 1, 0, K(ORDER), L("or"), OL("else"), K(ORDER)),
    RULE(ORDER, JOIN_NOR, 1, 0, L("neither"), K(ORDER), L("nor"), K(ORDER)),
    RULE(ORDER, JOIN_EITHER, 0, 0, L("either"), KF(ORDER, OR)),

    /* Verbs and their complements. */
    RULE(VO, OBJECTS, 0, 0, H(V)),
    RULE(VO, OBJECTS, 0, 0, HF(V, ACTIVE), K(NP)),
    RULE(VO, OBJECTS, 1, 0, HF(V, ERGO_FORM_TAKES_TWO), K(NP)),
    RULE(VO, OBJECTS, 2, 0, HF(V, ERGO_FORM_TAKES_TWO), K(NP), K(NP)),
    RULE(VO, INFINITIVE, 0, 0, HF(V, ERGO_FORM_TAKES_INFINITIVE), L("to"), KF(VP, BASE)),
    RULE(VO, INFINITIVE, 1, 0, HF(V, ERGO_FORM_TAKES_GERUND), KF(VC, ING)),
    RULE(VO, OBJECTS, 1, 0, HF(V, ACTIVE), KN(NP, 2), KWN(PARTICLE, 4)),
    RULE(VO, OBJECTS, 1, 0, H(V), KWN(PARTICLE, 4)),
    RULE(VO, OBJECTS, 2, 0, HF(V, ACTIVE), KWN(PARTICLE, 4), KN(NP, 2)),
    RULE(VC, SAME, 0, 0, H(VO)),
    RULE(VC, COMPLETED, 0, 0, H(VC), K(COMPLEMENT)),
    RULE(VC, COMPLETED, 2, 0, KFN(ADV, BASE, 2), {.category = ERGO_VC, .head = true, .slot = 1}),
    RULE(COMPLEMENT, SAME, 1, 0, K(PP)),
    RULE(COMPLEMENT, PAIR, 2, 0, KW(OF), K(NP)),
    RULE(COMPLEMENT, SAME, 1, 0, K(ADV)),
    RULE(COMPLEMENT, SAME, 4, 0, K(ADJ)),
    RULE(COMPLEMENT, SAME, 1, 0, K(AMOUNT)),
    RULE(COMPLEMENT, SAME, 1, 0, K(ORDER)),
    RULE(COMPLEMENT, LEAF, 0, 0, W(WHICH_TIME), W(TIME_NOUN)),
    RULE(COMPLEMENT, LEAF, 0, 0, W(AT_ALL_TIMES)),
    RULE(COMPLEMENT, INFINITIVE, 6, 0, L("to"), KF(VP, BASE)),
    RULE(COMPLEMENT, ONLY, 1, 0, L("only"), K(PP)),
    RULE(AP, SAME, 0, 0, K(ADJ)),
    RULE(AP, COMPLETED, 1, 0, KN(ADV, 2), KN(ADJ, 1)),
    RULE(AP, COMPLETED, 0, 0, KWN(INTENSIFIER, 2), KN(ADJ, 1)),
    RULE(AP, COMPLETED, 0, 0, K(AP), K(COMPLEMENT)),
    RULE(PREDICATE, SAME, 0, 0, K(AP)),
    RULE(PREDICATE, SAME, 1, 0, K(NP)),
    RULE(PREDICATE, SAME, 0, 0, KF(VC, PASSIVE)),
    RULE(PREDICATE, SAME, 0, 0, KF(VP, ING)),
    RULE(PREDICATE, SAME, 1, 0, K(PP)),
    RULE(PREDICATE, COMPLETED, 1, 0, K(PP), K(COMPLEMENT)),
    RULE(PREDICATE, SAME, 0, 0, K(AMOUNT)),
    RULE(PREDICATE, SAME, 0, 0, K(ORDER)),
    RULE(PREDICATE, SAME, 3, 0, K(ADV)),
    RULE(PREDICATE, SAME, 2, 0, KW(PARTICLE)),
    RULE(PREDICATE, DENY, 1, 0, W(NOT), K(PREDICATE)),
    RULE(PREDICATE, SAME, 2, 0, W(IDLE_BEFORE_VERB), K(PREDICATE)),
    RULE(PREDICATE, ONLY, 1, 0, L("only"), K(PREDICATE)),
    RULE(PREDICATE, AUXILIARY, -2, 0, KW(MODAL_PHRASE), KF(VP, BASE)),
    RULE(PREDICATE, AUXILIARY, -2, 0, KW(BARRED_FROM), KF(VP, ING)),
    COORDINATION(PREDICATE, K(PREDICATE), 2, 0),

    /* Auxiliaries. */
    RULE(BE, LEAF, 0, ONE, W(BE_ONE)),
    RULE(BE, LEAF, 0, MANY, W(BE_MANY)),
    RULE(BE, LEAF, 0, BASE, L("be")),
    RULE(BE, LEAF, 0, ED, L("been")),
    RULE(BE, LEAF, 0, ING, L("being")),
    RULE(HAVE, LEAF, 0, ONE, L("has")),
    RULE(HAVE, LEAF, 0, MANY | BASE, L("have")),
    RULE(HAVE, LEAF, 0, FINITE, L("had")),
    RULE(DO, LEAF, 0, ONE, L("does")),
    RULE(DO, LEAF, 0, MANY, L("do")),
    RULE(DO, LEAF, 0, FINITE, L("did")),
    RULE(DO, LEAF, 0, FINITE, W(RULE_MODAL)),
    RULE(VP, SAME, 0, 0, H(VC)),
    RULE(VP, AUXILIARY, 0, 0, H(BE), K(PREDICATE)),
    RULE(VP, AUXILIARY, 4, ONE, KF(BE, MANY), K(PREDICATE)), /* "if it were" */
    RULE(VP, AUXILIARY, 0, 0, H(HAVE), KF(VP, ED)),
    RULE(VP, AUXILIARY, 0, 0, H(DO), KF(VP, BASE)),
    RULE(VP, AUXILIARY, -2, ONE, KW(HAS_TO), KF(VP, BASE)),
    RULE(VP, AUXILIARY, -2, MANY | BASE, KW(HAVE_TO), KF(VP, BASE)),
    RULE(VP, DENY, -2, FINITE | BASE | ED, W(FAILS_TO), KF(VP, BASE)),
    RULE(VP, DENY, 0, 0, W(NOT), HF(VP, BASE | ED | ING)),
    RULE(VP, DENY, 0, 0, W(NEVER), HF(VP, FINITE)),
    RULE(VP, ONLY, 1, 0, L("only"), H(VP)),
    RULE(VP, SAME, 2, 0, W(IDLE_BEFORE_VERB), H(VP)),
    RULE(VP, AUXILIARY, 7, 0, HF(BE, FINITE), OW(NOT)),
    RULE(VP, AUXILIARY, 7, 0, HF(HAVE, FINITE), W(NOT)),
    RULE(VP, AUXILIARY, 5, 0, H(DO), OW(NOT)),
    RULE(VP, AUXILIARY, 5, ONE, KW(HAS_TO)),
    RULE(VP, AUXILIARY, 5, MANY | BASE, KW(HAVE_TO)),
    RULE(VP, JOIN_AND, 1, BASE, KF(VP, BASE), COMMA, W(AND), KF(VP, BASE)),
    RULE(VP, JOIN_OR, 1, BASE, KF(VP, BASE), COMMA, L("or"), KF(VP, BASE)),
    COORDINATION(VP, H(VP), 3, 0),
    RULE(VP, JOIN_EITHER, 1, 0, H(UNEVEN_OR)),
    RULE(UNEVEN_OR, JOIN_OR, 3, 0, H(BE_EITHER), COMMA, L("or"), HF(VP, FINITE)),
    RULE(BE_EITHER, AUXILIARY, 0, 0, H(BE), L("either"), K(PREDICATE)),

    /* Clauses. */
    RULE(CLAUSE, SUBJECT, 0, 0, H(NP), HF(VP, FINITE)),
    RULE(CLAUSE, THERE_IS, 0, 0, L("there"), W(THERE_IS), K(NP)),
    RULE(CLAUSE, SPACED, -4, 0, L("there"), W(THERE_IS), L("exactly"), K(SPACING)),
    RULE(CLAUSE, SPACED, -4, 0, L("exactly"), K(SPACING)),
    RULE(SPACING, PAIR, 0, 0, K(NUMBER), K(N), W(LIE_BETWEEN), K(NP), L("and"), K(NP)),
    RULE(CLAUSE, INVERSION, 2, 0, L("so"), K(DO), K(NP)),
    RULE(CLAUSE, INVERSION, 2, 0, L("so"), KF(BE, FINITE), K(NP)),
    RULE(CLAUSE, SAME, 0, 0, K(PROPOSITION)),
    RULE(CLAUSE, DENY, 0, 0, L("not"), K(PROPOSITION)),
    RULE(PROPOSITION, VARIABLE_CLAUSE, 4, 0, K(LETTER)),
    RULE(GAP, GAPPED, 8, 0, K(NP), K(ORDER)),
    RULE(GAP, GAPPED, 10, 0, K(NP), K(AMOUNT)),
    RULE(CLAUSE, PURPOSE, 3, 0, K(NP), W(NEEDS), KF(VP, BASE), W(IN_ORDER_TO), KF(VP, BASE)),
    RULE(CLAUSE, PURPOSE, 0, 0, W(IN_ORDER_TO), KFN(VP, BASE, 3), COMMA, KN(NP, 1), W(NEEDS), KFN(VP, BASE, 2)),
    RULE(CLAUSE, BUT_NOT, 3, 0, K(CLAUSE), COMMA, W(EXCEPT), K(NP)),
    RULE(CLAUSE, BUT_NOT, 2, 0, W(EXCEPT), KN(NP, 2), L(","), KN(CLAUSE, 1)),
    RULE(CLAUSE, SAME, 1, 0, K(CLAUSE), COMMA, W(IDLE_CLOSER)),
    RULE(CLAUSE, SAME, 2, 0, K(CLAUSE), L(",")),
    RULE(CLAUSES, SAME, 0, 0, K(CLAUSE)),
    RULE(CLAUSES, DENY, -2, 0, W(IT_IS_FALSE), K(CLAUSE)),
    RULE(CONDITION, DENY, -3, 0, W(IT_IS_FALSE), K(CLAUSES)),
    RULE(RULE, DENY, -3, 0, W(IT_IS_FALSE), K(RULE)),
    COORDINATION(CLAUSES, K(CLAUSES), 4, 0),
    RULE(CONDITION, SAME, 0, 0, K(CLAUSES)),
    RULE(CONDITION, ELLIPTIC, 6, 0, KF(VC, PASSIVE)),
    RULE(CONDITION, ELLIPTIC, 6, 0, K(AP)),
    RULE(RULE, SAME, 0, 0, K(CLAUSES)),
    RULE(RULE, COMMAND, 10, 0, KF(VP, BASE)),
    RULE(RULE, COMMAND, 8, 0, L("do"), KF(VP, BASE)),
    RULE(RULE, FRONTED, 4, 0, K(COMPLEMENT), COMMA, K(CLAUSE)),
    CONDITIONAL(IF),
    CONDITIONAL(ONLY_IF),
    CONDITIONAL(IFF),
    CONDITIONAL(UNLESS),
    CONDITIONAL(EVEN_IF),
    RULE(RULE, IFF, 0, 0, K(RULE), COMMA, W(IF), K(CONDITION), COMMA, W(AND_NOT_OTHERWISE)),
    RULE(RULE, UNLESS, 0, 0, K(CLAUSES), COMMA, W(UNLESS), K(CONDITION), L(","), W(IN_WHICH_CASE), K(CLAUSES)),
    RULE(RULE, IF, 2, 0, KN(INVERTED_CONDITION, 2), L(","), OL("then"), KN(RULE, 1)),
    RULE(INVERTED_CONDITION, SUBJECT, 0, 0, L("should"), K(NP), KF(VP, BASE)),
    RULE(INVERTED_CONDITION, INVERSION, 0, 0, KF(HAVE, ONE), K(NP), KF(VP, ED)),
    RULE(RULE, ONLY_IF, 0, 0, W(ONLY_IF), KN(CONDITION, 2), COMMA, KN(INVERTED, 1)),
    RULE(RULE, IF, 0, 0, KN(CLAUSES, 2), W(IMPLIES), KN(CLAUSES, 1)),
    RULE(RULE, OTHERWISE, 0, 0, W(OTHERWISE), COMMA, OL("then"), K(RULE)),
    RULE(STATEMENT, SAME, 0, 0, K(RULE)),
    RULE(STATEMENT, SAME, 0, 0, W(IDLE_OPENER), COMMA, K(STATEMENT)),
    RULE(STATEMENT, SEQUENCE, 3, 0, K(CLAUSES), COMMA, L("and"), K(GAP)),
    RULE(STATEMENT, KNOWN, 1, 0, K(NP), W(KNOWS_THAT), K(STATEMENT)),
    RULE(STATEMENT, EXEMPTION, -9, 0, W(THIS_RULE), W(NOT_APPLY_TO), K(NP)),
    RULE(STATEMENT, EXEMPTION, -9, 0, K(NP), W(ARE_EXEMPT)),
    RULE(STATEMENT, SEQUENCE, 1, 0, K(RULE), L(";"), K(STATEMENT)),
    RULE(STATEMENT, SEQUENCE, 5, 0, K(RULE), L(","), W(CONTRAST), K(STATEMENT)),
    RULE(STATEMENT, SEQUENCE, 7, 0, K(RULE), W(AND), K(STATEMENT)),
    RULE(STATEMENT, SEQUENCE, 9, 0, K(RULE), L(","), KF(STATEMENT, JOINED)),
    RULE(STATEMENT, SEQUENCE, 3, 0, K(CLAUSES), COMMA, W(BECAUSE), K(CLAUSES)),
    RULE(STATEMENT, SEQUENCE, 2, 0, W(BECAUSE), K(CLAUSES), L(","), K(CLAUSES)),

    /* Questions. */
    RULE(INVERTED, INVERSION, 0, 0, HF(BE, FINITE), H(NP), K(PREDICATE)),
    RULE(INVERTED, INVERSION, 0, 0, HF(HAVE, FINITE), H(NP), KF(VP, ED)),
    RULE(INVERTED, INVERSION, 0, 0, H(DO), H(NP), KF(VP, BASE)),
    RULE(INVERTED, THERE_IS, 0, 0, W(THERE_IS), L("there"), K(NP)),
    RULE(INVERTED, THERE_IS, 0, 0, L("will"), L("there"), L("be"), K(NP)),
    RULE(QUESTION, SAME, 0, 0, K(INVERTED), OW(IDLE_CLOSER)),
    RULE(QUESTION, IF, 1, 0, K(INVERTED), COMMA, W(IF), K(CLAUSES)),
};
/* clang-format on */

const size_t ergo_syntax_rule_count = ERGO_COUNT(ergo_syntax_rules);
