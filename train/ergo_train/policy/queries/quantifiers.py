"""Queries about all of something's rows, as a policy reads them: one row at a time. From the
question's words, core/grammar/quantifiers.h gives them their meaning again."""

from dataclasses import replace

from ergo_train.policy.queries.outline import Expr, Outline, conjuncts, values_in

COUNT, ZERO = Expr("count"), Expr("value", (0,))


def _denying_last(conditions: tuple[Expr, ...]) -> tuple[Expr, ...]:
    *rest, last = conjuncts(Expr("and", conditions))
    if last.function in (">", "<=") and last.args[1] == ZERO:  # "Any" and "none".
        return (*rest, last._replace(function="=" if last.function == ">" else ">"))
    return (*rest, Expr("not", (last,)))


def _of_one_row(test: Expr, table: int) -> tuple[Expr, ...]:
    """ "A customer who is not among those of the chat tickets" is a ticket that is not by chat."""
    inner = test.args[0] if test.function == "not" else test
    if inner.function != "in" or inner.args[1].function != "rows":
        return (test,)
    value, rows = inner.args[0], inner.args[1].args[0]
    shown = [values_in(step, "columns") or [step.get("to")] for step in rows.steps]
    if rows.table != table or shown != [[value]] or not rows.conditions:
        return (test,)
    return rows.conditions if inner is test else _denying_last(rows.conditions)


def _claim(outline: Outline) -> tuple[Expr, ...] | None:
    """The conditions of "are all of them so", if it asks that."""
    if len(outline.steps) != 1 or outline.steps[0].get("keys"):
        return None
    match values_in(outline.steps[0], "measures"):
        case [Expr("=", (Expr("count", (), where), other))] if other == COUNT and where:
            return (*outline.conditions, where)
        case [Expr("=", (Expr("count", (), where), other))] if other == ZERO:
            exceptions = (*outline.conditions, *filter(None, [where]))
            return _denying_last(exceptions) if exceptions else None
    return None


def row_by_row(outline: Outline) -> Outline:
    if claim := _claim(outline):
        return replace(outline, conditions=claim, steps=({"op": "exists"},))
    tests = list(conjuncts(Expr("and", outline.conditions)))
    own = [each for test in tests for each in _of_one_row(test, outline.table)]
    if own == tests:
        return outline
    return replace(outline, conditions=tuple(dict.fromkeys(conjuncts(Expr("and", tuple(own))))))
