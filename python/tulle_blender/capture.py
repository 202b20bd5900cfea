"""Plays the scene through once, and takes all that a bake needs from it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from . import attributes, evaluation, files, playback
from .failure import Failure
from .geometry import Array, to_tulle
from .table import ATTRIBUTES, Attribute

_EARTH = np.array([0, 0, -9.81])
_STILL = 1e-7  # m
# With any of these, a cloth depends on where its animation puts each vertex.
_USE_TARGETS = {"max_distance", "backstop", "target_pull", "active"}


@dataclass
class Track:
    """An attribute in each frame: its value, and with a `group` that at a weight of 1."""

    row: Attribute
    unchanged: Any
    group: str = ""
    values: list[tuple[Any, Any]] = field(default_factory=list)

    def record(self, properties: Any) -> None:
        full = attributes.value_of(properties, self.row, "_full") if self.group else None
        self.values.append((attributes.value_of(properties, self.row), full))

    @property
    def is_set(self) -> bool:
        return any(value != (self.unchanged, None) for value in self.values)


@dataclass
class Item:
    name: str  # in Blender
    stem: str  # in tulle, and of its files
    settings: dict[str, Any]
    shape: evaluation.Shape
    tracks: list[Track]
    moves: bool = False  # STEM.pc2 then has its poses

    @property
    def kind(self) -> str:
        return str(self.settings["kind"])

    @property
    def pin_weights(self) -> Array:
        none = np.zeros(len(self.shape.mesh.positions))
        return self.shape.weights.get(self.settings["pins"], none)

    @property
    def follows_animation(self) -> bool:
        uses_targets = any(t.is_set and t.row.name in _USE_TARGETS for t in self.tracks)
        return self.moves and (
            self.kind == "collider" or bool(self.settings["pins"]) or uses_targets
        )


@dataclass
class Shot:
    start: int
    frames: int  # after the first
    fps: float
    unit: float
    blend: float
    run_up: float
    device: str
    tracks: list[Track]
    gravity: list[list[float]] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)


def marked_objects(context: Any) -> list[Any]:
    """Garments are from the innermost out. An excluded collection takes no part."""
    marked = [o for o in context.view_layer.objects if o.type == "MESH" and o.tulle.kind != "none"]
    return sorted(marked, key=lambda each: (each.tulle.order, each.name))


def stem_for(name: str, taken: list[str]) -> str:
    """A name that tulle and file systems accept, and that differs from the others in any case."""
    plain = stem = re.sub(r"\W", "_", name)[:40]
    copies = 1
    while stem.casefold() in map(str.casefold, taken):
        copies += 1
        stem = f"{plain}-{copies}"
    return stem


def _gravity_of(scene: Any, unit: float) -> list[float]:
    """As Blender shows it; but its default stands for the Earth's in any unit."""
    gravity = np.array(scene.gravity) * scene.use_gravity
    if np.allclose(gravity, _EARTH):
        gravity, unit = _EARTH, 1
    return list((to_tulle(unit)[:3, :3] @ gravity).tolist())


def _tracks_of(owner: Any) -> list[Track]:
    settings, tracks = owner.tulle, []
    properties = getattr(settings, settings.kind)
    fabric = settings.fabric if settings.kind == "cloth" else ""
    for row in ATTRIBUTES[settings.kind]:
        tracks.append(Track(row, attributes.unchanged_value(row, fabric)))
        if row.is_paintable and getattr(properties, f"{row.key}_painted"):
            tracks[-1].group = getattr(properties, f"{row.key}_group")
            if not tracks[-1].group:
                raise Failure(f'"{owner.name}" paints {row.name}, but names no vertex group.')
    return tracks


