"""Plans derived from SQL give SQLite's rows, and spellings of one meaning give one plan."""

import csv
import sqlite3
from datetime import date
from functools import partial
from pathlib import Path

import pytest
from ergo_train.native import Handle
from ergo_train.plans import written
from ergo_train.plans.derive import derive
from ergo_train.plans.judging import is_right
from ergo_train.plans.running import run
from ergo_train.plans.schema import NoPlanError, Schema

SHOP = Path(__file__).parents[2] / "examples" / "shop"
SOLD = "orders o JOIN products p USING (product_id)"
BOUGHT = "customers c JOIN orders o USING (customer_id)"
WISHED = "customers c JOIN wishes_for w USING (customer_id) JOIN products p USING (product_id)"
MONTH = "strftime('%Y-%m', order_date)"

QUERIES = [
    "SELECT name, price FROM products WHERE price BETWEEN 20 AND 100 ORDER BY price DESC",
    "SELECT name FROM products WHERE name LIKE '%tent%' OR weight_kg IS NULL",
    "SELECT name FROM products ORDER BY price DESC LIMIT 1 OFFSET 1",
    "SELECT DISTINCT category FROM products ORDER BY category LIMIT 2",
    "SELECT name, max(price) FROM products GROUP BY category",
    "SELECT name FROM products WHERE price > (SELECT avg(price) FROM products)",
    "SELECT name FROM products p WHERE price > (SELECT avg(price) FROM products"
    " WHERE category = p.category)",
    "SELECT first_name || ' ' || last_name FROM customers WHERE joined < '2021-01-01'",
    "SELECT count(weight_kg), count(DISTINCT category), min(price) FROM products",
    "SELECT CASE WHEN price > 50 THEN 'dear' ELSE 'cheap' END, count(*) FROM products GROUP BY 1",
    f"SELECT category, sum(qty * price) FROM {SOLD} GROUP BY 1 HAVING count(*) > 1",
    f"SELECT customer_id, sum(price) FROM {SOLD} GROUP BY 1",
    f"SELECT p.name, count(*) FROM {SOLD} GROUP BY o.product_id",
    f"SELECT city FROM {BOUGHT} WHERE qty = 1 AND o.product_id = 7 OR qty > 2",
    f"SELECT city FROM {BOUGHT} WHERE qty > 1 AND o.product_id > 1",
    f"SELECT c.last_name, p.name FROM {WISHED}",
    f"SELECT c.last_name, p.name FROM {WISHED} WHERE city = 'Bergen' AND price > 10",
    f"SELECT category, count(*) FROM {WISHED} GROUP BY 1",
    f"SELECT count(*) FROM {BOUGHT} JOIN wishes_for w ON w.customer_id = c.customer_id",
    "SELECT count(*) FROM wishes_for",
    "SELECT last_name, count(order_id) FROM customers c LEFT JOIN orders o USING (customer_id)"
    " GROUP BY c.customer_id",
    "SELECT last_name, (SELECT count(*) FROM orders WHERE customer_id = c.customer_id AND qty > 1)"
    " FROM customers c",
    "SELECT a.name FROM products a JOIN products b USING (category) WHERE a.price > b.price",
    "SELECT avg(n) FROM (SELECT sum(qty) n FROM orders GROUP BY customer_id)",
    "WITH big AS (SELECT product_id, sum(qty) n FROM orders GROUP BY 1)"
    " SELECT name, n FROM big JOIN products USING (product_id)",
    "SELECT city FROM customers UNION SELECT country FROM suppliers",
    "SELECT category FROM products WHERE price > 100"
    " INTERSECT SELECT category FROM products WHERE price < 100",
    "SELECT category, 100.0 * count(*) / sum(count(*)) OVER () FROM products GROUP BY 1",
    f"SELECT {MONTH}, sum(sum(qty)) OVER (ORDER BY {MONTH}) FROM orders GROUP BY 1",
    "SELECT order_id, qty - lag(qty) OVER (ORDER BY order_id) FROM orders",
    "SELECT avg(julianday(order_date) - julianday(joined)) FROM " + BOUGHT,
]

