"""The tree panel, drawn by the installed add-on in a real Blender window."""

STATE = "addon('blender_addon.teaching.state').shown"


def test_the_panel_lights_the_path_of_two_selected_objects_and_draws_every_tree(window):
    start = len(window.log())
    window.run("""
        bpy.ops.object.select_all(action="DESELECT")
        for name, z, size in (("Plinth", 21, 2), ("Urn", 22.25, 0.5)):
            bpy.ops.mesh.primitive_cube_add(size=size, location=(0, 0, z))
            bpy.context.object.name = name
        bpy.ops.bishop.say(text="learn that the urn is wug the plinth")
        bpy.ops.bishop.say(text="learn that the urn is not on the plinth")
        bpy.data.objects["Plinth"].select_set(True)
        bpy.context.view_layer.objects.active = bpy.data.objects["Plinth"]
    """)
    for word in ("wug", "on", "", "behind"):
        window.run(f"bpy.ops.bishop.show_tree(word={word!r}) and None")
        window.wait(f"bool({STATE}.selected) and {word!r} in {STATE}.selected.facts")
        assert window.run(f"{STATE}.selected.names") == ["Urn", "Plinth"]
        assert window.run(f"{STATE}.selected.facts[{word!r}]['on top']") == 1
    window.run("""
        for word in ("wug", "on"):
            bpy.ops.bishop.say(text=f"forget the word {word}")
        for name in ("Plinth", "Urn"):
            bpy.data.objects.remove(bpy.data.objects[name])
    """)
    assert "Traceback" not in window.log()[start:]
