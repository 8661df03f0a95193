/* The English that the prover reads, as phrase-structure rules. chart.h applies them. */
#ifndef ERGO_LOGIC_SYNTAX_H
#define ERGO_LOGIC_SYNTAX_H

#include "core/logic/sentences.h"

typedef enum {
    ERGO_NO_CATEGORY,
    /* Single words. The first four are in the order of ergo_part_of_speech. */
    ERGO_N,
    ERGO_V,
    ERGO_ADJ,
    ERGO_ADV,
    ERGO_NUMBER,
    ERGO_NTH,
    ERGO_ER,       /* "taller" */
    ERGO_EST,      /* "tallest" */
    ERGO_LETTER,   /* The "B" of "plan B". */
    ERGO_LABEL,    /* That, or the "4" of "room 4". */
    ERGO_LABELLED, /* A noun that often has one. */
    ERGO_UNPARSED, /* A few words with no logic in them, when nothing else will parse. */
    ERGO_LISTED,   /* A phrase of a word class, kept because its words matter. */
    /* Noun phrases. */
    ERGO_ADJECTIVES, /* "red, round and big" */
    ERGO_MODIFIER,
    ERGO_NOMINAL, /* "valid parking permit" */
    ERGO_POST,    /* "in the lab", "who has paid" */
    ERGO_NBAR,    /* A nominal with any of those after it. */
    ERGO_NP,
    ERGO_NOT_NP,     /* The "not Bo" of "Ann but not Bo". */
    ERGO_QUANTIFIED, /* One with "all" or the like. In a tree it is an ERGO_NP. */
    ERGO_PP,
    ERGO_MEASURE,  /* The "3-day" of "a 3-day pass". */
    ERGO_QUANTITY, /* "3 days" */
    ERGO_AMOUNT,   /* "at least 3 days" */
    ERGO_RELATION, /* "taller than", "to the left of" */
    ERGO_RANK,     /* "second from the left" */
    ERGO_SLOT,     /* "third day" */
    ERGO_SPACING,  /* "two cars between A and B" */
    ERGO_ORDER,    /* "two places behind Ann", "in third place" */
    /* Verb phrases. */
    ERGO_BE,
    ERGO_HAVE,
    ERGO_DO,
    ERGO_COMPLEMENT,
    ERGO_NOT_COMPLEMENT,
    ERGO_NOT_PREDICATE,
    ERGO_VO,        /* A verb with its objects. */
    ERGO_VC,        /* That with its other complements. */
    ERGO_AP,        /* An adjective with its complements. */
    ERGO_PREDICATE, /* What follows "be". */
    ERGO_VP,
    ERGO_BE_EITHER, /* "is either red" ... */
    ERGO_UNEVEN_OR, /* ... "or has a hat" */
    /* Clauses. */
    ERGO_PROPOSITION, /* A letter that stands for a clause. */
    ERGO_GAP,         /* A clause without the verb that it shares with the one before. */
    ERGO_GOAL,        /* "a place", "joining the crew" */
    ERGO_CLAUSE,
    ERGO_CLAUSES, /* One, or several with "and" or "or". */
    ERGO_IMPERATIVE,
    ERGO_STATE, /* Clauses, or "Ann being late". */
    ERGO_ELSE,  /* "is refused otherwise" */
    ERGO_CONDITION,
    ERGO_INVERTED_CONDITION, /* "should it rain" */
    ERGO_RULE,               /* Clauses with any conditions. */
    ERGO_STATEMENT,
    ERGO_INVERTED, /* "may Ann vote" */
    ERGO_QUESTION,
    ERGO_CATEGORIES
} ergo_category;

