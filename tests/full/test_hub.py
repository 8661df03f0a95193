"""The hub client, against a mock hub and a mock file store on the loopback interface."""

import contextlib
import hashlib
import json
import os
import shlex
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from engine_support import FIXTURES, ROOT, Chooser, edit_config
from ergo_train.encoder import Base
from ergo_train.errors import UserError
from harness import ERGO, POLICY, environment, run_ergo, wait_for
from huggingface_hub import constants, try_to_load_from_cache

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
        hub.paths.append(self.path)
        if hub.statuses:
            self.trouble(hub.statuses.pop(0), hub.advice)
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

    def trouble(self, status, headers):
        if status == "silence":
            self.rfile.read()  # Until the client gives up.
        elif status != "hang up":
            self.reply(status, headers)


class Mirror(Handler):
    def answer(self, mirror):
        self.reply(308, {"Location": mirror.hub.url + self.path})


class Store(Handler):
    def answer(self, store):
        sent = store.cuts.pop(0) if store.cuts else None
        if store.statuses:
            self.reply(store.statuses.pop(0), {"Location": self.path}, b"This is no model.")
        elif store.gate:
            self.reply(200, {}, store.body, 50000)
            store.gate.wait(600)
            with contextlib.suppress(ConnectionError):
                self.wfile.write(store.body[50000:])
        elif store.ranges and "Range" in self.headers:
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
    store = serve(Store, body=WEIGHTS, cuts=[], ranges=True, statuses=[], gate=None)
    hub = serve(Hub, store=store, statuses=[], advice={}, paths=[], commit=COMMIT, sha256=SHA256)
    hub.model, hub.root = tmp_path / "model", tmp_path / "home/hub/models--org--tiny"
    shutil.copytree(FIXTURES / "choice", hub.model)
    edit_config(hub.model, lambda config: config["encoder"].update(name="org/tiny"))
    for name in (
        "HF_HUB_CACHE",
        "HF_HUB_OFFLINE",
        "HF_TOKEN_PATH",
        "HF_HUB_DISABLE_IMPLICIT_TOKEN",
    ):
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
    hub.statuses, hub.store.statuses = [503, 429], [429, 302]
    load(hub)


@pytest.mark.parametrize("trouble", ["hang up", "silence"])
def test_a_dropped_head_request_is_sent_again(hub, monkeypatch, trouble):
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "2")
    hub.statuses = [trouble]
    load(hub)


@pytest.mark.parametrize(
    "advice", [{"Retry-After": 1}, {"ratelimit": '"api";r=9;t=200, "resolvers";r=0;t=1'}]
)
def test_a_429_is_given_the_time_that_it_asks_for(hub, capfd, advice):
    hub.statuses, hub.advice = [429], advice
    start = time.monotonic()
    load(hub)
    assert time.monotonic() - start >= 1
    assert "trying again in 1 s" in capfd.readouterr().err


def test_a_mirror_may_send_every_request_on_to_another_hub(hub, monkeypatch):
    with serve(Mirror, hub=hub) as mirror:
        monkeypatch.setenv("HF_ENDPOINT", mirror.url)
        try:
            load(hub)
        finally:
            mirror.shutdown()
    assert {headers["Authorization"] for headers in mirror.seen} == {"Bearer made-up"}
    assert {headers["Authorization"] for headers in hub.seen + hub.store.seen} == {None}


