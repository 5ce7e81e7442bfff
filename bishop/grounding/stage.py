"""What a scene offers to every description: its backdrop, what is in sight, and its frames."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...lexicon.loader import Parameters
from ..arrays import Bools, Floats, Ints
from ..scene.sight import visible_by_boxes
from ..scene.snapshot import Scene
from ..scene.view import View
from .concept import TINY, length
from .naming import Naming

MOST_SIGHTED = 120  # past this many rivals, or boxes, nobody is asked what covers them
ENOUGH_SEEN = 0.12  # of a thing, for it to count as wholly in sight


@dataclass(frozen=True, eq=False)
class Frame:
    """A frame of reference."""

    view: View
    axes: Floats  # rows: right, away, up
    depth: float = 0.0  # where left and right follow the picture: the scene's distance, else 0

    def place(self, points: Floats) -> Floats:
        """Return right, away and up, in scene units."""
        offset = points - self.view.eye
        local = offset @ self.axes.T
        if self.depth:
            local[:, 0] *= self.depth / np.maximum(offset @ self.view.forward, 0.05 * self.depth)
        return local


class Stage:
    """One snapshot, with what is worked out once for all the descriptions of it."""

    def __init__(self, scene: Scene, naming: Naming) -> None:
        self.scene, self.naming = scene, naming
        self._seen = np.full(len(scene), np.nan)
        self._bounds: dict[Frame, Floats] = {}

    @cached_property
    def on_screen(self) -> Bools:
        """Which things reach into the view's frame."""
        scene, view = self.scene, self.scene.view
        x, y, depth = view.project(scene.centre).T
        half = view.half_height(depth) + TINY
        wide, tall, deep = np.abs([view.right, view.up, view.forward]) @ scene.reach.T
        inside = (np.abs(x) < 1 + 0.8 * wide / half / view.aspect) & (
            np.abs(y) < 1 + 0.8 * tall / half
        )
        return inside & ((depth > -0.8 * deep) | (view.ortho_height is not None))

    @cached_property
    def things(self) -> Bools:
        """Which rows are things in their own right that a picture would show."""
        scene = self.scene
        return (scene.whole < 0) & ~scene.helper & ~scene.hidden & ~self.naming.apparatus

    @cached_property
    def floors(self) -> Ints:
        """The wide things that most others stand on, whatever they are called."""
        scene, rows = self.scene, np.flatnonzero(self.things)
        reach = scene.reach[rows]
        area = reach[:, 0] * reach[:, 1]
        flat = reach[:, 2] < 0.2 * reach[:, :2].min(axis=1)
        flat |= area > 25 * np.median(area) if len(area) else flat  # a table, legs and all
        found = []
        for at in np.flatnonzero(flat & (area > 0.3 * area.max(initial=0)))[:4]:
            row, centre = rows[at], scene.centre[rows]
            over = (np.abs(centre - scene.centre[row])[:, :2] < reach[at, :2]).all(axis=1)
            carried = np.count_nonzero(over & (centre[:, 2] > scene.high[row, 2]))
            if carried >= max(2, 0.6 * (len(rows) - 1)):
                found.append(row)
        return np.array(found, int)

    @cached_property
    def backdrop(self) -> Bools:
        """Which rows are what the rest stand on or in."""
        found = self.naming.backdrop.copy()
        found[self.floors] = True
        return found

    @cached_property
    def unnamed(self) -> Ints:
        """The things whose names say nothing of what they are."""
        return np.flatnonzero(self.things & ~self.naming.telling)

    @cached_property
    def cast(self) -> Ints:
        """The things that make up the picture, against which "left" and "middle" are judged."""
        props = self.things & ~self.backdrop
        choices = (props & self.on_screen, props, np.ones(len(self.scene), bool))
        return np.flatnonzero(next((rows for rows in choices if rows.any()), props))

    @cached_property
    def flat(self) -> bool:
        """Whether things lie as on a board, or are seen from above, so that "up" is "away"."""
        low, high = self.scene.low[self.cast, 2], self.scene.high[self.cast, 2]
        level = np.ptp(low) < 0.3 * np.mean(high - low) and np.ptp(high) < np.mean(high - low)
        return bool(level or self.scene.view.forward[2] < -0.85)

    @cached_property
    def spacing(self) -> float:
        """The distance that would part the things in the picture, were they evenly spread."""
        centre = self.scene.centre[self.cast]
        return float(length(2 * centre.std(axis=0)) / np.sqrt(len(centre)))

    def _frame(self, view: View) -> Frame:
        depth = float(np.mean((self.scene.centre[self.cast] - view.eye) @ view.forward))
        return Frame(view, view.level_axes, max(depth, 0) * (view.ortho_height is None))

    @cached_property
    def frames(self) -> tuple[Frame, ...]:
        """The viewer's frame, and the listener's where that differs."""
        listener = self.scene.listener
        # Nobody sees the listener's picture, so that frame has no perspective.
        others = () if listener is None else (Frame(listener, listener.level_axes),)
        return self._frame(self.scene.view), *others

    @cached_property
    def camera(self) -> Frame:
        """The scene camera's frame."""
        return self._frame(self.scene.camera or self.scene.view)

    @cached_property
    def compass(self) -> Frame:
        """The frame in which "away" is north: +Y, unless walls are named by the compass."""
        north = np.zeros(3)
        for turns, word in enumerate(("north", "east", "south", "west")):
            walls = self.naming.holding(word) & self.naming.backdrop
            if walls.any():
                x, y, _ = self.scene.centre[walls].mean(0) - self.scene.centre[self.cast].mean(0)
                way = complex(np.sign(x), 0) if abs(x) > abs(y) else complex(0, np.sign(y))
                north += [(way * 1j**turns).real, (way * 1j**turns).imag, 0]
        view = View.looking(np.zeros(3), north if north.any() else [0, 1, 0])
        return Frame(view, view.level_axes)

    def own(self, row: int) -> Frame:
        """Return a thing's own frame. It faces its own -Y, so its right is its -X."""
        axes = self.scene.axes[row]
        upright = abs(axes[1, 2]) < 0.7  # else it was imported, and lies on its own Y
        view = View.looking(
            self.scene.centre[row], self.scene.centre[row] + (axes[1] if upright else -axes[2])
        )
        return Frame(view, view.level_axes * [[-1], [1], [1]])

    def bounds(self, frame: Frame) -> Floats:
        """Return the least and the greatest place of the cast in a frame."""
        if frame not in self._bounds:
            places = frame.place(self.scene.centre[self.cast])
            self._bounds[frame] = np.array([places.min(axis=0), places.max(axis=0)])
        return self._bounds[frame]

    def sight(self, rows: Ints, p: Parameters) -> Floats:
        """Return a weight for each thing: 1 in plain sight, less when covered or off screen."""
        scene, on_screen = self.scene, self.on_screen[rows]
        weight = np.where(on_screen, 1.0, p["seen.outside"])
        asked = on_screen & ~self.naming.apparatus[rows] & ~scene.hidden[rows] & ~scene.helper[rows]
        count = np.count_nonzero(asked)
        if count < 2 or max(count, 0 if scene.surfaces else len(scene)) > MOST_SIGHTED:
            return weight
        new = rows[asked & np.isnan(self._seen[rows])]
        if len(new):
            surfaces = scene.surfaces
            seen = surfaces.visible(new, scene.view) if surfaces else visible_by_boxes(scene, new)
            self._seen[new] = seen
        least = p["seen.covered" if scene.surfaces else "seen.boxed"]
        weight[asked] = least + (1 - least) * np.minimum(self._seen[rows[asked]] / ENOUGH_SEEN, 1)
        return weight
