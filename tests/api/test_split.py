"""POST /v1/split"""

import pytest

SPLIT = "/v1/split"
PARTS = {
    "context": "Dr. Okafor stays if it rains. It rains.",
    "question": "Which one follows?",
    "options": ["She stays.", "She goes home at 5 P.M.", "Nothing follows."],
}
STEM = f"{PARTS['context']} {PARTS['question']}"


def listed(mark, between="\n", names="ABC"):
    return between.join(mark.format(*pair) for pair in zip(names, PARTS["options"], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        f"{STEM}\n{listed('({}) {}')}",
        f"{STEM} {listed('({}) {}', ' ')}",
        f"{STEM}\n{listed('{}. {}')}",
        f"{STEM}\n{listed('{}.{}')}",
        f"{STEM}\n{listed('[{}] {}')}",
        f"{STEM}\n{listed('{}) {}', names='abc')}",
        f"{STEM}\n{listed('{}. {}', names='123')}",
        f"12. {STEM}\n{listed('{}: {}')}\nAnswer: A\nExplanation: it rains.",
        f"Passage: {PARTS['context']}\nQuestion 3: {PARTS['question']}\nOptions:\n"
        + listed("{}) {}"),
        f"\ufeff {STEM}\n\n{listed('({})  {} ')}\n".replace(" if ", "\u00a0if\n").replace(
            "\n", "\r\n"
        ),
    ],
)
def test_the_usual_layouts_read_alike(server, text):
    assert server.answer(SPLIT, {"text": text}) == PARTS


def test_marks_inside_a_passage_or_an_option_stay_text(server):
    text = "Plans (A) and (B) failed. Which failed?\n(A) One\n(B) Both (A) and (B)"
    assert server.answer(SPLIT, {"text": text, "id": 7}) == {
        "id": 7,
        "context": "Plans (A) and (B) failed.",
        "question": "Which failed?",
        "options": ["One", "Both (A) and (B)"],
    }


def test_a_question_needs_no_passage(server):
    assert server.answer(SPLIT, {"text": "Is it so? (A) Yes (B) No"})["context"] == ""


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("Is it so? (A) Yes", "invalid_value", "no options"),
        ("(A) Yes (B) No", "invalid_value", "no question"),
        ("word " * 14000, "too_long", "65536"),
    ],
    ids=["one option", "no question", "too long"],
)
def test_a_refusal_names_its_cause(server, text, code, said):
    problem = server.post(SPLIT, {"text": text}).json
    assert (problem["status"], problem["code"], problem["pointer"]) == (422, code, "/text")
    assert said in problem["detail"]
