"""What a person would call one thing."""

import bpy
import numpy as np
import pytest
from bishop_voice.blender_addon import reader
from bishop_voice.tests.support import blender, edits


@pytest.fixture(autouse=True)
def _empty():
    blender.reset(eye=None)


def box(name, at=(0, 0, 0), size=1, parent=None):
    return blender.add("cube", name, at, size, parent=parent)


def things():
    """Return each thing's name, with the names of its other objects."""
    scene = reader.snapshot()
    rows = np.flatnonzero((scene.whole < 0) & ~scene.helper)
    return {scene.name(r): {o.name for o in reader.objects(int(scene.ids[r]))[1:]} for r in rows}


def about(name, field):
    scene = reader.snapshot()
    source = scene.names if field in {"kinds", "hints"} else scene
    return getattr(source, field)[scene.names.names.index(name)]


def table(name="Table", at=0.0, parent=None):
    top = box(name, (at, 0, 0.95), (2, 1, 0.1), parent)
    for x in (-0.9, 0.9):
        box("Cube", (at + x, 0, 0.45), (0.1, 0.9, 0.9), top)
    return top


def test_an_assembly_has_one_box_and_no_shape_of_its_root():
    table()
    assert things() == {"Table": {"Cube", "Cube.001"}}
    assert about("Table", "size") == pytest.approx([2, 1, 1])
    assert (about("Table", "kinds"), about("Cube", "kinds")) == ("", "cube")


@pytest.mark.parametrize("name", ["Laptop", "Wine Glass", "Zorb", "Sphere", "ノート"])
def test_what_stands_on_a_table_is_its_own_thing(name):
    box(name, (0, 0, 1.1), 0.2, table())
    assert things() == {"Table": {"Cube", "Cube.001"}, name: set()}
    assert about("Table", "size")[2] == pytest.approx(1)


def test_what_lies_in_a_bowl_is_its_own_thing_but_its_rim_is_a_part():
    bowl = box("Bowl", size=(1, 1, 0.4))
    box("Donut", size=(0.4, 0.4, 0.2), parent=bowl)
    box("Gilding", (0, 0, 0.2), (1.02, 1.02, 0.02), bowl)
    assert things() == {"Bowl": {"Gilding"}, "Donut": set()}


def test_a_run_of_alike_fences_is_several_things():
    run = blender.link("fence_grp")
    for number in range(3):
        box(f"ironFence.00{number}", (2 * number, 0, 0.5), (2, 0.1, 1), run)
    assert things().keys() >= {f"ironFence.00{number}" for number in range(3)}


def test_books_in_a_bookshelf_are_their_own_things_but_shelves_are_parts():
    case = box("Bookshelf", size=(2, 0.4, 2))
    box("Red Book", size=0.2, parent=case)
    box("Shelf.001", size=(2, 0.4, 0.05), parent=case)
    assert things() == {"Bookshelf": {"Shelf.001"}, "Red Book": set()}


def test_a_wheel_stays_a_part_when_it_is_moved_away():
    jeep = box("Jeep", size=(2, 4, 1))
    wheels = blender.link("Wheels", parent=jeep)
    box("Wheel0", (1, 1, -0.5), 0.5, wheels)
    box("Wheel1", (9, 9, 0), 0.5, wheels)
    box("Lamp", (0, -2, 0), 0.2, jeep)
    assert things() == {"Jeep": {"Wheels", "Wheel0", "Wheel1", "Lamp"}}


@pytest.mark.parametrize("name", ["Empty", "Houses", "House", "Village", "Zorb"])
def test_an_empty_that_holds_ten_houses_is_no_thing(name):
    holder = blender.link(name)
    houses = [box(f"House.{n + 1:03}", (3 * n, 0, 0), 1, holder) for n in range(10)]
    assert things() == {house.name: set() for house in houses}
    assert about(name, "size") == pytest.approx([28, 1, 1])
    assert reader.objects(holder.session_uid) == [holder, *houses]


