"""Tests, each in its one plain form, however SQL spells it."""

import re
from collections.abc import Iterable
from datetime import timedelta

from ergo_train.plans.schema import NoPlanError
from ergo_train.plans.sql import dates
from ergo_train.plans.sql.parts import COMPARISONS, TESTS, Call, Const, Expr, Listed, Path, call

TRUE = Const(True, "boolean")
_TRUTHS = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}
_PERIOD_SPELLINGS = {
    "quarter": r"\d{4}-Q\d",
    "month": r"\d{4}-\d\d",
    "week": r"\d{4}-W\d\d",
    "day": r"\d{4}-\d\d-\d\d",
}


def number(text: str) -> Const | None:
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text):
        return None
    if text.lstrip("-+").isdigit():
        return Const(int(text))
    return Const(int(float(text)) if float(text).is_integer() else float(text))


def _typed(value: Expr, subject: Expr) -> Expr:
    """A literal as the kind of value that `subject` gives, and spelt as its cells are."""
    if not isinstance(value, Const) or value.kind in ("missing", "date"):
        return value
    text = str(value.value).strip()
    if isinstance(subject, Call) and subject.function in dates.NAMES and text.isdigit():
        names = dates.NAMES[subject.function]
        return Const(names[int(text)], "string") if int(text) < len(names) else value
    match subject.kind:
        case "number":
            return number(text) or value
        case "date":
            return dates.literal(text) or value
        case "boolean" if text.lower() in _TRUTHS:
            return Const(_TRUTHS[text.lower()], "boolean")
        case "time" if re.fullmatch(r"\d\d:\d\d(:\d\d)?", text):
            return Const(text, "time")
        case "string":
            cells = subject.column.values if isinstance(subject, Path) and subject.column else []
            alike = (cell for cell in cells if str(cell).casefold() == text.casefold())
            return Const(text if text in cells else next(alike, text), "string")
    return value


def _whole_date(subject: Expr, *values: Expr) -> Expr:
    """A date meets a year or a period as that, so there is no need to take the part first."""
    if not isinstance(subject, Call) or not all(isinstance(value, Const) for value in values):
        return subject
    spelling = r"\d{4}" if subject.function == "year" else _PERIOD_SPELLINGS.get(subject.function)
    texts = [str(value.value) for value in values if isinstance(value, Const)]
    fits = spelling and all(re.fullmatch(spelling, text) for text in texts)
    return subject.args[0] if fits else subject


def compare(operator: str, left: Expr, right: Expr) -> Expr:
    is_backwards = isinstance(left, Const) or (isinstance(left, Call) and left.over is not None)
    if is_backwards and isinstance(right, Path | Call) and not getattr(right, "over", None):
        operator, left, right = COMPARISONS[operator], right, left
    match left, operator, right:
        case Call("instr", args), ">" | "!=" | "=", Const(0):
            return Call("contains", args) if operator != "=" else deny(Call("contains", args))
        case Call("substr", (text, Const(start), *_)), "=", Const(str()) if start <= 1:
            return call("ends" if start < 0 else "starts", text, right)
        case _, "=" | "!=", Const(""):
            return call("missing" if operator == "=" else "present", left)
        case Call("concat", pieces), "=", Const(str(text)) if len(text.split()) == len(pieces):
            words = (Const(word, "string") for word in text.split())
            return all_of(compare("=", *pair) for pair in zip(pieces, words, strict=True))
    right = _typed(right, left)
    if isinstance(right, Const) and right.kind == "string" and operator in ("=", "!="):
        test = call("in", left, Listed((right,)))
        return test if operator == "=" else deny(test)
    return call(operator, _whole_date(left, right), right)


def between(subject: Expr, low: Expr, high: Expr) -> Expr:
    low, high = _typed(low, subject), _typed(high, subject)
    if isinstance(subject, Call) and subject.function in dates.NAMES:
        names = dates.NAMES[subject.function]
        ends = [end.value for end in (low, high) if isinstance(end, Const) and end.value in names]
        if len(ends) == 2:
            within = names[names.index(ends[0]) : names.index(ends[1]) + 1]
            return one_of(subject, [Const(name, "string") for name in within])
    subject = _whole_date(subject, low, high)
    if subject.kind == "date":
        low, high = dates.whole_periods(low, high)
    return call("=", subject, low) if low == high else call("between", subject, low, high)


def one_of(subject: Expr, values: Iterable[Expr]) -> Expr:
    return any_of(compare("=", subject, value) for value in values)


