"""The look of the banner and the marks."""

from collections.abc import Sequence

import bpy
import numpy as np

from ....bishop.arrays import Floats
from ..wording import wrap
from . import canvas
from .canvas import Colour
from .content import Banner
from .marks import Mark, Rectangle, brackets, spread, to_screen

# Yellow, blue and white stay distinct with any kind of colour blindness, and every colour comes
# with words.
_INK: Colour = (0.05, 0.05, 0.06, 1.0)
_PLATE: Colour = (0.07, 0.07, 0.08, 0.9)
_SHADOW: Colour = (0.0, 0.0, 0.0, 0.5)
_WHITE: Colour = (0.96, 0.96, 0.96, 1.0)
_GREY: Colour = (0.66, 0.67, 0.7, 1.0)
_GREEN: Colour = (0.3, 0.85, 0.5, 1.0)
_YELLOW: Colour = (1.0, 0.84, 0.25, 1.0)
_BLUE: Colour = (0.42, 0.74, 1.0, 1.0)
_RED: Colour = (1.0, 0.45, 0.4, 1.0)
_TONES = {
    "listening": _GREEN,
    "hearing": _GREEN,
    "asleep": _BLUE,
    "starting": _YELLOW,
    "recovering": _YELLOW,
    "failed": _RED,
    "command": _GREEN,
    "question": _YELLOW,
    "refusal": _RED,
}
_ROLES = {"landmark": _BLUE, "highlight": _WHITE, "target": _YELLOW, "number": _YELLOW}
_LONGEST_NAME = 28


def paint(
    context: bpy.types.Context, banner: Banner | None, marks: Sequence[Mark], text_size: float
) -> None:
    """Draw into the current 3D region."""
    unit = context.preferences.system.ui_scale * text_size
    room = _uncovered(context)
    if marks:
        _paint_marks(context, marks, room, unit)
    if banner:
        _paint_banner(banner, room, unit)
    canvas.finish()


def _uncovered(context: bpy.types.Context) -> Rectangle:
    """Return the part of the region that no toolbar, sidebar or header lies over."""
    view = context.region
    left, bottom, right, top = 0, 0, view.width, view.height
    for bar in context.area.regions:
        if bar.width <= 1 or bar.height <= 1 or bar.type == "HUD":
            continue
        x, y = bar.x - view.x, bar.y - view.y
        if x >= view.width or y >= view.height or x + bar.width <= 0 or y + bar.height <= 0:
            continue
        if bar.alignment == "LEFT":
            left = max(left, x + bar.width)
        elif bar.alignment == "RIGHT":
            right = min(right, x)
        elif bar.alignment == "BOTTOM":
            bottom = max(bottom, y + bar.height)
        elif bar.alignment == "TOP":
            top = min(top, y)
    return left, bottom, right, top


def _paint_marks(
    context: bpy.types.Context, marks: Sequence[Mark], room: Rectangle, unit: float
) -> None:
    matrix = np.array(context.region_data.perspective_matrix)
    size = (context.region.width, context.region.height)
    for role in ("landmark", "highlight", "target"):
        if boxes := [mark.corners for mark in marks if mark.role == role]:
            seen = to_screen(np.array(boxes), matrix, size)
            ends = brackets(seen[(seen[..., 2] > 0).all(axis=1), :, :2], 20 * unit, 18 * unit)
            canvas.lines(ends, 4 * unit, _SHADOW)
            canvas.lines(ends, 2 * unit, _ROLES[role])
    if labelled := [mark for mark in marks if mark.label]:
        corners = np.array([mark.corners for mark in labelled])
        anchors = to_screen(corners.mean(axis=1), matrix, size)
        # Behind the eye, a thing's label goes to the foot of the view, on its side.
        anchors[anchors[:, 2] <= 0, 1] = -size[1]
        tops = to_screen(corners, matrix, size)[..., 1].max(axis=1) + 14 * unit
        named = np.array([mark.role != "number" for mark in labelled]) & (anchors[:, 2] > 0)
        anchors[named, 1] = tops[named]
        _paint_labels(labelled, anchors[:, :2], room, unit)


def _paint_labels(marks: Sequence[Mark], anchors: Floats, room: Rectangle, unit: float) -> None:
    numbers = np.array([mark.role == "number" for mark in marks])
    fonts = np.where(numbers, 15 * unit, 11 * unit)
    labels = [_shortened(mark.label) for mark in marks]
    widths = np.array([canvas.text_width(*pair) for pair in zip(labels, fonts, strict=True)])
    heights = np.where(numbers, 24 * unit, 18 * unit)
    sizes = np.stack([np.maximum(widths + 12 * unit, heights), heights], axis=1)
    centres = spread(anchors, sizes, room, 3 * unit).round()

    # A number that had to move aside, or whose thing is out of view, points to its thing.
    away = numbers & (np.abs(centres - anchors) > sizes / 2).any(axis=1)
    if away.any():
        leaders = np.stack([centres[away], anchors[away]], axis=1)
        canvas.lines(leaders, 3.5 * unit, _SHADOW)
        canvas.lines(leaders, 1.5 * unit, _YELLOW)
        canvas.plates(anchors[away], np.full((away.sum(), 2), 6 * unit), 3 * unit, _YELLOW)
    canvas.plates(centres, sizes + 3 * unit, 14 * unit, _PLATE)
    if numbers.any():
        canvas.plates(centres[numbers], sizes[numbers], 12 * unit, _YELLOW)
    for i, mark in enumerate(marks):
        colour = _INK if numbers[i] else _ROLES[mark.role]
        canvas.text(labels[i], centres[i, 0] - widths[i] / 2, centres[i, 1], fonts[i], colour)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _paint_banner(banner: Banner, room: Rectangle, unit: float) -> None:
    """Stack the state, any fault, the words and the reply, so that the state never moves."""
    foot = room[1] + 14 * unit
    for words, size, dot, most in (
        (banner.state, 12, _TONES.get(banner.tone, _GREY), 1),
        (banner.fault, 12, _RED, 5),
        (banner.words, 16, None, 3),
        (banner.reply, 14, _TONES.get(banner.reply_tone), 14),
    ):
        if words:
            foot += _paint_card(words, size * unit, dot, most, room, foot) + 6 * unit


def _paint_card(
    words: str, size: float, dot: Colour | None, most: int, room: Rectangle, foot: float
) -> float:
    """Draw a plate of text, centred above `foot`, and return its height."""
    pad, leading = size * 0.9, size * 1.4
    indent = size * 1.2 if dot else 0.0
    widest = min(room[2] - room[0] - 4 * pad - indent, size * 44)
    rows = wrap(words, widest, lambda text: canvas.text_width(text, size), most)
    if not rows:
        return 0.0
    width = max(canvas.text_width(row, size) for row in rows) + indent + 2 * pad
    height = len(rows) * leading + size * 0.8
    middle = (room[0] + room[2]) / 2
    centre = np.array([middle, foot + height / 2])
    canvas.plates(centre, np.array([width, height]), size * 1.1, _PLATE)
    left, first = middle - width / 2 + pad, foot + height - size * 0.4 - leading / 2
    if dot:
        canvas.plates(np.array([left + size * 0.35, first]), np.full(2, size * 0.7), size, dot)
    for i, row in enumerate(rows):
        canvas.text(row, left + indent, first - i * leading, size, _WHITE)
    return height
