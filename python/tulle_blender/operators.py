"""The buttons, which scripts call as `bpy.ops.tulle`."""

import shutil
from pathlib import Path
from typing import Any, ClassVar

import bpy

from . import baking, command, dressing, folders, jobs, playback
from .command import Task


class _Idle:
    """An operator that waits its turn."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return jobs.state.job is None and context.mode == "OBJECT"


class _Starting(_Idle):
    """From a button its job runs in the background. A script waits for it, and gets its error."""

    bl_options: ClassVar = {"UNDO"}
    __annotations__ = {
        "wait": bpy.props.BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})
    }

    def job(self, task: Task, context: Any) -> jobs.Job:
        raise NotImplementedError

    def invoke(self, context: Any, _event: Any) -> set[str]:
        self.wait = False
        return self.execute(context)

    def execute(self: Any, context: Any) -> set[str]:
        task = Task()
        jobs.start(self.job(task, context), task, wait=self.wait)
        if jobs.state.failed:
            self.report({"ERROR"}, jobs.state.outcome)
            return {"CANCELLED"}
        for notice in task.notices:
            self.report({"WARNING"}, notice)
        return {"FINISHED"}


class TULLE_OT_bake(_Starting, bpy.types.Operator):
    """Simulate the scene's frame range. Frames can be scrubbed as they arrive"""

    bl_idname, bl_label = "tulle.bake", "Bake"

    def job(self, task: Task, context: Any) -> jobs.Job:
        return baking.bake(task, context)


class TULLE_OT_resume(_Starting, bpy.types.Operator):
    """Go on with an unfinished bake, with the scene as it was when that began"""

    bl_idname, bl_label = "tulle.resume", "Resume"

    def job(self, task: Task, context: Any) -> jobs.Job:
        return baking.resume(task, context)


class TULLE_OT_write_scene(_Starting, bpy.types.Operator):
    """Write a folder that the tulle command can run, here or on a farm"""

    bl_idname, bl_label = "tulle.write_scene", "Write Scene"

    def job(self, task: Task, context: Any) -> jobs.Job:
        return baking.write_scene(task, context)


class TULLE_OT_load(_Starting, bpy.types.Operator):
    """Play the frames in a written scene's folder, or an earlier bake"""

    bl_idname, bl_label = "tulle.load", "Load Result"
    __annotations__ = {"directory": bpy.props.StringProperty(subtype="DIR_PATH")}

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def job(self, task: Task, context: Any) -> jobs.Job:
        return baking.load(task, Path(bpy.path.abspath(self.directory)))


class TULLE_OT_dress(_Starting, bpy.types.Operator):
    """Size the garments to this figure and any other selected meshes, and sew them on"""

    bl_idname, bl_label = "tulle.dress", "Dress"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _Idle.poll(context) and bool(context.object and context.object.type == "MESH")

    def job(self, task: Task, context: Any) -> jobs.Job:
        return dressing.dress(task, context)


class TULLE_OT_cancel(bpy.types.Operator):
    """Stop after this frame, so that the bake can be resumed. Press again to stop at once"""

    bl_idname, bl_label = "tulle.cancel", "Cancel"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return jobs.state.job is not None

    def execute(self, _context: Any) -> set[str]:
        jobs.state.task.cancels += 1
        return {"FINISHED"}


class TULLE_OT_clear(_Idle, bpy.types.Operator):
    """Stop playing the bake. Its files stay"""

    bl_idname, bl_label = "tulle.clear", "Clear"
    bl_options: ClassVar = {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        for each in context.view_layer.objects:
            if playback.cache_of(each):
                playback.detach(each)
        return {"FINISHED"}


class TULLE_OT_delete_unused(_Idle, bpy.types.Operator):
    """Delete the bakes in the folder that this file does not play, even if another file does"""

    bl_idname, bl_label = "tulle.delete_unused", "Delete Unused Bakes"

    def invoke(self, context: Any, event: Any) -> Any:
        names = ", ".join(sorted(folder.name for folder in folders.unused(context.scene)))
        message = f"Delete {names} from the disk?" if names else "There are none."
        return context.window_manager.invoke_confirm(self, event, message=message)

    def execute(self, context: Any) -> set[str]:
        for folder in folders.unused(context.scene):
            shutil.rmtree(folder)
        return {"FINISHED"}


class TULLE_OT_find_drivers(bpy.types.Operator):
    """Look for OpenCL drivers again"""

    bl_idname, bl_label = "tulle.find_drivers", "Look Again"

    def execute(self, _context: Any) -> set[str]:
        command.driver_advice.cache_clear()
        return {"FINISHED"}


class TULLE_OT_add_garment(bpy.types.Operator):
    """Add a garment, to be worn over those before it"""

    bl_idname, bl_label = "tulle.add_garment", "Add Garment"
    bl_options: ClassVar = {"UNDO", "INTERNAL"}

    def execute(self, context: Any) -> set[str]:
        context.object.tulle.garments.add()
        return {"FINISHED"}


class TULLE_OT_remove_garment(bpy.types.Operator):
    """Take the garment off the list"""

    bl_idname, bl_label = "tulle.remove_garment", "Remove Garment"
    bl_options: ClassVar = {"UNDO", "INTERNAL"}
    __annotations__ = {"index": bpy.props.IntProperty()}

    def execute(self, context: Any) -> set[str]:
        context.object.tulle.garments.remove(self.index)
        return {"FINISHED"}


register, unregister = bpy.utils.register_classes_factory(
    [value for name, value in globals().items() if name.startswith("TULLE_OT_")]
)
