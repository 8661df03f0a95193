import json
import re

import pytest
from harness import CHOICE
from samples import ANALYZE, ASK, CHOOSE, PETS, QUESTION

MIB = 1 << 20
WHO = {"question": "Who works in Research?"}


def choice(**fields):
    return CHOOSE, QUESTION | fields


def ask(**fields):
    return ASK, WHO | fields


# The request, then the problem's code, its pointer, and a pattern in its detail.
REFUSALS = [
    (choice(question=None), "missing_field", "/question", "question is missing"),
    (choice(options=None), "missing_field", "/options", "options is missing"),
    (choice(question=7), "wrong_type", "/question", "a number; it must be a string"),
    (choice(context=["a"]), "wrong_type", "/context", "an array; it must be a string"),
    (choice(options="a, b"), "wrong_type", "/options", "must be an array"),
    (choice(options=["a", 2]), "wrong_type", "/options/1", "must be a string"),
    (choice(truncate="yes"), "wrong_type", "/truncate", "true or false"),
    (choice(target=0.5), "wrong_type", "/target", "whole number"),
    (choice(id={}), "wrong_type", "/id", "a string or a number"),
    (choice(id="x" * 257), "too_long", "/id", "257 bytes; the limit is 256"),
    (choice(options=["a"]), "invalid_value", "/options", "1 item; send 2 to 16"),
    (choice(options=["a"] * 17), "too_long", "/options", "17 items; send 2 to 16"),
    (choice(options=["a", " \n"]), "invalid_value", "/options/1", "blank"),
    (choice(question=""), "invalid_value", "/question", "blank"),
    (choice(target=3), "invalid_value", "/target", "is 3; it must be from 0 to 2"),
    (choice(target=-1), "invalid_value", "/target", "is -1"),
    (choice(explain="al"), "invalid_value", "/explain", 'did you mean "all"'),
    (choice(model="choise"), "unknown_model", "/model", 'did you mean "choice"'),
    (choice(optoins=[]), "unknown_field", "/optoins", 'did you mean "options"'),
    (choice(passage=""), "unknown_field", "/passage", "one of: context, question"),
    (choice(**{"a/b~": 1}), "unknown_field", "/a~1b~0", "no field"),
    (choice(context="word " * 600), "too_long", "/context", r"\d+ tokens; the limit is 512"),
    (choice(context="a" * (3 * MIB)), "too_long", "/context", "the limit is 512"),
    (choice(question="why " * 600, truncate=True), "too_long", "/question", "the limit is 512"),
    (choice(options=["a", "so " * 600]), "too_long", "/options/1", "the limit is 512"),
    (ask(question=None), "missing_field", "/question", "question is missing"),
    (ask(question=" "), "invalid_value", "/question", "no words"),
    (ask(question="who " * 200), "too_long", "/question", "128"),
    (ask(question="w" * (3 * MIB)), "too_long", "/question", "limit"),
    (ask(graph="stafff"), "unknown_graph", "/graph", 'did you mean "staff"'),
    (ask(graph="staff.tsv"), "unknown_graph", "/graph", "one of: staff"),
    (ask(graph=1), "wrong_type", "/graph", "must be a string"),
    (ask(graph="staff", triples=PETS), "invalid_value", "/graph", "both"),
    (ask(triples=[]), "invalid_value", "/triples", "0 items"),
    (ask(triples=["a b c"]), "wrong_type", "/triples/0", "must be an array"),
    (ask(triples=[PETS[0], ["a", "b"]]), "invalid_value", "/triples/1", "2 items; send 3"),
    (ask(triples=[["a", "b", None]]), "wrong_type", "/triples/0/2", "is null"),
    (ask(triples=[["a", " ", "c"]]), "invalid_value", "/triples/0/1", "blank"),
    (ask(triples=[["a", "b", "c"]] * 50001), "too_long", "/triples", "50001 items"),
    (ask(pins=[{"text": "Research"}]), "missing_field", "/pins/0/id", "id is missing"),
    (ask(pins=[{"txt": "a"}]), "unknown_field", "/pins/0/txt", 'did you mean "text"'),
    (ask(pins=["Research"]), "wrong_type", "/pins/0", "must be an object"),
    (ask(pins=[{"text": "Research", "id": "Mars"}]), "invalid_value", "/pins/0/id", "Mars"),
    (ask(pins=[{"text": "a", "id": "b"}] * 17), "too_long", "/pins", "17 items"),
    (ask(after={"version": 1, "steps": []}), "invalid_value", "/after/steps", "steps"),
    (ask(max_answers=0), "invalid_value", "/max_answers", "from 1 to 10000"),
    (ask(offset=1e30), "invalid_value", "/offset", r"1e\+30"),
    (ask(infer=True), "no_embeddings", "/infer", "embeddings"),
    ((ANALYZE, {}), "missing_field", "/text", "text is missing"),
    ((ANALYZE, {"text": "\u2003"}), "invalid_value", "/text", "blank"),
    ((ANALYZE, {"text": "é" * 8193}), "too_long", "/text", "16386 bytes; the limit is 16384"),
    ((ANALYZE, {"text": "Cats purr. " * 1400}), "too_long", "/text", "20000 pairs"),
    ((CHOOSE, b'"text"'), "wrong_type", "", "a string; it must be an object"),
    ((CHOOSE, [QUESTION] * 65), "too_long", "", "65 requests; the limit is 64"),
]


