"""What the extension stores in a blend file: `Object.tulle` and `Scene.tulle`."""

import zlib
from typing import Any

import bpy
from bpy import props

from . import attributes, callbacks
from .attributes import OVERRIDABLE, title_of
from .table import ATTRIBUTES, PRESETS

_GROUPS = {owner: attributes.group_of(owner) for owner in ATTRIBUTES}

# A file stores an item's number, which must outlast a longer list of presets.
_FABRICS = [("default", "Default", "A plain light cloth", 0)] + [
    (name, title_of(name), "", zlib.crc32(name.encode()) >> 8) for name in PRESETS
]


def _setting(kind: Any, name: str, description: str, **options: Any) -> Any:
    """One that takes no keyframes."""
    return kind(name=name, description=description, options=set(), override=OVERRIDABLE, **options)


def _path(name: str, description: str, subtype: str) -> Any:
    # Later series must be told that a path may begin with "//", and earlier ones refuse the option.
    options = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
    return props.StringProperty(
        name=name, description=description, subtype=subtype, options=options, override=OVERRIDABLE
    )


def _group(owner: str) -> Any:
    return props.PointerProperty(type=_GROUPS[owner], override=OVERRIDABLE)


class TULLE_PG_garment(bpy.types.PropertyGroup):
    __annotations__ = {
        "pattern": _path("Pattern", "A sewing pattern's file", "FILE_PATH"),
        "mesh": props.PointerProperty(
            type=bpy.types.Object,
            name="Or Mesh",
            description="A garment that was modelled for another body. A copy is fitted",
            poll=callbacks.is_mesh,
        ),
        "fabric": _setting(props.EnumProperty, "Fabric", "", items=_FABRICS, default="cotton"),
    }


class TULLE_PG_object(bpy.types.PropertyGroup):
    __annotations__ = {
        "kind": _setting(
            props.EnumProperty,
            "Type",
            "What the object is to tulle",
            items=[
                ("none", "None", "Takes no part"),
                ("cloth", "Cloth", "A sheet or a garment"),
                ("softbody", "Soft Body", "A solid that fills a closed mesh"),
                ("collider", "Collider", "Moves as it is animated, and pushes the others"),
            ],
            update=callbacks.on_kind,
        ),
        "fabric": _setting(
            props.EnumProperty,
            "Fabric",
            "Sets the material to a measured fabric's",
            items=_FABRICS,
            update=callbacks.on_fabric,
        ),
        "pins": _setting(
            props.StringProperty, "Pin Group", "Vertices that follow the object's animation"
        ),
        "sew": _setting(
            props.BoolProperty,
            "Sew Loose Edges",
            "Join the two ends of each edge that has no face, before the first frame",
            default=True,
        ),
        "worn": _setting(
            props.BoolProperty,
            "Worn",
            "Lift it out of the body, and layer it with other garments, before the first frame",
        ),
        "order": _setting(
            props.IntProperty, "Order", "Among garments, the innermost has the least"
        ),
        "spacing": _setting(
            props.FloatProperty,
            "Spacing (m)",
            "The size of the tetrahedra. 0 suits the shape",
            min=0,
            step=0.1,
            precision=3,
        ),
        # Of a garment that Dress made: JSON of its placed pattern.
        "pattern": props.StringProperty(options={"HIDDEN"}),
        "is_dressed": props.BoolProperty(options={"HIDDEN"}),
        "garments": props.CollectionProperty(
            type=TULLE_PG_garment, override=OVERRIDABLE | {"USE_INSERTION"}
        ),
        "made_for": props.PointerProperty(
            type=bpy.types.Object,
            name="Made For",
            description="The body that the garments lie on now. Without it their size is inferred",
            poll=callbacks.is_mesh,
            override=OVERRIDABLE,
        ),
        "edge_length": _setting(
            props.FloatProperty,
            "Edge Length (m)",
            "Of the patterns' triangles. 0 suits the figure",
            min=0,
            step=0.1,
            precision=3,
        ),
        "cloth": _group("cloth"),
        "softbody": _group("softbody"),
        "collider": _group("collider"),
    }


class TULLE_PG_scene(bpy.types.PropertyGroup):
    __annotations__ = {
        "folder": _path(
            "Folder",
            "Where bakes go. By default it is beside the blend file, and named after it",
            "DIR_PATH",
        ),
        "device": _setting(
            props.EnumProperty,
            "Device",
            "Where to simulate",
            items=[
                ("auto", "Auto", "The best OpenCL device"),
                ("gpu", "GPU", ""),
                ("cpu", "CPU", ""),
                ("reference", "Reference", "Plain C on one thread, which needs no driver"),
            ],
        ),
        "blend": _setting(
            props.FloatProperty,
            "From Rest Pose (s)",
            "Before the first frame: the time in which armatures go from their rest pose to their "
            "first. With 0, cloth starts on the first pose",
            min=0,
            max=600,
        ),
        "run_up": _setting(
            props.FloatProperty,
            "Settle (s)",
            "Before the first frame: the time for cloth to settle, with the pose held",
            min=0,
            max=600,
        ),
        "samples": _setting(
            props.IntProperty,
            "Poses a Frame",
            "How often colliders and pins are evaluated. They move in straight lines in between",
            default=2,
            min=1,
            max=32,
        ),
        "world": _group("world"),
    }


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    [*_GROUPS.values(), TULLE_PG_garment, TULLE_PG_object, TULLE_PG_scene]
)


def register() -> None:
    _register_classes()
    bpy.types.Object.tulle = props.PointerProperty(type=TULLE_PG_object, override=OVERRIDABLE)
    bpy.types.Scene.tulle = props.PointerProperty(type=TULLE_PG_scene)


def unregister() -> None:
    del bpy.types.Object.tulle, bpy.types.Scene.tulle
    _unregister_classes()
