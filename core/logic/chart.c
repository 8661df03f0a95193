/* The chart is filled from the last word to the first. So when a rule's first symbol is found at
 * some word, everything that could follow it is already there, and the rest of the rule is matched
 * at once. A span keeps the cheapest edge of each category and form. */
#include "core/logic/chart.h"

#include "core/base/utf8.h"
#include "core/logic/uses.h"

enum {
    INFLECTION = ERGO_FORM_FINITE | ERGO_FORM_BASE | ERGO_FORM_PARTICIPLE | ERGO_FORM_ING |
                 ERGO_FORM_PASSIVE,
    LONGEST_PHRASE = 7,
    COST_SCALE = 8,       /* What is left over breaks ties, for the "and" with less before it. */
    MOST_EFFORT = 200000, /* For one sentence. */
    NAME_COST = 6,
    /* Past this much, and this much a word, the best reading is too strained to be the true one. */
    MOST_COST = 11 * COST_SCALE,
    MOST_COST_A_WORD = COST_SCALE * 5 / 4,
    PHRASES_KNOWN = 1, /* A phrase has a word or more, so this bit of `phrases` is free. */
};

typedef struct edge {
    ergo_category category;
    ergo_construction construction;
    unsigned form;
    int cost;
    size_t start, end;
    const ergo_word_use *use;
    const struct edge *parts[ERGO_MAX_PARTS];
    bool spent;    /* A cheaper edge has taken its place. */
    bool expanded; /* The rules that start with it have been tried. */
    struct edge *next_of_category, *next_of_span;
} edge;

typedef struct {
    ergo_arena arena;
    const ergo_lexeme *words;
    size_t count;
    long *effort;
    const ergo_strings *verbs;
    edge *(*starting)[ERGO_CATEGORIES];    /* [count + 1] */
    uint8_t (*phrases)[ERGO_WORD_CLASSES]; /* [count + 1] Bit n: a phrase of n words starts here. */
    edge *ending[ERGO_MAX_SENTENCE_WORDS + 1]; /* Of the edges that start at the current word. */
} chart;

static void add_edge(chart *c, const edge *candidate)
{
    for (edge *e = c->ending[candidate->end]; e; e = e->next_of_span)
        if (!e->spent && e->category == candidate->category && e->form == candidate->form) {
            if (e->cost <= candidate->cost)
                return;
            e->spent = true;
        }
    edge *e = ERGO_NEW(&c->arena, edge, 1);
    if (!e) {
        *c->effort = 0;
        return;
    }
    *e = *candidate;
    e->next_of_span = c->ending[e->end];
    e->next_of_category = c->starting[e->start][e->category];
    c->ending[e->end] = c->starting[e->start][e->category] = e;
}

static unsigned phrases_at(chart *c, size_t at, ergo_word_class class)
{
    uint8_t *sizes = &c->phrases[at][class];
    if (!*sizes) {
        *sizes = PHRASES_KNOWN;
        for (size_t n = ergo_phrase_at(c->words + at, c->count - at, class); n; n--)
            if (n <= LONGEST_PHRASE && ergo_phrase_is(c->words + at, n, class))
                *sizes |= (uint8_t)(1u << n);
    }
    return *sizes;
}

static unsigned joined_form(const edge *built)
{
    const ergo_construction how = built->construction;
    if (how == ERGO_JOIN_COMMA)
        return built->parts[1]->form & ERGO_FORM_JOINED;
    if (how == ERGO_JOIN_AND || how == ERGO_SEQUENCE)
        return ERGO_FORM_AND;
    return how == ERGO_JOIN_OR ? ERGO_FORM_OR : 0;
}

static bool is_name(const chart *c, size_t at)
{
    return c->words[at].capital && !c->words[at].opens;
}

/* A name seldom takes a phrase after it or a common noun before it, and a complement belongs to the
 * nearest verb. */
static int attachment_cost(const chart *c, const edge *built)
{
    const edge *first = built->parts[0], *second = built->parts[1];
    if (built->construction == ERGO_COMPLETED)
        return (int)ERGO_MIN(first->end - first->start, COST_SCALE - 1u);
    if (built->construction != ERGO_PAIR || !first || !second || first->start > second->start)
        return 0;
    if (built->category == ERGO_NBAR)
        return is_name(c, first->end - 1) && !ergo_lexeme_is(&c->words[second->start], "of")
                   ? NAME_COST * COST_SCALE
                   : 0;
    return built->category == ERGO_NOMINAL && !c->words[first->start].capital &&
                   is_name(c, second->end - 1) && second->end == second->start + 1
               ? NAME_COST / 2 * COST_SCALE
               : 0;
}

