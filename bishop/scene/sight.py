"""How much of each thing can be seen, judged by boxes, for scenes that have no real surfaces."""

from itertools import product

import numpy as np

from ..arrays import Floats, Ints
from .snapshot import Scene

_SAMPLES = np.array([(0, 0, 0), *product((-0.4, 0.4), repeat=3)])


def visible_by_boxes(scene: Scene, rows: Ints) -> Floats:
    """Return the share of nine points in each box that no other box hides from the eye.

    A box that holds the point or the eye hides nothing: it may be a shelf, or the room.
    """
    view = scene.view
    points = scene.centre[rows, None] + (_SAMPLES * scene.size[rows, None]) @ scene.axes[rows]
    points = points.reshape(-1, 3)
    offsets = np.einsum("nij,nj->ni", scene.axes, scene.centre).ravel()
    axes, half = scene.axes.reshape(-1, 3).T, scene.size.ravel() / 2
    start = points @ axes - offsets
    way = (view.eye - points) @ axes
    way[np.abs(way) < 1e-12] = 1e-12
    first, second = (-half - start) / way, (half - start) / way
    near, far = np.minimum(first, second), np.maximum(first, second)
    enters = np.maximum(np.maximum(near[:, 0::3], near[:, 1::3]), near[:, 2::3])
    leaves = np.minimum(np.minimum(far[:, 0::3], far[:, 1::3]), far[:, 2::3])
    hidden = ((enters > 0) & (enters < leaves) & (leaves < 1)).any(axis=1)
    return 1 - hidden.reshape(len(rows), -1).mean(axis=1)
