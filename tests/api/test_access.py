"""Who may read the graphs. Every request goes to the test's own server, whatever it names."""

import http.client
import json

import pytest
from harness import TINY_MODELS, Server
from samples import ASK, PETS_QUESTION

EVERYWHERE = ["--host", "0.0.0.0"]
KEY = {"ERGO_API_KEY": "sesame"}


def status(server, host, **headers):
    return server.get("/v1/graphs", headers={"Host": host, **headers}).status


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST.:80", "app.localhost", "127.0.0.1:1", "127.8.9.1", "[::1]:80"]
)
def test_a_loopback_name_is_served(server, host):
    assert status(server, host) == 200


@pytest.mark.parametrize(
    "host",
    [
        *("page.example", "page.example:8080", "localhost.example", "127.0.0.1.example"),
        *("notlocalhost", "localhost@page.example", "localhost:80.example", "192.0.2.1", "[::2]"),
        *("[::1", ".", "a" * 300 + ".example", "caf\xe9"),
    ],
)
def test_no_other_name_is(server, host):
    assert status(server, host) == 421
    reply = server.post(ASK, PETS_QUESTION, headers={"Host": host})
    assert reply.json["code"] == "unknown_host" and "--allow-host" in reply.json["detail"]


@pytest.mark.parametrize(
    ("flags", "env", "statuses"),
    [
        (["--allow-host", "Ergo.Example"], {}, [200, 200, 421, 421]),
        (["--allow-host", "*"], {}, [200, 200, 200, 200]),
        ([], KEY, [200, 200, 200, 200]),
        ([], KEY | {"ERGO_ALLOW_HOST": "a.example;ergo.example:80"}, [200, 200, 421, 421]),
        ([*EVERYWHERE, "--public"], {}, [200, 200, 200, 200]),
        ([*EVERYWHERE, "--public", "--allow-host", "ergo.example"], {}, [200, 200, 421, 200]),
    ],
)
def test_settings_add_names(start_server, tiny, flags, env, statuses):
    server = start_server(*tiny, *flags, env=env)
    hosts = ["localhost", "ergo.example:443", "page.example", "192.0.2.1"]
    assert [status(server, host, Authorization="Bearer sesame") for host in hosts] == statuses


@pytest.mark.parametrize(
    ("target", "host", "wanted"),
    [
        ("http://localhost:8080/v1/graphs/staff?a=b", "page.example", (200, "staff")),
        ("HTTP://127.0.0.1", "localhost", (200, "ergo")),
        ("http://localhost/nothing", "localhost", (404, None)),
        ("http://page.example/v1/graphs/staff", "localhost", (421, None)),
    ],
)
def test_a_target_in_absolute_form_names_its_own_host(server, target, host, wanted):
    connection = http.client.HTTPConnection(server.host, server.port)
    connection.request("GET", target, headers={"Host": host})
    reply = connection.getresponse()
    assert (reply.status, json.load(reply).get("name")) == wanted
    connection.close()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (EVERYWHERE, 'read the graph "staff"; set a key'),
        (["--graph", "films", *EVERYWHERE, "--public-metrics"], "--public"),
        (["--allow-host", "https://ergo.example"], "is not a host name"),
    ],
)
def test_it_does_not_start(tiny, flags, said):
    with Server(*flags, *tiny) as server:
        assert server.process.wait(20) == server.wait() == 1
        assert said in server.log


@pytest.mark.parametrize("flags", [[], ["--graph", "films"]])
def test_the_examples_need_no_key(start_server, flags):
    assert start_server(*TINY_MODELS, *EVERYWHERE, *flags).get("/v1/graphs/films").status == 200


def test_the_metrics_alone_can_go_without_the_key(start_server, tiny):
    server = start_server(*tiny, *EVERYWHERE, "--public-metrics", env=KEY)
    assert server.metrics()["ergo_ready"] == 1
    assert [server.get(path).status for path in ("/v1/info", "/v1/graphs")] == [401, 401]
