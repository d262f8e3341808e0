"""The scorers of src/engines/local/scorers, each with its loss and its schedule.

The engine's tests compare its scores with these, so a change to one side alone does not go unseen.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from examples import Batch, runs
from network import Dropout, Network, pool, spread, window

OPENS, WITHIN, CLOSES, ROLES = 0, 1, 2, 3
COUNT_CLASSES = 10
IMPOSSIBLE = -1e4


def score_actions(network: Network, batch: Batch) -> Tensor:
    pairs = network.embed("action.pairs", batch, "wordPairs", 1)
    return network.perceptron("action", batch, "measures", 16, 1) + pairs


def score_constants(network: Network, batch: Batch) -> Tensor:
    return network.perceptron("constant", batch, "features", 24, 1)


def score_flags(network: Network, batch: Batch) -> Tensor:
    return network.perceptron("flag", batch, "features", 24, 1)


def score_spans(network: Network, batch: Batch) -> Tensor:
    width, final_width = 40, 24
    tokens, questions = batch.features["tokens"].lengths, batch.features["parameters"].lengths
    words = network.embed("span.tokens", batch, "tokens", width)
    words = words + network.project("span.vectors", batch, "vectors", width)
    context = network.convolve("span.context", words, tokens, [1, 2])
    queries = network.embed("span.parameter", batch, "parameters", width)
    queries = queries + network.project("span.meaning", batch, "meanings", width)

    # From here on there is a row for each token of each question.
    lengths = tokens.repeat_interleave(questions)
    first_tokens = (tokens.cumsum(0) - tokens).repeat_interleave(questions)
    token = torch.from_numpy(runs(first_tokens.numpy(), lengths.numpy()))
    shared = network.linear("span.shared", context, width).index_select(0, token)
    gated = network.linear("span.gated", context, width).index_select(0, token)
    relevant = gated * spread(network.linear("span.gate", queries, width), lengths)
    own = network.embed("span.pairs", batch, "pairs", width) + spread(queries, lengths)
    units = network.relu(shared + relevant + own)

    strongest = pool(units.index_select(0, token.argsort(stable=True)), questions.repeat_interleave(tokens))
    rivalry = network.linear("span.rivals", strongest, final_width).index_select(0, token)
    nearby = network.linear("span.nearby", window(units, lengths, 1), final_width)
    overall = spread(network.linear("span.overall", pool(units, lengths), final_width), lengths)
    by_token = network.linear("span.roles", network.relu(nearby + rivalry + overall), ROLES)
    by_length = network.linear("span.lengths", queries, COUNT_CLASSES)

    question = torch.repeat_interleave(batch.numbers["options"].data[:, 0].long())
    first, last, length_class = batch.numbers["candidates"].data.long().T
    start = (lengths.cumsum(0) - lengths)[question]
    # The running sum goes through the whole batch, and would lose the small differences in single precision.
    through = by_token[:, WITHIN].double().cumsum(0)
    opening = by_token[:, OPENS] + by_token[:, WITHIN] - through
    closing = by_token[:, CLOSES] + through
    scores = (opening.index_select(0, start + first) + closing.index_select(0, start + last)).float()
    return (scores + by_length.flatten().index_select(0, question * COUNT_CLASSES + length_class))[:, None]


def score_wording(network: Network, batch: Batch) -> Tensor:
    width, outputs, lengths = 32, 4, batch.features["tokens"].lengths
    words = network.embed("wording.tokens", batch, "tokens", width)
    context = network.convolve("wording.context", words, lengths, [1, 2])
    signs = pool(network.linear("wording.signs", context, 2 * width), lengths)
    whole = network.embed("wording.whole", batch, "whole", width)
    units = network.relu(network.linear("wording.hidden", signs, width) + whole)
    return network.linear("wording.output", units, outputs) + network.linear("wording.direct", signs, outputs)


def score_unhonoured(network: Network, batch: Batch) -> Tensor:
    width, lengths = 48, batch.features["tokens"].lengths
    words = network.embed("unhonoured.tokens", batch, "tokens", width)
    words = words + network.embed("unhonoured.attachments", batch, "attachments", width)
    words = words + network.project("unhonoured.vectors", batch, "vectors", width)
    context = network.convolve("unhonoured.context", words, lengths, [1, 2])
    overall = network.linear("unhonoured.overall", pool(context, lengths), width)
    overall = overall + network.embed("unhonoured.whole", batch, "whole", width)
    units = network.relu(network.linear("unhonoured.hidden", context, width) + spread(overall, lengths))
    return network.linear("unhonoured.output", units, 1)


def score_confidence(network: Network, batch: Batch) -> Tensor:
    return network.perceptron("confidence", batch, "features", 48, 2)


def log_sum_exp(scores: Tensor, lengths: Tensor, last: Tensor) -> Tensor:
    """Over each run of scores, together with one more."""
    top = torch.segment_reduce(scores.detach(), "max", lengths=lengths, initial=IMPOSSIBLE).maximum(last)
    run = torch.repeat_interleave(lengths)
    return (last - top).exp().index_add(0, run, (scores - top[run]).clamp(min=-60).exp()).log() + top


def choice_losses(scores: Tensor, batch: Batch) -> Tensor:
    """For each question, minus the log of the probability that a softmax gives to all its right options."""
    counts, none_is_offered, none_is_right, weights = batch.numbers["options"].data.T
    is_right = batch.numbers["right"].data[:, 0] > 0
    scores, lengths = scores[:, 0], counts.long()
    of_all = log_sum_exp(scores, lengths, IMPOSSIBLE * (1 - none_is_offered))
    of_right = log_sum_exp(scores.where(is_right, IMPOSSIBLE), lengths, IMPOSSIBLE * (1 - none_is_right))
    losses: Tensor = weights * (of_all - of_right)
    return losses


def answer_losses(scores: Tensor, batch: Batch) -> Tensor:
    """Each score answers a yes/no question. Its weight is 0 where the truth is not known."""
    truths, weights = (batch.numbers[name].data.reshape(scores.shape) for name in ("right", "weights"))
    return functional.binary_cross_entropy_with_logits(scores, truths, weights, reduction="none")


def loss_of(scores: Tensor, batch: Batch) -> Tensor:
    losses = {"options": choice_losses, "weights": answer_losses}
    return torch.stack(
        [loss(scores, batch).sum() for key, loss in losses.items() if key in batch.numbers]
    ).sum()


@dataclass(frozen=True)
class Scorer:
    score: Callable[[Network, Batch], Tensor]
    epochs: int
    batch: int
    rate: float
    decay: float
    dropout: Dropout
    #: A feature that fewer catalogs have would only teach those catalogs, so it gets no weights.
    least_catalogs: int
    epsilon: float = 0.01


SCORERS = {
    "actions": Scorer(score_actions, 2, 128, 0.012, 0.02, Dropout(), 4),
    "constants": Scorer(score_constants, 4, 64, 0.012, 0.05, Dropout(features=0.15, units=0.15), 6),
    "flags": Scorer(score_flags, 4, 32, 0.01, 0.05, Dropout(features=0.15, units=0.15), 6),
    "spans": Scorer(score_spans, 3, 64, 0.008, 0.05, Dropout(features=0.2, vectors=0.3, units=0.05), 3),
    "wording": Scorer(score_wording, 3, 128, 0.01, 0.05, Dropout(features=0.2, units=0.05), 10),
    "unhonoured": Scorer(
        score_unhonoured, 3, 96, 0.007, 0.1, Dropout(features=0.25, vectors=0.3, units=0.1), 4
    ),
    "confidence": Scorer(score_confidence, 6, 256, 0.008, 0.05, Dropout(units=0.05), 2),
}