def like(subject: Expr, pattern: Expr) -> Expr:
    if not isinstance(pattern, Const):
        raise NoPlanError("a pattern is not a literal")
    text = str(pattern.value)
    core = text.strip("%")
    if core == text and (subject.kind != "date" or "_" not in text):
        return compare("=", subject, pattern)
    if subject.kind == "date":
        if period := dates.literal(core.rstrip("-/ _%")):
            return compare("=", subject, period)
        if month := re.fullmatch(r"(?:%-|____-)(\d\d)-[%_]+|(\d\d?)/%", text):
            return compare("=", call("month_name", subject), Const(int(month[1] or month[2])))
        if month := re.fullmatch(r"(\d\d?)/%/(\d{4})%?", text):
            return compare("=", subject, Const(month.expand(r"\2-\1"), "string"))
        if decade := re.fullmatch(r"(\d{3})[%_]+", text):
            return between(subject, Const(int(decade[1] + "0")), Const(int(decade[1] + "9")))
    if "%" in core or not core or subject.kind not in ("string", "thing"):
        raise NoPlanError("a pattern of another kind")
    function = "starts" if text[0] != "%" else "ends" if text[-1] != "%" else "contains"
    return call(function, subject, Const(core, "string"))


def truth(expr: Expr) -> Expr:
    """A value where SQL wants a condition."""
    if isinstance(expr, Call) and expr.function == "instr":
        return compare(">", expr, Const(0))
    if expr.kind == "boolean":
        return call("=", expr, TRUE) if isinstance(expr, Path) else expr
    return call("!=", expr, Const(0))


def deny(condition: Expr) -> Expr:
    match condition:
        case Call("not", (denied,)):
            return denied
        case Call("present", args):
            return Call("missing", args)
        case Call("missing", args):
            return Call("present", args)
    return call("not", condition)


def _operands(function: str, conditions: Iterable[Expr]) -> list[Expr]:
    found: list[Expr] = []
    for each in conditions:
        is_nested = isinstance(each, Call) and each.function == function
        found += _operands(function, each.args) if is_nested and isinstance(each, Call) else [each]
    return list(dict.fromkeys(found))


def _choices(condition: Expr) -> tuple[Expr, tuple[Const, ...]] | None:
    """The subject of a test of equality, and the values that pass it."""
    match condition:
        case Call("in", (subject, Listed(values))):
            return subject, values
        case Call("=", (subject, Const(kind="number") as value)):
            return (call("year", subject) if subject.kind == "date" else subject), (value,)
    return None


def _either(first: Expr, second: Expr) -> Expr | None:
    one, other = _choices(first), _choices(second)
    if not one or not other or one[0] != other[0]:
        return None
    return call("in", one[0], Listed(tuple(dict.fromkeys(one[1] + other[1]))))


def _both(first: Expr, second: Expr) -> Expr | None:
    for one, other in ((first, second), (second, first)):
        match one, other:
            case Call("not", (a,)), Call("not", (b,)) if either := _either(a, b):
                return deny(either)
            case Call(">=", (a, low)), Call("<=", (b, high)) if a == b and _is_single(a):
                return between(a, low, high)
            case Call(">=", (a, low)), Call("<", (b, high)) if a == b and _is_single(a):
                if (day := dates.as_day(high)) and dates.as_day(low):
                    return between(a, low, dates.of_day(day - timedelta(1)))
    return None


def _is_single(expr: Expr) -> bool:
    return not isinstance(expr, Path) or not any(hop.many for hop in expr.hops)


def _merged(function: str, conditions: Iterable[Expr]) -> list[Expr]:
    merge = _both if function == "and" else _either
    kept: list[Expr] = []
    for condition in _operands(function, conditions):
        for index, earlier in enumerate(kept):
            if merged := merge(earlier, condition):
                kept[index] = merged
                break
        else:
            kept.append(condition)
    return kept


def conjuncts(conditions: Iterable[Expr | None]) -> list[Expr]:
    return _merged("and", (each for each in conditions if each and each != TRUE))


def all_of(conditions: Iterable[Expr | None]) -> Expr:
    parts = conjuncts(conditions) or [TRUE]
    return parts[0] if len(parts) == 1 else call("and", *parts)


def any_of(conditions: Iterable[Expr]) -> Expr:
    parts = _merged("or", conditions)
    if TRUE in parts:
        return TRUE
    return parts[0] if len(parts) == 1 else call("or", *parts)


def passes_by_any(condition: Expr) -> bool:
    """Whether, put on a path with several values, it holds just when one of them passes it."""
    if isinstance(condition, Call) and condition.function == "or":
        return all(map(passes_by_any, condition.args))
    return (
        isinstance(condition, Call)
        and condition.function in TESTS - {"missing"}
        and not any(isinstance(arg, Call) and arg.function == "each" for arg in condition.args)
    )
