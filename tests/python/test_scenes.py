import json

import pytest
from numpy.testing import assert_allclose

import tulle


def test_a_run_writes_what_stepping_gives(write_scene, tmp_path):
    path = write_scene(limits={"strain": 0.4})
    with tulle.Scene(path) as scene:
        report = scene.run(tmp_path / "out", every=4, format=["obj", "pc2"])
    assert report["frames"] == 6 and report["backend"] == "opencl"
    names = {"flag_0000.obj", "flag_0004.obj", "flag_0006.obj", "flag.pc2", "report.json"}
    assert {file.name for file in (tmp_path / "out").iterdir()} == names | {".tulle-run"}
    with tulle.Scene(path) as scene:
        while scene.frame < scene.frames:
            scene.step()
        written = tulle.read_mesh(tmp_path / "out/flag_0006.obj").positions
        assert_allclose(scene.objects["flag"].positions(), written, atol=1e-7)
        verdict = scene.verdict()
    assert verdict.passed and verdict.binding
    assert (verdict.dropped_pieces, verdict.empty_openings, verdict.reasons) == (0, 0, "")
    assert verdict.strain == pytest.approx(report["verdict"]["strain"])
    with pytest.raises(tulle.StaleHandleError):
        scene.objects["flag"].positions()


def test_an_interrupted_run_resumes_to_the_same_bytes(write_scene, tmp_path):
    def interrupt(frame):
        if frame == 2:
            raise KeyboardInterrupt

    path, out = write_scene(), tmp_path / "out"
    tulle.Scene(path, device="reference").run(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        tulle.Scene(path, device="reference").run(out, on_frame=interrupt)
    assert json.loads((out / "report.json").read_text())["failure"] == "KeyboardInterrupt"
    assert tulle.Scene(path, device="reference").run(out, resume=True)["resumed_from"] == 2
    assert (out / "flag_0006.obj").read_bytes() == (tmp_path / "whole/flag_0006.obj").read_bytes()


def test_text_stands_for_the_file_and_is_checked_like_it(write_scene):
    path = write_scene()
    text = path.read_text().replace('"frames": 6', '"fps": 24')
    assert tulle.Scene(path, text=text, device="reference").fps == 24
    with pytest.raises(tulle.BadInputError, match=r'scene\.json.*"fps"'):
        tulle.Scene(path, text=text.replace("fps", "fsp"), device="reference")


def test_plugins_are_refused_unless_allowed(write_scene, gate):
    path = write_scene(cloth={"plugins": {"gate": {"file": str(gate.plugin)}}})
    with pytest.raises(tulle.BadInputError, match="plug"):
        tulle.Scene(path, device="reference")
    scene = tulle.Scene(path, device="reference", allow_plugins=True)
    assert scene.objects["flag"].get("plugins.gate.mute") is False


def test_a_run_refuses_bad_options_and_being_closed_from_within(write_scene, tmp_path):
    scene, out = tulle.Scene(write_scene(), device="reference"), tmp_path / "out"
    with pytest.raises(tulle.BadInputError, match="obj, pc2"):
        scene.run(out, format="abc")
    with pytest.raises(TypeError, match="evry"):
        scene.run(out, evry=2)
    assert not out.exists()
    with pytest.raises(tulle.BadInputError, match="within its own step"):
        scene.run(out, on_frame=lambda frame: scene.close())
    assert scene.frame == 1


def test_a_scenes_world_is_not_stepped_past_its_events(write_scene):
    with pytest.raises(tulle.BadInputError, match="scene's own step"):
        tulle.Scene(write_scene(), device="reference").world.step()


def test_an_interrupt_says_that_an_edited_world_has_no_checkpoint(write_scene, tmp_path):
    scene = tulle.Scene(write_scene(), device="reference")
    scene.objects["flag"].set_fabric("denim")
    with pytest.raises(ZeroDivisionError) as caught:
        scene.run(tmp_path / "out", on_frame=lambda frame: frame / 0)
    assert "edited" in caught.value.__notes__[0]
