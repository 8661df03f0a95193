"""Sifting BIRD, nvBench and Archer. The rows here are invented, in those sets' forms."""

import json

import pytest
from ergo_train.native import Tokenizer
from ergo_train.policy.public.archer import archer_questions
from ergo_train.policy.public.bird import bird_questions, stands_alone
from ergo_train.policy.public.nvbench import without_chart
from harness import ROOT

TOKENIZER = Tokenizer(ROOT / "tests/fixtures/v1/bert/tokenizer.json")


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.mark.parametrize(
    ("question", "sql", "evidence", "is_kept"),
    [
        ("Which boats are in Oslo?", "SELECT name FROM boat WHERE port = 'Oslo'", "port", True),
        ("Which boats are sunk?", "SELECT name FROM boat WHERE state = 'S4'", "", False),
        ("Which boats are big?", "SELECT name FROM boat WHERE tons > 90", "", False),
        ("Which boats have 9 tons or more?", "SELECT name FROM boat WHERE tons > 9", "", False),
        ("What is each boat's profit?", "SELECT fares - fuel FROM boat", "", False),
        ("Name the best boat.", "SELECT name FROM boat ORDER BY tons LIMIT 1", "MAX(tons)", False),
    ],
)
def test_a_question_that_leans_on_its_evidence_is_left_out(question, sql, evidence, is_kept):
    assert stands_alone(question, sql, evidence) == is_kept


def test_invented_tables_hold_what_is_asked_for(tmp_path):
    (tmp_path / "bird-schemas").mkdir()
    schema = {"Port": {"PortID": "", "City": ""}, "Boat": {"Name": "", "PortID": "", "Tons": ""}}
    (tmp_path / "bird-schemas/sea.json").write_text(json.dumps(schema))
    joined = "FROM Boat AS T1 JOIN Port AS T2 ON T1.PortID = T2.PortID"
    asked = {
        "Which boats of 70 tons are in Oslo?": (
            f"SELECT T1.Name {joined} WHERE T2.City = 'Oslo' AND T1.Tons = 70"
        ),
        "Which city has the Gull?": f"SELECT T2.City {joined} WHERE T1.Name = 'Gull'",
    }
    rows = ({"graph": "sea", "question": q, "sql": sql, "evidence": ""} for q, sql in asked.items())
    write_rows(tmp_path / "bird-train.jsonl", rows)
    questions = bird_questions(tmp_path, TOKENIZER)
    assert [len(each.example.result()["rows"]) for each in questions] == [1, 1]


def test_talk_of_charts_is_taken_out():
    sql = "SELECT STRFTIME('%m', built), COUNT(built) FROM boat GROUP BY 1 ORDER BY 2 DESC"
    text = "How many boats? Draw a bar chart binning built by month, and sort the Y in desc."
    assert without_chart(text, sql) == (
        "How many boats by month of built",
        "SELECT month(built), count(*) FROM boat GROUP BY 1",
    )
    assert without_chart("Bar chart x axis port y axis tons", "SELECT port, tons FROM boat") is None


def test_suppositions_and_refusals_are_left_out(tmp_path):
    (tmp_path / "spider").mkdir()
    (tmp_path / "spider/shop").symlink_to(ROOT / "examples/shop")
    gap = "SELECT max(price) - min(price) FROM products"
    asked = [
        ("Highest price minus lowest price", gap, "-"),
        ("If prices doubled, what would their range be?", gap, "- H"),
        ("Range of the dear products' prices", gap + " WHERE price > 100", "-"),
    ]
    rows = ({"graph": "shop", "question": q, "sql": s, "reasoning": r} for q, s, r in asked)
    write_rows(tmp_path / "archer-train.jsonl", rows)
    assert [bool(each.example) for each in archer_questions(tmp_path, TOKENIZER)] == [True, False]
