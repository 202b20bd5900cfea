"""NumPy arrays on their way to C and back. C trusts their lengths, so shapes are checked here."""

import functools
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import BadInputError
from ._native import ffi

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.uint32]

_C_NAMES = {"float64": "double", "uint32": "uint32_t", "int32": "int32_t", "bool": "bool"}
_NUMPY_NAMES = {"double": "f8", "uint8_t": "u1", "uint32_t": "u4", "int32_t": "i4", "_Bool": "?"}


def as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError as failure:
        raise BadInputError(f"{name} is no regular array: {failure}") from None
    if array.dtype.kind not in "biuf":
        raise BadInputError(f"{name} must be real numbers, not {values!r:.80}")
    return array


def _shaped(name: str, values: ArrayLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
    """None stands for any length."""
    array = as_array(name, values)
    if array.ndim != len(shape) or any(n not in (None, m) for n, m in zip(shape, array.shape)):
        wanted = str(shape).replace("None", "n")
        raise BadInputError(f"{name} must have the shape {wanted}, not {array.shape}")
    return array


# Both make a copy, which no other thread can change between C's checking and its use.
def floats(name: str, values: ArrayLike, *shape: int | None) -> Floats:
    return np.array(_shaped(name, values, shape), np.float64, order="C")


def integers(
    name: str, values: ArrayLike, *shape: int | None, dtype: type[np.integer[Any]] = np.uint32
) -> NDArray[Any]:
    array = _shaped(name, values, shape)
    if array.size and array.dtype.kind not in "iu":
        hint = "; np.flatnonzero turns a mask into indices" if array.dtype.kind == "b" else ""
        raise BadInputError(f"{name} must be integers, not {array.dtype}{hint}")
    made = np.array(array, dtype, order="C")
    if (wrong := array[made != array]).size:
        raise BadInputError(f"{name} holds {wrong[0]}, which is out of range")
    return made


def vector(name: str, values: ArrayLike) -> list[float]:
    return list(floats(name, values, 3))


def pointer(array: NDArray[Any]) -> Any:
    """The result keeps the array alive. A struct's field that it is stored in does not."""
    return ffi.from_buffer(f"{_C_NAMES[array.dtype.name]}[]", array)


@functools.cache
def dtype_of(ctype: Any) -> np.dtype[Any]:
    """The layout of a C type."""
    if ctype.kind == "array":
        return np.dtype((dtype_of(ctype.item), (ctype.length,)))
    if ctype.kind == "struct":
        return np.dtype(
            {
                "names": [name for name, _ in ctype.fields],
                "formats": [dtype_of(field.type) for _, field in ctype.fields],
                "offsets": [field.offset for _, field in ctype.fields],
                "itemsize": ffi.sizeof(ctype),
            }
        )
    return np.dtype(_NUMPY_NAMES.get(ctype.cname, f"u{ffi.sizeof(ctype)}"))


def structs(kind: str, count: int) -> tuple[NDArray[Any], Any]:
    """Zeroed tulle_KINDs, as NumPy and as C see them."""
    array = np.zeros(count, dtype_of(ffi.typeof(f"tulle_{kind}")))
    return array, ffi.from_buffer(f"tulle_{kind}[]", array)


def copy_of(items: Any, *shape: int) -> NDArray[Any]:
    """From memory that the library owns."""
    dtype = dtype_of(ffi.typeof(items).item)
    size = math.prod(shape) * dtype.itemsize
    return np.frombuffer(ffi.buffer(items, size) if size else b"", dtype).reshape(shape).copy()
