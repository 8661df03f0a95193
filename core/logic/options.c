#include "core/logic/options.h"

#include "core/logic/uses.h"

enum { MAX_ANSWER_WORDS = 10, MAX_WHICH_WORDS = 5 };

static size_t reason_at(const ergo_lexeme *words, size_t count)
{
    size_t at = 0;
    while (at < count && !strchr(",;:", *words[at].text) &&
           !ergo_word_is(words[at].text, ERGO_WORD_OPENS_REASON))
        at++;
    return at;
}

static ergo_option_kind kind_of(const ergo_lexeme *words, size_t count)
{
    const bool brief = count <= MAX_ANSWER_WORDS;
    const size_t first = count > 1 && (strchr(",;:-", *words[1].text) ||
                                       ergo_word_is(words[1].text, ERGO_WORD_OPENS_REASON))
                             ? 1
                             : count;
    /* "Yes, but only if" is no plain yes. */
    const bool hedged = ergo_phrase_within(words, count, ERGO_WORD_IF) ||
                        ergo_phrase_within(words, count, ERGO_WORD_QUALIFIES_ANSWER);
    if (brief && ergo_phrase_within(words, count, ERGO_WORD_ANSWER_OPEN) &&
        !ergo_word_within(words, count, "whether") && first == count)
        return ERGO_OPTION_OPEN;
    /* "Cannot be determined, because we are not told whether she paid" */
    const size_t reason = reason_at(words, count);
    if (reason > 1 && reason < count && kind_of(words, reason) == ERGO_OPTION_OPEN)
        return ERGO_OPTION_OPEN;
    if (ergo_phrase_at(words, count, ERGO_WORD_ANSWER_NONE) && brief &&
        !ergo_phrase_is(words, count, ERGO_WORD_ANSWER_NEITHER)) {
        const size_t size = ergo_phrase_at(words, count, ERGO_WORD_ANSWER_NONE);
        if (size == count || ergo_word_is(words[size].text, ERGO_WORD_OF_STEM))
            return ERGO_OPTION_NONE;
    }
    /* "The conclusion does not follow", "It is logically valid" */
    size_t formal = 0;
    while (formal < first && ergo_word_is(words[formal].text, ERGO_WORD_OF_STEM))
        formal++;
    if (formal == first && !hedged && ergo_phrase_within(words, first, ERGO_WORD_OF_VALIDITY) &&
        !ergo_phrase_within(words, first, ERGO_WORD_AND_OR) &&
        !ergo_phrase_within(words, first, ERGO_WORD_EVERY))
        return ergo_word_within(words, first, "not") != ergo_word_within(words, first, "invalid")
                   ? ERGO_OPTION_NO
                   : ERGO_OPTION_YES;
    if (ergo_phrase_is(words, first, ERGO_WORD_ANSWER_YES) && !hedged)
        return ERGO_OPTION_YES;
    if (ergo_phrase_is(words, first, ERGO_WORD_ANSWER_NO) && !hedged)
        return ERGO_OPTION_NO;
    if (first < count ? ergo_word_is(words->text, ERGO_WORD_YES_OR_NO)
                      : ergo_phrase_at(words, count, ERGO_WORD_QUALIFIED_ANSWER) &&
                            !ergo_word_within(words, count, ","))
        return ERGO_OPTION_QUALIFIED;
    if (ergo_phrase_is(words, count, ERGO_WORD_ANSWER_BOTH))
        return ERGO_OPTION_BOTH;
    return ergo_phrase_is(words, count, ERGO_WORD_ANSWER_NEITHER) ? ERGO_OPTION_NEITHER
                                                                  : ERGO_OPTION_CLAIM;
}

ergo_option ergo_option_read(ergo_arena *arena, const char *text, const char *passage)
{
    const ergo_sentences sentences = ergo_sentences_split(arena, text, passage);
    static ergo_lexeme no_word = {.text = ""};
    if (sentences.count != 1)
        return (ergo_option){.text = {.words = &no_word}};
    return (ergo_option){kind_of(sentences.items->words, sentences.items->count), *sentences.items};
}

