/* A text is first cut at every comma and connective. The pieces that are no clauses of their own
 * (asides, items of a list, a subject parted from its verb) are then joined up again. */
#include "core/choice/clauses.h"

#include <string.h>

#include "core/choice/senses.h"

bool ergo_clause_opens_with(const ergo_clause *clause, const char *word)
{
    return clause->lead && ergo_word_equals(clause->lead->text, word);
}

bool ergo_clause_opens_with_any(const ergo_clause *clause, ergo_word_class class)
{
    return clause->lead && ergo_word_is(clause->lead->text, class);
}

static void add_opener(ergo_clause *clause, const ergo_connective *connective)
{
    if (connective->kind == ERGO_LINK_NONE)
        clause->lead = clause->lead ? clause->lead : connective;
    else if (connective->looks_back)
        clause->back = connective;
    else
        clause->makes = connective;
}

/* "The bakery therefore moved": the connective is inside the clause that it concludes. */
static bool is_inner_adverb(const ergo_prose *p, const ergo_connective *connective, size_t i,
                            const ergo_clause *open)
{
    return i > open->first && ergo_prose_is(p, i, ERGO_WORD_CONCLUDES) && connective->looks_back &&
           !(ergo_prose_starts_subject(p, i + 1) && !ergo_prose_is_auxiliary(p, i - 1) &&
             ergo_prose_is_clause(p, open->first, i, false));
}

/* Close the open piece before word `end`. One with no words yet passes its openers on. */
static void close_piece(ergo_arena *arena, ergo_clauses *pieces, ergo_clause *open, size_t end)
{
    if (open->first >= end)
        return;
    open->end = end;
    ERGO_PUSH(arena, pieces, *open);
    *open = (ergo_clause){.first = end};
}

static ergo_clauses cut(ergo_arena *arena, const ergo_prose *p)
{
    ergo_clauses pieces = {0};
    ergo_clause open = {0};
    bool in_rule = false;
    for (size_t i = 0; i < p->count;) {
        if (p->gaps[i] != ERGO_GAP_NONE) {
            close_piece(arena, &pieces, &open, i);
            open.gap = open.makes ? open.gap : ERGO_MAX(open.gap, p->gaps[i]);
            in_rule &= p->gaps[i] < ERGO_GAP_SEMICOLON;
        }
        size_t length;
        const ergo_connective *connective = ergo_connective_at(p, i, &open, in_rule, &length);
        if (connective && is_inner_adverb(p, connective, i, &open)) {
            open.back = connective;
        } else if (connective) {
            close_piece(arena, &pieces, &open, i);
            add_opener(&open, connective);
            in_rule |= open.makes != NULL;
            open.first = i += length;
            continue;
        }
        i++;
    }
    close_piece(arena, &pieces, &open, p->count);
    return pieces;
}

static bool is_whole(const ergo_prose *p, const ergo_clause *piece)
{
    return ergo_prose_is_clause(p, piece->first, piece->end, false);
}

static bool is_aside(const ergo_prose *p, const ergo_clause *piece)
{
    return piece->gap == ERGO_GAP_COMMA && !piece->lead && !piece->makes && !piece->back &&
           (ergo_prose_starts_aside(p, piece->first) || ergo_prose_says(p, piece->first, "as"));
}

/* Whether the piece after a fronted condition is its main clause, and not more of the condition. */
static bool starts_main_clause(const ergo_prose *p, const ergo_clause *piece,
                               const ergo_clause *next)
{
    if (!next || next->gap != ERGO_GAP_COMMA || next->makes || next->back)
        return true; /* Nothing else could be. */
    if (is_aside(p, piece) || ergo_clause_opens_with_any(piece, ERGO_WORD_AND_OR) ||
        (ergo_prose_is_auxiliary(p, piece->first) &&
         !ergo_prose_is(p, piece->first, ERGO_WORD_OPENS_COMMAND) &&
         !ergo_prose_starts_subject(p, piece->first + 1)))
        return false;
    if (ergo_prose_is_pronoun(p, piece->first) || is_aside(p, next))
        return true;
    for (size_t i = piece->first + 1; i < ERGO_MIN(piece->end, piece->first + 3); i++)
        if (ergo_prose_is(p, i, ERGO_WORD_AND_OR) && is_whole(p, next))
            return false; /* The end of a list. */
    return is_whole(p, piece) || ergo_clause_opens_with(next, "but");
}