def test_a_room_under_one_root_is_many_things():
    root = blender.link("RootNode")
    box("Cube", (0, 0, -0.05), (9, 9, 0.1), root)
    table("Zorb", -2, root)
    table("Blorb", 2, root)
    assert set(things()) == {"Cube", "Zorb", "Blorb"}


def test_an_importers_wrappers_are_passed_over():
    parent = None
    for name in ("Sketchfab_model", "root", "GLTF_SceneRootNode", "Armchair"):
        parent = blender.link(name, parent=parent)
        parent.rotation_euler.x = np.pi / 2
    box("Object_4", size=(1, 1, 0.5), parent=parent)
    box("Object_5", (0, 0.4, 0.6), (1, 0.2, 0.8), parent)
    assert things() == {"Armchair": {"Object_4", "Object_5"}}
    assert about("Armchair", "size") == pytest.approx([1, 1, 1.25], abs=1e-5)


def test_a_mesh_that_was_split_by_material_is_one_thing():
    root = blender.link("Cube.001", parent=blender.link("0f3a9c2be17d4c55b0aa.fbx"))
    box("Cube.001_Wood_0", parent=root)
    box("Cube.001_Fabric_0", (0, 0, 1), parent=root)
    box("Cube", (5, 0, 1), parent=box("Lamp_Floor", (5, 0, 0)))
    assert things() == {
        "Cube.001": {"Cube.001_Wood_0", "Cube.001_Fabric_0"},
        "Lamp_Floor": {"Cube"},
    }


def test_a_furnished_room_survives_a_trip_through_gltf(shared, tmp_path):
    models = {
        "kenney/furniture_bedDouble": "bedDouble(Clone)",
        "kenney/furniture_kitchenFridge": "kitchenFridge(Clone)",
        "kenney/car_taxi": "taxi",
        "kenney/food_burger": "burger",
        "quaternius/interior_Plate_3": "Plate_3",
    }
    root = blender.link("Export")
    box("Cube", (0, 0, -0.05), (30, 30, 0.1), root)
    for number, file in enumerate(models):
        bpy.ops.import_scene.gltf(filepath=str(shared / "data/models" / f"{file}.glb"))
        for obj in bpy.context.selected_objects:
            if obj.parent is None:
                obj.location, obj.parent = (4 * number - 8, 0, 0), root
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "room.glb"))
    blender.reset(eye=None)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "room.glb"))
    assert set(things()) == {"Cube", *models.values()}
    assert "floor" in about("Cube", "kinds")
    red, green, blue = about("taxi", "rgb")
    assert min(red, green) > blue + 0.2, "a taxi is yellow, not the colour of its underside"


def test_a_nameless_root_borrows_what_its_parts_are_called():
    root = blender.link("RootNode")
    box("Chest_Base", parent=root)
    box("Chest_Top", (0, 0, 0.6), (1, 1, 0.2), root)
    assert things() == {"RootNode": {"Chest_Base", "Chest_Top"}}
    assert about("RootNode", "kinds") == "chest"


def test_a_mesh_of_no_size_serves_as_an_empty():
    root = box("Sofa", (5, 5, 5), 0)
    box("Cube", parent=root)
    assert things() == {"Sofa": {"Cube"}}
    assert about("Sofa", "size") == pytest.approx([1, 1, 1])


def test_collision_boxes_come_along_but_do_not_count():
    root = blender.link("Screen")
    box("ScreenMesh", parent=root)
    box("Cube", size=3, parent=root).hide_render = True
    box("Fence", (9, 0, 0))
    box("UCX_Fence", (9, 0, 0), 1.2)
    box("Trigger", (0, 9, 0)).hide_render = True
    assert things() == {"Screen": {"ScreenMesh", "Cube"}, "Fence": {"UCX_Fence"}}
    assert about("Screen", "size") == pytest.approx([1, 1, 1])


