"""Times tulle and other solvers on a swinging sheet or a draping skirt, at equal stretch.

Each solver's substeps double until it stretches no more than the target, or its time is spent.
"""

import argparse
import importlib.util
import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import jobs
import numpy as np
from jobs import Job, Outcome

HERE = Path(__file__).resolve().parent
# The first count of substeps of each, for each vertex along the sheet's side.
FIRST_SUBSTEPS = {
    "tulle": 1 / 32,
    "tulle-reference": 1 / 32,
    "newton-xpbd": 1 / 2,
    "newton-vbd": 3 / 4,
    "blender": 1 / 32,
}
HEM_FRAME = 40  # the sheet has swung through, and has not yet begun to whip
# m. A solver that damps the swing away stretches little, so the motion must be roughly right too.
MOST_HEM_MISS = 0.25
UNSTABLE = 50  # times the limits


@dataclass
class Rung:
    solver: str
    version: str
    substeps: int
    ms_per_frame: float
    strain: float | None  # None where it blew up
    hem_miss: float | None  # m
    crossings: int = 0  # in the last pose: edges through triangles, and vertices in the hips


def call(command: list[str | Path], seconds: float) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=seconds, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_tulle(tulle: str, job: Job, folder: Path, seconds: float) -> Outcome:
    lines = [f"v {x} {y} {z}\n" for x, y, z in job.points()]
    lines += [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in job.triangles()]
    (folder / "sheet.obj").write_text("".join(lines))
    stiffness = {"stretch": jobs.STRETCH, "shear": jobs.STRETCH / 2, "bend": 0}
    sheet = {
        "name": "sheet",
        "type": "cloth",
        "mesh": "sheet.obj",
        "material": {"density": jobs.DENSITY, **stiffness},
        "damping": 0,
        "air_drag": 0,
        "self_collide": job.is_skirt(),
        "thickness": jobs.THICKNESS,
        "pins": [{"vertices": job.pinned()}],
    }
    scene = {
        "fps": jobs.FPS,
        "frames": job.frames,
        "solver": {"substeps": job.substeps},
    }
    ball = {"center": [0, jobs.HIPS_HEIGHT, 0], "radius": jobs.HIPS_RADIUS}
    objects = [sheet, *[{"name": "hips", "type": "collider", "sphere": ball}] * job.is_skirt()]
    (folder / "scene.json").write_text(json.dumps(scene | {"objects": objects}))
    device = "cpu" if job.solver == "tulle" else "reference"
    flags = ["--every", str(jobs.EVERY), "--format", "pc2", "--device", device]
    call([tulle, "run", folder / "scene.json", "-o", folder / "out", *flags], seconds)
    report = json.loads((folder / "out/report.json").read_text())
    poses = np.fromfile(folder / "out/sheet.pc2", "<f4", offset=32).reshape(
        -1, len(job.points()), 3
    )
    version = f"{call([tulle, '--version'], 60).strip()} on {report['device']}"
    return Outcome(version, report["solve_ms_per_frame"], poses[1:].tolist())


def run(tulle: str, job: Job, seconds: float) -> Outcome:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if job.solver.startswith("tulle"):
            return run_tulle(tulle, job, folder, seconds)
        jobs.save(folder / "job.json", job)
        if job.solver == "blender":
            flags = [
                "--background",
                "--factory-startup",
                "--python-exit-code",
                "1",
                "--python",
            ]
            call(["blender", *flags, HERE / "with_blender.py", "--", folder], seconds)
        else:
            call([sys.executable, HERE / "with_newton.py", folder], seconds)
        return Outcome(**json.loads((folder / "outcome.json").read_text()))


def count_crossings(job: Job, pose: np.ndarray, edges: np.ndarray) -> int:
    triangles = np.array(job.triangles())
    ends, corners = pose[edges], pose[triangles]
    near = (ends.min(axis=1)[:, None] <= corners.max(axis=1)).all(axis=2)
    near &= (ends.max(axis=1)[:, None] >= corners.min(axis=1)).all(axis=2)
    edge, face = np.nonzero(near)
    apart = (edges[edge][:, :, None] != triangles[face][:, None, :]).all(axis=(1, 2))
    start, end = ends[edge[apart]].transpose(1, 0, 2)
    arms = corners[face[apart]] - start[:, None]
    turns = np.einsum("ijk,ik->ij", np.cross(arms, np.roll(arms, 1, axis=1)), end - start)
    heights = np.linalg.det(arms) * np.linalg.det(arms - (end - start)[:, None])
    pierces = ((turns > 0).all(axis=1) | (turns < 0).all(axis=1)) & (heights < 0)
    sunk = np.linalg.norm(pose - (0, jobs.HIPS_HEIGHT, 0), axis=1) < jobs.HIPS_RADIUS
    return int(pierces.sum() + sunk.sum())


def judge(job: Job, outcome: Outcome, exact: Outcome) -> Rung:
    """The strain is that which 99% of the edges stay within, in the worst pose."""
    poses, triangles = np.array(outcome.poses), np.array(job.triangles())
    rung = Rung(job.solver, outcome.version, job.substeps, outcome.ms_per_frame, None, None)
    if not np.isfinite(poses).all():
        return rung
    sides = np.stack([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()], axis=1)
    one, other = np.unique(np.sort(sides), axis=0).T
    start = np.array(job.points())
    rest = np.linalg.norm(start[one] - start[other], axis=1)
    strains = np.abs(np.linalg.norm(poses[:, one] - poses[:, other], axis=2) / rest - 1)
    rung.strain = float(np.percentile(strains, 99, axis=1).max())
    pose = min(HEM_FRAME, job.frames) // jobs.EVERY - 1
    miss = (poses[pose] - np.array(exact.poses[pose]))[-job.columns() :].mean(axis=0)
    rung.hem_miss = float(np.linalg.norm(miss))
    if job.is_skirt():
        rung.crossings = count_crossings(job, poses[-1], np.c_[one, other])
    return rung


