/* What the parts of the reader share as they turn a passage's trees into formulas. Each part reads
 * one kind of phrase: clauses.h, noun_phrases.h, verb_phrases.h, amounts.h and places.h.
 *
 * A part that meets something it cannot be sure of calls ergo_reader_fail(), and the sentence is
 * then unread. */
#ifndef ERGO_LOGIC_READER_H
#define ERGO_LOGIC_READER_H

#include "core/logic/chart.h"
#include "core/logic/formula.h"

typedef struct {
    ergo_referent *referent;
    size_t statement;
    bool subject;
    const char *verb; /* The lemma of its clause's verb, or NULL. */
    bool agent;       /* It does something, and so is seldom the "it" that something is done to. */
} ergo_passage_mention;

/* Whom a rule was about, for "otherwise" and "other orders". */
typedef struct {
    ergo_referent *subject;
    const ergo_formula *restriction, *condition;
    size_t statement;
    const char *outcome;   /* The head of what it concludes. */
    bool denies;           /* It concludes that this is not so. */
    ergo_construction how; /* ERGO_IF, ERGO_UNLESS and so on. */
} ergo_rule_case;

/* A verb phrase that a later "does not" may stand for. */
typedef struct {
    const ergo_chart_phrase *phrase;
    bool after_be;
    size_t statement;
} ergo_antecedent;

/* What a rule demands, for a later "does both". */
typedef struct {
    const ergo_chart_phrase *phrase;
    ergo_referent *subject;
    bool forbidden;
    size_t count; /* Of such rules. It is unclear which is meant unless there is one. */
} ergo_demand;

typedef enum {
    ERGO_AS_WRITTEN,
    ERGO_NOTHING_ELSE_NEEDED, /* "There are no other conditions." */
    ERGO_NO_OTHER_WAY,        /* "It has no other cause." */
} ergo_converse;

typedef ERGO_VEC(ergo_referent *) ergo_referents;

typedef struct {
    ergo_arena *arena;
    long effort;    /* What is left for parsing and reading. */
    unsigned depth; /* Of verb phrases that are being read. */

    /* The passage so far. */
    ergo_referents individuals;
    ERGO_VEC(ergo_passage_mention) mentions;
    ERGO_VEC(ergo_rule_case) cases;
    const ergo_chart_phrase *last_owned, *last_said; /* A nominal after "'s", and a verb phrase. */
    ergo_referents classes;            /* The variables of plural phrases, for "some of the ...". */
    ergo_antecedent antecedents[2];    /* In a main clause, and in a condition. */
    ergo_strings heads[ERGO_MUST + 1]; /* Of the frames met, by modality. */
    ergo_strings verbs;
    ergo_demand demand;
    ERGO_VEC(const ergo_formula *) duties; /* The premises that oblige or forbid. */
    bool other_duties;                     /* So may a sentence that is not among them. */
    bool joint_ban;                        /* A rule forbids two things together. */
    const ergo_chart_phrase *last_place;   /* What "there" would mean. */
    size_t last_place_statement;
    bool race, sequence; /* The passage is about one, so "beats" or "follows" gives an order. */

    bool today_is_named;  /* See today.h. */
    bool others_unread;   /* A sentence that was not read may have brought someone in. */
    const char *question; /* With its options. */
    const char *passage;
    const ergo_referent *adopter; /* Who owns what the rules call "the deposit" or "the flat". */
    bool muddled;                 /* Two people do, so what was read before is in doubt. */
    size_t statement;             /* Counts the clauses that stand alone. */

    /* The sentence. */
    const ergo_lexeme *first_word, *last_word;
    const char *later;      /* The text after it, with the question. */
    bool asking;            /* It is to be judged, not believed. */
    bool of_argument;       /* Its "must" or "cannot" marks it as a conclusion. */
    bool always, however;   /* It had that word. */
    bool guessing;          /* It was pieced together, and may be no English. */
    bool inverted;          /* It is a question for yes or no. */
    ergo_converse converse; /* It is being read again, for what a later sentence adds. */
    bool elided;            /* It has had a verb that stands for another. */
    bool failed;
    bool partial;       /* Its formula may say less than it does. */
    bool floating_only; /* An "only" by the verb still waits for its "if". */
    ergo_modality asks; /* See ergo_settle_modality(). */
    ergo_referents hoisted;
    ergo_referent *main_subject, *last_subject; /* The second is that of the statement before. */
    ergo_referent *same_subject;     /* Under "otherwise", whom the rule before was about. */
    const ergo_formula *presupposed; /* That "the red van" is red and a van. */
} ergo_reader;

