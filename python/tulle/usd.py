"""Animated USD meshes as colliders. This needs usd-core: `pip install 'tulle[usd]'`."""

import os
import struct
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Floats, Indices
from ._errors import BadInputError
from ._meshes import read_mesh
from ._native import StrPath
from ._objects import Object
from ._worlds import World

try:
    from pxr import Sdf, Tf, Usd, UsdGeom, UsdSkel, Vt  # type: ignore[import-untyped]
except ImportError as failure:
    raise ImportError("tulle.usd needs usd-core: pip install 'tulle[usd]'") from failure

from ._usd_materials import write_obj

__all__ = ["AnimatedMesh"]

_FROM_Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # for row vectors


def _open_stage(path: StrPath) -> Any:
    try:
        return Usd.Stage.Open(os.fspath(path))
    except Tf.ErrorException as failure:
        causes = "; ".join(error.commentary.strip() for error in failure.args)
        raise BadInputError(f"{path}: {causes}") from None


def _find_mesh(stage: Any, path: str | None, label: str) -> Any:
    """The mesh at `path`, or the only one below it."""
    prims = stage.Traverse(Usd.TraverseInstanceProxies())
    meshes = {str(prim.GetPath()): prim for prim in prims if prim.IsA(UsdGeom.Mesh)}
    below = [each for each in meshes if each.startswith(f"{(path or '').rstrip('/')}/")]
    if path not in meshes and len(below) == 1:
        path = below[0]
    if path not in meshes:
        problem = "needs `prim` to choose one mesh" if below else f"has no mesh {path or 'at all'}"
        listed = ", ".join((below or list(meshes))[:20]) or "none"
        raise BadInputError(f"{label} {problem}; its meshes are: {listed}")
    if any(prim.IsA(UsdGeom.PointInstancer) for prim in _lineage(meshes[path])):
        raise BadInputError(f"{label}: {path} is a point instancer's prototype, which has no place")
    return meshes[path]


def _lineage(prim: Any) -> list[Any]:
    return [prim.GetStage().GetPrimAtPath(path) for path in prim.GetPath().GetPrefixes()]


def _key_times(prims: list[Any]) -> list[float]:
    """The time codes of these prims' samples, and of their splines' knots."""
    times = []
    for attribute in (each for prim in prims for each in prim.GetAttributes()):
        times += attribute.GetTimeSamples()
        if hasattr(attribute, "HasSpline") and attribute.HasSpline():  # from USD 25.05
            spline = attribute.GetSpline()
            times += spline.GetKnots().keys()
            if spline.HasInnerLoops():
                looped = spline.GetInnerLoopParams().GetLoopedInterval()
                times += looped.min, looped.max
    return times


def _time_range(stage: Any, movers: list[Any]) -> tuple[float, float]:
    """In time codes. The keys of these prims give what the stage does not."""
    start, end = (
        stage.GetMetadata(key) if stage.HasAuthoredMetadata(key) else None
        for key in ("startTimeCode", "endTimeCode")
    )
    if stage.HasAuthoredTimeCodeRange():
        start, end = stage.GetStartTimeCode(), stage.GetEndTimeCode()
        if start < end:
            return start, end
        end = None
    times = _key_times(movers)
    start = min(times, default=0) if start is None else start
    return start, max(start, max(times, default=start) if end is None else end)


def _write_obj(path: StrPath, positions: Floats, faces: Any) -> None:
    with open(path, "w") as file:
        np.savetxt(file, positions, "v %.9g %.9g %.9g")
        file.writelines(f"f {' '.join(str(index + 1) for index in face)}\n" for face in faces)


