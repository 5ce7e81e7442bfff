"""A small interpreter of shader nodes, which finds the unlit colour at points on a surface.

A value is an array of RGBA rows: one row if it is the same everywhere, else one for each point.
A shader's value is its colour, with its opacity as alpha. A procedural texture gives a typical
spread of values, not the true one at each point, which is enough to tell its main colour.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ...bishop.arrays import Floats

POINTS = 256
MOST_DEPTH = 60

_RANDOM = np.random.default_rng(0)
_EVEN = _RANDOM.permutation(np.linspace(0, 1, POINTS))
_NOISE = _RANDOM.normal(0.5, 0.1, POINTS)
_SPREADS = {"TEX_NOISE": _NOISE, "LAYER_WEIGHT": _EVEN**3, "FRESNEL": _EVEN**8}
ANYWHERE = np.column_stack([_RANDOM.random((POINTS, 3)), np.ones(POINTS)])
_RGB: Any = np.array([1.0, 1.0, 1.0, 0.0])
_ALPHA: Any = 1 - _RGB
_LUMA = [0.2126, 0.7152, 0.0722]
_CLEAR = {"BSDF_GLASS": 0.2, "BSDF_REFRACTION": 0.2, "BSDF_TRANSPARENT": 0.0, "HOLDOUT": 0.0}

_Pair = Callable[[Floats, Floats], Floats]
_OPERATIONS: dict[str, _Pair] = {
    "ADD": np.add,
    "SUBTRACT": np.subtract,
    "MULTIPLY": np.multiply,
    "DIVIDE": lambda a, b: a / np.where(b == 0, np.inf, b),
    "DARKEN": np.minimum,
    "MINIMUM": np.minimum,
    "LIGHTEN": np.maximum,
    "MAXIMUM": np.maximum,
    "POWER": lambda a, b: np.maximum(a, 1e-9) ** b,
    "LESS_THAN": lambda a, b: (a < b) * 1.0,
    "GREATER_THAN": lambda a, b: (a > b) * 1.0,
    "MIX": lambda a, b: b,
    "DIFFERENCE": lambda a, b: np.abs(a - b),
    "SCREEN": lambda a, b: 1 - (1 - a) * (1 - b),
    "OVERLAY": lambda a, b: np.where(a < 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "SOFT_LIGHT": lambda a, b: (1 - 2 * b) * a * a + 2 * a * b,
    "COLOR": lambda a, b: b * _peak(a) / _peak(b),
    "HUE": lambda a, b: b * _peak(a) / _peak(b),
    "VALUE": lambda a, b: a * _peak(b) / _peak(a),
}


class Points(Protocol):
    """What a shader may ask about the points that it is shading."""

    def uv(self, name: str) -> Floats: ...
    def attribute(self, name: str) -> Floats | None: ...
    def object_colour(self) -> Floats: ...
    def image(self, image: Any, uv: Floats, repeat: bool) -> Floats | None: ...


class Unknown(Exception):
    """The colour depends on something that is missing, such as an image file."""


def _peak(colour: Floats) -> Floats:
    return np.maximum(colour[:, :3].max(1, keepdims=True), 1e-9)


def _grey(values: Any) -> Floats:
    return np.asarray(values, float).reshape(-1, 1) * _RGB + _ALPHA


def _with_alpha(colour: Floats, alpha: Any) -> Floats:
    return colour * _RGB + np.reshape(alpha, (-1, 1)) * _ALPHA


def constant(value: Any) -> Floats:
    """Return a number, vector or colour as a value."""
    return _grey(value) if isinstance(value, float | int) else np.array([[*value[:3], 1.0]])


def _shift_hue(colour: Floats, hue: Floats, saturation: Floats, value: Floats) -> Floats:
    rgb, peak = colour[:, :3], _peak(colour)
    span = peak - rgb.min(1, keepdims=True)
    own = np.arctan2(3**0.5 * (rgb[:, 1:2] - rgb[:, 2:]), rgb @ [[2], [-1], [-1]]) / np.pi / 2
    sector = ([5, 3, 1] + 6 * (own + hue - 0.5)) % 6
    drop = np.minimum(sector, 4 - sector).clip(0, 1) * (span / peak * saturation).clip(0, 1)
    return np.pad(peak * value * (1 - drop), ((0, 0), (0, 1)), constant_values=1)


class Shader:
    """Evaluates one tree. A group's tree gets a shader of its own, which knows its caller."""

    def __init__(self, points: Points, caller: "tuple[Shader, Any] | None" = None) -> None:
        self.points, self.caller = points, caller
        self.known: dict[int, Floats] = {}
        self.depth: int = caller[0].depth if caller else 0

    def value(self, socket: Any) -> Floats:
        """Return what arrives at an input."""
        link = (
            next((k for k in socket.links if k.is_valid and not k.is_muted), None)
            if socket.is_linked
            else None
        )
        if link is None:
            return constant(getattr(socket, "default_value", 0.0)) * (socket.type != "SHADER")
        key = link.from_socket.as_pointer()
        if key not in self.known:
            if self.depth > MOST_DEPTH:
                raise Unknown
            self.depth += 1
            self.known[key] = self._output(link.from_node, link.from_socket)
            self.depth -= 1
        return self.known[key]

    def number(self, socket: Any) -> Floats:
        """Return a column of the numbers that arrive at an input."""
        return (self.value(socket)[:, :3] @ _LUMA)[:, None]

    def _output(self, node: Any, output: Any) -> Floats:
        if node.mute:
            through = [k.from_socket for k in node.internal_links if k.to_socket == output]
            return self.value(through[0]) if through else _grey(0)
        method = getattr(self, "_" + node.type.lower(), None)
        found = method(node, output) if method else self._other(node, output)
        return _grey(found[:, 3]) if output.name == "Alpha" and node.type[:5] != "GROUP" else found

    def _other(self, node: Any, output: Any) -> Floats:
        if node.type.startswith("TEX_") or node.type in _SPREADS:
            return _grey(_SPREADS.get(node.type, _EVEN))
        inputs = [socket for socket in node.inputs if socket.enabled]
        colour = next((socket for socket in inputs if socket.type == "RGBA"), None)
        if output.type == "SHADER" and colour is not None:
            return _with_alpha(self.value(colour), _CLEAR.get(node.type, 1.0))
        main = colour or next((socket for socket in inputs if socket.is_linked), None)
        if main is not None:
            return self.value(main)
        if output.type in {"RGBA", "SHADER"}:
            raise Unknown
        return _grey(0.5)

    def _group(self, node: Any, output: Any) -> Floats:
        nodes = node.node_tree.nodes if node.node_tree else ()
        for end in (n for n in nodes if n.type == "GROUP_OUTPUT" and n.is_active_output):
            for socket in end.inputs:
                if socket.identifier == output.identifier:
                    return Shader(self.points, (self, node)).value(socket)
        raise Unknown

    def _group_input(self, _node: Any, output: Any) -> Floats:
        for socket in self.caller[1].inputs if self.caller else ():
            if self.caller and socket.identifier == output.identifier:
                return self.caller[0].value(socket)
        raise Unknown

    def _reroute(self, node: Any, _output: Any) -> Floats:
        return self.value(node.inputs[0])

    def _rgb(self, _node: Any, output: Any) -> Floats:
        return constant(output.default_value)

    _value = _rgb

    def _bsdf_principled(self, node: Any, _output: Any) -> Floats:
        inputs = node.inputs
        colour = self.value(inputs["Base Color"])
        strength = self.number(inputs["Emission Strength"])
        if strength.any():
            light = self.value(inputs["Emission Color"]) * strength
            colour = np.where(_peak(light) > 0.01, colour * 0.5 + light, colour)
            colour = colour / np.maximum(_peak(colour), 1)
        clear = self.number(inputs["Transmission Weight"]) * (1 - self.number(inputs["Metallic"]))
        return _with_alpha(colour, self.number(inputs["Alpha"]) * (1 - 0.8 * clear))

    def _mix_shader(self, node: Any, _output: Any) -> Floats:
        first, second = (self.value(socket) for socket in node.inputs[1:3])
        share = self.number(node.inputs[0]).clip(0, 1)
        # A glossy coat over a colour is seen as shine, not as a paler colour.
        sources = [s.links[0].from_node.type if s.is_linked else "" for s in node.inputs[1:3]]
        coat = [0.1 if kind == "BSDF_GLOSSY" or "ANISOTROPIC" in kind else 1.0 for kind in sources]
        a, b = first[:, 3:] * (1 - share), second[:, 3:] * share
        colour = (first * a * coat[0] + second * b * coat[1]) / (a * coat[0] + b * coat[1] + 1e-9)
        return _with_alpha(colour, a + b)

    def _add_shader(self, node: Any, _output: Any) -> Floats:
        first, second = (self.value(socket) for socket in node.inputs)
        colour = first * first[:, 3:] + second * second[:, 3:]
        return _with_alpha(colour / np.maximum(_peak(colour), 1), np.maximum(first, second)[:, 3])

    def _mix(self, node: Any, _output: Any) -> Floats:
        factor, *pair = (socket for socket in node.inputs if socket.enabled)
        share, first = self.number(factor).clip(0, 1), self.value(pair[0])
        if not share.any():
            return first
        kind = node.blend_type if pair[0].type == "RGBA" else "MIX"
        mixed = _OPERATIONS.get(kind, lambda a, _: a)(first, self.value(pair[1]))
        return first + share * (mixed - first)

    _mix_rgb = _mix

    def _math(self, node: Any, _output: Any) -> Floats:
        operation = _OPERATIONS.get(node.operation, lambda a, _: a)
        result = operation(self.number(node.inputs[0]), self.number(node.inputs[1]))
        return _grey(result.clip(0, 1) if node.use_clamp else result)

    def _valtorgb(self, node: Any, _output: Any) -> Floats:
        ramp = node.color_ramp
        return np.array([ramp.evaluate(at)[:] for at in self.number(node.inputs[0])[:, 0].tolist()])

    def _invert(self, node: Any, _output: Any) -> Floats:
        colour = self.value(node.inputs[1])
        return colour + self.number(node.inputs[0]) * (1 - 2 * colour)

    def _gamma(self, node: Any, _output: Any) -> Floats:
        return _OPERATIONS["POWER"](self.value(node.inputs[0]), self.number(node.inputs[1]))

    def _brightcontrast(self, node: Any, _output: Any) -> Floats:
        bright, contrast = (self.number(socket) for socket in node.inputs[1:3])
        return np.maximum((1 + contrast) * self.value(node.inputs[0]) + bright - contrast / 2, 0)

    def _hue_sat(self, node: Any, _output: Any) -> Floats:
        hue, saturation, value, share = (self.number(socket) for socket in node.inputs[:4])
        colour = self.value(node.inputs[4])
        return colour + share * (_shift_hue(colour, hue, saturation, value) - colour)

    def _rgbtobw(self, node: Any, _output: Any) -> Floats:
        return _grey(self.number(node.inputs[0]))

    def _separate_color(self, node: Any, output: Any) -> Floats:
        return _grey(self.value(node.inputs[0])[:, node.outputs[:].index(output)])

    _sepxyz = _separate_color

    def _combine_color(self, node: Any, _output: Any) -> Floats:
        a, b, c = np.broadcast_arrays(*(self.number(socket) for socket in node.inputs[:3]))
        if getattr(node, "mode", "RGB") == "RGB":
            return np.hstack([a, b, c, np.ones_like(a)])
        return _shift_hue(constant((1, 0, 0)), a + 0.5, b, c)

    _combxyz = _combine_color

    def _tex_checker(self, node: Any, output: Any) -> Floats:
        odd = _EVEN[:, None] > 0.5
        if output.type != "RGBA":
            return _grey(odd)
        return np.where(odd, self.value(node.inputs["Color1"]), self.value(node.inputs["Color2"]))

    def _tex_brick(self, node: Any, output: Any) -> Floats:
        mortar = _EVEN[:, None] > 0.85
        if output.type != "RGBA":
            return _grey(mortar)
        first, second = self.value(node.inputs["Color1"]), self.value(node.inputs["Color2"])
        bricks = first + _EVEN[:, None] / 0.85 * (second - first)
        return np.where(mortar, self.value(node.inputs["Mortar"]), bricks)

    def _tex_image(self, node: Any, _output: Any) -> Floats:
        uv = self.value(node.inputs[0]) if node.inputs[0].is_linked else self.points.uv("")
        found = self.points.image(node.image, uv, node.extension == "REPEAT")
        if found is None:
            raise Unknown
        return found

    def _uvmap(self, node: Any, _output: Any) -> Floats:
        return self.points.uv(node.uv_map)

    def _tex_coord(self, _node: Any, output: Any) -> Floats:
        return self.points.uv("") if output.name == "UV" else ANYWHERE

    def _new_geometry(self, _node: Any, output: Any) -> Floats:
        return ANYWHERE if output.type == "VECTOR" else _grey(0.5 * (output.name != "Backfacing"))

    def _light_path(self, _node: Any, output: Any) -> Floats:
        return _grey(output.name == "Is Camera Ray")

    def _mapping(self, node: Any, _output: Any) -> Floats:
        vector, scale = self.value(node.inputs[0]), self.value(node.inputs["Scale"])
        shift = self.value(node.inputs[1]) * node.inputs[1].enabled
        cos, sin = (f(self.value(node.inputs["Rotation"])[0, 2]) for f in (np.cos, np.sin))
        turn = np.eye(4)
        turn[:2, :2] = [[cos, sin], [-sin, cos]]
        if node.vector_type == "TEXTURE":
            return _OPERATIONS["DIVIDE"]((vector - shift) @ turn.T, scale)
        return vector * scale @ turn + shift

    def _vertex_color(self, node: Any, _output: Any) -> Floats:
        name = node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name
        found = self.points.attribute(name)
        return _grey(1) if found is None else found

    def _attribute(self, node: Any, output: Any) -> Floats:
        if node.attribute_type == "OBJECT" and node.attribute_name == "color":
            return self.points.object_colour()
        return self._vertex_color(node, output)

    def _object_info(self, _node: Any, output: Any) -> Floats:
        return self.points.object_colour() if output.name in {"Color", "Alpha"} else _grey(_EVEN)
