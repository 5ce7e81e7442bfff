"""Decides, for one parent, which of its children are parts of it and which are things of their own.

Parenting alone says little: a wheel is part of its jeep, but a laptop that is parented to a table
is not part of it, and an empty may hold ten houses. Names and contact decide. In doubt a child is
a part, because a part can still be named, whereas a thing that lacks a part moves without it.
"""

import math
import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from .labels import PARTS, PLACES, SUPPORTS, SURE_PARTS, TOPS, VESSELS, WHOLES, Label, label

Box = Sequence[float]  # world-aligned: low, then high

CONTACT = 0.08  # a gap below this share of the larger one's size counts as touching
_MATERIAL_PIECE = re.compile(
    r"_.+_0(\.\d+)?"
)  # exporters split a mesh into "Chair_Wood_0" and so on
MOST_CHILDREN = 256  # beyond this only the parent's name decides


class Role(IntEnum):
    """What an object with children is."""

    THING = 0
    WRAPPER = 1  # a nameless empty around one thing, as importers make
    HOLDER = 2  # an empty that holds several things


class Member(NamedTuple):
    """An object with the parts that it has claimed."""

    label: Label  # a nameless one takes its label from its parts
    box: Box
    solid: bool  # it, or something below it, has faces that are meant to be seen
    kind: str
    role: Role = Role.THING
    name: str = ""


def diagonal(box: Box) -> float:
    """Return the length from corner to corner."""
    return math.dist(box[:3], box[3:])


def union(boxes: Sequence[Box]) -> Box:
    """Return the box around boxes."""
    sides = list(zip(*boxes, strict=True))
    return (*map(min, sides[:3]), *map(max, sides[3:]))


def _gap(a: Box, b: Box) -> float:
    return max(a[0] - b[3], b[0] - a[3], a[1] - b[4], b[1] - a[4], a[2] - b[5], b[2] - a[5])


def _footprint(box: Box) -> float:
    return (box[3] - box[0]) * (box[4] - box[1])


def _is_flat(box: Box) -> bool:
    return box[5] - box[2] < 0.12 * min(box[3] - box[0], box[4] - box[1])


def _joined(core: Box, boxes: list[Box]) -> list[bool]:
    """Tell which boxes touch the core, directly or through one another."""
    sizes = [diagonal(box) for box in boxes]
    apart, reached = set(range(len(boxes))), [(core, diagonal(core))]
    while reached and apart:
        box, size = reached.pop()
        near = [n for n in apart if _gap(box, boxes[n]) <= CONTACT * max(size, sizes[n])]
        apart.difference_update(near)
        reached += [(boxes[n], sizes[n]) for n in near]
    return [n not in apart for n in range(len(boxes))]


def _is_sealed(name: Label) -> bool:
    """Tell whether this is a kind of thing that holds nothing but its parts, such as a car."""
    return name.head in WHOLES and name.head not in SUPPORTS and not name.plural


def _stands_on(child: Box, below: Box) -> bool:
    height = child[5] - child[2]
    return child[2] > below[5] - 0.15 * height - 1e-6 and _footprint(child) < 0.6 * _footprint(
        below
    )


def _lies_in(child: Box, vessel: Box) -> bool:
    within = all(vessel[n] < child[n] and child[n + 3] < vessel[n + 3] for n in range(2))
    return within and child[2] > vessel[2]


def _is_own_thing(child: Member, parent: Label, core: Box, joined: bool, alone: bool) -> bool:
    """`core` is the parent's own box, or its largest child's. `alone`: there is no other child."""
    name = child.label
    named_for_it = not set(name.words).isdisjoint(parent.words)
    if name.head in PARTS:
        if parent.head == "wall":
            return name.head in {"shelf", "mirror"}
        loose = parent.head in TOPS and name.head not in SURE_PARTS and not named_for_it
        return loose and _stands_on(child.box, core)  # a glass, or a keyboard
    if not joined:
        return True
    if _is_sealed(parent) or name.head in parent.words:
        return False
    if parent.head in name.words and parent.head not in SUPPORTS:  # a blender's "BlenderCup"
        return False
    if name.head in WHOLES or name.head in PLACES or child.role == Role.HOLDER:
        return True
    if name.words:
        carries = parent.head in SUPPORTS or not parent.words or _is_flat(core)
        held = parent.head in VESSELS and _lies_in(child.box, core)  # a donut on its plate
        return carries and not named_for_it and (held or _stands_on(child.box, core))
    return (parent.head in TOPS or (alone and not parent.words)) and _stands_on(child.box, core)


def _is_collective(parent: Member, children: list[Member]) -> bool:
    """Tell whether a name such as "Props" or "Trees" says that the children are separate things."""
    name = parent.label
    plural = name.plural and any(child.label.head == name.head for child in children)
    return name.head in PLACES or (plural and not parent.solid)


