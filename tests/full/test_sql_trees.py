"""Trees derived from SQL give SQLite's answers, over the same rows saved as CSV files."""

import sqlite3

import pytest
from ergo_train.policy.graph import Graph
from ergo_train.policy.sql.derive import derive
from ergo_train.policy.sql.schema import NUMBER, NoTreeError, Schema
from ergo_train.policy.tree_plans import run

TABLES = {
    "port": "port_id,name,country 1,Oban,Scotland 2,Cork,Ireland 3,Wick,Scotland 4,Brest,France",
    "boat": "boat_id,name,port_id,length,built 1,Tern,1,12,1990-05-01 2,Skua,1,12,2001-07-09 "
    "3,Auk,2,30,1985-01-31 4,Gull,3,8,2010-03-03 5,Shag,1,9.5,1999-12-31",
    "sailor": "sailor_id,name,age 1,Ann,30 2,Bo,41 3,Cy,25 4,Di,52",
    "crew": "boat_id,sailor_id 1,1 1,2 2,1 3,1 3,3",
}
BY_PORT = "FROM boat AS b JOIN port AS p ON b.port_id = p.port_id"
BY_CREW = (
    "FROM sailor AS s JOIN crew AS c ON s.sailor_id = c.sailor_id "
    "JOIN boat AS b ON c.boat_id = b.boat_id"
)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder, database = tmp_path_factory.mktemp("tables"), sqlite3.connect(":memory:")
    for name, text in TABLES.items():
        (folder / f"{name}.csv").write_text(text.replace(" ", "\n"))
        header, *rows = (line.split(",") for line in text.split())
        database.execute(f"CREATE TABLE {name} ({', '.join(f'{c} NUMERIC' for c in header)})")
        database.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * len(header))})", rows)
    return Schema(Graph(folder)), database


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT COUNT(*) FROM boat",
        "SELECT SUM(length) FROM boat WHERE port_id = 1",
        "SELECT COUNT(DISTINCT length) FROM boat",
        "SELECT MAX(age) FROM sailor WHERE name <> 'Di'",
        "SELECT name FROM boat WHERE length BETWEEN 9 AND 12 AND built < '2000-01-01'",
        "SELECT name FROM boat WHERE name LIKE 's%' OR length > 20",
        "SELECT name FROM boat WHERE length > (SELECT AVG(length) FROM boat)",
        "SELECT name FROM boat ORDER BY built DESC LIMIT 2",
        "SELECT name FROM port WHERE NOT port_id IN (SELECT port_id FROM boat)",
        f"SELECT p.country {BY_PORT} ORDER BY b.length DESC LIMIT 1",
        f"SELECT b.name {BY_PORT} WHERE p.country = 'Ireland' OR b.length < 9",
        f"SELECT p.name {BY_PORT} GROUP BY b.port_id ORDER BY COUNT(*) DESC LIMIT 1",
        f"SELECT p.country {BY_PORT} GROUP BY p.country HAVING AVG(b.length) < 11",
        f"SELECT COUNT(*) {BY_CREW}",
        f"SELECT COUNT(*) {BY_CREW} WHERE s.name = 'Ann'",
        f"SELECT s.name {BY_CREW} GROUP BY s.name HAVING COUNT(*) >= 2",
        f"SELECT b.name {BY_CREW} WHERE age = 30 INTERSECT SELECT b.name {BY_CREW} WHERE age < 30",
        f"SELECT name FROM sailor EXCEPT SELECT s.name {BY_CREW}",
        "SELECT COUNT(*) FROM (SELECT name FROM port UNION SELECT country FROM port) AS names",
    ],
)
def test_the_tree_gives_sqlites_answer(both, sql):
    schema, database = both
    result = run(schema.graph, derive(schema, sql))
    terms = [schema.graph.terms[index] for index in result["members"]]
    got = {term.value if term.kind == NUMBER else term.label for term in terms}
    assert (got or {result["number"]}) == {value for (value,) in database.execute(sql)}


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT length * 2 FROM boat", "mul is not a column"),
        ("SELECT name FROM boat WHERE name > 'M'", "text is compared by order"),
        ("SELECT name FROM raft", "there is no table raft"),
        ("SELECT FROM WHERE (", "it is not SQL"),
    ],
)
def test_a_query_with_no_tree_says_why(both, sql, reason):
    with pytest.raises(NoTreeError, match=reason):
        derive(both[0], sql)
