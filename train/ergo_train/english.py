"""Just enough inflection to write questions."""

import re


def _forms(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


_PAST = _forms(
    "bear:bore become:became begin:began blow:blew break:broke bring:brought build:built "
    "buy:bought cast:cast catch:caught come:came cost:cost cut:cut deal:dealt do:did drink:drank "
    "drive:drove eat:ate fall:fell feel:felt fit:fit fly:flew freeze:froze get:got give:gave "
    "go:went grow:grew hang:hung have:had hide:hid hit:hit hold:held know:knew lay:laid leave:left "
    "lie:lay light:lit lose:lost make:made meet:met overrun:overran oversleep:overslept "
    "panic:panicked pay:paid put:put read:read ring:rang rise:rose run:ran see:saw sell:sold "
    "set:set shine:shone shoot:shot shrink:shrank sing:sang sleep:slept speak:spoke spend:spent "
    "spin:spun spread:spread stand:stood steal:stole stick:stuck take:took teach:taught tell:told "
    "think:thought wake:woke wear:wore wed:wed win:won withdraw:withdrew write:wrote"
)
_PERFECT = _forms(
    "be:been bear:borne become:become begin:begun blow:blown break:broken come:come do:done "
    "drink:drunk drive:driven eat:eaten fall:fallen fly:flown freeze:frozen give:given go:gone "
    "grow:grown hide:hidden know:known overrun:overrun ring:rung rise:risen run:run see:seen "
    "shrink:shrunk sing:sung speak:spoken steal:stolen take:taken wake:woken wear:worn "
    "withdraw:withdrawn write:written"
)
_DOUBLED = re.compile(
    "begin|clap|control|cut|dim|drop|emit|fit|get|hit|jam|log|occur|pen|put|refer|(over)?run|set|"
    "ship|skip|slip|spin|star|stop|wed|win"
)
_PLURALS = _forms(
    "cactus:cacti child:children elf:elves fish:fish freshman:freshmen man:men person:people "
    "scarf:scarves series:series thief:thieves wife:wives"
)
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
    return verb + verb[-1] if _DOUBLED.fullmatch(verb) else verb.removesuffix("e")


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


def gerund(phrase: str) -> str:
    prefix, verb, rest = _split(phrase)
    stem = verb if verb in ("be", "see") else re.sub(r"^([dl])i$", r"\1y", _stem(verb))
    return f"{prefix}{stem}ing{rest}"


def participle(phrase: str) -> str:
    """ "directed by", "starring" """
    return gerund(phrase).removeprefix("being").strip()


def with_article(noun: str) -> str:
    return ("an " if re.match(r"[aeioAEFHILMNORSX]\b|[aeio]|u(?!ni)", noun) else "a ") + noun


def degrees(adjective: str) -> tuple[str, str]:
    if len(adjective) > 7:
        return f"more {adjective}", f"most {adjective}"
    stem = re.sub(r"y$", "i", adjective).removesuffix("e")
    return _DEGREES.get(adjective, (stem + "er", stem + "est"))


def possessive(phrase: str) -> str:
    return phrase + ("'" if phrase.endswith("s") and len(phrase) % 2 else "'s")


def ordinal(n: int) -> str:
    return f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
