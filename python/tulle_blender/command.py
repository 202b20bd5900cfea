"""The `tulle` command that the zip holds. It has a process of its own, and cannot crash Blender."""

import functools
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from .failure import Cancelled, Failure

# Work that yields whenever it waits, so that Blender can go on meanwhile.
Steps: TypeAlias = Iterator[None]


def program() -> Path:
    path = Path(__file__).with_name("bin") / "tulle"
    if not os.access(path, os.X_OK):
        path.chmod(0o755)  # Blender drops a zip's permissions
    return path


@functools.cache
def driver_advice() -> tuple[str, ...]:
    """What to tell an artist who has no OpenCL device; nothing where there is one."""
    try:
        listing = subprocess.run(
            [program(), "devices"],
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            timeout=20,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return (f"tulle cannot start: {error}",)
    if listing.returncode != 0:
        return (f"tulle cannot list the devices: {listing.stderr.strip()}",)
    if listing.stdout.startswith("0:"):
        return ()
    drivers = listing.stderr.partition("What to install:")[2].strip().splitlines()
    return (
        "No OpenCL driver was found, so bakes run slowly, on one thread. Install one of these:",
        *map(str.strip, drivers),
    )


@dataclass
class Task:
    """A job as the panel shows it, and as Cancel reaches it."""

    stage: str = ""
    share: float = 0
    notices: list[str] = field(default_factory=list)
    cancels: int = 0

    def run(self, folder: Path, *arguments: str | Path, output: Path | None = None) -> Steps:
        """A first cancel lets the frame finish and be stored, and a second ends it at once."""
        if self.cancels:
            raise Cancelled
        with ExitStack() as stack:
            errors = stack.enter_context(tempfile.TemporaryFile())
            process = subprocess.Popen(
                [program(), *arguments],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context(output.open("wb")) if output else subprocess.DEVNULL,
                stderr=errors,
            )
            stack.callback(process.terminate)
            signals = 0
            while process.poll() is None:
                if signals < self.cancels:
                    process.terminate()
                    signals += 1
                yield
            errors.seek(0)
            said = errors.read().decode(errors="replace")
        lines = [line.removeprefix("tulle: ") for line in said.splitlines() if line.strip()]
        if process.returncode == 0:
            self.notices += [line for line in lines if line not in self.notices]
        elif self.cancels:
            raise Cancelled
        else:
            if process.returncode < 0 or not lines:
                lines.append(f"tulle ended unexpectedly, with status {process.returncode}")
            raise Failure("\n".join(lines))
