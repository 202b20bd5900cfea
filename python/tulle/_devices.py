"""Listing and choosing devices."""

import os
import warnings
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ._errors import DeviceError
from ._native import c_choice, c_count, call, defaults, lib, sized, text_of

DeviceChoice: TypeAlias = int | Literal["auto", "gpu", "cpu", "reference"]
DeviceKind: TypeAlias = Literal["reference", "cpu", "gpu", "other"]

WORDS = {
    "auto": lib.TULLE_DEVICE_AUTO,
    "gpu": lib.TULLE_DEVICE_GPU,
    "cpu": lib.TULLE_DEVICE_CPU,
    "reference": lib.TULLE_DEVICE_REFERENCE,
}
_KINDS: tuple[DeviceKind, ...] = ("reference", "cpu", "gpu", "other")
_opened_by: set[int] = set()


@dataclass(frozen=True)
class Device:
    index: int | None  # None for the reference
    kind: DeviceKind
    name: str
    platform: str
    driver: str
    compute_units: int
    memory: int  # bytes


def _claim_opencl() -> None:
    if _opened_by - {os.getpid()}:
        raise DeviceError(
            "this process was forked from one that had used OpenCL, and drivers do not survive "
            'that; use multiprocessing.get_context("spawn")'
        )
    _opened_by.add(os.getpid())


def describe(function: Any, subject: Any) -> Device:
    info = sized("device_info")
    call(function, subject, info)
    texts = text_of(info.name), text_of(info.platform), text_of(info.driver)
    index = info.index if info.index >= 0 else None
    return Device(index, _KINDS[info.kind], *texts, info.compute_units, info.memory)


def devices() -> list[Device]:
    """The usable OpenCL devices: none where no driver is installed."""
    _claim_opencl()
    return [describe(lib.tulle_device_describe, i) for i in range(lib.tulle_device_count())]


def c_device(device: DeviceChoice) -> int:
    if isinstance(device, str):
        return c_choice("device, unless it is an index,", device, WORDS)
    return c_count("device", device)


def world_def(device: DeviceChoice, *, warn: bool = True) -> Any:
    definition = defaults("world_def")
    definition.device = c_device(device)
    if device != "reference":
        _claim_opencl()
    if warn and (fallback := lib.tulle_device_fallback(definition.device)):
        warnings.warn(text_of(fallback), stacklevel=3)
    return definition
