"""Prints the trained checker's log-odds that each of some examples is right, before any rounding to bytes."""

import argparse
import json
from pathlib import Path

import torch

from base_model import BaseModel
from checker_model import load_trained
from train_checker import collate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path, help="the encoder's ONNX file")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("examples", type=Path)
    options = parser.parse_args()
    model = load_trained(BaseModel(options.base), options.checkpoint)
    batch = collate([json.loads(line) for line in options.examples.read_text().splitlines()])
    with torch.no_grad():
        print(json.dumps([round(odds, 2) for odds in (-model(*batch.inputs).logsumexp(-1)).tolist()]))


if __name__ == "__main__":
    main()
