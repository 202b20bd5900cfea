"""Plays a bake with Blender's own modifiers, so that the file needs no extension.

A carrier object, which is in no scene, has a Mesh Cache modifier. Its first half of vertices are
the baked positions in world space, and its second half the fit maps. A Geometry Nodes modifier
copies both to the simulated object.
"""

from pathlib import Path
from typing import Any

import bpy

from .geometry import Array

FIT_MAPS = ("strain", "stress", "pressure")
_MARK = "tulle_playback"


def modifier_of(owner: Any) -> Any:
    for modifier in owner.modifiers:
        if modifier.type == "NODES" and modifier.node_group and _MARK in modifier.node_group:
            return modifier
    return None


def renders_otherwise(modifier: Any, scene: Any) -> bool:
    """Whether it would give the bake other vertices in a render than in the viewport."""
    if modifier.show_viewport != modifier.show_render:
        return True
    if not modifier.show_viewport or modifier.type not in {"SUBSURF", "MULTIRES"}:
        return False
    levels, render_levels = modifier.levels, modifier.render_levels
    if scene.render.use_simplify:
        levels = min(levels, scene.render.simplify_subdivision)
        render_levels = min(render_levels, scene.render.simplify_subdivision_render)
    return bool(levels != render_levels)


class _Tree:
    def __init__(self) -> None:
        self.group = bpy.data.node_groups.new("tulle", "GeometryNodeTree")
        self.group[_MARK] = True
        for way in ("INPUT", "OUTPUT"):
            self.group.interface.new_socket("Mesh", in_out=way, socket_type="NodeSocketGeometry")
        self.mesh = self.node("NodeGroupInput")[0]

    def node(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
        """Returns its outputs. An input, by name or index, is a socket or a constant."""
        node = self.group.nodes.new(kind)
        node.location = 200 * len(self.group.nodes), -200 * (len(self.group.nodes) % 3)
        for name, value in settings.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.group.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node.outputs

    def finish(self, mesh: Any) -> Any:
        self.node("NodeGroupOutput", {0: mesh})
        return self.group

    def equals(self, value: Any, count: int) -> Any:
        inputs = {0: value, 1: count, 2: 0.5}
        return self.node("ShaderNodeMath", inputs, operation="COMPARE")[0]

    def sample(self, source: Any, index: Any) -> Any:
        position = self.node("GeometryNodeInputPosition")[0]
        inputs = {"Geometry": source, "Value": position, "Index": index}
        return self.node("GeometryNodeSampleIndex", inputs, data_type="FLOAT_VECTOR")[0]

    def to_local(self, position: Any) -> Any:
        own = self.node("GeometryNodeSelfObject")[0]
        transform = self.node("GeometryNodeObjectInfo", {"Object": own})["Transform"]
        inverse = self.node("FunctionNodeInvertMatrix", {0: transform})[0]
        return self.node("FunctionNodeTransformPoint", {0: position, 1: inverse})[0]

    def weld_seams(self, mesh: Any, distance: float) -> Any:
        faces = self.node("GeometryNodeInputMeshEdgeNeighbors")[0]
        is_loose = self.node(
            "GeometryNodeFieldOnDomain",
            {0: self.equals(faces, 0)},
            domain="EDGE",
            data_type="BOOLEAN",
        )[0]
        inputs = {0: mesh, "Selection": is_loose, "Distance": distance}
        return self.node("GeometryNodeMergeByDistance", inputs)[0]


def _playing_group(carrier: Any, count: int, is_sewn: bool) -> Any:
    tree = _Tree()
    baked = tree.node("GeometryNodeObjectInfo", {"Object": carrier})["Geometry"]
    index = tree.node("GeometryNodeInputIndex")[0]
    position = tree.to_local(tree.sample(baked, index))
    mesh = tree.node("GeometryNodeSetPosition", {0: tree.mesh, "Position": position})[0]
    later = tree.node("ShaderNodeMath", {0: index, 1: count}, operation="ADD")[0]
    maps = tree.node("ShaderNodeSeparateXYZ", {0: tree.sample(baked, later)})
    for name, values in zip(FIT_MAPS, maps, strict=True):
        inputs = {0: mesh, "Name": f"tulle_{name}", "Value": values}
        mesh = tree.node("GeometryNodeStoreNamedAttribute", inputs)[0]
    if is_sewn:
        mesh = tree.weld_seams(mesh, 1e-6)
    # A mesh that has since gained or lost vertices is left as it is.
    size = tree.node("GeometryNodeAttributeDomainSize", {0: tree.mesh})["Point Count"]
    choices = {"Switch": tree.equals(size, count), "False": tree.mesh, "True": mesh}
    return tree.finish(tree.node("GeometryNodeSwitch", choices, input_type="GEOMETRY")[0])


def _idle_group() -> Any:
    tree = _Tree()
    return tree.finish(tree.mesh)


def ensure_modifier(owner: Any) -> Any:
    """What is above it in the stack is simulated. It goes before what is only for the render."""
    if modifier := modifier_of(owner):
        return modifier
    modifier = owner.modifiers.new("tulle", "NODES")
    modifier.node_group = _idle_group()
    for index, other in enumerate(owner.modifiers):
        if other.type == "SOLIDIFY" or renders_otherwise(other, bpy.context.scene):
            owner.modifiers.move(owner.modifiers.find(modifier.name), index)
            break
    return modifier


def _carrier_in(group: Any) -> Any:
    held = (node.inputs[0].default_value for node in group.nodes if node.type == "OBJECT_INFO")
    return next(filter(None, held), None)


def _discard(group: Any) -> None:
    if group.users > 0:
        return  # a duplicate of the object still plays it
    carrier = _carrier_in(group)
    bpy.data.node_groups.remove(group)
    if carrier and carrier.users == 0:
        bpy.data.meshes.remove(carrier.data)


def remove_modifier(owner: Any) -> None:
    if modifier := modifier_of(owner):
        group = modifier.node_group
        owner.modifiers.remove(modifier)
        _discard(group)


def _replace_group(owner: Any, group: Any) -> None:
    modifier = ensure_modifier(owner)
    old, modifier.node_group = modifier.node_group, group
    _discard(old)


def attach(owner: Any, cache: Path, first: Array, start: int, *, is_sewn: bool) -> None:
    """`first` is the cache's first sample, which shows if the file goes missing."""
    mesh = bpy.data.meshes.new(f"{owner.name} bake")
    mesh.vertices.add(len(first))
    mesh.vertices.foreach_set("co", first.ravel())
    carrier = bpy.data.objects.new(mesh.name, mesh)
    reader = carrier.modifiers.new("tulle", "MESH_CACHE")
    reader.cache_format, reader.frame_start = "PC2", start
    reader.filepath = bpy.path.relpath(str(cache)) if bpy.data.filepath else str(cache)
    _replace_group(owner, _playing_group(carrier, len(first) // 2, is_sewn))


def detach(owner: Any) -> None:
    _replace_group(owner, _idle_group())


def _carrier_of(owner: Any) -> Any:
    modifier = modifier_of(owner)
    return modifier and _carrier_in(modifier.node_group)


def cache_of(owner: Any) -> Path | None:
    """The file that the object plays."""
    carrier = _carrier_of(owner)
    if not carrier:
        return None
    return Path(bpy.path.abspath(carrier.modifiers[0].filepath, library=carrier.library)).resolve()


def refresh(owner: Any) -> None:
    """After the file has grown."""
    _carrier_of(owner).update_tag(refresh={"DATA"})
