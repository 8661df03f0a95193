"""The actions that fill in a whole query."""

from dataclasses import replace

from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.grammar import Op
from ergo_train.policy.graph import Graph, Json
from ergo_train.policy.queries.amounts import SIGNS, saying
from ergo_train.policy.queries.conditions import Conditions
from ergo_train.policy.queries.earlier import Earlier
from ergo_train.policy.queries.outline import ROW, Expr, Outline, conjuncts, from_afar, values_in
from ergo_train.policy.queries.quantifiers import row_by_row
from ergo_train.policy.queries.wants import BeyondGrammarError, Run, Want

AGGREGATES = ("count", "count_distinct", "sum", "average", "median", "min", "max")
RELATIONS = {
    "-": "minus",
    "/": "over",
    "percent": "percent_of",
    "+": "plus",
    ">": "above",
    "<": "below",
}
ANY = Expr(">", (Expr("count"), Expr("value", (0,))))

Script = list[list[Run]]  # Stages in order. The runs of a stage may come in any.


def _in_order(run: Run) -> Script:
    return [[run]] if run else []


def _only(op: int, variant: str = "plain", role: int = -1) -> Script:
    return [[[[Want(op, variant, role)]]]]


def _verdicts(kept: list[int], dropped: list[int]) -> Script:
    """On the earlier conditions, in their order. They come after the new ones."""
    order = sorted(kept + dropped)
    return _in_order(
        [[Want(Op.KEEP, "condition" if i in kept else "drop", number=i)] for i in order]
    )


def _as_percentage(expr: Expr) -> Expr:
    """A hundred times a ratio, or times the average of a yes or no."""
    if expr.function != "*" or Expr("value", (100,)) not in expr.args:
        return expr
    inner = next(arg for arg in expr.args if arg.function != "value")
    if inner.function == "average":
        return Expr("percent", (Expr("count", where=inner.args[0]), Expr("count")))
    return inner._replace(function="percent") if inner.function == "/" else expr


def _with_extremes_as_limits(outline: Outline) -> Outline:
    """Rows whose value is the greatest are the first by that value."""
    for test in outline.conditions:
        other = test.args[-1] if test.function in ("=", "in") else ROW
        rows = other.over or (other.args[0] if other.function == "rows" else None)
        inner = [v for step in rows.steps for v in values_in(step, "measures")] if rows else []
        extreme = inner[0] if inner else other
        if (
            rows
            and extreme.function in ("min", "max")
            and {*rows.conditions} <= {*outline.conditions}
        ):
            by = {"value": test.args[0], "descending": extreme.function == "max"}
            rest = tuple(each for each in outline.conditions if each is not test)
            return replace(
                outline, conditions=rest, steps=({"op": "limit", "by": [by]}, *outline.steps)
            )
    return outline