def _check(scene: Any, objects: list[Any]) -> None:
    if all(each.tulle.kind == "collider" for each in objects):
        raise Failure("Nothing is marked as cloth or as a soft body.")
    if scene.render.frame_map_old != scene.render.frame_map_new:
        raise Failure("The scene has Time Stretching, which a bake cannot follow.")
    for each in objects:
        if each.tulle.kind == "collider":
            continue
        own = playback.ensure_modifier(each)
        for modifier in each.modifiers[: each.modifiers.find(own.name)]:
            if playback.renders_otherwise(modifier, scene):
                raise Failure(
                    f'The modifier "{modifier.name}" of "{each.name}" differs between viewport '
                    f'and render. Make the two alike, or move it below "{own.name}".'
                )
        if each.tulle.is_dressed and evaluation.armature_of(each) and scene.tulle.blend == 0:
            raise Failure(
                f'"{each.name}" was fitted to the rest pose. Give From Rest Pose a time, '
                "such as 0.5 s."
            )


def _take_items(shot: Shot, objects: list[Any]) -> None:
    from_rest = objects if shot.blend > 0 else []
    shifts = {each.name: evaluation.rest_to_pose(each) for each in from_rest}
    with evaluation.in_rest_pose(from_rest):
        for each in objects:
            names = ("kind", "fabric", "pins", "sew", "worn", "spacing", "pattern")
            settings = {name: getattr(each.tulle, name) for name in names}
            if settings["kind"] == "collider":
                settings["pins"] = ""
            tracks = _tracks_of(each)
            groups = {settings["pins"], *(track.group for track in tracks)} - {""}
            shape = evaluation.shape_of(each, groups, shifts.get(each.name))
            stem = stem_for(each.name, [item.stem for item in shot.items])
            shot.items.append(Item(each.name, stem, settings, shape, tracks))


def _record_pose(item: Item, pose: Array, cache: Path, sample: int, samples: int) -> None:
    """What stands still gets no file."""
    still = item.shape.mesh.positions
    if not item.moves and np.abs(pose - still).max() > _STILL:
        item.moves = True
        for earlier in range(sample):
            files.write_pc2_sample(cache, earlier, still, 1 / samples)
    if item.moves:
        files.write_pc2_sample(cache, sample, pose, 1 / samples)


def _play(context: Any, shot: Shot, objects: list[Any], folder: Path) -> None:
    scene, samples = context.scene, context.scene.tulle.samples
    for sample in range(shot.frames * samples + 1):
        frame, part = divmod(sample, samples)
        scene.frame_set(shot.start + frame, subframe=part / samples)
        context.window_manager.progress_update(frame)
        if part == 0:
            shot.gravity.append(_gravity_of(scene, shot.unit))
            for track in shot.tracks:
                track.record(scene.tulle.world)
        for item, owner in zip(shot.items, objects, strict=True):
            for track in item.tracks if part == 0 else ():
                track.record(getattr(owner.tulle, item.kind))
            pose = evaluation.positions_of(owner)
            if pose.shape != item.shape.mesh.positions.shape:
                raise Failure(
                    f'"{item.name}" has {len(pose)} vertices at frame {shot.start + frame}, '
                    f"but starts with {len(item.shape.mesh.positions)}."
                )
            _record_pose(item, pose, folder / f"{item.stem}.pc2", sample, samples)


def capture(context: Any, folder: Path) -> Shot:
    """The poses of whatever moves go into the folder."""
    scene, objects = context.scene, marked_objects(context)
    _check(scene, objects)
    shot = Shot(
        start=scene.frame_start,
        frames=scene.frame_end - scene.frame_start,
        fps=scene.render.fps / scene.render.fps_base,
        unit=evaluation.unit_of(scene),
        blend=scene.tulle.blend,
        run_up=scene.tulle.run_up,
        device=scene.tulle.device,
        tracks=[Track(row, attributes.unchanged_value(row)) for row in ATTRIBUTES["world"]],
    )
    context.window_manager.progress_begin(0, shot.frames + 1)
    try:
        with evaluation.as_input(context, objects):
            scene.frame_set(shot.start)
            _take_items(shot, objects)
            _play(context, shot, objects, folder)
    finally:
        context.window_manager.progress_end()
    return shot
