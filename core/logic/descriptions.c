#include "core/logic/descriptions.h"

#include "core/english/words.h"
#include "core/logic/noun_phrases.h"

static const ergo_formula *take_owner(ergo_reader *reader, ergo_referent *referent,
                                      ergo_setting setting, const void *context)
{
    (void)setting;
    ergo_referent **owner = *(ergo_referent * *const *)context;
    reader->failed |= *owner != NULL;
    *owner = referent;
    return ergo_true();
}

/* After a rule about "its horn", "the horn on van 7" is van 7's. This takes out whose it is. */
static const ergo_chart_phrase *take_possessor(const ergo_reader *reader, ergo_description *np)
{
    ergo_nominal *nominal = &np->nominal;
    if (np->whole->construction != ERGO_NP_DETERMINED || np->whole->parts[0]->count > 1 ||
        !ergo_lexeme_is(np->whole->words, "the") || nominal->n_posts + (nominal->of != NULL) != 1)
        return NULL;
    const ergo_chart_phrase *post = nominal->posts[0], *whose = nominal->of;
    if (post && post->category == ERGO_PP && post->construction == ERGO_PAIR &&
        ergo_word_in(post->words->text, "on in for"))
        whose = post->parts[1];
    if (!whose || whose->category != ERGO_NP || ergo_is_joined(whose) ||
        !(whose->form & ERGO_FORM_SINGULAR) || ergo_starts_with(whose, ERGO_WORD_INDEFINITE) ||
        ergo_starts_with(whose, ERGO_WORD_QUANTIFIER))
        return NULL;
    ERGO_EACH (it, reader->individuals)
        if ((*it)->owner && ((*it)->owner->sort == ERGO_VARIABLE || (*it)->owner->of_rule) &&
            (!post || !(*it)->owner->person) &&
            strcmp((*it)->head, nominal->head->use->lemma) == 0) {
            nominal->phrase = nominal->phrase->parts[0];
            nominal->of = NULL;
            nominal->n_posts = 0;
            return whose;
        }
    return NULL;
}

ergo_description ergo_description_of(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     ergo_setting setting)
{
    ergo_description np = {.whole = phrase};
    const ergo_chart_phrase *first = phrase->parts[0], *second = phrase->parts[1];
    if (phrase->construction == ERGO_NP_WHOEVER) {
        np.determiner = first;
        np.nominal.posts[0] = second;
        np.nominal.n_posts = second != NULL;
        return np;
    }
    if (phrase->construction == ERGO_NP_OWNED) {
        /* "Gail's" is Gail's one of what was last owned. */
        second = reader->last_owned = second ? second : reader->last_owned;
        np.determiner = phrase->parts[2];
        reader->failed |= !second;
        if (!second)
            return np;
    }
    np.nominal = ergo_nominal_of(reader, second ? second : first);
    ergo_referent **owner = &np.nominal.owner;
    /* "has a doctor's note" has a kind of note. */
    const bool compound = phrase->construction == ERGO_NP_OWNED && setting.subject &&
                          !np.determiner && first->construction == ERGO_NP_DETERMINED &&
                          ergo_word_is(first->words->text, ERGO_WORD_A_OR_NO) &&
                          first->parts[1]->category <= ERGO_NOMINAL &&
                          np.nominal.n_modifiers < ERGO_MAX_MODIFIERS;
    const ergo_chart_phrase *possessor = take_possessor(reader, &np);
    if (compound) {
        np.determiner = first->parts[0];
        np.nominal.modifiers[np.nominal.n_modifiers++] = first->parts[1];
    } else if (possessor || phrase->construction == ERGO_NP_OWNED)
        ergo_read_noun_phrase(reader, possessor ? possessor : first, ERGO_AS_OWNER, setting,
                              (ergo_scope){take_owner, &owner});
    else if (second && ergo_starts_with(first, ERGO_WORD_POSSESSIVE))
        *owner = ergo_pronoun_resolve(reader, first, ERGO_AS_OWNER, setting);
    else if (second)
        np.determiner = first;
    /* The number in "the two doors" says nothing of each. */
    ergo_nominal *nominal = &np.nominal;
    if (second && nominal->n_modifiers && nominal->modifiers[0]->category == ERGO_NUMBER &&
        !nominal->modifiers[0]->words->unit && (nominal->head->form & ERGO_FORM_PLURAL))
        memmove(nominal->modifiers, nominal->modifiers + 1,
                --nominal->n_modifiers * sizeof(const ergo_chart_phrase *));
    return np;
}

