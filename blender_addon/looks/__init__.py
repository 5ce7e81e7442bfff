"""Finding things by their looks, in Blender.

The child process and the build import this package too, so its top level leaves Blender alone.
"""


def register() -> None:
    """Offer looks to the session. Nothing heavy loads until a word needs it."""
    from .. import session
    from . import panel, service

    service.register()
    panel.register()
    session.configure(looks=service)


def unregister() -> None:
    """End the child process, and forget every picture."""
    from .. import session
    from . import panel, service

    session.configure(looks=None)
    panel.unregister()
    service.unregister()
