"""The command tulle-batch."""

import argparse
import collections
import json
import logging
import os
import re
import signal
import sys
from pathlib import Path
from typing import Any

from .. import _output
from .._errors import BadInputError, Error
from .._native import read_text, version
from . import _table
from ._dispatch import USUAL_STALL_LIMIT, run
from ._jobs import Job, LogUniform, Uniform, grid, sample

_EPILOG = """\
A KEY is a path in the scene, with objects by name: wind, objects.dress.material.bend.
VALUES are words or JSON, with commas between. With --draws they may be a range,
LOW..HIGH or log:LOW..HIGH.

examples:
  tulle-batch shots/*.json -o out
  tulle-batch dress.json -o out --vary objects.dress.material=silk,denim \\
      --vary 'wind=[0,0,0],[3,0,0]'
  tulle-batch dress.json -o out --draws 1000 --seed 7 \\
      --vary objects.dress.material.bend=log:1e-6..1e-4 --scheduler tcp://HOST:8786

Run it again to go on: finished scenes are skipped, and the others resume.
Exit status: 0 done; 1 a scene did not finish, or fails its own limits; 2 bad usage.
"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "tulle-batch",
        usage="%(prog)s [SCENE.json...] -o DIR [OPTION...]",
        description="Runs many scenes, each into DIR/NAME, and writes DIR/verdicts.csv.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"tulle-batch {version()}")
    add = parser.add_argument_group("scenes").add_argument
    add("scenes", nargs="*", metavar="SCENE.json", help="the scenes to run")
    add("--list", metavar="FILE", help="more of them, one a line, relative to this file")
    add("--vary", action="append", default=[], metavar="KEY=VALUES", help="run each combination")
    add("--draws", type=int, metavar="N", help="run a random sample of N instead")
    add("--seed", type=int, metavar="N", help="of that sample (default 0)")
    add = parser.add_argument_group("workers").add_argument
    add("--workers", type=int, metavar="N", help="local ones (default: one a GPU, or one a core)")
    add("--together", type=int, metavar="N", help="scenes a worker (default: 32 on a GPU, or 1)")
    add("--scheduler", metavar="ADDRESS", help="use this Dask cluster instead")
    add("--device", metavar="D[,D...]", help="that a machine's workers take in turn")
    add("--allow-plugins", action="store_true", help="load the plug-ins that the scenes name")
    add("--time-limit", type=float, default=0, metavar="S", help="seconds a scene (default: none)")
    add(
        "--stall-limit",
        type=float,
        default=USUAL_STALL_LIMIT,
        metavar="S",
        help="seconds without a finished frame (default %(default)s; 0 for none)",
    )
    add = parser.add_argument_group("output, as in `tulle run`").add_argument
    add("-o", "--output", required=True, metavar="DIR", help="the batch's folder")
    add("--frames", type=int, metavar="N", help="in place of each scene's count")
    add("--every", type=int, metavar="K", help="write frame 0, each Kth and the last (default 1)")
    add("--format", metavar="F[,F...]", help=f"of {', '.join(_output.formats())} (default obj)")
    add("--samples", type=int, metavar="N", help="a frame, for motion blur (default 1)")
    add("--velocities", action="store_true", help="also write velocities")
    add("--fit", action="store_true", help="also write strain, stress and pressure")
    add("--measure", action="store_true", help="report each frame's crossings and strain")
    add("--checkpoint-every", type=int, metavar="K", help="frames (default 25; 0 for never)")
    add("--overwrite", action="store_true", help="also replace files that a scene did not write")
    return parser


def _range_of(text: str) -> Uniform | None:
    if not (parts := re.fullmatch(r"(log:)?([-+.\deE]+?)\.\.([-+.\deE]+)", text)):
        return None
    try:
        ends = float(parts[2]), float(parts[3])
    except ValueError:
        return None
    return LogUniform(*ends) if parts[1] else Uniform(*ends)


def _word_or_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        if not text or text[0] in '[{"':
            raise BadInputError(f"{text!r} is no word, and no whole JSON value") from None
        return float(text) if re.fullmatch(r"[-+]?(\d+\.?|\d*\.\d+)([eE][-+]?\d+)?", text) else text


def _variations(words: list[str]) -> dict[str, Any]:
    variations: dict[str, Any] = {}
    for word in words:
        key, _, text = word.partition("=")
        if not key or not text or key in variations:
            raise BadInputError(f"--vary needs KEY=VALUES, once for each key, not {word!r}")
        try:
            variations[key] = json.loads(f"[{text}]")
        except ValueError:
            variations[key] = _range_of(text) or [_word_or_json(w.strip()) for w in text.split(",")]
    return variations


def _listed(path: str) -> list[Path]:
    try:
        lines = read_text(path).splitlines()
    except BadInputError as failure:
        raise BadInputError(f"cannot read the list {failure}") from None
    return [Path(path).parent / line.strip().replace("\\", "/") for line in lines if line.strip()]


def _jobs(arguments: argparse.Namespace) -> list[Job]:
    paths = arguments.scenes + (_listed(arguments.list) if arguments.list else [])
    if not paths:
        raise BadInputError("there are no scenes; name some, or give --list FILE")
    variations = _variations(arguments.vary)
    if arguments.draws is None:
        if arguments.seed is not None:
            raise BadInputError("--seed needs --draws N")
        return grid(paths, variations)
    if not variations:
        raise BadInputError("--draws needs something to --vary")
    return sample(paths, variations, arguments.draws, arguments.seed or 0)


def _run(arguments: argparse.Namespace) -> int:
    words = [] if arguments.device is None else arguments.device.split(",")
    given = {name: getattr(arguments, name) for name in _output.OutputOptions.__annotations__}
    results = run(
        _jobs(arguments),
        arguments.output,
        workers=arguments.workers,
        together=arguments.together,
        devices=[int(word) if word.isdecimal() else word for word in words],
        scheduler=arguments.scheduler,
        allow_plugins=arguments.allow_plugins,
        time_limit=arguments.time_limit,
        stall_limit=arguments.stall_limit,
        **{name: value for name, value in given.items() if value is not None},
    )
    print(_table.format_table(results))
    summary = _table.summary(collections.Counter(result.verdict for result in results))
    if skipped := sum(result.skipped for result in results):
        summary += f" ({skipped} from an earlier batch)"
    print(f"{summary}. The table is in {os.path.join(arguments.output, _table.TABLE_NAME)}")
    return 0 if all(result.ok for result in results) else 1


def main() -> int:
    arguments = _parser().parse_intermixed_args()
    logging.disable(logging.ERROR)  # Dask's tracebacks would bury the batch's own message
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        print("tulle-batch: interrupted; the same command goes on from here", file=sys.stderr)
        return 130
    except (Error, OSError) as failure:
        print(f"tulle-batch: {_table.printable(str(failure))}", file=sys.stderr)
        return 2 if isinstance(failure, BadInputError) else 1
