"""The text of a scene with some of its keys replaced."""

import copy
import json
from collections.abc import Mapping
from typing import Any

from .._errors import BadInputError
from .._native import StrPath, read_text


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
    scene = json.loads(read_text(path, as_json=True))
    for key in sorted(values):
        try:
            _put(scene, key, values[key])
        except LookupError as failure:
            raise BadInputError(f"{path}: cannot set {key}: {failure}") from None
    return json.dumps(scene)