static bool has_label(const ergo_nominal *nominal)
{
    return nominal->n_modifiers &&
           nominal->modifiers[nominal->n_modifiers - 1]->words > nominal->head->words;
}

bool ergo_is_name(const ergo_description *np)
{
    const ergo_chart_phrase *head = np->nominal.head;
    return np->whole->construction == ERGO_NP_BARE && (head->form & ERGO_FORM_SINGULAR) &&
           !ergo_word_is(head->use->lemma, ERGO_WORD_PLURAL_ALSO) &&
           (has_label(&np->nominal) ||
            (head->words->capital && !(head->words->opens && np->nominal.n_posts)));
}

bool ergo_is_definite(const ergo_description *np)
{
    return (np->nominal.owner && !np->determiner) ||
           (np->determiner && np->nominal.head &&
            (ergo_phrase_is(np->determiner->words, np->determiner->count, ERGO_WORD_DEFINITE) ||
             ergo_lexeme_is(np->determiner->words, "both")));
}

ergo_referent *ergo_individual_of(ergo_reader *reader, const ergo_description *np,
                                  ergo_setting setting, bool is_new)
{
    ergo_referent draft = ergo_nominal_draft(reader, &np->nominal, np->whole);
    draft.named = ergo_is_name(np) && !has_label(&np->nominal);
    draft.definite = !is_new;
    /* "the Novaks" */
    draft.plural |= draft.branded && np->determiner && draft.words.count == 1 && *draft.head &&
                    draft.head[strlen(draft.head) - 1] == 's' &&
                    !ergo_wordnet_has(draft.head, ERGO_NOUN);
    draft.counted = draft.plural && np->whole->count > 2 && np->whole->words[1].is_number;
    draft.of_rule =
        !is_new && !draft.named &&
        (!ergo_is_factual(reader, setting) ||
         (setting.modal && np->whole->construction == ERGO_NP_BARE && !has_label(&np->nominal))) &&
        !reader->asking;

    const char *before = np->whole->words == reader->first_word ? "" : np->whole->words[-1].text;
    draft.place = draft.named && (strcmp(before, "in") == 0 || strcmp(before, "at") == 0 ||
                                  (ergo_word_is(before, ERGO_WORD_PREPOSITION) && !draft.person &&
                                   ergo_wordnet_has(draft.head, ERGO_NOUN)));
    draft.person &= !draft.named;
    /* "Food is banned" may be meant of whatever is food. */
    reader->partial |=
        !draft.named && np->whole->construction == ERGO_NP_BARE && !has_label(&np->nominal);
    if (np->determiner && ergo_lexeme_is(np->determiner->words, "both")) {
        draft.exact = reader->partial = true;
        ERGO_PUSH(reader->arena, &draft.words, "both");
    }
    ergo_referent *referent = is_new ? NULL : ergo_referent_find(reader, &draft);
    if (!referent && !is_new && !draft.named && !draft.owner && setting.subject && reader->asking &&
        !np->nominal.n_posts) {
        ergo_referent *kind = ergo_granted_kind(reader, &draft);
        if (kind && !kind->bare)
            return kind;
    }
    draft.holder =
        is_new && !draft.person && setting.verb && ergo_word_is(setting.verb, ERGO_WORD_ACQUIRES)
            ? setting.subject
            : NULL;
    /* Each option takes for granted what its own words say, though another said it first. */
    if (referent && referent->of_claim)
        reader->presupposed =
            ergo_join(reader->arena, ERGO_AND, reader->presupposed, referent->description);
    draft.of_claim = reader->asking;
    if (referent || !(referent = ergo_referent_keep(reader, &draft)))
        return referent;
    if ((draft.named && !np->nominal.n_posts) ||
        (draft.owner && draft.owner->sort != ERGO_INDIVIDUAL && !np->nominal.n_posts))
        return referent;
    referent->description =
        ergo_nominal_describe(reader, &np->nominal, referent, (ergo_setting){0});
    reader->presupposed =
        ergo_join(reader->arena, ERGO_AND, reader->presupposed, referent->description);
    return referent;
}