bool ergo_options_are_answers(const ergo_option *options, size_t count)
{
    size_t seen[ERGO_OPTION_NEITHER + 1] = {0};
    for (size_t i = 0; i < count; i++)
        seen[options[i].kind]++;
    const size_t plain = seen[ERGO_OPTION_YES] + seen[ERGO_OPTION_NO] + seen[ERGO_OPTION_OPEN];
    return seen[ERGO_OPTION_YES] && seen[ERGO_OPTION_NO] &&
           count == plain + seen[ERGO_OPTION_QUALIFIED];
}

/* Each claim starts from the passage as it was, whatever the claims before it brought in. */
static ergo_statement_meaning read_apart(ergo_reader *reader, const ergo_lexeme *words,
                                         size_t count, ergo_reading_mode mode)
{
    ergo_reader copy = *reader;
    copy.mentions.capacity = copy.mentions.count;
    copy.cases.capacity = copy.cases.count;
    copy.classes.capacity = copy.classes.count;
    copy.individuals.capacity = copy.individuals.count;
    const ergo_statement_meaning meaning = ergo_read_words(&copy, words, count, mode);
    reader->effort = copy.effort;
    reader->individuals = copy.individuals;
    return meaning;
}

/* Where the rest of the question starts, after "which of the boys". */
static size_t after_gap(const ergo_stem *stem)
{
    const size_t end = stem->gap + stem->gap_size;
    const ergo_lexeme *last = &stem->words[end - 1];
    if (stem->gap || !(ergo_lexeme_is(last, "which") || stem->gap_size > 1 ||
                       ergo_lexeme_is(last, "what") || ergo_lexeme_is(last, "whose")))
        return end;
    for (size_t at = end; at < ERGO_MIN(stem->count, end + MAX_WHICH_WORDS); at++) {
        const ergo_lexeme *word = &stem->words[at];
        const bool auxiliary = ergo_word_is(word->text, ERGO_WORD_MODAL) ||
                               ergo_word_is(word->text, ERGO_WORD_PRESENT_AUXILIARY) ||
                               ergo_word_is(word->text, ERGO_WORD_PAST_AUXILIARY);
        if (auxiliary)
            return at;
        if (ergo_word_is(word->text, ERGO_WORD_RELATIVE))
            return stem->count;
        const bool after_noun = at > end ? word[-1].n_uses > 0
                                         : ergo_lexeme_is(last, "what") || stem->gap_size > 1 ||
                                               !ergo_use_as(word, ERGO_NOUN) ||
                                               ergo_use_as(word, ERGO_NOUN)->cost > 3;
        /* "What deposit does she pay?" */
        const bool before_do = at + 2 < stem->count &&
                               ergo_word_is(word[1].text, ERGO_WORD_FORM_OF_DO) &&
                               ergo_use_as(word, ERGO_NOUN);
        for (size_t i = 0; after_noun && !before_do && i < word->n_uses; i++)
            if (word->uses[i].part == ERGO_VERB && word->uses[i].cost < 4)
                return at;
    }
    return stem->count;
}

/* Whether "Budget", for "Which meeting", means a "budget meeting". It does if others are known so.
 */
static bool names_one_of(const ergo_reader *reader, ergo_sentence option, const ergo_lexeme *noun)
{
    const ergo_word_use *use = ergo_use_as(noun, ERGO_NOUN),
                        *own = ergo_use_as(option.words, ERGO_NOUN);
    bool others = false;
    for (size_t i = 0; use && own && option.count == 1 && i < reader->individuals.count; i++) {
        const ergo_referent *it = reader->individuals.items[i];
        if (strcmp(it->head, own->lemma) == 0)
            return false;
        others |= strcmp(it->head, use->lemma) == 0 && it->words.count == 2 && !it->owner;
    }
    return others;
}
/* The "to" of a passage's "go to Tier 2", for "Where does it go?" and "Tier 2"; or "". */
static const char *preposition_for(ergo_reader *reader, ergo_sentence option)
{
    static const char *const prepositions[] = {"to", "in", "at", "on", "by"};
    if (ergo_word_is(option.words->text, ERGO_WORD_WEEKDAY))
        return "on";
    const char *written = ergo_phrase_written(reader->arena, option.words, option.count);
    for (size_t i = 0; i < 2 * ERGO_COUNT(prepositions); i++)
        if (ergo_text_has_word(reader->passage,
                               ergo_arena_format(reader->arena, "%s %s%s", prepositions[i / 2],
                                                 i % 2 ? "the " : "", written),
                               true))
            return i % 2 ? ergo_arena_format(reader->arena, "%s the", prepositions[i / 2])
                         : prepositions[i / 2];
    return "";
}

