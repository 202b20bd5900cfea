"""Workers on this machine. They are the batch's own processes, and listen on no port."""

import contextlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import dask.system

from .._devices import DeviceChoice
from .._devices import devices as all_devices
from ._jobs import Job
from ._results import Result
from ._supervisor import Supervisor
from ._worker import Order, Unfit, usual_devices

_TOGETHER_ON_A_GPU = 32


def _usual_workers(devices: Sequence[DeviceChoice], cores: int) -> int:
    """One a core where no GPU can be meant, and otherwise one a device."""
    if set(devices) == {"reference"}:
        return cores
    if set(devices) - {"auto", "cpu", "reference"}:
        return len(devices)
    usual = usual_devices()
    return cores if usual == ["auto"] else len(devices or usual)


def usual_together(devices: Sequence[DeviceChoice]) -> int:
    """Only a GPU has room that one small scene leaves idle."""
    if set(devices) <= {"cpu", "reference"} and devices:
        return 1
    gpus = {each.index for each in all_devices() if each.kind == "gpu"}
    on_gpus = gpus and all(each in gpus or each in ("auto", "gpu") for each in devices)
    return _TOGETHER_ON_A_GPU if on_gpus else 1


class LocalPool:
    def __init__(self, order: Order, count: int) -> None:
        # PoCL would take every core in each worker. It has had both of these names.
        share = str(max(dask.system.CPU_COUNT // count, 1))
        limits = dict.fromkeys(("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"), share)
        self.order, self.threads = order, ThreadPoolExecutor(count)
        self.supervisors = {str(i + 1): Supervisor(limits) for i in range(count)}

    def workers(self) -> list[str]:
        return list(self.supervisors)

    def submit(self, worker: str, jobs: Sequence[Job]) -> Future[list[Result | Unfit]]:
        return self.threads.submit(self.supervisors[worker].run, jobs, self.order)

    def outcome(
        self, future: Future[list[Result | Unfit]], worker: str
    ) -> tuple[str, list[Result | Unfit]]:
        return worker, future.result()


@contextlib.contextmanager
def local_pool(order: Order, workers: int | None, job_count: int) -> Iterator[LocalPool]:
    count = workers or _usual_workers(order.devices, dask.system.CPU_COUNT)
    pool = LocalPool(order, min(count, job_count))
    try:
        yield pool
    finally:
        try:
            pool.threads.shutdown()
        finally:  # also after a second Ctrl-C
            for supervisor in pool.supervisors.values():
                supervisor.kill()
            pool.threads.shutdown()
            for supervisor in pool.supervisors.values():
                supervisor.close()
