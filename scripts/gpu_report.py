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
from concurrent.futures import ThreadPoolExecutor, as_completed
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

# Each runs in a process of its own. The most telling come first, since the time may run out.
SCENES = [
    "dress",
    "dance",
    "walk",
    "swing",
    "cotton",
    "drape",
    "pile",
    "cut",
    "slash",
    "crowd",
    "cloak",
]
LONG_BENCHMARKS = [
    "pile --size 250 --frames 40 --runs 1",
    *(f"swing --substeps {count}" for count in (4, 8, 16, 32, 64)),
    *(f"{scene} --size {size} --runs 1" for size in ("large", "small") for scene in SCENES),
    "swing --size 1000 --frames 20 --runs 1",
]
QUICK = "--size 24 --frames 2 --runs 1"
FIRST_VALIDATED_FRAMES = 4  # enough to tell whether the first figure comes from right kernels
VALIDATED_FRAMES = 35  # past the examples' first cut
LOG_LINES = 60


@dataclass
class Job:
    folder: Path
    path: Path  # of the report
    deadline: float
    device: str
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    report: dict[str, Any] = field(default_factory=dict)

    @property
    def tulle(self) -> Path:
        return self.folder / "tulle"

    def share(self) -> float:
        """Seconds for one step: half of what is left, so that a hang leaves time for the rest."""
        return (self.deadline - time.monotonic()) / 2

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
                if done.returncode < 0:
                    printed += f"\nit was ended by signal {-done.returncode}"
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
        temporary = self.path.with_name(self.path.name + ".part")
        temporary.write_text(json.dumps(self.report, indent=1) + "\n")
        temporary.replace(self.path)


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


def linker_flags() -> list[str]:
    names = [f"-l{name}" for name in (*LIBRARIES, "m", "pthread", "dl")]
    return [f"-L{OFFLINE}/lib", f"-Wl,-rpath,{OFFLINE}/lib", *names]


def find_libraries(job: Job) -> dict[str, Any]:
    """Git ignores build/offline, so it is easily left behind."""
    probe = job.folder / "probe.c"
    headers = ("CL/cl.h", "jansson.h", "xxhash.h", "stb_image.h")
    probe.write_text("".join(f"#include <{name}>\n" for name in headers) + "int main(void) {}\n")
    step = job.call(
        *COMPILER, *compiler_flags(), probe, *linker_flags(), "-o", job.folder / "probe"
    )
    if step["outcome"] == "failed" and not OFFLINE.is_dir():
        step["log"].append(
            f"There is no {OFFLINE}. Run this with --pack on a machine where scripts/setup has "
            "been run, and copy that folder here; git does not carry it."
        )
    return step


