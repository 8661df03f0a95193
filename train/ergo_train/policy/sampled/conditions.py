"""Conditions of every kind, each with its words."""

import contextlib
import re
from collections.abc import Callable

from ergo_train.policy.graph import NODE, Term
from ergo_train.policy.sampled.arithmetic import alike_pair, numeric
from ergo_train.policy.sampled.draft import Condition, Draft
from ergo_train.policy.sampled.expressions import call, constant, is_row
from ergo_train.policy.sampled.periods import in_time
from ergo_train.policy.sampled.tables import GROUPS, NO, NUMBERS, WORDS, YES, Column, Sense
from ergo_train.policy.sampled.wording import NoFitError, many, number, one, owning

SEXES = {"f": "female", "m": "male"}
SIGNS = (">", "<", ">=", "<=")
NO_ADJECTIVES = {"other", "none", "unknown", "all", "total", "both", "null", *YES, *NO}


def sayable(column: Column) -> list[Term]:
    """The values that a question can quote."""
    plain = r"(?![a-z]$)[^\W\d_][\w&'./ -]{0,28}"
    return [
        term
        for term in column.values[:60]
        if re.fullmatch(plain, term.label) and not re.search(r" (or|and|not|than) ", term.label)
        if term.kind != NODE or not re.search(r"\d", term.label)
    ]


def value_slots(draft: Draft, column: Column, term: Term) -> dict[str, str | None]:
    text = term.label
    is_sex = column.words[-1] in ("sex", "gender") and text.lower() in SEXES
    is_alone = draft.profile.holders[text.lower()] <= 1 and text.lower() not in NO_ADJECTIVES
    is_bare = is_sex or (is_alone and len(text) > 2)
    text = SEXES[text.lower()] if is_sex else text
    is_kind = is_bare and column.is_own and column.words[-1] in WORDS["kind"]
    if column.sense == Sense.LINK and re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+", text):
        text = draft.name(term)
    elif len(text) > 3 and draft.chance(0.9 if column is draft.stranger else 0.2 + 0.4 * is_kind):
        text = text.lower()
    slots = draft.slots(column)
    return slots | {
        "v": text,
        "bare": text if is_bare else None,
        "kind": text if is_kind else None,
        "one_kind": text if is_kind and " " not in text else None,
        "place": text if is_bare and slots["at"] == "in" else None,
    }


def _equal(draft: Draft) -> Condition:
    column = draft.take(draft.free(*GROUPS))
    values, own = sayable(column), draft.cell(column)
    count = draft.rng.choices([1, 2, 3], [16, 4, 1])[0]
    if len(values) <= count:
        raise NoFitError
    chosen, denied = draft.rng.sample(values, count), count < 3 and draft.chance(0.27)
    if not denied and own in values and own not in chosen:
        chosen[0] = own
    slots = value_slots(draft, column, chosen[0])
    is_lower = slots["v"] == chosen[0].label.lower()
    for slot, term in zip("wx", chosen[1:], strict=False):
        slots[slot] = term.label.lower() if is_lower else term.label
    test = call("in", column.expr, [constant(term) for term in chosen])
    plain = draft.condition(("is", "is_either", "is_one_of")[count - 1], test, slots)
    if not denied:
        return plain
    denial = draft.condition(("is_not", "is_neither")[count - 1], call("not", test), slots)
    denial.opposite = plain
    return denial


def flag(draft: Draft) -> Condition:
    column = draft.own(Sense.FLAG)
    name = re.sub(r"^(is|has) | (flag|yn)$", "", column.name)
    is_done = name.endswith("ed") and " " not in name
    is_adjective = is_done or name.endswith("able") or name in WORDS["adjective"]
    last = name.split()[-1]
    is_feature = column.words[0] == "has" or last in WORDS["feature"]
    slots = {
        "c": name,
        "flag": name if is_adjective else None,
        "done": name if is_done else None,
        "roles": many(name) if last in WORDS["role"] else None,
        "feature": one(name) if is_feature else None,
        "feature_name": name if is_feature else None,
    }
    no, yes = sorted(column.values, key=lambda term: term.label.lower() in YES)
    plain = draft.condition("yes", call("=", column.expr, constant(yes)), slots)
    if draft.chance(0.6):
        return plain
    denial = draft.condition("no", call("=", column.expr, constant(no)), slots)
    denial.opposite = plain if column.is_full else None
    return denial


