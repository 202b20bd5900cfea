"""Calls into the C library. cffi frees the GIL during each, so what they use is locked here."""

import dataclasses
import itertools
import operator
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

from . import _errors
from ._declarations import ffi as ffi  # noqa: PLC0414

StrPath: TypeAlias = str | os.PathLike[str]
Record = TypeVar("Record")

try:
    lib: Any = ffi.dlopen(os.fspath(Path(__file__).with_name("libtulle.so")))
except OSError as failure:
    raise ImportError(f"tulle's C library, or one that it needs, is missing: {failure}") from None

_EXCEPTIONS: dict[int, type[_errors.Error]] = {
    lib.TULLE_BAD_INPUT: _errors.BadInputError,
    lib.TULLE_STALE_HANDLE: _errors.StaleHandleError,
    lib.TULLE_NO_MEMORY: _errors.OutOfMemoryError,
    lib.TULLE_NO_DEVICE: _errors.DeviceError,
    lib.TULLE_DEVICE_FAILED: _errors.DeviceError,
    lib.TULLE_IO_FAILED: _errors.OutputError,
    lib.TULLE_NOT_FINITE: _errors.NotFiniteError,
    lib.TULLE_STOPPED: _errors.StoppedError,
}


def exception_of(status: int, error: Any) -> _errors.Error | None:
    if status == lib.TULLE_OK:
        return None
    return _EXCEPTIONS.get(status, _errors.Error)(text_of(error.message))


def call(function: Any, *arguments: Any) -> None:
    """Supplies the last argument, the error, and raises what it holds."""
    error = ffi.new("tulle_error *")
    if failure := exception_of(function(*arguments, error), error):
        raise failure


def create(kind: str, function: Any, *arguments: Any) -> Any:
    """For a call that makes a tulle_KIND, which then lasts as long as the result."""
    made = ffi.new(f"tulle_{kind} **")
    call(function, *arguments, made)
    destroy, process = getattr(lib, f"tulle_{kind}_destroy"), os.getpid()
    # A forked child lacks the driver's threads, and would wait on them for ever.
    return ffi.gc(made[0], lambda pointer: destroy(pointer) if os.getpid() == process else None)


def defaults(kind: str) -> Any:
    """A tulle_KIND as its defaults function makes it."""
    struct = ffi.new(f"tulle_{kind} *")
    getattr(lib, f"tulle_init_{kind}")(struct, ffi.sizeof(struct[0]))
    return struct


def sized(kind: str) -> Any:
    """A tulle_KIND for a call to fill."""
    return ffi.new(f"tulle_{kind} *", {"size": ffi.sizeof(f"tulle_{kind}")})


def rows(function: Any, *arguments: Any) -> Iterator[Any]:
    """What one of the _at functions lists."""
    return itertools.takewhile(bool, (function(*arguments, i) for i in itertools.count()))


def record_of(kind: type[Record], struct: Any) -> Record:
    """A dataclass from the struct's numbers and texts of the same names."""
    values = (getattr(struct, field.name) for field in dataclasses.fields(kind))  # type: ignore[arg-type]
    return kind(*(text_of(value) if isinstance(value, ffi.CData) else value for value in values))


def text_of(characters: Any) -> str:
    return str(ffi.string(characters).decode(errors="replace")) if characters else ""


def c_text(text: StrPath) -> Any:
    """A C string, which lasts as long as the result."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise _errors.BadInputError(f"{text!r:.200} holds a NUL character")
    return ffi.new("char[]", encoded)


def read_text(path: StrPath, *, as_json: bool = False) -> str:
    """A file as the library reads it. JSON is checked, and comes without comments."""
    text = ffi.new("char **")
    call(lib.tulle_text_read_json if as_json else lib.tulle_text_read, c_text(path), text)
    try:
        return str(ffi.string(text[0]).decode(errors="surrogateescape"))
    finally:
        lib.tulle_text_destroy(text[0])


def c_count(name: str, value: int) -> int:
    if not 0 <= operator.index(value) < 2**31:
        raise _errors.BadInputError(f"{name} must be from 0 to {2**31 - 1}, not {value}")
    return operator.index(value)


def c_choice(name: str, word: str, choices: dict[str, int]) -> int:
    if word not in choices:
        raise _errors.BadInputError(f"{name} must be one of {', '.join(choices)}, not {word!r}")
    return choices[word]


def version() -> str:
    return text_of(lib.tulle_version())


class Guard:
    """Lends a world or a scene to one thread at a time, until it is closed."""

    def __init__(self, pointer: Any, ensemble: "Closable | None" = None) -> None:
        """The members of an ensemble share its lock. Each keeps it, and so all the others, from
        being collected, which would take no lock."""
        self._pointer, self._ensemble = pointer, ensemble
        self.lock: threading.RLock = (
            ensemble._guard.lock if ensemble is not None else threading.RLock()
        )
        self._uses = 0
        self._process = os.getpid()

    def __enter__(self) -> Any:
        if os.getpid() != self._process:
            raise _errors.StaleHandleError("a world cannot be used across a fork")
        self.lock.acquire()
        if self._pointer is None:
            self.lock.release()
            raise _errors.StaleHandleError("the world has been closed")
        self._uses += 1
        return self._pointer

    def __exit__(self, *exception: object) -> None:
        self._uses -= 1
        self.lock.release()

    def close(self) -> None:
        with self.lock:
            if self._uses:
                raise _errors.BadInputError("a world cannot be closed from within its own step")
            pointer, self._pointer = self._pointer, None
            if pointer is not None:
                ffi.release(pointer)


class Closable:
    _guard: Guard

    def close(self) -> None:
        """Frees the device's memory now. A scene and its world close together."""
        self._guard.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
