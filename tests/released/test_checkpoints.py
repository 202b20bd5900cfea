"""The checkpoints of keep_checkpoints.py, against the installation under TULLE_PREFIX."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from corrected import (
    assert_goes_on_smoothly,
    assert_holds,
    assert_same_meshes,
    give_old_settings,
    meshes_in,
)
from keep_checkpoints import half_of_frames

import tulle

HERE = Path(__file__).resolve().parent
COMMAND = Path(os.environ["TULLE_PREFIX"]).resolve() / "bin/tulle"
SAMPLES = sorted(HERE.glob("[0-9]*/checkpoints/*"))
# Today's rules refuse these scenes, so only a loader that knows of the checkpoint takes them.
REFUSED_TODAY = {"gltf_nodes", "stl_short_count", "thin_wall"}
# m: these have contact between meshes, which is now frozen for several substeps, and takes its scale
# from the local edges. "pockets" and "two_sided" are tangled, which makes much of that.
TOLERANCES = {
    "cache_names": 1e-4,
    "pockets": 4e-2,
    "recoil": 5e-4,
    "sewn": 1e-4,
    "trapped": 2e-3,
    "two_sided": 2e-2,
}


def name_of(sample):
    return f"{sample.parts[-3]}-{sample.name}"


def enter(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample, tmp_path / "project"))
    return half_of_frames(sample)


def resume(half, *words):
    flags = ["-o", "run", f"--every={half}", "--device=reference", *words]
    done = subprocess.run(
        [COMMAND, "run", "scene.json", *flags], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return json.loads(Path("run/report.json").read_text())["resumed_from"]


@pytest.mark.parametrize("sample", SAMPLES, ids=name_of)
def test_with_the_old_settings_it_repeats_its_path_through_a_checkpoint_of_today(
    sample, tmp_path, monkeypatch
):
    half = enter(sample, tmp_path, monkeypatch)
    give_old_settings(sample.parts[-3], half)
    assert resume(half, f"--resume-from={half}", f"--frames={half + 2}") == half
    assert resume(half, "--resume") == half + 2
    tolerance = TOLERANCES.get(sample.name, 1e-5)
    assert_same_meshes(meshes_in("run", 2 * half), meshes_in("last", 2 * half), tolerance)


@pytest.mark.parametrize("sample", SAMPLES, ids=name_of)
def test_with_todays_defaults_it_goes_on_smoothly(sample, tmp_path, monkeypatch):
    half = enter(sample, tmp_path / "old", monkeypatch)
    give_old_settings(sample.parts[-3], half)
    resume(half, f"--resume-from={half}", f"--frames={half + 1}")
    by_old_settings = meshes_in("run", half + 1)

    enter(sample, tmp_path / "unbroken", monkeypatch)
    assert resume(half, "--resume") == half
    unbroken = meshes_in("run", 2 * half)

    enter(sample, tmp_path / "broken", monkeypatch)
    assert resume(half, "--resume", f"--frames={half + 1}") == half
    assert_goes_on_smoothly(meshes_in("run", half), by_old_settings, meshes_in("run", half + 1))
    assert resume(half, "--resume") == half + 1
    assert_same_meshes(meshes_in("run", 2 * half), unbroken, 0)


@pytest.mark.parametrize(
    "sample", [sample for sample in SAMPLES if sample.name not in REFUSED_TODAY], ids=name_of
)
def test_a_scene_that_is_loaded_already_restores_it_whole(sample, tmp_path, monkeypatch):
    half = enter(sample, tmp_path / "command", monkeypatch)
    resume(half, "--resume")
    by_command = meshes_in("run", 2 * half)

    enter(sample, tmp_path / "python", monkeypatch)
    with tulle.Scene("scene.json", device="reference") as scene:
        assert scene.run("run", resume=True, every=half, frames=half)["resumed_from"] == half
        assert_holds(scene, meshes_in(sample / "run", half))
    enter(sample, tmp_path / "whole", monkeypatch)
    with tulle.Scene("scene.json", device="reference") as scene:
        assert scene.run("run", resume=True, every=half)["resumed_from"] == half
    assert_same_meshes(meshes_in("run", 2 * half), by_command, 0)
