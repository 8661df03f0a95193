"""`files` in a request, and the cache that keeps their graph."""

import base64
import contextlib
import gzip
import json
import re
import select
import socket
import sqlite3
from pathlib import Path

import pytest
from graph_support import SAMPLE, SHOP, info
from harness import ROOT, Server, wait_for
from samples import ASK

FILES = "/v1/files"
MIB = 1 << 20
PETS = {"name": "pets.csv", "text": "name,age\nPip,3\nRex,7\n"}
ALL_PETS = {"plan": {"version": 1, "steps": [{"op": "scan", "class": "pets"}]}}


def packed(name, data):
    return {"name": name, "base64": base64.b64encode(data).decode()}


def manifest(**settings):
    return {"name": "graph.json", "text": json.dumps(settings)}


def database(script):
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.executescript(script)
        return packed("data.db", db.serialize())


def refusal(server, files, status=422):
    reply = server.post(FILES, {"files": files})
    assert reply.status == status, reply.text
    return reply.json


@pytest.fixture(scope="module")
def small(tiny):
    """A server with the least memory for requests."""
    with Server(*tiny, "--max-request-memory", 128, "--access-log", "all") as server:
        yield server.wait_until_ready()


@pytest.mark.parametrize("folder", [SHOP, SAMPLE, ROOT / "tests/fixtures/graphs"])
def test_files_are_read_as_their_folder_is(server, folder):
    files = [packed(path.name, path.read_bytes()) for path in folder.iterdir()]
    graph = server.answer(FILES, {"files": files})
    assert graph == info(folder) | {"name": graph["name"], "can_infer": False}
    assert server.get(f"/v1/graphs/{graph['name']}").json == graph


def test_text_gzip_sqlite_and_json_load_together(server):
    files = [
        PETS,
        packed("2024/visits.csv.gz", gzip.compress(b"day,fee\n2024-01-02,30\n")),
        database("CREATE TABLE vets(name, town); INSERT INTO vets VALUES ('Ada', 'Oslo')"),
        {"name": "toys.json", "text": '[{"toy": "ball", "price": 2}]'},
    ]
    tables = server.answer(FILES, {"files": files})["tables"]
    assert {it["name"]: it["rows"] for it in tables} == {
        "pets": 2,
        "visits": 1,
        "vets": 1,
        "toys": 1,
    }


def test_the_name_serves_as_a_graph_and_is_shown_nowhere(small):
    first, second = small.ask([{"files": [PETS]} | ALL_PETS] * 2)
    name = first["graph"]["name"]
    assert re.fullmatch("files-[0-9a-f]{32}", name) and name != second["graph"]["name"]
    small.reload()
    again = small.ask({"graph": name} | ALL_PETS)
    assert again["table"]["rows"] == first["table"]["rows"] == [["Pip"], ["Rex"]]
    assert small.ask({"graph": name, "question": "How old is Pip?"})["graph"] == first["graph"]
    assert small.ask({"question": "Who works in Sales?"})["graph"]["name"] == "staff"

    near = name[:-1] + ("0" if name[-1] != "0" else "1")
    lost = small.post(ASK, {"graph": near} | ALL_PETS)
    assert lost.json["code"] == "unknown_graph" and "send its files again" in lost.text
    assert small.get(f"/v1/graphs/{name}").status == 200
    shown = [small.get(path).text for path in ("/v1/graphs", "/v1/info", "/metrics")]
    shown += [small.get(f"/v1/graphs/{near}").text, small.post(ASK, {"graph": "f"} | ALL_PETS).text]
    assert not re.search(f"{name[6:20]}|pets", "".join([*shown, lost.text, small.log]))


@pytest.mark.parametrize(
    ("files", "pointer", "words"),
    [
        ([], "/files", "send 1 to 256"),
        ([PETS] * 257, "/files", "send 1 to 256"),
        (["pets.csv"], "/files/0", "must be an object"),
        ([{"name": "a.csv"}], "/files/0/text", "text is missing"),
        ([{"text": "a"}], "/files/0/name", "name is missing"),
        ([PETS | {"path": "a"}], "/files/0/path", "no field"),
        ([PETS | {"base64": ""}], "/files/0", "both given"),
        ([{"name": "a.csv", "base64": "YQ"}], "/files/0/base64", "not in base64"),
        ([{"name": "a.csv", "base64": "a,b="}], "/files/0/base64", "not in base64"),
        ([PETS | {"name": "x" * 256}], "/files/0/name", "limit is 255"),
        *(
            ([PETS | {"name": name}], "/files/0/name", "no file's name")
            for name in ("", "/a.csv", "../a.csv", "./a.csv", "a//b.csv", "a/", "a\n.csv")
        ),
        ([PETS, PETS], "/files/1/name", "cannot be in one folder"),
        ([PETS | {"name": "pets.csv/a.csv"}, PETS], "/files/1/name", "cannot be in one folder"),
        ([{"name": "a.csv", "text": 'a,b\n1,"2\n'}], "/files", "a.csv:2"),
        ([PETS | {"name": "pets.txt"}], "/files", "rename the files"),
        ([PETS | {"text": ""}], "/files", "what was sent holds no"),
        ([packed("a.xlsx", b"PK\3\4 and no more")], "/files", "damaged workbook"),
        ([packed("a.csv.gz", gzip.compress(b"a,b\n1,2\n" * 99)[:-12])], "/files", "a.csv.gz"),
    ],
)
def test_bad_files_are_refused_by_name(server, files, pointer, words):
    problem = refusal(server, files)
    assert problem["pointer"] == pointer and words in problem["detail"]


