"""What materials look like on the meshes that wear them."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...bishop.arrays import Floats, Ints
from .colours import Palette, blend, palette_of, rgb_of, to_linear
from .forms import exposure, sane, spots
from .labels import telling_words
from .meshes import column, integers, positions, some_triangles
from .shading import ANYWHERE, POINTS, Shader, Unknown
from .shapes import area_vectors, unit

THUMBNAIL = 256
MOST_PIXELS = 4096 * 4096  # a larger image would take seconds and a gigabyte to read
OPAQUE = 0.55
_NODES_ALWAYS = bpy.app.version >= (5, 0)
_DEFAULT_GREY = rgb_of([float(np.float32(0.8))] * 3)


@dataclass(frozen=True)
class Paint:
    """One material, as far as it can be known without a mesh."""

    palette: Palette
    words: str = ""  # from its name
    opaque: bool = True
    one_sided: bool = False  # its back faces are not drawn
    varies: bool = False  # it depends on the mesh's UVs or colours, or on the object's colour
    images: tuple[int, ...] = ()  # `session_uid`s of the images that feed it, its colour's first


BARE = Paint((((0.8, 0.8, 0.8), 1.0),))


def _thumbnail(image: Any) -> Any:
    """Return at most 256 by 256 of an image's pixels as linear RGBA, or None."""
    was_loaded = image.has_data
    width, height = image.size
    channels, small = image.channels, None
    if 0 < width * height <= MOST_PIXELS and channels:
        pixels = np.empty((height, width, channels), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        down, across = -(-height // THUMBNAIL), -(-width // THUMBNAIL)
        picked = pixels[down // 2 :: down, across // 2 :: across]
        small = np.ones((*picked.shape[:2], 4), np.float16)
        rgb = picked[..., :3] if channels >= 3 else picked[..., :1]
        encoded = not image.is_float and not image.colorspace_settings.is_data
        small[..., :3] = to_linear(rgb) if encoded else rgb.clip(0, 100)
        if channels == 4 and image.alpha_mode != "NONE":
            small[..., 3] = picked[..., 3].clip(0, 1)
    if not was_loaded:
        image.buffers_free()
    return small


class _Points:
    """Points on a mesh; without a mesh, points anywhere. It notes what the shader asked for."""

    def __init__(self, paints: "Paints", obj: Any = None, mesh: Any = None) -> None:
        self.paints, self.obj, self.mesh = paints, obj, mesh
        self.varies = False
        self.images: list[int] = []
        self.places: dict[str, Ints] = {}
        self.weights = np.zeros((0, 3))

    def _interpolate(self, values: Floats, domain: str) -> Floats:
        result = np.ones((POINTS, 4))
        result[:, : values.shape[1]] = (self.weights[:, None] @ values[self.places[domain]])[:, 0]
        return result

    def uv(self, name: str) -> Floats:
        self.varies = True
        layers = self.mesh.uv_layers if self.mesh else {}
        layer = layers.get(name) or next((k for k in layers.values() if k.active_render), None)
        if layer is None:
            return ANYWHERE
        return self._interpolate(column(layer.uv, "vector", np.float32, 2), "CORNER")

    def attribute(self, name: str) -> Floats | None:
        self.varies = True
        name = name or (self.mesh and self.mesh.attributes.default_color_name)
        stored = self.mesh.attributes.get(name) if self.mesh and name else None
        if stored is None or stored.domain not in self.places:
            return None
        if stored.data_type == "FLOAT":
            values = column(stored.data, "value", np.float32, 1).repeat(3, 1)
        elif stored.data_type.endswith("COLOR"):
            values = column(stored.data, "color", np.float32, 4)
        else:
            return None
        return self._interpolate(values, stored.domain)

    def object_colour(self) -> Floats:
        self.varies = True
        return np.array([self.obj.color[:] if self.obj else (1.0, 1.0, 1.0, 1.0)])

    def image(self, image: Any, uv: Floats, repeat: bool) -> Floats | None:
        if image is None:
            return None
        uid, cache = image.session_uid, self.paints.thumbnails
        self.images.append(uid)
        if uid not in cache:
            cache[uid] = _thumbnail(image)
        if (pixels := cache[uid]) is None:
            return None
        at = sane(uv[:, 1::-1])
        at = ((at % 1 if repeat else at).clip(0, 0.99999) * pixels.shape[:2]).astype(int)
        return pixels[at[:, 0], at[:, 1]].astype(float)


def _surface(material: Any) -> Any:
    """Return the socket that a material's surface comes into, if it has nodes that reach one."""
    tree = material.node_tree
    if tree is None or not (_NODES_ALWAYS or material.use_nodes):
        return None
    output = tree.get_output_node("EEVEE") or tree.get_output_node("CYCLES")
    return output.inputs[0] if output and output.inputs[0].is_linked else None


def _plain(surface: Any) -> tuple[Any, float] | None:
    """Return the colour and opacity of a lone Principled node: most materials, read quickly."""
    links = surface.id_data.links
    if len(links) != 1 or (node := links[0].from_node).type != "BSDF_PRINCIPLED" or node.mute:
        return None
    inputs = node.inputs
    if inputs["Emission Strength"].default_value or inputs["Transmission Weight"].default_value:
        return None
    return inputs[0].default_value[:], inputs["Alpha"].default_value


def _shade(surface: Any, points: _Points) -> Floats | None:
    try:
        with np.errstate(all="ignore"):
            return np.nan_to_num(Shader(points).value(surface))
    except Unknown:
        return None


class Paints:
    """Materials and images that have been read, by `session_uid`."""

    def __init__(self) -> None:
        self.known: dict[int, Paint] = {}
        self.thumbnails: dict[int, Any] = {}

    def of(self, material: Any) -> Paint:
        """Return a material's paint. An empty slot has one too."""
        if material is None:
            return BARE
        uid = material.session_uid
        if uid not in self.known:
            self.known[uid] = self._read(material)
        return self.known[uid]

    def _read(self, material: Any) -> Paint:
        *viewport, opacity = material.diffuse_color[:]
        palette, points = ((rgb_of(viewport), 1.0),), _Points(self)
        surface = _surface(material)
        if surface and (plain := _plain(surface)):
            # Someone who has set only the viewport's colour sees that one.
            if (rgb := rgb_of(plain[0])) != _DEFAULT_GREY:
                palette = ((rgb, 1.0),)
            opacity = plain[1]
        elif surface and (values := _shade(surface, points)) is not None:
            palette, opacity = palette_of(values), values[:, 3].mean()
        words, one_sided = telling_words(material.name), material.use_backface_culling
        return Paint(
            palette, words, bool(opacity > OPAQUE), one_sided, points.varies, tuple(points.images)
        )

    def on_mesh(self, obj: Any, mesh: Any, materials: list[Any]) -> Palette:
        """Return the colours of a mesh whose textures or attributes matter, by area."""
        cut = some_triangles(mesh, integers(mesh, ".corner_vert"))
        triangles = sane(positions(mesh)[cut.vertices])
        shown = exposure(unit(area_vectors(triangles)), triangles - triangles.mean((0, 1)))
        chosen, weights = spots(
            triangles, shown * (1 if cut.stands_for is None else cut.stands_for), POINTS
        )
        points = _Points(self, obj, mesh)
        faces = cut.faces[chosen]
        points.weights = weights
        points.places = {
            "CORNER": cut.corners[chosen],
            "POINT": cut.vertices[chosen],
            "FACE": faces[:, None].repeat(3, 1),
        }
        indices = integers(mesh, "material_index")
        slots = indices[faces].clip(0, len(materials) - 1) if len(indices) else 0 * faces
        parts = []
        for slot in np.unique(slots).tolist():
            material, wearing, values = materials[slot], slots == slot, None
            if material is None:
                values = points.attribute("")
            elif self.of(material).varies:
                values = _shade(_surface(material), points)
            if values is None:
                parts.append((self.of(material).palette, wearing.sum()))
            else:
                values = np.broadcast_to(values, (POINTS, 4))[wearing]
                parts.append((palette_of(values), values[:, 3].clip(0.2, 1).sum()))
        return blend((palette, float(area)) for palette, area in parts)
