"""A small scene with one of everything, and random edits such as people and scripts make."""

import bpy

# isort: split
import bmesh  # exists only once bpy has been imported
from bishop_voice.blender_addon import reader

from . import blender

NAMES = ("Table", "Table_leg", "Laptop", "Wheel", "Car", "Props", "Cube", "Floor", "箱", "Car_bb")
EDITS = {}


def textured(name, colour):
    """Return a material whose colour comes from an image of that one colour."""
    material = blender.material("white", name)
    tree = material.node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.new(name, 8, 8)
    node.image.generated_color = (*blender.COLOURS[colour], 1)
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    return material


def grouped(name, colour):
    """Return a material whose shader is inside a node group."""
    group = bpy.data.node_groups.new(name, "ShaderNodeTree")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    inner = group.nodes.new("ShaderNodeBsdfDiffuse")
    inner.inputs[0].default_value = blender.linear(colour)
    group.links.new(inner.outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
    material = blender.material("white", name)
    tree = material.node_tree
    node = tree.nodes.new("ShaderNodeGroup")
    node.node_tree = group
    tree.links.new(node.outputs[0], tree.nodes["Material Output"].inputs[0])
    return material


def instance(name, collection, at=(0, 0, 0)):
    """Add an empty that shows a collection."""
    empty = blender.link(name, None, at)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    return empty


def gather(name, *objects, linked=True):
    """Move objects to a new collection, which is in the scene if `linked`."""
    collection = bpy.data.collections.new(name)
    if linked:
        bpy.context.scene.collection.children.link(collection)
    for obj in objects:
        for old in obj.users_collection:
            old.objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def scatter(obj, source):
    """Have geometry nodes show a copy of `source` at each of an object's vertices instead."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = (
        "NodeGroupInput",
        "GeometryNodeObjectInfo",
        "GeometryNodeInstanceOnPoints",
        "NodeGroupOutput",
    )
    start, info, copies, end = map(tree.nodes.new, kinds)
    info.inputs[0].default_value = source
    tree.links.new(start.outputs[0], copies.inputs["Points"])
    tree.links.new(info.outputs["Geometry"], copies.inputs["Instance"])
    tree.links.new(copies.outputs[0], end.inputs[0])
    obj.modifiers.new("Scatter", "NODES").node_group = tree


def furnish():
    """Load a scene of about twenty objects, and start its undo history."""
    blender.reset()
    blender.add("plane", "Plane", size=(14, 14, 0))
    table = blender.add("cube", "Table", (0, 0, 0.95), (2, 1, 0.1), "brown")
    blender.add("cube", "Table_leg", (-0.9, 0, 0.45), (0.1, 0.1, 0.9), "black", table)
    blender.add("cube", "Table_leg.001", (0.9, 0, 0.45), (0.1, 0.1, 0.9), "black")
    blender.add("cube", "Laptop", (0, 0, 1.05), (0.4, 0.3, 0.1), "grey", table)
    holder = blender.link("Empty")
    cone = blender.add("cone", "Cone", (3, 0, 0.5), colour="green", parent=holder)
    blender.link("Twin", cone.data, (3, 3, 0.5), holder)
    blender.add("sphere", "Ball", (-3, 0, 0.5)).data.materials.append(textured("Skin", "red"))
    crate = blender.add("cube", "Crate", (-3, 3, 0.5))
    crate.data.materials.append(grouped("Wood", "brown"))
    crate.modifiers.new("Array", "ARRAY")
    gather("Furniture", crate)
    for frame, x in ((1, 3), (10, 5)):
        cone.location.x = x
        cone.keyframe_insert("location", frame=frame)
    base = cone.data.materials[0].node_tree.nodes["Principled BSDF"].inputs[0]
    for frame, colour in ((10, "blue"), (1, "green")):
        base.default_value = blender.linear(colour)
        base.keyframe_insert("default_value", frame=frame)
    post = blender.add("cylinder", "Post", colour="yellow")
    instance("Bollard", gather("Kit", post, linked=False), (0, 4, 0.5))
    pebble = blender.add("pyramid", "Pebble", (5, -3, 0.1), 0.2, "grey")
    scatter(blender.add("plane", "Gravel", (0, -3, 0.1), (2, 2, 0)), pebble)
    blender.link("Sign", bpy.data.curves.new("Sign", "FONT"), (-5, -3, 0)).data.body = "Exit"
    blender.light()
    bpy.ops.ed.undo_push(message="Start")


def edit(function):
    """Offer an edit. It gets a source of chance, and picks its own objects."""

    def run(chance, folder):
        bpy.context.view_layer.objects.values()  # settles the list after a removal
        objects = sorted((o for o in bpy.data.objects if o.name != "Camera"), key=lambda o: o.name)
        meshes = [obj for obj in objects if obj.type == "MESH" and obj.data.polygons]
        if meshes:
            function(chance, chance.choice(objects), chance.choice(meshes), folder)

    EDITS[function.__name__] = run
    return function


def _colour(chance):
    return chance.choice(sorted(blender.COLOURS))


def _in_layer(obj):
    return obj.name in bpy.context.view_layer.objects


@edit
def move(chance, obj, *_):
    obj.location[chance.randrange(3)] += chance.choice([-3, 0.05, 2])


@edit
def turn_and_scale(chance, obj, *_):
    obj.rotation_euler[chance.randrange(3)] += 0.7
    obj.scale[chance.randrange(3)] = chance.choice([0, -1, 0.5, 3])


@edit
def add(chance, *_):
    at = (chance.uniform(-1, 1), 0, 0.6)
    blender.add(
        chance.choice(sorted(blender.SHAPES)), chance.choice(NAMES), at, 0.5, _colour(chance)
    )


@edit
def duplicate(chance, obj, *_):
    bpy.context.scene.collection.objects.link(obj.copy())


@edit
def remove(chance, obj, *_):
    bpy.data.objects.remove(obj)


@edit
def rename(chance, obj, *_):
    obj.name = chance.choice(NAMES)


@edit
def rename_data(chance, _, mesh, __):
    chance.choice([mesh.data, *bpy.data.materials, *bpy.data.collections]).name = chance.choice(
        NAMES
    )


@edit
def parent(chance, obj, mesh, _):
    free = obj != mesh and obj not in mesh.children_recursive
    mesh.parent = obj if free and chance.random() < 0.8 else None


@edit
def reshape(chance, _, mesh, __):
    mesh.data.vertices[0].co.z += 1


@edit
def reshape_in_edit_mode(chance, _, mesh, __):
    if _in_layer(mesh) and mesh.visible_get():
        bpy.context.view_layer.objects.active = mesh
        bpy.ops.object.mode_set(mode="EDIT")
        for vertex in bmesh.from_edit_mesh(mesh.data).verts:
            vertex.co.x *= 1.5
        bmesh.update_edit_mesh(mesh.data)
        bpy.ops.object.mode_set(mode="OBJECT")


@edit
def swap_mesh(chance, _, mesh, __):
    mesh.data = chance.choice([*bpy.data.meshes, blender.mesh("torus")])
    mesh.location.y += chance.choice([0, 1])


@edit
def modify(chance, _, mesh, __):
    if mesh.modifiers:
        mesh.modifiers.remove(mesh.modifiers[0])
    else:
        mesh.modifiers.new("Modifier", chance.choice(["ARRAY", "SUBSURF", "MIRROR", "WAVE"]))


@edit
def dress(chance, _, mesh, __):
    if not mesh.material_slots:
        mesh.data.materials.append(None)
    slot = mesh.material_slots[0]
    slot.link = chance.choice(["DATA", "OBJECT"])
    slot.material = chance.choice([None, blender.material(_colour(chance)), *bpy.data.materials])


@edit
def recolour(chance, *_):
    trees = [m.node_tree for m in bpy.data.materials if m.node_tree] + bpy.data.node_groups[:]
    shaders = [node for tree in trees for node in tree.nodes if node.type.startswith("BSDF")]
    for node in chance.sample(shaders, min(3, len(shaders))):
        node.inputs[0].default_value = blender.linear(_colour(chance))


@edit
def tint(chance, obj, *_):
    obj.color = blender.linear(_colour(chance))
    obj.location.x += chance.choice([0, 1])


@edit
def repaint(chance, *_):
    for image in bpy.data.images:
        image.generated_color = (*blender.COLOURS[_colour(chance)], 1)


@edit
def relight_and_retype(chance, *_):
    for light in bpy.data.lights:
        light.color, light.type = (
            blender.linear(_colour(chance))[:3],
            chance.choice(["SUN", "AREA"]),
        )
    for text in bpy.data.curves:
        text.body = chance.choice(NAMES[:8])


@edit
def hide(chance, obj, *_):
    if _in_layer(obj):
        obj.hide_set(not obj.hide_get())


@edit
def disable(chance, obj, *_):
    flag = chance.choice(["hide_viewport", "hide_viewport", "hide_render"])
    setattr(obj, flag, not getattr(obj, flag))


@edit
def collect(chance, obj, *_):
    if bpy.data.collections and chance.random() < 0.5:
        collection = chance.choice(bpy.data.collections[:])
        if obj.name not in collection.objects and not obj.instance_collection:
            collection.objects.link(obj)
    else:
        gather(chance.choice(NAMES), obj)


@edit
def toggle_collection(chance, *_):
    if layers := bpy.context.view_layer.layer_collection.children[:]:
        layer = chance.choice(layers)
        owner, flag = chance.choice(
            [(layer, "exclude"), (layer, "hide_viewport"), (layer.collection, "hide_viewport")]
        )
        setattr(owner, flag, not getattr(owner, flag))


@edit
def select(chance, obj, *_):
    if _in_layer(obj):
        obj.select_set(not obj.select_get())
        bpy.context.view_layer.objects.active = obj


@edit
def change_frame(chance, *_):
    bpy.context.scene.frame_set(chance.randrange(1, 12))


@edit
def push_undo(*_):
    bpy.ops.ed.undo_push()


@edit
def undo(chance, *_):
    bpy.ops.ed.undo_push()  # Blender itself can crash when undo crosses edits that were not pushed
    for _ in range(chance.randint(1, 2)):
        if bpy.ops.ed.undo.poll():
            bpy.ops.ed.undo()


@edit
def undo_and_redo(chance, *_):
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    if chance.random() < 0.5:
        reader.snapshot()
    bpy.ops.ed.redo()


@edit
def save_and_load(chance, _, __, folder):
    path = str(folder / "edited.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    bpy.ops.ed.undo_push(message="Start")