class _Skin:
    """A mesh's blend shapes and joints, as UsdSkel applies them."""

    def __init__(self, prim: Any, root: Any, skeleton: Any) -> None:
        self._cache = UsdSkel.Cache()
        self._cache.Populate(root, Usd.TraverseInstanceProxies())
        self._skeleton = self._cache.GetSkelQuery(skeleton)
        self._skinning = self._cache.GetSkinningQuery(prim)
        self._shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim))
        self._shape_points = (
            self._shapes.ComputeBlendShapePointIndices(),
            self._shapes.ComputeSubShapePointOffsets(),
        )
        # Joints leave the points in the skeleton's space.
        self.has_joints = bool(self._skinning) and self._skinning.HasJointInfluences()
        self.frame = skeleton.GetPrim() if self.has_joints else prim
        animation = self._skeleton.GetAnimQuery()
        self.movers = _lineage(skeleton.GetPrim()) + ([animation.GetPrim()] if animation else [])

    def deform(self, points: Any, time: Any) -> bool:
        animation = self._skeleton.GetAnimQuery()
        if animation and self._skinning and self._skinning.HasBlendShapes():
            by_name = dict(
                zip(animation.GetBlendShapeOrder(), animation.ComputeBlendShapeWeights(time) or [])
            )
            weights = [by_name.get(name, 0) for name in self._skinning.GetBlendShapeOrder()]
            parts = self._shapes.ComputeSubShapeWeights(Vt.FloatArray(weights))
            if not self._shapes.ComputeDeformedPoints(*parts, *self._shape_points, points):
                return False
        if not self.has_joints:
            return True
        joints = self._skeleton.ComputeSkinningTransforms(time)
        return bool(joints and self._skinning.ComputeSkinnedPoints(joints, points, time))

    def mirrors(self, points: Any, time: Any) -> bool:
        """Whether the bind transform and the joints turn most of the points inside out."""
        rest = np.array(points, np.float32)
        moved = []
        for shift in np.vstack([np.zeros(3), np.eye(3)]) * np.abs(rest).max():
            shifted = Vt.Vec3fArray.FromNumpy(rest + shift.astype(np.float32))
            self.deform(shifted, time)
            moved.append(np.array(shifted, float))
        jacobians = np.stack(moved[1:], axis=1) - moved[0][:, None]
        return bool(np.sign(np.linalg.det(jacobians)).sum() < 0)


def _awaits_skinning(prim: Any, root: Any, skeleton: Any) -> bool:
    """For a mesh with joint weights that USD does not skin: whether it was meant to.

    Baking leaves the weights, makes the SkelRoot an Xform, and puts any motion on the mesh itself.
    """
    if root:
        return True
    if _key_times([prim]):
        return False
    clip = skeleton and UsdSkel.BindingAPI(skeleton).GetInheritedAnimationSource()
    return not skeleton or bool(clip and _key_times([clip]))


