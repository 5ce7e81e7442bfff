"""Scenes, things to say about them, and talk that is no command."""

import math
import random

from bishop_voice.bishop.scene.files import scene_from_json

TITLE = "select the green cone behind the pair"
RGB = {
    "green": [0.1, 0.6, 0.15], "purple": [0.5, 0.15, 0.65], "red": [0.85, 0.1, 0.1],
    "blue": [0.1, 0.25, 0.85], "yellow": [0.95, 0.85, 0.1], "white": [0.95, 0.95, 0.95],
    "orange": [0.95, 0.5, 0.05], "black": [0.05, 0.05, 0.05],
}  # fmt: skip
SHAPES = ("cube", "sphere", "cone", "cylinder", "torus")
PROPS = """
    Sofa Armchair Stool Bench Crate Barrel Lantern Vase Mug Bowl Teapot Bottle Laptop Keyboard
    Guitar Piano Wardrobe Bookshelf Fridge Toaster Cactus Statue Helmet Sword Anvil Wheelbarrow
    Pear Pumpkin Boat Tent Ladder Bucket Candle Clock Rock Tree Suzanne FloorLamp Coffee_Table
    Fire_Hydrant Chair Desk Bed Pillow Box Book Plant Car Door Fence Skull Dragon Gargoyle Kettle
""".split()  # noqa: SIM905
_PLACES = (
    "on the left", "on the right", "in the middle", "at the back", "at the front",
    "in the front left corner", "closest to me", "furthest from me", "on the far right",
    "all the way at the back", "over on the left side",
)  # fmt: skip
_RELATIONS = (
    "behind", "in front of", "to the left of", "to the right of", "next to", "left of", "right of",
    "beside", "near", "closest to", "just behind", "that is farthest from", "that's in front of",
    "nearest",
)  # fmt: skip
_EXTREMES = (
    "leftmost",
    "rightmost",
    "nearest",
    "farthest",
    "biggest",
    "smallest",
    "frontmost",
    "middle",
)


def record(objects, turn=0.0, name="spoken"):
    """Return a stored scene, seen from the front and then turned with its viewer about Z."""
    cos, sin = math.cos(turn), math.sin(turn)

    def turned(x, y, z):
        return [x * cos - y * sin, x * sin + y * cos, z]

    view = {"eye": turned(0, -17, 11), "target": [0, 0, 0], "fov_deg": 40, "aspect": 1.78}
    placed = [thing | {"centre": turned(*thing["centre"])} for thing in objects]
    return {"scene": name, "view": view, "objects": placed}


def thing(name, x, y, colour, shape=None, size=1.0):
    found = {"name": name, "centre": [x, y, size / 2], "size": [size] * 3, "rgb": RGB[colour]}
    return found | ({"shape": shape} if shape else {})


def cones(seed=0):
    """Return a scene in which the title's sentence means "Target" alone, seen from any side."""
    chance = random.Random(seed)
    x, y, side = chance.uniform(-1, 1), chance.uniform(-2.5, -1), chance.choice((-1, 1))
    spots = [(x - 0.55, y, "purple"), (x + 0.55, y, "purple"), (x + 4.5 * side, y - 1.5, "green")]
    spots += [(x - 5 * side, y - 0.5, "green"), (x + 5.5 * side, y + 5, "purple")]
    others = [thing(f"Cone.{n:03}", *spot, "cone") for n, spot in enumerate(spots, 1)]
    target = thing("Target", x + chance.uniform(-0.2, 0.2), y + 3, "green", "cone")
    return record([*others, target], chance.uniform(0, math.tau) if seed else 0.0)


def ten_cubes():
    return record([thing(f"Cube.{n:03}", 1.6 * n - 8.8, 0, "red", "cube") for n in range(1, 11)])


def _scattered(chance, named):
    """Return a random scene, and (noun, colour) for each thing in it."""
    spots = chance.sample([(x, y) for x in range(-6, 7, 2) for y in range(-4, 5, 2)], 14)
    nouns = chance.sample(PROPS, 8) if named else chance.sample(SHAPES, chance.choice((1, 3)))
    colours = chance.sample(list(RGB), chance.choice((2, 4)))
    objects, said = [], []
    for number, (x, y) in enumerate(spots):
        noun, colour = chance.choice(nouns), chance.choice(colours)
        x, y, size = (
            x + chance.uniform(-0.4, 0.4),
            y + chance.uniform(-0.4, 0.4),
            chance.uniform(0.6, 1.2),
        )
        name = f"{noun[0].upper()}{noun[1:]}.{number:03}"
        objects.append(thing(name, x, y, colour, None if named else noun, size))
        said.append((noun.replace("FloorLamp", "floor lamp").replace("_", " ").lower(), colour))
    return record(objects), said


