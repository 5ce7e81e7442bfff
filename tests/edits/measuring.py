"""Measures objects by their own vertices, without any of the code under test."""

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree


def get(name):
    bpy.context.view_layer.update()
    return bpy.data.objects[name]


def points(name):
    """Return the world vertices of an object and its descendants."""
    root = get(name)
    meshes = [obj for obj in (root, *root.children_recursive) if obj.type == "MESH"]
    found = [obj.matrix_world @ vertex.co for obj in meshes for vertex in obj.data.vertices]
    return np.array(found or [root.matrix_world.translation])


def low(name):
    return points(name).min(0)


def high(name):
    return points(name).max(0)


def middle(name):
    return (low(name) + high(name)) / 2


def size(name):
    return high(name) - low(name)


def is_over(name, other):
    return bool((low(other) <= middle(name))[:2].all() and (middle(name) <= high(other))[:2].all())


def gap(name, other):
    """Return the level distance between two boxes."""
    apart = np.maximum(low(name) - high(other), low(other) - high(name))
    return float(np.linalg.norm(np.maximum(apart, 0)[:2]))


def cut_by(name):
    """Return the other meshes that pass through an object, mere contact aside."""

    def tree(obj, shrink):
        world = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
        top = np.array([*middle(obj.name)[:2], high(obj.name)[2]])
        faces = [face.vertices[:] for face in obj.data.polygons]
        return BVHTree.FromPolygons((top + shrink * (world - top)).tolist(), faces)

    own = tree(get(name), 0.9)
    others = [obj for obj in bpy.context.scene.objects if obj.type == "MESH" and obj.name != name]
    return [obj.name for obj in others if own.overlap(tree(obj, 1))]


def principled(name, slot=0):
    nodes = get(name).material_slots[slot].material.node_tree.nodes
    return next(node for node in nodes if node.type == "BSDF_PRINCIPLED")


def base_colour(name, slot=0):
    return np.array(principled(name, slot).inputs[0].default_value[:3])
