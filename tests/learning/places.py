"""Stored scenes of boxes, and places about a ground for a figure to be put in at random."""

import math

import numpy as np
from bishop_voice.bishop.scene.files import scene_from_json

PLACES = (
    *("on top", "inside", "adrift inside", "over", "beneath", "touching", "far"),
    *("left", "right", "front", "behind"),
)
_BEARINGS = {"right": 0, "behind": 90, "left": 180, "front": 270}


def scene_of(*boxes, eye=(0, -12, 7), scale=1.0):
    """Return a scene of (name, centre, size) or (name, centre, size, yaw in degrees)."""
    objects = [
        {
            "name": name,
            "centre": [scale * x for x in centre],
            "size": [scale * x for x in size],
            "yaw_deg": yaw[0] if yaw else 0,
        }
        for name, centre, size, *yaw in boxes
    ]
    view = {"eye": [scale * x for x in eye], "target": [0, 0, 0]}
    return scene_from_json({"view": view, "objects": objects})


def placed(place, random, scale=1.0):
    """Return a scene whose row 0 is in that place about row 1, seen from some side."""
    u = random.uniform
    size, width, height = u(0.3, 0.8), u(1.4, 3), u(1, 2.5)
    heading = u(0, 360)
    slack = (width - size) / 2 * 0.7
    x, y, z = u(-slack, slack), u(-slack, slack), size / 2
    if place in ("on top", "over"):
        z += height + (u(0.6, 3) if place == "over" else 0)
    elif place in ("inside", "adrift inside"):
        z += 0.02 if place == "inside" else u(0.15, height - size - 0.02)
    elif place == "beneath":
        z -= size + u(0.3, 2)
    elif place == "touching":
        x = random.choice((-1, 1)) * (width + size) / 2
    else:
        turn = math.radians(heading + _BEARINGS.get(place, u(0, 360)) + u(-20, 20))
        distance = (width + size) * 0.71 + (u(5, 9) if place == "far" else u(0.2, 1.5))
        x, y = distance * math.cos(turn), distance * math.sin(turn)
    eye = 16 * math.sin(math.radians(heading)), -16 * math.cos(math.radians(heading)), u(4, 9)
    figure, ground = ("a", (x, y, z), [size] * 3), ("b", (0, 0, height / 2), (width, width, height))
    return scene_of(figure, ground, eye=eye, scale=scale)


def score(memory, word, scene, figure=0, ground=1):
    """Return a word's score for one pair of rows."""
    return float(memory.score(word, scene, np.array([figure]), np.array([ground]))[0])
