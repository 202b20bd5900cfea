#!/usr/bin/env python3
"""Plants seeded mistakes in the kernels, and reports the share that `tulle validate` catches.

All are compiled at once, each behind a switch that the kernels read from a fixed address. So this
needs an OpenCL device that shares the host's memory, such as PoCL, and cc and clang.

Whether a mistake changes a result is judged by the hashes of the results alone: in the scenes that
validation runs, and then in longer and larger runs that it does not.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from mutants import KINDS, Function, Mutant, called_by, plant, read_functions

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
ADDRESS = "0x200000000000"
SWITCH = f"*(__global const int *){ADDRESS}"
PRELOAD = f"""
#include <stdlib.h>
#include <sys/mman.h>
__attribute__((constructor)) static void set_switch(void)
{{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    int *place = mmap((void *){ADDRESS}, sizeof *place, PROT_READ | PROT_WRITE, flags, -1, 0);
    *place = atoi(getenv("MUTANT"));
}}
"""
LARGER_SCENES = ["pile", "walk"]
LONGER = ("--frames=8", "--size=24", "--runs=1", "--json")
CAUGHT, STOPPED, MISSED, HARMLESS = "caught", "crashed or hung", "MISSED", "changes nothing"


@dataclass
class Run:
    """`failed` is None after a crash or a hang."""

    failed: bool | None
    digest: str
    kernels: set[str]
    seconds: float


@dataclass
class Bench:
    tulle: str
    folder: Path

    def call(self, mutant: int, *words: str) -> tuple[int | None, str]:
        environment = {"LD_PRELOAD": str(self.folder / "switch.so"), "MUTANT": str(mutant)}
        try:
            done = subprocess.run(
                [self.tulle, *words, "--kernels", self.folder / "kernels"],
                env=os.environ | environment,
                capture_output=True,
                text=True,
                timeout=(10 if words[0] == "validate" else 30) if mutant else None,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return None, ""
        if mutant == 0 and done.returncode != 0:
            sys.exit(f"With no mistake, {' '.join(words)} fails:\n{done.stdout}{done.stderr}")
        return (done.returncode if done.returncode >= 0 else None), done.stdout

    def validate(self, mutant: int, scene: str, only: set[str] | None = None) -> Run:
        """Comparing only the kernels that hold the mistake saves time."""
        start = time.monotonic()
        flags = ["--only", ",".join(sorted(only))] if only else []
        status, text = self.call(mutant, "validate", scene, *flags)
        digest = "".join(re.findall(r"hash to (\w+)", text))
        reached = set(re.findall(r"^(\w+) .* ok\b", text, re.MULTILINE))
        failed = "FAILED" in text or not re.search(r": (\d+) of \1 frames", text)
        return Run(None if status is None else failed, digest, reached, time.monotonic() - start)

    def run_longer(self, mutant: int, scenes: list[str]) -> dict[str, Run]:
        """Empty if it fails."""
        status, text = self.call(mutant, "bench", *scenes, *LONGER)
        return {
            scene["name"]: Run(False, scene["digest"], {k["name"] for k in scene["kernels"]}, 0)
            for scene in (json.loads(text)["scenes"] if status == 0 else [])
        }

    def write(self, mutants: list[Mutant]) -> None:
        shutil.rmtree(self.folder / "kernels", ignore_errors=True)
        plant(KERNELS, mutants, SWITCH, self.folder / "kernels")

    def refused(self, mutants: list[Mutant]) -> set[Mutant]:
        """Those that do not compile."""
        self.write(mutants)
        programs = self.folder / "programs"
        self.call(0, "kernels", "-o", str(programs))
        flags = (programs / "options.txt").read_text().split()
        command = [
            "clang",
            "-fsyntax-only",
            "-w",
            "-ferror-limit=0",
            *flags,
            *map(str, programs.glob("*.cl")),
        ]
        log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        places = set(re.findall(r"^kernels/(\S+):(\d+):\d+: error", log, re.MULTILINE))
        found = {mutant for mutant in mutants if (mutant.file, str(mutant.line)) in places}
        if "error" in log and not found:
            sys.exit(log)
        return found


def draw(functions: dict[str, Function], count: int, seed: int, bad: set[Mutant]) -> list[Mutant]:
    """One for each kernel, and the rest from all the source. Each kind is as likely as another."""
    kernels = [name for name, function in functions.items() if function.is_kernel]
    pools = [
        [m for f in called_by(name, functions) for m in functions[f].mutants] for name in kernels
    ]
    everywhere = [mutant for function in functions.values() for mutant in function.mutants]
    drawn: list[Mutant] = []
    for i, pool in enumerate(pools + [everywhere] * (count - len(pools))):
        generator = random.Random(f"{seed} {i}")
        kinds = generator.sample(KINDS, len(KINDS))
        for mutant in sorted(generator.sample(pool, len(pool)), key=lambda m: kinds.index(m.kind)):
            if mutant not in bad and not any(overlap(mutant, other) for other in drawn):
                drawn.append(mutant)
                break
    return drawn


def overlap(one: Mutant, other: Mutant) -> bool:
    meet = one.line == other.line or (one.start < other.end and other.start < one.end)
    return one.file == other.file and meet


def reaching(kernels: set[str], runs: dict[str, Run]) -> list[str]:
    """The quickest first."""
    found = [scene for scene, run in runs.items() if run.kernels & kernels]
    return sorted(found, key=lambda scene: runs[scene].seconds)


def judge(
    bench: Bench, number: int, kernels: set[str], short: dict[str, Run], long: dict[str, Run]
) -> tuple[str, bool]:
    """The verdict, and whether the mistake changes a result."""
    changes = caught = False
    for scene in reaching(kernels, short):
        run = bench.validate(number, scene, kernels)
        if run.failed is None:
            return STOPPED, True
        changes |= run.digest != short[scene].digest
        if run.failed and not caught:
            bench.validate(0, scene, kernels)  # exits if this fails with no mistake too
            caught = True
        if changes and caught:
            break
    if not changes and not caught:
        scenes = reaching(kernels, long)
        digests = [run.digest for run in bench.run_longer(number, scenes).values()]
        changes = digests != [long[scene].digest for scene in scenes]
    return CAUGHT if caught else MISSED if changes else HARMLESS, changes


def report(mutants: list[Mutant], verdicts: list[tuple[str, bool]]) -> float:
    print(f"\n{'kind':14}{'planted':>9}{'change a result':>17}{'caught':>8}")
    for kind in (*KINDS, "all"):
        own = [v for m, v in zip(mutants, verdicts, strict=True) if kind in (m.kind, "all")]
        changing = Counter(verdict for verdict, changes in own if changes)
        caught = changing[CAUGHT] + changing[STOPPED]
        print(f"{kind:14}{len(own):9}{changing.total():17}{caught:8}")
    share = caught / changing.total()
    print(f"Validation catches {share:.1%} of the mistakes that change a result.")
    print(f"Of those, {changing[STOPPED]} crashed or hung it.")
    print(f"It also catches {verdicts.count((CAUGHT, False))} that change none in its own scenes.")
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tulle", help="the command, built from these sources")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=160, help="at least one a kernel is tried")
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path("build/mistakes"),
        help="keeps verdicts, so that a run can go on; empty it after a change",
    )
    options = parser.parse_args()
    bench = Bench(options.tulle, options.folder.resolve() / f"{options.seed}-{options.count}")
    bench.folder.mkdir(parents=True, exist_ok=True)
    compiler = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", str(bench.folder / "switch.so")]
    subprocess.run(compiler, input=PRELOAD, text=True, check=True)

    functions = read_functions(KERNELS)
    bad: set[Mutant] = set()
    while refused := bench.refused(mutants := draw(functions, options.count, options.seed, bad)):
        bad |= refused
    calls = {name: called_by(name, functions) for name in functions if functions[name].is_kernel}
    scenes = re.findall(
        r"^(\S+): \d+ of", bench.call(0, "validate", f"--only={min(calls)}")[1], re.MULTILINE
    )

    def verdict_on(index: int) -> tuple[str, bool]:
        mutant, kept = mutants[index], bench.folder / f"{index + 1}.json"
        if not kept.exists():
            kernels = {kernel for kernel, called in calls.items() if mutant.function in called}
            kept.write_text(json.dumps(judge(bench, index + 1, kernels, short, long)))
        verdict, changes = json.loads(kept.read_text())
        where = f"{index + 1:3} {mutant.file}:{mutant.line}"
        print(
            f"{where}, {mutant.kind}: {verdict}\n    {mutant.right}\n    {mutant.wrong}", flush=True
        )
        return verdict, changes

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        short = dict(zip(scenes, pool.map(lambda s: bench.validate(0, s), scenes), strict=True))
        long = bench.run_longer(0, scenes + LARGER_SCENES)
        verdicts = list(pool.map(verdict_on, range(len(mutants))))
    return 0 if report(mutants, verdicts) >= 0.95 else 1


if __name__ == "__main__":
    sys.exit(main())