class AnimatedMesh:
    """One mesh of a stage, in world space, in metres and with Y up.

    It moves by its points' samples, its transforms, and any blend shapes and skeleton. `source` is
    a file or a Usd.Stage. `prim` is the path of the mesh, or of a prim with one mesh below it, and
    may be left out where there is one mesh. Time 0 is the stage's start time code, or else the
    first sample or knot.
    """

    def __init__(self, source: "StrPath | Usd.Stage", prim: str | Sdf.Path | None = None) -> None:
        self._stage = source if isinstance(source, Usd.Stage) else _open_stage(source)
        label = self._stage.GetRootLayer().identifier
        self._prim = _find_mesh(self._stage, str(prim) if prim else None, label)
        self._label = f"{label}: {self._prim.GetPath()}"
        self._mesh = UsdGeom.Mesh(self._prim)
        root = UsdSkel.Root.Find(self._prim)
        skeleton = UsdSkel.BindingAPI(self._prim).GetInheritedSkeleton()
        self._skin = _Skin(self._prim, root, skeleton) if root and skeleton else None
        is_weighted = UsdSkel.BindingAPI(self._prim).GetJointIndicesAttr().IsAuthored()
        is_skinned = self._skin and self._skin.has_joints
        if is_weighted and not is_skinned and _awaits_skinning(self._prim, root, skeleton):
            raise BadInputError(
                f"{self._label} has joint weights, but no skeleton moves it: it needs a SkelRoot "
                "above it, SkelBindingAPI applied, and a skel:skeleton that exists"
            )
        is_z_up = UsdGeom.GetStageUpAxis(self._stage) == UsdGeom.Tokens.z
        unit = UsdGeom.GetStageMetersPerUnit(self._stage)
        self._axes = unit * (_FROM_Z_UP if is_z_up else np.eye(3))
        movers = _lineage(self._prim) + (self._skin.movers if self._skin else [])
        self._start, end = _time_range(self._stage, movers)
        self._codes_a_second = rate = self._stage.GetTimeCodesPerSecond()
        if not 0 < rate < np.inf:
            raise BadInputError(f"{label}: timeCodesPerSecond must be above 0, not {rate:g}")
        self.duration: float = (end - self._start) / self._codes_a_second
        self.triangles: Indices = self._triangulate()

    def _transform(self, time: Any) -> Floats:
        frame = self._skin.frame if self._skin else self._prim
        return np.array(UsdGeom.Xformable(frame).ComputeLocalToWorldTransform(time))

    def _faces(self, count: int) -> list[Any]:
        attributes = self._mesh.GetFaceVertexCountsAttr(), self._mesh.GetFaceVertexIndicesAttr()
        sizes, corners = (np.array(each.Get(self._start) or [], int) for each in attributes)
        for attribute, first in zip(attributes, (sizes, corners)):
            for time in attribute.GetTimeSamples():
                if not np.array_equal(attribute.Get(time), first):
                    raise BadInputError(f"{self._label} changes its faces at time code {time:g}")
        if (
            not sizes.size
            or sizes.sum() != corners.size
            or not np.isin(corners, range(count)).all()
        ):
            raise BadInputError(f"{self._label} has no faces, or they do not fit its points")
        holes = set(self._mesh.GetHoleIndicesAttr().Get(self._start) or [])
        faces = np.split(corners, np.cumsum(sizes)[:-1])
        return [face for i, face in enumerate(faces) if i not in holes and len(face) >= 3]

    def _triangulate(self) -> Indices:
        start = self.positions()
        # The library's OBJ reader cuts concave polygons too.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "mesh.obj"
            _write_obj(path, start, self._faces(len(start)))
            triangles = read_mesh(path).triangles
        is_left_handed = self._mesh.GetOrientationAttr().Get() == UsdGeom.Tokens.leftHanded
        time = Usd.TimeCode(self._start)
        is_mirrored = np.linalg.det(self._transform(time)) < 0
        if self._skin and self._skin.mirrors(self._mesh.GetPointsAttr().Get(time), time):
            is_mirrored = not is_mirrored
        return triangles[:, ::-1].copy() if is_left_handed != is_mirrored else triangles

    def positions(self, seconds: float = 0) -> Floats:
        """(vertices, 3). Samples are interpolated, and the first and last are held."""
        time = Usd.TimeCode(self._start + seconds * self._codes_a_second)
        points = self._mesh.GetPointsAttr().Get(time)
        if not points or (self._skin and not self._skin.deform(points, time)):
            raise BadInputError(f"{self._label} has no points, or a broken skin, at {seconds:g} s")
        transform = self._transform(time)
        placed: Floats = (np.array(points) @ transform[:3, :3] + transform[3, :3]) @ self._axes
        if not np.isfinite(placed).all():
            raise BadInputError(f"{self._label} has points that are not finite at {seconds:g} s")
        return placed

    def add_to(self, world: World, *, name: str = "") -> Object:
        """Adds a collider that follows the animation by the world's clock."""
        start = self.positions(world.time)
        collider = world.add_collider(start, self.triangles, name=name or self._prim.GetName())
        collider.follow(self.positions, self._stage.GetFramesPerSecond())
        return collider

    def export(self, mesh: StrPath, cache: StrPath, fps: float = 60) -> None:
        """Writes an OBJ and a PC2, for the `mesh` and `animation` of an object in a scene.

        Any materials go beside the OBJ, as STEM.materials.mtl and STEM.textureN files.
        """
        if not 0 < fps < np.inf:
            raise BadInputError(f"fps must be above 0, not {fps}")
        start, count = self.positions(), max(int(np.ceil(self.duration * fps - 1e-6)), 0) + 1
        with tempfile.TemporaryDirectory(dir=Path(cache).parent) as folder:
            with open(temporary := Path(folder) / "cache", "wb") as file:
                file.write(struct.pack("<12siiffi", b"POINTCACHE2", 1, len(start), 0, 1, count))
                for frame in range(count):
                    if len(pose := self.positions(frame / fps)) != len(start):
                        raise BadInputError(f"{self._label} changes its count of points")
                    file.write(pose.astype("<f4").tobytes())
            write_obj(Path(mesh), self._prim, self._start, start, self.triangles)
            temporary.replace(cache)
