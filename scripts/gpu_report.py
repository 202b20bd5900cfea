#!/usr/bin/env python3
"""Builds, validates and benchmarks tulle on a machine with no network, and leaves one JSON report.

That machine needs a C compiler, Python 3.9 and its GPU's driver. If it lacks tulle's libraries, run
this with --pack where scripts/setup has been run, and take build/offline along with the sources.
"""

import argparse
import ctypes.util
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

TOP = Path(__file__).resolve().parent.parent
OFFLINE = TOP / "build/offline"
# Each library, and its headers.
LIBRARIES = {
    "OpenCL": "CL",
    "jansson": "jansson*.h",
    "xxhash": "xxhash.h",
    "stb": "stb",
}
COMPILER = shlex.split(os.environ.get("CC", "cc"))
CORES = os.cpu_count() or 1

# The most telling come first, since the time may run out.
BENCHMARKS = [
    "dress dance swing drape pile cut crowd cloak",
    "pile --size 250 --frames 40 --runs 1",
    "swing --substeps 4,8,16,32,64",
    "--size small,large --runs 1",
    "swing --size 1000 --frames 20 --runs 1",
]
QUICK_BENCHMARKS = ["swing cut --size 24 --frames 2 --runs 1"]
VALIDATED_FRAMES = 35  # past the examples' first cut
LOG_LINES = 60


@dataclass
class Job:
    folder: Path
    path: Path  # of the report
    deadline: float
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    report: dict[str, Any] = field(default_factory=dict)

    def call(self, *words: object, seconds: float = float("inf")) -> dict[str, Any]:
        """The outcome is "passed", "failed" or "out of time"."""
        command, start = [str(word) for word in words], time.monotonic()
        seconds = min(seconds, self.deadline - start)
        outcome, printed = "out of time", ""
        try:
            if seconds > 0:
                done = subprocess.run(
                    command,
                    cwd=TOP,
                    env=self.environment,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    timeout=seconds,
                    check=False,
                )
                outcome = "failed" if done.returncode else "passed"
                printed = done.stdout.decode(errors="replace")
        except subprocess.TimeoutExpired as late:
            printed = (late.stdout or b"").decode(errors="replace")
        except OSError as fault:
            outcome, printed = "failed", str(fault)
        taken = round(time.monotonic() - start, 1)
        return {"outcome": outcome, "seconds": taken, "log": printed.splitlines()}

    def note(self, name: str, step: dict[str, Any]) -> bool:
        """Saves the report after each step, so that a kill loses only the last."""
        self.report["steps"].append({"name": name, **step, "log": step["log"][-LOG_LINES:]})
        self.save()
        print(f"{step['outcome']:11} {step['seconds']:6.1f} s  {name}", flush=True)
        if step["outcome"] == "failed":
            print("\n".join(step["log"][-LOG_LINES:]), flush=True)
        return bool(step["outcome"] == "passed")

    def save(self) -> None:
        draft = self.path.with_name(self.path.name + ".part")
        draft.write_text(json.dumps(self.report, indent=1) + "\n")
        draft.replace(self.path)


def pack() -> None:
    """Libraries are copied under both their names, since links may not survive the journey."""
    shutil.rmtree(OFFLINE, ignore_errors=True)
    (OFFLINE / "lib").mkdir(parents=True)
    (OFFLINE / "include").mkdir()
    for name, pattern in LIBRARIES.items():
        asked = [*COMPILER, f"-print-file-name=lib{name}.so"]
        library = Path(subprocess.check_output(asked, text=True).strip())
        headers = list(Path("/usr/include").glob(pattern))
        loaded_as = ctypes.util.find_library(name)
        if not (library.is_absolute() and headers and loaded_as):
            sys.exit(f"{name} is not installed here; run scripts/setup")
        for copy in (library.name, loaded_as):
            shutil.copyfile(library, OFFLINE / "lib" / copy)
        for header in headers:
            if header.is_dir():
                shutil.copytree(header, OFFLINE / "include" / header.name)
            else:
                shutil.copy(header, OFFLINE / "include")
    print(f"{OFFLINE} serves {platform.machine()} machines with this C library or a newer one.")


