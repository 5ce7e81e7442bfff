"""Hollow and legged things as real meshes in Blender, each a single object."""

import itertools
import math

import bmesh
import bpy
from bishop_voice.tests.support.blender import link
from mathutils import Matrix


def _object(name, built, at):
    data = bpy.data.meshes.new(name)
    built.to_mesh(data)
    built.free()
    return link(name, data, at)


def slabs(name, *boxes, at=(0, 0, 0)):
    """Add one mesh of several (centre, size) boxes."""
    built = bmesh.new()
    for centre, size in boxes:
        matrix = Matrix.Translation(centre) @ Matrix.Diagonal((*size, 1))
        bmesh.ops.create_cube(built, size=1, matrix=matrix)
    return _object(name, built, at)


def _legs(x, y, height):
    return [((i * x, j * y, height / 2), (0.05, 0.05, height)) for i in (-1, 1) for j in (-1, 1)]


def table(name, at=(0, 0, 0)):
    """1.6 by 0.9, with its top at 0.75."""
    return slabs(name, ((0, 0, 0.73), (1.6, 0.9, 0.04)), *_legs(0.75, 0.4, 0.71), at=at)


def chair(name, at=(0, 0, 0)):
    """0.45 square, with its seat at 0.45 and its back, on the -Y side, up to 0.95."""
    seat, back = ((0, 0, 0.43), (0.45, 0.45, 0.04)), ((0, -0.205, 0.7), (0.45, 0.04, 0.5))
    return slabs(name, seat, back, *_legs(0.2, 0.2, 0.41), at=at)


def bookcase(name, at=(0, 0, 0)):
    """0.9 by 0.3, open toward -Y, with boards whose tops are at 0.1, 0.6, 1.1 and 1.6."""
    boards = [((0, 0, z - 0.01), (0.9, 0.3, 0.02)) for z in (0.1, 0.6, 1.1, 1.6)]
    sides = [((x, 0, 0.8), (0.02, 0.3, 1.6)) for x in (-0.44, 0.44)]
    return slabs(name, *boards, *sides, ((0, 0.145, 0.8), (0.9, 0.01, 1.6)), at=at)


def turned(name, profile, at=(0, 0, 0), steps=24):
    """Add a (radius, height) outline, spun about Z."""
    built = bmesh.new()
    points = [built.verts.new((radius, 0, height)) for radius, height in profile]
    edges = [built.edges.new(ends) for ends in itertools.pairwise(points)]
    bmesh.ops.spin(built, geom=points + edges, axis=(0, 0, 1), angle=math.tau, steps=steps)
    return _object(name, built, at)


def bowl(name, at=(0, 0, 0), steps=24):
    """0.3 across and 0.1 tall, with its inner bottom at 0.01."""
    outside = [(0, 0), (0.06, 0), (0.12, 0.04), (0.15, 0.1)]
    return turned(name, [*outside, (0.14, 0.1), (0.11, 0.045), (0.055, 0.01), (0, 0.01)], at, steps)


def wedge(name, at=(0, 0, 0)):
    """A ramp 4 long and 2 wide, rising from nothing at x = -2 to 2 at x = 2."""
    built = bmesh.new()
    for x, z in ((-2, 0), (2, 0), (2, 2)):
        for y in (-1, 1):
            built.verts.new((x, y, z))
    bmesh.ops.convex_hull(built, input=built.verts[:])
    return _object(name, built, at)
