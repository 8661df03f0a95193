"""Questions whose answers are measures, of all the rows or of groups."""

from collections import defaultdict
from statistics import mean

from ergo_train.policy.graph import Json
from ergo_train.policy.sampled.conditions import SIGNS, narrow, rounded
from ergo_train.policy.sampled.draft import Draft
from ergo_train.policy.sampled.expressions import MEASURE, aggregate, call, key, limit, sort, values
from ergo_train.policy.sampled.measures import (
    ADDED,
    PERIODS,
    RANKED,
    Key,
    Measure,
    any_key,
    any_measure,
    how_many,
    measured,
    period,
    some_measures,
)
from ergo_train.policy.sampled.periods import is_the_date
from ergo_train.policy.sampled.rows import Asked
from ergo_train.policy.sampled.tables import Sense
from ergo_train.policy.sampled.wording import NoFitError, listed, many, number, one, owning


def _step(keys: list[Key], *measures: Measure) -> Json:
    return aggregate([each.expr for each in keys], [each.expr for each in measures])


def _slots(draft: Draft, measures: list[Measure]) -> dict[str, str | None]:
    if len(measures) > 1:
        return {"m": listed([each.name for each in measures])}
    [(function, _, column)], slots = measures, measured(draft, measures[0])
    if column and function == "sum" and column.name in ("quantity", "units"):
        slots["units"] = "units"
    return slots


def measure(draft: Draft) -> Asked:
    measures = some_measures(draft)
    narrow(draft)
    slots, (function, _, column) = _slots(draft, measures), measures[0]
    if len(measures) == 1 and column:
        own = draft.slots(column)
        idioms: dict[str, dict[str, str | None]] = {
            "sum": {"things": own["things"], "added": column.name},
            "average": {"tall": own["tall"], "cost": own["cost"]},
            "count_distinct": {"kinds": many(column.name)},
        }
        slots |= idioms.get(function, {})
        slots["across"] = f"are there across {draft.described(draft.conditions)}"
    elif len(measures) == 1 and not draft.conditions:
        slots["all"] = slots["counted"]
    elif len(measures) == 1:
        *others, last = draft.conditions
        slots["counted_that"] = f"{draft.described(others)} {last.predicate}"
    return draft.ask("measure", **slots), [_step([], *measures)]


def grouped(draft: Draft) -> Asked:
    measures = some_measures(draft)
    keys = [any_key(draft) for _ in range(1 + draft.chance(0.3))]
    narrow(draft)
    slots = _slots(draft, measures) | {"k": listed([each.name for each in keys])}
    if len(keys) == 1:
        slots["one_k"] = keys[0].name
        slots["monthly"] = PERIODS.get(keys[0].name) if measures[0].function in ADDED else None
    return draft.ask("grouped", **slots), [_step(keys, *measures)]


def grouped_in_order(draft: Draft) -> Asked:
    own, by, is_top = any_measure(draft, RANKED), any_key(draft), draft.chance(0.65)
    narrow(draft, most=2)
    if by.unit or by.column.sense == Sense.YEAR:  # "Descending" could be said of the periods.
        raise NoFitError
    slots = measured(draft, own) | {"direction": draft.say("falling" if is_top else "rising")}
    text = draft.ask("grouped_sorted", **slots, k=by.name, ks=by.plural)
    return text, [_step([by], own), sort(MEASURE, is_top)]


def _ranked(draft: Draft, own: Measure, by: Key, is_top: bool) -> dict[str, str | None]:
    slots, word = measured(draft, own), draft.say("highest" if is_top else "lowest")
    most, few = f"{word} {slots['m']}", "most" if is_top else "fewest"
    if not own.column and draft.chance(0.75):
        most = f"{few} {slots['counted']}"
    elif own.column and own.column.is_tally and own.function == "sum" and draft.chance(0.6):
        most = f"{few} {own.column.name} in total"
    commonest = f"{'most' if is_top else 'least'} {draft.rng.choice(['common', 'frequent'])}"
    slots |= {"most": most, "highest": word, "top": "top" if is_top else "bottom"}
    return slots | {"commonest": commonest, "k": by.name, "ks": by.plural}


