"""Small meshes for the tests."""

import itertools

import numpy as np


def sheet(side, size=0.2, height=0.0):
    """A level square about the Y axis, facing up."""
    steps = np.linspace(-size / 2, size / 2, side)
    positions = np.array([(x, height, z) for z in steps for x in steps])
    corners = [row * side + column for row in range(side - 1) for column in range(side - 1)]
    triangles = [
        triangle
        for a in corners
        for triangle in ((a, a + side, a + 1), (a + 1, a + side, a + side + 1))
    ]
    return positions, np.array(triangles)


def cube(size=0.1):
    """Corners, and the six tetrahedra around a diagonal."""
    positions = size * np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)])
    return positions, np.array([[0, a, a + b, 7] for a, b, _ in itertools.permutations((1, 2, 4))])


def volume(positions, triangles):
    return np.linalg.det(positions[triangles]).sum() / 6


def write_obj(path, positions, triangles):
    with open(path, "w") as file:
        np.savetxt(file, positions, "v %.17g %.17g %.17g")
        np.savetxt(file, triangles + 1, "f %d %d %d")
