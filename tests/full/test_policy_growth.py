"""What lets a policy train on several cores, and go on in a deeper encoder."""

import os

import torch
from ergo_train.crew import crew_of
from ergo_train.policy.grammar import FORMAT_VERSION, VOCABULARY
from ergo_train.policy.widen import widen


def test_a_crew_brings_back_each_steps_gradient_from_the_shared_weights():
    network = torch.nn.Linear(1, 1, bias=False)

    def learn(step):
        (step * network.weight.square().sum() / 2).backward()
        return step, os.getpid()

    with crew_of(2, network, learn) as take:
        network.weight.data.fill_(1)
        first, _ = take(1)
        assert network.weight.grad.item() == first
        network.weight.data.fill_(3)  # The processes are running by now.
        scores = [(*take(step), network.weight.grad.item()) for step in range(2, 12)]
    assert len({first, *(step for step, _, _ in scores)}) == 11
    assert os.getpid() not in {process for _, process, _ in scores}
    assert all(gradient == 3 * step for step, _, gradient in scores if step > 3)


def test_layers_are_spread_over_a_deeper_encoder():
    def weights(depth, value, width):
        layers = {f"encoder.layer.{i}.lora_a": torch.full((1,), value(i)) for i in range(depth)}
        return layers | {"operations": torch.zeros(1, width)}

    config = {"format_version": FORMAT_VERSION, "vocabulary": VOCABULARY}
    grown = widen(weights(2, lambda i: i + 1, 1), config, weights(4, lambda _: 0, 2))
    assert [grown[f"encoder.layer.{i}.lora_a"].item() for i in range(4)] == [1, 0, 2, 0]
