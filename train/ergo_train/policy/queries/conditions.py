"""The actions that say a condition, with the question's own names, numbers and pieces."""

import itertools
from collections import defaultdict
from typing import Any

from ergo_train.plans.written import TODAY
from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.grammar import Op
from ergo_train.policy.graph import DATE, NODE, Json, Term
from ergo_train.policy.queries.amounts import SIGNS, calendar_parts, saying
from ergo_train.policy.queries.outline import TURNED, Expr, Outline, conjuncts
from ergo_train.policy.queries.values import Values
from ergo_train.policy.queries.wants import BeyondGrammarError, Run, Want

YES, NO = ("1", "y", "yes", "true", "t"), ("0", "n", "no", "false", "f")
EITHER = [Want(Op.EITHER)]
UNSAID_BOUNDS: dict[Any, str] = {  # The flags that test against a value which no word gives.
    (">", 0): "positive",
    (">=", 1): "positive",
    ("<", 0): "negative",
    ("<", str(TODAY)): "past",
    (">", str(TODAY)): "future",
}
UNLINKED: Run = [[]]  # The question has no words that ergo can link to the value.


def _text(value: Any) -> str:
    if isinstance(value, Term):
        return value.label.lower()
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def _by_the_clock(sign: str, hour: float) -> tuple[str, str]:
    """The hour is above 5 from 06:00 on."""
    return "<" if "<" in sign else ">=", f"{int(hour) + (sign in ('<=', '>')):02}:00"


def _as_ratio(test: Expr, numbers: list[Json]) -> Expr:
    """A is above twice B where A over B is above 2. It is 10% under B where the gap is 10% of B."""
    if test.function not in TURNED or test.args[1].function not in ("*", "/"):
        return test
    if test.args[1].function == "/":
        column, divisor = test.args[1].args
        if divisor.function != "value" or not divisor.args[0]:
            return test
        share = Expr("value", (1 / divisor.args[0],))
        return Expr(test.function, (Expr("/", (test.args[0], column)), share))
    column, factor = sorted(test.args[1].args, key=lambda arg: arg.function == "value")
    if factor.function != "value":
        return test
    change = round(100 * (factor.args[0] - 1), 6)
    if not any(n["unit"] == "%" and n["low"] == abs(change) for n in numbers):
        return Expr(test.function, (Expr("/", (test.args[0], column)), factor))
    sign, ends = test.function, (test.args[0], column)
    sign, ends = (sign, ends) if change > 0 else (TURNED[sign], ends[::-1])
    return Expr(sign, (Expr("percent", (Expr("-", ends), column)), Expr("value", (abs(change),))))


def _with_others_only(runs: list[Run]) -> list[Run]:
    """The same as a row that is named, and not that row itself."""
    for same, denial in itertools.permutations(runs, 2):
        denied = {want.mention for want in denial[-1] if want.variant == "is_not"}
        own = [w for w in same[-1] if w[:2] == (Op.THAN, "equal") and w.mention in denied]
        if own:
            rest = [run for run in runs if run is not same and run is not denial]
            return [*rest, [*same[:-1], [want._replace(variant="like") for want in own]]]
    return runs


