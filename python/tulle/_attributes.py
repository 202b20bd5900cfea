"""Named settings of a world or an object."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, as_array, floats, pointer
from ._errors import BadInputError
from ._native import Guard, c_choice, c_count, c_text, call, lib, rows, text_of

Kind: TypeAlias = Literal["cloth", "softbody", "collider"]

OWNERS = {
    "world": lib.TULLE_ON_WORLD,
    "cloth": lib.TULLE_ON_CLOTH,
    "softbody": lib.TULLE_ON_SOFTBODY,
    "collider": lib.TULLE_ON_COLLIDER,
}
_DOMAINS = (None, "vertex", "triangle", "tet", "stop")


@dataclass(frozen=True)
class Attribute:
    name: str
    unit: str
    description: str
    default: Any
    minimum: float
    maximum: float
    words: tuple[str, ...]  # that stand for 0, 1, 2 and so on
    per: str | None  # what a list runs over: "vertex", "triangle", "tet" or "stop"


def _words_of(row: Any) -> list[str]:
    return text_of(row.words).split("|") if row.words else []


def _value_of(row: Any, numbers: Sequence[float]) -> Any:
    if row.components > 1:
        return tuple(numbers[: row.components])
    number, words = numbers[0], _words_of(row)
    if number in range(len(words)):
        return words[int(number)]
    if row.type == lib.TULLE_VALUE_SWITCH:
        return bool(number)
    return number if row.type == lib.TULLE_VALUE_NUMBER else int(number)


def _numbers_of(row: Any, value: ArrayLike) -> Floats:
    name, words = text_of(row.name), _words_of(row)
    if isinstance(value, str) and words:
        value = c_choice(name, value, {word: index for index, word in enumerate(words)})
    array = as_array(name, value)
    if array.ndim == 0 and row.components < 3:
        return np.full(row.components, array, np.float64)
    if row.components == 1:
        return floats(name, array, None)
    if array.ndim <= 1:
        return floats(name, array, row.components)
    return floats(name, array, None, row.components)


def attributes(owner: Kind | Literal["world"]) -> dict[str, Attribute]:
    """The settings that the world, or an object of some kind, has."""
    bit = c_choice("owner", owner, OWNERS)
    return {
        text_of(row.name): Attribute(
            text_of(row.name),
            text_of(row.unit),
            text_of(row.description),
            _value_of(row, list(row.initial)),
            row.minimum,
            row.maximum,
            tuple(_words_of(row)),
            _DOMAINS[row.domain],
        )
        for row in rows(lib.tulle_attribute_at)
        if row.owners & bit
    }


def fabrics() -> list[str]:
    """The names of the fabric presets."""
    return [text_of(name) for name in rows(lib.tulle_fabric_preset_at)]


class Settings(ABC):
    """What a world and its objects have in common: attributes, named as in a scene."""

    @abstractmethod
    def _owner(self) -> tuple[Guard, Any, tuple[int, int], str]:
        """The guard, the C world, the handle, and a key of OWNERS."""

    def _row(self, name: str) -> Any:
        _, world, handle, kind = self._owner()
        if row := lib.tulle_attribute_find(c_text(name), OWNERS[kind]):
            return row
        for row in rows(lib.tulle_plugin_attribute_at, world, handle):
            if text_of(row.name) == name:
                return row
        # The library words the refusal, with the nearest name.
        call(lib.tulle_get, world, handle, c_text(name), 0, pointer(np.zeros(3)))
        raise BadInputError(f"there is no attribute {name!r}")

    def set(self, name: str, value: ArrayLike) -> None:
        """A constant or a word, or an array with a row for each vertex, triangle or tet."""
        guard, world, handle, _ = self._owner()
        with guard:
            numbers = _numbers_of(self._row(name), value)
            call(lib.tulle_set, world, handle, c_text(name), pointer(numbers), numbers.size)

    def set_keys(self, name: str, times: ArrayLike, values: Sequence[ArrayLike] | Floats) -> None:
        """A value, as `set` takes, at each of the rising times. Numbers are interpolated."""
        guard, world, handle, _ = self._owner()
        instants = floats("times", times, None)
        with guard:
            row = self._row(name)
            keys = [_numbers_of(row, value).ravel() for value in values]
            numbers = floats(f"the keys of {name}", keys, len(instants), None)
            arguments = pointer(instants), len(instants), pointer(numbers), numbers.shape[1]
            call(lib.tulle_set_keys, world, handle, c_text(name), *arguments)

    def get(self, name: str, element: int = 0) -> Any:
        """The value now, for one element if it is a list: a number, bool, word or tuple."""
        guard, world, handle, _ = self._owner()
        numbers, index = np.zeros(3), c_count("element", element)
        with guard:
            call(lib.tulle_get, world, handle, c_text(name), index, pointer(numbers))
            return _value_of(self._row(name), numbers.tolist())
