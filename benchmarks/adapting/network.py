"""Moonshine in PyTorch, as `speech/moonshine/convert.py` builds it, with a trainable adapter."""

import numpy as np
import torch
from bishop_voice.speech.moonshine.convert import HEADS, ROTATED, VOCABULARY, Weights
from torch import Tensor
from torch.nn import functional as F

RANK = 16
SHARE = 0.6  # of the learned change that is kept; all of it suits synthetic voices too well


class Network:
    """An encoder or a decoder. Its published weights are frozen."""

    def __init__(self, weights: Weights) -> None:
        self.weights = {name: torch.tensor(array) for name, array in weights.items()}
        count = sum(name.endswith("/self_attn/q_proj/MatMul") for name in weights)
        self.layers = [f"layers.{number}" for number in range(count)]
        self.adapter: dict[str, tuple[Tensor, Tensor]] = {}

    def add_adapter(self) -> list[Tensor]:
        """Give each matrix a change of low rank, at first zero, and return its factors."""
        for name, weight in self.weights.items():
            if name.endswith(
                ("/Conv", "_proj/MatMul", "/dense/MatMul", "fc1/MatMul", "fc2/MatMul")
            ):
                down = torch.randn(len(weight), RANK) * weight.std()
                up = torch.zeros(RANK, weight[0].numel())
                self.adapter[name] = down, up.requires_grad_()
                down.requires_grad_()
        return [factor for pair in self.adapter.values() for factor in pair]

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the adapter in the form that the conversion reads."""
        pairs = {
            name: torch.cat([down, up.T]).detach() for name, (down, up) in self.adapter.items()
        }
        return {
            name: (pair.numpy() * SHARE**0.5).astype(np.float16) for name, pair in pairs.items()
        }

    def _linear(self, x: Tensor, layer: str) -> Tensor:
        y = x @ self.weights[name := f"{layer}/MatMul"]
        if name in self.adapter:
            y = y + x @ self.adapter[name][0] @ self.adapter[name][1]
        return y + self.weights[f"{layer}/Add"] if f"{layer}/Add" in self.weights else y

    def _convolution(self, x: Tensor, layer: str, stride: int) -> Tensor:
        kernel = self.weights[name := f"{layer}/Conv"]
        if name in self.adapter:
            kernel = kernel + torch.matmul(*self.adapter[name]).view(kernel.shape)
        return F.conv1d(x, kernel, self.weights.get(f"{name}/bias"), stride)

    def _norm(self, x: Tensor, layer: str) -> Tensor:
        return F.layer_norm(x, x.shape[-1:], self.weights[f"{layer}/Mul"])

    def _attend(
        self, x: Tensor, part: str, to: Tensor | None = None, causal: bool = False
    ) -> Tensor:
        sources = (x, x, x) if to is None else (x, to, to)
        query, keys, values = (
            self._linear(source, f"{part}/{role}_proj").unflatten(2, (HEADS, -1)).transpose(1, 2)
            for role, source in zip("qkv", sources, strict=True)
        )
        if to is None:
            query, keys = _rotated(query), _rotated(keys)
        mixed = F.scaled_dot_product_attention(query, keys, values, is_causal=causal)
        return self._linear(mixed.transpose(1, 2).flatten(2), f"{part}/dense")

    def encode(self, sounds: Tensor) -> Tensor:
        """From (clips, samples) to (clips, frames, width)."""
        x = F.group_norm(torch.tanh(self._convolution(sounds[:, None], "conv1", 64)), 1)
        x = x * self.weights["groupnorm/Mul"] + self.weights["groupnorm/Add"]
        x = F.gelu(self._convolution(F.gelu(self._convolution(x, "conv2", 3)), "conv3", 2)).mT
        for layer in self.layers:
            x = x + self._attend(self._norm(x, f"{layer}/input_layernorm"), f"{layer}/self_attn")
            normed = self._norm(x, f"{layer}/post_attention_layernorm")
            inner = F.gelu(self._linear(normed, f"{layer}/mlp/fc1"))
            x = x + self._linear(inner, f"{layer}/mlp/fc2")
        return self._norm(x, "layer_norm")

    def decode(self, tokens: Tensor, sound: Tensor, wanted: Tensor) -> Tensor:
        """Return the log chances of what follows each of the `wanted` tokens."""
        table = self.weights["embed_tokens/Gather"][:VOCABULARY]
        x = table[tokens]
        for layer in self.layers:
            normed = self._norm(x, f"{layer}/input_layernorm")
            x = x + self._attend(normed, f"{layer}/self_attn", causal=True)
            normed = self._norm(x, f"{layer}/post_attention_layernorm")
            x = x + self._attend(normed, f"{layer}/encoder_attn", sound)
            both = self._linear(self._norm(x, f"{layer}/final_layernorm"), f"{layer}/mlp/up_proj")
            inner, gate = both.chunk(2, dim=2)
            x = x + self._linear(F.silu(gate) * inner, f"{layer}/mlp/down_proj")
        return F.log_softmax(self._norm(x[wanted], "norm") @ table.T, dim=1)


def _rotated(x: Tensor) -> Tensor:
    angles = torch.arange(x.shape[2])[:, None] * 10_000.0 ** -(
        torch.arange(0, ROTATED, 2) / ROTATED
    )
    even, odd = x[..., :ROTATED:2], x[..., 1:ROTATED:2]
    turned = (even * angles.cos() - odd * angles.sin(), odd * angles.cos() + even * angles.sin())
    return torch.cat([torch.stack(turned, dim=4).flatten(3), x[..., ROTATED:]], dim=3)
