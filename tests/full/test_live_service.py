"""A live database that is slow, down or changed; and its password."""

import json
from urllib.parse import quote

import pytest
from harness import ROOT, TINY_MODELS, run_ergo, wait_for
from postgres import PASSWORD

PATH = "/v1/complex-question"
PETS = """
CREATE TABLE pets (id int, name text, age int);
INSERT INTO pets VALUES (1, 'Rex', 3), (2, 'Tom', 4);
CREATE VIEW settings AS SELECT current_setting('transaction_read_only') AS reading,
  current_setting('statement_timeout') AS patience;
"""
FILES = ["--graph", f"files={ROOT}/examples/shop"]
ERGOS = "FROM pg_stat_activity WHERE application_name = 'ergo' AND datname = current_database()"


def scan(graph="db", table="pets", *more):
    steps = [{"op": "scan", "class": table}, *more]
    return {"graph": graph, "plan": {"version": 1, "steps": steps}}


def column(table, name):
    return scan(
        "db", table, {"op": "project", "columns": [{"value": {"path": [f"{table}.{name}"]}}]}
    )


@pytest.fixture
def database(cluster, request):
    name = f"pets_{abs(hash(request.node.name))}"
    cluster.create(name, PETS)
    return name


@pytest.fixture
def serve(cluster, database, start_server):
    flags = [*TINY_MODELS, *FILES, "--graph", f"db={cluster.uri(database)}"]
    return lambda *more: start_server(*flags, *more)


def waiting(sql):
    sql("SELECT pg_stat_clear_snapshot()")
    return sql(f"SELECT count(*) {ERGOS} AND wait_event_type = 'Lock'")[0][0]


def test_statements_are_read_only_and_end_by_the_deadline(serve, cluster, database):
    server = serve("--request-timeout", "50")
    assert server.ask(column("settings", "reading"))["table"]["rows"] == [["on"]]
    patience = server.ask(column("settings", "patience"))["table"]["rows"][0][0]
    assert patience == "50s" or 1000 < int(patience.removesuffix("ms")) < 50000
    with cluster.owner(database) as sql:
        sql(f"ALTER DATABASE {database} SET statement_timeout = '9s'")
    assert serve().ask(column("settings", "patience"))["table"]["rows"] == [["9s"]]


def test_a_slow_database_gets_a_504(serve, cluster, database):
    server = serve("--request-timeout", "1")
    with cluster.owner(database) as sql:
        sql("BEGIN; LOCK pets")
        reply = server.post(PATH, scan())
        assert (reply.status, reply.json["code"]) == (504, "deadline_exceeded")
        wait_for(lambda: not waiting(sql))
    assert server.ask(scan())["total_answers"] == 2


def test_it_holds_up_no_other_graph_and_clients_that_leave_cancel(serve, cluster, database):
    server = serve("--max-queue", "40")
    clients = [server.connect() for _ in range(40)]
    with cluster.owner(database) as sql:
        sql("BEGIN; LOCK pets")
        for client in clients:
            client.send("POST", PATH, scan())
        wait_for(lambda: waiting(sql) == 8)
        assert server.ask(scan("files", "orders"))["status"] == "answered"
        assert sql(f"SELECT count(*) {ERGOS}") == [[8]]
        for client in clients:
            client.http.close()
        wait_for(lambda: not waiting(sql))
    assert server.ask(scan())["total_answers"] == 2


def test_a_database_that_is_down_gets_a_503_and_heals(serve, cluster):
    server = serve()
    assert server.ask(scan())["total_answers"] == 2
    cluster.stop()
    try:
        reply = server.post(PATH, scan())
        assert (reply.status, reply.json["code"]) == (503, "database_unavailable")
        assert server.ask(scan("files", "orders"))["status"] == "answered"
        assert server.get("/health/ready").status == 200
        assert "the reload failed" in server.reload()
    finally:
        cluster.start()
    assert server.ask(scan())["total_answers"] == 2
    cluster.stop()
    cluster.start()
    assert server.ask(scan())["total_answers"] == 2  # On a connection that has died meanwhile.
    assert "s3cr3t" not in server.log + reply.text + server.get("/metrics").text


def test_sighup_reads_the_catalogue_again(serve, cluster, database):
    server = serve()
    with cluster.owner(database) as sql:
        sql("ALTER TABLE pets RENAME age TO years")
    reply = server.post(PATH, column("pets", "age"))
    assert (reply.status, "SIGHUP" in reply.json["detail"]) == (503, True)
    assert "reloaded" in server.reload()
    assert server.ask(column("pets", "years"))["table"]["rows"] == [[3], [4]]


def test_a_guessed_key_that_ceases_to_be_one_gives_no_answer(serve, cluster, database):
    server = serve()
    with cluster.owner(database) as sql:
        sql("INSERT INTO pets VALUES (2, 'Kit', 5)")
    assert server.post(PATH, scan()).status == 503
    assert "reloaded" in server.reload()
    assert server.ask(scan())["total_answers"] == 3


def test_a_request_cannot_name_a_database(serve, cluster, database):
    manifest = {"name": "graph.json", "text": json.dumps({"database": cluster.uri(database)})}
    reply = serve().post(PATH, {"files": [manifest], "plan": scan()["plan"]})
    assert (reply.status, "names a database" in reply.text) == (422, True)


def test_the_password_may_come_from_the_environment_or_a_file(cluster, database, tmp_path):
    uri, file = cluster.uri(database, "reader"), tmp_path / ".pgpass"
    assert run_ergo("graph", "info", uri, env={"HOME": tmp_path}).returncode == 1
    assert run_ergo("graph", "info", uri, env={"PGPASSWORD": PASSWORD}).returncode == 0
    file.write_text(f"*:*:*:reader:{PASSWORD}\n")
    file.chmod(0o600)
    assert run_ergo("graph", "info", uri, env={"HOME": tmp_path}).returncode == 0


@pytest.mark.parametrize(
    "graph",
    [
        "postgresql://reader:wrong-s3cr3t@{place}",
        "postgresql://reader@{place}?password=wrong-s3cr3t",
        "postgresql://reader:s3cr3t/s3cr3t@{place}",
        "postgresql://reader:s3cr3t@s3cr3t@{place}",
        "postgresql://reader:s3cr3t%zz@{place}",
        "postgresql://reader:{password}@{place}?colour=red",
        "postgre://reader:{password}@{place}",
        "a b=postgresql://reader:{password}@{place}",
        "a.csv,postgresql://reader:{password}@{place}",
    ],
)
def test_no_error_shows_a_password(cluster, graph):
    graph = graph.format(place=f"127.0.0.1:{cluster.port}/postgres", password=quote(PASSWORD, ""))
    result = run_ergo("serve", "--port", 0, *TINY_MODELS, "--graph", graph)
    assert result.returncode == 1
    assert "s3cr3t" not in result.stdout + result.stderr
