"""Stores what an installation makes, in a release's folder. Usage: keep.py PREFIX FOLDER

The folder already has the written part: the programs, the plug-ins and the project's scene.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import surface

import tulle
from tulle import batch
from tulle._native import call, create, defaults, lib, text_of

ON_REFERENCE = ("--device", "reference")
TUNED_PATCH_SIZE = 320
FOLDER_MARK = "PROJECT"


def describe_library(prefix, path):
    headers = ["--suppressions", Path(__file__).with_name("private.abignore")]
    plain = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--short-locs"]
    plain += ["--no-elf-needed", "--no-architecture", "--exported-interfaces-only"]
    library = prefix / "lib/libtulle.so"
    subprocess.run(["abidw", *headers, *plain, "--out-file", path, library], check=True)


def keep_headers(prefix, path):
    def anonymous(member):
        member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", 0
        return member

    with tarfile.open(path, "w:xz") as archive:
        archive.add(prefix / "include/tulle", "tulle", filter=anonymous)


def keep_tuning():
    definition = defaults("world_def")
    definition.patch_size = TUNED_PATCH_SIZE
    with tempfile.TemporaryDirectory() as os.environ["TULLE_CACHE"]:
        world = create("world", lib.tulle_world_create, definition)
        call(lib.tulle_world_store_sizes, world)
        shutil.copy(text_of(lib.tulle_world_sizes(world).file), "device.tuning")


def run_batch():
    jobs = batch.sample("scene.json", {"wind.0": batch.Uniform(0, 2)}, 1, seed=5)
    return batch.run(jobs, "batch", devices=["reference"], frames=1, checkpoint_every=0)


def keep_files(command):
    """In the project's folder. No file is left with a path of this machine's."""

    def run(*words):
        subprocess.run([command, *words], check=True)

    run("cook", "scene.json", *ON_REFERENCE)
    run("run", "scene.json", "-o", "run", "--every", "4", "--format", "obj", *ON_REFERENCE)
    Path("last").mkdir(exist_ok=True)
    for frame in Path("run").glob("*_0016.obj"):
        shutil.copy(frame, "last")
    run(
        "run",
        "scene.json",
        "-o",
        "run",
        "--every=4",
        "--frames=12",
        "--checkpoint-every=12",
        *ON_REFERENCE,
    )
    run("uvs", "scene.json", "--object", "block", "-o", "block_uvs.obj")
    run("bench", "scene.json", "--runs", "1", "-o", "bench.json", *ON_REFERENCE)
    with tulle.Scene("scene.json", device="reference") as scene:
        while scene.frame < 8:
            scene.step()
        for name in ("block", "flag"):
            scene.objects[name].snapshot().write(f"{name}.snapshot")
    run_batch()
    for path in [
        *Path("batch").glob("*/*.obj"),
        Path("batch/verdicts.csv"),
        *Path().rglob(".tulle-run"),
    ]:
        path.unlink()
    for path in [Path("run/report.json"), *Path("batch").glob("*/*.json")]:
        path.write_text(path.read_text().replace(str(Path.cwd()), FOLDER_MARK))
    keep_tuning()


if __name__ == "__main__":
    prefix, folder = (Path(word).resolve() for word in sys.argv[1:])
    describe_library(prefix, folder / "libtulle.abi")
    keep_headers(prefix, folder / "headers.tar.xz")
    (folder / "surface.txt").write_text("\n".join(sorted(surface.facts(prefix))) + "\n")
    os.chdir(folder / "project")
    keep_files(prefix / "bin/tulle")
