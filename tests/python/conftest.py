import json
import subprocess
import time
from pathlib import Path

import pytest
from shapes import sheet, write_obj

import tulle


@pytest.fixture(params=["reference", "auto"])
def any_world(request):
    with tulle.World(request.param) as world:
        assert (world.device.kind == "reference") == (request.param == "reference")
        yield world


@pytest.fixture
def world():
    with tulle.World("reference") as world:
        yield world


@pytest.fixture
def write_scene(tmp_path):
    """Writes a scene of a small sheet that swings from two pins."""
    write_obj(tmp_path / "sheet.obj", *sheet(5))

    def write(name="scene", cloth=None, **top):
        pins = [{"vertices": [0, 4]}]
        flag = {"name": "flag", "type": "cloth", "mesh": "sheet.obj", "pins": pins}
        path = tmp_path / f"{name}.json"
        path.write_text(json.dumps({"frames": 6, "objects": [flag | (cloth or {})], **top}))
        return path

    return write


class Gate:
    """The other side of plugin/gate.c."""

    def __init__(self, folder):
        self.folder, self.plugin = folder, folder / "gate.so"
        here = Path(__file__).parent
        flags = [f"-I{here.parents[1] / 'include'}", f'-DBUILD_FOLDER="{folder}"']
        command = ["cc", "-shared", "-fPIC", *flags, here / "plugin/gate.c", "-o", self.plugin]
        subprocess.run(command, check=True)

    def wait_for_arrival(self):
        """Returns the id of the process that waits."""
        for _ in range(6000):
            if (self.folder / "arrived").exists():
                return int((self.folder / "arrived").read_text())
            time.sleep(0.01)
        pytest.fail("nothing came to the gate")

    def open(self):
        (self.folder / "open").touch()


@pytest.fixture
def gate(tmp_path_factory):
    made = Gate(tmp_path_factory.mktemp("gate"))
    yield made
    made.open()
