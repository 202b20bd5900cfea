"""Many worlds on one device."""

import numpy as np
import pytest
from shapes import sheet

import tulle


def hang(world, gravity):
    cloth = world.add_cloth(*sheet(5))
    cloth.pin([0, 4])
    world.set("gravity", (0, gravity, 0))
    return cloth


@pytest.mark.parametrize("device", ["reference", "auto"])
def test_members_move_as_they_do_alone_and_reset_one_by_one(device, write_scene):
    with tulle.Ensemble(device) as ensemble, tulle.World(device) as alone:
        for gravity in (-3, -9):
            hang(ensemble.add_world(), gravity)
        scene = ensemble.add_scene(write_scene())
        cloth, start = hang(alone, -9), ensemble.state()
        for _ in range(4):
            assert ensemble.step() == [None] * 3
            alone.step()
        state = ensemble.state()
        assert state.shape == (3, 25, 6)
        assert np.array_equal(state[1], np.c_[cloth.positions(), cloth.velocities()])
        assert state[1, :, 1].min() == pytest.approx(3 * state[0, :, 1].min(), rel=0.05)

        ensemble.reset([1, scene])
        assert np.array_equal(ensemble.state(), [state[0], start[1], start[2]])
        assert scene.frame == 0
        for _ in range(4):
            ensemble.step(members=[1, 2])
        assert np.array_equal(ensemble.state(), state)


def test_a_member_that_fails_is_named_and_the_others_go_on():
    with tulle.Ensemble("reference") as ensemble:
        cloths = [hang(ensemble.add_world(), -9) for _ in range(3)]
        cloths[1].set("field.magnitude", 1)
        cloths[1].set("field.ramp", [1, 0.5, 0])
        cloths[1].set("field.stops", [0, 1])  # lists of unequal length are refused at the step
        failures = ensemble.step(check=False)
        assert [type(each) for each in failures] == [type(None), tulle.BadInputError, type(None)]
        with pytest.raises(tulle.BadInputError, match="member 1"):
            ensemble.step()
        assert [world.time for world in ensemble] == pytest.approx([2 / 60, 0, 2 / 60])


def test_a_removed_member_is_closed_and_a_stranger_is_refused(world):
    with tulle.Ensemble("reference") as ensemble:
        first, second = ensemble.add_world(), ensemble.add_world()
        ensemble.remove(0)
        assert list(ensemble) == [second]
        with pytest.raises(tulle.StaleHandleError):
            first.step()
        for stranger in (world, 1, "0"):
            with pytest.raises(tulle.BadInputError, match="no member"):
                ensemble.step(members=[stranger])
        with pytest.raises(tulle.BadInputError, match="twice"):
            ensemble.step(members=[0, 0])
    with pytest.raises(tulle.StaleHandleError):
        second.step()
