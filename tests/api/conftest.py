import json
import struct

import pytest
from harness import CHOICE, TINY_MODELS, Server, copy_policy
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
def hasty_policy(tmp_path_factory):
    """The seeded policy, with every feature counting for a stop, so that its readings are short."""
    stop, features = 7, 80
    folder = copy_policy(tmp_path_factory.getbasetemp() / "hasty")
    data = bytearray((folder / "model.safetensors").read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    start += json.loads(data[8:start])["direct"]["data_offsets"][0]
    struct.pack_into(f"<{features}e", data, start + 2 * stop * features, *[5] * features)
    (folder / "model.safetensors").write_bytes(data)
    return folder


@pytest.fixture(scope="session")
def server(tiny):
    with Server(*tiny) as server:
        yield server.wait_until_ready()


@pytest.fixture(scope="session")
def pets_flags(hasty_policy, pets_file):
    return ["--policy", hasty_policy, "--graph", pets_file]


@pytest.fixture(scope="session")
def pets_server(pets_flags):
    with Server("--model", CHOICE, *pets_flags) as server:
        yield server.wait_until_ready()


@pytest.fixture(scope="session")
def listing(pets_server):
    """A question that is answered with a list under `pets_flags`, and its reply."""
    for wording in "What does {} own?", "{} owns what?", "Who owns what {} owns?":
        for question in map(wording.format, OWNERS):
            reply = pets_server.ask({"question": question})
            if reply["total_answers"] >= 4:
                return question, reply
    pytest.fail("the seeded policy lists answers for none of these questions")
