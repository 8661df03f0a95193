/* The chart is filled from the last word to the first. So when a rule's first symbol is found at
 * some word, everything that could follow it is already there, and the rest of the rule is matched
 * at once. A span keeps the cheapest edge of each category and form. */
#include "core/logic/chart.h"

#include "core/base/utf8.h"
#include "core/logic/attachment.h"

enum {
    INFLECTION = ERGO_FORM_FINITE | ERGO_FORM_BASE | ERGO_FORM_PARTICIPLE | ERGO_FORM_ING |
                 ERGO_FORM_PASSIVE,
    LONGEST_PHRASE = 7,
    MOST_EFFORT = 200000, /* For one sentence. */
    MOST_UNPARSED = 5,
    UNPARSED_COST = 7,
    /* Past this much, and this much a word, the best reading is too strained to be the true one. */
    MOST_COST = 11 * ERGO_COST_SCALE,
    MOST_COST_A_WORD = ERGO_COST_SCALE * 5 / 4,
    PHRASES_KNOWN = 1, /* A phrase has a word or more, so this bit of `phrases` is free. */
};

typedef ergo_chart_edge edge;

typedef struct {
    ergo_arena arena;
    const ergo_lexeme *words;
    size_t count;
    long *effort;
    const ergo_strings *verbs;
    bool loosely;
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

static void finish_rule(chart *c, const ergo_syntax_rule *rule, edge built)
{
    built.form = rule->form ? rule->form : built.form == ~0u ? 0 : built.form & INFLECTION;
    built.form |= joined_form(&built);
    built.cost += rule->cost * ERGO_COST_SCALE;
    built.cost += ergo_attachment_cost(c->words, &built);
    /* Of readings that cost the same, a bare "and" joins little, and one after a comma much. */
    if (joined_form(&built)) {
        const edge *left = built.parts[0];
        const int size = (int)ERGO_MIN(left->end - left->start, ERGO_COST_SCALE - 1u);
        const bool comma =
            built.construction != ERGO_JOIN_COMMA && ergo_lexeme_is(&c->words[left->end], ",");
        built.cost += comma ? ERGO_COST_SCALE - 1 - size : size;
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
    if (symbol->optional || (symbol->closes && so_far->end == c->count))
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
        /* The "A" of "A red tag" names nothing. */
        if (ergo_lexeme_is(word, "a") && word->opens && at + 1 < c->count && word[1].n_uses &&
            word[1].uses->part != ERGO_VERB && !(word[1].uses->form & ERGO_FORM_PLURAL))
            break;
        if (ergo_lexeme_is(word, "one") && (!at || ergo_lexeme_is_name(word - 1) ||
                                            (at + 1 < c->count && ergo_lexeme_is(word + 1, "of"))))
            break;
        edge e = leaf;
        e.category = (ergo_category)(ERGO_N + use->part);
        e.form = use->form | (use->part == ERGO_VERB ? verb_classes(use->lemma) : 0);
        const bool met = use->part == ERGO_VERB && (!word->capital || word->opens) &&
                         ergo_strings_has(c->verbs, use->lemma);
        if (use->form & ERGO_FORM_PARTICIPLE && !ergo_word_is(use->lemma, ERGO_WORD_NO_PASSIVE))
            e.form |= ERGO_FORM_PASSIVE;
        e.cost = met ? 0 : use->cost * ERGO_COST_SCALE;
        e.use = use;
        add_edge(c, &e);
        e.category = ERGO_LABELLED;
        if (use->part == ERGO_NOUN && use->form == ERGO_FORM_SINGULAR &&
            (word->capital || ergo_word_is(use->lemma, ERGO_WORD_LABELLED)))
            add_edge(c, &e);
    }
    const bool letter =
        word->capital && !word->is_number &&
        (!word->text[1] ? *word->text != 'i' || (at && ergo_lexeme_is_name(word - 1))
                        : ergo_is_digit(word->text[1]));
    const bool kinds[] = {
        [ERGO_NUMBER] = word->is_number,
        [ERGO_NTH] = word->ordinal > 0,
        [ERGO_ER] = word->degree == ERGO_COMPARATIVE,
        [ERGO_EST] = word->degree == ERGO_SUPERLATIVE,
        [ERGO_LETTER] = letter,
        [ERGO_LABEL] = (word->is_number && !word->unit &&
                        !(at + 1 < c->count && ergo_lexeme_is(word + 1, "of") &&
                          !ergo_is_digit(*word->text))) ||
                       letter || (!word->is_number && !word->ordinal && ergo_is_digit(*word->text)),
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

static void add_unparsed(chart *c, size_t start)
{
    for (size_t end = start; end < ERGO_MIN(c->count, start + MOST_UNPARSED); end++) {
        const ergo_lexeme *word = &c->words[end];
        const bool small = ergo_word_is(word->text, ERGO_WORD_PREPOSITION) ||
                           ergo_word_is(word->text, ERGO_WORD_WITHOUT_LOGIC);
        if ((!word->n_uses && !small) || word->is_number || word->degree ||
            ergo_word_is(word->text, ERGO_WORD_CHANGES_SENSE))
            return;
        const int cost = (UNPARSED_COST + (int)(end - start)) * ERGO_COST_SCALE;
        add_edge(c, &(edge){ERGO_UNPARSED, ERGO_LEAF, 0, cost, start, .end = end + 1});
    }
}

static void fill_from(chart *c, size_t start)
{
    memset(c->ending, 0, sizeof c->ending);
    add_word(c, start);
    if (c->loosely)
        add_unparsed(c, start);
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
                                          bool loosely, long *effort)
{
    if (!count || count > ERGO_MAX_SENTENCE_WORDS)
        return NULL;
    const long allowed = ERGO_MIN(*effort, MOST_EFFORT);
    long left = allowed;
    chart c = {.words = words, .count = count, .effort = &left, .verbs = verbs, .loosely = loosely};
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
