#include "core/question/taught_words.h"

static bool is_same_word(const ergo_word *a, const ergo_word *b)
{
    return *a->folded == *b->folded && ergo_phrase_key(a, 1) == ergo_phrase_key(b, 1);
}

/* As "refunds" and "refunded" do, but not "median" and "medium". */
static bool share_stem(ergo_arena *arena, const ergo_word *a, const ergo_word *b)
{
    const uint32_t *stems =
        ergo_resembles(a->folded, b->folded)
            ? ergo_words_stems(arena, &(ergo_words){(ergo_word[]){*a, *b}, 2, 2})
            : NULL;
    return stems && stems[0] == stems[1];
}

/* How the question's words from `first` on fit a name: ERGO_FOLDED if they differ only in number,
 * ERGO_VARIANT if in other endings, and ERGO_MISSPELT if they are not that name. */
static ergo_fit fit_at(ergo_arena *arena, const ergo_question *q, size_t first,
                       const ergo_words *name)
{
    if (!name->count || first + name->count > q->words.count)
        return ERGO_MISSPELT;
    ergo_fit fit = ERGO_EXACT;
    for (size_t i = 0; i < name->count; i++) {
        const ergo_word *said = &q->words.items[first + i], *own = &name->items[i];
        if (is_same_word(said, own))
            fit = said->capital == own->capital ? fit : ERGO_MAX(fit, ERGO_FOLDED);
        else if (share_stem(arena, said, own))
            fit = ERGO_VARIANT;
        else
            return ERGO_MISSPELT;
    }
    return fit;
}

/* A lone "no" or "other" is seldom a value. */
static bool stands_out(const ergo_question *q, size_t first, size_t count)
{
    const ergo_word *word = &q->words.items[first];
    return count > 1 || !ergo_is_stop_word(word->folded) || (first && word->capital) ||
           ergo_word_set_has(q->quoted, first);
}

static void add_candidate(ergo_arena *arena, ergo_question *q, ergo_place place,
                          ergo_candidate candidate)
{
    size_t m = 0;
    while (m < q->mentions.count &&
           ergo_place_words(q->mentions.items[m].place) != ergo_place_words(place))
        m++;
    ergo_mention mention =
        m < q->mentions.count ? q->mentions.items[m] : (ergo_mention){.place = place};
    mention.candidates.count = ERGO_MIN(mention.candidates.count, ERGO_MAX_CANDIDATES - 1);
    if (!ERGO_RESERVE(arena, &mention.candidates, 1) || !mention.candidates.items)
        return;
    ergo_candidate *all = mention.candidates.items;
    size_t at = mention.candidates.count++;
    for (; at && all[at - 1].fit >= candidate.fit; at--)
        all[at] = all[at - 1];
    all[at] = candidate;
    if (m < q->mentions.count)
        q->mentions.items[m] = mention;
    else
        ERGO_PUSH(arena, &q->mentions, mention);
}

void ergo_link_taught_values(ergo_arena *arena, ergo_question *q)
{
    if (!q->graph->glossary)
        return;
    ERGO_EACH (name, q->graph->glossary->value_names)
        for (uint32_t first = 0; first < q->words.count; first++) {
            const ergo_fit fit = fit_at(arena, q, first, &name->words);
            if (fit <= ERGO_VARIANT && stands_out(q, first, name->words.count))
                add_candidate(
                    arena, q,
                    (ergo_place){.first = first, .end = first + (uint32_t)name->words.count},
                    (ergo_candidate){name->term, fit, name});
        }
}

/* Where the question has all of a name. "is_late" is said as "late". */
static ergo_word_set places_of(ergo_arena *arena, const ergo_question *q, const char *text,
                               size_t *length)
{
    ergo_words name = ergo_words_split(arena, text, strlen(text));
    if (name.count > 1 && ergo_word_is(name.items->folded, ERGO_WORD_OPENS_CONDITION))
        name = (ergo_words){name.items + 1, name.count - 1, 0};
    ergo_word_set found = 0;
    for (size_t first = 0; first < q->words.count; first++)
        if (fit_at(arena, q, first, &name) <= ERGO_FOLDED && stands_out(q, first, name.count))
            found |= ergo_word_span(first, first + name.count);
    *length = name.count;
    return found;
}

bool ergo_is_called_for(ergo_arena *arena, const ergo_question *q, uint32_t relation)
{
    const ergo_glossary *glossary = q->graph->glossary;
    const ergo_relation *it = &q->graph->relations.items[relation];
    if (!glossary)
        return false;
    size_t length;
    bool is = it->definition && places_of(arena, q, it->caption.label, &length);
    ERGO_EACH (alias, glossary->column_aliases)
        is |= alias->relation == relation && places_of(arena, q, alias->text, &length);
    ERGO_EACH (mention, q->mentions)
        ERGO_EACH (candidate, mention->candidates)
            is |= candidate->taught && candidate->taught->relation == relation;
    return is;
}

