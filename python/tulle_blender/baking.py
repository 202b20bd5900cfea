"""The jobs of the Bake panel."""

import shutil
from collections.abc import Generator
from pathlib import Path
from typing import Any

from . import capture, folders, scene_file
from .command import Task
from .failure import Cancelled, Failure
from .jobs import Job
from .results import FRAMES, RUN_OPTIONS, Result


def _write(task: Task, context: Any, folder: Path) -> Generator[None, None, str]:
    """Returns the device."""
    try:
        shot = capture.capture(context, folder)
        yield from scene_file.write(task, shot, folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    for item in shot.items:
        if not item.follows_animation:
            (folder / f"{item.stem}.pc2").unlink(missing_ok=True)
    return shot.device


def _show_all(task: Task, result: Result) -> str:
    result.take_new_frames()
    if result.count == 0:
        return "No frame was baked."
    for name in result.show():
        task.notices.append(f'No cloth or soft body is named "{name}", so its frames do not play.')
    return f"Baked {result.count} of {result.total} frames."


def _simulate(task: Task, folder: Path, *options: str) -> Job:
    """The objects go on playing their earlier bake until this one has a frame."""
    result = Result(folder)
    task.stage = "Setting up, and compiling on a first run"
    try:
        for _ in task.run(folder, "run", scene_file.SCENE, *RUN_OPTIONS, *options):
            shown = result.count
            result.take_new_frames()
            if result.count > shown:
                result.show()
                task.share = result.count / result.total
                task.stage = f"{result.count} of {result.total} frames"
            yield
    except Cancelled:
        return f"Cancelled. {_show_all(task, Result(folder))}"
    except Failure:
        _show_all(task, Result(folder))
        raise
    # A resumed run may have rewritten frames that had been taken.
    return _show_all(task, Result(folder) if "--resume" in options else result)


def bake(task: Task, context: Any) -> Job:
    folder = folders.make_for_bake(context.scene)
    device = yield from _write(task, context, folder)
    outcome = yield from _simulate(task, folder, f"--device={device}")
    if task.cancels == 0:
        folders.remove_unsaved()
    return outcome


def resume(task: Task, context: Any) -> Job:
    folder = folders.current(context)
    if not folder:
        raise Failure("There is no bake to resume.")
    return (
        yield from _simulate(task, folder, f"--device={context.scene.tulle.device}", "--resume")
    )


def write_scene(task: Task, context: Any) -> Job:
    folder = folders.make(context.scene, "scene")
    yield from _write(task, context, folder)
    command = " ".join(["tulle run", scene_file.SCENE, *RUN_OPTIONS])
    return f"Wrote {folder}. In it, run:\n{command}\nThen choose it with Load Result."


def load(task: Task, folder: Path) -> Job:
    yield from ()
    result = Result(folder.resolve())
    outcome = _show_all(task, result)
    if result.count == 0:
        raise Failure(f"{folder / FRAMES} has no frames in the format ply.")
    return outcome