def rounded(draft: Draft, value: float) -> float:
    """As a person would choose a threshold."""
    return round(float(f"{value:.{draft.rng.choice([1, 2, 2, 3])}g}"), 4)


def _threshold(draft: Draft) -> Condition:
    column = draft.take(draft.free(*NUMBERS)) if draft.chance(0.3) else numeric(draft)
    slots, own = draft.slots(column), draft.cell(column).value
    low, high = sorted(rounded(draft, t.value) for t in draft.rng.choices(column.values, k=2))
    unit = f" {column.unit}" if column.unit in ("kg", "cm", "km") and draft.chance(0.6) else ""
    dollar = "$" if column.has("money") and column.unit in ("", "usd") and draft.chance(0.2) else ""

    def said(value: float) -> str:
        text = number(value, draft.rng)
        return dollar * (text[0].isdigit() and value > 2) + text + unit

    if column.values[0].value <= 0 and column.is_cell and draft.chance(0.15):
        ways = [("zero", "=")] + [("negative", "<"), ("positive", ">")] * (
            column.values[0].value < 0
        )
        name, sign = draft.rng.choice(ways)
        return draft.condition(name, call(sign, column.expr, 0), slots)
    if column.is_whole and len(column.values) < 25 and draft.chance(0.25):
        sign, ends = draft.rng.choice(["=", "=", "!="]) if column.is_full else "=", [own]
    elif low < high and draft.chance(0.15):
        sign, ends = "between", [low, high]
    else:
        ends = [draft.rng.choice([low, high])]
        sign = (">" if own > ends[0] else "<") + "=" * (own == ends[0] or draft.chance(0.4))
    slots |= {"n": said(ends[0]), "m": said(ends[-1])}
    slots["age"] = slots["n"] if column.name == "age" else None
    return draft.condition(sign, call(sign, column.expr, *ends), slots)


def _against_average(draft: Draft) -> Condition:
    column, sign = draft.own(*NUMBERS), draft.rng.choices(SIGNS, [3, 3, 1, 1])[0]
    function = "median" if draft.chance(0.15) else "average"
    words = draft.rng.choice([f"the {function}", f"the overall {function}", function])
    words = "the median" if words == "median" else words
    slots = draft.slots(column) | {"x": words, "who": words}
    slots["mean_of"] = slots["single"] if function == "average" else None
    typical = call(function, column.expr, over={"class": draft.table.id})
    return draft.condition(f"{sign} value", call(sign, column.expr, typical), slots)


def _against_row(draft: Draft) -> Condition:
    column, sign = draft.own(*NUMBERS), draft.rng.choice(SIGNS)
    row = draft.named_row(column)
    who = draft.name(row)
    slots = draft.slots(column) | {"who": who}
    slots["x"] = draft.rng.choice([owning(who), f"that of {who}"])
    theirs = call("max", column.expr, over=[constant(row)])
    return draft.condition(f"{sign} value", call(sign, column.expr, theirs), slots)


def _same(draft: Draft) -> Condition:
    column = draft.own(*GROUPS)
    row = draft.named_row(column)
    draft.earlier += [
        {"op": "scan", "things": [constant(row)]},
        {"op": "follow", "to": column.expr},
    ]
    shares = call("in", column.expr, {"step": len(draft.earlier)})
    test = call("and", shares, call("not", is_row(row)))
    return draft.condition("same", test, draft.slots(column) | {"who": draft.name(row)})


