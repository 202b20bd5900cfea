"""tulle in Blender. It writes a scene, runs the command on it, and plays the frames back."""

from . import folders, jobs, operators, panels, properties

_PARTS = (properties, operators, panels, folders, jobs)


def register() -> None:
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
