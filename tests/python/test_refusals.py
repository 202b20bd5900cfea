"""Wrong shapes, wrong values and stale handles raise, and never crash."""

import copy
import inspect
import itertools
import multiprocessing
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from shapes import cube, sheet

import tulle

POSITIONS, TRIANGLES = sheet(3)
CORNERS, TETS = cube()


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda w, c: w.add_cloth(POSITIONS.T, TRIANGLES), r"shape \(n, 3\), not \(3, 9\)"),
        (lambda w, c: w.add_cloth(POSITIONS, TRIANGLES.ravel()), "triangles must have the shape"),
        (lambda w, c: w.add_cloth(POSITIONS, TRIANGLES - 1), "holds -1"),
        (lambda w, c: w.add_cloth(POSITIONS, TRIANGLES + 2**32), "out of range"),
        (lambda w, c: w.add_cloth(POSITIONS, TRIANGLES + 1), "9"),
        (lambda w, c: w.add_cloth(POSITIONS, TRIANGLES * 1.0), "must be integers"),
        (lambda w, c: w.add_cloth(POSITIONS * 1j, TRIANGLES), "real numbers"),
        (lambda w, c: w.add_cloth(POSITIONS * np.nan, TRIANGLES), "nan"),
        (lambda w, c: w.add_cloth([[0, 0, 0], [1]], TRIANGLES), "no regular array"),
        (lambda w, c: w.add_cloth(POSITIONS, TRIANGLES, np.zeros((9, 2))), r"\(8, 3, 2\)"),
        (lambda w, c: w.add_cloth(POSITIONS, TRIANGLES, name="a\0b"), "NUL"),
        (lambda w, c: w.add_softbody(CORNERS), "either tets or triangles"),
        (lambda w, c: w.add_softbody(CORNERS, tets=TETS, regions=[1]), r"shape \(6,\)"),
        (lambda w, c: w.add_sphere((0, 0), 1), "center must have the shape"),
        (lambda w, c: w.set("gravity", -9.81), r"shape \(3,\)"),
        (lambda w, c: w.step(-1), "-1"),
        (lambda w, c: w.restore(tulle.World("reference").save()), "another world"),
        (lambda w, c: tulle.World("reference").query([c]), "another world"),
        (lambda w, c: w.query().rays(POSITIONS, POSITIONS[:2]), "directions"),
        (lambda w, c: c.set_positions(POSITIONS[:8]), r"\(9, 3\)"),
        (lambda w, c: c.sweep(POSITIONS), r"\(n, 9, 3\)"),
        (lambda w, c: c.pin(POSITIONS[:, 0] > 0), "flatnonzero"),
        (lambda w, c: c.set("frition", 1), '"friction"'),
        (lambda w, c: c.set("friction", [1, 2]), "friction"),
        (lambda w, c: c.set("material.stretch", np.ones((2, 8))), r"\(n, 2\)"),
        (lambda w, c: c.set("collide_mode", "side"), "face, edge, vertex"),
        (lambda w, c: c.set_keys("friction", [0, 1], [0.5]), "keys of friction"),
        (lambda w, c: c.set_fabric("slik"), "silk"),
        (lambda w, c: c.cut((0, 0, 0), (1, 0, 0), 1, "burn"), "split, remove"),
        (lambda w, c: c.tets(), "soft body"),
        (lambda w, c: tulle.World("tpu"), "auto, gpu, cpu, reference"),
        (lambda w, c: tulle.Snapshot.from_bytes(b"TULLE"), "snapshot"),
        (lambda w, c: tulle.read_mesh("absent.obj"), "absent.obj"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(world, act, cause):
    cloth = world.add_cloth(POSITIONS, TRIANGLES)
    with pytest.raises(tulle.BadInputError, match=cause):
        act(world, cloth)
    assert world.objects == [cloth] and world.time == 0
    assert_array_equal(cloth.positions(), POSITIONS)


def test_an_absent_device_is_a_device_error():
    with pytest.raises(tulle.DeviceError, match="99"):
        tulle.World(99)


def test_without_opencl_the_reference_runs_with_a_warning(tmp_path):
    code = "import tulle; print(tulle.devices(), tulle.World().device.kind)"
    environment = os.environ | {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == "[] reference\n" and "no OpenCL device" in done.stderr
    assert f"{tmp_path} has no .icd file" in done.stderr


@pytest.mark.parametrize("end", [tulle.Object.remove, lambda c: copy.copy(c.world).close()])
def test_a_removed_object_or_a_closed_world_is_stale(world, end):
    cloth = world.add_cloth(POSITIONS, TRIANGLES)
    end(cloth)
    for act in (
        cloth.positions,
        cloth.triangles,
        cloth.surface,
        cloth.snapshot,
        cloth.remove,
        lambda: cloth.get("friction"),
        lambda: cloth.set("plugins.none.mute", 1),
        lambda: cloth.pin([0]),
        lambda: cloth.cut((0, 0, 0), (1, 0, 0), 1),
        lambda: world.query([cloth]),
    ):
        with pytest.raises(tulle.StaleHandleError):
            act()


def test_a_world_is_not_closed_under_its_own_step(world):
    world.add_collider(POSITIONS, TRIANGLES).follow(lambda time: world.close())
    with pytest.raises(tulle.BadInputError, match="within its own step"):
        world.step()
    assert world.time == 0


def use_after_fork(world):
    with pytest.raises(tulle.StaleHandleError, match="fork"):
        world.step()
    with pytest.raises(tulle.DeviceError, match="spawn"):
        tulle.World()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_is_refused_and_does_not_hang():
    child = multiprocessing.get_context("fork").Process(target=use_after_fork, args=[tulle.World()])
    child.start()
    child.join()
    assert child.exitcode == 0


def test_no_arguments_crash_any_method(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw, outcomes = random.Random(1), set()
    for _ in range(30):
        world = tulle.World("reference")
        world.set("solver.substeps", 1)
        things = [world, world.query(), world.add_cloth(POSITIONS, TRIANGLES), world.add_plane()]
        things += [world.add_softbody(CORNERS, tets=TETS), world.add_collider(*sheet(2))]
        values = [None, -1, 0, 1, 0.01, 2**70, np.nan, "", "friction", "split", b"", [], [[]], [0]]
        values += [(0, 1, 0), POSITIONS, TRIANGLES, TETS, POSITIONS[None], np.zeros((0, 3)), things]
        values += [world.save(), things[2].snapshot(), *things, [tulle.Key(0)]]
        for thing, _ in itertools.product(things, range(40)):
            names = [name for name in dir(type(thing)) if name[0] != "_" and name != "close"]
            try:
                method = getattr(thing, draw.choice(names))
                if callable(method):
                    count = len(inspect.signature(method).parameters)
                    method(*draw.choices(values, k=draw.randint(max(count - 1, 0), count)))
                outcomes.add(None)
            except (tulle.Error, TypeError, AttributeError, OverflowError, ValueError) as failure:
                outcomes.add(type(failure))
    assert {None, tulle.BadInputError, tulle.StaleHandleError} <= outcomes