def test_parts_without_a_parent_join_what_they_touch_and_are_named_for():
    for x in (0, 5):
        box("Blue Chair", (x, 0, 1), (1, 1, 0.1))
        box("chair_pt", (x, 0.45, 1.3), (0.1, 0.1, 0.6))
        box("chair_backrest", (x, 0.45, 1.8), (1, 0.1, 0.4))
        box("Leg", (x, 0, 0.5), (0.1, 0.1, 1))
    box("chair_leg", (20, 0, 0))
    box("Chair Lamp", (0, 0, 1.2), 0.3)
    assert things() == {
        "Blue Chair": {"chair_pt", "chair_backrest", "Leg"},
        "Blue Chair.001": {"chair_pt.001", "chair_backrest.001", "Leg.001"},
        "chair_leg": set(),
        "Chair Lamp": set(),
    }


def test_parts_alone_make_a_whole_but_neighbours_stay_apart():
    for number in (1, 2):
        box(f"Desk{number}_top", (2 * number, 0, 1), (2, 1, 0.1))
        box(f"Desk{number}_leg", (2 * number, 0, 0.5), (0.1, 0.1, 1))
    box("Door.L", (9, 0, 0))
    box("Door.R", (10, 0, 0))
    box("Wall", (9, 1, 0))
    box("Wall_Shelf", (9, 1, 0.5))
    found = things()
    assert (found.pop("Desk1_top"), found.pop("Desk2_top")) == ({"Desk1_leg"}, {"Desk2_leg"})
    assert found == {name: set() for name in ("Door.L", "Door.R", "Wall", "Wall_Shelf")}


def test_a_lamp_owns_its_light_and_a_rig_its_meshes():
    blender.light(name="Bulb", at=(0, 0, 0.4), parent=box("Ceiling Light"))
    rig = blender.link("Armature", bpy.data.armatures.new("Armature"), (5, 0, 0))
    box("Knight", (5, 0, 0), parent=rig)
    assert things() == {"Ceiling Light": {"Bulb"}, "Armature": {"Knight"}}
    assert {"armature", "knight"} <= set(about("Armature", "kinds").split())


def test_other_kinds_of_object():
    blender.light("AREA", "A")
    blender.link("B", bpy.data.cameras.new("B"))
    blender.link("C", bpy.data.curves.new("C", "FONT")).data.body = "Way out"
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.context.object.name = "D"
    blender.link("E")
    assert [about(name, "kinds") for name in "ABCDE"] == [
        "area light",
        "camera",
        "text",
        "curve",
        "empty",
    ]
    assert set(things()) == set("ABCD")
    assert "way out" in about("C", "hints")
    assert about("C", "size")[0] > 2


def test_a_collection_instance_is_one_thing_with_the_collections_name_size_and_colour():
    trunk = blender.add("cylinder", "A", (5, 0, 0.5), (0.2, 0.2, 1), "brown")
    crown = blender.add("sphere", "B", (5, 0, 2), 2, "green")
    oak = edits.gather("Oak", trunk, crown, linked=False)
    oak.instance_offset = (5, 0, 0)
    pair = [edits.instance("Inner", oak, (x, 0, 0)) for x in (-2, 2)]
    edits.instance("Empty", oak, (0, 7, 0))
    edits.instance("Nested", edits.gather("Grove", *pair, linked=False))
    assert things() == {"Empty": set(), "Nested": set()}
    assert about("Empty", "kinds") == "oak"
    assert about("Empty", "centre") == pytest.approx([0, 7, 1.5], abs=1e-5)
    assert about("Empty", "rgb") == pytest.approx(blender.COLOURS["green"], abs=0.01)
    assert about("Nested", "size") == pytest.approx([6, 2, 3], abs=1e-5)


def test_scattered_copies_are_one_thing():
    pebble = blender.add("cube", "Pebble", (9, 9, 0), 0.2, "red")
    edits.scatter(blender.add("plane", "Gravel", size=(2, 2, 0)), pebble)
    assert about("Gravel", "size") == pytest.approx([2.2, 2.2, 0.2], abs=1e-5)
    assert about("Gravel", "rgb") == pytest.approx(blender.COLOURS["red"], abs=0.01)
    scene = reader.snapshot()
    assert len(scene.surfaces.triangles(scene.names.names.index("Gravel"))) == 48


