"""A small furnished room, as data."""

from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.lexicon.loader import load_lexicon

EYE, TARGET = (0, -8, 4.5), (0, 0, 0.5)
# Name, shape, centre, size, colour.
THINGS = [
    ("Floor", "cube", (0, 0, -0.05), (10, 8, 0.1), "grey"),
    ("Wall", "cube", (0, 3.05, 1.5), (10, 0.1, 3), "white"),
    ("Door", "cube", (3.5, 2.97, 1), (0.9, 0.06, 2), "brown"),
    ("Table", "cube", (0, 0, 0.375), (1.8, 1, 0.75), "brown"),
    ("Chair", "cube", (-1.6, 0, 0.45), (0.5, 0.5, 0.9), "red"),
    ("Chair.001", "cube", (1.6, 0, 0.45), (0.5, 0.5, 0.9), "blue"),
    ("Sofa", "cube", (-2, 2, 0.4), (2, 0.9, 0.8), "green"),
    ("Rug", "cube", (0.9, 1.8, 0.01), (2, 1.4, 0.02), "orange"),
    ("Lamp", "cone", (-3.6, 2, 0.75), (0.4, 0.4, 1.5), "yellow"),
    ("Mug", "cylinder", (-0.7, -0.25, 0.8), (0.08, 0.08, 0.1), "white"),
    ("Vase", "cylinder", (0.65, 0.25, 0.9), (0.14, 0.14, 0.3), "purple"),
    ("Tray", "cube", (-0.45, 0.25, 0.76), (0.4, 0.3, 0.02), "grey"),
    ("Laptop", "cube", (0.2, -0.2, 0.765), (0.35, 0.25, 0.03), "black"),
    ("Cube", "cube", (2.8, -1, 0.25), (0.5, 0.5, 0.5), "white"),
    ("Sphere", "sphere", (-2.8, -1, 0.25), (0.5, 0.5, 0.5), "orange"),
    ("Stool", "cylinder", (-0.8, -1.8, 0.25), (0.35, 0.35, 0.5), "black"),
    ("Stool.001", "cylinder", (-0.1, -1.9, 0.25), (0.35, 0.35, 0.5), "black"),
    ("Stool.002", "cylinder", (1, -1.7, 0.25), (0.35, 0.35, 0.5), "black"),
]


def stored_room():
    """Return the room as a snapshot, for tests that need no Blender."""
    colours = load_lexicon().colours
    objects = [
        {"name": name, "shape": shape, "centre": [*at], "size": [*size], "rgb": [*colours[colour]]}
        for name, shape, at, size, colour in THINGS
    ]
    view = {"eye": [*EYE], "target": [*TARGET]}
    return scene_from_json({"scene": "room", "view": view, "objects": objects})
