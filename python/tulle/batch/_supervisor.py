"""Runs scenes in a process of their own, which can be killed wherever it is stuck."""

import contextlib
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection

from ._jobs import Job
from ._results import Result
from ._worker import CHECKPOINT_NAME, Ended, Order, Unfit

_MOST_DEATHS = 3  # without a new checkpoint between them
_TICK = 0.25  # s
_GRACE = 30  # s, in which a scene of a stopped batch may finish its frame

# Ctrl-C reaches the whole process group, but the batch stops its scenes itself, with a checkpoint.
_PROGRAM = """\
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[2:]
from tulle.batch._worker import serve
serve(int(sys.argv[1]))
"""


class _Process:
    """It is reached through a pair of sockets that have no address."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.connection: Connection
        self.connection, theirs = multiprocessing.Pipe()
        self.has_started = False
        with theirs:
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env={**environment, **os.environ},
            )

    def end(self) -> None:
        self.child.kill()
        self.connection.close()
        # A process that is stuck in a driver may outlast even this.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.child.communicate(timeout=5)


class _Clock:
    """A scene's times in seconds. They leave out those when the batch was suspended, or a
    process was starting."""

    def __init__(self) -> None:
        self.last = time.monotonic()
        self.total = self.stalled = self.withdrawn = 0.0

    def overrun(self, job: Job, order: Order, has_started: bool) -> Result | None:
        now = time.monotonic()
        passed, self.last = min(now - self.last, 8 * _TICK), now
        self.total += passed if has_started else 0
        self.stalled += passed if has_started else 0
        self.withdrawn += 0 if order.is_standing() else passed
        if self.total > order.time_limit:
            return Result(job, "timeout", f"it ran past the time limit of {order.time_limit:g} s")
        if self.stalled > order.stall_limit:
            reason = f"it finished no frame within the stall limit of {order.stall_limit:g} s"
            return Result(job, "timeout", reason)
        return Result(job, "unfinished") if self.withdrawn > _GRACE else None


class Supervisor:
    """Keeps its process from scene to scene, and starts another when that has ended."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        """`environment` holds defaults for the process's variables."""
        self._environment = environment or {}
        self._process: _Process | None = None

    def _watch(self, process: _Process, job: Job, order: Order, clock: _Clock) -> Result | Unfit:
        process.connection.send(([job], order))
        while True:
            if process.connection.poll(_TICK):
                outcome: Result | Unfit | None = process.connection.recv()
                if outcome:
                    return outcome
                process.has_started, clock.stalled = True, 0
            if overrun := clock.overrun(job, order, process.has_started):
                self.close()
                return overrun

    def _run_together(self, jobs: Sequence[Job], order: Order) -> dict[str, Result]:
        """The results so far, when the last comes, a limit is reached or the process dies."""
        process = self._process = self._process or _Process(self._environment)
        results: dict[str, Result] = {}
        clock = _Clock()
        with contextlib.suppress(EOFError, OSError):
            process.connection.send((jobs, order))
            while not clock.overrun(jobs[0], order, process.has_started):
                if not process.connection.poll(_TICK):
                    continue
                message: Result | Ended | None = process.connection.recv()
                process.has_started, clock.stalled = True, 0
                if isinstance(message, Ended):
                    return results
                if message:
                    results[message.job.name] = message
        self.close()
        return results

    def run(self, jobs: Sequence[Job], order: Order) -> list[Result | Unfit]:
        """An outcome for each. A scene that does not finish among the others goes on alone, so that
        it alone is blamed for an error, a crash or a time limit."""
        has_begun = order.is_standing()
        results = self._run_together(jobs, order) if len(jobs) > 1 else {}
        outcomes: list[Result | Unfit] = []
        for job in jobs:
            if job.name in results:
                outcomes.append(results[job.name])
            elif len(jobs) > 1 and has_begun and not order.is_standing():
                outcomes.append(Result(job, "unfinished"))
            elif outcomes and isinstance(outcomes[-1], Unfit):
                outcomes.append(outcomes[-1])
            else:
                outcomes.append(self._run_alone(job, order))
        return outcomes

    def _run_alone(self, job: Job, order: Order) -> Result | Unfit:
        checkpoint, clock = order.top / job.name / CHECKPOINT_NAME, _Clock()
        deaths: list[int] = []  # the checkpoint's time at each
        while True:
            process = self._process = self._process or _Process(self._environment)
            try:
                return self._watch(process, job, order, clock)
            except (EOFError, OSError):
                self.close()
            if not order.is_standing():
                return Result(job, "unfinished")
            deaths.append(checkpoint.stat().st_mtime_ns if checkpoint.exists() else 0)
            if deaths.count(deaths[-1]) < _MOST_DEATHS:
                continue
            if not process.has_started:
                return Unfit(f"{sys.executable} cannot start a worker's process")
            return Result(job, "crashed", f"its worker died {_MOST_DEATHS} times in a row")

    def kill(self) -> None:
        """For another thread than the one that is in `run`."""
        if process := self._process:
            process.child.kill()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end()
