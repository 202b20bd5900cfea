"""A body at rest, with the topology that cuts have left it."""

from typing import Any, Self

from ._native import StrPath, c_text, call, create, ffi, lib


class Snapshot:
    """It is immutable and belongs to no world. `Object.snapshot` makes one."""

    def __init__(self, pointer: Any) -> None:
        self._pointer = pointer

    @classmethod
    def read(cls, path: StrPath) -> Self:
        return cls(create("snapshot", lib.tulle_snapshot_read, c_text(path)))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        view = ffi.from_buffer(data)
        return cls(create("snapshot", lib.tulle_snapshot_from_bytes, view, len(view)))

    def write(self, path: StrPath) -> None:
        call(lib.tulle_snapshot_write, self._pointer, c_text(path))

    def __bytes__(self) -> bytes:
        size = ffi.new("size_t *")
        return bytes(ffi.buffer(lib.tulle_snapshot_bytes(self._pointer, size), size[0]))

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot.from_bytes, (bytes(self),)
