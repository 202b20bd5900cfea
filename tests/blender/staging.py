"""Small scenes in Blender, and what can be measured in them."""

import importlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

COMMAND = os.environ["TULLE_COMMAND"]


def part(name: str) -> Any:
    """A module of the installed extension."""
    return importlib.import_module(f"bl_ext.user_default.tulle.{name}")


def example(name: str) -> str:
    """Some are in the source, and the build makes the others."""
    places = (Path(__file__).parents[2], Path(COMMAND).parent)
    return str(next(path for place in places if (path := place / "examples" / name).exists()))


def marked(kind: str, name: str) -> Any:
    made = bpy.context.object
    made.name, made.tulle.kind = name, kind
    return made


def sheet(name: str = "sheet", cells: int = 6, size: float = 0.6, **placement: Any) -> Any:
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=cells, y_subdivisions=cells, size=size, **placement
    )
    return marked("cloth", name)


def without_air(cloth: Any) -> Any:
    cloth.tulle.cloth.air_drag = cloth.tulle.cloth.damping = 0
    return cloth


def paint(owner: Any, name: str, weight: Callable[[Any], float]) -> list[int]:
    """Makes a vertex group from the vertices' own coordinates, and returns its members."""
    group = owner.vertex_groups.new(name=name)
    members = [vertex.index for vertex in owner.data.vertices if weight(vertex.co) > 0]
    for index in members:
        group.add([index], float(weight(owner.data.vertices[index].co)), "REPLACE")
    return members


def animate(owner: Any, name: str, values: dict[int, Any]) -> None:
    bpy.context.preferences.edit.keyframe_new_interpolation_type = "LINEAR"
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def rig(owner: Any) -> Any:
    """Skins it to one bone, whose own axes are the world's. Returns the pose bone."""
    bpy.ops.object.armature_add(location=(0, 0, 0))
    armature = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    armature.data.edit_bones[0].tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    paint(owner, "Bone", lambda _: 1)
    owner.modifiers.new("Armature", "ARMATURE").object = armature
    owner.modifiers.move(len(owner.modifiers) - 1, 0)
    armature.pose.bones[0].rotation_mode = "XYZ"
    return armature.pose.bones[0]


def evaluated(owner: Any, frame: float) -> Any:
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    return owner.evaluated_get(bpy.context.evaluated_depsgraph_get())


def points(owner: Any, frame: float) -> Any:
    """In Blender's world."""
    shown = evaluated(owner, frame)
    return np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])


def fit_map(owner: Any, frame: int, name: str) -> Any:
    return np.array([each.value for each in evaluated(owner, frame).data.attributes[name].data])


def pump(until: Callable[[], bool] = lambda: False) -> None:
    """Stands in for Blender's timers, which need a window."""
    while not until() and part("jobs").advance():
        time.sleep(0.002)


class Layout:
    """Stands in for a panel's, and holds each call to the real one's signature."""

    def __init__(self, shown: list[str]) -> None:
        vars(self)["shown"] = shown

    def __setattr__(self, name: str, value: Any) -> None:
        assert name == "index" or name in bpy.types.UILayout.bl_rna.properties

    def __getattr__(self, name: str) -> Any:
        parameters = bpy.types.UILayout.bl_rna.functions[name].parameters

        def call(*given: Any, **options: Any) -> Any:
            assert options.keys() <= set(parameters.keys())
            assert "icon" not in options or options["icon"] in parameters["icon"].enum_items
            if name in {"prop", "prop_search"}:
                assert given[1] in given[0].bl_rna.properties
                self.shown.append(given[1])
            if name == "operator":
                getattr(bpy.ops.tulle, given[0].removeprefix("tulle.")).get_rna_type()
                self.shown.append(given[0])
            self.shown.append(options.get("text", ""))
            return (self, self) if name == "panel" else self

        return call


def panels_of(owner: Any) -> str:
    """The properties, operators and texts that the Physics tab shows, with spaces round each."""

    class Context:
        object = owner
        region = type("Region", (), {"width": 4000})

        def __getattr__(self, name: str) -> Any:
            return getattr(bpy.context, name)

    shown: list[str] = []
    for panel in (bpy.types.TULLE_PT_object, bpy.types.TULLE_PT_dress, bpy.types.TULLE_PT_bake):
        if panel.poll(Context()):
            methods = {name: f for name, f in vars(panel).items() if name.startswith("draw")}
            type("Panel", (), methods | {"layout": Layout(shown)})().draw(Context())
    return f" {' '.join(shown)} "
