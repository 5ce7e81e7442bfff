import pytest


@pytest.fixture
def following():
    """The reader listens to Blender's notifications, as it does when the add-on is enabled."""
    from bishop_voice.blender_addon import reader

    if reader.viewports.BISHOP_OT_locate_pointer.is_registered:
        yield
        return
    reader.register()
    yield
    reader.unregister()
