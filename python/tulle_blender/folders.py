"""Where bakes are kept. Each has a folder of its own, so a new one never harms the last."""

import shutil
from pathlib import Path
from typing import Any

import bpy

from . import playback
from .failure import Failure
from .scene_file import INDEX

# Bakes made since the last save. No file on disk plays them.
_unsaved: set[Path] = set()


def _home(scene: Any) -> Path | None:
    chosen = scene.tulle.folder
    if not bpy.data.filepath and not (Path(chosen).is_absolute() and not chosen.startswith("//")):
        return None
    return Path(bpy.path.abspath(chosen or f"//{Path(bpy.data.filepath).stem}_tulle")).resolve()


def make(scene: Any, prefix: str) -> Path:
    home = _home(scene)
    if not home:
        raise Failure("Save the file first, or choose a Folder: a bake is kept beside the file.")
    numbers = (path.name.removeprefix(f"{prefix}_") for path in home.glob(f"{prefix}_*"))
    folder = home / f"{prefix}_{max(map(int, filter(str.isdecimal, numbers)), default=0) + 1:03}"
    folder.mkdir(parents=True)
    return folder


def make_for_bake(scene: Any) -> Path:
    folder = make(scene, "bake")
    _unsaved.add(folder)
    return folder


def played_by(objects: Any) -> list[Path]:
    return [cache.parent for cache in map(playback.cache_of, objects) if cache]


def current(context: Any) -> Path | None:
    return next(iter(played_by(context.view_layer.objects)), None)


def remove_unsaved() -> None:
    for folder in _unsaved - set(played_by(bpy.data.objects)):
        shutil.rmtree(folder, ignore_errors=True)
        _unsaved.remove(folder)


def unused(scene: Any) -> list[Path]:
    """The bakes in the scene's folder that nothing in this file plays."""
    home, played = _home(scene), played_by(bpy.data.objects)
    found = [index.parent for index in home.glob(f"bake_*/{INDEX}")] if home else []
    return [folder for folder in found if folder not in played]


@bpy.app.handlers.persistent
def _keep_all(*_: Any) -> None:
    _unsaved.clear()


def register() -> None:
    bpy.app.handlers.save_post.append(_keep_all)
    bpy.app.handlers.load_post.append(_keep_all)


def unregister() -> None:
    bpy.app.handlers.save_post.remove(_keep_all)
    bpy.app.handlers.load_post.remove(_keep_all)
