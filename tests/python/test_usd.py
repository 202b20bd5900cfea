import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pxr import Gf, Sdf, Usd, UsdGeom, UsdSkel
from shapes import sheet

import tulle
from tulle.usd import AnimatedMesh

SQUARE = np.array([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)], np.float32)


def stage_with(points, path="/body", unit=1, up="Y"):
    """One polygon, and a second of time from time code 24."""
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageMetersPerUnit(stage, unit)
    UsdGeom.SetStageUpAxis(stage, up)
    stage.SetStartTimeCode(24)
    stage.SetEndTimeCode(48)
    mesh = UsdGeom.Mesh.Define(stage, path)
    mesh.CreatePointsAttr(np.array(points, np.float32))
    mesh.CreateFaceVertexCountsAttr([len(points)])
    mesh.CreateFaceVertexIndicesAttr(range(len(points)))
    return stage, mesh


def rising_floor():
    """In cm with Z up, it rises 0.1 m by its points and 0.2 m by its parent's transform."""
    points = 100 * SQUARE[:, [0, 2, 1]] * np.float32([1, -1, 1])
    stage, mesh = stage_with(points, "/lift/floor", 0.01, "Z")
    lift = UsdGeom.Xform.Define(stage, "/lift").AddTranslateOp()
    for time, share in ((24, 0), (48, 1)):
        mesh.GetPointsAttr().Set(points + np.float32([0, 0, 10 * share]), time)
        lift.Set((0, 0, 20 * share), time)
    return stage


def areas_upward(mesh):
    a, b, c = mesh.positions()[mesh.triangles].transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 1] / 2


def test_a_rising_floor_lifts_a_cloth(any_world, tmp_path):
    rising_floor().Export(str(tmp_path / "floor.usdc"))
    floor = AnimatedMesh(tmp_path / "floor.usdc").add_to(any_world)
    cloth = any_world.add_cloth(*sheet(3, height=0.002))
    for _ in range(30):
        any_world.step()
    assert floor.name == "floor"
    assert_allclose(floor.positions(), SQUARE + (0, 0.15, 0), atol=1e-5)
    assert_allclose(cloth.positions()[:, 1], 0.151, atol=1e-3)


def test_an_export_plays_in_a_scene(tmp_path):
    AnimatedMesh(rising_floor()).export(tmp_path / "floor.obj", tmp_path / "floor.pc2", fps=10)
    floor = {"name": "floor", "type": "collider", "mesh": "floor.obj", "animation": "floor.pc2"}
    text = json.dumps({"fps": 10, "objects": [floor]})
    scene = tulle.Scene(tmp_path / "scene.json", text=text, device="reference")
    for frame in range(1, 13):
        scene.step()
        height = 0.03 * min(frame, 10)
        assert_allclose(scene.objects["floor"].positions(), SQUARE + (0, height, 0), atol=1e-6)


def test_a_stage_without_a_range_runs_from_its_first_sample_to_its_last():
    stage = rising_floor()
    stage.GetRootLayer().ClearStartTimeCode()
    stage.GetRootLayer().ClearEndTimeCode()
    mesh = AnimatedMesh(stage)
    assert mesh.duration == 1
    assert_allclose(mesh.positions(0.5)[:, 1], 0.15, atol=1e-6)


