#include "core/logic/passage.h"

static void find_permitted_place(void *found, const ergo_logic_frame *frame, int sign)
{
    *(bool *)found |= frame->place.placing && frame->modality == ERGO_MAY && sign >= 0;
}

static ergo_statement_meaning read_premise(ergo_reader *reader, const ergo_sentence *sentence)
{
    /* A question asserts nothing, and a colon may bring in conditions. */
    const bool asserts = sentence->mark != '?' && sentence->mark != ':';
    ergo_statement_meaning meaning =
        ergo_read_words(reader, sentence->words, asserts ? sentence->count : 0, ERGO_READ_PREMISE);
    bool permitted_place = false; /* "Ann may go first" gives her no place. */
    if (meaning.formula)
        ergo_formula_visit(meaning.formula, 1, find_permitted_place, &permitted_place);
    meaning.formula = permitted_place ? NULL : meaning.formula;
    return meaning;
}

static ergo_sentence part_of(const ergo_sentence *whole, size_t from, size_t to)
{
    const bool last = to == whole->count;
    return (ergo_sentence){whole->words + from, to - from,
                           from ? whole->words[from].start : whole->start,
                           last ? whole->end : whole->words[to - 1].end, last ? whole->mark : ';'};
}

static bool has_condition(const ergo_lexeme *words, size_t count)
{
    return ergo_phrase_within(words, count, ERGO_WORD_IF) ||
           ergo_phrase_within(words, count, ERGO_WORD_UNLESS) ||
           ergo_phrase_within(words, count, ERGO_WORD_IT_IS_FALSE) ||
           ergo_word_within(words, count, "or");
}

/* Where a sentence that cannot be read whole may be cut into two that stand alone, or 0: after the
 * colon of "The rule is simple: ...", or at the comma of "..., and ...". */
static size_t find_cut(const ergo_sentence *sentence)
{
    const ergo_lexeme *words = sentence->words;
    for (size_t at = 1; at + 2 < sentence->count; at++) {
        if (has_condition(words, at) || ergo_phrase_within(words, at, ERGO_WORD_HEDGE))
            return 0;
        const bool comma = ergo_lexeme_is(&words[at], ",") &&
                           ergo_lexeme_is(&words[at + 1], "and") &&
                           !has_condition(words + at, sentence->count - at);
        if (comma || ergo_lexeme_is(&words[at], ":"))
            return at;
    }
    return 0;
}

static void add_premise(ergo_reader *reader, ergo_passage *passage, ergo_sentence sentence,
                        ergo_text_source source)
{
    ergo_reader before = *reader;
    const ergo_statement_meaning whole = read_premise(reader, &sentence);
    const size_t cut =
        whole.formula || sentence.count > ERGO_MAX_SENTENCE_WORDS || sentence.mark == '?'
            ? 0
            : find_cut(&sentence);
    if (!cut) {
        ERGO_PUSH(reader->arena, &passage->premises,
                  (ergo_premise){sentence, source, whole, false});
        return;
    }
    before.effort = reader->effort;
    before.muddled = reader->muddled;
    *reader = before;
    ergo_sentence first = part_of(&sentence, 0, cut);
    first.mark = *sentence.words[cut].text;
    const ergo_statement_meaning meaning = read_premise(reader, &first);
    if (!meaning.formula && first.mark == ',') {
        ERGO_PUSH(reader->arena, &passage->premises,
                  (ergo_premise){sentence, source, whole, false});
        return;
    }
    ERGO_PUSH(reader->arena, &passage->premises, (ergo_premise){first, source, meaning, false});
    add_premise(reader, passage, part_of(&sentence, cut + 1, sentence.count), source);
}

void ergo_passage_add(ergo_reader *reader, ergo_passage *passage, ergo_sentence sentence,
                      ergo_text_source source)
{
    /* After a colon, semicolons may part the items of a list. */
    const bool list = ergo_word_within(sentence.words, sentence.count, ":");
    for (size_t from = 0, to = 1; to <= sentence.count; to++) {
        if (to < sentence.count &&
            (list || to == from || !ergo_lexeme_is(&sentence.words[to], ";")))
            continue;
        if (from < to)
            add_premise(reader, passage, part_of(&sentence, from, to), source);
        from = to + 1;
    }
}

typedef struct {
    ergo_arena *arena;
    ergo_passage *passage;
    ergo_frame_use use;
} indexing;

static void add_frame(void *context, const ergo_logic_frame *frame, int sign)
{
    indexing *it = context;
    it->use.frame = frame;
    it->use.sign = sign;
    ERGO_PUSH(it->arena, &it->passage->frames, it->use);
}

static bool is_ground(const ergo_formula *formula)
{
    formula = ergo_formula_core(formula);
    if (formula->op == ERGO_VAGUE || formula->op == ERGO_NOT)
        return is_ground(formula->left);
    return formula->op == ERGO_ATOM ||
           (formula->op == ERGO_AND && is_ground(formula->left) && is_ground(formula->right));
}

static void add_frames(indexing *it, const ergo_formula *formula)
{
    if (formula->op == ERGO_AND) {
        add_frames(it, formula->left);
        add_frames(it, formula->right);
        return;
    }
    it->use.fact = is_ground(formula) && it->use.premise != SIZE_MAX;
    ergo_formula_visit(formula, 1, add_frame, it);
}

static void add_meaning(ergo_arena *arena, ergo_passage *passage,
                        const ergo_statement_meaning *meaning, size_t premise)
{
    if (!meaning->formula)
        return;
    add_frames(&(indexing){arena, passage, {.premise = premise, .presupposed = true}},
               meaning->presupposed);
    add_frames(&(indexing){arena, passage, {.premise = premise}}, meaning->formula);
}

void ergo_passage_index(ergo_arena *arena, ergo_passage *passage)
{
    for (size_t i = 0; i < passage->premises.count; i++)
        add_meaning(arena, passage, &passage->premises.items[i].meaning, i);
    for (size_t i = 0; i < passage->claims.count; i++)
        add_meaning(arena, passage, &passage->claims.items[i], SIZE_MAX);
}