class Conditions(Values):
    def _mentions(self, value: Any, whole: bool) -> list[int]:
        """Those that may mean it. With `whole`, those for a row whose name has it."""
        text = _text(value)

        def means(term: Term) -> bool:
            if isinstance(value, Term):
                return term == value
            if not whole:
                return term.label.lower() == text or (term.kind != NODE and term.value == value)
            return term.kind == NODE and (
                f" {text} " in f" {term.label.lower()} " or _text(term.id).endswith(f"/{text}")
            )

        mentions = self.question["mentions"]
        found = (
            (fit, mention["tokens"][0] - mention["tokens"][1], i)
            for i, mention in enumerate(mentions)
            for term, fit in zip(mention["terms"], mention["fits"], strict=True)
            if means(self.graph.terms[term])
        )
        return list(dict.fromkeys(i for *_, i in sorted(found)))

    def _amounts(self, subject: Expr, tests: list[tuple[str, Any]], role: int) -> list[Want]:
        is_date = subject.function == "path" and role >= 0 and self.graph.kind_at(role) == DATE
        numbers = self.question["numbers"]
        sign = SIGNS[tests[0][0]] if len(tests) == 1 else "equal"
        converted = [(sign, i) for i, number in enumerate(numbers) if number["unit"]]
        said = list(saying(tests, numbers, is_date))
        if not said and not is_date and isinstance(tests[0][1], int | float):
            said = converted if len(converted) == 1 and tests[0][1] not in (0, 1) else []
        return [Want(Op.WHERE, variant, role, number=i) for variant, i in said]

    def _equal(self, subject: Expr, value: Any, denied: bool) -> Run:
        before, role = self.value(subject)
        variant, text = "is_not" if denied else "is", _text(value)
        amounts = self._amounts(subject, [("=", value)], role)
        wants = [want._replace(variant="unequal") if denied else want for want in amounts]
        if text in YES + NO and role >= 0:
            flag = Want(Op.FLAG, "yes" if (text in YES) != denied else "no", role)
            if denied and text in YES and any(each % 2 for each in subject.args):
                flag = flag._replace(variant="none")  # None of the many has it.
            wants = [flag, *wants]
        wants += [Want(Op.IS, variant, role, i) for i in self._mentions(value, False)]
        if subject.function == "path" and subject.args:
            holder = subject.args[-2] if len(before) < len(subject.args) - 1 else -1
            holder = -1 if before and before[-1][0].role == holder else holder
            wants += [Want(Op.IS, variant, holder, i) for i in self._mentions(value, True)]
        if text == "0":
            wants.append(Want(Op.FLAG, "positive" if denied else "zero", role))
        if text == "1" and not denied:
            wants.append(Want(Op.FLAG, "one", role))
        if text == "none":
            wants.append(Want(Op.FLAG, "any" if denied else "none", role))
        return [*before, wants]

    def _among(self, subject: Expr, values: tuple[Any, ...], denied: bool) -> list[Run]:
        """Values of one column are alternatives without being told so."""
        if subject.function in ("weekday", "month_name", "quarter_of_year"):
            before, role = self.value(subject.args[0])
            parts = calendar_parts(subject.function, values, self.question["numbers"])
            variant = "unequal" if denied else "equal"
            return [[*before, [Want(Op.WHERE, variant, role, number=i)]] for i in parts] or [
                UNLINKED
            ]
        if subject.function in ("year", "quarter", "month", "week", "day"):
            subject = subject.args[0]
        return [self._equal(subject, value, denied) for value in values]

    def _range(self, subject: Expr, tests: list[tuple[str, Any]]) -> list[Run]:
        if subject.function in ("year", "quarter", "month", "week", "day"):
            subject = subject.args[0]
        if subject.function == "hour" and any(
            ":" in str(n["from"]) for n in self.question["numbers"]
        ):
            subject, tests = subject.args[0], [_by_the_clock(*test) for test in tests]
        before, role = self.value(subject)
        wants = self._amounts(subject, tests, role)
        if not wants and len(tests) > 1:
            return [run for test in tests for run in self._range(subject, [test])]
        if sign := UNSAID_BOUNDS.get(tests[0]):
            wants += [Want(Op.FLAG, sign, role), Want(Op.FLAG, "yes", role)]
        return [[*before, wants]]

    def named_in(self, rows: Outline) -> list[int]:
        """The mentions that its conditions hold to."""
        tests = (each for test in rows.conditions for each in conjuncts(test))
        values = [v for t in tests if t.function in ("in", "=") for v in t.args[1].args[:1]]
        return [i for v in values for whole in (False, True) for i in self._mentions(v, whole)]

    def _against_rows(self, sign: str, subject: Expr, other: Expr) -> Run:
        """Against the table's average, or against the rows that a mention names."""
        before, role = self.value(subject)
        rows: Outline = other.over or other.args[0]
        measures = [each["value"] for step in rows.steps for each in step.get("measures", ())]
        function = measures[0].function if measures else other.function
        if function in ("average", "median") and sign != "=" and not rows.conditions:
            return [*before, [Want(Op.TYPICAL, f"{SIGNS[sign]}_{function}", role)]]
        found = self.named_in(rows)
        if not found or function in ("average", "median", "sum", "count"):
            raise BeyondGrammarError("it compares with other rows")
        return [*before, [Want(Op.THAN, SIGNS[sign], role, i) for i in found]]

    def _comparison(self, sign: str, subject: Expr, other: Expr) -> Run:
        if other.over or other.function == "rows":
            return self._against_rows("=" if sign in ("in", "!=") else sign, subject, other)
        if other.function != "path":
            raise BeyondGrammarError("it compares two calculations")
        before, role = self.column(other.args)
        last = Want(Op.VERSUS, SIGNS.get(sign, "unequal"), role)
        return [*self.part(subject, Op.PICK), *before, [last]]

    def _text_test(self, test: Expr, denied: bool) -> Run:
        before, role = self.value(test.args[0])
        pieces, text = self.question["pieces"], _text(test.args[1].args[0]).strip()
        variant = "lacks" if denied else test.function
        wants = [
            Want(Op.TEXT, variant, role, number=i)
            for i, own in enumerate(pieces)
            if own.lower() == text
        ]
        variant, terms = "is_not" if denied else "is", self.graph.terms
        named = [
            Want(Op.IS, variant, role, i)
            for i, mention in enumerate(self.question["mentions"])
            if any(
                terms[t].kind != NODE and text in terms[t].label.lower() for t in mention["terms"]
            )
        ]
        return [*before, wants + named]

    def _either(self, tests: tuple[Expr, ...]) -> Run:
        runs = [self.runs((test,)) for test in tests]
        if any(
            len(own) > 1 and test.function != "in" for own, test in zip(runs, tests, strict=True)
        ):
            raise BeyondGrammarError("an alternative has several conditions")
        return [wants for own in runs for run in own for wants in (EITHER, *run)][1:]

    def _test(self, test: Expr) -> list[Run]:
        denied = test.function == "not"
        test = test.args[0] if denied else test
        function, args = test.function, test.args
        if function in ("in", "=", "!=") and args[1].function in ("list", "value"):
            return self._among(args[0], args[1].args, denied != (function == "!="))
        if function in ("contains", "starts", "ends"):
            return [self._text_test(test, denied)]
        if function == "path":
            return [self._equal(test, True, denied)]
        if denied:
            raise UnteachableError(f"no action denies {function}")
        if function in ("present", "missing"):
            before, role = self.value(args[0])
            return [[*before, [Want(Op.FLAG, "any" if function == "present" else "none", role)]]]
        if function == "like":
            role, found = args[0].args[0], self._mentions(args[1].args[0], False)
            return [[[Want(Op.THAN, "like", role, i) for i in found]]]
        if function == "or":
            return [self._either(args)]
        if function not in (*TURNED, "in"):
            raise UnteachableError(f"no action tests {function}")
        return [self._comparison(function, *args)]

    def runs(self, conditions: tuple[Expr, ...]) -> list[Run]:
        """One for each condition. They may be taken in any order."""
        runs: list[Run] = []
        ranges = defaultdict(list)
        for each in conjuncts(Expr("and", conditions)):
            test = _as_ratio(each, self.question["numbers"])
            if test.function in ("<", "<=", ">", ">=") and test.args[1].function == "value":
                ranges[test.args[0]].append((test.function, test.args[1].args[0]))
            else:
                runs += self._test(test)
        runs = _with_others_only(runs)
        return runs + [
            run for subject, tests in ranges.items() for run in self._range(subject, tests)
        ]
