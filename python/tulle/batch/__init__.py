"""Many scenes, here or on a Dask cluster. This needs the extra: `pip install 'tulle[batch]'`."""

try:
    from ._dispatch import run
    from ._jobs import Job, LogUniform, Uniform, grid, sample, scenes
    from ._results import Result
except ModuleNotFoundError as failure:
    raise ModuleNotFoundError(
        f"batches need {failure.name}: pip install 'tulle[batch]'", name=failure.name
    ) from None

__all__ = ["Job", "LogUniform", "Result", "Uniform", "grid", "run", "sample", "scenes"]
