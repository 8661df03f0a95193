import re

import contract
import openapi_spec_validator
import pytest
from harness import run_ergo
from samples import ANALYZE, ASK, CHOOSE, QUESTION

TEXT = {"text": "It rains."}


def test_the_contract_is_valid_and_is_the_one_served(server):
    openapi_spec_validator.validate(contract.DOCUMENT)
    assert server.get("/openapi.yaml").text == contract.PATH.read_text(encoding="utf-8")
    assert server.get("/openapi.json").json == contract.DOCUMENT


def test_the_index_and_the_contract_list_the_same_routes(server):
    served = {(it["method"].lower(), it["path"]) for it in server.get("/").json["routes"]}
    paths = contract.DOCUMENT["paths"]
    assert served == {(method, path) for path in paths for method in paths[path]}


@pytest.mark.parametrize("path", [CHOOSE, ASK, ANALYZE, "/v1/files"])
def test_the_contracts_examples_are_answered(server, path):
    media = contract.DOCUMENT["paths"][path]["post"]["requestBody"]["content"]["application/json"]
    contract.check_value(media["example"], media["schema"])
    assert server.post(path, media["example"]).status == 200


@pytest.mark.parametrize(
    ("path", "schema"),
    [(CHOOSE, "ChoiceRequest"), (ASK, "AskRequest"), (ANALYZE, "AnalyzeRequest")],
)
def test_the_server_and_the_contract_know_the_same_fields(server, path, schema):
    detail = server.post(path, {"zzzzzzzz": 1}).json["detail"]
    known = {*detail.partition("one of: ")[2].split(", "), "label", "kind", "hints"}
    assert known == set(contract.DOCUMENT["components"]["schemas"][schema]["properties"])


def test_the_checker_rejects_a_member_that_the_contract_omits():
    with pytest.raises(AssertionError, match="uptime"):
        contract.check_value(
            {"status": "live", "uptime": 1}, {"$ref": "#/components/schemas/Health"}
        )


def test_info(server):
    info = server.get("/v1/info").json
    assert run_ergo("--version").stdout == f"ergo {info['version']}\n"
    assert info["version"] == contract.DOCUMENT["info"]["version"]
    assert [(model["kind"], model["licence"]) for model in info["models"]] == [
        ("choice", "MIT"),
        ("policy", "MIT"),
    ]
    assert (info["device"], info["threads"]) == ("cpu", 2)
    assert info["limits"]["max_choice_tokens"] == 512


def test_health(server):
    paths = ["/health/live", "/health/ready", "/health", "/health?probe=1"]
    assert [server.get(path).json["status"] for path in paths] == ["live", *["ready"] * 3]
    head = server.request("HEAD", "/health")
    assert (head.status, head.text) == (200, "")


def test_an_unknown_route_gets_the_nearest(server):
    assert 'did you mean "/v1/analyze"' in server.post("/v1/analyse", TEXT).json["detail"]
    assert server.get("/health%00x").status == 404


def test_a_wrong_method_gets_the_right_one(server):
    assert server.get(CHOOSE).headers["Allow"] == "POST"
    assert server.post("/health", TEXT).headers["Allow"] == "GET, HEAD"


def test_any_content_type_and_a_byte_order_mark_are_accepted(server):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = server.post(ANALYZE, b'\xef\xbb\xbf{"text": "It rains."}', headers=headers)
    assert reply.json == server.answer(ANALYZE, TEXT)


def test_a_connection_outlives_answers_and_refusals(server):
    with server.connect() as connection:
        assert connection.request("GET", "/health").status == 200
        socket = connection.http.sock
        for path, body, status in [(CHOOSE, QUESTION, 200), ("/no", TEXT, 404), (ASK, {}, 422)]:
            assert connection.request("POST", path, body).status == status
            assert connection.http.sock is socket


def test_metrics_count_by_route_and_status(start_server, tiny):
    server = start_server(*tiny)
    tokens = server.choose(QUESTION)["usage"]["tokens"]
    server.post(CHOOSE, {})
    server.get('/made"up')
    metrics = server.metrics()
    assert all(re.fullmatch(r'ergo_\w+(\{(\w+="[^"]*",?)+\})?', name) for name in metrics)
    for route, status in (CHOOSE, 200), (CHOOSE, 422), ("other", 404):
        assert metrics[f'ergo_requests_total{{route="{route}",status="{status}"}}'] == 1
    assert metrics['ergo_batch_size_bucket{queue="model:choice",le="1"}'] == 1
    assert metrics['ergo_batch_tokens_bucket{queue="model:choice",le="1"}'] == 0
    assert metrics['ergo_batch_tokens_sum{queue="model:choice"}'] >= tokens
    assert metrics['ergo_queue_depth{queue="model:choice"}'] == 0
    assert metrics["ergo_ready"] == 1
    assert metrics["ergo_resident_memory_bytes"] > 1 << 20


def test_keys(start_server, tiny, tmp_path):
    (tmp_path / "keys").write_bytes(b"# staff\r\n\r\n  from-file \r\n")
    server = start_server(
        *tiny, "--api-key-file", tmp_path / "keys", env={"ERGO_API_KEY": "first;second"}
    )

    def status(authorization):
        return server.post(ANALYZE, TEXT, headers={"Authorization": authorization}).status

    for right in "Bearer from-file", "Bearer first", "bearer second":
        assert status(right) == 200
    for wrong in "Bearer firs", "Bearer first;second", "Bearer # staff", "Bearer ", "first":
        assert status(wrong) == 401
    for path in "/v1/info", "/v1/graphs", "/metrics":
        assert server.get(path).status == 401
    for path in "/", "/openapi.yaml", "/openapi.json", "/health", "/health/live", "/health/ready":
        assert server.get(path).status == 200
    assert not re.search("from-file|second|It rains", server.log)


def test_cors_is_off_by_default(server):
    origin = {"Origin": "https://app.example"}
    assert "Access-Control-Allow-Origin" not in server.get("/v1/info", headers=origin).headers
    assert server.request("OPTIONS", CHOOSE, headers=origin).status == 405


def test_cors_allows_only_the_named_origins(start_server, tiny):
    env = {"ERGO_CORS_ORIGIN": "https://a.example;https://b.example", "ERGO_API_KEY": "key"}
    server = start_server(*tiny, env=env)
    preflight = server.request("OPTIONS", CHOOSE, headers={"Origin": "https://b.example"})
    assert preflight.status == 204
    for name in "Authorization", "X-Request-Id", "traceparent":
        assert name in preflight.headers["Access-Control-Allow-Headers"]
    for origin, allowed in ("https://a.example", "https://a.example"), ("https://c.example", None):
        headers = server.post(ANALYZE, TEXT, headers={"Origin": origin}).headers
        assert (headers["Access-Control-Allow-Origin"], headers["Vary"]) == (allowed, "Origin")
