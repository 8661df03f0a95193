"""A star schema of sales, and 20 questions about it, each with its SQL and its plan."""

from typing import Any, NamedTuple

Json = dict[str, Any]

COLUMNS = {
    "stores": "store_id INTEGER PRIMARY KEY, name TEXT, region TEXT",
    "products": "product_id INTEGER PRIMARY KEY, name TEXT, category TEXT, price DECIMAL(9, 2)",
    "customers": "customer_id INTEGER PRIMARY KEY, name TEXT, segment TEXT, country TEXT",
    "sales": "sale_id INTEGER PRIMARY KEY, sale_date DATE, customer_id INTEGER, "
    "product_id INTEGER, store_id INTEGER, channel TEXT, quantity INTEGER, amount DECIMAL(9, 2)",
}


def rows_of(sales: int) -> dict[str, str]:
    """DuckDB's SQL for each table's rows. Every cell follows from its row's number."""
    customers = max(sales // 100, 50)

    def number(salt: int, count: int) -> str:
        return f"(hash(i * 16 + {salt}) % {count})::INTEGER"

    def one_of(salt: int, words: str) -> str:
        return f"{words.split()}[1 + {number(salt, len(words.split()))}]"

    syllables = [c + v for c in "bdfghklmnprstvz" for v in "aeiou"]
    word = " || ".join(f"{syllables}[1 + i * 7919 // {75**place} % 75]" for place in range(3))
    cells = {
        "stores": (50, f"'K' || {word}", one_of(1, "North South East West Central")),
        "products": (
            1000,
            f"'Z' || {word}",
            one_of(2, "Toys Garden Kitchen Books Sports Music Office Beauty"),
            f"(100 + {number(3, 20000)}) * 0.01",
        ),
        "customers": (
            customers,
            f"{one_of(4, 'Ada Bruno Chen Dara Emil Farah Gita Hugo')} || ' M' || {word}",
            one_of(5, "Consumer Corporate Government"),
            one_of(6, "France Germany Spain Italy Norway Japan Brazil Canada"),
        ),
        "sales": (
            sales,
            f"DATE '2022-01-01' + {number(7, 1096)}",
            f"1 + {number(8, customers)}",
            f"1 + {number(9, 1000)}",
            f"1 + {number(10, 50)}",
            one_of(11, "online retail phone"),
            f"1 + {number(12, 10)}",
            f"(100 + {number(13, 200)} * {number(14, 500)} + {number(15, 100)}) * 0.01",
        ),
    }
    return {
        table: f"SELECT i, {', '.join(rest)} FROM range(1, {count + 1}) AS numbers(i)"
        for table, (count, *rest) in cells.items()
    }


class Question(NamedTuple):
    english: str
    sql: str
    plan: Json


def of(column: str, table: str = "sales") -> Json:
    link = [] if table == "sales" else [f"sales.{table[:-1]}_id->{table}"]
    return {"path": link + ([f"{table}.{column}"] if column else [])}


def call(function: str, *args: object, **more: object) -> Json:
    return {"function": function, "args": list(args), **more}


def where(condition: Json) -> Json:
    return {"op": "filter", "where": condition}


def measure(value: Json, *keys: Json) -> Json:
    listed = {"keys": [{"value": key} for key in keys]} if keys else {}
    return {"op": "aggregate", "measures": [{"name": "measure", "value": value}], **listed}


def top(count: int, value: Json | None = None) -> Json:
    key = {"value": value, "name": "key"} if value else {"value": {"column": "measure"}}
    return {"op": "limit", "count": count, "by": [key | {"descending": True}]}


def ask(english: str, select: str, rest: str, *steps: Json) -> Question:
    joins = "".join(
        f" JOIN {table} USING ({table[:-1]}_id)"
        for table in ("stores", "products", "customers")
        if f"{table}." in select + rest
    )
    plan = {"version": 1, "steps": [{"op": "scan", "class": "sales"}, *steps]}
    return Question(english, f"SELECT {select} FROM sales{joins} {rest}", plan)


AMOUNT, QUANTITY, DATE, CHANNEL = map(of, ("amount", "quantity", "sale_date", "channel"))
REGION, CATEGORY = of("region", "stores"), of("category", "products")
TOTAL, COUNT = call("sum", AMOUNT), call("count")
IN_2023 = "sale_date BETWEEN '2023-01-01' AND '2023-12-31'"

# YEAR and MONTH stand for what each engine's SQL has.
QUESTIONS = [
    ask("How many sales are there?", "count(*)", "", measure(COUNT)),
    ask("What is the total amount?", "sum(amount)", "", measure(TOTAL)),
    ask(
        "What is the total amount for each region?",
        "stores.region, sum(amount)",
        "GROUP BY 1",
        measure(TOTAL, REGION),
    ),
    ask(
        "What is the average amount for each channel?",
        "channel, avg(amount)",
        "GROUP BY 1",
        measure(call("average", AMOUNT), CHANNEL),
    ),
    ask(
        "How many sales have an amount over 500?",
        "count(*)",
        "WHERE amount > 500",
        where(call(">", AMOUNT, 500)),
        measure(COUNT),
    ),
    ask(
        "What is the total amount in 2023?",
        "sum(amount)",
        f"WHERE {IN_2023}",
        where(call("=", DATE, {"date": "2023"})),
        measure(TOTAL),
    ),
    ask(
        "What is the total amount for each month?",
        "MONTH, sum(amount)",
        "GROUP BY 1",
        measure(TOTAL, call("month", DATE)),
    ),
    ask(
        "What is the total quantity for each category?",
        "products.category, sum(quantity)",
        "GROUP BY 1",
        measure(call("sum", QUANTITY), CATEGORY),
    ),
    ask(
        "Which 5 products have the highest total amount?",
        "products.name, sum(amount)",
        "GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
        measure(TOTAL, of("", "products")),
        top(5),
    ),
    ask(
        "Which customer has the highest total amount?",
        "customers.name, sum(amount)",
        "GROUP BY customer_id, 1 ORDER BY 2 DESC LIMIT 1",
        measure(TOTAL, of("", "customers")),
        top(1),
    ),
    ask(
        "What is the total amount of online sales in the North region?",
        "sum(amount)",
        "WHERE channel = 'online' AND stores.region = 'North'",
        where(call("and", call("=", CHANNEL, "online"), call("=", REGION, "North"))),
        measure(TOTAL),
    ),
    ask(
        "What is the total amount for each region and category?",
        "stores.region, products.category, sum(amount)",
        "GROUP BY 1, 2",
        measure(TOTAL, REGION, CATEGORY),
    ),
    ask(
        "What is the highest amount for each segment?",
        "customers.segment, max(amount)",
        "GROUP BY 1",
        measure(call("max", AMOUNT), of("segment", "customers")),
    ),
    ask(
        "How many different customers have sales in 2023?",
        "count(DISTINCT customer_id)",
        f"WHERE {IN_2023}",
        where(call("=", DATE, {"date": "2023"})),
        measure(call("count_distinct", of("", "customers"))),
    ),
    ask(
        "What percentage of sales are online?",
        "100.0 * count(*) FILTER (WHERE channel = 'online') / count(*)",
        "",
        measure(call("percent", call("count", where=call("=", CHANNEL, "online")), COUNT)),
    ),
    ask(
        "What is the total of quantity times price for each category?",
        "products.category, sum(quantity * price)",
        "GROUP BY 1",
        measure(call("sum", call("*", QUANTITY, of("price", "products"))), CATEGORY),
    ),
    ask(
        "How many sales are there for each year and channel?",
        "YEAR, channel, count(*)",
        "GROUP BY 1, 2",
        measure(COUNT, call("year", DATE), CHANNEL),
    ),
    ask(
        "What is the average quantity of sales to customers in Japan?",
        "avg(quantity)",
        "WHERE customers.country = 'Japan'",
        where(call("=", of("country", "customers"), "Japan")),
        measure(call("average", QUANTITY)),
    ),
    ask(
        "What is the amount of sale 777?",
        "amount",
        "WHERE sale_id = 777",
        where(call("=", of("sale_id"), 777)),
        {"op": "project", "columns": [{"value": AMOUNT}]},
    ),
    ask(
        "Which sale has the highest amount?",
        "'sale ' || sale_id, amount",
        "WHERE amount = (SELECT max(amount) FROM sales)",
        top(1, AMOUNT),
    ),
]
