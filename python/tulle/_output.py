"""The files that a run of a scene writes."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

from ._errors import BadInputError, Error
from ._native import StrPath, c_choice, c_count, c_text, call, defaults, ffi, lib, rows, text_of


class OutputOptions(TypedDict, total=False):
    """As the flags of `tulle run`, and with the same defaults."""

    frames: int
    every: int
    format: str | Sequence[str]
    samples: int
    velocities: bool
    fit: bool
    measure: bool
    checkpoint_every: int
    overwrite: bool


_RANGES = {
    "frames": (0, lib.TULLE_MAX_FRAMES),
    "every": (1, 2**31 - 1),
    "samples": (1, lib.TULLE_MAX_SAMPLES),
    "checkpoint_every": (0, 2**31 - 1),
}


def formats() -> dict[str, int]:
    return {text_of(name): i for i, name in enumerate(rows(lib.tulle_output_format_at))}


def checked(options: OutputOptions) -> dict[str, Any]:
    """The options with their defaults, so that equal requests compare equal."""
    if unknown := sorted(options.keys() - OutputOptions.__optional_keys__):
        known = ", ".join(OutputOptions.__annotations__)
        raise TypeError(f"there is no output option {unknown[0]!r}; there are {known}")
    full: dict[str, Any] = {"every": 1, "samples": 1, "checkpoint_every": 0, **options}
    for name in full.keys() & _RANGES.keys():
        least, most = _RANGES[name]
        if not least <= full[name] <= most:
            raise BadInputError(f"{name} must be from {least} to {most}, not {full[name]}")
        full[name] = c_count(name, full[name])
    for name in ("velocities", "fit", "measure", "overwrite"):
        full[name] = bool(full.get(name))
    names = full.get("format", "obj")
    names = [name.lower() for name in (names.split(",") if isinstance(names, str) else names)]
    for name in names or [""]:
        c_choice("format", name, formats())
    return full | {"format": ",".join(names)}


def open_output(scene: Any, folder: StrPath, options: dict[str, Any], resume: bool) -> Any:
    """`options` have been checked, and hold the frames."""
    definition, output = defaults("output_def"), ffi.new("tulle_output **")
    texts = {"folder": c_text(folder), "format": c_text(options["format"])}
    for name, value in (options | texts | {"resume": bool(resume)}).items():
        setattr(definition, "last_frame" if name == "frames" else name, value)
    call(lib.tulle_output_open, scene, definition, output)
    return output[0]


@contextlib.contextmanager
def closing(output: Any) -> Iterator[None]:
    """Completes the files. Where Python and not the solver stops the run, it can be resumed."""
    try:
        yield
    except BaseException as failure:
        try:
            if not isinstance(failure, Error):
                call(lib.tulle_output_write, output)
                call(lib.tulle_output_checkpoint, output)
        except Error as refusal:
            failure.add_note(f"No checkpoint was written: {refusal}")
        finally:
            cause = str(failure) or type(failure).__name__
            lib.tulle_output_close(output, cause.encode(errors="replace"), ffi.NULL)
        raise
    call(lib.tulle_output_close, output, ffi.NULL)
