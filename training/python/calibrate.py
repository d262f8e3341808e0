"""Fits the logistic regression that turns evidence about a call into the chance that it is right.

It reads lines of {evidence, right, weight}, and prints a weight for each name in the evidence.
"""

import argparse
import json
from pathlib import Path

import torch
from torch.nn import functional

STEPS = 1500
RATE = 0.03
SHRINKAGE = 1e-3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    cases = [json.loads(line) for line in parser.parse_args().cases.read_text().splitlines()]
    names = list(cases[0]["evidence"])
    evidence = torch.tensor([[float(case["evidence"][name]) for name in names] for case in cases])
    right, importance = (
        torch.tensor([float(case[field]) for case in cases]) for field in ("right", "weight")
    )
    # No doubt may ever raise the confidence.
    least = torch.tensor([-torch.inf if name == "constant" else 0 for name in names])

    weights = torch.zeros(len(names), requires_grad=True)
    optimiser = torch.optim.Adam([weights], RATE)
    for _ in range(STEPS):
        loss = functional.binary_cross_entropy_with_logits(
            evidence @ weights, right, importance / importance.mean()
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss + SHRINKAGE * weights.square().sum())
        optimiser.step()
        weights.data.clamp_(min=least)
    print(json.dumps({name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}))


if __name__ == "__main__":
    main()
