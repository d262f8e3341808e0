"""Reads the examples that training/example-folders.ts wrote, and cuts batches from them.

A batch is not padded. The rows of its examples follow each other, and `lengths` says how many each has.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Indexes = NDArray[np.int64]


def runs(starts: Indexes, lengths: Indexes) -> Indexes:
    """Every index of some runs, one run after another."""
    indexes: Indexes = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
    return indexes


class Runs:
    """Parts a long array into consecutive runs."""

    def __init__(self, path: Path) -> None:
        self.lengths: Indexes = np.fromfile(path, np.int32).astype(np.int64)
        self.starts = self.lengths.cumsum() - self.lengths

    def indexes(self, chosen: Indexes) -> Indexes:
        return runs(self.starts[chosen], self.lengths[chosen])


@dataclass(frozen=True)
class Rows:
    data: Tensor
    #: By example.
    lengths: Tensor


@dataclass(frozen=True)
class FeatureRows:
    #: Places in the column's `ids`.
    features: Indexes
    values: NDArray[np.float32]
    #: By row.
    counts: Indexes
    #: By example.
    lengths: Tensor


class NumberColumn:
    def __init__(self, folder: Path, name: str, width: int) -> None:
        self.examples = Runs(folder / f"{name}.lengths")
        self.data = np.fromfile(folder / f"{name}.values", np.float32).reshape(-1, width)

    def take(self, chosen: Indexes) -> Rows:
        data = self.data.take(self.examples.indexes(chosen), axis=0)
        return Rows(torch.from_numpy(data), torch.from_numpy(self.examples.lengths[chosen]))


class FeatureColumn:
    def __init__(self, folder: Path, name: str) -> None:
        self.examples = Runs(folder / f"{name}.lengths")
        self.rows = Runs(folder / f"{name}.counts")
        self.values = np.fromfile(folder / f"{name}.values", np.float32)
        self.features = np.fromfile(folder / f"{name}.features", np.int32).astype(np.int64)
        #: Each feature's hash, which is how the engine knows it.
        self.ids = np.fromfile(folder / f"{name}.ids", np.int32)

    def take(self, chosen: Indexes) -> FeatureRows:
        rows = self.examples.indexes(chosen)
        entries = self.rows.indexes(rows)
        lengths = torch.from_numpy(self.examples.lengths[chosen])
        return FeatureRows(self.features[entries], self.values[entries], self.rows.lengths[rows], lengths)

    def presence(self, catalogs: Indexes) -> NDArray[np.bool_]:
        """By catalog and feature: whether any of its examples has it."""
        table = np.zeros((catalogs.max() + 1, len(self.ids)), np.bool_)
        table[catalogs.repeat(self.examples.lengths).repeat(self.rows.lengths), self.features] = True
        return table


@dataclass(frozen=True)
class Batch:
    numbers: dict[str, Rows]
    features: dict[str, FeatureRows]


class Examples:
    def __init__(self, folder: Path) -> None:
        index = json.loads((folder / "index.json").read_text())
        self.numbers = {name: NumberColumn(folder, name, width) for name, width in index["numbers"].items()}
        self.features = {name: FeatureColumn(folder, name) for name in index["features"]}
        #: By example.
        self.catalogs: Indexes = np.array(index["catalogs"])
        self.folds: Indexes = np.array(index["folds"])

    @cached_property
    def presence(self) -> dict[str, NDArray[np.bool_]]:
        return {name: column.presence(self.catalogs) for name, column in self.features.items()}

    def take(self, chosen: Indexes) -> Batch:
        return Batch(
            {name: column.take(chosen) for name, column in self.numbers.items()},
            {name: column.take(chosen) for name, column in self.features.items()},
        )