def test_a_skeleton_and_a_blend_shape_move_the_mesh():
    stage, mesh = stage_with(SQUARE, "/root/body")
    UsdSkel.Root.Define(stage, "/root")
    skeleton = UsdSkel.Skeleton.Define(stage, "/root/skeleton")
    skeleton.CreateJointsAttr(["hip", "hip/leg"])
    skeleton.CreateBindTransformsAttr([Gf.Matrix4d(1)] * 2)
    skeleton.CreateRestTransformsAttr([Gf.Matrix4d(1)] * 2)
    skeleton.AddTranslateOp().Set((5, 0, 0))
    clip = UsdSkel.Animation.Define(stage, "/root/clip")
    clip.CreateJointsAttr(["hip/leg"])
    clip.CreateTranslationsAttr([(0, 0, 0)])
    clip.CreateScalesAttr([(1, 1, 1)])
    clip.CreateBlendShapesAttr(["other", "swell"])
    for time, share in ((24, 0), (48, 1)):
        turn = Gf.Quatf(Gf.Rotation((0, 0, 1), 180 * share * 0.999999).GetQuat())
        clip.CreateRotationsAttr().Set([turn], time)
        clip.CreateBlendShapeWeightsAttr().Set([0, share], time)
    UsdSkel.BindingAPI.Apply(skeleton.GetPrim()).CreateAnimationSourceRel().AddTarget("/root/clip")
    swell = UsdSkel.BlendShape.Define(stage, "/root/body/swell")
    swell.CreateOffsetsAttr([(0, 2, 0)])
    swell.CreatePointIndicesAttr([0])
    binding = UsdSkel.BindingAPI.Apply(mesh.GetPrim())
    binding.CreateSkeletonRel().AddTarget("/root/skeleton")
    binding.CreateJointIndicesPrimvar(False, 1).Set([0, 0, 1, 1])
    binding.CreateJointWeightsPrimvar(False, 1).Set([1] * 4)
    binding.CreateBlendShapesAttr(["swell"])
    binding.CreateBlendShapeTargetsRel().AddTarget("/root/body/swell")
    right = [(4, 1, -1), (4, 0, 1), (5, 1, 1), (5, 1, -1)]
    assert_allclose(AnimatedMesh(stage).positions(0.5), right, atol=1e-5)
    stage.GetRootLayer().ClearStartTimeCode()
    assert AnimatedMesh(stage).duration == 1
    mesh.GetPrim().RemoveAPI(UsdSkel.BindingAPI)
    with pytest.raises(tulle.BadInputError, match="no skeleton moves it"):
        AnimatedMesh(stage)


def test_concave_left_handed_and_mirrored_faces_keep_their_area_and_side():
    stage, mesh = stage_with([(-1, 0, 2), (3, 0, 0), (-1, 0, -2), (0, 0, 0)])
    assert_allclose(areas_upward(AnimatedMesh(stage)), [3, 3])
    mesh.AddScaleOp().Set((-1, 1, 1))
    assert_allclose(areas_upward(AnimatedMesh(stage)), [3, 3])
    mesh.CreateOrientationAttr("leftHanded")
    assert_allclose(areas_upward(AnimatedMesh(stage)), [-3, -3])


def test_what_is_no_one_steady_mesh_is_refused(tmp_path):
    with pytest.raises(tulle.BadInputError, match=r"absent\.usd"):
        AnimatedMesh(tmp_path / "absent.usd")
    stage, mesh = stage_with(SQUARE)
    UsdGeom.Mesh.Define(stage, "/empty")
    for prim, cause in [(None, "/body, /empty"), ("/head", "no mesh"), ("/empty", "no points")]:
        with pytest.raises(tulle.BadInputError, match=cause):
            AnimatedMesh(stage, prim)
    UsdGeom.PointInstancer.Define(stage, "/crowd")
    UsdGeom.Mesh.Define(stage, "/crowd/one")
    with pytest.raises(tulle.BadInputError, match="prototype"):
        AnimatedMesh(stage, "/crowd/one")
    mesh.GetFaceVertexIndicesAttr().Set([0, 1, 2, 4], 24)
    with pytest.raises(tulle.BadInputError, match="do not fit"):
        AnimatedMesh(stage, "/body")
    mesh.GetFaceVertexIndicesAttr().Set([0, 1, 2, 3], 30)
    with pytest.raises(tulle.BadInputError, match="changes its faces at time code 30"):
        AnimatedMesh(stage, "/body")


