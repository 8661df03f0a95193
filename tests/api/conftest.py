import pytest
from harness import TINY_MODELS, Server
from samples import OWNERS, PETS, STAFF


def write_graph(folder, name, triples):
    path = folder / name
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in triples), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def staff_file(tmp_path_factory):
    return write_graph(tmp_path_factory.getbasetemp(), "staff.tsv", STAFF)


@pytest.fixture(scope="session")
def pets_file(tmp_path_factory):
    return write_graph(tmp_path_factory.getbasetemp(), "pets.tsv", PETS)


@pytest.fixture(scope="session")
def tiny(staff_file):
    """Flags for the seeded models and one small graph, `staff`."""
    return [*TINY_MODELS, "--graph", f"staff={staff_file}", "--threads", "2"]


@pytest.fixture(scope="session")
def server(tiny):
    with Server(*tiny) as server:
        yield server.wait_until_ready()


@pytest.fixture(scope="session")
def listing(server):
    """A question over PETS that the seeded policy answers with a list, and its reply."""
    for wording in "What does {} own?", "{} owns what?", "Who owns what {} owns?":
        for question in map(wording.format, OWNERS):
            reply = server.ask({"question": question, "triples": PETS})
            if reply["total_answers"] >= 4:
                return question, reply
    pytest.fail("the seeded policy lists answers for none of these questions")
