import json
from pathlib import Path

import numpy as np
import pytest
from shapes import write_obj

import tulle

SHIRT = Path(__file__).parents[2] / "examples/shirt.pattern.json"
# The corners of the boxes of a figure in a T pose, in cm, for its half at x >= 0.
BOXES = [
    ((0, 84, -10), (16, 146, 10)),
    ((0, 146, -5), (5, 155, 5)),
    ((0, 155, -9), (8, 175, 9)),
    ((16, 136, -4), (85, 144, 4)),
    ((3, 5, -6), (15, 84, 6)),
    ((3, 0, -6), (15, 5, 18)),
]
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


@pytest.fixture
def body(tmp_path):
    corners = [
        (side * x, y, z)
        for side in (1, -1)
        for low, high in BOXES
        for x in (low[0], high[0])
        for y in (low[1], high[1])
        for z in (low[2], high[2])
    ]
    box = np.array([half for a, b, c, d in QUADS for half in ((a, b, c), (a, c, d))])
    triangles = np.concatenate([box + first for first in range(0, len(corners), 8)])
    write_obj(tmp_path / "body.obj", np.array(corners, float), triangles)
    return tmp_path / "body.obj"


def test_dressing_writes_a_scene_and_says_what_it_found(body, tmp_path):
    scene = tmp_path / "worn.json"
    done = tulle.dress(SHIRT, body, scene, fabrics="silk", edge_length=0.05, keep_size=True)
    assert (done.height, done.unit) == pytest.approx((1.75, 0.01))
    assert done.up + done.forward == pytest.approx((0, 1, 0, 0, 0, 1))
    assert done.left_out == ()
    (worn,) = done.garments
    assert (worn.name, worn.girth_scale) == ("garment", 1)
    garment = json.loads(scene.read_text())["objects"][1]
    assert (garment["material"], garment["sewing"]) == ("silk", {"edge_length": 0.05})
    assert tmp_path / garment["pattern"] == Path(worn.file)
    tulle.dress(SHIRT, body, scene, colors=[(0.2, 0.4, 1)], overwrite=True)
    assert json.loads(scene.read_text())["objects"][1]["color"] == [0.2, 0.4, 1]
    with pytest.raises(tulle.BadInputError, match="colour"):
        tulle.dress(SHIRT, body, scene, colors=[(51, 102, 255)], overwrite=True)
    with pytest.raises(tulle.BadInputError, match="exists"):
        tulle.dress(SHIRT, body, scene)
    with pytest.raises(tulle.BadInputError, match="one for each"):
        tulle.dress([SHIRT], body, scene, fabrics=["silk", "denim"])
