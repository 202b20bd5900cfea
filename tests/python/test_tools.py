"""Force sensors, grasps and sutures, against statics."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from shapes import cube

import tulle

WEIGHT = 1000 * 0.02**3 * 9.81


def add_cube(world, corner=(0, 0, 0)):
    positions, tets = cube(0.02)
    body = world.add_softbody(positions + corner, tets=tets)
    body.set("damping", 40)
    return body


def settle(world):
    for _ in range(30):
        world.step()


def test_a_floor_feels_the_weight_on_it(world):
    add_cube(world, (0.09, 0.001, -0.01))
    floor = world.add_plane()
    with pytest.raises(tulle.BadInputError, match="force_sensor"):
        floor.wrench()
    floor.set("force_sensor", True)
    settle(world)
    assert_allclose(floor.wrench().force, (0, -WEIGHT, 0), atol=0.01 * WEIGHT)
    assert_allclose(floor.wrench().torque, (0, 0, -0.1 * WEIGHT), atol=0.001 * WEIGHT)
    assert_allclose(floor.wrench(about=(0.1, 0, 0)).torque, 0, atol=0.001 * WEIGHT)


def test_a_grasp_carries_a_body(world):
    body = add_cube(world)
    grasp = body.grasp((0.01, 0.01, 0.01), radius=0.02)
    grasp.move((0.01, 0.012, 0.01), rotation=(0, 0, 0, 2))
    settle(world)
    assert body.positions()[:, 1].min() == pytest.approx(0.002, abs=1e-4)
    assert_allclose(grasp.wrench().force, (0, -WEIGHT, 0), atol=0.01 * WEIGHT)
    grasp.remove()
    with pytest.raises(tulle.StaleHandleError):
        grasp.wrench()


def test_a_thread_without_friction_has_one_tension(world):
    load, hook = add_cube(world), add_cube(world, (0, 0.1, 0))
    hook.pin(np.arange(8))
    suture = load.suture((0.01, 0.015, 0.01), friction=0, grip=0)
    suture.bite(hook, (0.01, 0.11, 0.01))
    suture.move((0.012, 0.11, 0.01))
    settle(world)
    assert_allclose(suture.thread().tensions, WEIGHT, rtol=0.01)
    assert_allclose(suture.wrench().force, (-WEIGHT, 0, 0), atol=0.01 * WEIGHT)
    suture.tie()
    assert suture.thread().points.shape == (2, 3)
