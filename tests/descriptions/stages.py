"""Small stored scenes for the language tests, seen from -Y, so that +X is right and +Y is back."""

from bishop_voice.bishop.scene.files import scene_from_json

RGB = {
    "red": [0.8, 0.08, 0.08], "green": [0.1, 0.6, 0.15], "blue": [0.1, 0.2, 0.85],
    "purple": [0.5, 0.1, 0.65], "yellow": [0.95, 0.85, 0.1], "white": [0.95, 0.95, 0.95],
    "brown": [0.45, 0.27, 0.1], "navy": [0.02, 0.06, 0.3], "sky": [0.55, 0.78, 0.98],
}  # fmt: skip


def thing(name, x, y, colour=None, shape=None, base=0.0, size=(1, 1, 1), **more):
    centre = [x, y, base + size[2] / 2]
    rgb = RGB.get(colour)
    return {"name": name, "centre": centre, "size": list(size), "shape": shape, "rgb": rgb, **more}


def stage(objects, eye=(0, -18, 12), **more):
    view = {"eye": list(eye), "target": [0, 0, 0], "fov_deg": 50}
    return scene_from_json({"view": view, "objects": objects, **more})


def _all(shape, rows):
    return [thing(name, x, y, colour, shape, *rest) for name, x, y, colour, *rest in rows]


CONES = _all("cone", [
    ("P1", -0.6, 0, "purple"), ("P2", 0.6, 0, "purple"), ("G1", 0, 3, "green"),
    ("G2", -6, -4, "green"), ("G3", 6.5, -3, "green"), ("G4", -4.5, 5.5, "green"),
    ("P3", 7, 6, "purple"), ("G5", 0.3, -5, "green"),
])  # fmt: skip
ROWS = [
    *_all("cube", [(f"R{n}", -7 + 1.4 * n, -4, "red") for n in range(1, 6)]),
    *_all("cube", [("T1", 4, 3, "blue"), ("T2", 5.4, 3, "blue"), ("T3", 4.7, 4.2, "blue")]),
    thing("Lone", -6, 6, "blue", "cube"),
    thing("Hub", -0.5, 2, "yellow", "sphere"),
    thing("Giant", 6, -4, "yellow", "sphere", size=(2.5, 2.5, 2.5)),
    thing("Pea", 2.5, -3, "yellow", "sphere", size=(0.4, 0.4, 0.4)),
]
STACKS = [
    thing("Slab", 0, 0, "white", base=-0.2, size=(18, 12, 0.2)),
    *_all("cube", [
        ("A1", -5, 0, "red"), ("A2", -5, 0, "red", 1), ("A3", -5, 0, "green", 2),
        ("B1", 0, 0, "blue"), ("B2", 1.02, 0, "red"), ("B3", 2.04, 0, "green"),
        ("C1", 6, 2, "green"), ("C2", 6, 2, "blue", 1), ("D1", 3, -4, "navy"),
        ("D2", -2, -4, "sky"), ("Up", -1, 4, "yellow", 3),
    ]),
]  # fmt: skip
ROOM = [
    thing("Floor", 0, 0, base=-0.1, size=(12, 10, 0.1)),
    thing("North Wall", 0, 5, "white", size=(12, 0.1, 4)),
    thing("East Wall", 6, 0, "white", size=(0.1, 10, 4)),
    thing("West Wall", -6, 0, "white", size=(0.1, 10, 4)),
    thing("Poster 1", -2, 4.92, base=2, size=(1, 0.05, 1)),
    thing("Poster 2", 5.92, -1, base=2, size=(0.05, 1, 1)),
    thing("DiningTable", 0, 0, "brown", size=(3, 2, 1)),
    thing("Mug.001", -1.1, 0, "red", base=1, size=(0.2, 0.2, 0.2)),
    thing("Mug.002", 1.1, 0, "blue", base=1, size=(0.2, 0.2, 0.2)),
    thing("table_lamp", 0, 0.5, base=1, size=(0.3, 0.3, 0.6)),
    thing("Chair.001", -2.2, 0, "brown", size=(0.8, 0.8, 0.6)),
    thing("Chair.002", 4.5, -3, "brown", size=(0.8, 0.8, 0.6)),
    thing("Cardbox", 4.5, -3, "brown", base=0.6, size=(0.5, 0.5, 0.4)),
    thing("IKEA_sofa_EKTORP", -4, 3, "red", size=(1, 2.4, 0.9), yaw_deg=0),
    thing("Jeep", 3, 2.5, "green", size=(1, 2, 1), yaw_deg=90),
    thing("Ball 1", 4.8, 2.5, "white", "sphere", size=(0.4, 0.4, 0.4)),
    thing("Ball 2", 3, 3.7, "white", "sphere", size=(0.4, 0.4, 0.4)),
    thing("Ball 3", 3, 1.3, "white", "sphere", size=(0.4, 0.4, 0.4)),
    thing("Ball 104", -5, -4, "white", "sphere", size=(0.4, 0.4, 0.4)),
]
OPPOSITE = {"eye": [0, 12, 5], "target": [0, 0, 0], "fov_deg": 70}
STAGES = {
    "cones": stage(CONES),
    "facing": stage(CONES, listener=OPPOSITE),
    "rows": stage(ROWS),
    "stacks": stage(STACKS, eye=(0, -18, 7)),
    "room": stage(ROOM, eye=(0, -14, 8)),
}
