"""Distillation (Hinton et al. 2015): learning from a larger model's probabilities.

The teacher scores each question once, before training. Its logits go into a file of JSON Lines as
they come, so that a stopped run, or another student, need not ask again.
"""

import argparse
import contextlib
import dataclasses
import hashlib
import json
import time
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from ergo_train.choice import passes
from ergo_train.choice.data import Question, lay_out
from ergo_train.choice.network import Logiformer
from ergo_train.folder import read_config
from ergo_train.loop import REPORT_SECONDS, pick_device, say, workers_for
from ergo_train.native import Tokenizer

CHUNK = 32  # Questions scored between two writes.

Scores = dict[str, list[float]]


def _keys(teacher: Path, questions: list[Question]) -> list[str]:
    """Each names the teacher and a question, so one file may serve any number of both."""
    model = hashlib.sha256(json.dumps(read_config(teacher, "choice")).encode())
    model.update((teacher / "model.safetensors").read_bytes())
    texts = (json.dumps(question.texts).encode() for question in questions)
    return [hashlib.sha256(model.digest() + text).hexdigest()[:32] for text in texts]


def _read(path: Path) -> Scores:
    scores: Scores = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with contextlib.suppress(ValueError, TypeError):  # A run was killed as it wrote this line.
            key, logits = json.loads(line)
            scores[key] = logits
    return scores


def _score(args: argparse.Namespace, missing: list[tuple[str, Question]], path: Path) -> None:
    teacher = Logiformer.load(args.teacher).to(pick_device(args.device))
    tokenizer, reported = Tokenizer(teacher.base.tokenizer), 0.0
    with workers_for(teacher.encoder, args.precision) as (pool, _), path.open("a") as file:
        file.write("\n")  # Ends any cut line.
        for at in range(0, len(missing), CHUNK):
            if time.monotonic() - reported >= REPORT_SECONDS:
                say(f"the teacher has {len(missing) - at} questions left to score")
                reported = time.monotonic()
            keys, chunk = zip(*missing[at : at + CHUNK], strict=True)
            own = [
                dataclasses.replace(q, layout=lay_out(q.texts, teacher, tokenizer)) for q in chunk
            ]
            logits = passes.run(teacher, own, pool).logits.split(passes.sizes(own))
            for key, row in zip(keys, logits, strict=True):
                file.write(json.dumps([key, [round(x, 4) for x in row.tolist()]]) + "\n")
            file.flush()


def consult(args: argparse.Namespace, order: list[Question]) -> list[Question]:
    """`order` with the teacher's logits. A row with hints has a proved label, and gets none."""
    path: Path = args.teacher_scores or args.out / "teacher.jsonl"
    keys, scores = _keys(args.teacher, order), _read(path)
    keyed = list(zip(keys, order, strict=True))
    if missing := {key: q for key, q in keyed if key not in scores and not q.hints}:
        _score(args, list(missing.items()), path)
        scores = _read(path)
    return [q if q.hints else dataclasses.replace(q, teacher=scores[key]) for key, q in keyed]


def summed_loss(
    table: Tensor, questions: list[Question], share: float, temperature: float
) -> Tensor:
    """Where there is a teacher, it has `share` of the say, and the label has the rest."""
    losses = []
    labelled = functional.cross_entropy(table, passes.labels(questions, table), reduction="none")
    for row, question, loss in zip(table, questions, labelled, strict=True):
        if not question.teacher:
            losses.append(loss)
            continue
        own, wanted = (
            (logits / temperature).log_softmax(0)
            for logits in (row[: len(question.teacher)], row.new_tensor(question.teacher))
        )
        gap = functional.kl_div(own, wanted, reduction="sum", log_target=True)
        losses.append(torch.lerp(loss, temperature**2 * gap, share))
    return torch.stack(losses).sum()
