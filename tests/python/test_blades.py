"""Blades, against the work of cutting."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from shapes import sheet

import tulle

POSITIONS, TRIANGLES = sheet(11)
WIRE = [(-0.09, 0.02, 0.01), (-0.09, -0.02, 0.01)]


def add_drape(world):
    world.set("gravity", (0, 0, 0))
    drape = world.add_cloth(POSITIONS, TRIANGLES)
    drape.pin(np.flatnonzero(abs(POSITIONS[:, 2]) > 0.09))
    drape.set("material.bend", 0.01)  # so that it does not buckle ahead of the blade
    return drape


def test_a_wire_feels_the_toughness_of_the_cloth_that_it_cuts(world):
    drape = add_drape(world)
    drape.set("material.toughness", 0.5)
    wire = world.add_blade(WIRE, bodies=[drape])
    forces = []
    for step in range(1, 21):
        wire.move((0.004 * step, 0, 0))
        world.step()
        forces.append(wire.wrench().force)
    assert_allclose(np.mean(forces[5:], axis=0), (-0.5, 0, 0), atol=0.05)
    assert_allclose(wire.pose()[0], (0.08, 0, 0))
    assert drape.vertex_count > len(POSITIONS)


def test_a_blade_follows_its_keys_until_it_is_removed(world):
    keys = [tulle.Key(0), tulle.Key(1, translate=(0.6, 0, 0))]
    add_drape(world)
    blade = world.add_blade(WIRE, [(x - 0.01, y, z) for x, y, z in WIRE], keys=keys)
    world.step()
    assert_allclose(blade.pose()[0], (0.01, 0, 0))
    blade.remove()
    with pytest.raises(tulle.StaleHandleError):
        blade.place((0, 0, 0))
    with pytest.raises(tulle.BadInputError, match="shape"):
        world.add_blade(WIRE, WIRE[:1])
