"""The built file, the export, and the routes that describe a graph."""

import csv
import gzip
import io
import os
import random
import resource
import signal
import struct
import zlib

import pytest
from graph_support import SAMPLE, SHOP, facts, graph_command, info, pairs, refusal, store, write
from harness import TINY_MODELS, Server, run_ergo
from samples import without_timing

RELEASED = SAMPLE / "built.ergo"


def sealed(data):
    return data[:12] + struct.pack("<I", zlib.crc32(data[16:])) + data[16:]


def index_version(data):
    return struct.unpack_from("<I", data, 24)[0]


@pytest.fixture(scope="module")
def built_shop(tmp_path_factory):
    path = tmp_path_factory.mktemp("built") / "shop.ergo"
    graph_command("build", SHOP, "--output", path)
    return path


def test_the_released_sample_still_opens():
    assert facts(RELEASED) == facts(SAMPLE)
    assert info(RELEASED)["sizes"] == {"nodes": 7, "triples": 20, "relations": 9, "classes": 3}


def test_derived_sections_change_only_with_their_version(tmp_path):
    """If this fails, raise ERGO_INDEX_VERSION; never replace the sample."""
    old = RELEASED.read_bytes()
    stale = write(tmp_path, {"stale": sealed(old[:24] + bytes(4) + old[28:])}) / "stale"
    graph_command("build", stale, "-o", tmp_path / "new")
    new = (tmp_path / "new").read_bytes()
    assert new == old or index_version(new) > index_version(old)


def test_another_release_may_rename_and_add_derived_sections(tmp_path):
    data = RELEASED.read_bytes().replace(b"by_phrase", b"by_future")
    later = sealed(data[:24] + struct.pack("<I", 10**6) + data[28:])
    assert info(write(tmp_path, {"later": later}) / "later") == info(RELEASED)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-1], "it is cut short"),
        (lambda data: data[:20], "its header is broken"),
        (lambda data: data.replace(b"\r\n", b"\n", 1), "its header is broken"),
        (lambda data: data + b"\0", "bytes after its end"),
        (lambda data: data.replace(b"Skua", b"Skub"), "its checksum is wrong"),
        (lambda data: data[:8] + b"\3" + data[9:], "format version 3"),
        (lambda data: sealed(data.replace(b"Skua", b"Sk\xffa")), 'section "terms"'),
        (gzip.compress, "name it alone, as a file that is not gzipped"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, spoil, message):
    folder = write(tmp_path, {"g.ergo": spoil(RELEASED.read_bytes())})
    assert message in refusal("info", folder / "g.ergo")


def test_build_writes_beside_its_input_and_replaces_only_built_files(tmp_path):
    folder = write(tmp_path / "pets", {"pets.csv": "name,age\nBo,3\n"})
    for _ in range(2):
        assert graph_command("build", f"{folder}/").startswith(f"{tmp_path}/pets.ergo: 3 triples")
    assert "is not a built graph" in refusal("build", folder, "-o", folder / "pets.csv")
    assert (folder / "pets.csv").read_text() == "name,age\nBo,3\n"
    assert "cannot write" in refusal("build", folder, "-o", tmp_path / "no/such.ergo")