def build(job: Job) -> dict[str, Any]:
    """Calls the compiler itself, as such machines seldom have the autotools."""
    start, flags = time.monotonic(), compiler_flags()
    kernels, shapes = job.folder / "kernels.c", find("bench/shapes/*.c")
    embed = [
        "sh",
        "build-aux/embed-kernels",
        *map(str, find("kernels/**/*.cl", "kernels/**/*.h", "kernels/**/*.def")),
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
    libraries = linker_flags()
    for name, group in programs.items():
        parts = [objects[source] for source in group]
        steps.append(job.call(*COMPILER, *flags, *parts, *libraries, "-o", job.folder / name))
    telling = next((step for step in steps if step["outcome"] != "passed"), steps[-1])
    return telling | {"seconds": round(time.monotonic() - start, 1)}


def add_nvidia_mounts(job: Job) -> None:
    """Some containers have NVIDIA's driver in a folder that is not on the library path."""
    mounted = sorted(Path("/usr/local/nvidia").glob("lib*/libnvidia-opencl.so.1"))
    if mounted:
        folders = [job.environment.get("LD_LIBRARY_PATH"), *(str(path.parent) for path in mounted)]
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


def find_device(job: Job) -> dict[str, Any]:
    """Its log says where drivers were looked for. `auto` would take the reference without one."""
    listing = job.call(job.tulle, "devices", "--search", seconds=job.share())
    job.report["devices"] = listing["log"]
    choice = "0" if job.device == "auto" else job.device
    step = job.call(job.tulle, "kernels", "-o", job.folder / "programs", "--device", choice)
    return step | {"log": listing["log"] + (step["log"] if step["outcome"] != "passed" else [])}


def make_examples(job: Job) -> list[Path]:
    """Their scenes."""
    examples = job.folder / "examples"
    shutil.copytree(TOP / "examples", examples, dirs_exist_ok=True)
    if not job.note("make shapes", job.call(job.folder / "make-shapes", examples)):
        return []
    return [path for path in sorted(examples.rglob("*.json")) if '"objects"' in path.read_text()]


def validate(job: Job, scenes: list[Path], frames: int) -> None:
    """The reference is slow, so they run side by side, and share one allowance of time."""
    end = time.monotonic() + job.share()

    def check(scene: Path) -> dict[str, Any]:
        flags = ["--device", job.device, "--frames", frames, "--allow-plugins"]
        return job.call(job.tulle, "validate", scene, *flags, seconds=end - time.monotonic())

    with ThreadPoolExecutor(CORES) as pool:
        running = {pool.submit(check, scene): scene for scene in scenes}
        for done in as_completed(running):
            name = str(running[done]).removeprefix(f"{job.folder}/")
            job.note(f"validate {name}", done.result())


def benchmark(job: Job, *words: str) -> None:
    path = job.folder / "bench.json"
    path.unlink(missing_ok=True)
    flags = ["--device", job.device, "--output", path]
    step = job.call(job.tulle, "bench", *words, *flags, seconds=job.share())
    try:
        job.report["benchmarks"].append(json.loads(path.read_text()))
    except (OSError, ValueError):
        step["log"].append("it left no results")
    job.note(f"bench {' '.join(words)}", step)


def run(job: Job, own_scenes: list[Path], quick: bool) -> None:
    add_nvidia_mounts(job)
    for name, step in (("libraries", find_libraries), ("build", build), ("device", find_device)):
        if not job.note(name, step(job)):
            return
    size = QUICK.split() if quick else []
    benchmark(job, SCENES[0], *size)
    examples = make_examples(job)
    dress = job.folder / "examples/dress.json"
    if not quick:
        flags = ["--device", job.device]
        job.note("validate", job.call(job.tulle, "validate", *flags, seconds=job.share()))
    validate(job, [dress], 1 if quick else FIRST_VALIDATED_FRAMES)
    for scene in own_scenes:
        benchmark(job, str(scene), "--runs", "1", "--allow-plugins")
        validate(job, [scene], FIRST_VALIDATED_FRAMES)
    for name in ["cut"] if quick else SCENES[1:]:
        benchmark(job, name, *size)
    if not quick:
        validate(job, examples, VALIDATED_FRAMES)
        for words in LONG_BENCHMARKS:
            benchmark(job, *words.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help="your own, to follow the dress")
    parser.add_argument("--pack", action="store_true", help="only fill build/offline")
    parser.add_argument("-o", "--output", type=Path, default=TOP / "build/gpu-report.json")
    parser.add_argument("--device", default="gpu", help="as for tulle; by default gpu")
    parser.add_argument("--minutes", type=float, default=9, help="for all of it; by default 9")
    parser.add_argument("--quick", action="store_true", help="tiny scenes, to try the script")
    args = parser.parse_args()
    if args.pack:
        pack()
        return
    for scene in args.scenes:
        if not scene.is_file():
            parser.error(f"there is no scene {scene}")
    deadline = time.monotonic() + 60 * args.minutes
    job = Job(TOP / "build/gpu-report", args.output, deadline, args.device)
    for folder in (job.folder, job.path.parent):
        folder.mkdir(parents=True, exist_ok=True)
    job.environment.setdefault("TULLE_CACHE", str(job.folder / "cache"))
    job.report = {"format": 1, "outcome": "stopped", "machine": describe_machine(job)}
    job.report |= {"steps": [], "benchmarks": []}
    run(job, [scene.resolve() for scene in args.scenes], args.quick)
    outcomes = {step["outcome"] for step in job.report["steps"]}
    job.report["outcome"] = next(o for o in ("failed", "out of time", "passed") if o in outcomes)
    job.save()
    print(f"{job.report['outcome']}: {job.path}")
    sys.exit(job.report["outcome"] != "passed")


if __name__ == "__main__":
    main()
