"""The checker: the base encoder, with embeddings for the marks and one score for each piece."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from base_model import BaseModel

MARK_CAPACITY = 64
NORM_EPSILON = 1e-12
#: Most pieces are faultless.
INITIAL_SCORE = -4.0
HAS_FAST_BFLOAT16 = any(
    torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")
)


class Linear(nn.Module):
    def __init__(self, base: BaseModel, module: str) -> None:
        super().__init__()
        self.base = base.matrix(module)
        self.weight = nn.Parameter(torch.tensor(self.base.values().T).contiguous())
        self.bias = nn.Parameter(torch.tensor(base.tensors[f"{module}.bias"]))

    def forward(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.weight, self.bias)


def layer_norm(base: BaseModel, module: str) -> nn.LayerNorm:
    weights = {part: torch.tensor(base.tensors[f"{module}.{part}"]) for part in ("weight", "bias")}
    norm = nn.LayerNorm(len(weights["bias"]), eps=NORM_EPSILON)
    norm.load_state_dict(weights)
    return norm


class Layer(nn.Module):
    def __init__(self, base: BaseModel, module: str) -> None:
        super().__init__()
        self.heads = base.heads
        self.query = Linear(base, f"{module}.attention.self.query")
        self.key = Linear(base, f"{module}.attention.self.key")
        self.value = Linear(base, f"{module}.attention.self.value")
        self.merge = Linear(base, f"{module}.attention.output.dense")
        self.attention_norm = layer_norm(base, f"{module}.attention.output.LayerNorm")
        self.widen = Linear(base, f"{module}.intermediate.dense")
        self.narrow = Linear(base, f"{module}.output.dense")
        self.output_norm = layer_norm(base, f"{module}.output.LayerNorm")

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        query, key, value = (
            linear(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for linear in (self.query, self.key, self.value)
        )
        # On a CPU the fused attention is slow to differentiate in bfloat16.
        with torch.autocast("cpu", enabled=False):
            mask = present[:, None, None, :]
            attended = functional.scaled_dot_product_attention(
                query.float(), key.float(), value.float(), mask
            )
        states = self.attention_norm(states + self.merge(attended.transpose(1, 2).flatten(2)))
        output: Tensor = self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return output


class Checker(nn.Module):
    def __init__(self, base: BaseModel) -> None:
        super().__init__()
        # These stay as they are: most words never occur in training, and would be left behind by the rest.
        self.words = torch.tensor(base.matrix("embeddings.word_embeddings").values())
        self.positions = torch.tensor(base.matrix("embeddings.position_embeddings").values())
        self.segment = torch.tensor(base.matrix("embeddings.token_type_embeddings").values()[0])
        width = len(self.segment)
        self.marks = nn.Parameter(torch.randn(MARK_CAPACITY, width) * 0.004)
        self.norm = layer_norm(base, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(Layer(base, f"encoder.layer.{index}") for index in range(base.depth))
        self.head = nn.Linear(width, 1)
        nn.init.constant_(self.head.bias, INITIAL_SCORE)

    def forward(self, ids: Tensor, positions: Tensor, marks: Tensor, present: Tensor) -> Tensor:
        """For each piece, the log-odds that it shows the call to be wrong."""
        marked = functional.embedding(marks, self.marks).sum(-2)
        states = self.norm(self.words[ids] + self.positions[positions] + self.segment + marked)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and HAS_FAST_BFLOAT16):
            for layer in self.layers:
                states = layer(states, present)
        scores: Tensor = self.head(states.float()).squeeze(-1)
        return scores.masked_fill(~present, -1e4)


def load_trained(base: BaseModel, checkpoint: Path) -> Checker:
    model = Checker(base)
    model.load_state_dict(torch.load(checkpoint)["average"])
    model.eval()
    return model
