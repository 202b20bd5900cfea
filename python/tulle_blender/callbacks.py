"""The functions that properties call.

Blender never releases these. If their globals led to `bpy`, Blender as a Python module would
outlive the interpreter and crash on exit, so each imports what it needs itself.
"""

from typing import Any


def on_kind(settings: Any, _context: Any) -> None:
    from . import playback

    if settings.kind in {"cloth", "softbody"}:
        playback.ensure_modifier(settings.id_data)
    else:
        playback.remove_modifier(settings.id_data)


def on_fabric(settings: Any, _context: Any) -> None:
    from . import attributes

    attributes.apply_preset(settings.cloth, settings.fabric)


def is_mesh(_settings: Any, other: Any) -> bool:
    return bool(other.type == "MESH")
