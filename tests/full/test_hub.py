"""The hub client, against a mock hub and a mock file store on the loopback interface."""

import hashlib
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from engine_support import FIXTURES, Chooser, edit_config
from ergo_train.errors import UserError
from huggingface_hub import try_to_load_from_cache

COMMIT = "c0" * 20
FILES = {path.name: path.read_bytes() for path in (FIXTURES / "roberta").iterdir()}
WEIGHTS = FILES["model.safetensors"]
SHA256 = hashlib.sha256(WEIGHTS).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, headers=(), body=b"", sent=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:sent])

    def do_GET(self):
        self.server.seen.append(self.headers)
        self.answer(self.server)

    def do_HEAD(self):
        self.do_GET()


class Hub(Handler):
    """Small files move within the hub by a relative redirect, and the weights to the store."""

    def answer(self, hub):
        name = self.path.rsplit("/", 1)[1]
        if hub.statuses:
            self.reply(hub.statuses.pop(0))
        elif name == "model.safetensors":
            linked = {"X-Linked-Etag": f'"{hub.sha256}"', "X-Linked-Size": len(WEIGHTS)}
            self.reply(
                302, {"Location": f"{hub.store.url}/w", "X-Repo-Commit": hub.commit, **linked}
            )
        elif self.path.startswith("/org/tiny/resolve/"):
            self.reply(307, {"Location": f"/moved/{name}"})
        else:
            etag = hashlib.sha1(FILES[name]).hexdigest()
            self.reply(200, {"ETag": f'W/"{etag}"', "X-Repo-Commit": hub.commit}, FILES[name])


class Store(Handler):
    def answer(self, store):
        sent = store.cuts.pop(0) if store.cuts else None
        if store.ranges and "Range" in self.headers:
            start, size = int(self.headers["Range"][6:-1]), len(store.body)
            part = {"Content-Range": f"bytes {start}-{size - 1}/{size}"}
            self.reply(206, part, store.body[start:], sent)
        else:
            self.reply(200, {"ETag": '"the store\'s own"'}, store.body, sent)


def serve(handler, **state):
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    vars(server).update(state, seen=[], url=f"http://127.0.0.1:{server.server_port}")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server


@pytest.fixture
def hub(tmp_path, monkeypatch):
    store = serve(Store, body=WEIGHTS, cuts=[], ranges=True)
    hub = serve(Hub, store=store, statuses=[], commit=COMMIT, sha256=SHA256)
    hub.model, hub.root = tmp_path / "model", tmp_path / "home/hub/models--org--tiny"
    shutil.copytree(FIXTURES / "choice", hub.model)
    edit_config(hub.model, lambda config: config["encoder"].update(name="org/tiny"))
    for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_ENDPOINT", f"{hub.url}/")
    monkeypatch.setenv("HF_TOKEN", "made-up")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield hub
    for server in (hub, store):
        server.shutdown()
        server.server_close()


def load(hub):
    with Chooser(hub.model, progress=True):
        assert (hub.root / "blobs" / SHA256).read_bytes() == WEIGHTS


def test_a_download_fills_the_standard_cache_once(hub, capfd):
    load(hub)
    assert "100% of" in capfd.readouterr().err
    for name, content in FILES.items():
        with open(try_to_load_from_cache("org/tiny", name, hub.root.parent), "rb") as file:
            assert file.read() == content
    assert {headers["Authorization"] for headers in hub.seen} == {"Bearer made-up"}
    assert [headers["Authorization"] for headers in hub.store.seen] == [None]

    hub.seen.clear()
    load(hub)
    (hub.root / "refs/main").write_text("d1" * 20)  # Another program saw the branch move.
    load(hub)
    assert hub.seen == []


def test_passing_trouble_is_retried(hub):
    hub.statuses = [503, 429]
    load(hub)


@pytest.mark.parametrize(("ranges", "last"), [(True, "bytes=6000-"), (False, "bytes=5000-")])
def test_a_broken_download_resumes_or_starts_again(hub, ranges, last):
    hub.store.cuts, hub.store.ranges = [1000, 5000], ranges
    load(hub)
    assert [headers["Range"] for headers in hub.store.seen] == [None, "bytes=1000-", last]


def test_a_killed_download_is_swept_away(hub):
    (hub.root / "blobs").mkdir(parents=True)
    (hub.root / "blobs/ergo-abcdef.incomplete").write_text("part")
    load(hub)
    assert len(list((hub.root / "blobs").iterdir())) == len(FILES)


@pytest.mark.parametrize(
    ("of_hub", "of_store", "message"),
    [
        ({}, {"body": WEIGHTS[:-1] + b"x"}, "its SHA-256 is"),
        ({}, {"body": WEIGHTS + b"x"}, "more bytes"),
        ({}, {"body": WEIGHTS[:-1]}, "fewer bytes"),
        ({"sha256": "ab" * 32}, {}, "made for other weights"),
        ({"sha256": "../" + "a" * 61}, {}, "no sound commit and ETag"),
        ({"commit": "../" + "a" * 37}, {}, "no sound commit and ETag"),
        ({"statuses": [401]}, {}, "HTTP 401.*check the encoder's name.*HF_TOKEN"),
    ],
)
def test_a_bad_answer_is_refused_and_not_kept(hub, of_hub, of_store, message):
    vars(hub).update(of_hub)
    vars(hub.store).update(of_store)
    with pytest.raises(UserError, match=message):
        load(hub)
    kept = [path.name for path in hub.root.rglob("*")]
    assert not [name for name in kept if name == SHA256 or name.endswith(("incomplete", "tensors"))]


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_or_silent_hub_gets_one_line(hub, monkeypatch, listening):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listening:
            dead.listen()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{dead.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "0.2" if listening else "1500000000")
        with pytest.raises(UserError, match=r"^cannot download .* needs the network.*ergo pull.*$"):
            load(hub)


def test_offline_sends_nothing(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(UserError, match="HF_HUB_OFFLINE forbids"):
        load(hub)
    assert hub.seen == []
