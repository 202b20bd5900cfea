"""What comes and goes leaves nothing behind, by counts of objects, bytes and calls."""

import ctypes
import gc
import sys
import weakref

import numpy as np
import pytest
from shapes import sheet

import tulle


class MallocInfo(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]


def bytes_in_use():
    mallinfo = getattr(ctypes.CDLL(None), "mallinfo2", None) or pytest.skip("needs glibc 2.33")
    mallinfo.restype = MallocInfo
    gc.collect()
    counts = mallinfo().counts
    return counts[4] + counts[7]  # mapped, and on the heap


def calls_in_a_step(world):
    calls = []
    sys.setprofile(lambda *_: calls.append(1))
    try:
        world.step()
    finally:
        sys.setprofile(None)
    return len(calls)


def come_and_go(world, times):
    points, triangles = sheet(2, height=1)
    for _ in range(times):
        state = world.save()
        collider = world.add_collider(points, triangles)
        collider.follow(lambda _: points)
        cloth = world.add_cloth(points + 1, triangles)
        whole = cloth.snapshot()
        cloth.cut(cloth.positions().mean(axis=0), (1, 0, 0), 1)
        cloth.surface()
        world.step()
        cloth.restore(whole)
        world.query()
        collider.remove()
        cloth.remove()
        world.add_sphere((0, 0, 0), 1)
        world.restore(state)


def test_objects_that_come_and_go_cost_nothing_later(world):
    points, triangles = sheet(2)
    world.add_collider(points, triangles).follow(lambda _: points)
    come_and_go(world, 50)
    calls, size, objects = calls_in_a_step(world), bytes_in_use(), len(gc.get_objects())
    come_and_go(world, 300)
    assert calls_in_a_step(world) <= calls
    assert bytes_in_use() < size + 300 * 16
    assert len(gc.get_objects()) < objects + 100


def test_a_follower_lasts_as_long_as_a_state_can_revive_its_object(world):
    points, triangles = sheet(2)
    collider = world.add_collider(points, triangles, name="lift")
    state = world.save()

    def pose_at(time):
        return points + np.array([0, time, 0])

    function = weakref.ref(pose_at)
    collider.follow(pose_at)
    del pose_at
    collider.remove()
    world.restore(state)
    world.step(0.5)
    assert world.objects == [collider]
    assert np.allclose(collider.positions()[:, 1], points[:, 1] + 0.5)
    collider.remove()
    del state
    assert function() is None


def test_a_follower_may_remove_another(world):
    points, triangles = sheet(2)
    first, second = (world.add_collider(points, triangles) for _ in range(2))
    first.follow(lambda _: second.remove() or points)
    second.follow(lambda _: points)
    world.step()
    with pytest.raises(tulle.StaleHandleError):
        second.positions()
