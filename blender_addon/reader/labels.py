"""What an object's name says about whether it is a thing, a part of one, or a place for many."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...bishop.scene.names import name_words


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names that programs give, and words that only tell copies apart.
GENERIC = _words(
    """cube sphere icosphere ico uv cone cylinder torus plane circle grid suzanne curve bezier
    nurbs path text surf mball empty armature object obj mesh node root rootnode group grp null
    locator geo geom geometry shape polysurface poly surface primitive model instance clone copy
    default untitled unnamed material mat mtl lambert blinn phong collection layer lod gltf glb
    fbx dae sketchfab tmp parent pivot offset transform correction rig skeleton sm sk item new
    left right front rear upper lower inner outer double fl fr rl rr bl br lf rf lb rb low high"""
)
# Parts wherever they are, so that even one with no parent belongs to what it touches.
SURE_PARTS = _words(
    """part pt leg foot feet arm armrest backrest headrest headboard seat top tabletop back
    base body chassis wheel handle knob lid hinge shade lampshade bulb blade stem trunk leaf
    leaves foliage canopy mattress bumper hood bonnet windshield windscreen axle spout"""
)
PARTS = SURE_PARTS | _words(
    """piece side bottom frame door drawer shelf panel board plank slat rail post pole stand
    support bar beam bolt screw nut cap cover cushion pillow blanket sheet glass window roof
    chimney screen display keyboard key button switch cable cord wire tire tyre rim fender grill
    mirror headlight taillight spoiler engine exhaust interior steering wing tail propeller rotor
    head hair eye ear nose mouth teeth tongue neck torso hand finger branch petal label logo
    detail trim joint link slice step turret"""
)
COLLISION = _words(
    """bb bbox collision collider coll ucx ubx usp ucp hitbox colonly convcolonly navmesh"""
)
# Whatever is parented to one of these is in it or on it, not part of it.
PLACES = _words(
    """scene world level map environment env set stage arena room kitchen bedroom bathroom
    livingroom office hall apartment studio garden yard park street town city village forest
    landscape terrain ground floor land island furniture prop asset stuff decor decoration scenery
    vegetation lighting"""
)
FIXTURES = PLACES | {"wall", "ceiling"}
# Things stand on or in these.
TOPS = _words("table desk counter countertop worktop workbench tray nightstand pallet")
VESSELS = _words("shelf bookshelf bookcase rack box crate basket bowl plate")
SUPPORTS = (TOPS | VESSELS) | _words(
    """cabinet cupboard wardrobe dresser sideboard chest chair armchair stool bench sofa couch bed
    rug carpet wall ceiling house building hut cabin shed chessboard pedestal"""
)
# Things in their own right, unless they are inside another that carries nothing.
WHOLES = (SUPPORTS - {"wall", "ceiling", "shelf"}) | _words(
    """laptop computer monitor tv television phone book mug cup bottle vase jar can pot pan kettle
    teapot plant tree bush rock lamp light lantern candle clock picture painting poster ball toy
    apple banana orange pencil pen knife fork spoon bag barrel bin fence statue fridge oven stove
    sink toilet microwave machine piano fan car jeep truck van bus taxi tractor vehicle bike bicycle
    motorbike boat ship train tank airplane aircraft helicopter drone robot person man woman human
    character player dog cat horse"""
)
_VEHICLES = _words("car jeep truck van bus taxi tractor vehicle bike bicycle cart wagon trailer")
_FURNITURE = _words("chair armchair stool bench sofa couch table desk bed")
# What a part with no parent, and no other word in its name, may belong to.
OWNERS = {
    part: owners
    for parts, owners in (
        ("wheel chassis bumper hood bonnet windshield windscreen axle", _VEHICLES),
        ("leg seat armrest backrest headrest headboard tabletop mattress", _FURNITURE),
        ("lid handle knob spout hinge", _words("pot pan kettle teapot jar mug cup door drawer")),
        ("shade lampshade bulb", _words("lamp")),
        ("trunk leaf leaves foliage canopy stem", _words("tree plant bush palm flower")),
    )
    for part in parts.split()
}
_QUALIFIERS = _words("floor wall ceiling kitchen bathroom bedroom office garden street")
_CHECKSUM = re.compile(r"[0-9a-f]{16,}")  # which model libraries give as a name
_KNOWN = GENERIC | PARTS | PLACES | SUPPORTS | WHOLES


@dataclass(frozen=True)
class Label:
    """A name, understood."""

    words: tuple[str, ...]  # those that tell something, in the singular
    head: str  # the last word that we know: "leg" in "table_leg_oak"
    plural: bool
    collision: bool


def _singular(word: str) -> str:
    if word in _KNOWN or len(word) < 4 or not word.endswith("s") or word.endswith("ss"):
        return word
    guesses = (word[:-1], word[:-2], word[:-3] + "y", word[:-3] + "f")
    return next((guess for guess in guesses if guess in _KNOWN), word[:-1])


@lru_cache(maxsize=16384)
def _label(stem: str) -> Label:
    said = name_words(_CHECKSUM.sub("", stem))
    pairs = [(word, _singular(word)) for word in said if len(word) > 1 or not word.isascii()]
    pairs = [pair for pair in pairs if pair[1] not in GENERIC and pair[0] not in COLLISION]
    written, head = next((pair for pair in reversed(pairs) if pair[1] in _KNOWN), ("", ""))
    # "Kitchen_Zorb" is a zorb, not a kitchen.
    if pairs and (not head or (head in FIXTURES and head != pairs[-1][1])):
        written, head = pairs[-1]
    # And a "Lamp_Floor" is a lamp.
    if head in _QUALIFIERS:
        written, head = next((pair for pair in pairs if pair[1] in WHOLES), (written, head))
    words = tuple(word for _, word in pairs)
    return Label(words, head, written != head, not COLLISION.isdisjoint(said))


def label(name: str) -> Label:
    """Return what a name says. Numbered copies share one label."""
    return _label(name.rstrip("0123456789"))


@lru_cache(maxsize=16384)
def _telling_words(stem: str) -> str:
    return " ".join(word for word in name_words(stem) if word not in GENERIC)


def telling_words(name: str) -> str:
    """Return a name without its numbers, and without words such as "Material" or "Cube"."""
    return _telling_words(name.rstrip("0123456789"))
