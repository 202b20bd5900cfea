"""Blender's objects as evaluated, with their armatures and modifiers, in metres with Y up."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from . import playback
from .failure import Failure
from .files import Triangles
from .geometry import Array, moved, to_tulle, upright_fit

REST_SHAPE = "tulle_rest"  # a vector attribute on points, which a cloth may have


def unit_of(scene: Any) -> float:
    """Metres in one of Blender's units."""
    settings = scene.unit_settings
    return 1.0 if settings.system == "NONE" else float(str(np.float32(settings.scale_length)))


def _array(items: Any, name: str, kind: type, width: int) -> Array:
    values: Array = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def _override(stack: ExitStack, owner: Any, name: str, value: Any) -> None:
    if getattr(owner, name) != value:
        stack.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


@contextmanager
def as_input(context: Any, objects: Iterable[Any]) -> Iterator[None]:
    """Meanwhile they are evaluated even if hidden, and only down to tulle's modifier."""
    scene = context.scene
    with ExitStack() as stack:
        stack.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        for each in objects:
            _override(stack, each, "hide_viewport", False)
            if scene.collection not in each.users_collection:
                scene.collection.objects.link(each)
                stack.callback(scene.collection.objects.unlink, each)
            if own := playback.modifier_of(each):
                for modifier in each.modifiers[each.modifiers.find(own.name) :]:
                    _override(stack, modifier, "show_viewport", False)
        yield


def armature_of(owner: Any) -> Any:
    """The one that deforms it or carries it, or None."""
    while owner and owner.type != "ARMATURE":
        owner = owner.find_armature() or owner.parent
    return owner


@contextmanager
def in_rest_pose(objects: Iterable[Any]) -> Iterator[None]:
    with ExitStack() as stack:
        for armature in filter(None, map(armature_of, objects)):
            _override(stack, armature.data, "pose_position", "REST")
        yield


def rest_to_pose(owner: Any) -> Array:
    """Takes its armature's rest pose to where the posed one stands, in Blender's world."""
    armature = armature_of(owner)
    if not armature:
        return np.identity(4)
    posed = armature.evaluated_get(bpy.context.evaluated_depsgraph_get())
    bones = [bone for bone in posed.pose.bones if bone.bone.use_deform]
    if not bones:
        return np.identity(4)
    world = np.array(posed.matrix_world)
    rest = [end for bone in bones for end in (bone.bone.head_local, bone.bone.tail_local)]
    now = [end for bone in bones for end in (bone.head, bone.tail)]
    return upright_fit(moved(world, np.array(rest)), moved(world, np.array(now)))


def _evaluated(owner: Any) -> Any:
    evaluated = owner.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if not evaluated.is_evaluated:
        frame = bpy.context.scene.frame_current
        raise Failure(f'"{owner.name}" is disabled in viewports at frame {frame}.')
    return evaluated


def _placement(evaluated: Any, shift: Array | None = None) -> Array:
    world = np.array(evaluated.matrix_world)
    matrix = to_tulle(unit_of(bpy.context.scene)) @ (world if shift is None else shift @ world)
    return np.asarray(matrix)


def positions_of(owner: Any) -> Array:
    evaluated = _evaluated(owner)
    return moved(_placement(evaluated), _array(evaluated.data.vertices, "co", np.float32, 3))


@dataclass(frozen=True)
class Shape:
    mesh: Triangles
    placement: Array  # from the object's own space
    loose_edges: Array
    weights: dict[str, Array]  # by vertex group
    rest: Array | None


def _weights(owner: Any, mesh: Any, names: Collection[str]) -> dict[str, Array]:
    for name in names:
        if name not in owner.vertex_groups:
            raise Failure(f'"{owner.name}" has no vertex group "{name}".')
    by_index = {owner.vertex_groups[name].index: np.zeros(len(mesh.vertices)) for name in names}
    for vertex in mesh.vertices if names else ():
        for member in vertex.groups:
            if member.group in by_index:
                by_index[member.group][vertex.index] = member.weight
    return {name: by_index[owner.vertex_groups[name].index] for name in names}


def shape_of(owner: Any, groups: Collection[str] = (), shift: Array | None = None) -> Shape:
    """`shift` moves it in Blender's world."""
    evaluated = _evaluated(owner)
    placement = _placement(evaluated, shift)
    mesh = evaluated.to_mesh(
        preserve_all_data_layers=True, depsgraph=bpy.context.evaluated_depsgraph_get()
    )
    try:
        if not mesh.polygons:
            raise Failure(f'"{owner.name}" has no faces. Realize any instances.')
        positions = moved(placement, _array(mesh.vertices, "co", np.float32, 3))
        loops = _array(mesh.loop_triangles, "loops", np.int32, 3)
        if np.linalg.det(placement) < 0:
            loops = loops[:, ::-1]
        corners = _array(mesh.loops, "vertex_index", np.int32, 1)[loops, 0]
        layer = mesh.uv_layers.active
        uvs = _array(layer.uv, "vector", np.float32, 2)[loops] if layer else None
        edges = _array(mesh.edges, "vertices", np.int32, 2)
        loose_edges = np.delete(edges, _array(mesh.loops, "edge_index", np.int32, 1)[:, 0], axis=0)
        stored, rest = mesh.attributes.get(REST_SHAPE), None
        if stored and (stored.domain, stored.data_type) == ("POINT", "FLOAT_VECTOR"):
            rest = moved(placement, _array(stored.data, "vector", np.float32, 3))
        weights = _weights(owner, mesh, groups)
        return Shape(Triangles(positions, corners, uvs), placement, loose_edges, weights, rest)
    finally:
        evaluated.to_mesh_clear()
