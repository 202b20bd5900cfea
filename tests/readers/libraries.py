"""Reads tulle's output with usd-core, meshio, ezdxf and jsonschema. Usage: libraries.py TULLE"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import jsonschema  # type: ignore
import meshio  # type: ignore
import numpy as np
import runs
from numpy.testing import assert_allclose
from pxr import Usd, UsdGeom, UsdShade  # type: ignore
from runs import CLOTH, FPS, FRAMES, Mesh, read_obj


def mesh_of(stage: Usd.Stage) -> Usd.Prim:
    (mesh,) = (prim for prim in stage.GetDefaultPrim().GetChildren() if prim.IsA(UsdGeom.Mesh))
    return mesh


def assert_usd_sample(stage: Usd.Stage, time: float, right: Mesh) -> None:
    mesh = UsdGeom.Mesh(mesh_of(stage))
    assert_allclose(mesh.GetPointsAttr().Get(time), right.points, rtol=1e-7)
    assert list(mesh.GetFaceVertexCountsAttr().Get(time)) == [len(f) for f in right.faces]
    assert list(mesh.GetFaceVertexIndicesAttr().Get(time)) == [i for f in right.faces for i in f]
    bounds = [np.min(right.points, axis=0), np.max(right.points, axis=0)]
    assert_allclose(mesh.GetExtentAttr().Get(time), bounds, rtol=1e-7)
    if right.corner_uvs:
        uvs = UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st")
        assert uvs.GetInterpolation() == "faceVarying"
        assert_allclose(uvs.ComputeFlattened(time), right.corner_uvs)


def read_with_meshio(path: Path, right: Mesh) -> meshio.Mesh:
    mesh = meshio.read(path)
    assert_allclose(mesh.points, right.points, rtol=1e-7)
    assert [face for block in mesh.cells for face in block.data.tolist()] == right.faces
    return mesh


def a_cloth_and_its_channels_agree(tulle: str, folder: Path) -> None:
    out = runs.swinging(tulle, folder, "--format", "obj,usd,ply,vtk,mcx", "--velocities", "--fit")
    stage = Usd.Stage.Open(str(out / f"{CLOTH}.usd"))
    prim = mesh_of(stage)
    assert stage.GetDefaultPrim().GetCustomDataByKey("name") == CLOTH
    assert (stage.GetTimeCodesPerSecond(), stage.GetEndTimeCode()) == (FPS, FRAMES)
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == (
        "Y",
        1,
    )
    for frame in range(FRAMES + 1):
        right = read_obj(out / f"{CLOTH}_{frame:04}.obj")
        assert_usd_sample(stage, frame, right)
        ply = read_with_meshio(out / f"{CLOTH}_{frame:04}.ply", right).point_data
        vtk = read_with_meshio(out / f"{CLOTH}_{frame:04}.vtk", right)
        velocities = np.array(prim.GetAttribute("velocities").Get(frame))
        assert_allclose(vtk.point_data["velocity"], velocities)
        assert_allclose(np.transpose([ply["vx"], ply["vy"], ply["vz"]]), velocities)
        for name in ("strain", "stress", "pressure"):
            values = prim.GetAttribute(f"primvars:{name}").Get(frame)
            assert_allclose(vtk.point_data[name].ravel(), values)
            assert_allclose(ply[name], values)
            assert len(vtk.cell_data[name][0]) == len(right.faces)
            scaled = ply[f"{name}_scaled"] * ply[name].max()
            assert_allclose(scaled, np.maximum(ply[name], 0), rtol=1e-5, atol=1e-9)
    assert vtk.point_data["stress"].max() > 0 and velocities[:, 1].min() < -0.5
    channels = ElementTree.parse(out / f"{CLOTH}.xml").getroot().findall("Channels/*")
    assert channels[1].get("ChannelName") == f"{CLOTH}_velocities"


def samples_between_frames_keep_the_scenes_axes(tulle: str, folder: Path) -> None:
    out = runs.swinging(tulle, folder, "--format", "obj,usd", "--samples", "2", units="cm", up="z")
    stage = Usd.Stage.Open(str(out / f"{CLOTH}.usd"))
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == (
        "Z",
        0.01,
    )
    points = mesh_of(stage).GetAttribute("points")
    assert points.GetTimeSamples() == [i / 2 for i in range(2 * FRAMES + 1)]
    assert_allclose(points.Get(0)[-1], [40, -40, 0], rtol=1e-6)
    assert_usd_sample(stage, 2.5, read_obj(out / f"{CLOTH}_0002.500.obj"))


def a_cut_changes_the_faces(tulle: str, folder: Path) -> None:
    out = runs.cut(tulle, folder, "--format", "obj,usd,ply,vtk")
    stage = Usd.Stage.Open(str(out / "jelly.usd"))
    frames = [read_obj(out / f"jelly_{frame:04}.obj") for frame in range(FRAMES + 1)]
    assert len(frames[-1].faces) > len(frames[0].faces)
    for frame, right in enumerate(frames):
        assert_usd_sample(stage, frame, right)
        normals = UsdGeom.Mesh(mesh_of(stage)).GetNormalsAttr().Get(frame)
        assert_allclose(np.linalg.norm(normals, axis=1), np.ones(3 * len(right.faces)), rtol=1e-6)
        read_with_meshio(out / f"jelly_{frame:04}.ply", right)
        read_with_meshio(out / f"jelly_{frame:04}.vtk", right)


def materials_are_bound_through_a_cut(tulle: str, folder: Path) -> None:
    folder.mkdir()
    image = Path(__file__).parents[2] / "examples/forces/dabs.png"
    (folder / "a.mtl").write_text(f'newmtl 1 @"\nKd 1 0 0\nnewmtl b\nmap_Kd -s 2 3 {image}\n')
    lines = runs.sheet_text().splitlines()
    lines[-8:-8] = ["usemtl b"]
    (folder / "a.obj").write_text("\n".join(["mtllib a.mtl", 'usemtl 1 @"', *lines, ""]))
    cloth = {"name": CLOTH, "type": "cloth", "mesh": str(folder / "a.obj")}
    disc = {"object": CLOTH, "center": [0.13, 0, 0], "normal": [1, 0, 0.1], "radius": 9}
    scene = {"objects": [cloth], "events": [{"time": 0.1, "cut": disc}], "gravity": [0, 0, 0]}
    out = runs.run(tulle, folder / "run", scene, "--format", "usd")
    stage = Usd.Stage.Open(str(out / f"{CLOTH}.usd"))
    mesh = UsdGeom.Mesh(mesh_of(stage))
    assert UsdGeom.Subset.ValidateFamily(mesh, "face", "materialBind")[0]
    red, printed = UsdShade.MaterialBindingAPI(mesh).GetMaterialBindSubsets()
    corners = np.reshape(mesh.GetFaceVertexIndicesAttr().Get(FRAMES), (-1, 3))
    depths = np.array(mesh.GetPointsAttr().Get(FRAMES))[corners, 2].mean(axis=1)
    assert len(corners) > 32
    assert list(printed.GetIndicesAttr().Get(FRAMES)) == list(np.flatnonzero(depths > 0.2))

    def color_of(subset: UsdGeom.Subset) -> Usd.Attribute:
        material = UsdShade.MaterialBindingAPI(subset.GetPrim()).ComputeBoundMaterial()[0]
        surface = material.ComputeSurfaceSource()[0]
        return surface.GetInput("diffuseColor").GetValueProducingAttributes()[0]

    assert color_of(red).Get() == (1, 0, 0)
    copy = Path(color_of(printed).GetPrim().GetAttribute("inputs:file").Get().resolvedPath)
    assert copy.parent == out and copy.read_bytes() == image.read_bytes()


def meshes_that_meshio_wrote_are_read(tulle: str, folder: Path) -> None:
    folder.mkdir()
    points = np.array([[0, 0, 0], [0.5, 0, 0], [0, 0.25, 0], [0.5, 0.25, 0.125]])
    faces = [[0, 1, 2], [2, 1, 3]]
    for name in ("text.ply", "binary.ply", "text.stl", "binary.stl"):
        mesh = meshio.Mesh(points, [("triangle", np.array(faces, dtype=np.int32))])
        mesh.write(folder / name, binary="binary" in name)
        cloth = {"name": "sheet", "type": "cloth", "mesh": str(folder / name)}
        out = runs.run(tulle, folder / f"{name} run", {"objects": [cloth]}, "--frames", "0")
        assert read_obj(out / "sheet_0000.obj") == Mesh(points.tolist(), faces, [])


def patterns_go_to_and_from_ezdxf(tulle: str, folder: Path) -> None:
    folder.mkdir()
    drawing = ezdxf.new("R2000", units=ezdxf.units.CM)
    block = drawing.blocks.new("piece")
    block.add_text(f"Piece Name: {CLOTH}", dxfattribs={"layer": "1"})
    corners = [(0, 0, 0), (20, 0, 0), (20, 30, 1), (0, 30, 0)]
    block.add_lwpolyline(corners, format="xyb", close=True, dxfattribs={"layer": "1"})
    drawing.modelspace().add_blockref("piece", (0, 0))
    drawing.saveas(folder / "in.dxf")
    for name in ("out.dxf", "out.svg"):
        subprocess.check_output([tulle, "pattern", folder / "in.dxf", "-o", folder / name])

    written = ezdxf.readfile(folder / "out.dxf")
    audit = written.audit()
    assert not audit.errors and not audit.fixes
    (insert,) = written.modelspace().query("INSERT")
    block = written.blocks[insert.dxf.name]
    assert ezdxf.decode_dxf_unicode(block.query("TEXT")[0].dxf.text) == f"Piece Name: {CLOTH}"
    (boundary,) = block.query('POLYLINE[layer=="1"]')
    assert boundary.is_closed
    assert_allclose(ezdxf.math.area(boundary.points()), 200 * 300 + np.pi * 100**2 / 2, rtol=1e-3)
    labels = [text.text for text in ElementTree.parse(folder / "out.svg").findall(".//{*}text")]
    assert labels == ["0", "1", CLOTH]


def the_schema_passes_the_examples_and_not_mistakes(tulle: str, _: Path) -> None:
    schema = json.loads(subprocess.check_output([tulle, "schema"]))
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    examples = (Path(__file__).parents[2] / "examples").rglob("*.json")
    texts = [re.sub(r"(?m)^\s*//.*", "", path.read_text()) for path in examples]
    scenes = [scene for scene in map(json.loads, texts) if "objects" in scene]
    assert len(scenes) > 5
    for scene in scenes:
        validator.validate(scene)
    cloth = {"name": "a", "type": "cloth", "mesh": "a.obj"}
    for mistake in ({"frcition": 1}, {"material": {"density": -1}}, {"units": "yd"}):
        assert not validator.is_valid({"objects": [{**cloth, **mistake}]})


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for check in (
            a_cloth_and_its_channels_agree,
            samples_between_frames_keep_the_scenes_axes,
            a_cut_changes_the_faces,
            materials_are_bound_through_a_cut,
            meshes_that_meshio_wrote_are_read,
            patterns_go_to_and_from_ezdxf,
            the_schema_passes_the_examples_and_not_mistakes,
        ):
            check(str(Path(sys.argv[1]).resolve()), Path(folder) / check.__name__)
            print("ok:", check.__name__.replace("_", " "))


if __name__ == "__main__":
    main()
