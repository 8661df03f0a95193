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


BY_CATEGORY = f"SELECT category, sum(qty * price) {SALES} WHERE year(order_date) = 2024 GROUP BY 1"
DEAREST = "SELECT name FROM products WHERE category = 'Camping' ORDER BY price DESC LIMIT 2"


def follow_up(before, question, sql):
    def opener():
        return SHOP, Schema(SHOP)

    return Question(opener, question, sql, Question(opener, "", before)).example


@pytest.mark.parametrize(
    ("before", "question", "sql", "wanted"),
    [
        (
            BY_CATEGORY,
            "and 2023?",
            BY_CATEGORY.replace("2024", "2023"),
            "query where.equal keep.drop keep.key keep.measure stop",
        ),
        (
            BY_CATEGORY,
            "by month instead",
            BY_CATEGORY.replace("category", "month(order_date)"),
            "query keep.condition key.month keep.measure stop",
        ),
        (
            BY_CATEGORY,
            "make that the average",
            BY_CATEGORY.replace("sum", "avg"),
            "query keep.condition keep.key keep.value tally.average stop",
        ),
        (
            DEAREST,
            "and the cheapest?",
            DEAREST.replace(" DESC", ""),
            "query keep.condition top.lowest stop",
        ),
        (
            DEAREST,
            "not just Camping",
            "SELECT name FROM products ORDER BY price DESC LIMIT 2",
            "query keep.drop top.highest stop",
        ),
        (
            "SELECT name FROM products WHERE category = 'Camping'",
            "How many orders were for those?",
            f"SELECT count(*) {SALES} WHERE category = 'Camping'",
            "query keep.condition tally.count stop",
        ),
        (
            "SELECT count(*) FROM products WHERE category = 'Camping'",
            "How many customers are there in all?",
            "SELECT count(*) FROM customers",
            "query tally.count stop",
        ),
    ],
)
def test_a_follow_up_keeps_or_drops_each_part(before, question, sql, wanted):
    shown = taught(follow_up(before, question, sql))
    assert (actions(shown), shown.last.unexplained) == (wanted, [])


def test_a_follow_up_to_what_is_no_query_leaves_its_pointing_word():
    asked = example("how many of those?", "SELECT count(*) FROM products")
    scan = {"op": "scan", "class": "products"}
    after = {"version": 1, "steps": [scan, {"op": "union", "input": 1, "other": 1}]}
    with pytest.raises(UnteachableError, match="leaves those"):
        taught(replace(asked, after=after))


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    path = tmp_path_factory.mktemp("loans") / "loans.csv"
    rows = (
        f"{i},{('Rejected', 'Approved')[i % 2]},{('FT', 'PT', 'GK')[i % 3]},"
        f"{('Fri', 'Sat')[i % 2]},{1 + i % 12},{('Daniel', 'Austin')[i % 2]},"
        f"2025-01-{1 + i:02},2025-02-{1 + i // 2:02},{1985 + i}-03-01\n"
        for i in range(24)
    )
    path.write_text("id,status,job,day,month,clerk,asked,paid,born\n" + "".join(rows))
    return Graph(path)


@pytest.mark.parametrize(
    ("words", "condition", "wanted"),
    [
        ("were rejections", "status = 'Rejected'", "is.is tally.count stop"),
        ("went to full-time workers", "job = 'FT'", "is.is tally.count stop"),
        ("went to goalkeepers", "job = 'GK'", "is.is tally.count stop"),
        ("came on Friday", "day = 'Fri'", "is.is tally.count stop"),
        ("came in June", "month = 6", "where.equal tally.count stop"),
        ("did Daniela take", "clerk = 'Daniel'", "refuse"),
        (
            "took over 3 weeks to be paid",
            "days_between(asked, paid) > 21",
            "pick calculate.days_to where.above tally.count stop",
        ),
        (
            "were asked for over 160 days ago",
            "days_between(asked, today()) > 160",
            "pick.days_since where.above tally.count stop",
        ),
        (
            "went to people not older than 30",
            "years_between(born, today()) <= 30",
            "pick.age where.at_most tally.count stop",
        ),
    ],
)
def test_a_value_is_found_in_the_words_that_people_use(loans, words, condition, wanted):
    sql = f"SELECT count(*) FROM loans WHERE {condition}"
    asked = Question(lambda: (loans, Schema(loans)), f"How many loans {words}?", sql).example
    assert actions(taught(asked)) == f"query {wanted}"