def find(*patterns: str) -> list[Path]:
    return sorted(path.relative_to(TOP) for pattern in patterns for path in TOP.glob(pattern))


def compiler_flags() -> list[str]:
    found = re.search(r"AC_INIT\(\[tulle\], \[(.*?)\]", (TOP / "configure.ac").read_text())
    version = found[1] if found else "unknown"
    makefile = (TOP / "Makefile.am").read_text().replace("\\\n", " ")
    words = " ".join(re.findall(r"^AM_C(?:PP)?FLAGS = (.*)", makefile, re.MULTILINE))
    # What is left with a $ comes from pkg-config, whose place the folders below take.
    flags = [w for w in words.replace("$(srcdir)", ".").split() if "$" not in w]
    flags += [f'-DPACKAGE_STRING="tulle {version}"', f'-DPACKAGE_VERSION="{version}"']
    for folder in (OFFLINE / "include", Path("/usr/include")):
        flags += ["-idirafter", str(folder / "stb")]
    return [
        *flags,
        f"-I{OFFLINE}/include",
        *shlex.split(os.environ.get("CFLAGS", "-O2")),
    ]


def build(job: Job) -> dict[str, Any]:
    """Calls the compiler itself, as such machines seldom have the autotools."""
    start, flags = time.monotonic(), compiler_flags()
    kernels, shapes = job.folder / "kernels.c", find("bench/shapes/*.c")
    embed = [
        "sh",
        "build-aux/embed-kernels",
        *map(str, find("kernels/**/*.cl", "kernels/**/*.h")),
    ]
    kernels.write_bytes(subprocess.check_output(embed, cwd=TOP))
    programs = {
        "tulle": [kernels, *shapes, *find("src/**/*.c", "bench/*.c")],
        "make-shapes": [Path("examples/make_shapes.c"), *shapes],
    }
    sources = {source for group in programs.values() for source in group}
    objects = {source: job.folder / f"objects/{i}.o" for i, source in enumerate(sorted(sources))}
    (job.folder / "objects").mkdir(exist_ok=True)
    with ThreadPoolExecutor(CORES) as pool:
        steps = list(
            pool.map(
                lambda c: job.call(*COMPILER, *flags, "-c", c, "-o", objects[c]),
                sources,
            )
        )
    libraries = [f"-L{OFFLINE}/lib", f"-Wl,-rpath,{OFFLINE}/lib"]
    libraries += [f"-l{name}" for name in (*LIBRARIES, "m", "pthread", "dl")]
    for name, group in programs.items():
        parts = [objects[source] for source in group]
        steps.append(job.call(*COMPILER, *flags, *parts, *libraries, "-o", job.folder / name))
    telling = next((step for step in steps if step["outcome"] != "passed"), steps[-1])
    return telling | {"seconds": round(time.monotonic() - start, 1)}


