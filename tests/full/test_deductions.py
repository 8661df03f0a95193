"""The generator of deductions: its model checker, its splits and its fairness."""

import itertools
import random
import re

import pytest
from ergo_train.deduction import logic, patterns, shortcuts
from ergo_train.deduction.generate import generate
from ergo_train.deduction.lexicon import SPLITS, Lexicon
from ergo_train.deduction.logic import Statement, Theory


def statements(text):
    return [
        Statement(form, tuple(map(int, parts)))
        for form, *parts in (each.split() for each in text.split("; "))
    ]


@pytest.mark.parametrize(
    ("premises", "claim", "verdict"),
    [
        ("if 1 2; fact 1", "fact 2", "true"),
        ("if 1 2; fact -2", "fact 1", "false"),
        ("if 1 2; fact 2", "fact 1", "open"),
        ("if 1 2; fact -1", "fact 2", "open"),
        ("if 1 2", "if -2 -1", "true"),
        ("or 1 2; if 1 3; if 2 4", "or 3 4", "true"),
        ("inclusive 1 2; fact 1", "fact 2", "open"),
        ("xor 1 2; fact 1", "fact 2", "false"),
        ("or 1 2; fact 1", "fact 2", None),  # It depends on whether "or" excludes both.
        ("all 1 2; all 2 3", "all 1 3", "true"),
        ("all 1 2; some 2 3", "some 1 3", "open"),
        ("some 1 2; all 2 -3", "all 1 3", "false"),
        ("all 1 2", "some 1 2", None),  # It depends on whether there are any.
        ("some 1 2; fact 1", "fact 2", "open"),
    ],
)
def test_textbook_verdicts(premises, claim, verdict):
    assert Theory(statements(premises)).verdict(statements(claim)[0]) == verdict


def holds_in(world, statement):
    """A world is its individuals, each the set of atoms true of it. The first is the named one."""

    def of(individual):
        values = [(abs(part) in individual) == (part > 0) for part in statement.parts]
        return not values[0] or any(values[1:]) if "all" in statement.form else all(values)

    if statement.form == "fact":
        return of(world[0])
    return (all if "all" in statement.form else any)(map(of, world))


def test_verdicts_on_classes_agree_with_listing_every_world():
    kinds = [set(itertools.compress((1, 2, 3), on)) for on in itertools.product((0, 1), repeat=3)]
    others = [rest for n in range(4) for rest in itertools.combinations(kinds, n)]
    worlds = [(named, *rest) for named in kinds for rest in others]
    rng, checked = random.Random(0), set()
    while len(checked) < 300:
        argument = patterns.sample(rng)
        if not argument.quantified or argument.atoms > 3:
            continue
        theory = Theory(argument.premises)
        possible = [w for w in worlds if all(holds_in(w, p) for p in argument.premises)]
        for claim in patterns.claims(argument, theory) if theory.consistent else []:
            values = frozenset(holds_in(world, claim) for world in possible)
            wanted = logic.OPEN if len(values) == 2 else str(all(values)).lower()
            assert theory.verdict(claim) in (wanted, None), (argument, claim)
            checked.add((*argument.premises, claim))


def test_held_out_splits_share_no_topic_or_rule_phrasing_with_training():
    train, dev, test = map(Lexicon, SPLITS)
    for one, other in (train, dev), (train, test), (dev, test):
        words = [
            {text for topic in each.topics for text in topic.traits + topic.events + topic.kinds}
            for each in (one, other)
        ]
        assert words[0] and words[1] and not words[0] & words[1]
    for name, phrasings in train.phrasings.items():
        if name.startswith(("forms.", "stems.")) and name != "forms.fact":
            assert not phrasings.keys() & test.phrasings[name].keys(), name


@pytest.fixture(scope="module")
def rows():
    return list(generate("train", 1200, 1))


def test_rows_are_well_formed_and_repeatable(rows):
    assert rows[:20] == list(generate("train", 20, 1))
    assert {len(row["options"]) for row in rows} == {2, 3, 4, 5, 6}
    for row in rows:
        texts = {"context": row["context"], "question": row["question"]}
        texts |= {f"options/{i}": text for i, text in enumerate(row["options"])}
        assert not re.search("[{}~\ue000-\uf8ff]|  ", "|".join(texts.values())), row
        for hint in row["hints"]:
            assert 0 <= hint["start"] < hint["end"] <= len(texts[hint["field"]]), row


def test_no_shortcut_beats_chance(rows):
    scores = shortcuts.measure(rows)
    assert max(scores.values()) < scores["chance"] + 0.05, scores


def test_the_guessers_would_notice_a_shortcut(rows):
    def rigged(row):
        options = list(row["options"])
        options[row["label"]] = f"surely {row['context'] or row['question']}"
        return {**row, "context": f"surely {row['context'] or row['question']}", "options": options}

    scores = shortcuts.measure([*map(rigged, rows[:300])])
    assert min(scores[name] for name in ("options alone", "most overlap", "longest option")) > 0.6
