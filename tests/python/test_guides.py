"""A guide, against statics."""

import numpy as np
from numpy.testing import assert_allclose


def test_a_guided_cloth_hangs_below_its_guide_as_on_a_spring(world):
    pose = np.array([[0, 0, 0], [0, 0, 0.1], [0.1, 0, 0]])
    cloth = world.add_cloth(pose, [[0, 1, 2]])
    for _ in range(30):
        cloth.guide(pose, pose)
        world.step()
    assert_allclose(cloth.positions(), pose - (0, 9.81 / 40**2, 0), atol=1e-4)
