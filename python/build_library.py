"""The build hook: it puts the C library, and its declarations for cffi, into the wheel."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

import cffi
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What another build may have left in the source tree.
LEFTOVERS = (".*", "build", "dist", "generated", "config.status", "Makefile", "*.o", "*.l[oa]")


def build_library(top: Path, scratch: Path) -> Path:
    source = scratch / "source"
    shutil.copytree(top, source, symlinks=True, ignore=shutil.ignore_patterns(*LEFTOVERS))
    if not (source / "configure").exists():
        subprocess.run(["autoreconf", "-i"], cwd=source, check=True)
    folder = source / "build" / "wheel"
    folder.mkdir(parents=True)
    for command in (
        ["../../configure", "--quiet", "--disable-viewer", "--disable-static"],
        ["make", "-s", f"-j{len(os.sched_getaffinity(0))}", "libtulle.la"],
        ["strip", "-o", "libtulle.so", ".libs/libtulle.so"],
    ):
        subprocess.run(command, cwd=folder, check=True)
    return folder / "libtulle.so"


def write_declarations(top: Path, scratch: Path) -> Path:
    """cffi knows the standard types already, and takes neither attributes nor definitions."""
    for header in ("stdbool.h", "stddef.h", "stdint.h"):
        (scratch / header).touch()
    compiler = shlex.split(os.environ.get("CC", "cc"))
    flags = ["-E", "-P", "-D__attribute__(x)=", f"-I{scratch}", f"-I{top / 'include'}"]
    text = subprocess.check_output([*compiler, *flags, top / "include/tulle/tulle.h"], text=True)
    ffi = cffi.FFI()
    ffi.cdef(re.sub(r"(?ms)^static inline.*?^}", "", text))
    ffi.set_source("_declarations", None)
    return Path(ffi.compile(str(scratch)))


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="tulle-")
        top, scratch = Path(self.root), Path(self.scratch.name)
        for made in (build_library(top, scratch), write_declarations(top, scratch)):
            if version == "editable":
                shutil.copy(made, top / "python" / "tulle")
            else:
                build_data["force_include"][str(made)] = f"tulle/{made.name}"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