# The steps of the one plan, and the spellings that all give it.
SPELLINGS = [
    (
        "scan filter",
        "SELECT name FROM suppliers WHERE country IN ('Norway', 'Portugal')",
        "SELECT DISTINCT name FROM suppliers WHERE country = 'Norway' OR 'Portugal' = country",
        "SELECT name FROM suppliers WHERE country LIKE 'norway'"
        " UNION SELECT name FROM suppliers WHERE lower(country) = 'portugal'",
    ),
    (
        "scan filter aggregate",
        "SELECT count(*) FROM orders WHERE order_date LIKE '2024-03%'",
        f"SELECT count(order_id) FROM orders WHERE {MONTH} = '2024-03'",
        "SELECT count(*) FROM orders WHERE substr(order_date, 1, 7) = '2024-03'",
        "SELECT count(*) FROM orders WHERE order_date BETWEEN '2024-03-01' AND '2024-03-31'",
        "SELECT sum(1) FROM orders WHERE order_date >= '2024-03-01' AND order_date < '2024-04-01'",
    ),
    (
        "scan filter",
        "SELECT name FROM products WHERE product_id NOT IN (SELECT product_id FROM wishes_for)",
        "SELECT name FROM products p WHERE NOT EXISTS"
        " (SELECT 1 FROM wishes_for WHERE product_id = p.product_id)",
        "SELECT name FROM products LEFT JOIN wishes_for USING (product_id)"
        " WHERE customer_id IS NULL",
        f"SELECT name FROM products EXCEPT SELECT name FROM {WISHED}",
    ),
    (
        "scan filter",
        f"SELECT p.name FROM {WISHED} WHERE city = 'Bergen'",
        "SELECT name FROM products WHERE product_id IN (SELECT product_id FROM wishes_for"
        " WHERE customer_id IN (SELECT customer_id FROM customers WHERE city = 'Bergen'))",
    ),
    (
        "scan aggregate",
        "SELECT 100.0 * sum(category = 'Camping') / count(*) FROM products",
        "SELECT 100 * avg(category = 'Camping') FROM products",
        "SELECT CAST(count(CASE WHEN category = 'Camping' THEN 1 END) AS REAL) / count(*) * 100"
        " FROM products",
        "SELECT sum(iif(category = 'Camping', 1, 0)) * 100.0 / count(name) FROM products",
        "SELECT count(*) * 100.0 / (SELECT count(*) FROM products) FROM products"
        " WHERE category = 'Camping'",
    ),
    (
        "scan limit",
        "SELECT name FROM products ORDER BY price DESC LIMIT 1",
        "SELECT name FROM products WHERE price = (SELECT max(price) FROM products)",
    ),
    (
        "scan limit",
        "SELECT name FROM products p WHERE price ="
        " (SELECT min(price) FROM products WHERE category = p.category)",
        "SELECT name FROM (SELECT *, rank() OVER (PARTITION BY category ORDER BY price) r"
        " FROM products) WHERE r = 1",
    ),
    (
        "scan aggregate",
        f"SELECT name, sum(qty) FROM {SOLD} GROUP BY p.product_id",
        f"SELECT sum(qty), name FROM {SOLD} GROUP BY o.product_id, name",
        f"SELECT name, sum(qty) FROM {SOLD} GROUP BY name",
    ),
]

# What SQLite lacks or would compute otherwise, and plainer SQL for the same plan.
SHORTHANDS = [
    ("round(avg(qty), 1) FROM orders", "avg(qty) FROM orders"),
    ("percent(min(qty), max(qty)) FROM orders", "100.0 * min(qty) / max(qty) FROM orders"),
    (
        "qty FROM orders WHERE year(order_date) = year(today()) - 1",
        "qty FROM orders WHERE order_date LIKE '2024%'",
    ),
    (
        "qty FROM orders WHERE quarter(order_date) = '2024-Q1'",
        "qty FROM orders WHERE order_date BETWEEN '2024-01-01' AND '2024-03-31'",
    ),
    (
        "years_between(joined, today()) FROM customers",
        "strftime('%Y', 'now') - strftime('%Y', joined)"
        " - (strftime('%m-%d', 'now') < strftime('%m-%d', joined)) FROM customers",
    ),
]


