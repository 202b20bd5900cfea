"""Runs tulle against closed forms, and writes the manual's page on accuracy with its plots."""

import argparse
import math
import shutil
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chart
from cases import CASES, Case, Runner

INTRODUCTION = """# Accuracy

tulle against closed forms, with the solver's default settings. Scenes that measure a state of rest set
`damping`, only to reach it sooner. Nothing is in contact here.

The columns "By projection" repeat each scene with `"solver": {{"method": "projection"}}`. They show
how much softer materials are [where "auto" takes projection](../guide/method.md#what-auto-does).

This command writes the page and its plots:

    .venv/bin/python -B bench/accuracy/page.py --tulle build/release/tulle

Device: {device}. With the default settings {implicit} of {frames} frames took implicit steps,
and {missed} missed the solver's tolerance.
"""


@dataclass(frozen=True)
class Result:
    """Each series' label has a value for each count of cells."""

    case: Case
    by_default: dict[str, list[float]]
    by_projection: dict[str, list[float]]

    def error(self, value: float) -> float:
        return 100 * (value / self.case.exact - 1)

    def error_text(self, value: float) -> str:
        return f"{round(self.error(value), 1) + 0:+.1f}%" if math.isfinite(value) else "no result"


def measure(case: Case, runner: Runner) -> dict[str, list[float]]:
    return {each.label: [each.measure(runner, n) for n in case.cells] for each in case.series}


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def summary(results: list[Result]) -> Iterator[str]:
    yield row("Scene, on its finest mesh", "Closed form", "Error", "By projection")
    yield "|---|---|---|---|"
    for result in results:
        case = result.case
        for label, values in result.by_default.items():
            yield row(
                ", ".join(filter(None, (case.title, label))),
                f"{case.quantity} of {case.exact:.4g} {case.unit}",
                result.error_text(values[-1]),
                result.error_text(result.by_projection[label][-1]),
            )


def section(result: Result) -> Iterator[str]:
    case = result.case
    yield f"\n## {case.title}\n\n{textwrap.fill(case.text, 110)}\n"
    yield f"![The error against the mesh's size](../pictures/accuracy-{case.name}.svg)\n"
    yield row(case.cells_label, f"{case.quantity}, {case.unit}", "Error", "By projection")
    yield "|---|---|---|---|"
    for label, values in result.by_default.items():
        for count, value, other in zip(
            case.cells, values, result.by_projection[label], strict=True
        ):
            name = ", ".join(filter(None, (str(count), label)))
            yield row(name, f"{value:#.4g}", result.error_text(value), result.error_text(other))


def plot(result: Result) -> str:
    case = result.case
    errors = {label: list(map(result.error, values)) for label, values in result.by_default.items()}
    return chart.draw(f"Error of the {case.quantity.lower()}", case.cells_label, case.cells, errors)


def page(results: list[Result], default: Runner) -> str:
    def total(key: str) -> int:
        return sum(int(report[key]) for report in default.reports)

    introduction = INTRODUCTION.format(
        device=default.reports[0]["device"],
        implicit=total("implicit_frames"),
        frames=total("frames"),
        missed=total("frames_over_tolerance") or "none",
    )
    sections = (line for result in results for line in section(result))
    return "\n".join([introduction, *summary(results), *sections]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tulle", default="tulle", help="the command to run")
    parser.add_argument("--device", default="auto", help="as for `tulle run`")
    parser.add_argument("--docs", type=Path, default=Path(__file__).resolve().parents[2] / "docs")
    args = parser.parse_args()
    if not shutil.which(args.tulle):
        parser.error(f"there is no command {args.tulle}; name it with --tulle")
    default = Runner(args.tulle, args.device, {})
    projection = Runner(args.tulle, args.device, {"method": "projection"})
    results = [Result(case, measure(case, default), measure(case, projection)) for case in CASES]
    files = {f"pictures/accuracy-{result.case.name}.svg": plot(result) for result in results}
    files["reference/accuracy.md"] = page(results, default)
    for name, content in files.items():
        (args.docs / name).parent.mkdir(parents=True, exist_ok=True)
        (args.docs / name).write_text(content, encoding="utf-8")
    print("\n".join(summary(results)))


if __name__ == "__main__":
    main()