def test_deleting_the_source_of_a_scatter_is_safe():
    pebble = blender.add("cube", "Pebble", (9, 9, 0), 0.2, "red")
    edits.scatter(blender.add("plane", "Gravel", size=(2, 2, 0)), pebble)
    reader.snapshot()
    bpy.data.materials.remove(pebble.active_material)
    bpy.data.objects.remove(pebble)
    assert about("Gravel", "rgb") != pytest.approx(blender.COLOURS["red"], abs=0.1)


def test_linked_and_overridden_data(tmp_path):
    kit = edits.gather("Kit", blender.add("cone", "Zorb", colour="blue"))
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {kit})
    blender.reset(eye=None)
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, wanted):
        wanted.collections = ["Kit"]
    (kit,) = wanted.collections
    bpy.context.scene.collection.objects.link(kit.objects[0])
    kit.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    scene = reader.snapshot()
    assert scene.names.kinds == ["cone"] * len(scene)
    assert scene.rgb == pytest.approx(np.array([blender.COLOURS["blue"]] * len(scene)), abs=0.01)
    found = [reader.objects(int(uid))[0] for uid in scene.ids]
    assert any(obj.override_library for obj in found)
    assert found == bpy.context.view_layer.objects.values()


def test_hidden_things_keep_their_place_even_if_never_evaluated():
    top = table(at=4)
    for obj in (top, *top.children):
        obj.hide_viewport = True
    top.location.y = 3
    assert about("Table", "hidden")
    assert about("Table", "centre") == pytest.approx([4, 3, 0.5])
    top.children[0].hide_viewport = False
    assert not about("Table", "hidden")


def test_an_assembly_is_selected_when_all_its_solid_parts_are():
    root = blender.link("Shelves")
    parts = [box("Cube", (x, 0, 0), parent=root) for x in (0, 1)]
    parts[0].select_set(True)
    assert not about("Shelves", "selected")
    parts[1].select_set(True)
    assert about("Shelves", "selected")


@pytest.mark.parametrize("thickness", [0, 0.2])
def test_floors_walls_and_ceilings_by_shape(thickness):
    expected = {
        box("A", (0, 0, -0.1), (8, 8, thickness)): "floor",
        box("B", (0, 0, 3), (8, 8, thickness)): "ceiling",
        box("C", (0, 4, 1.5), (8, thickness, 3)): "wall",
        box("D", (4, 0, 1.5), (thickness, 8, 3)): "wall",
        box("E", (0, 0, 0.02), (3, 2.5, 0.02)): "",  # a rug
        box("F", (0, 3.8, 1.8), (1, 0.05, 0.7)): "",  # a picture
        table("G"): "",
        box("H", (2, 2, 0.4), 0.8): "",
        box("I", (-2, 2, 1), (1, 0.5, 2)): "",
        box("Fence", (0, -4, 1), (8, 0.1, 2)): "",
    }
    words = {"floor", "wall", "ceiling"}
    found = {o: " ".join(words & set(about(o.name, "kinds").split())) for o in expected}
    assert found == expected


@pytest.mark.parametrize(
    ("file", "count", "wholes"),
    [
        ("room_RW1", 26, {"Laptop": 6, "Blue Chair 1": 8, "Ceiling Light 1": 1, "Red Book 1": 1}),
        ("morse_sandbox", 30, {"Screen1": 4, "fence.001": 1, "Jump": 3}),
        ("morse_apartment", 35, {"IKEAShelf": 4}),
        ("armory_race_track", 196, {"Jeep": 4}),
    ],
)
def test_other_peoples_files(shared, file, count, wholes):
    bpy.ops.wm.open_mainfile(
        filepath=str(shared / "data/scenes" / f"{file}.blend"), use_scripts=False
    )
    found = things()
    assert len(found) == count
    assert {name: len(found[name]) for name in wholes} == wholes
