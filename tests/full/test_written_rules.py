"""The freely written rule questions: their format, and their splits."""

import pytest
from ergo_train.deduction import written
from ergo_train.errors import UserError


def read(tmp_path, text):
    path = tmp_path / "club.txt"
    path.write_text(text)
    return [row for _, row in written.read(path, 1)]


def test_a_case_takes_its_wording_its_place_and_its_answer(tmp_path):
    rows = read(
        tmp_path,
        """Members {who have paid|} may vote.\\nNobody else may.
        ? May Lena vote?
        1 Lena is a member. = open
        2 " = yes

        @ Write to desk@club.example for a key.
        ? What does Omar need? | A key | A card
        1 Omar is locked out. = a
        ? True or false: the desk has an address.
        1 - = true""",
    )
    assert [(row["context"], row["options"][row["label"]]) for row in rows[1:]] == [
        ("Members may vote.\nNobody else may. Lena is a member.", "Yes"),
        ("Omar is locked out. Write to desk@club.example for a key.", "A key"),
        ("Write to desk@club.example for a key.", "True"),
    ]
    assert rows[0]["context"].startswith("Members who have paid may vote.")
    assert rows[0]["options"][rows[0]["label"]] in written.OPEN


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("1 Lena is a member. = yes", 'club.txt:2: expected "\\? QUESTION"'),
        ("? May she?\n2 Lena is a member. = yes", "club.txt:3: the text has no second wording"),
        ("? Who? | Lena | Omar\n1 Lena is a member. = c", '"c" is not one of the answers'),
        ("? Who? | Lena | Lena", "two to five that differ"),
        ('? May she?\n1 Lena is a member. = yes\n1 " = no', "club.txt:4: .* another answer"),
    ],
)
def test_a_bad_line_is_named(tmp_path, lines, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, f"Members may vote.\n{lines}\n")


def test_the_splits_share_no_question():
    splits = [
        {(row["context"], row["question"]) for row in written.rows(split, 1)}
        for split in ("train", "dev", "test")
    ]
    assert all(splits)
    assert len(set.union(*splits)) == sum(map(len, splits))
