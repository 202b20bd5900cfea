"""The panels of the Physics tab."""

import textwrap
from typing import Any

import bpy

from . import command, folders, jobs, results
from .attributes import title_of
from .table import ATTRIBUTES, Attribute

_PIXELS_A_LETTER = 7

# An attribute is under the first part of a dotted name. Other names are sorted here, and any that
# is not listed goes under "General".
_SECTIONS = {
    "Material": "grain rest_scale model mass_scale",
    "Collision": "thickness friction bounce stickiness offset self_collide collide collide_mode "
    "self_collide_mode collide_strength layer collision_group collision_mask",
    "Separation": "offset_speed depth depth_speed push_out push_out_radius crossover_push "
    "trapped_check",
    "Forces": "damping relative_damping gravity_scale local_gravity air_drag air_lift air_model "
    "wind wind_scale local_wind pressure sealed sealed_volume",
    "Animation": "max_distance max_distance_scale backstop backstop_radius target_pull "
    "anchor_stiffness",
}
_SECTION_OF = {name: title for title, names in _SECTIONS.items() for name in names.split()}


def _sections(owner: str) -> dict[str, list[Attribute]]:
    sections: dict[str, list[Attribute]] = {title: [] for title in _SECTIONS}
    for row in ATTRIBUTES[owner]:
        parents = row.name.split(".")[:-1]
        title = title_of(" ".join(parents)) or _SECTION_OF.get(row.name, "General")
        sections.setdefault(title, []).append(row)
    return {title: rows for title, rows in sections.items() if rows}


def _draw_attribute(layout: Any, group: Any, row: Attribute) -> None:
    line = layout.row(align=True)
    line.column().prop(group, row.key)
    if not row.is_paintable:
        return
    line.use_property_decorate = False
    line.prop(group, f"{row.key}_painted", text="", icon="GROUP_VERTEX")
    if getattr(group, f"{row.key}_painted"):
        box = layout.box()
        box.prop_search(group, f"{row.key}_group", group.id_data, "vertex_groups")
        box.prop(group, f"{row.key}_full")


def _draw_attributes(layout: Any, group: Any, owner: str) -> None:
    for title, rows in _sections(owner).items():
        header, body = layout.panel(f"tulle {owner} {title}", default_closed=True)
        header.label(text=title)
        for row in rows if body else ():
            _draw_attribute(body, group, row)


def _draw_text(layout: Any, context: Any, text: str, icon: str = "INFO") -> None:
    """Labels do not wrap."""
    pixels = context.region.width / (context.preferences.system.ui_scale or 1)
    width = max(20, int(pixels / _PIXELS_A_LETTER) - 8)
    column = layout.column(align=True)
    for paragraph in text.splitlines():
        for line in textwrap.wrap(paragraph, width):
            column.label(text=line, icon=icon, translate=False)
            icon = "BLANK1"


def _draw_status(layout: Any, context: Any) -> None:
    state = jobs.state
    if state.job:
        row = layout.row()
        stage = "Stopping" if state.task.cancels else state.task.stage
        row.progress(factor=state.task.share, text=stage)
        row.operator("tulle.cancel", text="", icon="CANCEL")
    elif state.outcome:
        box = layout.box()
        box.alert = state.failed
        _draw_text(box, context, state.outcome, "ERROR" if state.failed else "CHECKMARK")
    for notice in state.task.notices:
        _draw_text(layout.box(), context, notice)


class _InPhysics:
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "physics"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object and context.object.type == "MESH")


class TULLE_PT_object(_InPhysics, bpy.types.Panel):
    bl_label = "tulle"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.object.tulle
        layout.prop(settings, "kind", expand=True)
        if settings.kind == "none":
            return
        layout.use_property_split = True
        if settings.kind != "collider":
            layout.prop_search(settings, "pins", context.object, "vertex_groups")
        if settings.kind == "softbody":
            layout.prop(settings, "spacing")
        if settings.kind == "cloth":
            layout.prop(settings, "fabric")
            if settings.pattern:
                layout.label(text="Each bake sews it from its pattern", icon="INFO")
            else:
                layout.prop(settings, "sew")
            layout.prop(settings, "worn")
            if settings.worn:
                layout.prop(settings, "order")
        _draw_attributes(layout, getattr(settings, settings.kind), settings.kind)


class TULLE_PT_dress(_InPhysics, bpy.types.Panel):
    bl_label, bl_parent_id = "Dress This Figure", "TULLE_PT_object"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _InPhysics.poll(context) and context.object.tulle.kind == "collider"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.object.tulle
        layout.use_property_split = True
        for index, garment in enumerate(settings.garments):
            row = layout.box().row()
            column = row.column()
            for name in ("pattern", "mesh", "fabric"):
                column.prop(garment, name)
            row.operator("tulle.remove_garment", text="", icon="X", emboss=False).index = index
        layout.operator("tulle.add_garment", icon="ADD")
        if settings.garments:
            layout.prop(settings, "made_for")
            layout.prop(settings, "edge_length")
            layout.operator("tulle.dress", icon="MOD_CLOTH")


class TULLE_PT_bake(_InPhysics, bpy.types.Panel):
    bl_label = "tulle Bake"

    @classmethod
    def poll(cls, context: Any) -> bool:
        is_marked = _InPhysics.poll(context) and context.object.tulle.kind != "none"
        return is_marked or jobs.state.job is not None

    def draw_current(self, context: Any) -> None:
        folder = folders.current(context)
        if not folder:
            return
        if frames := results.frames_in(folder):
            first, last, end = frames
            row = self.layout.row()
            row.label(text=f"{folder.name}: frames {first} to {last}")
            if last < end:
                row.operator("tulle.resume", icon="PLAY")
            row.operator("tulle.clear", icon="X")
        else:
            text = f"The bake is missing from {folder}. Load Result finds it, if it was moved."
            _draw_text(self.layout.box(), context, text, "ERROR")

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.tulle
        if advice := command.driver_advice():
            box = layout.box()
            _draw_text(box, context, "\n".join(advice), "ERROR")
            box.operator("tulle.find_drivers")
        layout.operator("tulle.bake", icon="PHYSICS")
        _draw_status(layout, context)
        self.draw_current(context)
        row = layout.row(align=True)
        row.operator("tulle.write_scene", icon="EXPORT")
        row.operator("tulle.load", icon="IMPORT")
        layout.operator("tulle.delete_unused", icon="TRASH")
        layout.use_property_split = True
        for name in ("folder", "device", "blend", "run_up", "samples"):
            layout.prop(settings, name)
        _draw_attributes(layout, settings.world, "world")


register, unregister = bpy.utils.register_classes_factory(
    [TULLE_PT_object, TULLE_PT_dress, TULLE_PT_bake]
)
