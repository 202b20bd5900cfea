"""Stores checkpoints that a release makes. Usage: keep_checkpoints.py TULLE FOLDER...

Each folder has a small scene.json with an even count of frames, and its files. It gains `run`, a
run to half of those frames with its checkpoint, and `last`, the last frame of an unbroken run.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER_MARK = "PROJECT"


def half_of_frames(folder):
    return json.loads((folder / "scene.json").read_text())["frames"] // 2


def keep(command, folder):
    half = half_of_frames(folder)

    def run(output, *words):
        shutil.rmtree(folder / output, ignore_errors=True)
        flags = ["-o", output, f"--every={half}", "--device=reference", *words]
        subprocess.run([command, "run", "scene.json", *flags], cwd=folder, check=True)

    run("last")
    for path in (folder / "last").iterdir():
        if not path.name.endswith(f"_{2 * half:04}.obj"):
            path.unlink()
    run("run", f"--frames={half}", f"--checkpoint-every={half}")
    report = folder / "run/report.json"
    report.write_text(report.read_text().replace(str(folder), FOLDER_MARK))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        keep(Path(sys.argv[1]).resolve(), Path(name).resolve())
