"""A plain reading of the scene, object by object."""

from typing import Any

import bpy
import numpy as np

from ...bishop.scene.names import Names
from ...bishop.scene.snapshot import Scene
from .views import Gaze, camera_view


def objects(id: int) -> list[Any]:
    root = next((o for o in bpy.context.scene.objects if o.session_uid == id), None)
    return [] if root is None else [root, *root.children_recursive]


def _rgb(obj: Any) -> Any:
    material = obj.active_material
    if material is None:
        return [np.nan] * 3
    nodes = material.node_tree.nodes if material.use_nodes else []
    found = [n.inputs[0].default_value for n in nodes if n.type.startswith("BSDF")]
    return np.clip((found[0] if found else material.diffuse_color)[:3], 0, 1) ** (1 / 2.2)


def snapshot(gaze: Gaze) -> Scene:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    layer: Any = bpy.context.view_layer
    items = list(layer.objects)
    row = {o: n for n, o in enumerate(items)}
    centre, size, axes = np.zeros((len(items), 3)), np.zeros((len(items), 3)), []
    for n, obj in enumerate(items):
        turn = np.array(obj.matrix_world.to_quaternion().to_matrix()).T
        solid = [
            o for o in (obj, *obj.children_recursive) if o.type == "MESH" and not o.hide_render
        ]
        points = (
            np.vstack(
                [
                    np.array(o.bound_box) @ np.array(o.matrix_world)[:3, :3].T
                    + o.matrix_world.translation
                    for o in solid or [obj]
                ]
            )
            @ turn.T
        )
        centre[n], size[n] = (points.min(0) + points.max(0)) / 2 @ turn, np.ptp(points, axis=0)
        axes.append(turn)
    kinds = [
        f"{o.data.type} light" if o.type == "LIGHT" else "" if o.type == "MESH" else o.type
        for o in items
    ]
    return Scene(
        ids=np.array([o.session_uid for o in items], np.int64),
        names=Names([o.name for o in items], [k.lower() for k in kinds], [""] * len(items)),
        centre=centre,
        size=size,
        axes=np.array(axes).reshape(-1, 3, 3),
        rgb=np.array([_rgb(o) for o in items]).reshape(-1, 3),
        whole=np.array([row.get(o.parent, -1) for o in items], np.int64),
        hidden=np.array([not o.visible_get() for o in items], bool),
        helper=np.array([o.hide_render for o in items], bool),
        selected=np.array([o.select_get() for o in items], bool),
        view=gaze.view,
        camera=camera_view(depsgraph.scene.camera, depsgraph),
        active=row.get(layer.objects.active, -1),
    )
