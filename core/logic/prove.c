#include "core/logic/prove.h"

#include "core/logic/occasion.h"
#include "core/logic/options.h"
#include "core/logic/pairs.h"
#include "core/logic/relevance.h"
#include "core/logic/rewording.h"
#include "core/logic/scenes.h"
#include "core/logic/today.h"
#include "core/logic/verdicts.h"
#include "core/logic/wording.h"

enum { MAX_SPEAKER_WORDS = 8 };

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

/* The words of "The manager argues:" or "Ann reasons that" at the start of a sentence, or 0. */
static size_t speaker_size(const ergo_sentence *text, ergo_word_class verbs)
{
    for (size_t at = 0; at < ERGO_MIN(text->count, (size_t)MAX_SPEAKER_WORDS); at++) {
        const size_t size = ergo_phrase_at(text->words + at, text->count - at, verbs);
        if (size)
            return at + size;
        if (ergo_word_is(text->words[at].text, ERGO_WORD_MARKS_RULE) &&
            !ergo_lexeme_is(&text->words[at], "can"))
            break;
    }
    return 0;
}

/* An argument's last sentence, or its last part, is the statement to judge if it is marked as the
 * conclusion. The premises are taken as true, whoever gave them. */
static void take_conclusion(ergo_sentences *context, ergo_stem *stem)
{
    ERGO_EACH (text, *context) {
        const size_t size = speaker_size(text, ERGO_WORD_ARGUES);
        text->words += size < text->count ? size : 0;
        text->count -= size < text->count ? size : 0;
    }
    stem->kind = ERGO_STEM_UNREAD;
    ergo_sentence *last = context->count ? &context->items[context->count - 1] : NULL;
    for (size_t at = 0; last && at < last->count; at++) {
        const ergo_sentence rest = {last->words + at, .count = last->count - at};
        if (at && !ergo_word_is(rest.words[-1].text, ERGO_WORD_BEFORE_CONCLUSION))
            continue;
        size_t opening = speaker_size(&rest, ERGO_WORD_CONCLUDES_THAT);
        opening = opening ? opening : ergo_phrase_at(rest.words, rest.count, ERGO_WORD_THEREFORE);
        if (!opening || opening + 1 >= rest.count)
            continue;
        opening += ergo_lexeme_is(&rest.words[opening], ",");
        stem->kind = ERGO_STEM_ARGUMENT;
        stem->words = rest.words + opening;
        stem->count = rest.count - opening;
        while (at && ergo_word_is(last->words[at - 1].text, ERGO_WORD_BEFORE_CONCLUSION))
            at--;
        last->count = at;
        last->end = at ? last->words[at - 1].end : last->end;
        context->count -= !at;
        return;
    }
    /* "Since A, B" */
    for (size_t at =
             last && ergo_word_is(last->words->text, ERGO_WORD_OPENS_REASON) ? last->count - 1 : 0;
         at > 2; at--)
        if (ergo_lexeme_is(&last->words[at - 1], ",")) {
            stem->kind = ERGO_STEM_ARGUMENT;
            stem->words = last->words + at;
            stem->count = last->count - at;
            *last = (ergo_sentence){last->words + 1, at - 2, last->words[1].start,
                                    last->words[at - 2].end, .mark = '.'};
            return;
        }
}

static void reword_together(attempt *a, const ergo_sentences *context,
                            const ergo_sentences *question)
{
    const size_t count = context->count + question->count + a->request->n_options;
    ergo_sentence **all = ERGO_NEW(a->arena, ergo_sentence *, count);
    for (size_t i = 0; all && i < count; i++) {
        const size_t later = i - context->count;
        all[i] = i < context->count        ? &context->items[i]
                 : later < question->count ? &question->items[later]
                                           : &a->options[later - question->count].text;
    }
    if (!all)
        return;
    ergo_pairs_name(a->arena, all, context->count);
    a->passage.places = ergo_scene_apply(a->arena, all, count, context->count);
    a->reader.today_is_named =
        !a->passage.places.count && ergo_today_is_named(all, count, context->count);
    if (!a->reader.today_is_named)
        ergo_occasion_drop(all, count, context->count, a->text);
}