/* Where the object is missing from "does Ann get for the coat", or 0. */
static size_t place_of_object(const ergo_lexeme *words, size_t count)
{
    for (size_t at = 3; at + 1 < count && words[count - 1].n_uses; at++) {
        const ergo_word_use *verb = ergo_use_as(&words[at - 1], ERGO_VERB);
        const bool lacks_object = verb && verb->cost < 2 && verb->form & ERGO_FORM_BASE &&
                                  !ergo_lexeme_is(&words[at - 1], "do") &&
                                  !ergo_phrase_at(&words[at - 1], 2, ERGO_WORD_HAVE_TO);
        if (ergo_word_is(words[at].text, ERGO_WORD_PREPOSITION))
            return lacks_object ? at : 0;
    }
    return 0;
}

/* "Silver", for "Which medal", is "a silver medal" if the passage has those words. */
static ergo_sentence with_noun_asked(ergo_reader *reader, ergo_sentence option,
                                     const ergo_lexeme *noun)
{
    ergo_arena *arena = reader->arena;
    if (option.count != 1 || option.words->is_number || !noun->n_uses ||
        !ergo_text_has_word(reader->passage,
                            ergo_arena_format(arena, "a %s %s", option.words->text, noun->text),
                            true))
        return option;
    ergo_lexemes words = {0};
    ergo_lexemes_put(arena, &words, "a", 0);
    ergo_lexemes_add(arena, &words, option.words, 1);
    ergo_lexemes_add(arena, &words, noun, 1);
    return arena->failed ? option : (ergo_sentence){words.items, .count = words.count};
}

/* "Who may vote?" and "Ann" give "Ann may vote". "What does Ann get?" and "A key" give "does Ann
 * get a key". */
