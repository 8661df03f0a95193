"""SQL's functions, by name."""

from datetime import date
from functools import reduce

from ergo_train.plans.schema import NoPlanError
from ergo_train.plans.sql import dates
from ergo_train.plans.sql.arithmetic import NULL, ZERO, aggregate
from ergo_train.plans.sql.conditions import truth
from ergo_train.plans.sql.parts import Call, Const, Expr, Path, call, cell_of

AGGREGATE_NAMES = {name: name for name in ("count", "sum", "median", "min", "max")}
AGGREGATE_NAMES |= {"avg": "average", "total": "sum", "group_concat": "list"}
# Text is matched in any case and read without its margins, and dates are ISO already.
_NEEDLESS = {"lower", "upper", "trim", "iso", "datetime"}
_SPANS = {f"{unit}s_between" for unit in ("second", "minute", "hour", "day", "month", "year")}


def concatenate(left: Expr, right: Expr) -> Expr:
    """The pieces, less what stands between them. Those that name a row are that row."""
    pieces = [
        piece
        for side in (left, right)
        for piece in (side.args if isinstance(side, Call) and side.function == "concat" else [side])
        if not isinstance(piece, Const)
    ]
    if not pieces and isinstance(left, Const) and isinstance(right, Const):
        return Const(f"{left.value}{right.value}", "string")
    first, column = pieces[0], cell_of(pieces[0])
    label = column.table.label if column and len(pieces) > 1 else []
    if isinstance(first, Path) and pieces == [first.row.to(part) for part in label]:
        return first.row
    return Call("concat", tuple(pieces))


def _moment(expr: Expr, today: date | None) -> Expr:
    if isinstance(expr, Const) and str(expr.value).lower() == "now":
        if today is None:
            raise NoPlanError("the query needs today's date")
        return dates.of_day(today)
    if isinstance(expr, Const) and expr.kind == "string":
        return dates.literal(expr.value) or expr
    return expr


def apply(name: str, args: list[Expr], today: date | None) -> Expr:
    match name, args:
        case "min" | "max", [a, b]:
            return call("if", call("<" if name == "min" else ">", a, b), a, b)
        case _ if name in AGGREGATE_NAMES:
            return aggregate(AGGREGATE_NAMES[name], args[0] if args else None)
        case "today" | "now", []:
            return _moment(Const("now", "string"), today)
        case "date" | "datetime", [start, _, *_]:
            modifiers = (str(getattr(each, "value", "")) for each in args[1:])
            return reduce(dates.shifted, modifiers, _moment(start, today))
        case "date", [whole]:
            return dates.part("day", _moment(whole, today))
        case _, [value] if name in _NEEDLESS:
            return _moment(value, today) if name == "datetime" else value
        case _, [whole] if name in dates.PARTS:
            return dates.part(name, _moment(whole, today))
        case "strftime", [Const(spelling), whole] if spelling in dates.FORMATS:
            return dates.part(dates.FORMATS[spelling], _moment(whole, today))
        case "substr" | "substring", [whole, Const(start), Const(length)] if (
            whole.kind == "date" and (start, length) in dates.SLICES
        ):
            return dates.part(dates.SLICES[start, length], whole)
        case "substr" | "substring" | "instr", _:
            return Call(name.removesuffix("ing"), tuple(args))
        case _, [start, end] if name in _SPANS:
            return call(name, _moment(start, today), _moment(end, today))
        case "iif" | "if", [condition, then, *rest]:
            return call("if", truth(condition), then, rest[0] if rest else NULL)
        case "coalesce" | "ifnull", [_, _, *_]:
            return reduce(lambda a, b: call("otherwise", a, b), args)
        case "nullif", [value, Const(0 | "")]:  # Dividing by zero gives a missing value anyway.
            return value
        case "replace", [value, Const("," | "$" | "%"), Const("")] if value.kind == "number":
            return value
        case "round", [value, *places]:
            return call("round", value, places[0] if places else ZERO)
        case "abs", [value]:
            return call("absolute", value)
        case "percent", [part, whole]:
            return call("percent", part, whole)
    raise NoPlanError(f"no such function: {name}")
