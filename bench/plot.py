"""Plots results of `tulle bench -o`: cost against size, and cost against stretch.

Results at the scenes' own substeps go on the left, and those at fixed --substeps on the right.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure  # type: ignore[import-not-found, unused-ignore]

Scene = dict[str, Any]
Curves = dict[str, list[tuple[float, Scene]]]


def read_scenes(path: Path) -> list[Scene]:
    try:
        results = json.loads(path.read_text(encoding="utf-8"))
        parts = results.get("benchmarks", [results])  # a GPU machine's report holds several
        return [scene for part in parts for scene in part["scenes"]]
    except (OSError, ValueError) as fault:
        raise SystemExit(f"{path}: {fault}") from fault
    except (AttributeError, KeyError, TypeError) as fault:
        raise SystemExit(f"{path} is not from `tulle bench -o`") from fault


def gather(paths: list[Path]) -> tuple[Curves, Curves]:
    by_size: Curves = defaultdict(list)
    by_stretch: Curves = defaultdict(list)
    for path in paths:
        source = f" ({path.stem})" if len(paths) > 1 else ""
        for scene in read_scenes(path):
            if scene.get("fixed_substeps"):
                name = f"{scene['name']}, {scene['vertices']:,} vertices{source}"
                by_stretch[name].append((100 * scene["strain"], scene))
            else:
                by_size[scene["name"] + source].append((scene["vertices"], scene))
    return by_size, by_stretch


def draw(axes: Any, curves: Curves, title: str, quantity: str) -> None:
    """The bars run from the fastest run to the slowest."""
    for name, points in curves.items():
        points.sort(key=lambda point: point[0])
        ms, least, most = (
            [scene.get(key, scene["ms_per_frame"]) for _, scene in points]
            for key in ("ms_per_frame", "least_ms", "most_ms")
        )
        places = [place for place, _ in points]
        (line,) = axes.plot(places, ms, marker="o", label=name.replace("$", r"\$"))
        axes.vlines(places, least, most, color=line.get_color())
    axes.set(title=title, xlabel=quantity, ylabel="ms a frame", xscale="log", yscale="log")
    axes.grid(which="both", alpha=0.25)
    axes.legend(fontsize="small")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .png, .svg or .pdf")
    args = parser.parse_args()
    by_size, by_stretch = gather(args.results)
    panels = [
        (by_size, "Cost against size", "vertices"),
        (
            by_stretch,
            "Cost against stretch",
            "strain that 99% of elements stay within, %",
        ),
    ]
    panels = [panel for panel in panels if panel[0]]
    if not panels:
        raise SystemExit("the results hold no scene")
    figure = Figure(figsize=(6 * len(panels), 4.5), layout="constrained")
    for place, panel in enumerate(panels, 1):
        draw(figure.add_subplot(1, len(panels), place), *panel)
    try:
        figure.savefig(args.output, dpi=120)
    except (OSError, ValueError) as fault:
        raise SystemExit(f"cannot write {args.output}: {fault}") from fault


if __name__ == "__main__":
    main()
