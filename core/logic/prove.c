#include "core/logic/prove.h"

#include "core/logic/occasion.h"
#include "core/logic/options.h"
#include "core/logic/verdicts.h"
#include "core/logic/wording.h"

typedef struct {
    ergo_arena *arena;
    const ergo_prove_request *request;
    ergo_proved *out;
    ergo_option *options;
    const char *text; /* The passage, then the question. */
    ergo_stem stem;
    ergo_reader reader;
    ergo_passage passage;
    ergo_strings claim_texts;
    ergo_judge judge;
} attempt;

const char *ergo_verdict_name(ergo_verdict verdict)
{
    static const char *const names[] = {[ERGO_UNREAD] = "unread",
                                        [ERGO_FOLLOWS] = "follows",
                                        [ERGO_CONTRADICTED] = "contradicted",
                                        [ERGO_OPEN] = "open"};
    return names[verdict];
}

/* An argument's last sentence, if it is marked as the conclusion, becomes the statement to judge.
 */
static void take_conclusion(ergo_sentences *context, ergo_stem *stem)
{
    const ergo_sentence *last = context->count ? &context->items[context->count - 1] : NULL;
    size_t opening = last ? ergo_phrase_at(last->words, last->count, ERGO_WORD_THEREFORE) : 0;
    for (size_t i = 0; last && !opening && i < ERGO_MIN(last->count, (size_t)5); i++) {
        const size_t size =
            ergo_phrase_at(last->words + i, last->count - i, ERGO_WORD_CONCLUDES_THAT);
        opening = size ? i + size : 0;
    }
    if (!opening || opening + 1 >= last->count) {
        stem->kind = ERGO_STEM_UNREAD;
        return;
    }
    opening += ergo_lexeme_is(&last->words[opening], ",");
    stem->words = last->words + opening;
    stem->count = last->count - opening;
    context->count--;
}

/* "Five talks are held from Monday to Friday, one a day": the last day's number must be the count.
 */
static bool is_week_of_places(const ergo_sentence *opening)
{
    long last = 0;
    bool counted = false;
    for (size_t i = 0; i < opening->count; i++)
        last = ERGO_MAX(last, ergo_word_rank(opening->words[i].text, ERGO_WORD_WEEKDAY));
    for (size_t i = 0; i < opening->count; i++)
        counted |= opening->words[i].is_number && opening->words[i].value == (double)last;
    return counted && ergo_word_within(opening->words, opening->count, "monday") &&
           ergo_phrase_within(opening->words, opening->count, ERGO_WORD_ONE_A_DAY);
}

static void drop_occasion(attempt *a, const ergo_sentences *context, const ergo_sentences *question)
{
    const size_t count = context->count + question->count + a->request->n_options;
    ergo_sentence **all = ERGO_NEW(a->arena, ergo_sentence *, count);
    for (size_t i = 0; all && i < count; i++) {
        const size_t later = i - context->count;
        all[i] = i < context->count        ? &context->items[i]
                 : later < question->count ? &question->items[later]
                                           : &a->options[later - question->count].text;
    }
    if (all)
        ergo_occasion_drop(all, count, context->count, a->text);
}

static void read_passage(attempt *a, const ergo_sentences *context)
{
    const ergo_prove_request *request = a->request;
    for (size_t i = 0; i < context->count; i++) {
        const ergo_sentence *it = &context->items[i];
        a->reader.race |= ergo_phrase_within(it->words, it->count, ERGO_WORD_OF_A_RACE) &&
                          ergo_phrase_within(it->words, it->count, ERGO_WORD_ORDERED_AS);
        a->reader.sequence |= ergo_phrase_within(it->words, it->count, ERGO_WORD_OF_A_SEQUENCE);
    }
    a->reader.weekdays = context->count && is_week_of_places(context->items);
    for (size_t i = 0; i < context->count && !a->arena->failed; i++) {
        a->reader.later = a->text + context->items[i].end;
        ergo_passage_add(&a->reader, &a->passage, context->items[i], ERGO_IN_CONTEXT);
    }
    a->reader.later = request->question;
    for (size_t i = 0; i < a->stem.supposed.count; i++)
        ergo_passage_add(&a->reader, &a->passage, a->stem.supposed.items[i], ERGO_IN_QUESTION);
    for (size_t i = 0; i < a->passage.premises.count; i++) {
        const ergo_premise *premise = &a->passage.premises.items[i];
        const ergo_statement_meaning *meaning = &premise->meaning;
        ERGO_PUSH(a->arena, &a->out->sentences,
                  (ergo_read_sentence){
                      premise->source, premise->text.start, premise->text.end,
                      meaning->formula ? ergo_formula_text(a->arena, meaning->formula) : NULL});
        /* A supposition that was not read may be all that the question turns on. */
        if (premise->source == ERGO_IN_QUESTION && !meaning->formula)
            a->stem.kind = ERGO_STEM_UNREAD;
    }
}

