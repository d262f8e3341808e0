"""Fits each scorer on its folder of examples: without each fold of the catalogs, and then on them all."""

import argparse
import json
import math
import sys
from pathlib import Path

import numpy as np
import torch

from examples import Examples, Indexes
from network import Dropout, Network
from scorers import SCORERS, Scorer, loss_of

WARM_UP = 0.03


def choose_features(examples: Examples, seen: Indexes, least_catalogs: int) -> dict[str, Indexes]:
    catalogs = np.unique(examples.catalogs[seen])
    common = {name: table[catalogs].sum(0) >= least_catalogs for name, table in examples.presence.items()}
    return {name: np.where(is_common, is_common.cumsum() - 1, -1) for name, is_common in common.items()}


def fit(scorer: Scorer, examples: Examples, seen: Indexes, seed: int) -> Network:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = Network(choose_features(examples, seen, scorer.least_catalogs))
    scorer.score(network, examples.take(seen[: scorer.batch]))
    # The loss is summed over a batch, so a large epsilon keeps a rare feature from leaping at a small slope.
    optimiser = torch.optim.AdamW(
        network.layers.values(), betas=(0.9, 0.99), eps=scorer.epsilon, weight_decay=scorer.decay, fused=True
    )
    order = np.concatenate([random.permutation(seen) for _ in range(scorer.epochs)])
    batches = np.array_split(order, math.ceil(len(order) / scorer.batch))
    network.dropout = scorer.dropout
    for step, chosen in enumerate(batches):
        progress = (step + 0.5) / len(batches)
        optimiser.param_groups[0]["lr"] = scorer.rate * min(progress / WARM_UP, 1 - progress)
        batch = examples.take(chosen)
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(scorer.score(network, batch), batch))
        optimiser.step()
    network.dropout = Dropout()
    return network


@torch.no_grad()
def total_loss(scorer: Scorer, network: Network, examples: Examples, chosen: Indexes) -> float:
    batches = map(examples.take, np.array_split(chosen, math.ceil(len(chosen) / 256)))
    return sum(float(loss_of(scorer.score(network, batch), batch)) for batch in batches)


def describe(network: Network, examples: Examples) -> dict[str, object]:
    """The layers as training/python.ts reads them."""
    ids = {
        name: examples.features[column].ids[network.rows[column] >= 0]
        for name, column in network.embedded.items()
    }
    return {
        name: {
            "columns": layer.shape[1],
            "data": layer.flatten().tolist(),
            "ids": ids[name].tolist() if name in ids else None,
        }
        for name, layer in network.layers.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each is named for its scorer")
    parser.add_argument("--folds", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for folder in options.folders:
        scorer, examples = SCORERS[folder.name], Examples(folder)
        fitted, loss = [], 0.0
        for fold in range(options.folds + 1):
            network = fit(scorer, examples, np.flatnonzero(examples.folds != fold), options.seed)
            fitted.append(describe(network, examples))
            if fold < options.folds:
                loss += total_loss(scorer, network, examples, np.flatnonzero(examples.folds == fold))
        (folder / "layers.json").write_text(json.dumps(fitted))
        count = len(examples.folds)
        print(f"{folder.name}: {count} examples, held-out loss {loss / count:.4f}", file=sys.stderr)


if __name__ == "__main__":
    main()