class _Writer(Conditions):
    keys: list[Expr] | None = None  # Once the rows have been measured.
    ranked_by: Expr | None = None

    def thing(self, expr: Expr) -> Expr:
        """A name that only one row has stands for that row."""
        is_name = expr.function == "path" and expr.args and self.graph.names_its_row(expr.args[-1])
        return Expr("path", expr.args[:-1]) if is_name else expr

    def tally(self, measure: Expr) -> Script:
        value = self.thing(measure.args[0]) if measure.args else ROW
        function = measure.function
        if value.function == "each_row":
            function, value = f"{function}_each", value.args[0]
        is_rows = (
            value.function == "path" and value.args and self.graph.table_at(value.args[-1]) >= 0
        )
        if (function == "count" and not is_rows) or value == ROW:
            function, value = "count", ROW
        before, role = self.value(value)
        return _in_order([*before, [Want(Op.TALLY, function, role)]])

    def narrowed(self, measure: Expr, variant: str) -> Script:
        if not measure.where:
            return []
        own, kept = self.earlier.keep_conditions([measure.where])
        return [*_only(Op.ONLY, variant), self.runs(own), *_verdicts(kept, [])]

    def pair(self, a: Expr, b: Expr) -> Script:
        if a.where and b.where and a._replace(where=None) == b._replace(where=None):
            return self.measure(a) + self.narrowed(b, "again")
        return self.measure(a) + self.measure(b)

    def measure(self, measure: Expr) -> Script:
        if kept := self.earlier.keep("measure", measure):
            return _in_order(kept)
        measure = _as_percentage(measure)
        function, args = measure.function, measure.args
        if function in AGGREGATES and not measure.over:
            return self.tally(measure) + self.narrowed(measure, "those")
        if (
            function in ("percent", "/")
            and args[0].where
            and args[0]._replace(where=None) == args[1]
        ):
            if function == "/":
                raise UnteachableError("a share is not a percentage")
            return self.tally(args[1]) + self.narrowed(args[0], "percentage")
        if function == "percent" and args[0].function == "-" and args[0].args[1] == args[1]:
            return self.pair(*args[0].args) + _only(Op.RELATE, "growth")
        if function == "absolute" and args[0].function == "-":
            return self.pair(*args[0].args) + _only(Op.RELATE, "gap")
        if function in RELATIONS and len(args) == 2:
            return self.pair(*args) + _only(Op.RELATE, RELATIONS[function])
        raise BeyondGrammarError(f"no action measures {function}")

    def key_runs(self, keys: list[Expr]) -> Script:
        runs = (self.earlier.keep("key", key) or self.part(self.thing(key), Op.KEY) for key in keys)
        return _in_order([wants for run in runs for wants in run])

    def aggregate(self, step: Json) -> Script:
        keys, measures = values_in(step, "keys"), values_in(step, "measures") or [Expr("count")]
        if measures == [ANY] and not keys:
            return _only(Op.VERIFY)
        if self.keys is not None:
            if keys or len(measures) > 1 or measures[0].where:
                raise BeyondGrammarError("groups of groups")
            function = measures[0].function
            return _only(Op.COUNT) if function == "count" else _only(Op.OVERALL, function)
        self.keys = keys
        if len(measures) == 2 and measures[0].where:
            return self.key_runs(keys) + self.pair(*measures)
        return self.key_runs(keys) + [stage for each in measures for stage in self.measure(each)]

    def against_groups(self, sign: str, rows: Outline) -> Script:
        named = [Want(Op.HAVING, f"{SIGNS[sign]}_named", mention=i) for i in self.named_in(rows)]
        return _in_order([[*named, Want(Op.HAVING, f"{SIGNS[sign]}_average")]])

    def filter(self, step: Json) -> Script:
        tests = list(conjuncts(step["where"]))
        if self.keys and len(tests) == 1 and tests[0].function in ("<", ">"):
            other = tests[0].args[1]
            if other.over or other.function == "rows":
                return self.against_groups(tests[0].function, other.over or other.args[0])
        if (
            self.keys is None
            or not tests
            or any(test.function not in SIGNS or test.args[1].function != "value" for test in tests)
        ):
            raise BeyondGrammarError("a late condition is not on a measure")
        signs = [(test.function, test.args[1].args[0]) for test in tests]
        said = saying(signs, self.question["numbers"], False)
        wants = [
            Want(Op.HAVING, variant, number=i) for variant, i in said if variant in SIGNS.values()
        ]
        if not wants:
            raise UnteachableError("a number is not in the question")
        return _in_order([wants])

    def limit(self, step: Json) -> Script:
        if len(step.get("by", ())) != 1:
            raise UnteachableError("it is not ranked by one value")
        count, by = step.get("count", 1), step["by"][0]
        number = self.number(count) if count > 1 else -1
        variant = "highest" if by.get("descending") else "lowest"
        if self.keys is not None:
            return _in_order(
                [[Want(Op.TOP, variant + "_in_each" * ("per" in step), number=number)]]
            )
        before, role = self.value(by["value"])
        self.ranked_by = by["value"]
        top = _in_order([*before, [Want(Op.TOP, variant, role, number=number)]])
        return self.key_runs(values_in(step, "per")) + top

    def sort(self, step: Json) -> Script:
        by = step["by"][0]
        variant = "falling" if by.get("descending") else "rising"
        if self.keys is not None:
            return _only(Op.ORDER, "key_" * (by["value"].function == "path") + variant)
        self.ranked_by = self.thing(by["value"])
        before, role = self.value(self.ranked_by)
        return _in_order([*before, [Want(Op.ORDER, variant, role)]])

    def window(self, step: Json) -> Script:
        variant = step["op"] + "_in_each" * (step["op"] == "share" and "per" in step)
        return _only(Op.WINDOW, "growth" if step.get("percent") else variant)

    def outputs(self, columns: list[Expr]) -> Script:
        """What the rows were ranked or grouped by is shown without being asked for."""
        columns = [self.thing(each) for each in columns if each.function != "column"]
        own = [each for each in columns if each == ROW or each != self.ranked_by] or columns
        if self.keys is not None:
            own = [each for each in columns if each != ROW]
        run: Run = []
        for column in dict.fromkeys(own) if own != [ROW] else ():
            if not (kept := self.earlier.keep("column", column)):
                before, role = self.value(column)
            run += kept or [*before, [Want(Op.OUTPUT, "plain", role)]]
        return _in_order(run)

    def step(self, step: Json) -> Script:
        if step["op"] in ("project", "follow"):
            return self.outputs(values_in(step, "columns") or [step["to"]])
        if step["op"] in ("share", "change", "running_total"):
            return self.window(step)
        if step["op"] == "exists":
            return _only(Op.VERIFY)
        makers = {
            "aggregate": self.aggregate,
            "filter": self.filter,
            "limit": self.limit,
            "sort": self.sort,
        }
        if step["op"] not in makers:
            raise UnteachableError(f"no action does {step['op']}")
        return makers[step["op"]](step)


