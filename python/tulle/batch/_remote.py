"""Workers of a Dask cluster."""

import collections
import contextlib
import socket
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import distributed

from .._errors import Error
from ._jobs import Job
from ._results import Result
from ._supervisor import Supervisor
from ._worker import Order, Unfit

_MOST_RESUBMISSIONS = 5

# By a worker's address, since several may share a process.
_supervisors: dict[str, tuple[threading.Lock, Supervisor]] = {}


def _run_jobs(jobs: Sequence[Job], order: Order) -> tuple[str, list[Result | Unfit] | None]:
    """Runs on a Dask worker. One that has a scene already declines, whatever threads it has."""
    address = distributed.get_worker().address
    lock, supervisor = _supervisors.setdefault(address, (threading.Lock(), Supervisor()))
    if not lock.acquire(blocking=False):
        return address, None
    try:
        outcomes = supervisor.run(jobs, order)
    finally:
        lock.release()
    host = socket.gethostname()
    return address, [
        Unfit(f"{host}: {each.reason}") if isinstance(each, Unfit) else each for each in outcomes
    ]


class RemotePool:
    def __init__(self, order: Order, client: Any) -> None:
        self.order, self.client = order, client
        self.jobs: dict[Any, Sequence[Job]] = {}
        self.lost: collections.Counter[str] = collections.Counter()

    def workers(self) -> list[str]:
        return list(self.client.nthreads())

    def submit(self, worker: str, jobs: Sequence[Job]) -> Any:
        # The restriction is loose, so that a scene outlives the worker that it names.
        future = self.client.submit(
            _run_jobs, jobs, self.order, pure=False, workers=[worker], allow_other_workers=True
        )
        self.jobs[future] = jobs
        return future

    def outcome(self, future: Any, worker: str) -> tuple[str, list[Result | Unfit] | None]:
        jobs = self.jobs.pop(future)
        if future.cancelled():
            raise ConnectionError
        failure = future.exception()
        if isinstance(failure, distributed.KilledWorker):
            self.lost.update(job.name for job in jobs)
            if any(self.lost[job.name] <= _MOST_RESUBMISSIONS for job in jobs):
                return worker, None
            return worker, [Result(job, "crashed", "its workers kept dying") for job in jobs]
        if failure is not None:
            return worker, [
                Result(job, "error", f"{type(failure).__name__}: {failure}") for job in jobs
            ]
        reply: tuple[str, list[Result | Unfit] | None] = future.result()
        return reply


@contextlib.contextmanager
def remote_pool(order: Order, scheduler: "str | distributed.Client") -> Iterator[RemotePool]:
    with contextlib.ExitStack() as held:
        client = scheduler
        if isinstance(scheduler, str):
            try:
                client = held.enter_context(distributed.Client(scheduler, set_as_default=False))
            except (OSError, ValueError) as failure:
                raise Error(f"cannot reach a Dask scheduler at {scheduler}: {failure}") from None
        try:
            yield RemotePool(order, client)
        except OSError:
            raise Error("the scheduler was lost; the same batch again goes on from here") from None
