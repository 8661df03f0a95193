/* What a surveyed column holds, and the one way in which all of its cells are read. */
#ifndef ERGO_IMPORT_RECIPE_H
#define ERGO_IMPORT_RECIPE_H

#include "core/import/survey.h"

/* What is known of a column besides its cells. */
typedef struct {
    const char *label;    /* In English. */
    const char *subject;  /* The labels of its table and of that one's first columns. */
    ergo_measure measure; /* By its name, its row of units, or the manifest. */
    ergo_term_kind kind;  /* By the manifest; else ERGO_NODE. */
    bool is_typed;        /* As in ergo_sheet_column. */
    bool identifies;      /* It may be a key, or point at one. */
} ergo_hints;

typedef struct {
    ergo_term_kind kind; /* Never ERGO_NODE. */
    ergo_style style;
    ergo_measure measure; /* That every number is brought to. */
    /* Why a column of amounts or times is text, with the cure; else NULL. */
    const char *obstacle;

    bool takes_measures, takes_codes, takes_asides;
    bool takes_commas; /* Its file has numbers of its own, and text with decimal commas among them.
                        */
    const ergo_unit_of_measure *m; /* What "5m" has for a unit; NULL if it is five million. */
    bool in_minutes;               /* "3:45" is minutes and seconds. */
} ergo_recipe;

/* `file` is the pool of the surveys beside this one. */
ergo_recipe ergo_recipe_for(const ergo_survey *survey, const ergo_survey *file,
                            const ergo_hints *hints);

/* Whether the cell is of the recipe's kind. If so, `value` is its term's text. */
bool ergo_recipe_read(const ergo_recipe *recipe, const char *text, char value[ERGO_VALUE_BYTES],
                      bool *short_year);

/* Whether a column with this label holds digits that are names, as "zip" and "order number" do. */
bool ergo_names_codes(const char *label);

/* Whether it holds a quantity, as "price", "weight" and "month" do. */
bool ergo_names_amounts(const char *label);

#endif
