"""The actions that a script asks for."""

from typing import NamedTuple

from ergo_train.policy.goals import UnteachableError


class BeyondGrammarError(UnteachableError):
    """No actions say it, however it is put. A policy should refuse such a question."""


class Want(NamedTuple):
    op: int
    variant: str = "plain"
    role: int = -1  # The graph's; or its class.
    mention: int = -1
    number: int = -1  # Or piece, or part of the earlier query.


Run = list[list[Want]]  # Actions in order. Of each list, the first that is legal is taken.
