"""Turns the frames of a run, as they appear, into the caches that Blender plays."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from . import files, playback, solids
from .failure import Failure
from .geometry import Array, moved, to_blender
from .scene_file import INDEX

FRAMES = "frames"
RUN_OPTIONS = ["-o", FRAMES, "--format=ply", "--fit", "--checkpoint-every=10"]


class Result:
    def __init__(self, folder: Path) -> None:
        if not (folder / INDEX).is_file():
            raise Failure(f"{folder} holds no scene that the extension wrote.")
        index = files.read_json(folder / INDEX)
        if index["tulle"] != 1:
            raise Failure(f"{folder} was written by a later release of the extension.")
        self.folder = folder
        self.start: int = index["start"]
        self.total: int = index["frames"] + 1
        self.objects: list[dict[str, Any]] = index["objects"]
        self._to_blender = to_blender(index["unit"])
        self._bindings = {
            entry["stem"]: solids.read_binding(folder, entry["stem"])
            for entry in self.objects
            if entry["is_solid"]
        }
        self.count = 0  # of the frames in the caches

    def _cache(self, entry: dict[str, Any]) -> Path:
        return self.folder / f"{entry['stem']}.baked.pc2"

    def _frame(self, entry: dict[str, Any], frame: int) -> Path:
        return self.folder / FRAMES / f"{entry['stem']}_{frame:04}.ply"

    def _sample(self, entry: dict[str, Any], frame: int) -> Array:
        vertices = files.read_ply_vertices(self._frame(entry, frame))
        positions = files.columns(vertices, "x", "y", "z")
        maps = files.columns(vertices, *playback.FIT_MAPS)
        if binding := self._bindings.get(entry["stem"]):
            positions, maps = binding.carry(positions), binding.blend(maps)
        if len(positions) != entry["vertices"]:
            raise Failure(
                f'The frames of "{entry["name"]}" have {len(positions)} vertices, '
                f"but its mesh had {entry['vertices']}."
            )
        return np.concatenate([moved(self._to_blender, positions), maps])

    def take_new_frames(self) -> None:
        while all(self._frame(entry, self.count).exists() for entry in self.objects):
            try:
                samples = [self._sample(entry, self.count) for entry in self.objects]
            except FileNotFoundError:
                return  # a resumed run has removed those after its checkpoint
            for entry, sample in zip(self.objects, samples, strict=True):
                files.write_pc2_sample(self._cache(entry), self.count, sample)
            self.count += 1

    def show(self) -> list[str]:
        """Has the objects play it. Returns the names of those that are not in the file."""
        playing = {}
        for each in bpy.data.objects:
            if cache := playback.cache_of(each):
                playing[cache] = each
        missing = []
        for entry in self.objects:
            owner = bpy.data.objects.get((entry["name"], None))
            if self._cache(entry) in playing:
                playback.refresh(playing[self._cache(entry)])
            elif owner and owner.type == "MESH" and owner.tulle.kind in {"cloth", "softbody"}:
                first = files.map_pc2(self._cache(entry))[0]
                playback.attach(
                    owner, self._cache(entry), first, self.start, is_sewn=entry["is_sewn"]
                )
            else:
                missing.append(entry["name"])
        return missing


def frames_in(folder: Path) -> tuple[int, int, int] | None:
    """A bake's first frame, its last so far and its last when complete; None if it is gone."""
    try:
        index = files.read_json(folder / INDEX)
        count = files.count_pc2_samples(folder / f"{index['objects'][0]['stem']}.baked.pc2")
    except OSError:
        return None
    return index["start"], index["start"] + count - 1, index["start"] + index["frames"]