def best_group(draft: Draft) -> Asked:
    own, is_top = any_measure(draft, RANKED), draft.chance(0.7)
    keys = [any_key(draft) for _ in range(1 + draft.chance(0.33))]
    count, said = how_many(draft, (2, 3) if len(keys[-1].column.values) < 8 else (3, 5))
    narrow(draft, most=2)
    name = "best_group" + "s" * (count > 1) + "_in_each" * (len(keys) > 1)
    text = draft.ask(name, **_ranked(draft, own, keys[-1], is_top), n=said, per=keys[0].name)
    return text, [_step(keys, own), limit(MEASURE, is_top, count, key(0) if keys[1:] else None)]


def _some_groups_value(draft: Draft, own: Measure, by: Key) -> float:
    groups = defaultdict(list)
    for row, term in by.column.cells.items():
        if not own.column or row in own.column.cells:
            group = term.label[: 4 if by.unit == "year" else 7] if by.unit else term.label
            groups[group].append(own.column.cells[row].value if own.column else 1)
    if not groups:
        raise NoFitError
    cells = draft.rng.choice(list(groups.values()))
    if own.column:
        return rounded(draft, sum(cells) if own.function == "sum" else mean(cells))
    return max(2, rounded(draft, len(cells) // (1 + len(draft.conditions))))


def having(draft: Draft) -> Asked:
    own, by = any_measure(draft, ("count", "sum", "average")), any_key(draft)
    narrow(draft, most=2)
    # "Fewer than" could be meant to take in the groups that have no rows.
    is_full = own.function == "average" or not (draft.conditions or draft.apart or by.unit)
    is_full = is_full and (own.function == "average" or by.column.sense != Sense.LINK)
    sign = draft.rng.choice(SIGNS if is_full else SIGNS[::2])
    value, slots = _some_groups_value(draft, own, by), measured(draft, own)
    words = {"counted": slots.get("counted"), "a_m": one(own.name) if own.column else None}
    slots["enough"] = draft.say(f"{sign} groups", n=number(value, draft.rng), **words)
    steps = [_step([by], own), {"op": "filter", "where": call(sign, MEASURE, value)}]
    if draft.chance(0.2):
        steps.append(aggregate([], [call("count")]))
    return draft.ask("having_count" if steps[2:] else "having", **slots, ks=by.plural), steps


def share(draft: Draft) -> Asked:
    own = any_measure(draft, ADDED)
    keys = [any_key(draft) for _ in range(1 + draft.chance(0.25))]
    narrow(draft, most=2)
    slots = measured(draft, own) | {"k": keys[-1].name, "ks_own": owning(keys[-1].name)}
    step: Json = {"op": "share", "value": MEASURE} | ({"per": values(key(0))} if keys[1:] else {})
    text = draft.ask("share_in_each" if keys[1:] else "share", **slots, per=keys[0].name)
    return text, [_step(keys, own), step]


def over_time(draft: Draft) -> Asked:
    how = draft.rng.choice(["change", "growth", "running_total"])
    own = any_measure(draft, ADDED if how == "running_total" else (*ADDED, "average"))
    by = period(draft, ("year", "quarter", "month", "month"))
    narrow(draft, most=1)
    slots = measured(draft, own) | {"k": by.unit}
    slots["plain"] = own.column.name if own.column else slots["m"]
    slots["dating"] = "" if is_the_date(draft, by.column) else f" (by {by.column.name})"
    step: Json = {"op": how.replace("growth", "change"), "value": MEASURE, "by": values(key(0))}
    step |= {"percent": True} if how == "growth" else {}
    return draft.ask(how, **slots), [_step([by], own), step]


def overall(draft: Draft) -> Asked:
    own, by = any_measure(draft, ADDED), any_key(draft)
    narrow(draft, most=1)
    function = draft.rng.choice(["average", "average", "median", "max", "min"])
    slots = measured(draft, own) | {"k": by.name, "monthly": PERIODS.get(by.name)}
    slots["count_of"] = None if own.column else f"number of {slots['counted']}"
    slots["function"] = {"max": "maximum", "min": "minimum"}.get(function, function)
    last = {"op": "aggregate", "measures": values(call(function, MEASURE))}
    return draft.ask("overall", **slots), [_step([by], own), last]
