"""How each scene ended: the record in its folder, and the table of all."""

import csv
import dataclasses
import functools
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import xxhash

from .._errors import BadInputError, Error
from ._jobs import Job
from ._variation import varied_text

RECORD_NAME = "job.json"
TABLE_NAME = "verdicts.csv"
_RECORD_VERSION = 1
_FIGURES = ("frames", "crossings", "strain", "slip", "solve_ms_per_frame", "resumed_from", "device")


@dataclass(frozen=True)
class Result:
    """The verdict is "passed" or "failed" for a scene that ran to its end, by its limits.

    Otherwise it is "error", "crashed" where it took its worker down each time, or "unfinished".
    """

    job: Job
    verdict: Literal["passed", "failed", "error", "crashed", "unfinished"]
    reason: str = ""
    binding: bool = True  # false where it was only held against the default limits
    skipped: bool = False  # an earlier batch had finished it
    frames: int | None = None
    crossings: int | None = None
    strain: float | None = None
    slip: float | None = None  # m
    solve_ms_per_frame: float | None = None
    resumed_from: int | None = None
    device: str | None = None

    @property
    def ok(self) -> bool:
        """Whether `tulle run` would have exited with 0."""
        return self.verdict == "passed" or not self.binding


def write_whole(path: Path, text: str) -> None:
    draft = path.with_name(path.name + ".part")
    draft.write_text(text, "utf-8", "replace", newline="")
    draft.replace(path)


def _request(job: Job, options: dict[str, Any]) -> dict[str, Any]:
    output = {key: value for key, value in options.items() if key != "checkpoint_every"}
    return {"tulle": _RECORD_VERSION, "scene": job.scene, "values": job.values, "output": output}


def record(folder: Path, options: dict[str, Any], report: dict[str, Any], result: Result) -> None:
    """Marks the scene as finished."""
    outcome = dataclasses.asdict(result)
    del outcome["job"], outcome["skipped"]
    stored = _request(result.job, options) | {"inputs": report["inputs"], "result": outcome}
    write_whole(folder / RECORD_NAME, json.dumps(stored, indent=2) + "\n")


def check_owner(job: Job, folder: Path) -> None:
    """A scene's new result takes the place of its old one, but not of a namesake's."""
    try:
        owner = json.loads((folder / RECORD_NAME).read_bytes())["scene"]
        is_other = not Path(owner).samefile(job.scene)
    except (OSError, ValueError, LookupError, TypeError):
        return
    if is_other:
        raise BadInputError(f"{folder} holds the result of {owner}; move it, or use another folder")


def result_of(job: Job, report: dict[str, Any], binding: bool) -> Result:
    verdict = report["verdict"]
    figures = {name: (report | verdict).get(name) for name in _FIGURES}
    figures["resumed_from"] = figures["resumed_from"] or None
    word: Literal["passed", "failed"] = "passed" if verdict["passed"] else "failed"
    return Result(job, word, verdict["reason"] or "", binding, **figures)


def _hash_file(path: str) -> str:
    digest = xxhash.xxh128()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _is_current(job: Job, inputs: list[dict[str, str]], hash_file: Callable[[str], str]) -> bool:
    """The first input is the scene as it was run."""
    if job.values:
        scene = xxhash.xxh128_hexdigest(varied_text(job.scene, job.values).encode())
    else:
        scene = hash_file(str(job.scene))
    return scene == inputs[0]["xxh128"] and all(
        hash_file(each["path"]) == each["xxh128"] for each in inputs[1:]
    )


def finished(jobs: Iterable[Job], top: Path, options: dict[str, Any]) -> dict[str, Result]:
    """By name, the jobs that have run with these options and with their files as they are now."""
    hash_file = functools.cache(_hash_file)
    results = {}
    for job in jobs:
        try:
            stored = json.loads((top / job.name / RECORD_NAME).read_bytes())
            is_asked = all(stored[key] == value for key, value in _request(job, options).items())
            is_there = (top / job.name / "report.json").exists()
            if is_asked and is_there and _is_current(job, stored["inputs"], hash_file):
                results[job.name] = Result(job, skipped=True, **stored["result"])
        except (Error, OSError, ValueError, LookupError, TypeError):
            continue  # so it runs again, and any fault is reported then
    return results


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return repr(value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _rows(results: Sequence[Result], columns: Sequence[str]) -> list[list[Any]]:
    keys = list(dict.fromkeys(key for result in results for key in result.job.values))
    return [["name", "verdict", *keys, *columns]] + [
        [result.job.name, result.verdict, *map(result.job.values.get, keys)]
        + [getattr(result.job if column == "scene" else result, column) for column in columns]
        for result in results
    ]


def write_table(top: Path, results: Sequence[Result]) -> None:
    def inert(value: Any) -> str:
        """A spreadsheet takes such text for a formula."""
        is_formula = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
        return f"'{value}" if is_formula else _cell(value)

    text = io.StringIO()
    rows = _rows(results, [*_FIGURES, "scene", "reason"])
    csv.writer(text).writerows(map(inert, row) for row in rows)
    write_whole(top / TABLE_NAME, text.getvalue())


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def summary(tally: Mapping[Any, int]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in tally.items())


def format_table(results: Sequence[Result]) -> str:
    rows = [
        [printable(f"{value:.3g}" if isinstance(value, float) else _cell(value)) for value in row]
        for row in _rows(results, ["frames", "crossings", "strain", "slip", "reason"])
    ]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
