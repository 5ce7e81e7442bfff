"""Modes, and selecting and editing within a mesh."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Vector

from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from ..editing.edit_mesh import Open, counted, is_editing, opened
from ..editing.materials import own_data, surfaces
from ..editing.measures import AXES, distance, heading, length_text, world_direction
from ..editing.pieces import pieces
from .registry import Done, Refusal, action, label, require_editable

MOST_CUTS = 100
MOST_FACES = 5_000_000  # that a subdivision may come to
_ELEMENTS = ("VERT", "EDGE", "FACE")
_MODES = {
    "EDIT": ("MESH", "CURVE", "SURFACE", "META", "FONT", "ARMATURE", "LATTICE"),
    "SCULPT": ("MESH",),
    "POSE": ("ARMATURE",),
}


def _to_enter(step: Step, scene: Scene, mode: str) -> list[bpy.types.Object]:
    """Return the objects that a mode is to be entered on: those named, or else the selected."""
    layer = bpy.context.view_layer
    ids = step.targets or [
        obj.session_uid
        for obj in sorted(layer.objects.selected, key=lambda o: o != layer.objects.active)
    ]
    things = pieces(scene, ids)
    if not things:
        raise Refusal("Nothing is selected. Select the thing to edit first.")
    objects = [
        o
        for thing in things
        for o in (*surfaces(thing), *thing.objects)
        if o.type in _MODES[mode] and o.visible_get() and not o.hide_render
    ]
    objects = [o for o in dict.fromkeys(objects) if o.type == objects[0].type]
    if not objects:
        raise Refusal(f"{things[0].name} has no {mode.lower()} mode.")
    require_editable(objects)
    if linked := next((o for o in objects if o.data.library or o.data.override_library), None):
        raise Refusal(
            f"{linked.name}'s data is linked from another file, so it can only be edited there."
        )
    return objects


@action("mode")
def mode(step: Step, scene: Scene) -> Done:
    """Switch mode, and with it what is picked in a mesh."""
    said, layer = step.values["mode"], bpy.context.view_layer
    wanted = "EDIT" if said in _ELEMENTS else said
    active = layer.objects.active
    now, note = active.mode if active else "OBJECT", ""
    if now != wanted or (step.targets and wanted != "OBJECT"):
        objects = [] if wanted == "OBJECT" else _to_enter(step, scene, wanted)
        if now != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        if objects:
            for obj in {*layer.objects.selected, *objects}:
                obj.select_set(obj in objects)
            layer.objects.active = objects[0]
            bpy.ops.object.mode_set(mode=wanted)
            others = objects[0].data.users - objects[0].data.use_fake_user - 1
            note = f" on {objects[0].name}" + (
                f", whose mesh {counted(others, 'other')} share{'s' * (others == 1)}"
                if others
                else ""
            )
    if said in _ELEMENTS and bpy.context.mode == "EDIT_MESH":
        bpy.ops.mesh.select_mode(type=said)
    return Done(
        f"{'Vertex' if said == 'VERT' else said.title()} mode{note}",
        [obj.session_uid for obj in bpy.context.objects_in_mode][:1] or None,
    )


def _selection() -> str:
    meshes = [obj.data for obj in bpy.context.objects_in_mode_unique_data]
    for noun, total in (
        ("face", "total_face_sel"),
        ("edge", "total_edge_sel"),
        ("vertex", "total_vert_sel"),
    ):
        if number := sum(getattr(mesh, total) for mesh in meshes):
            return counted(number, noun)
    return "nothing"


@action("select_side")
def select_side(step: Step, scene: Scene) -> Done:
    """Select the faces that look most nearly one way and lie furthest that way."""
    way = Vector(world_direction(step.values["way"], scene.view))
    with opened() as meshes:
        faces, rows = [], []
        for one in meshes:
            world = one.obj.matrix_world
            to_world = world.to_3x3().inverted_safe().transposed()
            for face in one.mesh.faces:
                if not face.hide:
                    faces.append((one, face))
                    rows.append(
                        (
                            (to_world @ face.normal).normalized().dot(way),
                            (world @ face.calc_center_median()).dot(way),
                        )
                    )
        facing, reach = np.array(rows).reshape(-1, 2).T
        if not (facing > 0.3).any():
            raise Refusal("No face looks that way.")
        best = facing > max(0.3, facing.max() - 0.25)
        best &= reach >= reach[best].max() - 0.01 * np.ptp(reach) - 1e-6
        bpy.ops.mesh.select_mode(type="FACE")
        for one in meshes:
            kept = one.selected("faces") if step.values.get("extend") else []
            one.select_only(
                kept
                + [
                    face
                    for (owner, face), hit in zip(faces, best, strict=True)
                    if hit and owner is one
                ]
            )
    return Done(f"Selected {_selection()}")


@action("select_mesh")
def select_mesh(step: Step, scene: Scene) -> Done:
    """Change the mesh selection as Blender's Select menu does."""
    how = step.values["how"]
    if how in ("more", "less", "linked"):
        getattr(bpy.ops.mesh, f"select_{how}")()
    else:
        bpy.ops.mesh.select_all(
            action={"all": "SELECT", "none": "DESELECT", "invert": "INVERT"}[how]
        )
    return Done(f"Selected {_selection()}")