/* What a rule builds. Its parts are listed after it. */
typedef enum {
    ERGO_SAME, /* Its one part. */
    ERGO_LEAF, /* Words alone. */
    ERGO_PAIR, /* Two parts, which the phrase above makes sense of. */

    ERGO_JOIN_AND,    /* left, right */
    ERGO_JOIN_OR,     /* left, right */
    ERGO_JOIN_COMMA,  /* left, and a joined right whose conjunction it shares */
    ERGO_JOIN_NOR,    /* left, right */
    ERGO_JOIN_EITHER, /* a joined phrase */
    ERGO_JOIN_BOTH,   /* a joined phrase */
    ERGO_JOIN_SOME,   /* a joined phrase, after "at least one of" */
    ERGO_JOIN_COUNT,  /* a joined phrase, after "exactly two of" */
    ERGO_JOIN_ONE,    /* a joined phrase, "but not both" */
    ERGO_DENY,        /* a phrase */

    ERGO_NP_BARE,       /* nbar */
    ERGO_NP_DETERMINED, /* determiner, nbar */
    ERGO_NP_PRONOUN,    /* pronoun */
    ERGO_NP_WHOEVER,    /* quantifier, any post */
    ERGO_NP_OWNED,      /* owner, nbar if there is one, any quantifier */
    ERGO_NP_ASIDE,      /* noun phrase, and a predicate or verb phrase about it */
    ERGO_NP_EXCEPT,     /* noun phrase, noun phrase */
    ERGO_NP_JUST,       /* noun phrase, after "all and only" */
    ERGO_NP_ONLY,       /* noun phrase */
    ERGO_POST_WHOSE,    /* nominal, verb phrase */
    ERGO_POST_GAP,      /* subject, and a verb phrase that lacks its object */

    ERGO_AUXILIARY,  /* auxiliary, and what follows it if anything does */
    ERGO_COMPLETED,  /* a head, and one more complement */
    ERGO_OBJECTS,    /* verb, one or two noun phrases */
    ERGO_INFINITIVE, /* verb phrase */
    ERGO_COMPLIANCE, /* Words alone: "meets both conditions" */
    ERGO_ONLY,       /* a verb phrase or a complement */

    ERGO_SUBJECT,         /* noun phrase, verb phrase */
    ERGO_ONE_SUBJECT,     /* the same, with a "but not both" that is said of the subject */
    ERGO_COUNTED,         /* amount, verb phrase: "at least five members agree" */
    ERGO_INVERSION,       /* auxiliary, noun phrase, what follows */
    ERGO_GAPPED,          /* noun phrase, complement: "and Bo after Cy" */
    ERGO_VARIABLE_CLAUSE, /* letter: "if P" */
    ERGO_SPACED,          /* spacing */
    ERGO_INTRODUCTION,    /* two noun phrases: "Take Ann, a pilot" */
    ERGO_THERE_IS,        /* noun phrase */
    ERGO_COMMAND,         /* verb phrase */
    ERGO_PERMISSION,      /* what is done, "allowed" or the like, any complement */
    ERGO_ELLIPTIC,        /* predicate: "if damaged" */
    ERGO_FRONTED,         /* complement, rule */
    ERGO_PURPOSE,         /* subject, what it must do, the purpose */
    ERGO_NECESSITY,       /* what is needed, and for what */
    ERGO_SUFFICIENCY,     /* what is enough, and for what */
    ERGO_DEFINITION,      /* two noun phrases */
    ERGO_BUT_NOT,         /* clause, and whom it leaves out */

    ERGO_IF, /* These five: main part, condition. */
    ERGO_ONLY_IF,
    ERGO_IFF,
    ERGO_UNLESS,
    ERGO_EVEN_IF,
    ERGO_OTHERWISE,    /* rule */
    ERGO_IN_THAT_CASE, /* rule */

    ERGO_EXEMPTION, /* whom the last rule leaves out */
    ERGO_SEQUENCE,  /* two statements */
} ergo_construction;

typedef struct {
    ergo_category category; /* With a class, ERGO_LISTED or none. */
    unsigned form;          /* If not 0, it must have one of these. */
    int class;              /* An ergo_word_class plus one, or 0. */
    const char *word;
    bool optional;
    bool closes; /* The end of the sentence will do in its place. */
    bool head;   /* The heads of a rule must agree, and give it their form. */
    int slot;    /* Its place among the parts, from 1; or 0 for the next one. */
} ergo_symbol;

enum { ERGO_MAX_SYMBOLS = 7 };

typedef struct {
    ergo_category category;
    ergo_construction construction;
    int cost;
    unsigned form;                         /* In place of its heads'. */
    ergo_symbol symbols[ERGO_MAX_SYMBOLS]; /* The first is not optional. */
} ergo_syntax_rule;

extern const ergo_syntax_rule ergo_syntax_rules[];
extern const size_t ergo_syntax_rule_count;

/* Added to a verb's form in the chart, so that rules can ask for verbs of a class. */
enum {
    ERGO_FORM_TAKES_TWO = 256,
    ERGO_FORM_TAKES_INFINITIVE = 512,
    ERGO_FORM_TAKES_GERUND = 1024,
};

#endif
