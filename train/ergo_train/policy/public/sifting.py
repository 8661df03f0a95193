"""Questions that count only if the teacher can take them to their rows."""

import functools
import random
from dataclasses import dataclass, field

from ergo_train.native import Tokenizer
from ergo_train.policy.examples import Example
from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.queries.sets import Question
from ergo_train.policy.teacher import demonstrate


@dataclass
class SiftedQuestion(Question):
    """It has no example where it would be taught as a refusal: in these sets, that mostly comes of
    an invented table or a loose query, and not of the question."""

    tokenizer: Tokenizer = field(kw_only=True)

    @functools.cached_property
    def example(self) -> Example | None:
        if not (example := Question(self.opener, self.text, self.sql).example):
            return None
        try:
            shown = demonstrate(example, self.tokenizer, random.Random(0), {"seed": 1})
        except UnteachableError:
            return None
        return example if shown.last and not shown.last.unexplained else None