def _length(step: Step, one: Open, share: float) -> float:
    """Return the distance said, in scene units, or else a share of the selection's size."""
    points = np.array([one.obj.matrix_world @ vertex.co for vertex in one.selected("verts")])
    sizes = np.ptp(points, axis=0)
    return distance(
        step.values.get("distance"),
        share * float(sizes[sizes > 1e-6].min(initial=max(sizes.max(), 1e-3))),
    )


@action("extrude")
def extrude(step: Step, scene: Scene) -> Done:
    """Extrude the selection."""
    way, length = heading(step.values, scene.view), 0.0
    with opened("verts") as meshes:
        for one in meshes:
            length, world = _length(step, one, 0.25), one.obj.matrix_world.to_3x3()
            faces, edges, vertices = (one.selected(kind) for kind in ("faces", "edges", "verts"))
            normal: Any = sum((face.normal * face.calc_area() for face in faces), Vector())
            if way is not None:
                offset = Vector(way) * length
            elif normal.length > 1e-6:
                offset = (
                    (world.inverted_safe().transposed() @ normal).normalized()
                    * length
                    * step.values.get("sign", 1)
                )
            elif faces:
                raise Refusal(
                    "The selected faces look every way. Say a direction, or select one side."
                )
            else:
                offset = Vector((0, 0, length))
            made = bmesh.ops.extrude_face_region(one.mesh, geom=[*vertices, *edges, *faces])["geom"]
            # As in Blender's own extrusion, faces that had neighbours are not left inside.
            stale = [
                face
                for face in faces
                if face.is_valid and any(len(edge.link_faces) > 2 for edge in face.edges)
            ]
            if stale:
                bmesh.ops.delete(
                    one.mesh, geom=[face for face in faces if face.is_valid], context="FACES"
                )
            moved = [item for item in made if isinstance(item, bmesh.types.BMVert)]
            bmesh.ops.translate(one.mesh, verts=moved, vec=world.inverted_safe() @ offset)
            one.select_only(made)
    return Done(f"Extruded {_selection()} by {length_text(length)}")


@contextmanager
def _true_to_scale(one: Open) -> Iterator[None]:
    """Hold a mesh at its size in the world, so that a width is the same on every side."""
    sizes = [abs(part) or 1.0 for part in one.obj.matrix_world.to_scale()]
    uneven = max(abs(size - 1) for size in sizes) > 1e-6
    if uneven:
        bmesh.ops.scale(one.mesh, vec=sizes, verts=one.mesh.verts)
        one.mesh.normal_update()
    yield
    if uneven:
        bmesh.ops.scale(one.mesh, vec=[1 / size for size in sizes], verts=one.mesh.verts)


def _width(step: Step, one: Open) -> float:
    width = _length(step, one, 0.1)
    if width <= 0:
        raise Refusal("That needs a width above zero.")
    return width


@action("inset")
def inset(step: Step, scene: Scene) -> Done:
    """Inset the selected faces."""
    width = 0.0
    with opened("faces") as meshes:
        if all(face.select for one in meshes for face in one.mesh.faces) and not any(
            edge.is_boundary for one in meshes for edge in one.mesh.edges
        ):
            raise Refusal(
                "The whole mesh is selected, so there is no border. Select one side first."
            )
        for one in meshes:
            width, faces = _width(step, one), one.selected("faces")
            with _true_to_scale(one):
                bmesh.ops.inset_region(
                    one.mesh,
                    faces=faces,
                    thickness=width,
                    use_even_offset=True,
                    use_boundary=True,
                    use_interpolate=True,
                )
            one.select_only(faces)
    return Done(f"Inset {_selection()} by {length_text(width)}")


def _cuts(step: Step, key: str) -> int:
    number = step.values.get(key, 1)
    if number > MOST_CUTS:
        raise Refusal(f"I stop at {MOST_CUTS}. Say a smaller number.")
    return number


@action("bevel")
def bevel(step: Step, scene: Scene) -> Done:
    """Bevel the selected edges."""
    segments, width, number = _cuts(step, "segments"), 0.0, 0
    with opened("edges") as meshes:
        for one in meshes:
            width, edges = _width(step, one), one.selected("edges")
            number += len(edges)
            with _true_to_scale(one):
                made = bmesh.ops.bevel(
                    one.mesh,
                    geom=[*one.selected("verts"), *edges],
                    offset=width,
                    segments=segments,
                    profile=0.5,
                    affect="EDGES",
                    clamp_overlap=True,
                    loop_slide=True,
                    material=-1,
                )
            one.select_only(made["faces"])
    how = f"by {length_text(width)}, with {counted(segments, 'segment')}"
    return Done(f"Bevelled {counted(number, 'edge')} {how}")


def _ring(start: Any) -> list[Any]:
    """Return the edges that face one another across quads, beginning from one."""
    ring, seen = [start], {start}
    for edge in ring:
        for loop in edge.link_loops:
            across = loop.link_loop_next.link_loop_next.edge
            if len(loop.face.verts) == 4 and across not in seen:
                seen.add(across)
                ring.append(across)
    return ring


