"""Whether a GPU answers the example questions as the CPU does in f32."""

import json
import re

from kit import ROOT, CheckError, ask, choose, encode

FILMS = ROOT / "examples/films"
LOGIT_TOLERANCE = 0.05  # Over 1 + the logit's size, in f16.
MOST_CHANGED = 0.05  # Rounding may turn a close call.


def examples(path, members, count):
    rows = map(json.loads, path.read_text("utf-8").splitlines()[:count])
    return [{name: row[name] for name in members if name in row} for row in rows]


def answer_all(ergo, count):
    """Every logit, each option chosen, and each complex question's answers."""
    members = ("context", "question", "options")
    choices = examples(ROOT / "examples/choice/questions.jsonl", members, count)
    questions = examples(FILMS / "questions.jsonl", ["question"], count)
    with ergo.connect() as link:
        chosen = json.loads(choose(link, encode(choices)))
        asked = json.loads(ask(link, encode(questions)))
    logits = [[option["logit"] for option in reply["options"]] for reply in chosen]
    labels = [sorted(str(answer["label"]) for answer in reply["answers"]) for reply in asked]
    return [x for row in logits for x in row], [row.index(max(row)) for row in logits], labels


def refuse_fall_back(log):
    if warnings := re.findall("(?:warning: |cuDNN has no engine|SM \\d+ needs cuDNN).*", log):
        raise CheckError("\n".join(warnings))


def compare(kit, model, policy, flags, count):
    """On the first `count` questions of each kind, or on all for None."""
    results, where = [], {"policy": policy, "graph": FILMS}
    for device, precision in ("cpu", "f32"), ("cuda", "f16"):
        with kit.serve(model, *flags, "--precision", precision, device=device, **where) as ergo:
            results.append(answer_all(ergo, count))
    refuse_fall_back(ergo.log)
    logits, choices, answers = ([*zip(*pair, strict=True)] for pair in zip(*results, strict=True))
    error = max(abs(got - wanted) / (1 + abs(wanted)) for wanted, got in logits)
    changed = [sum(wanted != got for wanted, got in pairs) for pairs in (choices, answers)]
    report = (
        f"{changed[0]} of {len(choices)} choices and {changed[1]} of {len(answers)} complex "
        f"answers differ; logits are off by {error:.2g}"
    )
    if not error <= LOGIT_TOLERANCE or changed[1] > MOST_CHANGED * len(answers):
        raise CheckError(report)
    return report
