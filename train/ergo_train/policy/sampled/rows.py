"""Questions whose answers are rows, or their columns. Each gives its words and its last steps."""

from ergo_train.english import degrees, finite
from ergo_train.policy.graph import Json
from ergo_train.policy.sampled.arithmetic import numeric
from ergo_train.policy.sampled.conditions import any_condition, narrow
from ergo_train.policy.sampled.draft import Condition, Draft, singular
from ergo_train.policy.sampled.expressions import ROW, call, constant, is_row, limit, project, sort
from ergo_train.policy.sampled.measures import any_key, how_many
from ergo_train.policy.sampled.tables import Column, Sense
from ergo_train.policy.sampled.wording import NoFitError, listed, many, owning

Asked = tuple[str, list[Json]]


def _shown(draft: Draft, most: int = 4) -> list[Column]:
    """A row's own name is shown anyway."""
    columns: list[Column] = []
    for _ in range(draft.rng.choices(range(1, most + 1), [4, 4, 2, 1][:most])[0]):
        free = [c for c in draft.free(*Sense) if c.sense != Sense.FLAG]
        free = [c for c in free if c.name != draft.table.noun]
        columns.append(numeric(draft) if draft.chance(0.25) else draft.take(free))
    return sorted(columns, key=lambda column: not column.is_cell)


def _names(columns: list[Column]) -> str:
    return listed([column.name for column in columns])


def listing(draft: Draft) -> Asked:
    narrow(draft, least=1)
    return draft.ask("list"), []


def columns(draft: Draft) -> Asked:
    shown, with_rows = _shown(draft), draft.chance(0.35)
    narrow(draft, least=with_rows)
    step = project(*[ROW] * with_rows, *(column.expr for column in shown))
    return draft.ask("rows_and_columns" if with_rows else "columns", cs=_names(shown)), [step]


def look_up(draft: Draft) -> Asked:
    shown, row = _shown(draft, 3), draft.named_row()
    who, slots = draft.name(row), draft.slots(shown[0]) if len(shown) == 1 else {}
    steps = [{"op": "filter", "where": is_row(row)}, project(*(each.expr for each in shown))]
    return draft.ask("look_up", **slots, cs=_names(shown), who=who, whose=owning(who)), steps


def different(draft: Draft) -> Asked:
    column = draft.own(Sense.CATEGORY)
    narrow(draft, most=2)
    return draft.ask("different", cs=many(column.name)), [project(column.expr) | {"distinct": True}]


def _ranking(draft: Draft) -> tuple[Column, bool, dict[str, str | None]]:
    is_dated = draft.free(Sense.DATE) and draft.chance(0.2)
    column = draft.own(Sense.DATE) if is_dated else numeric(draft, ages=False)
    is_top = draft.chance(0.62)
    if is_dated:
        word = draft.rng.choice(["latest", "most recent"]) if is_top else "earliest"
        age = ("youngest" if is_top else "oldest") if column.has("birth") else None
        return column, is_top, {"most": f"{word} {column.name}", "tallest": age}
    adjective, verb = column.traits[not is_top], column.traits[2]
    word = draft.say("highest" if is_top else "lowest")
    word = ("most" if is_top else "fewest") if column.is_tally and draft.chance(0.7) else word
    most = f"the {'most' if is_top else 'least'}"
    slots = {
        "c": column.name,
        "most": f"{word} {column.name}",
        "top": "top" if is_top else "bottom",
        "tallest": degrees(adjective)[1] if adjective else None,
        "costs_most": f"{finite(verb, False, 'present')} {most}" if verb else None,
    }
    return column, is_top, slots


def best(draft: Draft) -> Asked:
    column, is_top, slots = _ranking(draft)
    count, slots["n"] = how_many(draft)
    shown = _shown(draft, 2) if draft.chance(0.3) else []
    narrow(draft, most=2)
    steps = [limit(column.expr, is_top, count)]
    if not shown:
        return draft.ask("best_few" if count > 1 else "best", **slots), steps
    text = draft.ask("best_few_columns" if count > 1 else "best_column", **slots, cs=_names(shown))
    return text, [*steps, project(*(each.expr for each in shown))]


def best_in_each(draft: Draft) -> Asked:
    (column, is_top, slots), key = _ranking(draft), any_key(draft)
    count, slots["n"] = how_many(draft, (2, 3))
    narrow(draft, most=2)
    text = draft.ask("best_few_in_each" if count > 1 else "best_in_each", **slots, k=key.name)
    return text, [limit(column.expr, is_top, count, key.expr)]


def in_order(draft: Draft) -> Asked:
    column, is_top, slots = _ranking(draft)
    narrow(draft, most=2)
    direction = draft.say("falling" if is_top else "rising")
    if column.sense == Sense.DATE:
        direction = ", latest first" if is_top else ", earliest first"
    slots |= {"c": column.name, "direction": direction}
    return draft.ask("sorted", **slots), [sort(column.expr, is_top)]


def is_there(draft: Draft) -> Asked:
    narrow(draft, least=1)
    return draft.ask("any"), [{"op": "exists"}]


def verify(draft: Draft) -> Asked:
    row, condition = draft.named_row(), any_condition(draft, plain=True)
    who, (verb, _, rest) = draft.name(row), condition.predicate.partition(" ")
    asks = {"are": f"is {who} {rest}", "were": f"was {who} {rest}"}.get(verb)
    if verb == "have" and not rest.startswith(("not ", "been ", "already ")):
        asks = f"does {who} have {rest}"
    text = draft.ask("verify", who=who, passes=singular(condition.predicate), asks=asks)
    tests = [{"op": "filter", "where": test} for test in (is_row(row), condition.test)]
    return text, [*tests, {"op": "exists"}]


def _hierarchy(draft: Draft, is_down: bool) -> tuple[str, Json, Json, dict[str, str | None]]:
    """A frame's name, a path, and a row for which one level and all levels differ."""
    link = draft.take(draft.table.self_links)
    above = {draft.table.named.get(row): term for row, term in link.cells.items()}
    ends = [(row, above[term]) for row, term in above.items() if row and term in above]
    if not ends:
        raise NoFitError
    row, is_repeated = draft.rng.choice(ends)[is_down], draft.chance(0.5)
    path = {"path": [{"relation": link.expr["path"][0], "repeat": True}]}
    name = ("boss " if link.has("boss") else "link ") + "all " * is_repeated
    who = draft.name(row)
    slots: dict[str, str | None] = {"who": who, "whose": owning(who), "link": link.name}
    name += "below" if is_down else "above"
    return name, path if is_repeated else link.expr, constant(row), slots


def below(draft: Draft) -> Condition:
    name, path, row, slots = _hierarchy(draft, is_down=True)
    return draft.condition(name, call("in", path, [row]), slots)


def above(draft: Draft) -> Asked:
    name, path, row, slots = _hierarchy(draft, is_down=False)
    steps: list[Json] = [{"op": "filter", "where": call("in", ROW, [row])}, project(path)]
    return draft.ask(name, **slots), steps
