"""Calls every route through the generated `ergo_client`. It takes a URL and a key."""

import json
import sys
from pathlib import Path

from ergo_client import AuthenticatedClient, models
from ergo_client.api.default import (
    analyze,
    complex_question,
    contract,
    get_graph,
    health,
    index,
    info,
    list_graphs,
    live,
    metrics,
    multiple_choice,
    page_file,
    ready,
    split,
)

url, key = sys.argv[1:]
with AuthenticatedClient(url, key, httpx_args={"trust_env": False}) as client:
    question = models.ChoiceRequest("So?", ["We stay.", "We go."], context="If it rains, we stay.")
    response = multiple_choice.sync_detailed(client=client, body=question, x_request_id="mine")
    reply = response.parsed
    assert response.headers["X-Request-Id"] == "mine"
    assert reply.answer.text == question.options[reply.answer.index]
    assert reply.options[reply.answer.index].explanation.logical.expression == "(U1 → U2)"

    short = models.ChoiceRequest("So?", ["Alone."], id=7)
    good, bad = multiple_choice.sync(client=client, body=[question, short])
    assert (good.answer.index, bad.id, bad.error.pointer) == (reply.answer.index, 7, "/1/options")
    assert multiple_choice.sync(client=client, body=short).code == "invalid_value"

    reply = complex_question.sync(client=client, body=models.AskRequest("Who directed Titanic?"))
    assert (reply.graph.name, reply.entities[0].text) == ("films", "Titanic")
    inline = models.AskRequest("Who is Ada?", triples=[["Ada", "age", 36], ["Ada", "x", True]])
    assert complex_question.sync(client=client, body=inline).entities[0].label == "Ada"
    steps = [{"op": "scan", "things": [3, 4]}, {"op": "sort", "by": [{"value": {"path": []}}]}]
    planned = models.AskRequest(plan=models.Plan.from_dict({"version": 1, "steps": steps}))
    reply = complex_question.sync(client=client, body=planned)
    again = complex_question.sync(client=client, body=models.AskRequest(plan=reply.plan))
    assert again.table.rows == reply.table.rows == [[3], [4]]
    for path in Path(__file__).parents[1].glob("fuzz/seeds/plan/*.json"):
        plan = json.loads(path.read_text())
        assert models.Plan.from_dict(plan).to_dict() == plan, path

    reply = analyze.sync(client=client, body=models.AnalyzeRequest("We go only if it is dry."))
    assert reply.logical.edges[0].kind == "necessary"

    reply = split.sync(client=client, body=models.SplitRequest("Is it? (A) Yes (B) No"))
    assert reply.options == ["Yes", "No"]
    assert page_file.sync_detailed("main.js", client=client).status_code == 200

    (graph,) = list_graphs.sync(client=client).graphs
    assert get_graph.sync("films", client=client).version == graph.version
    assert get_graph.sync("books", client=client).code == "not_found"
    assert info.sync(client=client).limits.max_options == 16
    statuses = [route.sync(client=client).status for route in (live, ready, health)]
    assert statuses == ["live", "ready", "ready"]
    assert "ergo_ready 1" in metrics.sync(client=client)
    assert contract.sync_detailed(client=client).content.startswith(b"openapi:")
    assert index.sync(client=client).name == "ergo"

with AuthenticatedClient(url, "wrong", httpx_args={"trust_env": False}) as client:
    assert info.sync(client=client).code == "unauthorized"