def _against_column(draft: Draft) -> Condition:
    if draft.chance(0.4):
        (a, b), sign = alike_pair(draft, Sense.DATE), draft.rng.choice(SIGNS)
        words = {">": "after", "<": "before", ">=": "on or after", "<=": "no later than"}[sign]
        slots = draft.slots(a) | {"when": f"{words} the {b.name}"}
        return draft.condition("when", call(sign, a.expr, b.expr), slots)
    (a, b), sign = alike_pair(draft, *NUMBERS), draft.rng.choice([*SIGNS, ">", "<", "=", "!="])
    slots = {"c": a.name, "a_c": one(a.name), "x": f"the {b.name}"}
    return draft.condition(f"{sign} value", call(sign, a.expr, b.expr), slots)


def _missing(draft: Draft) -> Condition:
    columns = [c for c in draft.free(*Sense) if c.is_own and not c.is_full and not c.is_tally]
    column = draft.take([c for c in columns if c.sense != Sense.FLAG])
    slots = draft.slots(column)
    slots["dated"] = None if slots["dated"] in ("born", "due") else slots["dated"]
    names = ["missing", "present"] if draft.chance(0.65) else ["present", "missing"]
    own, opposite = (draft.condition(name, call(name, column.expr), slots) for name in names)
    own.opposite = opposite
    return own


def _text(draft: Draft) -> Condition:
    column = draft.own(Sense.TEXT)
    label = draft.cell(column).label
    words = re.findall(r"\b[A-Za-z]{3,}\b", label)
    how = draft.rng.choice(["contains", "contains", "starts", "ends", "lacks"])
    size = draft.rng.choice([1, 2, 3, 4])
    pieces = {"starts": label[:size], "ends": label[-size:]}
    piece = pieces.get(how) or draft.rng.choice(words or [""])
    if not piece.isalpha():
        raise NoFitError
    test = call(how.replace("lacks", "contains"), column.expr, piece)
    quote = draft.rng.choice('""\'')
    slots = draft.slots(column) | {"t": quote + piece + quote}
    return draft.condition(how, call("not", test) if how == "lacks" else test, slots)


def _linked(draft: Draft) -> Condition:
    if not draft.table.children or any("inverse" in str(c.test) for c in draft.conditions):
        raise NoFitError
    noun, path = draft.rng.choice(draft.table.children)
    slots = {"linked": noun, "linkeds": many(noun), "a_linked": one(noun)}
    if draft.chance(0.3):
        return draft.condition("has_linked", call("present", path), slots)
    return draft.condition("has_no_linked", call("missing", path), slots)


KINDS: dict[Callable[[Draft], Condition], float] = {
    _equal: 30,
    _threshold: 20,
    in_time: 20,
    flag: 14,
    _against_average: 3,
    _against_row: 8,
    _same: 2,
    _against_column: 6,
    _missing: 7,
    _text: 3,
    _linked: 6,
}


def any_condition(draft: Draft, plain: bool = False) -> Condition:
    """A `plain` one is about the row alone."""
    kinds = [_equal, _threshold, in_time, flag, _missing, _against_column] if plain else [*KINDS]
    for kind in draft.rng.choices(kinds, [KINDS[each] for each in kinds], k=8):
        used, earlier, has_false_name = list(draft.used), list(draft.earlier), draft.has_false_name
        with contextlib.suppress(NoFitError):
            return kind(draft)
        draft.used, draft.earlier, draft.has_false_name = used, earlier, has_false_name
    raise NoFitError


def narrow(draft: Draft, least: int = 0, most: int = 3) -> None:
    """Add conditions. Some may be said before the question, or in a sentence of their own."""
    counts = range(least, most + 1)
    for _ in range(draft.rng.choices(counts, [(30, 45, 20, 6)[count] for count in counts])[0]):
        draft.conditions.append(any_condition(draft))
    # Among other conditions, "the average" could be that of the rows that pass them.
    for each in draft.conditions if len(draft.conditions) > 1 else ():
        if "'over': {'class'" in str(each.test):
            if "overall" not in each.predicate:
                raise NoFitError
            each.clause = None
    if len(draft.conditions) > least and draft.chance(0.2):
        kept = draft.rng.randrange(least, len(draft.conditions))
        draft.conditions, draft.apart = draft.conditions[:kept], draft.conditions[kept:]
