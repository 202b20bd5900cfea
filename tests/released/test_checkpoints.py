"""The checkpoints of keep_checkpoints.py, against the installation under TULLE_PREFIX."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from keep_checkpoints import half_of_frames
from numpy.testing import assert_allclose

import tulle

HERE = Path(__file__).resolve().parent
COMMAND = Path(os.environ["TULLE_PREFIX"]).resolve() / "bin/tulle"
SAMPLES = sorted(HERE.glob("[0-9]*/checkpoints/*"))
# Today's rules refuse these scenes, so only a loader that knows of the checkpoint takes them.
REFUSED_TODAY = {"gltf_nodes", "stl_short_count", "thin_wall"}


def name_of(sample):
    return f"{sample.parts[-3]}-{sample.name}"


def enter(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample, tmp_path / "project"))
    return half_of_frames(sample)


def resume(half, *words):
    flags = ["-o", "run", "--resume", f"--every={half}", "--device=reference", *words]
    done = subprocess.run(
        [COMMAND, "run", "scene.json", *flags], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return json.loads(Path("run/report.json").read_text())["resumed_from"]


def assert_ends_as_it_did():
    frames = sorted(Path("last").iterdir())
    assert frames
    for frame in frames:
        then, now = tulle.read_mesh(frame), tulle.read_mesh(Path("run", frame.name))
        assert now.triangles.tolist() == then.triangles.tolist()
        assert_allclose(now.positions, then.positions, atol=1e-5)


@pytest.mark.parametrize("sample", SAMPLES, ids=name_of)
def test_it_goes_on_to_where_it_went_through_a_checkpoint_of_today(sample, tmp_path, monkeypatch):
    half = enter(sample, tmp_path, monkeypatch)
    assert resume(half, f"--frames={half + 2}") == half
    assert resume(half) == half + 2
    assert_ends_as_it_did()


@pytest.mark.parametrize(
    "sample", [sample for sample in SAMPLES if sample.name not in REFUSED_TODAY], ids=name_of
)
def test_a_scene_that_is_loaded_already_takes_it_up(sample, tmp_path, monkeypatch):
    half = enter(sample, tmp_path, monkeypatch)
    with tulle.Scene("scene.json", device="reference") as scene:
        assert scene.run("run", resume=True, every=half)["resumed_from"] == half
        assert all(
            len(thing.positions()) > 0
            for thing in scene.objects.values()
            if thing.kind != "collider"
        )
    assert_ends_as_it_did()
