"""The teacher that turns a plan into the actions of a query. It holds each to the plan's rows."""

import random
from dataclasses import replace

import pytest
from ergo_train.native import Tokenizer
from ergo_train.plans.schema import Schema
from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.grammar import VOCABULARY
from ergo_train.policy.graph import Graph
from ergo_train.policy.queries.sets import Question
from ergo_train.policy.queries.teaching import spoiled_pair
from ergo_train.policy.teacher import demonstrate
from harness import ROOT

SHOP = Graph(ROOT / "examples/shop")
TOKENIZER = Tokenizer(ROOT / "tests/fixtures/v1/bert/tokenizer.json")
SALES = "FROM orders o JOIN products p ON p.product_id = o.product_id"


def example(question, sql):
    return Question(lambda: (SHOP, Schema(SHOP)), question, sql).example


def actions(shown):
    taken = (step.state.actions[step.taken, :2] for step in shown.steps)
    rows = ((VOCABULARY["actions"][op], variant) for op, variant in taken)
    return " ".join(f"{row[0]}.{row[1 + variant]}".removesuffix(".plain") for row, variant in rows)


def taught(each):
    return demonstrate(each, TOKENIZER, random.Random(0), {})


@pytest.mark.parametrize(
    ("question", "sql", "wanted"),
    [
        (
            "Which products were never ordered?",
            "SELECT name FROM products WHERE product_id NOT IN (SELECT product_id FROM orders)",
            "query flag.none stop",
        ),
        (
            "Where does Maren Okafor live?",
            "SELECT city FROM customers WHERE first_name = 'Maren' AND last_name = 'Okafor'",
            "query is.is output stop",
        ),
        (
            "Which product costs the most?",
            "SELECT name FROM products WHERE price = (SELECT MAX(price) FROM products)",
            "query top.highest stop",
        ),
        (
            "revenue by category in Q1 2024",
            f"SELECT category, sum(qty * price) {SALES} WHERE order_date >= '2024-01-01' "
            "AND order_date < '2024-04-01' GROUP BY 1",
            "query where.equal key pick calculate.times tally.sum stop",
        ),
        (
            "orders per month last year",
            "SELECT month(order_date), count(*) FROM orders "
            "WHERE year(order_date) = 2024 GROUP BY 1",
            "query where.equal key.month tally.count stop",
        ),
        (
            "What percentage of products are not in Camping?",
            "SELECT percent(count(*) FILTER (WHERE category != 'Camping'), count(*)) FROM products",
            "query tally.count only.percentage is.is_not stop",
        ),
        (
            "categories with at least 2 products",
            "SELECT category FROM products GROUP BY 1 HAVING count(*) > 1",
            "query key tally.count having.at_least stop",
        ),
        (
            "products that cost more than the Glow Lantern",
            "SELECT name FROM products WHERE price > "
            "(SELECT price FROM products WHERE name = 'Glow Lantern')",
            "query than.above stop",
        ),
        ("What colour is the Ridge Tent?", "-", "refuse"),
        (
            "How many products are for sleeping outdoors?",
            "SELECT count(*) FROM products WHERE category = 'Camping'",
            "query refuse",
        ),
    ],
)
def test_sql_is_taught_as_a_person_would_think_of_it(question, sql, wanted):
    assert actions(taught(example(question, sql))) == wanted


def test_a_question_whose_column_is_hidden_is_refused():
    asked = example(
        "average price in Camping", "SELECT avg(price) FROM products WHERE category = 'Camping'"
    )
    assert actions(taught(replace(asked, hidden=["products.price"]))) == "query is.is refuse"


def test_a_script_that_gives_other_rows_is_not_taught():
    asked = example("How many products are there?", "SELECT count(*) FROM products")
    with pytest.raises(UnteachableError, match="other rows"):
        taught(replace(asked, rows=[[3]]))


def test_a_spoiled_reading_differs_from_the_right_one():
    sql = "SELECT category, avg(price) FROM products WHERE weight_kg > 1 GROUP BY 1"
    asked = example("mean price by category, for a weight over 1", sql)
    pairs = [spoiled_pair(taught(asked), random.Random(seed)) for seed in range(12)]
    rights, wrongs = ({pair[i]["phrase"] for pair in pairs if pair} for i in (0, 1))
    assert len(rights) == 1 and len(wrongs) > 3 and not rights & wrongs
