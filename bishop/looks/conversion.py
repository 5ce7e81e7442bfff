"""Builds the encoder's ONNX file from DINOv2's published weights, with no need for PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from scipy.ndimage import zoom

from ..arrays import Floats
from .pictures import PATCH, SIZE

_WIDTH = 384
_HEADS = 6
_LAYERS = 12
_CONTRIB = "com.microsoft"
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def read_safetensors(path: Path) -> dict[str, Floats]:
    """Read a safetensors file whose tensors are all 32-bit floats."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    return {
        name: np.frombuffer(
            data, "<f4", int(np.prod(entry["shape"])), start + entry["data_offsets"][0]
        ).reshape(entry["shape"])
        for name, entry in json.loads(data[8:start]).items()
        if name != "__metadata__"
    }


class _Graph:
    """An ONNX graph under construction. Values are named by strings."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                array = value.astype(np.float32) if value.dtype.kind == "f" else value
                value = f"c{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(array, value))
            names.append(value)
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def linear(self, value: str, weight: Floats, bias: Floats) -> str:
        """Add a layer whose weights are rounded to 7 bits, with a scale for each output.

        With all 8, sums overflow on processors that lack VNNI, which would change the vectors.
        """
        scale = np.abs(weight).max(1) / 63 + 1e-12
        rounded = np.round(weight / scale[:, None]).astype(np.int8).T
        return self.add("DynamicQuantizeMatMul", value, rounded, scale, "", bias, domain=_CONTRIB)


def _positions(table: Floats, side: int) -> Floats:
    """Resample the patches' position vectors for a picture of `side` by `side` patches."""
    known = round(len(table) ** 0.5)
    resample = np.asarray(
        zoom(np.eye(known), (side / known, 1), order=3, mode="nearest", grid_mode=True)
    )
    grid = table.reshape(known, known, _WIDTH)
    return np.einsum("ai,bj,ijw->abw", resample, resample, grid, optimize=True).reshape(-1, _WIDTH)


def convert(weights: dict[str, Floats]) -> bytes:
    """Return a model from one picture's patches, as bytes, to its tokens, class token first."""
    graph, side = _Graph(), SIZE // PATCH
    add = graph.add

    def pair(name: str) -> tuple[Floats, Floats]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def normalise(value: str, name: str) -> str:
        return add("LayerNormalization", value, *pair(name), epsilon=1e-6)

    def branch(value: str, name: str, gain: Floats) -> str:
        weight, bias = pair(name)
        return graph.linear(value, weight * gain[:, None], bias * gain)

    # The picture's normalisation is folded into the first layer.
    weight, bias = pair("embeddings.patch_embeddings.projection")
    weight = weight.transpose(2, 3, 1, 0) / _DEVIATION[:, None]
    positions = weights["embeddings.position_embeddings"][0]
    offsets = _positions(positions[1:], side) + bias - (weight * _MEAN[:, None]).sum((0, 1, 2))
    pixels = add("Cast", "patches", to=TensorProto.FLOAT)
    tokens = add("Add", add("MatMul", pixels, weight.reshape(1, -1, _WIDTH) / 255), offsets)
    tokens = add("Concat", weights["embeddings.cls_token"] + positions[0], tokens, axis=1)
    for index in range(_LAYERS):
        layer = f"encoder.layer.{index}"
        normal = normalise(tokens, f"{layer}.norm1")
        asked = (
            graph.linear(normal, *pair(f"{layer}.attention.attention.{part}"))
            for part in ("query", "key", "value")
        )
        mixed = add("MultiHeadAttention", *asked, domain=_CONTRIB, num_heads=_HEADS)
        gain = weights[f"{layer}.layer_scale1.lambda1"]
        tokens = add("Add", tokens, branch(mixed, f"{layer}.attention.output.dense", gain))
        wide = graph.linear(normalise(tokens, f"{layer}.norm2"), *pair(f"{layer}.mlp.fc1"))
        wide = add("Gelu", wide, domain=_CONTRIB)
        gain = weights[f"{layer}.layer_scale2.lambda1"]
        tokens = add("Add", tokens, branch(wide, f"{layer}.mlp.fc2", gain))
    output = normalise(tokens, "layernorm")
    patches = helper.make_tensor_value_info(
        "patches", TensorProto.UINT8, [1, side**2, PATCH**2 * 3]
    )
    result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "dinov2-small", [patches], [result], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=8,
    )
    return model.SerializeToString()
