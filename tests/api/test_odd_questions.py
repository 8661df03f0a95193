"""Seeded jumbles of names, numbers, cues and odd characters: each must get a well-formed reply."""

import random

from harness import ROOT, TINY_MODELS

WORDS = """
    which how many who Aurora Mary Tern 2 Whitlock's Castelano ships ferries captain tonnage launch
    date oldest first most not or and between than 1990 1,500 1990s 2001-02-03 May 17 3 million -4
    1e999 99999999999999999999999999999999999 twenty one a hundred if unless therefore U.S. Dr.
    , . ; ? - ' " ( </s> [SEP] \u00e9 e\u0301 \u247d \ufdfa \u4e2d \U0001f600 \u200b \u0301 \u2019s
"""
PIECES = WORDS.split()


def jumble(rng, most):
    return "".join(rng.choice(PIECES) + rng.choice(("", " ", " ", " ")) for _ in range(most)) + "x"


def test_jumbles_get_well_formed_replies(start_server):
    server = start_server(*TINY_MODELS, "--graph", ROOT / "tests/fixtures/graphs/ships.ttl")
    rng, statuses = random.Random(1), set()
    for _ in range(150):
        body = {"question": jumble(rng, rng.randint(1, 8))[:-1] + rng.choice((" Mary", " Aurora"))}
        if rng.random() < 0.3:
            relations = ("type", "subclass of", "label", "captain", "tonnage")
            body["triples"] = [
                [
                    rng.choice(("Mary", "Aurora", jumble(rng, 1))),
                    rng.choice(relations),
                    rng.choice(("7", "Mary", jumble(rng, 1))),
                ]
                for _ in range(rng.randint(1, 6))
            ]
        reply = server.post("/v1/complex-question", body)
        assert reply.status == 200 or reply.json["code"] == "too_long", body
        statuses.add(reply.json["status"])

        text = jumble(rng, rng.randint(1, 30))
        for graph in server.answer("/v1/analyze", {"text": text}).values():
            for unit in graph["units"]:
                assert text[unit["start"] : unit["end"]] == unit["text"]
    assert {"answered", "unanswerable"} <= statuses