static ergo_word_set cue_words(const ergo_question *q)
{
    ergo_word_set words = ergo_words_of(q, ERGO_WORD_FILLER) | ergo_ranking_words(&q->cues);
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        words |= q->cues.of[cue];
    return words;
}

/* The words that are better taken for something other than a term of this length: a longer name, a
 * stored column or a table that is called the same, or an operation, as a lone "total" may be. */
static ergo_word_set words_of_others(ergo_arena *arena, const ergo_question *q, size_t length)
{
    ergo_word_set words = q->quoted | (length == 1 ? cue_words(q) : 0);
    ERGO_EACH (it, q->mentions) {
        const ergo_word_set own = ergo_place_words(it->place);
        if (it->candidates.items->fit <= ERGO_VARIANT &&
            (it->place.end - it->place.first > length || it->pinned ||
             (own & q->names && it->candidates.items->fit == ERGO_EXACT)))
            words |= own;
    }
    for (size_t i = 0; i < q->relations.count + q->classes.count; i++) {
        const bool is_class = i >= q->relations.count;
        const ergo_label *it =
            is_class ? &q->classes.items[i - q->relations.count] : &q->relations.items[i];
        const bool is_term =
            !is_class && (it->said || q->graph->relations.items[it->index].definition);
        size_t own;
        const ergo_word_set said = it->matches ? places_of(arena, q, it->caption.label, &own) : 0;
        words |= said && own >= length + is_term ? said : 0;
    }
    return words;
}

/* Beside definitions, the policy reads a column under the name that the question has for it. */
static void find_name(ergo_arena *arena, const ergo_question *q, ergo_label *label,
                      const char *name)
{
    size_t length;
    const ergo_word_set said = label->said ? 0 : places_of(arena, q, name, &length);
    if (!said || !(label->said = said & ~words_of_others(arena, q, length)))
        return;
    ergo_caption_set(arena, &label->caption, name);
    label->matches = label->said;
    label->alias_matches = 0;
    label->share = 1;
}

static void find_term(ergo_arena *arena, const ergo_question *q, ergo_label *label)
{
    if (q->graph->relations.items[label->index].definition)
        find_name(arena, q, label, label->caption.label);
    ERGO_EACH (alias, q->graph->glossary->column_aliases)
        if (alias->relation == label->index)
            find_name(arena, q, label, alias->text);
}

ergo_word_set ergo_defined_words(const ergo_question *q)
{
    ergo_word_set words = 0;
    ERGO_EACH (it, q->relations)
        words |= it->said;
    return words;
}

static void give_way(const ergo_question *q, ergo_label *label, ergo_word_set taken)
{
    const ergo_word_set before = label->matches | label->alias_matches;
    if (label->matches & taken)
        label->share *= (float)ergo_word_count(label->matches & ~taken) /
                        (float)ergo_word_count(label->matches);
    label->matches &= ~taken;
    label->alias_matches &= ~taken;
    const ergo_relation *all = q->graph->relations.items;
    ERGO_EACH (term, q->relations)
        label->gives_way |= before & term->said & taken && !(before & ~taken) &&
                            all[term->index].kind == all[label->index].kind;
}

static void drop_cues(ergo_cues *cues, ergo_word_set taken)
{
    ergo_word_set *sets[] = {&cues->binding,  &cues->greatest,  &cues->least, &cues->oldest,
                             &cues->youngest, &cues->more,      &cues->less,  &cues->older,
                             &cues->younger,  &cues->about_time};
    for (size_t i = 0; i < ERGO_COUNT(sets); i++)
        *sets[i] &= ~taken;
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        cues->of[cue] &= ~taken;
}

void ergo_prefer_defined_terms(ergo_arena *arena, ergo_question *q)
{
    if (!q->graph->glossary)
        return;
    ERGO_EACH (it, q->relations)
        find_term(arena, q, it);
    const ergo_word_set taken = ergo_defined_words(q);
    ERGO_EACH (it, q->relations)
        if (!it->said)
            give_way(q, it, taken);
    drop_cues(&q->cues, taken);
    q->names &= ~taken;
    size_t kept = 0;
    ERGO_EACH (it, q->mentions) {
        const ergo_word_set words = ergo_place_words(it->place);
        const ergo_candidate *best = it->candidates.items;
        if (!(words & ~taken))
            continue;
        q->mentions.items[kept++] = *it;
        q->taught |= best->taught && best->taught->is_alias && best->fit <= ERGO_FOLDED ? words : 0;
    }
    q->mentions.count = kept;
}