@pytest.fixture(scope="module")
def schema():
    return Schema(Handle("graph", SHOP))


@pytest.fixture(scope="module")
def sqlite():
    database = sqlite3.connect(":memory:")
    for path in SHOP.glob("*.csv"):
        names, *rows = csv.reader(path.read_text().splitlines())
        database.execute(f"CREATE TABLE {path.stem} ({', '.join(f'{n} NUMERIC' for n in names)})")
        insert = f"INSERT INTO {path.stem} VALUES ({', '.join('?' * len(names))})"
        database.executemany(insert, ([cell or None for cell in row] for row in rows))
    yield database
    database.close()


@pytest.mark.parametrize("sql", QUERIES + [sql for _, *each in SPELLINGS for sql in each])
def test_a_plan_gives_sqlites_rows(schema, sqlite, sql):
    wanted, result = sqlite.execute(sql).fetchall(), run(schema.graph, derive(sql, schema))
    assert wanted
    assert is_right(result, wanted, ordered="ORDER BY" in sql.rpartition(")")[2]), result["rows"]


@pytest.mark.parametrize("case", SPELLINGS)
def test_spellings_give_one_plain_plan(schema, case):
    steps, first, *others = case
    plan = derive(first, schema)
    assert [step["op"] for step in plan["steps"]] == steps.split()
    assert [derive(sql, schema) for sql in others] == [plan] * len(others)


@pytest.mark.parametrize("pair", SHORTHANDS)
def test_shorthands(schema, pair):
    short, plain = (derive(f"SELECT {sql}", schema, date(2025, 5, 1)) for sql in pair)
    assert short == plain


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT colour FROM products", "no such column"),
        ("SELECT name FROM", "malformed"),
        ("SELECT length(name) FROM products", "no such function"),
        ("SELECT city, name FROM customers, products", "no equality"),
        ("SELECT name, count(*) FROM products GROUP BY category", "any one row"),
        ("SELECT name FROM products LIMIT 3", "no order"),
        ("SELECT qty FROM orders WHERE order_date < today()", "today"),
    ],
)
def test_what_has_no_plan_is_refused(schema, sql, cause):
    with pytest.raises(NoPlanError, match=cause):
        derive(sql, schema)


@pytest.mark.parametrize(
    ("rows", "ordered", "verdict"),
    [
        ([[2.0001, "b"], [1, "a"], [1, "a"]], False, True),
        ([["a"], ["b"]], True, True),
        ([["b"], ["a"]], True, False),
        ([["a", 2], ["b", 1]], False, False),
        ([["a", 1.001], ["b", 2]], False, False),
        ([["a"]], False, False),
        ([], False, False),
    ],
)
def test_judging(rows, ordered, verdict):
    assert is_right({"rows": [["a", 1], ["b", 2]], "ranks": [0, 1]}, rows, ordered) == verdict


def test_written_questions_are_read_and_failures_counted(tmp_path):
    (tmp_path / "shop.txt").write_text(
        "# files: products.csv\n"
        "how many? | SELECT count(*) FROM t\n"
        "which colours? | -\n"
        "no such column | SELECT colour FROM t\n"
        "no number | SELECT sum(name) FROM t\n"
    )
    tally = written.Tally()
    counted, unanswerable = written.read(SHOP, tally, tmp_path)
    assert run(written.load(SHOP, counted.files, partial(Handle, "graph")), counted.plan)[
        "rows"
    ] == [[8]]
    assert unanswerable == (("products.csv",), "which colours?", None)
    assert tally.outcomes == {"with a plan": 1, "unanswerable": 1, "not derived": 1, "not run": 1}