def excess(rung: Rung, target: float) -> float:
    """1 or less where the run is good enough."""
    if rung.strain is None or rung.hem_miss is None:
        return math.inf
    return max(rung.strain / target, rung.hem_miss / MOST_HEM_MISS)


def print_rung(rung: Rung) -> None:
    quality = "   blew up"
    if rung.strain is not None and rung.hem_miss is not None:
        quality = f"{100 * rung.strain:10.2f} {rung.hem_miss:12.3f} {rung.crossings:10}"
    print(
        f"{rung.solver:16} {rung.substeps:8} {rung.ms_per_frame:10.2f} {quality}",
        flush=True,
    )


def climb(solver: str, exact: Outcome, args: argparse.Namespace) -> list[Rung]:
    deadline = time.monotonic() + args.seconds
    job = Job(
        solver, args.scene, args.size, args.frames, math.ceil(FIRST_SUBSTEPS[solver] * args.size)
    )
    rungs: list[Rung] = []
    while not rungs or excess(rungs[-1], args.target) > 1:
        try:
            outcome = run(args.tulle, job, deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            print(f"{solver:16} {job.substeps:8} out of time", flush=True)
            break
        rungs.append(judge(job, outcome, exact))
        print_rung(rungs[-1])
        job.substeps *= 2
    return rungs


def cost_at(target: float, rungs: list[Rung]) -> tuple[str, float]:
    """How it is bounded, and the ms a frame: between two rungs, on logarithmic axes."""
    ms, good = rungs[-1].ms_per_frame, excess(rungs[-1], target)
    if good > 1:
        return "more than", ms
    bad = excess(rungs[-2], target) if len(rungs) > 1 else math.inf
    if bad > UNSTABLE:
        return "at most", ms
    return "about", ms * (rungs[-2].ms_per_frame / ms) ** (math.log(good) / math.log(good / bad))


def print_costs(ladders: dict[str, list[Rung]], target: float) -> None:
    costs = {solver: cost_at(target, rungs) for solver, rungs in ladders.items() if rungs}
    own_bound, own = costs.get("tulle", ("", 0.0))
    print(f"\nAt a strain of {100 * target:g}%:")
    for solver, (bound, ms) in costs.items():
        ratio = (
            f", {ms / own:.3g} times tulle's" if own_bound == "about" and solver != "tulle" else ""
        )
        print(f"{solver:16} {bound} {ms:.3g} ms{ratio} ({ladders[solver][0].version})")
        for rung in ladders[solver]:
            if rung.strain is not None and rung.strain <= target and excess(rung, target) > 1:
                print(f"{'':16} by strain alone, at most {rung.ms_per_frame:.3g} ms")
                break


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvers", nargs="*", help=f"by default all: {', '.join(FIRST_SUBSTEPS)}")
    parser.add_argument("--tulle", default="tulle", help="the command")
    parser.add_argument("--scene", choices=("sheet", "skirt"), default="sheet")
    parser.add_argument("--size", type=int, default=64, help="vertices along the sheet's side")
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--target", type=float, default=0.02, help="the strain, as a fraction")
    parser.add_argument("--seconds", type=float, default=80, help="the most for each solver")
    parser.add_argument("--json", type=Path, help="also write every run here")
    args = parser.parse_args()
    args.solvers = args.solvers or list(FIRST_SUBSTEPS)
    if unknown := [name for name in args.solvers if name not in FIRST_SUBSTEPS]:
        parser.error(f"there is no solver {unknown[0]}; choose from {', '.join(FIRST_SUBSTEPS)}")
    if args.size < 3 or args.frames < jobs.EVERY or not args.target > 0:
        parser.error(f"--size must be 3 or more, --frames {jobs.EVERY} or more, --target above 0")
    if not shutil.which(args.tulle):
        parser.error(f"{args.tulle} was not found; name the command with --tulle")
    if "blender" in args.solvers and not shutil.which("blender"):
        parser.error("blender was not found; install it, or name the other solvers")
    if any("newton" in name for name in args.solvers) and not importlib.util.find_spec("newton"):
        parser.error("Newton was not found; pip install newton, or name the other solvers")
    return args


def main() -> None:
    args = read_arguments()
    exact = run(args.tulle, Job("tulle", args.scene, args.size, args.frames, 2 * args.size), 3600)
    print(
        f"{'solver':16} {'substeps':>8} {'ms':>10} {'strain %':>10} {'hem miss m':>12} {'crossings':>10}"
    )
    ladders = {solver: climb(solver, exact, args) for solver in args.solvers}
    print_costs(ladders, args.target)
    if args.json:
        runs = [asdict(rung) for rungs in ladders.values() for rung in rungs]
        report = {
            "format": 1,
            "scene": args.scene,
            "size": args.size,
            "frames": args.frames,
            "runs": runs,
        }
        args.json.write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    main()
