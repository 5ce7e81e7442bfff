"""Rebuild Moonshine's published networks in a form that suits a beam search. Runs once.

The published decoder keeps one cache for each hypothesis, and its 8-bit edition scales each
whole matrix by one number. Here the decoder takes a tree of tokens with one shared cache, so a
step for a whole beam costs little more than a step for one hypothesis, and weights are rounded
to 8 bits in small blocks, which keeps them close to the original.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = dict[str, NDArray[np.float32]]

HEADS = 8
ROTATED = 32  # how many of a head's dimensions encode position
BLOCK = 32  # weights that share one scale
VOCABULARY = 32_000  # the tokens beyond these are never spoken
_CONTRIB = "com.microsoft"


def read_weights(path: Path) -> Weights:
    """Return weights by the name of the layer that uses them, such as "layers.0/mlp/fc1/Add"."""
    graph = onnx.load(path).graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    if graph.node[0].op_type == "If":  # the decoder: its branch for the first step has every layer
        graph = helper.get_node_attr_value(graph.node[0], "else_branch")
        stored |= {tensor.name: tensor for tensor in graph.initializer}
    weights: Weights = {}
    for node in graph.node:
        name = node.name.removeprefix("/model/decoder").lstrip("/")
        tensors = [stored[source] for source in node.input if source in stored]
        for key, tensor in zip((name, f"{name}/bias"), tensors, strict=False):
            weights[key] = numpy_helper.to_array(tensor)
    return weights


def _adapted(weights: Weights, adapter: Path) -> Weights:
    """Add a change of low rank to each matrix that the adapter names. Its factors are stacked."""
    changed = dict(weights)
    with np.load(adapter) as factors:
        for name, both in factors.items():
            down, up = np.split(both.astype(np.float32), [len(weights[name])])
            changed[name] = weights[name] + (down @ up.T).reshape(weights[name].shape)
    return changed


def _round(matrix: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Round an (outputs, inputs) matrix to bytes around 128, with a scale for each block."""
    padded = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % BLOCK)))
    blocks = padded.reshape(len(matrix), -1, BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
    return (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8), scales.astype(np.float32)


class _Graph:
    """A network under construction. Values are named by strings; rows are frames or tokens."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.width = weights["layers.0/input_layernorm/Mul"].size
        self.head = self.width // HEADS
        count = sum(name.endswith("/self_attn/q_proj/MatMul") for name in weights)
        self.layers = [f"layers.{number}" for number in range(count)]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype({"f": np.float32, "i": np.int64}.get(array.dtype.kind, array.dtype))
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return self._constants[-1].name

    def op(self, kind: str, *inputs: Any, out: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        out = out or f"v{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [out], **attributes))
        return out

    def rounded_product(self, x: str, rounded: Any, scales: Any, shape: Sequence[int]) -> str:
        return self.op(
            "MatMulNBits", x, rounded, scales, domain=_CONTRIB,
            N=shape[0], K=shape[1], bits=8, block_size=BLOCK, accuracy_level=4,
        )  # fmt: skip

    def linear(self, x: str, layer: str, weights: Weights | None = None) -> str:
        weights = weights or self.weights
        matrix = weights[f"{layer}/MatMul"].T
        y = self.rounded_product(x, *_round(matrix), matrix.shape)
        return self.op("Add", y, weights[f"{layer}/Add"]) if f"{layer}/Add" in weights else y

    def convolution(self, x: str, layer: str, stride: int) -> str:
        """A convolution over rows, as a product with each window, so that it too runs in 8 bits."""
        kernel = self.weights[f"{layer}/Conv"]
        size = kernel.shape[2]
        matrix = kernel.transpose(0, 2, 1).reshape(len(kernel), -1)
        stop = self.op("Sub", self.op("Gather", self.op("Shape", x), 0), size - 1)
        starts = self.op("Unsqueeze", self.op("Range", 0, stop, stride), [1])
        windows = self.op("Flatten", self.op("Gather", x, self.op("Add", starts, np.arange(size))))
        y = self.rounded_product(windows, *_round(matrix), matrix.shape)
        return self.gelu(self.op("Add", y, self.weights[f"{layer}/Conv/bias"]))

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=_CONTRIB)

    def norm(self, x: str, layer: str) -> str:
        return self.op("LayerNormalization", x, self.weights[f"{layer}/Mul"], epsilon=1e-5)

    def heads(self, x: str, layer: str, weights: Weights | None = None, out: str = "") -> str:
        """Project rows, and split them into (heads, rows, head)."""
        split = self.op("Reshape", self.linear(x, layer, weights), [0, HEADS, self.head])
        return self.op("Transpose", split, perm=[1, 0, 2], out=out)

    def angles(self, positions: str) -> tuple[str, str]:
        """Return the cosines and sines of the rotary position code."""
        rates = np.zeros(self.head)
        rates[:ROTATED] = np.repeat(10_000.0 ** -(np.arange(0, ROTATED, 2) / ROTATED), 2)
        column = self.op("Unsqueeze", self.op("Cast", positions, to=TensorProto.FLOAT), [1])
        angles = self.op("Mul", column, rates)
        return self.op("Cos", angles), self.op("Sin", angles)

    def rotate(self, x: str, angles: tuple[str, str]) -> str:
        quarter_turn = np.kron(np.eye(self.head // 2), [[0.0, 1.0], [-1.0, 0.0]])
        turned = self.op("Mul", self.op("MatMul", x, quarter_turn), angles[1])
        return self.op("Add", self.op("Mul", x, angles[0]), turned)

    def attend(self, layer: str, query: str, keys: str, values: str, mask: str = "") -> str:
        scale = self.head**-0.5
        scores = self.op("FusedMatMul", query, keys, domain=_CONTRIB, transB=1, alpha=scale)
        shares = self.op("Softmax", self.op("Add", scores, mask) if mask else scores)
        mixed = self.op("Transpose", self.op("MatMul", shares, values), perm=[1, 0, 2])
        return self.linear(self.op("Flatten", mixed), f"{layer}/dense")

    def self_attend(self, x: str, layer: str, angles: tuple[str, str], cached: bool) -> str:
        normed, part = self.norm(x, f"{layer}/input_layernorm"), f"{layer}/self_attn"
        query, keys, values = (self.heads(normed, f"{part}/{role}_proj") for role in "qkv")
        query, keys = self.rotate(query, angles), self.rotate(keys, angles)
        if cached:
            keys = self.op("Concat", f"past.{layer}.k", keys, axis=1, out=f"now.{layer}.k")
            values = self.op("Concat", f"past.{layer}.v", values, axis=1, out=f"now.{layer}.v")
        return self.op("Add", x, self.attend(part, query, keys, values, "mask" if cached else ""))

    def caches(self, kind: str) -> list[str]:
        return [f"{kind}.{layer}.{role}" for layer in self.layers for role in "kv"]

    def save(self, path: Path, inputs: list[str], outputs: list[str]) -> None:
        def describe(name: str) -> onnx.ValueInfoProto:
            whole = name in ("tokens", "positions")
            shape = [HEADS, None, self.head] if "." in name else None
            kind = TensorProto.INT64 if whole else TensorProto.FLOAT
            return helper.make_tensor_value_info(name, kind, shape)

        ends = [describe(name) for name in inputs], [describe(name) for name in outputs]
        graph = helper.make_graph(self._nodes, path.stem, *ends, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def _write_encoder(weights: Weights, decoder: Weights, path: Path) -> None:
    """From "audio" (1, 1, samples) to the keys and values that each decoder layer attends to."""
    g = _Graph(weights)
    x = g.op("Tanh", g.op("Conv", "audio", weights["conv1/Conv"], strides=[64]))
    x = g.op("InstanceNormalization", g.op("Reshape", x, [1, 1, -1]), [1.0], [0.0], epsilon=1e-5)
    x = g.op("Transpose", g.op("Reshape", x, [g.width, -1]), perm=[1, 0])
    x = g.op("Add", g.op("Mul", x, weights["groupnorm/Mul"].T), weights["groupnorm/Add"].T)
    x = g.convolution(g.convolution(x, "conv2", stride=3), "conv3", stride=2)
    angles = g.angles(g.op("Range", 0, g.op("Gather", g.op("Shape", x), 0), 1))
    for layer in g.layers:
        x = g.self_attend(x, layer, angles, cached=False)
        inner = g.linear(g.norm(x, f"{layer}/post_attention_layernorm"), f"{layer}/mlp/fc1")
        x = g.op("Add", x, g.linear(g.gelu(inner), f"{layer}/mlp/fc2"))
    x = g.norm(x, "layer_norm")
    for layer in g.layers:
        for role in "kv":
            g.heads(x, f"{layer}/encoder_attn/{role}_proj", decoder, out=f"sound.{layer}.{role}")
    g.save(path, ["audio"], g.caches("sound"))


def _write_decoder(weights: Weights, path: Path) -> None:
    """From new "tokens", each seeing what its row of "mask" allows, to log chances of the next.

    A token whose "focus" is 0 attends to all of the sound evenly, and so cannot make out words.
    """
    g = _Graph(weights)
    table = weights["embed_tokens/Gather"][:VOCABULARY]
    rounded, scales = (g.constant(part) for part in _round(table))
    x = g.op("Sub", g.op("Cast", g.op("Gather", rounded, "tokens"), to=TensorProto.FLOAT), 128.0)
    x = g.op("Flatten", g.op("Mul", x, g.op("Unsqueeze", g.op("Gather", scales, "tokens"), [2])))
    angles = g.angles("positions")
    for layer in g.layers:
        x = g.self_attend(x, layer, angles, cached=True)
        normed, part = g.norm(x, f"{layer}/post_attention_layernorm"), f"{layer}/encoder_attn"
        query = g.op("Mul", g.heads(normed, f"{part}/q_proj"), "focus")
        x = g.op("Add", x, g.attend(part, query, f"sound.{layer}.k", f"sound.{layer}.v"))
        both = g.linear(g.norm(x, f"{layer}/final_layernorm"), f"{layer}/mlp/up_proj")
        half = len(weights[f"{layer}/mlp/down_proj/MatMul"])
        inner, gate = (g.op("Slice", both, [at], [at + half], [1]) for at in (0, half))
        gated = g.op("Mul", g.op("Mul", gate, g.op("Sigmoid", gate)), inner)
        x = g.op("Add", x, g.linear(gated, f"{layer}/mlp/down_proj"))
    last = g.norm(x, "norm")
    g.op("LogSoftmax", g.rounded_product(last, rounded, scales, table.shape), out="chances")
    inputs = ["tokens", "positions", "mask", "focus", *g.caches("sound"), *g.caches("past")]
    g.save(path, inputs, ["chances", *g.caches("now")])


def _write_tokens(tokenizer: Path, path: Path) -> None:
    """List each token's text, with a space for the mark that starts a word."""
    numbers = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    texts = [text.replace("\u2581", " ") for text in sorted(numbers, key=numbers.get)]
    path.write_text(json.dumps(texts[:VOCABULARY]), "ascii")


def convert(
    encoder: Path, decoder: Path, tokenizer: Path, folder: Path, adapter: Path | None = None
) -> None:
    """Write the files that `Network` loads into `folder`, from the published full-size ones."""
    weights, decoder_weights = read_weights(encoder), read_weights(decoder)
    weights = _adapted(weights, adapter) if adapter else weights
    _write_encoder(weights, decoder_weights, folder / "encoder.onnx")
    _write_decoder(decoder_weights, folder / "decoder.onnx")
    _write_tokens(tokenizer, folder / "tokens.json")
