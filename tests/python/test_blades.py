"""Blades, against the work of cutting."""

import pytest
from numpy.testing import assert_allclose

import tulle

CORNERS = [(-0.1, 0, -0.1), (0.1, 0, -0.1), (0.1, 0, 0.1), (-0.1, 0, 0.1)]
WIRE = [(-0.09, 0.02, 0.01), (-0.09, -0.02, 0.01)]


def add_drape(world):
    world.set("gravity", (0, 0, 0))
    drape = world.add_cloth(CORNERS, [(0, 2, 1), (0, 3, 2)])
    drape.pin([0, 1, 2, 3])
    return drape


def test_a_wire_feels_the_toughness_of_the_cloth_that_it_cuts(world):
    drape = add_drape(world)
    drape.set("material.toughness", 0.5)
    wire = world.add_blade(WIRE, bodies=[drape])
    for step in range(1, 9):
        wire.move((0.02 * step, 0, 0))
        world.step()
    assert_allclose(wire.wrench().force, (-0.5, 0, 0), atol=0.05)
    assert_allclose(wire.pose()[0], (0.16, 0, 0))
    assert drape.vertex_count > len(CORNERS)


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