def _has_ground(boxes: list[Box]) -> bool:
    """Tell whether one box is a slab at the bottom, on which the much smaller others stand."""
    whole, largest = union(boxes), max(boxes, key=_footprint)
    typical = sorted(map(_footprint, boxes))[(len(boxes) - 1) // 2]
    lowest = largest[2] <= whole[2] + 0.1 * (whole[5] - whole[2])
    return len(boxes) > 2 and lowest and _is_flat(largest) and _footprint(largest) > 8 * typical


def _are_copies(parent: Label, solids: list[Member]) -> bool:
    """Tell whether the children are each what the parent is, side by side: a run of fences."""
    boxes = [child.box for child in solids]
    sizes = [diagonal(box) for box in boxes]
    alike = all(child.label.head == parent.head for child in solids) and parent.head not in PARTS
    is_spread = diagonal(union(boxes)) > 1.3 * max(sizes)
    return bool(parent.head) and alike and is_spread and min(sizes) > 0.9 * max(sizes)


def _holds_many(parent: Label, solids: list[Member], own: list[bool], joined: list[bool]) -> bool:
    """Tell whether an empty is only a container for its children."""
    names = {c.label.words for c in solids if c.label.words and c.label.head not in PARTS}
    sizes = [diagonal(child.box) for child in solids]
    core = max(sizes)
    if any(
        o and not j and size > 0.3 * core for o, j, size in zip(own, joined, sizes, strict=True)
    ):
        return True
    if own[sizes.index(core)] and sum(own) > 1:
        return True
    if _are_copies(parent, solids):
        return True
    if parent.head in WHOLES:
        return False
    ground = _has_ground([child.box for child in solids])
    if parent.words:
        return ground and sum(own) > 1
    shared = set.intersection(*map(set, names)) if names else set()
    copies = len(names) == 1 and all(child.label.words in names for child in solids)
    return ground or copies or not all(joined) or (len(names) > 1 and not shared)


def _borrow(parent: Label, parts: list[Member]) -> Label:
    """Name a nameless assembly by what its parts' names share: "Chest_Base" and "Chest_Top"."""
    if parent.words:
        return parent
    named = [[w for w in part.label.words if w not in PARTS] for part in parts if part.label.words]
    named = [words for words in named if words] or [list(p.label.words) for p in parts]
    shared = [word for word in named[0] if all(word in words for words in named)]
    return label(" ".join(shared))


def _is_piece(name: str, parent: str) -> bool:
    return name.startswith(parent) and bool(_MATERIAL_PIECE.fullmatch(name, len(parent)))


def _claim_solids(parent: Member, solids: list[Member], rigid: bool) -> tuple[Role, list[bool]]:
    """`rigid`: the parent has children without faces, such as collision boxes, to keep together."""
    name, nobody = parent.label, [False] * len(solids)
    if parent.kind == "armature":
        return Role.THING, [True] * len(solids)
    if _is_collective(parent, solids) or parent.kind == "camera":
        return Role.HOLDER, nobody
    if not parent.solid and len(solids) == 1:
        if solids[0].role == Role.HOLDER and not _is_sealed(name):
            return Role.HOLDER, nobody
        return (Role.THING, [True]) if name.words or rigid else (Role.WRAPPER, nobody)
    if not parent.solid and all(_is_piece(child.name, parent.name) for child in solids):
        return Role.THING, [True] * len(solids)
    boxes = [child.box for child in solids]
    core = parent.box if parent.solid else max(boxes, key=diagonal)
    joined = _joined(core, boxes)
    alone = parent.solid and len(solids) == 1
    own = [_is_own_thing(c, name, core, j, alone) for c, j in zip(solids, joined, strict=True)]
    if not parent.solid:
        if _holds_many(name, solids, own, joined):
            return Role.HOLDER, nobody
        own[boxes.index(core)] = False
    return Role.THING, [not separate for separate in own]


def _claims_other(parent: Member, child: Member) -> bool:
    """Tell whether a child without faces, such as a light or a collision box, is a part."""
    if child.kind == "camera" or child.role == Role.HOLDER:
        return False
    if child.kind.endswith(" light"):
        near = _gap(parent.box, child.box) <= 0.5 * diagonal(parent.box)
        return near and parent.label.head not in SUPPORTS | PLACES
    return True


def can_hold(member: Member) -> bool:
    """Tell whether an object is nothing in itself, so that it may be a mere container."""
    return not member.solid and member.kind != "camera" and not member.kind.endswith(" light")


def judge(parent: Member, children: list[Member]) -> tuple[Member, list[bool]]:
    """Return the parent with its parts, and for each child whether it is one of them."""
    solids = [child for child in children if child.solid]
    if not solids and can_hold(parent) and parent.kind != "armature":
        return parent._replace(role=Role.HOLDER), [False] * len(children)
    rigid = any(child.kind != "empty" and can_hold(child) for child in children)
    role, claims = _claim_solids(parent, solids, rigid) if solids else (Role.THING, [])
    if role != Role.THING and can_hold(parent):
        name = solids[0].label if role == Role.WRAPPER else parent.label
        box = union([child.box for child in solids])
        return Member(name, box, True, parent.kind, role), [False] * len(children)
    parts = [child for child, claimed in zip(solids, claims, strict=True) if claimed]
    if parts:
        box = union([part.box for part in parts] + [parent.box] * parent.solid)
        name = parent.label if parent.solid else _borrow(parent.label, parts)
        parent = Member(name, box, True, parent.kind)
    verdicts = iter(claims)
    return parent, [next(verdicts) if c.solid else _claims_other(parent, c) for c in children]


def judge_crowd(parent: Member, box: Box) -> tuple[Member, bool]:
    """Decide for more children than are worth comparing. `box` is around them all."""
    if parent.kind == "armature" or _is_sealed(parent.label):
        return Member(parent.label, box, True, parent.kind), True
    if can_hold(parent):
        return Member(parent.label, box, True, parent.kind, Role.HOLDER), False
    return parent, False