static bool has_one_claim(const ergo_stem *stem)
{
    return stem->kind >= ERGO_STEM_QUESTION;
}

static void read_claims(attempt *a)
{
    ergo_stem *stem = &a->stem;
    if (has_one_claim(stem)) {
        ERGO_PUSH(a->arena, &a->passage.claims,
                  ergo_read_words(&a->reader, stem->words, stem->count,
                                  stem->kind == ERGO_STEM_QUESTION ? ERGO_READ_QUESTION
                                                                   : ERGO_READ_CLAIM));
        ERGO_PUSH(a->arena, &a->claim_texts,
                  ergo_phrase_written(a->arena, stem->words, stem->count));
    } else {
        ergo_options_claim(&a->reader, stem, a->options, a->request->n_options, &a->passage,
                           &a->claim_texts);
    }
    /* "Could Ann be first?" and "Must she be?" ask what is possible or certain. */
    for (size_t i = 0; i < a->passage.claims.count; i++) {
        ergo_statement_meaning *claim = &a->passage.claims.items[i];
        stem->entailment |= claim->asks == ERGO_MUST;
        if (claim->asks != ERGO_MAY)
            continue;
        if (stem->kind != ERGO_STEM_QUESTION && stem->kind != ERGO_STEM_GAP)
            claim->formula = NULL;
        else if (stem->wanted <= ERGO_WANTS_UNCERTAIN)
            stem->wanted = stem->wanted ? ERGO_WANTS_IMPOSSIBLE : ERGO_WANTS_POSSIBLE;
    }
}

/* 1 if the verdict is what the stem wants, -1 if it is not, and 0 if it is unread. */
static int meets(ergo_verdict verdict, ergo_wanted wanted)
{
    const ergo_verdict telling = wanted <= ERGO_WANTS_UNCERTAIN ? ERGO_FOLLOWS : ERGO_CONTRADICTED;
    const bool is_wanted = wanted == ERGO_WANTS_CERTAIN || wanted == ERGO_WANTS_IMPOSSIBLE;
    return verdict == ERGO_UNREAD ? 0 : (verdict == telling) == is_wanted ? 1 : -1;
}

static size_t option_of(const attempt *a, ergo_option_kind kind)
{
    for (size_t i = 0; i < a->request->n_options; i++)
        if (a->options[i].kind == kind)
            return i;
    return ERGO_NO_ANSWER;
}

static void answer_yes_or_no(attempt *a)
{
    ergo_proved *out = a->out;
    const ergo_verdict verdict = ergo_judge_claim(&a->judge, 0);
    const size_t yes = option_of(a, ERGO_OPTION_YES), no = option_of(a, ERGO_OPTION_NO);
    const size_t open = option_of(a, ERGO_OPTION_OPEN);
    const ergo_wanted wanted = a->stem.wanted;
    const bool of_verdict = a->stem.entailment || wanted == ERGO_WANTS_POSSIBLE;
    const ergo_formula *formula = a->passage.claims.items->formula;
    out->formulas[yes] = formula ? ergo_formula_text(a->arena, formula) : NULL;
    out->formulas[no] = formula ? ergo_formula_text(a->arena, ergo_not(a->arena, formula)) : NULL;
    /* "Is it not so?" and "Is it false?" are answered in both ways. */
    if (verdict == ERGO_UNREAD || (wanted != ERGO_WANTS_CERTAIN && wanted != ERGO_WANTS_POSSIBLE))
        return;
    if (verdict != ERGO_OPEN)
        out->answer = verdict == ERGO_FOLLOWS ? yes : no;
    else if (of_verdict == (open == ERGO_NO_ANSWER))
        out->answer = !of_verdict ? open : wanted == ERGO_WANTS_POSSIBLE ? yes : no;
    for (size_t i = 0; i < a->request->n_options; i++)
        out->verdicts[i] = i == out->answer ? ERGO_FOLLOWS
                           : verdict == ERGO_OPEN && (!of_verdict || out->answer == ERGO_NO_ANSWER)
                               ? ERGO_OPEN
                               : ERGO_CONTRADICTED;
    if (out->answer != ERGO_NO_ANSWER)
        ergo_judge_explain(&a->judge, 0, verdict, *a->claim_texts.items, &out->proof);
}

