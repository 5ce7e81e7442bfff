"""The view, the pointer, drags and local view, in a real window."""

import pytest
from bishop_voice.tests.support.window import Window

pytestmark = pytest.mark.window

# Spoken commands arrive in a timer, which has no window or area of its own.
WATCH = """
def watch(reader=addon("blender_addon.reader")):
    scene = reader.snapshot()
    cube = scene.names.names.index("Cube")
    bpy.app.driver_namespace["seen"] = {
        "pointed": scene.pointed == cube,
        "hidden": int(scene.hidden.sum()),
        "moved": bool(abs(scene.centre[cube]).max() > 0.1),
        "size": round(float(scene.size[cube, 2])),
    }
    return 0.2
bpy.app.timers.register(watch)
"""
PROJECT = """
from bpy_extras.view3d_utils import location_3d_to_region_2d
reader = addon("blender_addon.reader")
port, view = reader.viewport(), reader.snapshot().view
x, y = location_3d_to_region_2d(port.region, port.view, (1, 1, 0.5))
ours = view.project(view.eye * 0 + (1, 1, 0.5)).tolist()
[ours[:2], [2 * x / port.region.width - 1, 2 * y / port.region.height - 1]]
"""
MIDDLE = """
region = addon("blender_addon.reader").viewport().region
[region.x + region.width // 2, bpy.context.window.height - region.y - region.height // 2]
"""


def test_the_snapshot_follows_the_user(profile):
    with Window(profile) as window:

        def expect(key, value):
            window.wait(f"bpy.app.driver_namespace.get('seen', {{}}).get({key!r}) == {value!r}")

        def point(x, y):
            window.xdotool("mousemove", str(x), str(y))

        ours, blenders = window.run(PROJECT)
        assert ours == pytest.approx(blenders, abs=1e-3)
        window.run(WATCH)
        x, y = window.run(MIDDLE)
        point(x, y)
        expect("pointed", True)
        window.key("g")
        window.wait("addon('blender_addon.reader').changes.dragging()")
        point(x + 60, y)
        window.key("Return")
        expect("moved", True)
        point(x - 250, y + 200)
        expect("pointed", False)
        window.key("KP_Divide")
        expect("hidden", 2)
        window.key("Tab", "s", "2", "Return")
        expect("size", 4)
        window.run("bpy.context.region_data.view_perspective = 'ORTHO'")
        window.run("bpy.context.region_data.update()")
        ours, blenders = window.run(PROJECT)
        assert ours == pytest.approx(blenders, abs=1e-3)
