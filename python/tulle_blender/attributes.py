"""Attributes as Blender's properties, and the properties' values as a scene takes them."""

from typing import Any

import bpy
import numpy as np

from .table import ATTRIBUTES, PRESETS, Attribute

LARGEST_INTEGER = 2**31 - 1
OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}


def title_of(name: str) -> str:
    return name.replace("_", " ").title()


def _shown(row: Attribute, numbers: list[float]) -> Any:
    """The table's numbers as the value of the property."""
    if row.is_mask:
        return [bool(int(numbers[0]) >> bit & 1) for bit in range(32)]
    if row.type == "choice":
        return row.words[int(numbers[0])]
    if row.type != "number":
        return bool(numbers[0]) if row.type == "switch" else int(numbers[0])
    values = [number * row.shown_unit[1] for number in numbers]
    return values if len(values) > 1 else values[0]


def _property_of(row: Attribute, label: str) -> Any:
    unit, scale = row.shown_unit
    description = row.description.rstrip(".")
    if row.words and row.type != "choice":
        description += f'. 0 stands for "{row.words[0]}"'
    options = {
        "name": f"{label} ({unit})" if unit else label,
        "description": description,
        "default": _shown(row, row.default),
        "override": OVERRIDABLE,
    }
    if row.is_mask:
        return bpy.props.BoolVectorProperty(size=32, subtype="LAYER", **options)
    if row.type == "switch":
        return bpy.props.BoolProperty(**options)
    if row.type == "choice":
        items = [(word, title_of(word), "") for word in row.words]
        return bpy.props.EnumProperty(items=items, **options)
    if row.type == "integer":
        most = min(int(row.maximum), LARGEST_INTEGER)
        return bpy.props.IntProperty(min=int(row.minimum), max=most, **options)
    options |= {"min": row.minimum * scale, "max": row.maximum * scale, "precision": 3}
    if len(row.default) == 1:
        return bpy.props.FloatProperty(**options)
    subtype = "XYZ" if row.is_by_axis else "NONE"
    return bpy.props.FloatVectorProperty(size=len(row.default), subtype=subtype, **options)


def group_of(owner: str) -> Any:
    """The class that holds an owner's attributes. One that can be painted has three more."""
    members = {}
    for row in ATTRIBUTES[owner]:
        members[row.key] = _property_of(row, title_of(row.name.rpartition(".")[2]))
        if row.is_paintable:
            members[f"{row.key}_painted"] = bpy.props.BoolProperty(
                name="Paint",
                description="Vary it by a vertex group. This value then holds at a weight of 0",
                options=set(),
                override=OVERRIDABLE,
            )
            members[f"{row.key}_group"] = bpy.props.StringProperty(
                name="Vertex Group", override=OVERRIDABLE
            )
            members[f"{row.key}_full"] = _property_of(row, "At Weight 1")
    return type(f"TULLE_PG_{owner}", (bpy.types.PropertyGroup,), {"__annotations__": members})


def _baseline(row: Attribute, fabric: str) -> list[float]:
    return PRESETS.get(fabric, {}).get(row.name, row.default)


def apply_preset(group: Any, fabric: str) -> None:
    for row in ATTRIBUTES["cloth"]:
        if row.name.startswith("material."):
            setattr(group, row.key, _shown(row, _baseline(row, fabric)))


def _in_scene(row: Attribute, shown: Any) -> Any:
    if row.is_mask:
        return sum(on << bit for bit, on in enumerate(shown))
    if row.type != "number":
        return shown
    # A float32's shortest digits are what was typed, and so are within the row's range.
    typed = [float(str(np.float32(each))) for each in (shown if len(row.default) > 1 else [shown])]
    numbers = [number / row.shown_unit[1] for number in typed]
    if row.is_by_axis:
        x, y, z = numbers
        numbers = [x, z, -y if row.is_direction else y]
    return numbers if len(numbers) > 1 else numbers[0]


def value_of(group: Any, row: Attribute, suffix: str = "") -> Any:
    """In SI units, with Y up."""
    return _in_scene(row, getattr(group, row.key + suffix))


def unchanged_value(row: Attribute, fabric: str = "") -> Any:
    """What value_of gives until the artist edits the property."""
    return _in_scene(row, _shown(row, _baseline(row, fabric)))
