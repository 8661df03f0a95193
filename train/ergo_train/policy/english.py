"""Just enough inflection to write questions."""

import re


def _forms(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


_PAST = _forms(
    "become:became bring:brought build:built buy:bought come:came cost:cost deal:dealt do:did "
    "get:got give:gave go:went hang:hung have:had hit:hit hold:held know:knew lie:lay make:made "
    "put:put run:ran sell:sold set:set shoot:shot sing:sang speak:spoke stand:stood take:took "
    "teach:taught wed:wed win:won write:wrote"
)
_PERFECT = _forms(
    "be:been become:become come:come do:done give:given go:gone know:known run:run sing:sung "
    "speak:spoken take:taken write:written"
)
_DOUBLED = ("star", "pen", "win", "run", "get", "put", "set", "hit", "wed", "control", "refer")
_PLURALS = {"person": "people", "child": "children", "wife": "wives", "series": "series"}
_DEGREES = {"good": ("better", "best"), "bad": ("worse", "worst"), "big": ("bigger", "biggest")}


def _add_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(s|x|ch|sh|^go|^do)$", word) else "s")


def plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    start, space, last = head.rpartition(" ")
    return start + space + _PLURALS.get(last, _add_s(last)) + of + rest


def _stem(verb: str) -> str:
    return verb + verb[-1] if verb in _DOUBLED else verb.removesuffix("e")


def _past(verb: str) -> str:
    return _PAST.get(verb) or re.sub(r"([^aeiou])y$", r"\1i", _stem(verb)) + "ed"


def _split(phrase: str) -> tuple[str, str, str]:
    """ "co-star in" is ("co-", "star", " in")."""
    first, space, rest = phrase.partition(" ")
    prefix, dash, verb = first.rpartition("-")
    return prefix + dash, verb, space + rest


def fronted(phrase: str, many: bool, tense: str) -> tuple[str, str]:
    """The auxiliary and the rest, as a question has them: ("did", "star in")."""
    prefix, verb, rest = _split(phrase)
    if tense == "perfect":
        return "have" if many else "has", prefix + _PERFECT.get(verb, _past(verb)) + rest
    if verb == "be":
        return (("was", "were") if tense == "past" else ("is", "are"))[many], rest.strip()
    return "did" if tense == "past" else ("does", "do")[many], phrase


def finite(phrase: str, many: bool, tense: str) -> str:
    """`tense` is "past", "present" or "perfect"."""
    prefix, verb, rest = _split(phrase)
    if verb == "be" or tense == "perfect":
        return " ".join(fronted(phrase, many, tense))
    if tense == "past":
        return prefix + _past(verb) + rest
    return prefix + (verb if many else "has" if verb == "have" else _add_s(verb)) + rest


def participle(phrase: str) -> str:
    """ "directed by", "starring" """
    prefix, verb, rest = _split(phrase)
    stem = re.sub(r"^([dl])i$", r"\1y", _stem(verb))
    return rest.strip() if verb == "be" else f"{prefix}{stem}ing{rest}"


def degrees(adjective: str) -> tuple[str, str]:
    if len(adjective) > 7:
        return f"more {adjective}", f"most {adjective}"
    stem = re.sub(r"y$", "i", adjective).removesuffix("e")
    return _DEGREES.get(adjective, (stem + "er", stem + "est"))


def possessive(phrase: str) -> str:
    return phrase + ("'" if phrase.endswith("s") and len(phrase) % 2 else "'s")


def ordinal(n: int) -> str:
    return f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
