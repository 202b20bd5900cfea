"""Blender's space and tulle's, and points that a mesh carries."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_TINY = 1e-30


def to_tulle(unit: float) -> Array:
    """The matrix from Blender's world, with `unit` metres to its unit, to metres with Y up."""
    return np.array([[unit, 0, 0, 0], [0, 0, unit, 0], [0, -unit, 0, 0], [0, 0, 0, 1.0]])


def to_blender(unit: float) -> Array:
    return np.linalg.inv(to_tulle(unit))


def moved(matrix: Array, points: Array) -> Array:
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


def upright_fit(points: Array, targets: Array) -> Array:
    """The turn about Z and the shift that bring the points nearest, with their lowest level."""
    flat, aim = (each[:, 0] + 1j * each[:, 1] for each in (points, targets))
    turn = np.exp(1j * np.angle(np.vdot(flat - flat.mean(), aim - aim.mean())))
    shift = aim.mean() - turn * flat.mean()
    matrix = np.identity(4)
    matrix[:2, :2] = [[turn.real, -turn.imag], [turn.imag, turn.real]]
    matrix[:3, 3] = shift.real, shift.imag, targets[:, 2].min() - points[:, 2].min()
    return matrix


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + _TINY))


def _axes(corners: Array) -> Array:
    along = _unit(corners[:, 1] - corners[:, 0])
    normal = _unit(np.cross(along, corners[:, 2] - corners[:, 0]))
    return np.stack([along, np.cross(normal, along), normal], axis=1)


@dataclass(frozen=True)
class Binding:
    """Each point is a point of a triangle, and an offset that turns with the triangle."""

    corners: Array
    weights: Array
    offsets: Array

    def blend(self, values: Array) -> Array:
        return np.asarray(np.einsum("pc,pc...->p...", self.weights, values[self.corners]))

    def carry(self, vertices: Array) -> Array:
        turned = np.einsum("pa,pax->px", self.offsets, _axes(vertices[self.corners]))
        return np.asarray(self.blend(vertices) + turned)


def bind_at(points: Array, vertices: Array, corners: Array, weights: Array) -> Binding:
    triangles = vertices[corners]
    away = points - np.einsum("pc,pcx->px", weights, triangles)
    return Binding(corners, weights, np.einsum("pax,px->pa", _axes(triangles), away))


def bind_to_nearest(points: Array, vertices: Array, triangles: Array) -> Binding:
    middle = vertices.mean(axis=0)  # the tree has single precision
    tree = BVHTree.FromPolygons((vertices - middle).tolist(), triangles.tolist())
    hits = [tree.find_nearest(point) for point in (points - middle).tolist()]
    corners = triangles[[hit[2] for hit in hits]]
    spokes = vertices[corners] - middle - np.array([hit[0] for hit in hits])[:, None]
    areas = np.linalg.norm(np.cross(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]]), axis=2) + _TINY
    return bind_at(points, vertices, corners, areas / areas.sum(axis=1, keepdims=True))