def _without_idle_steps(steps: tuple[Json, ...]) -> list[Json]:
    """Columns that are only counted, and a projection that shows nothing new."""
    kept: list[Json] = []
    for step in steps:
        before: Json = kept[-1] if kept else {"op": ""}
        shown = values_in(before, "columns") or [before.get("to", ROW)]
        if before["op"] in ("project", "follow") and step["op"] in (
            "project",
            "aggregate",
            "exists",
        ):
            if values_in(step, "columns") == [ROW]:
                continue
            if len(kept) == 1 and len(shown) == 1 and not step.get("keys"):
                kept.pop()
                step = step | {
                    "measures": [
                        {"value": _of(each, shown[0])} for each in values_in(step, "measures")
                    ]
                }
        if before["op"] == "follow" and step["op"] == "limit" and values_in(step, "by") == [ROW]:
            extreme = Expr("max" if step["by"][0].get("descending") else "min", (kept.pop()["to"],))
            step = {"op": "aggregate", "measures": [{"value": extreme}]}
        kept.append(step)
    return kept


def _with_plain_ending(outline: Outline) -> Outline:
    """A test that is shown is a yes or no. Groups that show only a key's columns have those as
    their keys."""
    steps = [{"op": ""}, {"op": ""}, *outline.steps]
    columns = values_in(steps[-1], "columns")
    tests = (*SIGNS, "in", "not", "present", "missing")
    if len(outline.steps) == len(columns) == 1 and columns[0].function in tests:
        return Outline(outline.table, (*outline.conditions, columns[0]), ({"op": "exists"},))
    further = [each for each in columns if each.function == "path" and each.args]
    if not further or not steps[-2].get("keys"):
        return outline
    first, *rest = steps[-2]["keys"]
    keys = [{"value": from_afar(each, first["value"].args)} for each in further]
    return replace(outline, steps=(*outline.steps[:-2], steps[-2] | {"keys": keys + rest}))


def _of(measure: Expr, value: Expr) -> Expr:
    return Expr(measure.function.replace("count", "count_distinct"), (value,))


def _with_parts_as_keys(outline: Outline) -> Outline:
    """The best branch in each area is chosen among groups of an area and a branch."""
    if len(outline.steps) < 2:
        return outline
    first, second, *rest = outline.steps
    keys, parts = first.get("keys", ()), values_in(second, "per")
    if (
        len(keys) != 1
        or len(parts) != 1
        or not parts[0].function == keys[0]["value"].function == "path"
    ):
        return outline
    part = {"value": from_afar(parts[0], keys[0]["value"].args)}
    later = [step for step in rest if step["op"] != "project"]
    return replace(outline, steps=(first | {"keys": [part, *keys]}, second, *later))


def _with_any_for_total(outline: Outline) -> Outline:
    """A total of counts is above zero if any of them is."""
    measures = values_in(outline.steps[0], "measures") if len(outline.steps) == 1 else []
    if len(measures) != 1 or outline.steps[0].get("keys") or measures[0].function != ">":
        return outline
    total, bound = measures[0].args
    if total.function != "sum" or total.where or bound != ANY.args[1]:
        return outline
    test = Expr(">", (total.args[0], bound))
    return Outline(outline.table, (*outline.conditions, test), ({"op": "exists"},))


def _leads_on(graph: Graph, link: Expr, key: Expr) -> bool:
    """A row with no such link is in no group anyway."""
    is_on_way = key.function == link.function == "path" and key.args[: len(link.args)] == link.args
    return is_on_way and bool(key.args) and graph.table_at(key.args[0]) >= 0


def _keys_present(outline: Outline) -> list[Expr]:
    """Groups that are listed whole leave out a missing key only when they are told to."""
    chooses = any(step["op"] in ("limit", "filter", "aggregate") for step in outline.steps[1:])
    drops = outline.steps and outline.steps[0].get("drop_missing") and not chooses
    return [Expr("present", (key,)) for key in values_in(outline.steps[0], "keys")] if drops else []


def _comparisons_last(runs: list[Run]) -> Script:
    """A named row is sought among those kept so far: "larger than Peru in 2007"."""
    last = [run for run in runs if any(want.op == Op.THAN for want in run[-1])]
    return [[run for run in runs if run not in last], last]


def write(
    graph: Graph, question: Json, outline: Outline, always_via: bool, earlier: Earlier
) -> Script:
    writer = _Writer(graph, question, always_via, earlier)
    for rewrite in (
        row_by_row,
        _with_extremes_as_limits,
        _with_parts_as_keys,
        _with_any_for_total,
        _with_plain_ending,
    ):
        outline = rewrite(outline)
    keys = [key for step in outline.steps[:1] for key in values_in(step, "keys")]
    said = (*outline.conditions, *_keys_present(outline))
    tests = conjuncts(Expr("and", said))
    own = (
        t
        for t in tests
        if t.function != "present" or not any(_leads_on(graph, t.args[0], key) for key in keys)
    )
    new, kept = earlier.keep_conditions(own)
    rest = [stage for step in _without_idle_steps(outline.steps) for stage in writer.step(step)]
    verdicts = _verdicts(kept, earlier.open_conditions())
    conditions = _comparisons_last(writer.runs(new))
    script = [*_only(Op.QUERY, role=outline.table), *conditions, *verdicts, *rest]
    return [stage for stage in script if stage]
