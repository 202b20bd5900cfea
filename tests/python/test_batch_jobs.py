"""What a batch is made of, with no cluster."""

import json

import numpy as np
import pytest

import tulle
from tulle import batch
from tulle.batch._command import _variations
from tulle.batch._variation import varied_text


def test_scenes_are_named_by_their_files_and_namesakes_by_their_folders():
    jobs = batch.scenes(["a/coat.json", "b/c/Coat.json", "a/-my hat.v2.json", "a/../a/coat.json"])
    assert [job.name for job in jobs] == ["a-coat", "b-c-Coat", "_my_hat_v2"]
    with pytest.raises(tulle.BadInputError, match="name"):
        batch.Job("../up", "a.json")


def test_a_grid_has_every_combination_and_keeps_its_names_as_it_grows():
    small = batch.grid("a.json", {"fps": np.array([24, 60]), "wind": [(0, 0, 0), (1, 0, 0)]})
    pairs = [(job.values["fps"], job.values["wind"][0]) for job in small]
    assert pairs == [(24, 0), (24, 1), (60, 0), (60, 1)]
    large = batch.grid("a.json", {"wind": [[2, 0, 0], [1, 0, 0], [0, 0, 0]], "fps": [60, 24]})
    assert len({job.name for job in large}) == 6 and all(job in large for job in small)


def test_a_sample_is_seeded_grows_and_is_spread_as_asked():
    spaces = {"a": batch.Uniform(2, 4), "b": batch.LogUniform(1e-6, 1e-2), "c": ["x", "y"]}
    jobs = batch.sample("a.json", spaces, 2000, seed=3)
    assert jobs[:5] == batch.sample("a.json", spaces, 5, 3) != batch.sample("a.json", spaces, 5, 4)
    assert batch.sample("a.json", {"b": spaces["b"]}, 1, 3)[0].values["b"] == jobs[0].values["b"]
    a, b, c = ([job.values[key] for job in jobs] for key in "abc")
    assert np.quantile(a, [0, 0.25, 0.5, 1]) == pytest.approx([2, 2.5, 3, 4], abs=0.06)
    assert np.quantile(np.log10(b), [0, 0.25, 0.5, 1]) == pytest.approx([-6, -5, -4, -2], abs=0.12)
    assert 900 < c.count("x") < 1100 and abs(np.corrcoef(a, np.log(b))[0, 1]) < 0.1


@pytest.mark.parametrize("values", ["silk", [], 3, [np.nan], [object()], batch.Uniform(0, 1)])
def test_a_grid_refuses_what_is_no_list_of_values(values):
    with pytest.raises(tulle.BadInputError):
        batch.grid("a.json", {"key": values})


def test_the_command_reads_words_json_and_ranges():
    words = ["a=silk, ../x.json,.5,auto", "b=[0,1],[2,3]", "c=-1..2.5", "d=log:1e-6..1e-4"]
    assert _variations(words) == {
        "a": ["silk", "../x.json", 0.5, "auto"],
        "b": [[0, 1], [2, 3]],
        "c": batch.Uniform(-1, 2.5),
        "d": batch.LogUniform(1e-6, 1e-4),
    }
    for wrong in (["a"], ["a=[0,1"], ["a=1", "a=2"], ["a=2..1"], ["a=log:0..1"], ["a=x,,y"]):
        with pytest.raises(tulle.BadInputError):
            _variations(wrong)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_reach_into_a_scene_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "scene.json"
    text = """{ // a "note"
        "objects": [{"name": "é", "mesh": "a//b,]"}, {"name": "é.2", "material": "wool", /**/},],
        "wind": [1, 2, 3]}"""
    path.write_text(text, encoding)
    values = {"objects.é.2.material.bend": 1, "wind.1": 7, "solver.substeps": 9}
    values |= {"objects.é.material.density": 2, "objects.é.material": "silk"}
    assert json.loads(varied_text(path, values)) == {
        "objects": [
            {"name": "é", "mesh": "a//b,]", "material": {"preset": "silk", "density": 2}},
            {"name": "é.2", "material": {"preset": "wool", "bend": 1}},
        ],
        "wind": [1, 7, 3],
        "solver": {"substeps": 9},
    }
    with pytest.raises(tulle.BadInputError, match="no 'hat' in a list with the names é"):
        varied_text(path, {"objects.hat.friction": 1})
    with pytest.raises(tulle.BadInputError, match="must give gravity whole"):
        varied_text(path, {"gravity.1": 1})
    path.write_text('{"fps": 1,\n"fps": 2}', encoding)
    with pytest.raises(tulle.BadInputError, match=r"scene\.json:2"):
        varied_text(path, values)
