"""All that a command might change in Blender, as data that can be compared."""

import bpy


def _rounded(values):
    return tuple(round(value, 4) + 0.0 for value in values)


def _material(material):
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    values = [getattr(socket, "default_value", 0) for node in nodes for socket in node.inputs]
    sockets = [tuple(value) if hasattr(value, "__len__") else value for value in values]
    return material and (material.name, _rounded(material.diffuse_color), sockets)


def _data(data):
    if isinstance(data, bpy.types.Mesh):
        smooth = [face.use_smooth for face in data.polygons]
        return [_rounded(vertex.co) for vertex in data.vertices], smooth
    if isinstance(data, bpy.types.Light):
        return data.energy, _rounded(data.color)
    return data.lens if isinstance(data, bpy.types.Camera) else None


def scene_state():
    """Return the objects by name, and the collections."""
    layer = bpy.context.view_layer
    layer.update()
    objects = {
        obj.name: (
            [_rounded(row) for row in obj.matrix_world],
            obj.parent and obj.parent.name,
            (obj.select_get(), obj.visible_get(), obj.hide_select, obj.hide_render, obj.mode),
            [collection.name for collection in obj.users_collection],
            [modifier.type for modifier in obj.modifiers],
            [_material(slot.material) for slot in obj.material_slots],
            _data(obj.data),
        )
        for obj in bpy.context.scene.objects
    }
    return objects, sorted(bpy.data.collections.keys())
