"""Conversations with the shipped policy. Each follow-up must give what the whole question does."""

import os
import pty
import re

import pytest
from harness import ROOT, SANITIZER, Server, run_ergo

pytestmark = pytest.mark.skipif(
    bool(SANITIZER), reason="the real encoders are slow under a sanitizer"
)

SHOP = ROOT / "examples/shop"


@pytest.fixture(scope="module")
def shipped():
    taught = f"taught={ROOT / 'tests/fixtures/taught_shop.json'}"
    with Server("--graph", SHOP, "--graph", taught) as server:
        yield server.wait_until_ready()


def ask(server, *questions, graph="shop"):
    """The reply to the last, after the others."""
    after = {}
    for question in questions:
        reply = server.ask({"graph": graph, "question": question, "explain": "none"} | after)
        assert reply["status"] == "answered", (question, reply["detail"])
        after = {"after": reply["plan"]}
    return reply


@pytest.mark.parametrize(
    ("first", "then", "whole"),
    [
        ("number of orders by category", "only in Porto", "number of orders in Porto by category"),
        ("Which customers live in Porto?", "what about Bergen?", "Which customers live in Bergen?"),
        ("number of orders by category", "by city instead", "number of orders by city"),
        ("average price by category", "the highest price instead", "highest price by category"),
        ("average price by category", "top 2", "top 2 categories by average price"),
        (
            "Which products are in Camping?",
            "how many of those cost more than 100?",
            "How many products in Camping cost more than 100?",
        ),
    ],
)
def test_a_follow_up_gives_what_the_whole_question_does(shipped, first, then, whole):
    rows = ask(shipped, first, then)["table"]["rows"]
    assert rows == ask(shipped, whole)["table"]["rows"] != ask(shipped, first)["table"]["rows"]


def test_a_question_that_stands_alone_takes_nothing_from_the_last(shipped):
    question = "How many suppliers are there?"
    after_another = ask(shipped, "Which products are in Camping?", question)
    assert after_another["plan"] == ask(shipped, question)["plan"]


def test_a_defined_term_is_kept(shipped):
    reply = ask(shipped, "total revenue by category", "by city instead", graph="taught")
    assert reply["table"] == ask(shipped, "total revenue by city", graph="taught")["table"]


def test_the_prompt_carries_the_conversation_until_it_is_told_to_start_afresh():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"customers in Porto\nhow many of those?\nnew\nhow many of those?\n\x04")
    shown = run_ergo("ask", "--graph", SHOP, stdin=terminal).stdout
    os.close(keyboard)
    os.close(terminal)
    assert re.search("Read as: The number of customers .* Porto", shown)
    assert (shown.count("Read as:"), shown.count("No answer")) == (2, 1)
