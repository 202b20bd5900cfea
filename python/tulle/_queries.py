"""Closest points and rays, in batches."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats, Indices, floats, structs
from ._errors import BadInputError
from ._native import call, create, defaults, ffi, lib
from ._objects import Object


@dataclass(frozen=True, eq=False)
class Hits:
    """A row for each probe. Where nothing was found, its numbers are 0 but as noted."""

    found: NDArray[np.bool_]
    objects: list[Object | None]
    triangles: NDArray[np.int64]  # -1 where nothing was found, or the object is no mesh
    vertices: Indices  # (n, 3): the triangle's corners
    weights: Floats  # (n, 3): of those
    points: Floats  # (n, 3), m
    normals: Floats  # (n, 3), toward the front or the outside
    distances: Floats  # m; infinite where nothing was found


class Query:
    """Objects as they stood at one instant, from `World.query`. Threads may share it."""

    def __init__(self, world: Any, known: Iterable[Object], chosen: list[Object] | None) -> None:
        self._objects = {thing._handle: thing for thing in known}
        definition = defaults("query_def")
        if chosen is not None:
            handles = ffi.new("tulle_object[]", [thing._handle for thing in chosen])
            definition.objects, definition.object_count = handles, len(chosen)
        self._pointer = create("query", lib.tulle_query_create, world, definition)

    def closest(self, points: ArrayLike, max_distance: float = np.inf) -> Hits:
        """The closest point of any surface to each of (n, 3) points."""
        return self._ask(
            lib.tulle_query_closest, floats("points", points, None, 3), 0, max_distance
        )

    def rays(self, origins: ArrayLike, directions: ArrayLike, max_distance: float = np.inf) -> Hits:
        """The first surface that each ray meets. Both arrays are (n, 3)."""
        points = floats("origins", origins, None, 3)
        headings = floats("directions", directions, len(points), 3)
        return self._ask(lib.tulle_query_rays, points, headings, max_distance)

    def _ask(self, function: Any, points: Floats, directions: ArrayLike, reach: float) -> Hits:
        if not reach > 0:
            raise BadInputError(f"max_distance must be above 0, not {reach}")
        probes, c_probes = structs("probe", len(points))
        hits, c_hits = structs("hit", len(points))
        probes["point"], probes["direction"] = points, directions
        probes["max_distance"] = 0 if reach == np.inf else reach
        call(function, self._pointer, c_probes, len(points), c_hits)
        found = hits["found"].copy()
        on_triangle = found & (hits["triangle"] != np.iinfo(np.uint32).max)
        return Hits(
            found,
            [self._objects.get(handle) for handle in hits["object"].tolist()],
            np.where(on_triangle, hits["triangle"].astype(np.int64), -1),
            hits["vertices"].copy(),
            hits["weights"].copy(),
            hits["point"].copy(),
            hits["normal"].copy(),
            np.where(found, hits["distance"], np.inf),
        )