@action("loop_cut")
def loop_cut(step: Step, scene: Scene) -> Done:
    """Cut loops across the one selected edge, or across the longest along an axis."""
    cuts, axis = _cuts(step, "count"), step.values.get("axis")
    way = Vector(world_direction("right", scene.view) if axis == "row" else AXES[axis or "z"])
    with opened() as meshes:
        one = next((one for one in meshes if one.obj == bpy.context.edit_object), meshes[0])
        world, chosen = one.obj.matrix_world.to_3x3(), one.selected("edges")
        edges = (
            chosen if len(chosen) == 1 and not axis else [e for e in one.mesh.edges if not e.hide]
        )
        edges = [edge for edge in edges if any(len(face.verts) == 4 for face in edge.link_faces)]
        if not edges:
            raise Refusal("A loop cut needs four-sided faces, and there are none there.")

        def merit(edge: Any) -> tuple[float, float]:
            run = world @ (edge.verts[0].co - edge.verts[1].co)
            return round(abs(run.dot(way)), 5), run.length

        ring = _ring(max(edges, key=merit))
        made = bmesh.ops.subdivide_edges(one.mesh, edges=ring, cuts=cuts, use_grid_fill=True)
        bpy.ops.mesh.select_mode(type="EDGE")
        one.select_only(item for item in made["geom_inner"] if isinstance(item, bmesh.types.BMEdge))
    return Done(f"Added {counted(cuts, 'loop cut')} across {counted(len(ring), 'edge')}")


@action("subdivide")
def subdivide(step: Step, scene: Scene) -> Done:
    """Subdivide the selection."""
    cuts = _cuts(step, "count")
    with opened("edges") as meshes:
        if sum(one.obj.data.total_face_sel for one in meshes) * (cuts + 1) ** 2 > MOST_FACES:
            raise Refusal("That would make over five million faces. Say fewer cuts.")
    bpy.ops.mesh.subdivide(number_cuts=cuts)
    return Done(f"Subdivided into {_selection()}")


@action("delete_geometry")
def delete_geometry(step: Step, scene: Scene) -> Done:
    """Delete the selected faces, edges or vertices."""
    kind, number = step.values["kind"], 0
    with opened(kind.lower()) as meshes:
        for one in meshes:
            doomed = one.selected(kind.lower())
            number += len(doomed)
            bmesh.ops.delete(one.mesh, geom=doomed, context=kind)
    return Done(
        f"Deleted {counted(number, {'FACES': 'face', 'EDGES': 'edge', 'VERTS': 'vertex'}[kind])}"
    )


@contextmanager
def _whole_or_selected(
    step: Step, scene: Scene, kind: str
) -> Iterator[list[tuple[Open, list[Any]]]]:
    """Give each mesh with the elements to work on: the selected ones, or where none are, all."""
    if is_editing():
        with opened() as meshes:
            chosen = [(one, one.selected(kind)) for one in meshes]
            yield (
                chosen
                if any(items for _, items in chosen)
                else [(one, list(getattr(one.mesh, kind))) for one in meshes]
            )
        return
    objects = [
        obj
        for thing in pieces(scene, step.targets)
        for obj in surfaces(thing)
        if obj.type == "MESH"
    ]
    if not objects:
        raise Refusal(f"{label(scene, step.targets)} has no mesh.")
    require_editable(objects)
    own_data(objects)
    meshes = [Open(obj, bmesh.new()) for obj in {obj.data: obj for obj in objects}.values()]
    for one in meshes:
        one.mesh.from_mesh(one.obj.data)
    yield [(one, list(getattr(one.mesh, kind))) for one in meshes]
    for one in meshes:
        one.mesh.to_mesh(one.obj.data)
        one.obj.data.update()


@action("merge_by_distance")
def merge_by_distance(step: Step, scene: Scene) -> Done:
    """Merge vertices that lie together."""
    reach, removed = abs(distance(step.values.get("distance"), 1e-4)), 0
    with _whole_or_selected(step, scene, "verts") as meshes:
        for one, vertices in meshes:
            before = len(one.mesh.verts)
            bmesh.ops.remove_doubles(one.mesh, verts=vertices, dist=reach / one.scale)
            removed += before - len(one.mesh.verts)
    return Done(f"Removed {counted(removed, 'vertex')}")


@action("normals")
def normals(step: Step, scene: Scene) -> Done:
    """Turn faces outwards, or flip them."""
    flipped = total = 0
    with _whole_or_selected(step, scene, "faces") as meshes:
        for one, faces in meshes:
            one.mesh.normal_update()
            before = [face.normal.copy() for face in faces]
            turn = bmesh.ops.reverse_faces if step.values["flip"] else bmesh.ops.recalc_face_normals
            turn(one.mesh, faces=faces)
            one.mesh.normal_update()
            flipped += sum(
                face.normal.dot(old) < 0 for face, old in zip(faces, before, strict=True)
            )
            total += len(faces)
    return Done(f"Flipped {flipped} of {counted(total, 'face')}")