@pytest.mark.parametrize(
    ("settings", "statuses", "sent"),
    [
        ({}, [], {"Bearer saved"}),
        ({"HF_TOKEN": "set"}, [], {"Bearer set"}),
        ({"HF_TOKEN_PATH": "~/other"}, [], {"Bearer elsewhere"}),
        ({"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}, [], {None}),
        ({}, [401], {"Bearer saved", None}),  # It has expired, and the model is public.
    ],
)
def test_a_saved_token_is_used(hub, tmp_path, monkeypatch, settings, statuses, sent):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/token").write_text("saved\r\n")
    (tmp_path / "other").write_text("elsewhere")
    for name, value in {"HF_TOKEN": "", "HOME": str(tmp_path), **settings}.items():
        monkeypatch.setenv(name, value)
    hub.statuses = statuses
    load(hub)
    assert {headers["Authorization"] for headers in hub.seen} == sent


def test_weights_in_the_shared_store_of_huggingface_hub_are_found(hub, monkeypatch):
    """There a file is named by its Xet hash, which looks like a SHA-256 and is not one."""
    load(hub)
    shutil.rmtree(hub.root / "verified", ignore_errors=True)
    blob, shared = hub.root / "blobs" / SHA256, hub.root.parent / "blobs/ab" / ("ab" * 32)
    shared.parent.mkdir(parents=True)
    blob.rename(shared)
    blob.symlink_to(os.path.relpath(shared, blob.parent))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    load(hub)


def pin(hub):
    described = Base("org/tiny", FIXTURES / "roberta", COMMIT).describe()
    edit_config(hub.model, lambda config: config.update(encoder=described))


def damage(hub, name):
    """Change a byte, and keep the file's size and its time of modification."""
    path = hub.root / "snapshots" / COMMIT / name
    before = path.stat()
    time.sleep(0.02)  # A file's times come from a coarse clock.
    with path.open("r+b") as file:
        file.seek(-4, os.SEEK_END)
        file.write(b"\t")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.read_bytes() != FILES[name]
    return path


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_never_served_and_is_fetched_again(hub, tmp_path, capfd, name):
    pin(hub)
    load(hub)
    assert not [path for path in hub.paths if "/main/" in path]
    path = damage(hub, name)
    (tmp_path / "question.json").write_text('{"question": "Which?", "options": ["a", "b"]}')
    result = run_ergo("choose", "--offline", "--model", hub.model, tmp_path / "question.json")
    assert result.returncode == 1 and f"{name} is damaged" in result.stderr
    load(hub)
    assert path.read_bytes() == FILES[name]
    assert "downloading it again" in capfd.readouterr().err


def test_unchanged_weights_are_hashed_again_only_by_pull(hub):
    load(hub)
    path = damage(hub, "model.safetensors")
    (hub.root / "verified" / COMMIT).touch()  # Now it is as if the disk had decayed.
    with Chooser(hub.model):
        assert path.read_bytes() != WEIGHTS
    assert run_ergo(*pull(hub)[1:]).returncode == 0
    assert path.read_bytes() == WEIGHTS


def test_another_tokenizer_is_refused(hub):
    edit_config(hub.model, lambda config: config["encoder"].update(tokenizer_sha256="ab" * 32))
    with pytest.raises(UserError, match=r"tokenizer.json .*its SHA-256 is .*encoder.revision"):
        load(hub)
    edit_config(hub.model, lambda config: config["encoder"].update(name=str(FIXTURES / "roberta")))
    with pytest.raises(UserError, match=r"tokenizer\.json has SHA-256"):
        load(hub)


def test_training_writes_the_commit_that_it_used(hub, monkeypatch):
    load(hub)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(hub.root.parent))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    described = Base.find("org/tiny").describe()
    assert described["revision"] == COMMIT
    assert described["tokenizer_sha256"] == hashlib.sha256(FILES["tokenizer.json"]).hexdigest()


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("models/*/config.json")), ids=lambda p: p.parent.name
)
def test_a_shipped_model_pins_its_encoder(path):
    encoder = json.loads(path.read_text())["encoder"]
    digits = {"revision": 40, "sha256": 64, "tokenizer_sha256": 64, "config_sha256": 64}
    assert {key: len(encoder.get(key, "")) for key in digits} == digits


def test_the_client_compiles_against_libcurl_7_81(tmp_path):
    """Ubuntu 22.04's. The installed header stands in for it, less what has been added since."""
    (tmp_path / "curl").mkdir()
    (tmp_path / "curl/curl.h").write_text(
        "#include_next <curl/curl.h>\n"
        "#undef LIBCURL_VERSION_NUM\n"
        "#define LIBCURL_VERSION_NUM 0x075100\n"
        "#pragma GCC poison curl_easy_header curl_easy_nextheader CURLOPT_PROTOCOLS_STR"
        " CURLOPT_REDIR_PROTOCOLS_STR CURLOPT_QUICK_EXIT CURLOPT_CA_CACHE_TIMEOUT\n"
    )
    flags = ["-fsyntax-only", "-D_GNU_SOURCE", "-I", tmp_path, "-I", ROOT]
    subprocess.run(["cc", *flags, ROOT / "core/nn/http.c"], check=True)


@pytest.mark.parametrize(("ranges", "last"), [(True, "bytes=6000-"), (False, "bytes=5000-")])
def test_a_broken_download_resumes_or_starts_again(hub, ranges, last):
    hub.store.cuts, hub.store.ranges = [1000, 5000], ranges
    load(hub)
    assert [headers["Range"] for headers in hub.store.seen] == [None, "bytes=1000-", last]


