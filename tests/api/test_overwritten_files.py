"""The server keeps what it loaded, whatever is written into those files afterwards."""

import json
import shutil

import pytest
from graph_support import graph_command
from harness import CHOICE, EMBEDDINGS, POLICY
from samples import QUESTION, without_timing


def copy_model(source, folder):
    """With an encoder of its own. The cache's encoders are loaded just as a folder's are."""
    shutil.copytree(source, folder)
    config = json.loads((folder / "config.json").read_text())
    shutil.copytree(source / config["encoder"]["name"], folder / "own-encoder")
    config["encoder"]["name"] = str(folder / "own-encoder")
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: b"<" * len(data)], ids=["cut", "filled"]
)
@pytest.mark.parametrize(
    "pattern", ["*.ergo", "embeddings/*.safetensors", "[cp]*/*.safetensors", "*/own*/*"]
)
def test_replies_stay_the_same(start_server, tmp_path, pattern, spoil):
    graph_command("build", EMBEDDINGS / "graph.tsv", "--output", tmp_path / "town.ergo")
    server = start_server(
        *("--graph", tmp_path / "town.ergo", "--threads", 1),
        *("--embeddings", shutil.copytree(EMBEDDINGS, tmp_path / "embeddings")),
        *("--model", copy_model(CHOICE, tmp_path / "choice")),
        *("--policy", copy_model(POLICY, tmp_path / "policy")),
    )
    questions = server.get("/v1/graphs/town").json["sample_questions"]

    def replies():
        asked = server.ask([{"question": it, "infer": True} for it in questions])
        return [without_timing(reply) for reply in [server.choose(QUESTION), *asked]]

    before = replies()
    paths = list(tmp_path.glob(pattern))
    assert paths and questions
    for path in paths:
        path.write_bytes(spoil(path.read_bytes()))
    assert replies() == before
