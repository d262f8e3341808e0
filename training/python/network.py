"""The steps of src/engines/local/network/network.ts, on a batch and with dropout."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from examples import Batch, Indexes, runs


@dataclass(frozen=True)
class Dropout:
    #: Only features that hold or do not are dropped. Without a quantity, the rest of its row would mislead.
    features: float = 0
    #: Of the dimensions of the encoder's vectors.
    vectors: float = 0
    units: float = 0


class Network:
    """A layer is made when it is first used, so one pass over a batch gives a scorer all of its own."""

    def __init__(self, rows: dict[str, Indexes], layers: dict[str, Tensor] | None = None) -> None:
        #: By column and feature: its row in the layers that embed the column, or -1.
        self.rows = rows
        self.layers = layers or {}
        #: By layer of embeddings: the column that it embeds.
        self.embedded: dict[str, str] = {}
        self.dropout = Dropout()

    def _layer(self, name: str, rows: int, columns: int, size: float) -> Tensor:
        if name not in self.layers:
            self.layers[name] = ((2 * torch.rand(rows, columns) - 1) * size).requires_grad_()
        return self.layers[name]

    def embed(self, name: str, batch: Batch, column: str, width: int) -> Tensor:
        return self._sum(name, self._sparse(batch, column), column, width)

    def _sparse(self, batch: Batch, column: str) -> Tensor:
        given, rate = batch.features[column], self.dropout.features
        rows, values = self.rows[column][given.features], given.values
        is_kept = rows >= 0
        if rate:
            is_fact = values == 1
            is_kept &= ~is_fact | (torch.rand(len(values)).numpy() >= rate)
            values = values + is_fact * np.float32(rate / (1 - rate))
        kept = np.flatnonzero(is_kept)
        places = np.stack([np.arange(len(given.counts)).repeat(given.counts)[kept], rows[kept]])
        shape = (len(given.counts), int(self.rows[column].max()) + 1)
        return torch.sparse_coo_tensor(
            torch.from_numpy(places), torch.from_numpy(values[kept]), shape, check_invariants=False
        )

    def _sum(self, name: str, features: Tensor, column: str, width: int) -> Tensor:
        self.embedded[name] = column
        # A narrow layer leads straight to the scores, and needs no noise to set its units apart.
        return features @ self._layer(name, features.shape[1], width, 0.08 if width > 4 else 0)

    def linear(self, name: str, rows: Tensor, width: int) -> Tensor:
        columns = rows.shape[1]
        return functional.linear(rows, self._layer(name, width, columns, math.sqrt(2 / columns)))

    def project(self, name: str, batch: Batch, column: str, width: int) -> Tensor | float:
        """Nothing where there is no encoder."""
        if column not in batch.numbers:
            return 0
        vectors = batch.numbers[column].data
        return self.linear(name, vectors * thinning(vectors, self.dropout.vectors), width)

    def relu(self, rows: Tensor) -> Tensor:
        return rows.relu() * thinning(rows, self.dropout.units) if self.dropout.units else rows.relu()

    def convolve(self, name: str, rows: Tensor, lengths: Tensor, distances: list[int]) -> Tensor:
        for depth, distance in enumerate(distances):
            context = self.linear(f"{name}.{depth}", window(rows, lengths, distance), rows.shape[1])
            rows = rows + self.relu(context)
        return rows

    def perceptron(self, name: str, batch: Batch, column: str, hidden: int, outputs: int) -> Tensor:
        features = self._sparse(batch, column)
        units = self.relu(self._sum(f"{name}.hidden", features, column, hidden))
        direct = self._sum(f"{name}.direct", features, column, outputs)
        return self.linear(f"{name}.output", units, outputs) + direct


def thinning(rows: Tensor, rate: float) -> Tensor:
    """For each column, a factor that is 0 at the given rate and 1 on average. One draw serves the batch."""
    return functional.dropout(torch.ones(rows.shape[1]), rate)


def window(rows: Tensor, lengths: Tensor, distance: int) -> Tensor:
    """Puts beside each row those of its example that stand `distance` before and after it."""
    counts = lengths.numpy()
    position = runs(np.zeros_like(counts), counts)[:, None]
    has_before = torch.from_numpy((position >= distance).astype(np.float32))
    has_after = torch.from_numpy((position + distance < counts.repeat(counts)[:, None]).astype(np.float32))
    return torch.cat([rows.roll(distance, 0) * has_before, rows, rows.roll(-distance, 0) * has_after], 1)


def pool(rows: Tensor, lengths: Tensor) -> Tensor:
    """For each example, the largest value of each column, or 0."""
    return torch.segment_reduce(rows, "max", lengths=lengths, initial=0, unsafe=True)


def spread(rows: Tensor, lengths: Tensor) -> Tensor:
    """Repeats each example's one row for all of its rows."""
    return rows.index_select(0, torch.repeat_interleave(lengths))
