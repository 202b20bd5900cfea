"""The table of verdicts: in the batch's folder, and as it is printed."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from .._errors import BadInputError
from . import _results
from ._results import FIGURES, Result

TABLE_NAME = "verdicts.csv"
_COLUMNS = (*FIGURES, "scene", "reason", "notices")

# Cells by their column's name, and whether that is a varied key, which may be "frames" too.
Row: TypeAlias = dict[tuple[str, bool], Any]


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return repr(value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _row(result: Result) -> Row:
    job = result.job
    cells = {name: getattr(result, name) for name in ("verdict", *FIGURES, "reason")}
    cells |= {"name": job.name, "scene": job.scene, "notices": " | ".join(result.notices)}
    return {(name, False): value for name, value in cells.items()} | {
        (key, True): value for key, value in job.values.items()
    }


def _lines(rows: Sequence[Row], last_columns: Sequence[str]) -> list[list[Any]]:
    columns = [("name", False), ("verdict", False)]
    columns += dict.fromkeys(column for row in rows for column in row if column[1])
    columns += [(name, False) for name in last_columns]
    return [[name for name, _ in columns], *([*map(row.get, columns)] for row in rows)]


def _inert(value: Any) -> str:
    """A spreadsheet takes such text for a formula."""
    is_formula = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
    return f"'{value}" if is_formula else _cell(value)


def _inert_row(result: Result) -> Row:
    return {column: _inert(value) for column, value in _row(result).items()}


def read_table(top: Path, overwrite: bool) -> dict[str, Row]:
    """An earlier batch's rows by name. It refuses any other file of the table's name."""
    path = top / TABLE_NAME
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            header, *lines = [*filter(None, csv.reader(file))] or [["name", "verdict", *_COLUMNS]]
        end = len(header) - 1 - header[::-1].index(FIGURES[0])
        if header[:2] == ["name", "verdict"] and set(header[end:]) | {"notices"} == set(_COLUMNS):
            columns = [(name, 2 <= i < end) for i, name in enumerate(header)]
            return {line[0]: dict(zip(columns, line)) for line in lines}
    except FileNotFoundError:
        return {}
    except (ValueError, csv.Error):
        pass
    if overwrite:
        return {}
    raise BadInputError(
        f"{path} is not a table as a batch writes it; move it, choose another folder, or give "
        "--overwrite"
    )


def _earlier_rows(top: Path, old: Mapping[str, Row], own: Mapping[str, Row]) -> dict[str, Row]:
    """The rows of other scenes, as their folders are now. A killed batch left records alone."""
    recorded = sorted(path.parent.name for path in top.glob(f"*/{_results.RECORD_NAME}"))
    rows = {}
    for name in dict.fromkeys([*old, *recorded]):
        verdict = old.get(name, {}).get(("verdict", False))
        if name in own:
            continue
        if verdict in ("error", "crashed", "timeout"):
            rows[name] = old[name]
        elif result := _results.recorded(top / name):
            rows[name] = _inert_row(result)
        elif verdict in ("passed", "failed"):
            lost = {("verdict", False): "unfinished", ("reason", False): "its record is gone"}
            rows[name] = old[name] | lost
        elif name in old:
            rows[name] = old[name]
    return rows


def _with_owner(top: Path, row: Row) -> list[Row]:
    """A scene that was refused a namesake's folder does not take that one's row."""
    is_error = row.get(("verdict", False)) == "error"
    owner = _results.recorded(top / row["name", False]) if is_error else None
    if owner and _inert(owner.job.scene) != row.get(("scene", False)):
        return [_inert_row(owner), row]
    return [row]


def write_table(top: Path, results: Sequence[Result], old: Mapping[str, Row]) -> None:
    """Other scenes' rows keep their places, and the results fill the rest in their order."""
    own = {result.job.name: _inert_row(result) for result in results}
    others, pending = _earlier_rows(top, old, own), iter(own.values())
    names = dict.fromkeys([*old, *others, *own])
    rows = [others.get(name) or next(pending) for name in names]
    header, *lines = _lines([each for row in rows for each in _with_owner(top, row)], _COLUMNS)
    text = io.StringIO()
    csv.writer(text).writerows([map(_inert, header), *lines])
    _results.write_whole(top / TABLE_NAME, text.getvalue())


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def summary(tally: Mapping[Any, int]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in tally.items())


def format_table(results: Sequence[Result]) -> str:
    columns = ["frames", "crossings", "strain", "slip", "reason"]
    columns += ["notices"] * any(result.notices for result in results)
    rows = [
        [printable(f"{value:.3g}" if isinstance(value, float) else _cell(value)) for value in line]
        for line in _lines([*map(_row, results)], columns)
    ]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