/* Whether a piece after a comma goes on with `clause`, whose last piece was `last`. */
static bool continues(const ergo_prose *p, const ergo_clause *clause, const ergo_clause *last,
                      const ergo_clause *piece, const ergo_clause *next)
{
    if (piece->gap > ERGO_GAP_COMMA || piece->makes || ergo_clause_opens_with(piece, "then"))
        return false;
    if (piece->gap == ERGO_GAP_NONE) /* "If it is cold but dry", "hot but not humid". */
        return !piece->back && ((clause->makes && clause->fronted) || !is_whole(p, piece));
    const bool inserted = p->gaps[piece->first] == ERGO_GAP_COMMA && (piece->back || piece->lead);
    if (inserted && !clause->makes) /* "The firm, however, will close". */
        return !is_whole(p, clause) || !ergo_prose_starts_subject(p, piece->first);
    if (piece->back)
        return false;
    if (clause->makes && clause->fronted)
        return !starts_main_clause(p, piece, next);
    if (piece->lead)
        return ergo_clause_opens_with_any(piece, ERGO_WORD_AND_OR) && !is_whole(p, piece);
    return !is_whole(p, clause) || is_aside(p, last) || is_aside(p, piece) ||
           !ergo_prose_starts_subject(p, piece->first) ||
           !ergo_prose_is_clause(p, piece->first, piece->end, true);
}

/* Whether a condition comes before its main clause: "In town, if", "We know that if". */
static bool is_fronted(const ergo_prose *p, const ergo_clause *before, const ergo_clause *piece)
{
    if (!before || piece->gap >= ERGO_GAP_SEMICOLON || piece->back ||
        ergo_clause_opens_with_any(piece, ERGO_WORD_JOINS_OR_CONTRASTS))
        return true;
    return ergo_prose_says(p, before->end - 1, "that") ||
           (piece->gap == ERGO_GAP_COMMA && !before->makes && !is_whole(p, before) &&
            ergo_is_stop_word(p->words[before->first].folded) &&
            !ergo_prose_is_auxiliary(p, before->first)) ||
           (piece->gap == ERGO_GAP_COMMA && before->end == before->first + 1);
}

/* "If it rains we stay in": find the main clause where no comma marks it. Returns 0 if none. */
static size_t unmarked_main_clause(const ergo_prose *p, const ergo_clause *clause)
{
    for (size_t i = clause->first + 2;
         clause->makes->kind == ERGO_LINK_NECESSARY && i + 2 < clause->end; i++)
        if (ergo_prose_is_auxiliary(p, i) && !ergo_prose_is(p, i, ERGO_WORD_HAVE) &&
            ergo_prose_is_clause(p, clause->first, i, false) && !ergo_prose_is_pronoun(p, i - 1) &&
            !ergo_prose_is(p, i - 2, ERGO_WORD_ARTICLE))
            return i; /* "Only if it is dry can we go". */
    for (size_t i = clause->end - 1; i >= clause->first + 2; i--) {
        const bool after_verb = !ergo_is_stop_word(p->words[i - 1].folded) ||
                                ergo_prose_is(p, i - 1, ERGO_WORD_ENDS_VERB_PHRASE);
        if (after_verb && ergo_prose_starts_subject(p, i) && !ergo_prose_says(p, i, "that") &&
            ergo_prose_is_clause(p, i, clause->end, false))
            return i;
    }
    for (size_t i = clause->end - 1; i >= clause->first + 3; i--)
        if (ergo_prose_is_auxiliary(p, i) && ergo_prose_is_clause(p, clause->first, i - 1, false))
            return i - 1; /* "If prices rise sales will fall". */
    return 0;
}

static void add_clause(ergo_arena *arena, const ergo_prose *p, ergo_clauses *clauses,
                       ergo_clause clause, const ergo_clause *next)
{
    const bool alone = !next || next->gap >= ERGO_GAP_SEMICOLON || next->back ||
                       ergo_clause_opens_with_any(next, ERGO_WORD_JOINS_CLAUSES);
    const size_t main_clause =
        clause.makes && clause.fronted && alone ? unmarked_main_clause(p, &clause) : 0;
    if (main_clause) {
        const size_t end = clause.end;
        clause.end = main_clause;
        ERGO_PUSH(arena, clauses, clause);
        clause = (ergo_clause){.first = main_clause, .end = end};
    }
    ERGO_PUSH(arena, clauses, clause);
}

ergo_clauses ergo_find_clauses(ergo_arena *arena, const ergo_prose *p)
{
    const ergo_clauses pieces = cut(arena, p);
    const ergo_clause *end = pieces.items + pieces.count;
    ergo_clauses clauses = {0};
    for (const ergo_clause *piece = pieces.items; piece < end;) {
        ergo_clause clause = *piece;
        clause.fronted =
            is_fronted(p, clauses.count ? &clauses.items[clauses.count - 1] : NULL, piece);
        for (piece++; piece < end &&
                      continues(p, &clause, piece - 1, piece, piece + 1 < end ? piece + 1 : NULL);
             piece++) {
            clause.end = piece->end;
            clause.back = clause.back ? clause.back : piece->back;
        }
        add_clause(arena, p, &clauses, clause, piece < end ? piece : NULL);
    }
    return clauses;
}