def register_nvidia(job: Job) -> None:
    """Containers often hold NVIDIA's OpenCL driver without the file that tells the loader of it."""
    registered = any("nvidia" in path.name for path in Path("/etc/OpenCL/vendors").glob("*.icd"))
    mounted = sorted(Path("/usr/local/nvidia").glob("lib*/libnvidia-opencl.so.1"))
    driver = ctypes.util.find_library("nvidia-opencl") or (mounted and str(mounted[0]))
    if registered or not driver or "OCL_ICD_VENDORS" in job.environment:
        return
    (job.folder / "vendors").mkdir(exist_ok=True)
    (job.folder / "vendors/nvidia.icd").write_text(f"{driver}\n")
    job.environment["OCL_ICD_VENDORS"] = f"{job.folder}/vendors/"
    # The driver loads its compiler from beside itself.
    folders = [
        job.environment.get("LD_LIBRARY_PATH"),
        *(str(path.parent) for path in mounted),
    ]
    job.environment["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))


def describe_machine(job: Job) -> dict[str, Any]:
    def answer(*words: str) -> Any:
        step = job.call(*words, seconds=20)
        return step["log"] if step["outcome"] == "passed" else None

    return {
        "system": platform.platform(),
        "cores": CORES,
        "compiler": (answer(*COMPILER, "--version") or [None])[0],
        "commit": (answer("git", "describe", "--always", "--dirty") or [None])[0],
        "nvidia_smi": answer("nvidia-smi", "-L"),
    }


def validate(job: Job, device: str, quick: bool) -> None:
    """Every example. The reference is slow, so they run side by side, for half the time left."""
    examples = job.folder / "examples"
    shutil.copytree(TOP / "examples", examples, dirs_exist_ok=True)
    if not job.note("make shapes", job.call(job.folder / "make-shapes", examples)):
        return
    scenes = [path for path in sorted(examples.rglob("*.json")) if '"objects"' in path.read_text()]
    scenes = [examples / "jelly.json"] if quick else scenes
    flags = [
        "--device",
        device,
        "--frames",
        2 if quick else VALIDATED_FRAMES,
        "--allow-plugins",
    ]
    end = (time.monotonic() + job.deadline) / 2

    def check(scene: Path) -> dict[str, Any]:
        left = end - time.monotonic()
        return job.call(job.folder / "tulle", "validate", scene, *flags, seconds=left)

    with ThreadPoolExecutor(CORES) as pool:
        for scene, step in zip(scenes, pool.map(check, scenes)):
            job.note(f"validate {scene.relative_to(job.folder)}", step)


def benchmark(job: Job, device: str, words: str) -> None:
    path = job.folder / "bench.json"
    path.unlink(missing_ok=True)
    step = job.call(
        job.folder / "tulle",
        "bench",
        *words.split(),
        "--device",
        device,
        "--output",
        path,
    )
    try:
        job.report["benchmarks"].append(json.loads(path.read_text()))
    except (OSError, ValueError):
        step["log"].append("it left no results")
    job.note(f"bench {words}", step)


def run(job: Job, device: str, quick: bool) -> None:
    tulle = job.folder / "tulle"
    if not job.note("build", build(job)):
        return
    register_nvidia(job)
    job.note("devices", job.call(tulle, "devices"))
    # One process compiles the common kernels, before many would at once.
    first = job.call(
        tulle,
        "bench",
        "drape",
        "--size=24",
        "--frames=1",
        "--runs=1",
        "--device",
        device,
    )
    if not job.note("compile kernels", first):
        return
    validate(job, device, quick)
    for words in QUICK_BENCHMARKS if quick else BENCHMARKS:
        benchmark(job, device, words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pack", action="store_true", help="only fill build/offline")
    parser.add_argument("-o", "--output", type=Path, default=TOP / "build/gpu-report.json")
    parser.add_argument("--device", default="gpu", help="as for tulle; by default gpu")
    parser.add_argument("--minutes", type=float, default=9, help="for all of it; by default 9")
    parser.add_argument("--quick", action="store_true", help="tiny scenes, to try the script")
    args = parser.parse_args()
    if args.pack:
        pack()
        return
    job = Job(TOP / "build/gpu-report", args.output, time.monotonic() + 60 * args.minutes)
    for folder in (job.folder, job.path.parent):
        folder.mkdir(parents=True, exist_ok=True)
    job.environment.setdefault("TULLE_CACHE", str(job.folder / "cache"))
    job.report = {"format": 1, "outcome": "stopped", "machine": describe_machine(job)}
    job.report |= {"steps": [], "benchmarks": []}
    run(job, args.device, args.quick)
    outcomes = {step["outcome"] for step in job.report["steps"]}
    job.report["outcome"] = next(o for o in ("failed", "out of time", "passed") if o in outcomes)
    job.save()
    print(f"{job.report['outcome']}: {job.path}")
    sys.exit(job.report["outcome"] != "passed")


if __name__ == "__main__":
    main()
