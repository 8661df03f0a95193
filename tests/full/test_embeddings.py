"""`ergo-train embeddings`, ConvE in C against PyTorch, and inference with the shipped policy."""

import json
import re

import pytest
import torch
from ergo_train.cli import main
from ergo_train.embeddings.network import ConvE, Sizes
from ergo_train.embeddings.train import filtered_ranks
from ergo_train.folder import write_model
from ergo_train.native import call
from ergo_train.policy.graph import Guesser
from harness import EMBEDDINGS, INFERRING, run_ergo
from safetensors.torch import load_file


@pytest.mark.parametrize(("entities", "rows"), [(5, 2), (203, 8)])
def test_scores_in_c_match_pytorch(tmp_path, entities, rows):
    torch.manual_seed(entities)
    sizes = Sizes(rows=rows)
    network = ConvE(entities, 2, sizes).eval()
    write_model(tmp_path, "embeddings", {"facts": "0" * 16, **vars(sizes)}, network)
    network.load_state_dict(load_file(tmp_path / "model.safetensors"))
    names = {"entities": [f"0e{i}" for i in range(entities)], "relations": ["a", "b"]}
    (tmp_path / "names.json").write_text(json.dumps(names))
    guesser = Guesser(tmp_path)
    for entity, role in (0, 0), (entities - 1, 3), (2, 1):
        wanted = network(torch.tensor([entity]), torch.tensor([role]))[0]
        got = call("guesser_logits", guesser.pointer, entity, role)
        assert got == pytest.approx(wanted.tolist(), abs=1e-4)
        assert wanted.std() > 0.1


def test_a_rank_skips_known_ends_and_shares_ties():
    network = ConvE(5, 1, Sizes(rows=2)).eval()
    network.entities.weight.data.zero_()
    network.entities.bias.data = torch.tensor([9.0, 8, 5, 5, 1])
    ranks = filtered_ranks(network, {(0, 0): [2], (1, 0): [4]}, {(0, 0): [0, 2], (1, 0): [4]})
    assert ranks.tolist() == [2.5, 5]


def test_training_finds_the_facts_that_were_left_out(tmp_path, capsys):
    (dev := tmp_path / "dev.tsv").write_text(
        "Ada Lund\tlives in\tLisbon\nAda Moss\tlives in\tOslo\nBo Orr\tworks for\tDynamo\n"
    )
    flags = ["--graph", EMBEDDINGS / "graph.tsv", "--dev", dev, "--out", tmp_path / "out"]
    flags += ["--width", 32, "--batch", 32, "--rate", 1e-2, "--threads", 1, "--seed", 2]
    main(["embeddings", *map(str, flags)])
    assert float(re.search(r"filtered MRR (\S+),", capsys.readouterr().err)[1]) > 0.8
    assert ask(["Who lives in Oslo?"], tmp_path / "out")[0]["answers"][-1]["label"] == "Ada Moss"


def ask(questions, embeddings=EMBEDDINGS):
    flags = ["--json", "--infer", *INFERRING[:2], "--embeddings", embeddings]
    printed = run_ergo("ask", *flags, input="\n".join(questions)).stdout
    return [json.loads(line) for line in printed.splitlines()]


def test_only_what_could_be_missing_is_guessed():
    unknown, known, both, count = ask(
        [
            "Where does Ada Lund live?",
            "Where does Bo Lund live?",
            "Who lives in Oslo and supports the Otters?",
            "How many people live in Oslo?",
        ]
    )

    def guesses(reply):
        return [answer["label"] for answer in reply["answers"] if answer["inferred"]]

    assert guesses(unknown)[0] == "Lisbon"
    assert set(guesses(unknown)) <= {"Lisbon", "Oslo", "Dublin", "Turin"}
    assert [(it["label"], it["inferred"]) for it in known["answers"]] == [("Lisbon", False)]
    assert set(guesses(both)) == {"Ada Moss", "Cleo Moss"}
    assert [(it["value"], it["inferred"]) for it in count["answers"]] == [(7, False)]