static ergo_statement_meaning fill_gap(ergo_reader *reader, const ergo_stem *stem,
                                       ergo_sentence option, const char **text)
{
    ergo_arena *arena = reader->arena;
    const size_t rest = after_gap(stem);
    const ergo_lexeme *after = stem->words + rest;
    size_t n_after = stem->count - rest;
    ergo_statement_meaning meaning = {0};
    if (!stem->gap && !n_after)
        return meaning;
    option = with_noun_asked(reader, option, after - 1);
    /* "What deposit does she pay?" asks for an amount of something. */
    const size_t nouns = option.words->is_number ? rest - stem->gap - stem->gap_size : 0;
    const bool how_many = stem->gap_size > 1 && ergo_lexeme_is(&stem->words[stem->gap + 1], "many");
    const size_t of = how_many && option.count == 1 ? 0 : nouns;
    if (of != nouns) {
        ergo_lexemes counted = {0};
        ergo_lexemes_add(arena, &counted, option.words, 1);
        ergo_lexemes_add(arena, &counted, after - nouns, nouns);
        option = arena->failed ? option : (ergo_sentence){counted.items, .count = counted.count};
    }
    const bool inverted =
        !stem->gap && n_after > 2 && !ergo_lexeme_is(after + 1, "not") &&
        (ergo_word_is(after->text, ERGO_WORD_FORM_OF_DO) ||
         (!after->n_uses &&
          (after[1].capital || ergo_word_is(after[1].text, ERGO_WORD_SUBJECT_PRONOUN)) &&
          !ergo_lexeme_is(after + 2, "'s") && !after[2].capital && !after[1].degree &&
          !ergo_lexeme_is(after + 1, "there")));
    ergo_lexemes words = {0};
    const bool asks_thing = !of && !stem->preposition &&
                            !(option.words->ordinal && option.count == 1) &&
                            !ergo_word_is(stem->words->text, ERGO_WORD_ASKS_CIRCUMSTANCE);
    if (asks_thing && !inverted) {
        /* "may do each of the following" */
        ergo_lexemes_add(arena, &words, stem->words,
                         stem->gap -
                             (stem->gap && ergo_lexeme_is(&stem->words[stem->gap - 1], "do")));
        ergo_lexemes_add(arena, &words, option.words, option.count);
        if (names_one_of(reader, option, after - 1))
            ergo_lexemes_add(arena, &words, after - 1, 1);
        ergo_lexemes_add(arena, &words, after, n_after);
        meaning = read_apart(reader, words.items, words.count, ERGO_READ_CLAIM);
    }
    const size_t place = asks_thing && inverted ? place_of_object(after, n_after) : 0;
    if (place) {
        ergo_lexemes_add(arena, &words, after, place);
        ergo_lexemes_add(arena, &words, option.words, option.count);
        ergo_lexemes_add(arena, &words, after + place, n_after - place);
        meaning = read_apart(reader, words.items, words.count, ERGO_READ_QUESTION);
        meaning.partial = true;
    } else if (!meaning.formula && !stem->gap) {
        words = (ergo_lexemes){0};
        n_after -= n_after > 2 && ergo_lexeme_is(&after[n_after - 1], "do");
        ergo_lexemes_add(arena, &words, after, n_after);
        const bool placed =
            option.words->ordinal || ergo_word_is(option.words->text, ERGO_WORD_PREPOSITION);
        words.count -=
            placed && n_after && ergo_word_is(after[n_after - 1].text, ERGO_WORD_PREPOSITION);
        ergo_lexemes_put(arena, &words, of ? "a" : "", 0);
        ergo_lexemes_add(arena, &words, after - of, of);
        ergo_lexemes_put(arena, &words, of ? "of" : "", 0);
        if (stem->preposition && !placed)
            ergo_lexemes_add(arena, &words, stem->preposition, 1);
        else if (!placed && !option.words->is_number &&
                 ergo_word_is(stem->words->text, ERGO_WORD_ASKS_CIRCUMSTANCE) &&
                 stem->gap_size == 1)
            ergo_lexemes_put(arena, &words, preposition_for(reader, option), 0);
        ergo_lexemes_add(arena, &words, option.words, option.count);
        meaning = read_apart(reader, words.items, words.count, ERGO_READ_QUESTION);
        meaning.partial |= !option.words->ordinal;
    }
    *text = ergo_phrase_written(arena, words.items, words.count);
    return meaning;
}

/* "Ann, Bo, Cy" is "Ann is first and Bo is second and Cy is third". */
static ergo_statement_meaning read_order(ergo_reader *reader, ergo_sentence option)
{
    ergo_arena *arena = reader->arena;
    ergo_statement_meaning all = {.formula = ergo_true(), .presupposed = ergo_true()};
    long place = 0;
    for (size_t from = 0, to = 1; to <= option.count && all.formula; to++) {
        if (to < option.count && !strchr(",;", *option.words[to].text))
            continue;
        from += from + 1 < to && ergo_lexeme_is(&option.words[from], "and");
        ergo_lexemes words = {0};
        ergo_lexemes_add(arena, &words, option.words + from, to - from);
        ERGO_PUSH(arena, &words, (ergo_lexeme){.text = "is", .written = "is"});
        place++;
        ERGO_PUSH(arena, &words,
                  (ergo_lexeme){.text = "nth",
                                .written = ergo_arena_format(arena, "in place %ld", place),
                                .ordinal = place});
        const ergo_statement_meaning one =
            read_apart(reader, words.items, words.count, ERGO_READ_CLAIM);
        all.formula = one.formula ? ergo_join(arena, ERGO_AND, all.formula, one.formula) : NULL;
        from = to + 1;
    }
    all.formula = place >= 3 ? all.formula : NULL;
    return all;
}

static ergo_sentence without_only(ergo_sentence text)
{
    const bool first = text.count > 1 && ergo_lexeme_is(text.words, "only");
    text.count -= first || (text.count > 1 && ergo_lexeme_is(&text.words[text.count - 1], "only"));
    text.words += first;
    return text;
}

