"""Prints the scores that layers give to folders of examples, for the engine's tests to compare with."""

import argparse
import json
from pathlib import Path

import numpy as np
import torch

from examples import Examples
from network import Network
from scorers import SCORERS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layers", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", help="each is named for its scorer")
    options = parser.parse_args()
    written = json.loads(options.layers.read_text())
    scores = {}
    for folder in options.folders:
        scorer, examples = SCORERS[folder.name], Examples(folder)
        batch = examples.take(np.arange(len(examples.folds)))
        network = Network({name: np.arange(len(column.ids)) for name, column in examples.features.items()})
        # The first pass makes the layers, which the given ones then replace.
        scorer.score(network, batch)
        for name in network.layers:
            layer = torch.tensor(written[name]["data"], dtype=torch.float32).reshape(
                -1, written[name]["columns"]
            )
            if name in network.embedded:
                known = dict(zip(written[name]["ids"], layer, strict=True))
                ids = examples.features[network.embedded[name]].ids.tolist()
                layer = torch.stack([known.get(feature, torch.zeros(layer.shape[1])) for feature in ids])
            network.layers[name] = layer
        scores[folder.name] = [round(score, 3) for score in scorer.score(network, batch).flatten().tolist()]
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
