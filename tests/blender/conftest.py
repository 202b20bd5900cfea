"""Installs the zip in a Blender of its own. scripts/check-extension sets all this up."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

# Blender reads it as it is imported.
RESOURCES = tempfile.TemporaryDirectory(prefix="tulle-blender-")
os.environ["BLENDER_USER_RESOURCES"] = RESOURCES.name


@pytest.fixture(scope="session")
def installed() -> None:
    import bpy

    bpy.ops.extensions.package_install_files(
        filepath=os.environ["TULLE_ZIP"], repo="user_default", enable_on_install=True
    )
    assert "bl_ext.user_default.tulle" in bpy.context.preferences.addons


@pytest.fixture(autouse=True)
def scene(installed: None, tmp_path: Path) -> Iterator[Any]:
    """An empty one of 13 frames at 24 a second, saved as shot.blend. It bakes on the reference."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    made = bpy.context.scene
    made.frame_end, made.tulle.device = 13, "reference"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    yield made
