"""The look of the banner and the marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import bpy
import gpu
import numpy as np

from ....bishop.arrays import Floats
from ..wording import wrap
from . import canvas
from .canvas import Colour
from .content import Banner
from .marks import Mark, Rectangle, brackets, frames, merged, spread, to_screen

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
_FEW = 12  # more numbers than this are drawn smaller


@dataclass(frozen=True)
class _Card:
    """One plate of the banner, laid out."""

    centre: Floats
    size: Floats
    shapes: list[gpu.types.GPUBatch]
    lines: list[tuple[str, float, float, float]]  # words, left, middle, font size


def paint(
    context: bpy.types.Context, banner: Banner | None, marks: Sequence[Mark], text_size: float
) -> None:
    """Draw into the current 3D region."""
    unit = context.preferences.system.ui_scale * text_size
    room = _uncovered(context)
    cards = _cards(banner, room, unit) if banner and _is_first_view(context) else ()
    if marks:
        _paint_marks(context, marks, cards, room, unit)
    for card in cards:
        canvas.fill(*card.shapes)
        for line in card.lines:
            canvas.text(*line, _WHITE)
    canvas.finish()


def _is_first_view(context: bpy.types.Context) -> bool:
    """In quad view, one banner is enough."""
    return not context.space_data.region_quadviews or context.region == next(
        region for region in context.area.regions if region.type == "WINDOW"
    )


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
    context: bpy.types.Context,
    marks: Sequence[Mark],
    cards: Sequence[_Card],
    room: Rectangle,
    unit: float,
) -> None:
    matrix = np.array(context.region_data.perspective_matrix)
    size = (context.region.width, context.region.height)
    for role in ("landmark", "highlight", "target"):
        if boxes := [mark.corners for mark in marks if mark.role == role]:
            seen = to_screen(np.array(boxes), matrix, size)
            framed = frames(seen[(seen[..., 2] > 0).all(axis=1), :, :2], 20 * unit)
            ends = brackets(merged(framed, 8 * unit) if role == "landmark" else framed, 18 * unit)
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
        _paint_labels(labelled, anchors[:, :2], cards, room, unit)


def _paint_labels(
    marks: Sequence[Mark], anchors: Floats, cards: Sequence[_Card], room: Rectangle, unit: float
) -> None:
    numbers = np.array([mark.role == "number" for mark in marks])
    fonts = np.where(numbers, 15 if numbers.sum() <= _FEW else 12, 11) * unit
    labels = [_shortened(mark.label) for mark in marks]
    widths = np.array([canvas.text_width(*pair) for pair in zip(labels, fonts, strict=True)])
    sizes = np.stack([np.maximum(widths + fonts * 0.7, fonts * 1.6), fonts * 1.6], axis=1)
    # The banner's cards take their places first, so that they never cover a label.
    centres = spread(
        np.array([*(card.centre for card in cards), *anchors]),
        np.array([*(card.size for card in cards), *sizes]),
        room,
        3 * unit,
    )[len(cards) :].round()

    # A number that had to move aside, or whose thing is out of view, points to its thing.
    away = numbers & (np.abs(centres - anchors) >= sizes / 2).any(axis=1)
    if away.any():
        leaders = np.stack([centres[away], anchors[away]], axis=1)
        canvas.lines(leaders, 3.5 * unit, _SHADOW)
        canvas.lines(leaders, 1.5 * unit, _YELLOW)
        dots = np.full((away.sum(), 2), 6 * unit)
        canvas.fill(canvas.plates(anchors[away], dots, 3 * unit, _YELLOW))
    canvas.fill(canvas.plates(centres, sizes + 3 * unit, 14 * unit, _PLATE))
    if numbers.any():
        canvas.fill(canvas.plates(centres[numbers], sizes[numbers], 12 * unit, _YELLOW))
    for i, mark in enumerate(marks):
        colour = _INK if numbers[i] else _ROLES[mark.role]
        canvas.text(labels[i], centres[i, 0] - widths[i] / 2, centres[i, 1], fonts[i], colour)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


@lru_cache(8)  # the banner is drawn on every frame of playback, and seldom changes
def _cards(banner: Banner, room: Rectangle, unit: float) -> tuple[_Card, ...]:
    """Stack the state, any fault, the words and the reply upward, so the state never moves."""
    cards, foot = [], room[1] + 14 * unit
    for words, size, dot, most in (
        (banner.state, 12, _TONES.get(banner.tone, _GREY), 1),
        (banner.fault, 12, _RED, 5),
        (banner.words, 16, None, 3),
        (banner.reply, 14, _TONES.get(banner.reply_tone), 14),
    ):
        if words.strip():
            cards.append(_card(words, size * unit, dot, most, room, foot))
            foot += cards[-1].size[1] + 6 * unit
    return tuple(cards)


def _card(
    words: str, font: float, dot: Colour | None, most: int, room: Rectangle, foot: float
) -> _Card:
    pad, leading = font * 0.9, font * 1.4
    indent = font * 1.2 if dot else 0.0
    widest = min(room[2] - room[0] - 4 * pad - indent, font * 44)
    rows = wrap(words, widest, lambda text: canvas.text_width(text, font), most)
    width = max(canvas.text_width(row, font) for row in rows) + indent + 2 * pad
    size = np.array([width, len(rows) * leading + font * 0.8])
    centre = np.array([(room[0] + room[2]) / 2, foot + size[1] / 2])
    left, first = float(centre[0] - width / 2 + pad), float(foot + size[1] - font * 1.1)
    shapes = [canvas.plates(centre, size, font * 1.1, _PLATE)]
    if dot:
        place = np.array([left + font * 0.35, first])
        shapes.append(canvas.plates(place, np.full(2, font * 0.7), font, dot))
    lines = [(row, left + indent, first - i * leading, font) for i, row in enumerate(rows)]
    return _Card(centre, size, shapes, lines)
