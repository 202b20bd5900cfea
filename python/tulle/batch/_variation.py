"""The text of a scene with some of its keys replaced."""

import copy
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._errors import BadInputError
from .._native import StrPath, c_text, call, ffi, lib

_STRING = r'("(?:\\.|[^"\\])*")'
_COMMENT = re.compile(_STRING + r"|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[]}])")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return members


def _read(path: StrPath) -> Any:
    try:
        data = Path(path).read_bytes()
        text = data.decode(json.detect_encoding(data))
        for extra in (_COMMENT, _TRAILING_COMMA):
            text = extra.sub(lambda match: match[1] or " ", text)
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (OSError, ValueError, RecursionError) as failure:
        call(lib.tulle_scene_check, c_text(path), ffi.NULL)  # which names the line
        raise BadInputError(f"{path}: {failure}") from None


def _place_in(node: Any, key: str) -> tuple[str | int, str]:
    """The member or item that `key` begins with, and the rest of the key."""
    first, _, rest = key.partition(".")
    if isinstance(node, dict):
        return first, rest
    if not isinstance(node, list):
        raise LookupError(f"{json.dumps(node):.80} has no part {first!r}")  # noqa: TRY004
    names = {
        item["name"]: index
        for index, item in enumerate(node)
        if isinstance(item, dict) and isinstance(item.get("name"), str)
    }
    # A name may hold dots.
    if fitting := [name for name in names if f"{key}.".startswith(f"{name}.")]:
        name = max(fitting, key=len)
        return names[name], key[len(name) + 1 :]
    if first.isdecimal() and int(first) < len(node):
        return int(first), rest
    known = f"the names {', '.join(names)}" if names else f"{len(node)} items"
    raise LookupError(f"there is no {first!r} in a list with {known}")


def _put(node: Any, key: str, value: Any) -> None:
    place, rest = _place_in(node, key)
    if not rest:
        node[place] = copy.deepcopy(value)
        return
    if isinstance(place, str) and place not in node:
        if rest.isdecimal():
            raise LookupError(f"the scene must give {place} whole, for its other items")
        node[place] = {}
    if place == "material" and isinstance(node[place], str):
        node[place] = {"preset": node[place]}
    _put(node[place], rest, value)


def varied_text(path: StrPath, values: Mapping[str, Any]) -> str:
    """A whole is set before its parts, so a material's density outlasts a choice of material."""
    scene = _read(path)
    for key in sorted(values):
        try:
            _put(scene, key, values[key])
        except LookupError as failure:
            raise BadInputError(f"{path}: cannot set {key}: {failure}") from None
    return json.dumps(scene)
