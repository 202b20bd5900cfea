"""The one job that runs at a time, and how the last one ended."""

import atexit
import time
import traceback
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import bpy

from .command import Task
from .failure import Cancelled, Failure

# It returns what to tell the artist. It keeps none of Blender's data while it waits, since an undo
# replaces that.
Job: TypeAlias = Generator[None, None, str]

INTERVAL = 0.1  # s


@dataclass
class State:
    job: Job | None = None
    task: Task = field(default_factory=Task)
    outcome: str = ""
    failed: bool = False


state = State()


def _redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "PROPERTIES":
                area.tag_redraw()


def advance() -> float | None:
    """The timer's function: it gives the time to its next call, until the job has ended."""
    if state.job is None:
        return None
    try:
        next(state.job)
    except StopIteration as end:
        state.outcome = end.value
    except Cancelled:
        state.outcome = "Cancelled."
    except (Failure, OSError) as error:
        state.outcome, state.failed = str(error), True
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        state.outcome, state.failed = f"The extension failed: {error!r}", True
    else:
        return INTERVAL
    finally:
        _redraw()
    state.job = None
    return None


def _advance_in_background() -> float | None:
    was_running = state.job is not None
    interval = advance()
    if was_running and interval is None and not bpy.app.background:
        # Otherwise the next undo would take the job's result with it.
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            bpy.ops.ed.undo_push(message="tulle")
    return interval


def start(job: Job, task: Task, *, wait: bool) -> None:
    """Its first step is taken at once, so that it sees the scene as the artist left it."""
    state.job, state.task, state.outcome, state.failed = job, task, "", False
    try:
        while advance() and wait:
            time.sleep(INTERVAL / 5)
    except KeyboardInterrupt:
        _abandon()
        raise
    if state.job and not bpy.app.timers.is_registered(_advance_in_background):
        bpy.app.timers.register(_advance_in_background)


@bpy.app.handlers.persistent
def _abandon(*_: Any) -> None:
    """The command stores a checkpoint as it ends."""
    if state.job:
        state.job.close()
    state.job, state.task, state.outcome, state.failed = None, Task(), "", False


def register() -> None:
    bpy.app.handlers.load_pre.append(_abandon)
    atexit.register(_abandon)


def unregister() -> None:
    _abandon()
    atexit.unregister(_abandon)
    bpy.app.handlers.load_pre.remove(_abandon)
    if bpy.app.timers.is_registered(_advance_in_background):
        bpy.app.timers.unregister(_advance_in_background)