@pytest.mark.parametrize(
    ("sent", "code", "pointer", "detail"), REFUSALS, ids=[f"{it[1]}{it[2]}" for it in REFUSALS]
)
def test_a_refusal_names_the_field(server, sent, code, pointer, detail):
    reply = server.post(*sent)
    assert (reply.status, reply.json["code"], reply.json["pointer"]) == (422, code, pointer)
    assert re.search(detail, reply.json["detail"])


NOT_JSON = {
    "empty": (b"", "empty"),
    "cut": (b'{"text":\n"a', "line 2"),
    "trailing": (b'{"text": "a"} x', "end of file expected"),
    "form": (b"text=a", "line 1"),
    "repeated key": (b'{"text": "a", "text": "b"}', "duplicate"),
    "bad UTF-8": (b'{"text": "\xff\xfe"}', "0xff"),
    "bad UTF-8 in the message": (b'{"text": "\\\xc3\xa9"}', "invalid escape"),
    "lone surrogate": (b'{"text": "\\ud800"}', "Unicode"),
    "NUL": (b'{"text": "a\\u0000b"}', "may not hold"),
    "NaN": (b'{"id": NaN}', "NaN"),
    "deep": (b"[" * 100000, "depth"),
}


@pytest.mark.parametrize(("body", "detail"), NOT_JSON.values(), ids=NOT_JSON)
def test_a_body_that_is_not_json(server, body, detail):
    reply = server.post(ANALYZE, body)
    assert (reply.status, reply.json["code"]) == (400, "invalid_json")
    assert detail in reply.json["detail"]


def test_no_request_can_name_a_file_or_a_url(server, staff_file):
    own_url = f"http://127.0.0.1:{server.port}/v1/graphs/staff"
    for name in str(staff_file), staff_file.as_uri(), own_url, "films":
        assert server.post(*ask(graph=name)).json["code"] == "unknown_graph"
    for name in str(CHOICE), "deduction":
        assert server.post(*choice(model=name)).json["code"] == "unknown_model"


def test_a_long_field_name_is_cut_at_a_character(server):
    problem = server.post(ANALYZE, {"x" + "é" * 5000: 1}).json
    assert problem["code"] == "unknown_field"
    assert problem["pointer"].startswith("/xéé")


def test_a_failed_item_leaves_the_rest_of_an_array_alone(server):
    too_long = {**QUESTION, "id": "c", "context": "word " * 600}
    replies = server.choose([{"id": "a"}, {**QUESTION, "id": 2}, too_long, 4])
    assert [reply.get("id") for reply in replies] == ["a", 2, "c", None]
    assert "answer" in replies[1]
    pointers = [reply["error"]["pointer"] for reply in replies if "error" in reply]
    assert pointers == ["/0/question", "/2/context", "/3"]


def test_an_empty_array_gets_one_back(server):
    assert server.choose([]) == []


def test_a_problem_echoes_the_id(server):
    assert server.post(CHOOSE, {"id": "q7"}).json["id"] == "q7"


@pytest.mark.parametrize("number", [0.1, 0.1 + 0.2, -1.7976931348623157e308, 2**63 - 1])
def test_a_numeric_id_comes_back_the_same(server, number):
    replies = server.answer(ANALYZE, [{"id": number, "text": "It rains."}, {"id": number}])
    assert [reply["id"] for reply in replies] == [number, number]


def test_a_body_of_exactly_the_limit_is_read(server):
    body = json.dumps({"text": "It rains."}).encode().ljust(4 * MIB)
    assert server.post(ANALYZE, body).status == 200


def test_a_larger_body_is_refused_before_it_is_sent(server):
    reply = server.post(ANALYZE, None, headers={"Content-Length": str(4 * MIB + 1)})
    assert (reply.status, reply.json["code"]) == (413, "body_too_large")
    assert "4194305 bytes; the limit is 4194304" in reply.json["detail"]


def test_a_larger_body_in_chunks_is_refused_at_its_end(server):
    with server.connect() as connection:
        assert connection.request("POST", ANALYZE, iter([b" " * MIB] * 5)).status == 413
        assert connection.request("POST", ANALYZE, iter([b'{"text"', b': "a"}'])).status == 200