@pytest.mark.parametrize(
    ("more", "code"),
    [
        ({"graph": "staff"}, "invalid_value"),
        ({"triples": [["a", "b", "c"]]}, "invalid_value"),
        ({"infer": True}, "no_embeddings"),
    ],
)
def test_files_stand_alone(server, more, code):
    assert server.post(ASK, {"files": [PETS]} | ALL_PETS | more).json["code"] == code


def test_a_manifest_names_only_its_own_requests_files(start_server, tiny, tmp_path):
    (tmp_path / "wages.csv").write_text("name,wage\nAda,5200\n")
    server = start_server(*tiny, cwd=tmp_path)
    server.answer(FILES, {"files": [PETS | {"name": "wages.csv"}]})
    for path in "wages.csv", f"{tmp_path}/wages.csv", f"../{tmp_path.name}", str(tmp_path), "-":
        problem = refusal(server, [PETS, manifest(files=["pets.csv", path])])
        assert "among those given" in problem["detail"]
    graph = server.answer(FILES, {"files": [PETS, manifest(files=["."], labels={"pets.age": "x"})]})
    assert [it["label"] for it in graph["relations"]] == ["name", "x"]


def test_a_manifest_reaches_no_database(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        uri = f"postgresql://127.0.0.1:{listener.getsockname()[1]}/shop?connect_timeout=2"
        for settings in {"database": uri}, {"database": uri, "files": ["."]}, {"files": [uri]}:
            refusal(server, [PETS, manifest(format_version=1, **settings)])
        assert not select.select([listener], [], [], 0)[0]


def test_a_view_that_sorts_much_writes_no_file_and_is_held_to_the_budget(
    start_server, tiny, tmp_path
):
    server = start_server(*tiny, "--max-request-memory", 128, env={"SQLITE_TMPDIR": tmp_path})
    untouched = tmp_path.stat().st_mtime_ns
    view = """CREATE TABLE t(a); INSERT INTO t VALUES (1);
        CREATE VIEW v AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 3000)
        SELECT count(*) AS n FROM (SELECT DISTINCT i || printf('%.60000c', 'x') FROM n)"""
    assert "bytes of memory" in refusal(server, [database(view)])["detail"]
    assert tmp_path.stat().st_mtime_ns == untouched
    opened = [path.readlink() for path in Path(f"/proc/{server.process.pid}/fd").iterdir()]
    assert not any("memfd" in str(path) for path in opened)


def test_only_a_body_with_files_may_pass_four_mebibytes(server, small):
    def padded(body, size):
        return json.dumps(body).encode().ljust(size)

    assert server.post(ASK, padded([{"files": [PETS]} | ALL_PETS], 4 * MIB + 1)).status == 200
    assert server.post(ASK, padded(ALL_PETS, 4 * MIB + 1)).status == 413
    for it, limit in (server, 32 * MIB), (small, 16 * MIB):
        assert it.get("/v1/info").json["limits"]["max_files_body_bytes"] == limit
        assert it.post(FILES, None, headers={"Content-Length": str(limit + 1)}).status == 413
    assert small.post(FILES, padded({"files": [PETS]}, 16 * MIB)).status == 200


@pytest.mark.parametrize(
    ("name", "start", "piece", "end"),
    [
        ("rows.json", b'[{"a": [', b"{}," * (MIB // 3), b"{}]}]"),
        ("graph.json", b'{"files": ["', b"aaaaaaaaaa" * (MIB // 2), b'"]}'),
    ],
    ids=["many values", "one long string"],
)
def test_json_that_unpacks_past_the_budget_is_refused(small, name, start, piece, end):
    data = gzip.compress(start) + gzip.compress(piece) * 6 + gzip.compress(end)
    assert "bytes of memory" in refusal(small, [packed(name, data)])["detail"]
    wait_for(lambda: small.metrics()["ergo_request_memory_bytes"] == 0)


def test_what_is_read_is_bounded_though_it_takes_no_memory(server):
    files = [{"name": "a.ttl", "text": "# nothing"}, manifest(files=["a.ttl"] * 9000)]
    assert "limit of 512 MiB" in refusal(server, files)["detail"]


def test_the_cache_is_bounded(small):
    text = "name,note\n" + "".join(f"Pet {i},{str(i) * 100_000}\n" for i in range(10))
    files = [packed("pets.csv.gz", gzip.compress(text.encode()))]
    names = [small.answer(FILES, {"files": files})["name"]]
    size = small.metrics()["ergo_file_cache_bytes"]
    names += [small.answer(FILES, {"files": files})["name"]]
    size = small.metrics()["ergo_file_cache_bytes"] - size
    names += [small.answer(FILES, {"files": files})["name"] for _ in range(int(64 * MIB / size))]
    assert 48 * MIB < small.metrics()["ergo_file_cache_bytes"] <= 64 * MIB
    statuses = [small.post(ASK, {"graph": name} | ALL_PETS).status for name in names]
    assert (statuses[0], statuses[-1]) == (422, 200)