/* Where a phrase stands. */
typedef struct {
    bool condition;         /* In an "if" or a relative clause. */
    bool conditional;       /* In the main part of a sentence that has a condition. */
    bool general;           /* Under a quantifier, "or" or "not", so it reports no one event. */
    bool negated;           /* Straight after "not". */
    bool denial_lifted;     /* The "not" of "not both" has been put outside the subject. */
    bool none;              /* Its subject is "no" something. */
    bool episodic;          /* Its verb tells what happened, not what happens. */
    bool modal;             /* Its verb has "may", "must" or "will". */
    bool copular, locative; /* Its verb is "be"; and that only says where its subject is. */
    ergo_tense tense;
    bool after_be;
    bool to_all;            /* It is an object, of a verb by which rules reach all of a kind. */
    bool only_then;         /* Its amount has "only" before it. */
    bool bans;              /* After "prohibited", "all" means any. */
    bool may_be_past;       /* Its verb is "chose", or one such as "read". */
    bool transitive;        /* Its verb has an object. */
    bool lasts;             /* "has been" */
    bool forbids_if_denied; /* "must not" forbids; "need not" does not. */
    ergo_modality modality;
    const char *auxiliary, *verb;
    ergo_referent *subject;
    const ergo_chart_phrase *fronted;   /* "On Mondays, ..." */
    const ergo_chart_phrase *exception; /* "... except interns" */
} ergo_setting;

/* The rest of the work, once a phrase or a referent is at hand. */
typedef const ergo_formula *ergo_phrase_reader(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                               ergo_setting setting, const void *context);
typedef struct {
    const ergo_formula *(*read)(ergo_reader *reader, ergo_referent *referent, ergo_setting setting,
                                const void *context);
    const void *context;
} ergo_scope;

/* Mark the sentence as unread. Returns truth, to stand in for a formula. */
const ergo_formula *ergo_reader_fail(ergo_reader *reader);

/* Take one step of effort. False if the sentence has failed. */
bool ergo_reader_step(ergo_reader *reader);

/* Whether the phrase reports something that is so. */
bool ergo_is_factual(const ergo_reader *reader, ergo_setting setting);

bool ergo_is_joined(const ergo_chart_phrase *phrase);

/* Read each member of a joined phrase, and join the formulas as its conjunction says. */
const ergo_formula *ergo_read_joined(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     ergo_setting setting, ergo_phrase_reader *read,
                                     const void *context);

/* The same for a list of cases, in which "and" means "or": "only staff and guests". */
const ergo_formula *ergo_read_any_of(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     ergo_setting setting, ergo_phrase_reader *read,
                                     const void *context);

/* "Ann must be a member" is no duty unless the passage speaks of such a duty, and "could be first"
 * is no permission. In a claim, take the modality out of such a frame. */
void ergo_settle_modality(ergo_reader *reader, ergo_logic_frame *frame, ergo_setting setting,
                          bool place);

void ergo_add_role(ergo_reader *reader, ergo_logic_frame *frame, ergo_role role);

static inline const char *ergo_written(ergo_reader *reader, const ergo_chart_phrase *phrase)
{
    return ergo_phrase_written(reader->arena, phrase->words, phrase->count);
}

static inline bool ergo_starts_with(const ergo_chart_phrase *phrase, ergo_word_class class)
{
    return ergo_word_is(phrase->words->text, class);
}

static inline bool ergo_holds_word(const ergo_chart_phrase *phrase, ergo_word_class class)
{
    return ergo_phrase_within(phrase->words, phrase->count, class);
}

#endif
