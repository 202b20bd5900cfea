"""A program as it was written against 1.0. It runs in the folder project/."""

import numpy as np

import tulle

mesh = tulle.read_mesh("sheet.obj")
with tulle.World(device="reference") as world:
    cloth = world.add_cloth(mesh.positions, mesh.triangles, uvs=mesh.uvs, name="sheet")
    cloth.set_fabric("fabric.json")
    cloth.set("thickness", 0.01)
    world.add_plane(point=(0, -0.05, 0))
    for _ in range(30):
        world.step()
    assert np.allclose(world.query([cloth]).closest([(0.1, 1, 0.1)]).distances, 1.045, atol=1e-3)
    assert cloth.get("material.density") == 0.25
    cloth.cut(center=(0.07, 0, 0), normal=(1, 0, 0), radius=1)
    assert len(cloth.positions()) > 25
    cloth.restore(tulle.Snapshot.read("flag.snapshot"))
    assert cloth.vertex_count > 25 and cloth.surface().uvs is not None
    assert cloth.get("friction", 0) == 0.9

with tulle.Scene("scene.json", device="reference") as scene:
    assert scene.run("from-python", frames=2, format=["obj", "usd"])["verdict"]["passed"]
