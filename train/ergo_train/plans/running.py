"""Checking and running a plan in libergo. core/bind/plan.h has the replies."""

from ctypes import c_bool
from typing import Any

from ergo_train.native import Handle, call

Json = dict[str, Any]


def check(graph: Handle, plan: Json) -> Json:
    """Raises UserError if the plan does not fit the graph."""
    reply: Json = call("plan", graph.pointer, plan, c_bool(False))
    return reply


def run(graph: Handle, plan: Json) -> Json:
    reply: Json = call("plan", graph.pointer, plan, c_bool(True))
    return reply