static void finish_rule(chart *c, const ergo_syntax_rule *rule, edge built)
{
    built.form = rule->form ? rule->form : built.form == ~0u ? 0 : built.form & INFLECTION;
    built.form |= joined_form(&built);
    built.cost += rule->cost * COST_SCALE;
    built.cost += attachment_cost(c, &built);
    /* Of readings that cost the same, a bare "and" joins little, and one after a comma much. */
    if (built.form & ERGO_FORM_JOINED) {
        const edge *left = built.parts[0];
        const int size = (int)ERGO_MIN(left->end - left->start, COST_SCALE - 1u);
        const bool comma =
            built.construction != ERGO_JOIN_COMMA && ergo_lexeme_is(&c->words[left->end], ",");
        built.cost += comma ? COST_SCALE - 1 - size : size;
    }
    add_edge(c, &built);
}

static void match(chart *c, const ergo_syntax_rule *rule, size_t next, const edge *so_far);

/* Go on with `part` as the rule's `next` symbol, if it fits. */
static void match_part(chart *c, const ergo_syntax_rule *rule, size_t next, edge built,
                       const edge *part)
{
    const ergo_symbol *symbol = &rule->symbols[next];
    if (symbol->form && !(symbol->form & part->form))
        return;
    if (symbol->head && (part->form & INFLECTION)) {
        built.form &= part->form & (symbol->form & INFLECTION ? symbol->form : INFLECTION);
        /* Of two heads that are joined, one may stand for both: "is wet and were dry" may not. */
        if (!built.form)
            return;
    }
    size_t slot = symbol->slot ? (size_t)symbol->slot - 1 : 0;
    while (!symbol->slot && slot + 1 < ERGO_MAX_PARTS && built.parts[slot])
        slot++;
    built.parts[slot] = part;
    built.cost += part->cost;
    built.end = part->end;
    match(c, rule, next + 1, &built);
}

static void match_class(chart *c, const ergo_syntax_rule *rule, size_t next, const edge *so_far)
{
    const ergo_symbol *symbol = &rule->symbols[next];
    const unsigned sizes = phrases_at(c, so_far->end, (ergo_word_class)(symbol->class - 1));
    for (size_t n = 1; sizes >> n; n++) {
        if (!(sizes >> n & 1))
            continue;
        edge built = *so_far;
        built.end += n;
        edge *listed = symbol->category ? ERGO_NEW(&c->arena, edge, 1) : NULL;
        if (listed) {
            *listed = (edge){ERGO_LISTED, ERGO_LEAF, .start = so_far->end, .end = built.end};
            match_part(c, rule, next, *so_far, listed);
        } else if (!symbol->category) {
            match(c, rule, next + 1, &built);
        }
    }
}

static void match(chart *c, const ergo_syntax_rule *rule, size_t next, const edge *so_far)
{
    const ergo_symbol *symbol = &rule->symbols[next];
    if (--*c->effort <= 0)
        return;
    if (next == ERGO_MAX_SYMBOLS || (!symbol->category && !symbol->class && !symbol->word)) {
        finish_rule(c, rule, *so_far);
        return;
    }
    if (symbol->optional)
        match(c, rule, next + 1, so_far);
    if (so_far->end == c->count)
        return;
    if (symbol->class) {
        match_class(c, rule, next, so_far);
    } else if (!symbol->word) {
        for (const edge *e = c->starting[so_far->end][symbol->category]; e; e = e->next_of_category)
            if (!e->spent)
                match_part(c, rule, next, *so_far, e);
    } else if (ergo_lexeme_is(&c->words[so_far->end], symbol->word)) {
        edge built = *so_far;
        built.end++;
        match(c, rule, next + 1, &built);
    }
}

/* Try the rules that start with `first`; or, if it is NULL, those that start with a word. */
static void try_rules(chart *c, size_t start, const edge *first)
{
    for (size_t i = 0; i < ergo_syntax_rule_count; i++) {
        const ergo_syntax_rule *rule = &ergo_syntax_rules[i];
        const bool by_word = rule->symbols->class || rule->symbols->word;
        if (first ? by_word || rule->symbols->category != first->category : !by_word)
            continue;
        const edge empty = {rule->category, rule->construction, ~0u, .start = start, .end = start};
        if (first)
            match_part(c, rule, 0, empty, first);
        else
            match(c, rule, 0, &empty);
    }
}

static unsigned verb_classes(const char *lemma)
{
    return (ergo_word_is(lemma, ERGO_WORD_TAKES_TWO) ? ERGO_FORM_TAKES_TWO : 0u) |
           (ergo_word_is(lemma, ERGO_WORD_TAKES_INFINITIVE) ? ERGO_FORM_TAKES_INFINITIVE : 0u) |
           (ergo_word_is(lemma, ERGO_WORD_TAKES_GERUND) ? ERGO_FORM_TAKES_GERUND : 0u);
}

