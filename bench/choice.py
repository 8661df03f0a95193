"""Time multiple-choice questions on ergo and on its peers, in turns, one question at a time.

All have the same weights and threads. Ergo is timed over HTTP, with its graph layers and an
explanation. The peers are handed token ids and run the encoder alone, each with the settings that
won a trial. Ratios are medians by question, with quartiles in brackets. Run it on an idle machine.
"""

import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import peers
import torch
from ergo_train.choice.network import Encoded, Logiformer
from ergo_train.encoder import Linear
from ergo_train.native import Tokenizer
from harness import Server
from timing import in_turns, processor, ratio, read_flags, serve_flags

HIDDEN = -1e4
TRIAL_QUESTIONS = 3
FORMS = ("apart", "shared")


@dataclass
class Question:
    row: dict
    layout: dict
    apart: dict  # The paper's layout: the passage again with each option, padded.
    shared: dict  # Ergo's, as one sequence with a mask.


def make_question(row, tokenizer, network):
    layout = tokenizer.choice_layout(row, min(512, network.encoder.max_tokens), network.sizes.delta)
    ids, positions = np.array(layout["ids"]), np.array(layout["positions"])
    spans = [option["tokens"] for option in layout["options"]]
    owner = np.zeros(len(ids), int)
    for i, (first, count) in enumerate(spans, 1):
        owner[first : first + count] = i
    sees = (owner[None] == 0) | (owner[None] == owner[:, None])
    bias = np.where(sees, 0, HIDDEN).astype(np.float32)
    shared = {"ids": ids[None], "positions": positions[None], "bias": bias[None, None]}

    length = layout["prefix"] + max(count for _, count in spans)
    apart = {name: np.zeros((len(spans), length), np.int64) for name in ("ids", "positions")}
    apart["bias"] = np.zeros((len(spans), 1, length, length), np.float32)
    for i in range(len(spans)):
        (own,) = np.nonzero((owner == 0) | (owner == i + 1))
        apart["ids"][i, : len(own)], apart["positions"][i, : len(own)] = ids[own], positions[own]
        apart["bias"][i, :, :, len(own) :] = HIDDEN
    return Question(row, layout, apart, shared)


def merge_lora(network):
    for module in network.modules():
        if isinstance(module, Linear) and module.scale:
            module.weight.data += module.scale * module.lora_b.data @ module.lora_a.data
            module.scale = 0.0


@torch.inference_mode()
def logits_of(network, question, states):
    """What the heads give on a peer's states."""
    layout = question.layout
    prefix = torch.arange(layout["prefix"])
    spans = [option["tokens"] for option in layout["options"]]
    rows = [torch.cat([prefix, torch.arange(first, first + count)]) for first, count in spans]
    return network.score([layout], Encoded(torch.tensor(states[0]), rows)).logits


def served_logits(reply):
    return torch.tensor([option["logit"] for option in reply["options"]])


def try_settings(name, settings, network, questions, server):
    """The peer's fastest settings for each precision: in the paper's layout, in ergo's with f32,
    and in ergo's with the others."""
    runs = {(precision, remark): run for precision, remark, run in settings}
    first, ours = questions[0], served_logits(server.choose(questions[0].row))
    gaps = {
        key: float((logits_of(network, first, run(first.shared)) - ours).abs().max())
        for key, run in runs.items()
    }
    apart, alike, narrow = {}, {}, {}
    for form, precision in sorted({(form, key[0]) for key in runs for form in FORMS}):
        fit = {
            key: lambda question, run=run, form=form: run(getattr(question, form))
            for key, run in runs.items()
            if key[0] == precision
        }
        seconds = in_turns(fit, questions[:TRIAL_QUESTIONS]) if len(fit) > 1 else {}
        best = min(fit, key=lambda key: sum(seconds.get(key, [])))
        if best[0] == "f32" and not gaps[best] <= 1e-3:
            sys.exit(f"bench: {name}'s logits are {gaps[best]:.2g} from ergo's")
        sides = apart if form == "apart" else alike if precision == "f32" else narrow
        sides[f"{name}, {', '.join(best)} (logits off by {gaps[best]:.0e})"] = fit[best]
    return apart, alike, narrow


def race(title, server, sides, questions):
    ours = f"ergo, {server.get('/v1/info').json['precision']}"
    with server.connect() as connection:

        def ask(question):
            connection.send("POST", "/v1/multiple-choice", question.row | {"prove": False})
            reply = connection.http.getresponse()
            assert reply.status == 200 and reply.read()

        seconds = in_turns({ours: ask} | sides, questions)
    print(f"\n{title:62} questions/s  ergo's rate over it")
    for name, times in seconds.items():
        lead = "" if name == ours else ratio(times, seconds[ours])
        print(f"{name:62} {1 / statistics.fmean(times):11.2f}  {lead}", flush=True)


def main():
    args = read_flags(__doc__)
    network = Logiformer.load(args.model).requires_grad_(False)
    if network.sizes.shared_layers < len(network.encoder.layers):
        sys.exit("bench: the peers' mask needs a model that shares all its layers")
    merge_lora(network)
    tokenizer = Tokenizer(network.base.tokenizer)
    questions = [make_question(row, tokenizer, network) for row in args.turn_rows]
    with (
        Server(*serve_flags(args)) as default,
        Server(*serve_flags(args), "--precision", "f32") as wide,
        tempfile.TemporaryDirectory() as folder,
    ):
        wide.wait_until_ready()
        info = default.wait_until_ready().get("/v1/info").json
        sizes = [statistics.fmean(q.shared["ids"].size for q in questions)]
        sizes.append(statistics.fmean(q.apart["ids"].size for q in questions))
        print(f"{processor()}, {info['threads']} threads, {info['kernels']} kernels")
        print("{} questions of {:.0f} tokens, or {:.0f} apart".format(len(questions), *sizes))
        apart, alike, narrow = races = {}, {}, {}
        for name, peer in peers.PEERS.items():
            settings = peer(network.encoder, info["threads"], Path(folder))
            found = try_settings(name, settings, network, questions, wide)
            for sides, more in zip(races, found, strict=True):
                sides.update(more)
        race("The peers in the paper's layout", default, apart, questions)
        race("The same layout, in narrow precisions", default, narrow, questions)
        race("The same layout and precision", wide, alike, questions)


if __name__ == "__main__":
    main()
