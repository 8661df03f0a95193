"""The generator of deductions: its model checker, its splits and its fairness."""

import difflib
import itertools
import random
import re

import pytest
from ergo_train.deduction import cases, logic, patterns, scenes, shortcuts
from ergo_train.deduction.cases import Case, Rule
from ergo_train.deduction.generate import generate, generate_pairs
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
        terms = [
            {text for p in each.policies for text in p.conditions + p.outcomes + p.quantities}
            for each in (one, other)
        ]
        assert terms[0] and terms[1] and not terms[0] & terms[1]
    for name, phrasings in train.phrasings.items():
        if name.startswith(("forms.", "stems.", "rules.")) and name != "forms.fact":
            assert not phrasings.keys() & test.phrasings[name].keys(), name


@pytest.fixture(scope="module")
def rows():
    return list(generate("train", 1200, 1))


def test_rows_are_well_formed_and_repeatable(rows):
    assert rows[:20] == list(generate("train", 20, 1))
    assert {len(row["options"]) for row in rows} == {2, 3, 4, 5, 6}
    assert_well_formed(rows)


def assert_well_formed(rows):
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


@pytest.mark.parametrize(
    ("rules", "facts", "verdict"),
    [
        ([Rule((1,), 4), Rule((3,), 6)], [(1, 0)], "true"),
        ([Rule((1,), 6), Rule((3,), 4)], [(1, 0)], "open"),  # An unrelated rule.
        ([Rule((1,), 4)], [(1, 1)], "open"),  # Another person's fact.
        ([Rule((1, 2), 4)], [(1, 0)], "open"),
        ([Rule((1, 2), 4, joiner="or")], [(1, 0)], "true"),
        ([Rule((1,), 4)], [(-1, 0)], "open"),
        ([Rule((1,), 4, closed=True)], [(-1, 0)], "false"),
        ([Rule((1, 2), 4, "needed")], [(-2, 0)], "false"),
        ([Rule((1, 2), 4, "exception")], [(1, 0), (-2, 0)], "true"),
        ([Rule((1, 2), 4, "exception")], [(1, 0), (2, 0)], "false"),
        ([Rule((1, 2), 4, "exception")], [(2, 0)], None),  # The rule may not cover this case.
        ([Rule((1,), 4), Rule((3,), -4)], [(1, 0), (3, 0)], None),
    ],
)
def test_verdicts_on_cases(rules, facts, verdict):
    assert Case(tuple(rules), tuple(logic.fact(*fact) for fact in facts), 4).verdict() == verdict


@pytest.mark.parametrize(
    ("comparison", "least", "most"),
    [("over", 51, 90), ("at_least", 50, 90), ("under", 10, 49), ("at_most", 10, 50)],
)
def test_values_fall_on_the_side_asked_for_and_touch_the_limit(comparison, least, most):
    limit, rng = scenes.Limit("cost {}", "euros", comparison, 50, 10, 1), random.Random(0)
    inside, outside = ({limit.value(rng, holds) for _ in range(2000)} for holds in (True, False))
    assert inside == set(range(least, most + 1))
    assert outside == set(range(10, 91)) - inside


@pytest.fixture(scope="module")
def pairs():
    return list(generate_pairs("train", 800, 1))


def test_the_halves_of_a_pair_differ_little_but_in_their_answer(pairs):
    assert pairs[:10] == list(generate_pairs("train", 9, 1))
    assert {row["kind"] for row in pairs} == cases.KINDS.keys()
    assert_well_formed(pairs + [row for split in SPLITS for row in generate_pairs(split, 60, 2)])
    alike = []
    for one, other in zip(pairs[::2], pairs[1::2], strict=True):
        assert all(one[key] == other[key] for key in ("pair", "question", "options"))
        assert one["label"] != other["label"] and one["context"] != other["context"], one
        words = (row["context"].split() for row in (one, other))
        alike.append(difflib.SequenceMatcher(None, *words).ratio())
    assert sum(alike) / len(alike) > 0.85


def test_no_shortcut_beats_chance_on_pairs(pairs):
    scores = shortcuts.measure(pairs)
    assert max(scores.values()) < scores["chance"] + 0.05, scores
