"""Wordings that say a value without spelling it. The teacher holds each to its SQL's rows."""

import pytest
from ergo_train.plans.schema import Schema
from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.graph import Graph
from ergo_train.policy.queries.sets import Question
from test_query_teaching import actions, taught

COLUMNS = {
    "yr": lambda i: 2023 + i % 2,
    "mth": lambda i: 1 + i // 2 % 12,
    "day": lambda i: 1 + i % 5,
    "country": lambda i: ("PRT", "DE", "FRA")[i % 3],
    "airport": lambda i: ("PER", "LIS")[i % 2],
    "pet": lambda i: ("None", "Dog", "Cat")[i % 3],
    "place": lambda i: 1 + i % 4,
    "age": lambda i: 20 + i,
    "sleep_min": lambda i: 20 * i,
    "runtime": lambda i: 70 + i,
    "nights": lambda i: 1 + i % 10,
    "paid": lambda i: 3 * i,
    "owed": lambda i: 50 + i,
    "sold_apr": lambda i: i,
    "sold_may": lambda i: 2 * i,
    "no_shows": lambda i: i % 7,
    "days_waited": lambda i: 1 + i,
    "hours_per_week": lambda i: i % 5,
    "term_m": lambda i: 12 * (1 + i % 5),
    "bag_g": lambda i: 100 * i,
    "height": lambda i: 150 + i,
    "booked": lambda i: ("Suite", "Twin", "Single")[i % 3],
    "given": lambda i: ("Suite", "Twin")[i % 2],
    "stars": lambda i: i % 4 or "",
    "female": lambda i: i % 2,
    "garden": lambda i: "YN"[i % 2],
    "due": lambda i: f"2025-{5 + i % 3:02}-{1 + i % 28:02} {i % 24:02}:30",
}


@pytest.fixture(scope="module")
def teach(tmp_path_factory):
    path = tmp_path_factory.mktemp("stays") / "stays.csv"
    rows = [COLUMNS, *([str(cell(i)) for cell in COLUMNS.values()] for i in range(48))]
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    graph = Graph(path)
    return lambda *asked: actions(taught(Question(lambda: (graph, Schema(graph)), *asked).example))


@pytest.mark.parametrize(
    ("words", "condition", "wanted"),
    [
        ("were in March 2024", "yr = 2024 AND mth = 3", "where.equal where.equal"),
        (
            "were on January 2nd, 2024",
            "yr = 2024 AND mth = 1 AND day = 2",
            "where.equal where.equal where.equal",
        ),
        ("are among last year's", "yr = 2024", "where.equal"),
        (
            "are due 3 to 9 May 2025",
            "day(due) BETWEEN '2025-05-03' AND '2025-05-09'",
            "where.equal",
        ),
        (
            "are due between May 26 and June 5, 2025",
            "day(due) BETWEEN '2025-05-26' AND '2025-06-05'",
            "where.equal",
        ),
        ("are due before 6am", "hour(due) < 6", "where.below"),
        ("are overdue", "due < today()", "flag.past"),
        ("are upcoming", "due > today()", "flag.future"),
        ("were from Portugal", "country = 'PRT'", "is.is"),
        ("were German", "country = 'DE'", "is.is"),
        ("had no pet", "pet = 'None'", "flag.none"),
        ("had a pet", "pet != 'None'", "flag.any"),
        ("won", "place = 1", "flag.one"),
        ("were by under-30s", "age < 30", "where.below"),
        ("had under six hours of sleep", "sleep_min < 360", "where.below"),
        ("had less than half an hour of sleep", "sleep_min < 30", "where.below"),
        ("were longer than a week", "nights > 7", "where.above"),
        ("paid over half of what is owed", "paid > owed * 0.5", "pick calculate.over where.above"),
        (
            "paid at least double what is owed",
            "paid >= 2 * owed",
            "pick calculate.over where.at_least",
        ),
        ("waited over two weeks", "days_waited > 14", "where.above"),
        ("had over 120 minutes per week", "hours_per_week > 2", "where.above"),
        ("had a term of 3 years", "term_m = 36", "where.equal"),
        ("had a bag under 1.5 kg", "bag_g < 1500", "where.below"),
        ("paid over 80% of what is owed", "paid > owed * 0.8", "pick calculate.over where.above"),
        (
            "paid over 10% less than is owed",
            "paid < owed * 0.9",
            "pick calculate.minus calculate.percent_of where.above",
        ),
        ("changed from booked to given", "booked != given", "pick versus.unequal"),
        ("were by women", "female = 1", "flag.yes"),
        ("paid and owed both over 60", "paid > 60 AND owed > 60", "where.above where.above"),
    ],
)
def test_a_condition_is_read(teach, words, condition, wanted):
    sql = f"SELECT count(*) FROM t WHERE {condition}"
    assert teach(f"How many stays {words}?", sql) == f"query {wanted} tally.count stop"


@pytest.mark.parametrize(
    ("question", "sql", "wanted"),
    [
        ("total sold in April", "SELECT sum(sold_apr) FROM t", "tally.sum"),
        (
            "stays by stars, leaving out the blanks",
            "SELECT stars, count(*) FROM t WHERE stars IS NOT NULL GROUP BY 1",
            "flag.any key tally.count",
        ),
        ("total no shows", "SELECT sum(no_shows) FROM t", "tally.sum"),
        ("Were there any no shows?", "SELECT sum(no_shows) > 0 FROM t", "flag.positive verify"),
        (
            "mean age with and without a garden",
            "SELECT garden, avg(age) FROM t GROUP BY 1",
            "key tally.average",
        ),
        (
            "pets A to Z",
            "SELECT DISTINCT pet FROM t ORDER BY 1",
            "order.rising output",
        ),
    ],
)
def test_no_word_is_left_that_would_have_the_reading_refused(teach, question, sql, wanted):
    assert teach(question, sql).removesuffix(" stop") == f"query {wanted}"


def test_a_code_is_no_country_in_a_column_of_airports(teach):
    sql = "SELECT count(*) FROM t WHERE airport = 'PER'"
    assert teach("How many stays were from Peru?", sql) == "query refuse"


@pytest.mark.parametrize(("column", "unit"), [("runtime", "hours"), ("height", "metres")])
def test_an_amount_is_not_compared_with_a_column_that_seems_to_have_another_unit(
    teach, column, unit
):
    with pytest.raises(UnteachableError, match="too long"):
        teach(f"stays with a {column} over 2 {unit}", f"SELECT count(*) FROM t WHERE {column} > 2")


def test_a_reading_that_drops_a_denial_is_not_taught(teach):
    with pytest.raises(UnteachableError, match="leaves without"):
        teach("stays with a dog and without a garden", "SELECT count(*) FROM t WHERE pet = 'Dog'")


def test_a_year_is_found_in_a_name_where_no_column_has_dates(tmp_path):
    (tmp_path / "shops.csv").write_text("shop,bill19,bill24\nAsh,5,7\nElm,6,9\n")
    graph = Graph(tmp_path / "shops.csv")
    asked = "total charged in 2019", "SELECT sum(bill19) FROM t"
    shown = taught(Question(lambda: (graph, Schema(graph)), *asked).example)
    assert actions(shown) == "query tally.sum stop"