@pytest.mark.parametrize(
    ("of_hub", "of_store", "message"),
    [
        ({}, {"body": WEIGHTS[:-1] + b"x"}, "its SHA-256 is"),
        ({}, {"body": WEIGHTS + b"x"}, "more bytes"),
        ({}, {"body": WEIGHTS[:-1]}, "fewer bytes"),
        ({"sha256": "ab" * 32}, {}, "made for another model.safetensors"),
        ({"sha256": "../" + "a" * 61}, {}, "no sound commit and ETag"),
        ({"commit": "../" + "a" * 37}, {}, "no sound commit and ETag"),
        ({"statuses": [429] * 5}, {}, "HTTP 429.*try again later"),
        ({"statuses": [307] * 11, "advice": {"Location": "/again"}}, {}, "HTTP 307"),
        ({}, {"statuses": [302] * 11}, "redirects"),
        ({}, {"statuses": [403]}, "HTTP 403"),
        ({}, {"cuts": [1000, 0, 0, 0, 0]}, "bytes (remaining|missing)"),
        ({"statuses": [401]}, {}, "HTTP 401.*check the encoder's name.*HF_TOKEN"),
    ],
)
def test_a_bad_answer_is_refused_and_not_kept(hub, of_hub, of_store, message):
    vars(hub).update(of_hub)
    vars(hub.store).update(of_store)
    with pytest.raises(UserError, match=message):
        load(hub)
    assert set(cached(hub.root)) <= set(FILES.values()) - {WEIGHTS}


def cached(root):
    """The content of each blob and draft, and of what each snapshot's link leads to."""
    paths = [*root.glob("blobs/*"), *root.glob("snapshots/*/*")]
    return [path.read_bytes() for path in paths]


def pull(hub):
    return [ERGO, "pull", "--model", hub.model, "--policy", POLICY]


@contextlib.contextmanager
def pulling(hub, count):
    """`count` programs, each in the middle of the weights. They go on once the block is left."""
    gate = hub.store.gate = threading.Event()
    with contextlib.ExitStack() as stack:
        processes = []
        for started in range(1, count + 1):
            processes.append(stack.enter_context(subprocess.Popen(pull(hub), env=environment())))
            stack.callback(gate.set)
            wait_for(lambda started=started: len(hub.store.seen) == started)
            wait_for(lambda started=started: sum(map(bool, drafts(hub))) == started)
        yield processes
    hub.store.gate = None


def drafts(hub):
    return [path.stat().st_size for path in hub.root.glob("blobs/*.incomplete")]


def test_two_programs_fill_one_cache_at_once(hub):
    with pulling(hub, 2) as processes:
        pass
    assert [process.returncode for process in processes] == [0, 0]
    assert sorted(cached(hub.root)) == sorted([*FILES.values()] * 2)


def test_a_killed_download_is_never_used_and_is_swept_away(hub):
    with pulling(hub, 1) as (process,):
        process.kill()
    assert drafts(hub)
    assert run_ergo(*pull(hub)[1:], "--offline").returncode == 1
    load(hub)
    assert sorted(cached(hub.root)) == sorted([*FILES.values()] * 2)


@pytest.mark.parametrize("kibibytes", [8, 64])
def test_a_full_disk_is_named_and_keeps_nothing_damaged(hub, tmp_path, kibibytes):
    """The disk is a small tmpfs in a private namespace, and what it holds is copied out."""
    disk, private = tmp_path / "disk", ["unshare", "--map-root-user", "--mount"]
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={kibibytes}k", "none", disk]
    if subprocess.run([*private, *mount], capture_output=True).returncode:
        pytest.skip("this system does not let a test mount a small disk of its own")
    script = f'{shlex.join(map(str, mount))} && "$@"; code=$?; cp -a "$HF_HOME" "$HOME"; exit $code'
    env = {"HF_HOME": disk, "HOME": os.environ["HF_HOME"]}
    result = run_ergo(
        *private[1:], "sh", "-c", script, "sh", *pull(hub), program=private[0], env=env
    )
    assert result.returncode == 1
    assert "No space left on device" in result.stderr.splitlines()[-1]
    assert FILES["config.json"] in cached(hub.root)
    assert set(cached(hub.root)) <= set(FILES.values()) - {WEIGHTS}
    load(hub)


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