def skinned_square():
    """Its one joint rises 1 m in a second."""
    stage, mesh = stage_with(SQUARE, "/root/body")
    UsdSkel.Root.Define(stage, "/root")
    skeleton = UsdSkel.Skeleton.Define(stage, "/root/skeleton")
    skeleton.CreateJointsAttr(["hip"])
    skeleton.CreateBindTransformsAttr([Gf.Matrix4d(1)])
    skeleton.CreateRestTransformsAttr([Gf.Matrix4d(1)])
    clip = UsdSkel.Animation.Define(stage, "/root/clip")
    clip.CreateJointsAttr(["hip"])
    clip.CreateRotationsAttr([Gf.Quatf(1)])
    clip.CreateScalesAttr([(1, 1, 1)])
    for time, height in ((24, 0), (48, 1)):
        clip.CreateTranslationsAttr().Set([(0, height, 0)], time)
    UsdSkel.BindingAPI.Apply(skeleton.GetPrim()).CreateAnimationSourceRel().AddTarget("/root/clip")
    binding = UsdSkel.BindingAPI.Apply(mesh.GetPrim())
    binding.CreateSkeletonRel().AddTarget("/root/skeleton")
    binding.CreateJointIndicesPrimvar(False, 1).Set([0] * 4)
    binding.CreateJointWeightsPrimvar(False, 1).Set([1] * 4)
    return stage, binding, clip


@pytest.mark.parametrize("is_rigid", [False, True])
def test_a_baked_skin_plays_and_one_without_its_root_is_refused(is_rigid):
    stage, binding, _ = skinned_square()
    if is_rigid:
        binding.SetRigidJointInfluence(0, 1)
    stage.GetPrimAtPath("/root").SetTypeName("Xform")
    with pytest.raises(tulle.BadInputError, match="needs a SkelRoot"):
        AnimatedMesh(stage)
    assert UsdSkel.BakeSkinning(UsdSkel.Root.Define(stage, "/root"))
    assert not stage.GetPrimAtPath("/root").IsA(UsdSkel.Root)
    assert_allclose(AnimatedMesh(stage).positions(0.5), SQUARE + (0, 0.5, 0), atol=1e-6)


@pytest.mark.parametrize("bind", [1, -1])
@pytest.mark.parametrize("joint", [1, -1])
def test_a_skin_that_mirrors_keeps_its_side(bind, joint):
    stage, binding, clip = skinned_square()
    binding.CreateGeomBindTransformAttr(Gf.Matrix4d(1).SetScale((bind, 1, 1)))
    clip.GetScalesAttr().Set([(1, 1, joint)])
    assert_allclose(areas_upward(AnimatedMesh(stage)), [2, 2])


def stage_of(metadata, motion):
    stage = Usd.Stage.CreateInMemory()
    stage.GetRootLayer().ImportFromString(
        f"""#usda 1.0
        ( metersPerUnit = 1; timeCodesPerSecond = 30; {metadata} )
        def Mesh "body" {{
            point3f[] points = [(0, 0, 0), (0, 0, 1), (1, 0, 0)]
            int[] faceVertexCounts = [3]
            int[] faceVertexIndices = [0, 1, 2]
            double xformOp:translateY.{motion}
            uniform token[] xformOpOrder = ["xformOp:translateY"]
        }}"""
    )
    return stage


@pytest.mark.parametrize(
    "motion",
    ["timeSamples = {10: 0, 40: 3}", "spline = {10: 0; post linear, 40: 3; post linear}"],
)
@pytest.mark.parametrize(
    ("metadata", "duration", "height"),
    [
        ("", 1, 1.5),
        ("startTimeCode = 25", 0.5, 3),
        ("endTimeCode = 70", 2, 1.5),
        ("startTimeCode = 0; endTimeCode = 0", 4 / 3, 0.5),
    ],
)
def test_samples_and_knots_give_the_times_that_a_stage_does_not(motion, metadata, duration, height):
    mesh = AnimatedMesh(stage_of(metadata, motion))
    assert mesh.duration == pytest.approx(duration)
    assert_allclose(mesh.positions(0.5)[:, 1], height)


def test_an_instance_plays_its_value_clips_at_its_own_offset(tmp_path):
    clip, mesh = stage_with(SQUARE, "/asset/body")
    for time, height in ((0, 0), (24, 1)):
        mesh.GetPointsAttr().Set(SQUARE + np.float32([0, height, 0]), time)
    clip.Export(str(tmp_path / "clip.usda"))
    asset, _ = stage_with(SQUARE, "/asset/body")
    asset.GetAttributeAtPath("/asset/body.points").Clear()
    clips = Usd.ClipsAPI(asset.GetPrimAtPath("/asset/body"))
    clips.SetClipAssetPaths([str(tmp_path / "clip.usda")])
    clips.SetClipPrimPath("/asset/body")
    clips.SetClipActive([(0, 0)])
    clips.SetClipTimes([(0, 0), (48, 24)])
    asset.GetRootLayer().Export(str(tmp_path / "asset.usda"))
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageMetersPerUnit(stage, 1)
    for name in ("/one", "/two"):
        prim = UsdGeom.Xform.Define(stage, name).GetPrim()
        prim.GetReferences().AddReference(
            str(tmp_path / "asset.usda"), "/asset", Sdf.LayerOffset(100)
        )
        prim.SetInstanceable(True)
    mesh = AnimatedMesh(stage, "/two")
    assert mesh.duration == 2
    assert_allclose(mesh.positions(1), SQUARE + (0, 0.5, 0))