def test_a_build_that_runs_out_of_room_leaves_the_old_file(tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    path = write(tmp_path, {"g.ergo": RELEASED.read_bytes()}) / "g.ergo"
    result = run_ergo("graph", "build", SHOP, "-o", path, preexec_fn=limit_files)
    assert result.returncode == 1 and "cannot write" in result.stderr
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == RELEASED.read_bytes()


def test_odd_names_survive_the_export_and_can_be_queried(tmp_path):
    rng = random.Random(5)
    pieces = [*"\"'\\<>{}|^`%#?/:@[]. \t\n\x01\x7fé中😀\ue000\uffff", "\\u0041", "%41", "/../", "a"]
    starts = ["n", "http://e/", "http://", "urn:ergo:id:", "x:", "_:"]
    names = {rng.choice(starts) + "".join(rng.choices(pieces, k=3)) + "z" for _ in range(600)}
    text = io.StringIO()
    csv.writer(text).writerows([["subject", "relation", "object"], *([n, n, "it"] for n in names)])
    table = io.StringIO()
    csv.writer(table).writerows([["id", "text"], *enumerate(sorted(names))])
    folder = write(tmp_path, {"odd.csv": text.getvalue(), "t.csv": table.getvalue()})
    triples = facts(folder)
    assert {s for s, _, o in triples if o == "it" and s != "it"} == names
    assert {o for _, o in pairs(triples, "t.text")} == names
    loaded = store(folder)
    for line in graph_command("export", folder).split("\n")[:-1]:
        assert loaded.query(f"ASK {{ {line} }}"), line


def test_only_equal_values_are_exported_alike(tmp_path):
    dates = ["2001", "2001-05", "2001-05-17", "2001-02-31", "-0044-03-15", "2001-05-17 10:00"]
    dates += [f"2001-05-17T{time}" for time in ("10:00:00Z", "10:00:00+00:00", "24:00:00")]
    dates += ["2001-05-18T00:00:00", "2001-05-18T00:00:00.000"]
    numbers = ["1", "0.1", "-3", "1e15", "1e300", "123456789012345", "0.30000000000000004"]
    rows = "".join(f"{i},{date},{numbers[i % len(numbers)]},x\n" for i, date in enumerate(dates))
    triples = facts(write(tmp_path, {"t.csv": "id,day,mass,note\n" + rows}))
    instants = {"2001-05-17T10:00:00", "2001-05-17T10:00:00Z", "2001-05-18T00:00:00"}
    assert {o for _, o in pairs(triples, "t.day")} == {*dates[:5], *instants}
    assert {o for _, o in pairs(triples, "t.mass")} == set(map(float, numbers))


def test_a_built_graph_is_described_and_answers_as_its_files_do(built_shop):
    flags = ["--graph", f"files={SHOP}", "--graph", built_shop]
    with Server(*TINY_MODELS, *flags) as server:
        server.wait_until_ready()
        summary = server.get("/v1/graphs/shop").json
        assert summary == info(SHOP) | {"name": "shop", "can_infer": False}
        assert {"id": "orders", "label": "order", "members": 10} in summary["classes"]
        listed = server.get("/v1/graphs").json["graphs"]
        assert [graph["name"] for graph in listed] == ["files", "shop"]
        assert listed[1].items() < summary.items()
        for question in [*summary["sample_questions"], "What is the price of the Drift Kayack?"]:
            a, b = (server.ask({"question": question, "graph": name}) for name in ("files", "shop"))
            assert without_timing(a) | {"graph": b["graph"]} == without_timing(b)
        assert b["entities"][0]["label"] == "Drift Kayak"


def test_an_unknown_graph_is_a_404_that_suggests_one(server):
    reply = server.get("/v1/graphs/staf")
    assert reply.status == 404 and "staff" in reply.json["detail"]
    assert server.get("/v1/graphs/staff/more").status == 404
    assert server.post("/v1/graphs/staff", {}).status == 405


def test_a_line_that_is_left_out_is_logged(tmp_path):
    folder = write(tmp_path, {"pets.csv": "Our pets\n\nname,age\nBo,3\nDot,4\n"})
    result = run_ergo("ask", "How old is Bo?", "--graph", folder, *TINY_MODELS[2:])
    assert "warning: pets.csv:1: read as a title" in result.stderr


def mode_of_built(sources, output, umask=0o022):
    result = run_ergo("graph", "build", sources, "--output", output, umask=umask)
    assert result.returncode == 0, result.stderr
    return output.stat().st_mode & 0o777


@pytest.fixture
def open_folder(tmp_path):
    tables = {"a.csv": "id,size\n1,2\n", "b.csv": "id,weight\n1,3\n"}
    folder = write(tmp_path / "data", tables | {"graph.json": {"files": list(tables)}})
    for path in folder, *folder.iterdir():
        path.chmod(0o755 if path.is_dir() else 0o644)
    return folder


@pytest.mark.parametrize(
    ("name", "mode", "umask", "wanted"),
    [
        ("b.csv", 0o644, 0o022, 0o644),
        ("b.csv", 0o644, 0o002, 0o644),
        ("b.csv", 0o644, 0o077, 0o600),
        ("b.csv", 0o600, 0o022, 0o600),
        ("a.csv", 0o440, 0o022, 0o640),
        ("graph.json", 0o600, 0o022, 0o600),
        (".", 0o700, 0o022, 0o600),
        (".", 0o750, 0o022, 0o640),
        ("..", 0o700, 0o022, 0o644),  # That folder shields the built file too.
    ],
)
def test_it_is_no_more_open_than_its_sources(open_folder, tmp_path, name, mode, umask, wanted):
    (open_folder / name).chmod(mode)
    assert mode_of_built(open_folder, tmp_path / "out.ergo", umask) == wanted
    assert mode_of_built(tmp_path / "out.ergo", tmp_path / "again.ergo") == wanted


def test_building_again_does_not_open_it_up(open_folder, tmp_path):
    assert mode_of_built(open_folder, tmp_path / "out.ergo") == 0o644
    (tmp_path / "out.ergo").chmod(0o600)
    assert mode_of_built(open_folder, tmp_path / "out.ergo") == 0o600


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to any group")
def test_it_is_open_to_a_group_only_if_all_its_sources_are(open_folder, tmp_path):
    for name, group, wanted in ("a.csv", 4001, 0o640), ("b.csv", 4002, 0o600):
        os.chown(open_folder / name, -1, group)
        (open_folder / name).chmod(0o640)
        assert mode_of_built(open_folder, output := tmp_path / f"{group}.ergo") == wanted
        assert output.stat().st_gid == 4001
