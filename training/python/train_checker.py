"""Trains the checker on one round of examples, going on from its checkpoint if there is one."""

import argparse
import copy
import json
import random
import sys
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from base_model import BaseModel
from checker_model import Checker

LESSONS_IN_A_BATCH = 20
#: Lessons are sorted by length within this many batches, so that little is padding.
SORTED_BATCHES = 40
RATE = 2e-4
#: The marks and the head start from nothing.
RATE_OF_NEW_WEIGHTS = 1.5e-3
WARM_UP_STEPS = 60
WEIGHT_OF_PIECES = 1.0
#: What is exported is a running mean of the weights, over about this many steps.
AVERAGED_STEPS = 300
STEPS_BETWEEN_CHECKPOINTS = 100

Example = dict[str, Any]
#: The calls that were made of one sentence.
Lesson = list[Example]


@dataclass(frozen=True)
class Batch:
    inputs: tuple[Tensor, Tensor, Tensor, Tensor]
    right: Tensor
    faults: Tensor


def read_lessons(path: Path) -> list[Lesson]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def collate(examples: list[Example]) -> Batch:
    def padded(field: str, padding: int = 0) -> Tensor:
        return pad_sequence([torch.tensor(example[field]) for example in examples], True, padding)

    ids = padded("ids", -1)
    marks = padded("marks").view(*ids.shape, -1)
    right = torch.tensor([float(example["right"]) for example in examples])
    return Batch((ids.clamp(min=0), padded("positions"), marks, ids >= 0), right, padded("faults", -1))


def batches_of(lessons: list[Lesson], seed: str) -> list[list[Example]]:
    chance = random.Random(seed)
    shuffled = chance.sample(lessons, len(lessons))
    size, batches = LESSONS_IN_A_BATCH, []
    for start in range(0, len(shuffled), size * SORTED_BATCHES):
        group = shuffled[start : start + size * SORTED_BATCHES]
        group.sort(key=lambda lesson: max(len(example["ids"]) for example in lesson))
        batches += [list(chain(*group[first : first + size])) for first in range(0, len(group), size)]
    return chance.sample(batches, len(batches))


def losses(scores: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """Of the verdicts, and of the pieces. Any faulty piece makes a call wrong, so their odds add up."""
    verdicts = functional.binary_cross_entropy_with_logits(-scores.logsumexp(-1), batch.right)
    faulty, sound = batch.faults == 1, (batch.faults == 0) & (batch.right == 0)[:, None]
    missed = (functional.softplus(-scores) * faulty).sum(-1) / faulty.sum(-1).clamp(min=1)
    blamed = functional.softplus(scores.masked_fill(~sound, -1e4).logsumexp(-1))
    return verdicts, (missed + blamed).mean()


def optimiser_for(model: Checker) -> torch.optim.AdamW:
    new = [model.marks, *model.head.parameters()]
    pretrained = [*model.norm.parameters(), *model.layers.parameters()]
    groups = [{"params": pretrained}, {"params": new}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)


def train(model: Checker, checkpoint: Path, examples: Path, rates: tuple[float, float], seed: int) -> None:
    optimiser = optimiser_for(model)
    average = copy.deepcopy(model)
    done: dict[str, int] = {}
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        average.load_state_dict(saved["average"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    batches = batches_of(read_lessons(examples), f"{seed} {examples.name}")
    recent: list[list[float]] = []
    for step in range(done.get(examples.name, 0), len(batches)):
        done[examples.name] = step + 1
        share = rates[0] + (rates[1] - rates[0]) * step / len(batches)
        for group, rate in zip(optimiser.param_groups, (RATE, RATE_OF_NEW_WEIGHTS), strict=True):
            group["lr"] = rate * share * min(1, sum(done.values()) / WARM_UP_STEPS)
        torch.manual_seed(seed + sum(done.values()))
        batch = collate(batches[step])
        verdicts, pieces = losses(model(*batch.inputs), batch)
        optimiser.zero_grad()
        torch.autograd.backward(verdicts + WEIGHT_OF_PIECES * pieces)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimiser.step()
        for mean, weights in zip(average.parameters(), model.parameters(), strict=True):
            mean.data.lerp_(weights.data, 1 / min(sum(done.values()), AVERAGED_STEPS))
        recent.append([verdicts.item(), pieces.item()])
        if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == len(batches):
            # A run that is stopped while it writes must not spoil the last checkpoint.
            draft = checkpoint.with_suffix(".draft")
            parts = {
                "model": model.state_dict(),
                "average": average.state_dict(),
                "optimiser": optimiser.state_dict(),
            }
            torch.save({**parts, "done": done}, draft)
            draft.replace(checkpoint)
            means = ", ".join(f"{mean:.3f}" for mean in torch.tensor(recent).mean(0))
            print(f"{examples.name}: step {step + 1} of {len(batches)}, losses {means}", file=sys.stderr)
            recent.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path, help="the encoder's ONNX file")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("examples", type=Path)
    parser.add_argument(
        "--rates", type=float, nargs=2, default=(1, 0), help="first and last share of the full rate"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    # Gradients of saturated scores are denormal, which is very slow on a CPU.
    torch.set_flush_denormal(True)
    model = Checker(BaseModel(options.base))
    train(model, options.checkpoint, options.examples, options.rates, options.seed)


if __name__ == "__main__":
    main()