static void add_word(chart *c, size_t at)
{
    const ergo_lexeme *word = &c->words[at];
    const edge leaf = {.construction = ERGO_LEAF, .start = at, .end = at + 1};
    for (const ergo_word_use *use = word->uses; use < word->uses + word->n_uses; use++) {
        edge e = leaf;
        e.category = (ergo_category)(ERGO_N + use->part);
        e.form = use->form | (use->part == ERGO_VERB ? verb_classes(use->lemma) : 0);
        const bool met = use->part == ERGO_VERB && (!word->capital || word->opens) &&
                         ergo_strings_has(c->verbs, use->lemma);
        e.form |= use->form & ERGO_FORM_PARTICIPLE ? ERGO_FORM_PASSIVE : 0;
        e.cost = met ? 0 : use->cost * COST_SCALE;
        e.use = use;
        add_edge(c, &e);
        e.category = ERGO_LABELLED;
        if (use->part == ERGO_NOUN && use->form == ERGO_FORM_SINGULAR &&
            (word->capital || ergo_word_is(use->lemma, ERGO_WORD_LABELLED)))
            add_edge(c, &e);
    }
    const bool kinds[] = {
        [ERGO_NUMBER] = word->is_number,
        [ERGO_NTH] = word->ordinal > 0,
        [ERGO_ER] = word->degree == ERGO_COMPARATIVE,
        [ERGO_EST] = word->degree == ERGO_SUPERLATIVE,
        [ERGO_LETTER] =
            word->capital && !word->text[1] && !word->is_number && !ergo_lexeme_is(word, "i"),
        [ERGO_LABEL] = (word->is_number && !word->unit) ||
                       (word->capital && !word->text[1] && !ergo_lexeme_is(word, "i")) ||
                       (!word->is_number && !word->ordinal && ergo_is_digit(*word->text)),
    };
    for (size_t category = ERGO_NUMBER; category < ERGO_COUNT(kinds); category++) {
        edge e = leaf;
        e.category = (ergo_category)category;
        /* A number agrees with the noun that it counts, unless it has a unit already. */
        e.form = category != ERGO_NUMBER ? 0
                 : word->unit            ? ERGO_FORM_BASE
                 : word->value == 1      ? ERGO_FORM_SINGULAR
                                         : ERGO_FORM_PLURAL;
        if (kinds[category])
            add_edge(c, &e);
    }
}

static void fill_from(chart *c, size_t start)
{
    memset(c->ending, 0, sizeof c->ending);
    add_word(c, start);
    try_rules(c, start, NULL);
    for (size_t end = start + 1; end <= c->count; end++)
        for (bool more = true; more && *c->effort > 0;) {
            more = false;
            for (edge *e = c->ending[end]; e; e = e->next_of_span)
                if (!e->spent && !e->expanded) {
                    more = e->expanded = true;
                    try_rules(c, start, e);
                }
        }
}

static const ergo_chart_phrase *copy_tree(ergo_arena *arena, const chart *c, const edge *e)
{
    while (e && e->construction == ERGO_SAME && e->category != ERGO_AMOUNT)
        e = e->parts[0];
    ergo_chart_phrase *phrase = e ? ERGO_NEW(arena, ergo_chart_phrase, 1) : NULL;
    if (!phrase)
        return NULL;
    *phrase = (ergo_chart_phrase){e->category == ERGO_QUANTIFIED ? ERGO_NP : e->category,
                                  e->construction,
                                  c->words + e->start,
                                  e->end - e->start,
                                  e->form,
                                  e->use,
                                  {0}};
    for (size_t i = 0; i < ERGO_MAX_PARTS; i++)
        phrase->parts[i] = copy_tree(arena, c, e->parts[i]);
    return phrase;
}

const ergo_chart_phrase *ergo_chart_parse(ergo_arena *arena, const ergo_lexeme *words, size_t count,
                                          ergo_category goal, const ergo_strings *verbs,
                                          long *effort)
{
    if (!count || count > ERGO_MAX_SENTENCE_WORDS)
        return NULL;
    const long allowed = ERGO_MIN(*effort, MOST_EFFORT);
    long left = allowed;
    chart c = {.words = words, .count = count, .effort = &left, .verbs = verbs};
    c.starting = ergo_arena_array(&c.arena, count + 1, sizeof *c.starting);
    c.phrases = ergo_arena_array(&c.arena, count + 1, sizeof *c.phrases);
    for (size_t start = count; start-- && left > 0 && !c.arena.failed;)
        fill_from(&c, start);
    const edge *best = NULL;
    *effort -= allowed - left;
    if (left > 0 && !c.arena.failed)
        for (const edge *e = c.starting[0][goal]; e; e = e->next_of_category)
            if (e->end == count && e->cost <= MOST_COST + (int)count * MOST_COST_A_WORD &&
                (!best || e->cost < best->cost))
                best = e;
    const ergo_chart_phrase *tree = copy_tree(arena, &c, best);
    arena->failed |= c.arena.failed;
    ergo_arena_free(&c.arena);
    return arena->failed ? NULL : tree;
}