static void read_passage(attempt *a, const ergo_sentences *context)
{
    const ergo_prove_request *request = a->request;
    for (size_t i = 0; i < context->count; i++) {
        const ergo_sentence *it = &context->items[i];
        a->reader.race |=
            ergo_phrase_within(it->words, it->count, ERGO_WORD_OF_A_RACE) &&
            (it->places || ergo_phrase_within(it->words, it->count, ERGO_WORD_ORDERED_AS));
        a->reader.sequence |=
            it->places || ergo_phrase_within(it->words, it->count, ERGO_WORD_OF_A_SEQUENCE);
    }
    a->reader.passage = request->context;
    a->reader.question = request->question;
    for (size_t i = 0; i < request->n_options; i++)
        a->reader.question =
            ergo_arena_format(a->arena, "%s %s", a->reader.question, request->options[i]);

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
    a->reader.of_argument = stem->kind == ERGO_STEM_ARGUMENT;
    if (has_one_claim(stem)) {
        ERGO_PUSH(a->arena, &a->passage.claims,
                  ergo_read_words(&a->reader, stem->words, stem->count,
                                  stem->kind == ERGO_STEM_QUESTION ? ERGO_READ_QUESTION
                                                                   : ERGO_READ_CLAIM));
        ERGO_PUSH(a->arena, &a->claim_texts,
                  ergo_phrase_written(a->arena, stem->words, stem->count));
        ergo_options_claim_reasons(&a->reader, a->options, a->request->n_options, &a->passage);
    } else {
        ergo_options_claim(&a->reader, stem, a->options, a->request->n_options, &a->passage,
                           &a->claim_texts);
    }
    /* "Could Ann be first?" and "Must she be?" ask what is possible or certain. */
    for (size_t i = 0; i < a->passage.claims.count; i++) {
        ergo_statement_meaning *claim = &a->passage.claims.items[i];
        if (i && has_one_claim(stem))
            break;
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

static size_t count_options(const attempt *a, ergo_option_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < a->request->n_options; i++)
        count += a->options[i].kind == kind;
    return count;
}

/* The kind of option that a verdict on the one claim picks. ERGO_OPTION_CLAIM if there is none. */
static ergo_option_kind answer_for(const attempt *a, ergo_verdict verdict)
{
    const bool open = count_options(a, ERGO_OPTION_OPEN),
               possible = a->stem.wanted == ERGO_WANTS_POSSIBLE;
    /* "Only if she pays" may be the better answer wherever "yes" is not. */
    if (verdict != ERGO_FOLLOWS && count_options(a, ERGO_OPTION_QUALIFIED))
        return ERGO_OPTION_CLAIM;
    if (verdict != ERGO_OPEN)
        return verdict == ERGO_FOLLOWS ? ERGO_OPTION_YES : ERGO_OPTION_NO;
    if (!a->stem.entailment && !possible)
        return open ? ERGO_OPTION_OPEN : ERGO_OPTION_CLAIM;
    return open ? ERGO_OPTION_CLAIM : possible ? ERGO_OPTION_YES : ERGO_OPTION_NO;
}

/* The one option of this kind whose reason is not false, or ERGO_NO_ANSWER. */
static size_t option_with_true_reason(attempt *a, ergo_option_kind kind)
{
    size_t found = ERGO_NO_ANSWER, left = 0;
    for (size_t i = 0; i < a->request->n_options; i++) {
        if (a->options[i].kind != kind)
            continue;
        const ergo_verdicts reason = ergo_judge_claim(&a->judge, 1 + i);
        if (reason.letter != ERGO_CONTRADICTED || reason.meant != ERGO_CONTRADICTED) {
            found = i;
            left++;
        }
    }
    return left == 1 ? found : ERGO_NO_ANSWER;
}

static void answer_yes_or_no(attempt *a)
{
    ergo_proved *out = a->out;
    const ergo_verdicts both = ergo_judge_claim(&a->judge, 0);
    const ergo_wanted wanted = a->stem.wanted;
    const bool of_verdict = a->stem.entailment || wanted == ERGO_WANTS_POSSIBLE;
    const ergo_formula *formula = a->passage.claims.items->formula;
    for (size_t i = 0; formula && i < a->request->n_options; i++) {
        const ergo_option_kind kind = a->options[i].kind;
        if (kind == ERGO_OPTION_YES || kind == ERGO_OPTION_NO)
            out->formulas[i] = ergo_formula_text(
                a->arena, kind == ERGO_OPTION_YES ? formula : ergo_not(a->arena, formula));
    }
    /* "Is it not so?" and "Is it false?" are answered in both ways. */
    if (!both.letter || !both.meant ||
        (wanted != ERGO_WANTS_CERTAIN && wanted != ERGO_WANTS_POSSIBLE))
        return;
    const ergo_verdict verdict = both.letter;
    const ergo_option_kind first = answer_for(a, verdict), second = answer_for(a, both.meant);
    const bool picked = first != ERGO_OPTION_CLAIM && second != ERGO_OPTION_CLAIM;
    for (size_t i = 0; i < a->request->n_options && picked; i++)
        out->ruled_out[i] = a->options[i].kind != first && a->options[i].kind != second &&
                            a->options[i].kind != ERGO_OPTION_QUALIFIED;
    if (first != second || (!picked && verdict != ERGO_OPEN))
        return;
    const size_t answer = picked ? option_with_true_reason(a, first) : ERGO_NO_ANSWER;
    if (picked && answer == ERGO_NO_ANSWER)
        return;
    out->answer = answer;
    for (size_t i = 0; i < a->request->n_options; i++) {
        const bool right = i == answer;
        out->ruled_out[i] = picked && !right;
        out->verdicts[i] = right                                              ? ERGO_FOLLOWS
                           : verdict == ERGO_OPEN && (!of_verdict || !picked) ? ERGO_OPEN
                                                                              : ERGO_CONTRADICTED;
    }
    if (picked)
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
        const ergo_verdicts both = ergo_judge_claim(&a->judge, i);
        out->verdicts[i] = both.letter == both.meant ? both.letter : ERGO_UNREAD;
        all_read &= formula || a->options[i].kind != ERGO_OPTION_CLAIM;
        const int fit = meets(out->verdicts[i], a->stem.wanted);
        met = fit > 0 ? i : met;
        unknown = fit ? unknown : i;
        n_met += fit > 0;
        n_unknown += !fit;
        out->ruled_out[i] = fit < 0;
    }
    if (!n_met && !n_unknown)
        memset(out->ruled_out, 0, a->request->n_options);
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

/* A proof that Z3 did not see through may lack steps. */
static bool can_be_trusted(const attempt *a)
{
    const ergo_proved *out = a->out;
    if (a->judge.solver.broken)
        return false;
    if (out->answer == ERGO_NO_ANSWER)
        return !ergo_count_unread(&a->passage);
    const size_t claim = has_one_claim(&a->stem) ? 0 : out->answer;
    const char *text = ergo_arena_format(a->arena, "%s %s", a->request->question,
                                         a->request->options[out->answer]);
    return out->proof.example.count || out->proof.counterexample.count ||
           !ergo_proof_misses_case(&a->passage, claim, text, &out->proof,
                                   a->judge.world.orders.count);
}

static ergo_status try_to_prove(attempt *a, ergo_error *err)
{
    const ergo_prove_request *request = a->request;
    ergo_arena *arena = a->arena;
    for (size_t i = 0; i < request->n_options; i++)
        a->options[i] = ergo_option_read(arena, request->options[i], request->context);
    ergo_sentences context =
        ergo_lists_join(arena, ergo_sentences_split(arena, request->context, request->context));
    const ergo_sentences question =
        ergo_sentences_split(arena, request->question, request->context);
    a->text = ergo_arena_format(arena, "%s %s", request->context, request->question);
    reword_together(a, &context, &question);
    a->stem = ergo_stem_read(
        arena, &question, ergo_options_are_answers(a->options, request->n_options),
        request->n_options && ergo_phrase_within(a->options->text.words, a->options->text.count,
                                                 ERGO_WORD_OF_VALIDITY));
    if (a->stem.kind == ERGO_STEM_ARGUMENT)
        take_conclusion(&context, &a->stem);
    read_passage(a, &context);
    if (a->stem.kind == ERGO_STEM_UNREAD)
        return ERGO_OK;
    read_claims(a);
    if (arena->failed || a->reader.muddled || a->reader.effort <= 0)
        return ERGO_OK;
    const ergo_status status =
        ergo_judge_open(&a->judge, arena, &a->passage, request->cancelled, err);
    a->out->inconsistent = a->judge.inconsistent;
    if (has_one_claim(&a->stem))
        answer_yes_or_no(a);
    else
        choose_option(a);
    if (!can_be_trusted(a)) {
        a->out->answer = ERGO_NO_ANSWER;
        a->out->proof = (ergo_proof){0};
        memset(a->out->ruled_out, 0, request->n_options);
        memset(a->out->verdicts, 0, request->n_options * sizeof *a->out->verdicts);
    }
    ergo_judge_close(&a->judge);
    return status;
}

ergo_status ergo_prove(ergo_arena *arena, const ergo_prove_request *request, ergo_proved *out,
                       ergo_error *err)
{
    ERGO_TRY(ergo_wordnet_open(err));
    *out = (ergo_proved){.verdicts = ERGO_NEW(arena, ergo_verdict, request->n_options),
                         .formulas = ERGO_NEW(arena, const char *, request->n_options),
                         .ruled_out = ERGO_NEW(arena, bool, request->n_options),
                         .answer = ERGO_NO_ANSWER};
    attempt a = {arena, request, out, ERGO_NEW(arena, ergo_option, request->n_options),
                 .reader = {.arena = arena, .effort = ERGO_READING_STEPS}};
    ERGO_TRY(ergo_arena_check(arena, err));
    if (is_within_limit(request))
        ERGO_TRY(try_to_prove(&a, err));
    else if (*request->context)
        ERGO_PUSH(
            arena, &out->sentences,
            (ergo_read_sentence){ERGO_IN_CONTEXT, 0, (uint32_t)strlen(request->context), NULL});
    return ergo_arena_check(arena, err);
}