/* Beside "Both", the option "Ann" means Ann alone. */
static void combine(ergo_arena *arena, const ergo_option *options, size_t count,
                    ergo_statement_meaning *claims)
{
    ergo_statement_meaning *own = ERGO_NEW(arena, ergo_statement_meaning, count);
    if (!own)
        return;
    memcpy(own, claims, count * sizeof *own);
    bool alone = false;
    for (size_t i = 0; i < count; i++)
        alone |= options[i].kind == ERGO_OPTION_BOTH ||
                 without_only(options[i].text).count < options[i].text.count;
    for (size_t i = 0; i < count; i++) {
        const ergo_option_kind kind = options[i].kind;
        if (kind != ERGO_OPTION_BOTH && kind != ERGO_OPTION_NEITHER &&
            !(kind == ERGO_OPTION_CLAIM && alone))
            continue;
        ergo_statement_meaning all = {.formula = ergo_true(), .presupposed = ergo_true()};
        for (size_t k = 0; k < count && all.formula; k++) {
            if (options[k].kind != ERGO_OPTION_CLAIM)
                continue;
            const bool holds = k == i || kind == ERGO_OPTION_BOTH;
            all.partial |= own[k].partial;
            all.formula = !own[k].formula
                              ? NULL
                              : ergo_join(arena, ERGO_AND, all.formula,
                                          holds ? own[k].formula : ergo_not(arena, own[k].formula));
        }
        claims[i] = all.formula && all.formula->op != ERGO_TRUE ? all : (ergo_statement_meaning){0};
    }
}

void ergo_options_claim(ergo_reader *reader, const ergo_stem *stem, const ergo_option *options,
                        size_t count, ergo_passage *passage, ergo_strings *texts)
{
    ergo_arena *arena = reader->arena;
    for (size_t i = 0; i < count; i++) {
        const ergo_sentence *option = &options[i].text;
        const char *text = ergo_phrase_written(arena, option->words, option->count);
        const size_t so = ergo_phrase_at(option->words, option->count, ERGO_WORD_THEREFORE);
        ergo_statement_meaning meaning = {0};
        /* "What happens to it?" may have whole sentences for options. */
        const bool outcome = ergo_phrase_at(stem->words, stem->count, ERGO_WORD_ASKS_OUTCOME) &&
                             !ergo_phrase_within(stem->words, stem->count, ERGO_WORD_IF);
        if (options[i].kind == ERGO_OPTION_CLAIM && option->count && stem->kind == ERGO_STEM_GAP &&
            !outcome) {
            reader->guessing = true;
            meaning = fill_gap(reader, stem, without_only(*option), &text);
            reader->guessing = false;
        }
        const bool whole = stem->kind == ERGO_STEM_OPTIONS || outcome;
        if (stem->of_orders) {
            meaning = read_order(reader, *option);
        } else if (options[i].kind == ERGO_OPTION_CLAIM && option->count && whole) {
            const bool of_topic = stem->topic.count && so < option->count &&
                                  ergo_word_is(option->words[so].text, ERGO_WORD_THIRD_PERSON);
            ergo_lexemes words = {0};
            ergo_lexemes_add(arena, &words, stem->topic.words, of_topic ? stem->topic.count : 0);
            ergo_lexemes_add(arena, &words, option->words + so + of_topic,
                             option->count - so - of_topic);
            meaning = read_apart(reader, words.items, words.count, ERGO_READ_CLAIM);
            text = ergo_phrase_written(arena, option->words, option->count);
        }
        ERGO_PUSH(arena, &passage->claims, meaning);
        ERGO_PUSH(arena, texts, text);
    }
    if (stem->kind == ERGO_STEM_GAP && count && !arena->failed)
        combine(arena, options, count, passage->claims.items);
}

void ergo_options_claim_reasons(ergo_reader *reader, const ergo_option *options, size_t count,
                                ergo_passage *passage)
{
    for (const ergo_option *option = options; option < options + count; option++) {
        const ergo_sentence *text = &option->text;
        size_t rivals = 0, at = reason_at(text->words, text->count);
        for (size_t i = 0; i < count; i++)
            rivals += options[i].kind == option->kind;
        while (at < text->count && reason_at(text->words + at, 1) == 0)
            at++;
        const ergo_statement_meaning reason =
            rivals > 1 && at < text->count
                ? read_apart(reader, text->words + at, text->count - at, ERGO_READ_CLAIM)
                : (ergo_statement_meaning){0};
        ERGO_PUSH(reader->arena, &passage->claims, reason);
    }
}