def _description(chance, said):
    def phrase():
        noun, colour = chance.choice(said)
        return chance.choice((noun, f"{colour} {noun}", f"{colour} {noun}"))

    relation, ordinal = chance.choice(_RELATIONS), chance.choice(("second", "third"))
    return chance.choice((
        f"the {phrase()}",
        f"the {phrase()} {chance.choice(_PLACES)}",
        f"the {chance.choice(_EXTREMES)} {phrase()}",
        f"the {phrase()} {relation} the {phrase()}",
        f"the {chance.choice(said)[1]} one {relation} the {phrase()}",
        f"the {phrase()} {relation} the {chance.choice(_EXTREMES)} {phrase()}",
        f"the {phrase()} between the {phrase()} and the {phrase()}",
        f"the {ordinal} {phrase()} from the {chance.choice(('left', 'right', 'front'))}",
    ))  # fmt: skip


def descriptions(resolver, named, seed, status="resolved"):
    """Yield, for ever, (stored scene, scene, text), of descriptions that have `status` when typed.

    For "none", the description is of a thing from another scene.
    """
    for number in range(1 << 30):
        chance = random.Random(f"{seed} {named} {number}")
        stored, said = _scattered(chance, named)
        scene = scene_from_json(stored)
        said = _scattered(chance, named)[1] if status == "none" else said
        for _ in range(20):
            verb = chance.choice(("select", "select", "select", "pick", "please select"))
            text = f"{verb} {_description(chance, said)}"
            if resolver.resolve(text, scene).status == status:
                yield stored, scene, text
                break


def studio():
    """Return a scene that holds the things which `studio_talk` mentions."""
    shapes = [("Cube", "red", "cube"), ("Cube.001", "blue", "cube"), ("Sphere", "white", "sphere")]
    shapes += [("Cone", "green", "cone"), ("Cone.001", "purple", "cone")]
    props = [(name, "yellow", None) for name in ("Table", "Chair", "Lamp", "Mug", "Box", "Door")]
    spots = [(x, y) for y in (-3, 0, 3) for x in (-6, -2, 2, 6)]
    pairs = zip(shapes + props, spots, strict=False)
    return record([thing(name, *spot, colour, shape) for (name, colour, shape), spot in pairs])


_TALK = """
    I {did} the {thing} {when}, and nobody noticed.
    Did you {do} the {thing} {when}?
    {who} {did} the {thing} by accident.
    {who} wants to {do} the {thing}, but I'm not so sure.
    Don't {do} the {thing}, we still need it.
    If you {do} the {thing}, the whole shot falls apart.
    Why would anyone {do} the {thing}?
    We could {do} the {thing} after lunch, I suppose.
    {doing} the {thing} took me all morning.
    {doing} things one at a time is so slow.
    The {thing} looks a bit odd from here.
    The {thing} on the left is the one that {who} hates.
    Every tutorial starts by {doing} the default cube.
    It crashed when I tried to {do} the {thing}.
    Well, {who} said, {do} the {thing}, so I did.
    Remind me to {do} the {thing} before the review.
    Have you seen what {who} did with the {thing}?
    No, I haven't {did} it yet.
    Yes, that's what I told {who} {when}.
    Two or three more days, and then it's done.
    Move over, I can't see the screen.
    Delete that email, it's just spam.
    Pick up some milk on your way home.
    Take a seat, {who} will be here in a minute.
    Select committees never decide anything.
    Turn the music down a bit, would you?
    Hide and seek was my favourite game.
    Save me a slice of that cake.
    Undoing all of that would take hours.
    Put the kettle on, I'm parched.
    Show me your holiday pictures later.
    Right, so where were we?
    More coffee, anyone?
    I'm moving house next week, so I'll be off on Friday.
    Ice cubes are in the freezer, behind the peas.
    How do you {do} a {thing} in this version?
    The client asked whether we can {do} the {thing}.
    {did} the {thing} {when}. Looks better now.
    Okay. Thanks. See you tomorrow.
    Add me to the meeting, and make it half an hour.
"""
_FILLINGS = {
    "do": ("delete", "move", "select", "hide", "rotate", "duplicate"),
    "did": ("deleted", "moved", "selected", "rotated", "duplicated"),
    "doing": ("deleting", "moving", "selecting", "hiding", "rotating"),
    "thing": ("cube", "red cube", "blue cube", "sphere", "green cone", "table", "chair", "lamp"),
    "who": ("the director", "she", "he", "my boss", "somebody", "the new intern"),
    "when": ("yesterday", "this morning", "last week", "already", "again"),
}


def studio_talk(seed=0):
    """Yield, for ever, model-written remarks that mention cubes, moving and deleting."""
    chance = random.Random(seed)
    remarks = [line.strip() for line in _TALK.strip().splitlines()]
    while True:
        for remark in chance.sample(remarks, len(remarks)):
            text = remark.format(**{key: chance.choice(some) for key, some in _FILLINGS.items()})
            yield text[0].upper() + text[1:]
