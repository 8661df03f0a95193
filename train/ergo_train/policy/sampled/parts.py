"""Questions that set a measure against another: percentages, ratios and differences."""

from typing import NamedTuple

from ergo_train.policy.graph import Json
from ergo_train.policy.sampled.arithmetic import alike_pair, day_of, pair
from ergo_train.policy.sampled.conditions import any_condition, narrow, sayable, value_slots
from ergo_train.policy.sampled.draft import Draft
from ergo_train.policy.sampled.expressions import MEASURE, aggregate, call, constant, limit
from ergo_train.policy.sampled.measures import any_key, any_measure, measure_of, measured
from ergo_train.policy.sampled.periods import is_the_date
from ergo_train.policy.sampled.rows import Asked
from ergo_train.policy.sampled.tables import GROUPS, NUMBERS, Sense
from ergo_train.policy.sampled.wording import NoFitError


class Side(NamedTuple):
    test: Json
    name: str
    phrase: str


def percentage(draft: Draft) -> Asked:
    part = any_condition(draft, plain=True)
    keys = [any_key(draft)] if draft.chance(0.5) else []
    narrow(draft, most=1)
    # In "orders with a tip that are late", only a word before the noun is surely of the whole.
    if any(not each.phrase and not each.adjective for each in draft.conditions):
        draft.conditions, draft.apart = [], draft.conditions
    if not keys and draft.chance(0.25):
        own = any_measure(draft, ("sum",))
        text = draft.ask("percentage_of_sum", m=own.name, those=draft.described([part]))
        return text, [aggregate([], [call("percent", own.expr | {"where": part.test}, own.expr)])]
    percent = call("percent", call("count", where=part.test), call("count"))
    steps = [aggregate([each.expr for each in keys], [percent])]
    slots = {"part": part.predicate, "k": keys[0].name if keys else None}
    if keys and draft.chance(0.3):
        is_top = draft.chance(0.7)
        text = draft.ask("percentage_best", **slots, highest="highest" if is_top else "lowest")
        return text, [*steps, limit(MEASURE, is_top)]
    return draft.ask("percentage_by" if keys else "percentage", **slots), steps


def _years(draft: Draft) -> list[Side]:
    """The later comes first."""
    column = draft.take([c for c in draft.free(Sense.DATE, Sense.YEAR) if is_the_date(draft, c)])
    years = {day_of(t).year if column.sense == Sense.DATE else int(t.value) for t in column.values}
    if len(years) < 2:
        raise NoFitError
    chosen = sorted(draft.rng.sample(sorted(years), 2), reverse=True)
    return [Side(call("=", column.expr, year), str(year), f"in {year}") for year in chosen]


def _values(draft: Draft) -> list[Side]:
    column = draft.take(draft.free(*GROUPS))
    if len(terms := sayable(column)) < 2:
        raise NoFitError
    sides = []
    for term in draft.rng.sample(terms, 2):
        slots = value_slots(draft, column, term)
        name = slots["bare"] or f"{column.name} {slots['v']}"
        phrase = f"{slots['at'] or 'for'} {name}"
        sides.append(Side(call("in", column.expr, [constant(term)]), name, phrase))
    return sides


def two_sides(draft: Draft) -> Asked:
    own = any_measure(draft, ("count", "sum", "average"))
    has_years = any(is_the_date(draft, c) for c in draft.free(Sense.DATE, Sense.YEAR))
    is_timed = has_years and draft.chance(0.6)
    first, second = _years(draft) if is_timed else _values(draft)
    narrow(draft, most=draft.chance(0.5))
    draft.conditions, draft.apart = [], draft.conditions + draft.apart
    a, b = (own.expr | {"where": side.test} for side in (first, second))
    ways = {
        "difference": [call("-", a, b)],
        "gap": [call("absolute", call("-", a, b))],
        "quotient": [call("/", a, b)],
        "is_higher": [call(">", a, b)],
        "is_lower": [call("<", a, b)],
        "side_by_side": [a, b],
        "rise": [call("percent", call("-", a, b), b)],
    }
    name = draft.rng.choices(list(ways), [5, 1, 3, 1, 1, 1, 4 * is_timed])[0]
    slots = measured(draft, own) | {"a": first.phrase, "b": second.phrase}
    slots |= {"a_name": first.name, "b_name": second.name, "first": second.name, "last": first.name}
    return draft.ask(name, **slots), [aggregate([], ways[name])]


def two_measures(draft: Draft) -> Asked:
    ways = {"two_quotient": "/", "two_difference": "-", "two_percentage": "percent", "spread": "-"}
    name = draft.rng.choice(list(ways))
    if name == "spread":
        column = draft.own(*NUMBERS)
        a, b = (measure_of(draft, function, column) for function in ("max", "min"))
    else:
        is_any = name == "two_quotient"
        columns = pair(draft, lambda _, b: b.is_own, Sense.AMOUNT) if is_any else None
        column, other = columns or alike_pair(draft, Sense.AMOUNT)
        a, b = (measure_of(draft, "sum", each) for each in (column, other))
    keys = [any_key(draft)] if draft.chance(0.5) else []
    narrow(draft, most=1)
    by = f", {draft.say('by')} {keys[0].name}" if keys else ""
    text = draft.ask(name, m=a.name, other=b.name, c=column.name, by=by)
    return text, [aggregate([each.expr for each in keys], [call(ways[name], a.expr, b.expr)])]