/* No option is shown to be the one, but all save `last` are shown not to be. */
static void answer_by_elimination(attempt *a, size_t last)
{
    ergo_proved *out = a->out;
    ergo_proof_step step = {
        .text = ergo_arena_format(a->arena, "That leaves “%s”.",
                                  ergo_phrase_written(a->arena, a->options[last].text.words,
                                                      a->options[last].text.count))};
    for (size_t i = 0; i < a->request->n_options; i++) {
        if (i == last)
            continue;
        ergo_judge_explain(&a->judge, i, out->verdicts[i], a->claim_texts.items[i], &out->proof);
        ERGO_PUSH(a->arena, &step.from, (uint32_t)out->proof.steps.count - 1);
    }
    ERGO_PUSH(a->arena, &out->proof.steps, step);
    out->answer = last;
    if (a->options[last].kind == ERGO_OPTION_OPEN || a->options[last].kind == ERGO_OPTION_NONE)
        out->verdicts[last] = ERGO_FOLLOWS;
}

static void choose_option(attempt *a)
{
    ergo_proved *out = a->out;
    size_t n_met = 0, met = 0, n_unknown = 0, unknown = 0;
    bool all_read = true;
    for (size_t i = 0; i < a->request->n_options; i++) {
        const ergo_formula *formula = a->passage.claims.items[i].formula;
        out->formulas[i] = formula ? ergo_formula_text(a->arena, formula) : NULL;
        out->verdicts[i] = ergo_judge_claim(&a->judge, i);
        all_read &= formula || a->options[i].kind != ERGO_OPTION_CLAIM;
        const int fit = meets(out->verdicts[i], a->stem.wanted);
        met = fit > 0 ? i : met;
        unknown = fit ? unknown : i;
        n_met += fit > 0;
        n_unknown += !fit;
    }
    /* What fills a gap may be true, yet less complete than an option that was not read. */
    if (n_met == 1 && (all_read || (a->stem.kind != ERGO_STEM_GAP && !a->stem.exactly))) {
        out->answer = met;
        ergo_judge_explain(&a->judge, met, out->verdicts[met], a->claim_texts.items[met],
                           &out->proof);
    } else if (!n_met && n_unknown == 1 && a->request->n_options > 2 &&
               (a->stem.wanted != ERGO_WANTS_CERTAIN ||
                a->options[unknown].kind != ERGO_OPTION_CLAIM)) {
        answer_by_elimination(a, unknown);
    }
}

static bool is_within_limit(const ergo_prove_request *request)
{
    size_t size = strlen(request->context) + strlen(request->question);
    for (size_t i = 0; i < request->n_options; i++)
        size += strlen(request->options[i]);
    return size <= ERGO_MAX_PROVE_BYTES;
}

static void try_to_prove(attempt *a)
{
    const ergo_prove_request *request = a->request;
    ergo_arena *arena = a->arena;
    for (size_t i = 0; i < request->n_options; i++)
        a->options[i] = ergo_option_read(arena, request->options[i], request->context);
    ergo_sentences context = ergo_sentences_split(arena, request->context, request->context);
    const ergo_sentences question =
        ergo_sentences_split(arena, request->question, request->context);
    a->text = ergo_arena_format(arena, "%s %s", request->context, request->question);
    drop_occasion(a, &context, &question);
    a->stem =
        ergo_stem_read(arena, &question, ergo_options_are_answers(a->options, request->n_options));
    if (a->stem.kind == ERGO_STEM_ARGUMENT)
        take_conclusion(&context, &a->stem);
    read_passage(a, &context);
    if (a->stem.kind == ERGO_STEM_UNREAD)
        return;
    read_claims(a);
    if (arena->failed || a->reader.muddled || a->reader.effort <= 0)
        return;
    ergo_judge_open(&a->judge, arena, &a->passage, request->cancelled);
    a->out->inconsistent = a->judge.inconsistent;
    if (has_one_claim(&a->stem))
        answer_yes_or_no(a);
    else
        choose_option(a);
    ergo_judge_close(&a->judge);
}

ergo_status ergo_prove(ergo_arena *arena, const ergo_prove_request *request, ergo_proved *out,
                       ergo_error *err)
{
    ERGO_TRY(ergo_wordnet_open(err));
    *out = (ergo_proved){.verdicts = ERGO_NEW(arena, ergo_verdict, request->n_options),
                         .formulas = ERGO_NEW(arena, const char *, request->n_options),
                         .answer = ERGO_NO_ANSWER};
    attempt a = {arena, request, out, ERGO_NEW(arena, ergo_option, request->n_options),
                 .reader = {.arena = arena, .effort = ERGO_READING_STEPS}};
    ERGO_TRY(ergo_arena_check(arena, err));
    if (is_within_limit(request))
        try_to_prove(&a);
    else if (*request->context)
        ERGO_PUSH(
            arena, &out->sentences,
            (ergo_read_sentence){ERGO_IN_CONTEXT, 0, (uint32_t)strlen(request->context), NULL});
    return ergo_arena_check(arena, err);
}