def test_a_runs_usd_keeps_its_mesh_when_an_xform_references_it(write_scene, tmp_path):
    with tulle.Scene(write_scene(), device="reference") as scene:
        scene.run(tmp_path / "out", format="usd")
        last = scene.objects["flag"].positions()
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageMetersPerUnit(stage, 1)
    shot = UsdGeom.Xform.Define(stage, "/shot")
    shot.GetPrim().GetReferences().AddReference(str(tmp_path / "out/flag.usd"))
    shot.AddTranslateOp().Set((1, 0, 0))
    mesh = AnimatedMesh(stage, "/shot/flag")
    assert mesh.duration == pytest.approx(0.1)
    assert_allclose(mesh.positions(0.1), last + (1, 0, 0), atol=1e-6)
    assert_allclose(AnimatedMesh(tmp_path / "out/flag.usd", "/flag").positions(1), last, atol=1e-6)


def test_a_usd_whose_default_prim_is_its_mesh_is_resumed(write_scene, tmp_path):
    """Release 1.0 wrote that, and listed no files."""

    def run(folder, frames, resume=False):
        with tulle.Scene(write_scene(), device="reference") as scene:
            scene.run(
                tmp_path / folder, format="usd", frames=frames, checkpoint_every=3, resume=resume
            )
        return tmp_path / folder / "flag.usd"

    path = run("parts", 3)
    text = re.sub(r"def Xform.*\n{\n", "", path.read_text())
    path.write_text(text.removesuffix("}\n"))
    report = json.loads((path.parent / "report.json").read_text())
    del report["files"]
    (path.parent / "report.json").write_text(json.dumps(report))
    (path.parent / ".tulle-run").unlink()
    layer = Sdf.Layer.FindOrOpen(str(path))
    assert layer.GetPrimAtPath("/flag").typeName == "Mesh"
    assert run("parts", 6, resume=True).read_text() == run("whole", 6).read_text()


def test_materials_come_back_from_a_run_and_its_usd(tmp_path):
    image = (Path(__file__).parents[2] / "examples/forces/dabs.png").read_bytes()
    (tmp_path / "print.png").write_bytes(image)
    (tmp_path / "coat.mtl").write_text(
        "newmtl shell\nmap_Kd -s 2 3 print.png\nnewmtl lining\nKd 0 0 0.5\n"
    )
    (tmp_path / "coat.obj").write_text(
        "mtllib coat.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nvt 0 0\nvt 1 0\nvt 1 1\n"
        "vt 0 1\nusemtl shell\nf 1/1 2/2 3/3 4/4\nusemtl lining\nf 2/1 5/2 3/3\n"
    )
    text = '{"objects": [{"name": "coat", "type": "cloth", "mesh": "coat.obj"}]}'
    with tulle.Scene(tmp_path / "scene.json", text=text, device="reference") as scene:
        given = scene.appearance("coat")
        scene.run(tmp_path / "out", frames=0, format="usd")
    AnimatedMesh(tmp_path / "out/coat.usd").export(tmp_path / "back.obj", tmp_path / "back.pc2")
    back = tulle.read_appearance(tmp_path / "back.obj")
    right = [tulle.Material("shell", (1, 1, 1), image), tulle.Material("lining", (0, 0, 0.5), None)]
    assert given.materials == back.materials == right
    assert list(back.triangle_materials) == [0, 0, 1]
    assert np.array_equal(back.uvs, given.uvs) and list(back.uvs.max(axis=(0, 1))) == [2, 3]
