"""Batches on real worker processes: its own, and a Dask cluster's over loopback."""

import contextlib
import csv
import fcntl
import json
import os
import pty
import signal
import struct
import subprocess
import sys
import termios
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import distributed
import psutil
import pytest

import tulle
from tulle import batch

COMMAND = Path(sys.executable).with_name("tulle-batch")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as made:
        yield made


@pytest.fixture
def run(cluster, tmp_path):
    def on_cluster(jobs, **options):
        cluster.wait_for_workers(2)
        options = {"devices": ["reference"], "allow_plugins": True} | options
        return batch.run(jobs, tmp_path / "out", scheduler=cluster.scheduler_address, **options)

    return on_cluster


@pytest.fixture
def gated_scene(write_scene, gate):
    """It stops at the gate in frame 6."""

    def write(name, **settings):
        plugin = {"file": str(gate.plugin), "time": 5.5 / 60, **settings}
        return write_scene(name, {"plugins": {"gate": plugin}}, frames=8)

    return write


def read_table(folder):
    with open(folder / "verdicts.csv", newline="") as file:
        return list(csv.DictReader(file))


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.obj")}


def test_a_grid_gives_each_scene_its_values_and_a_rerun_does_only_what_changed(
    run, write_scene, tmp_path
):
    loose = {"pins": [], "damping": 0, "air_drag": 0}
    path, out = write_scene(cloth=loose, gravity=[0, 0, 0]), tmp_path / "out"
    results = run(batch.grid(path, {"gravity.1": [-2, -4]}))
    for result, fall in zip(results, [0.01, 0.02], strict=True):
        last = tulle.read_mesh(out / result.job.name / "flag_0006.obj")
        assert last.positions[:, 1] == pytest.approx(-fall, rel=0.03)
    rows = [(row["verdict"], row["gravity.1"], row["frames"]) for row in read_table(out)]
    assert rows == [("passed", "-2", "6"), ("passed", "-4", "6")]

    before, jobs = stamps(out), batch.grid(path, {"gravity.1": [-1, -2, -4]})
    assert [result.skipped for result in run(jobs)] == [False, True, True]
    assert before.items() <= stamps(out).items() and len(read_table(out)) == 3

    assert [result.resumed_from for result in run(jobs, frames=8)] == [6, 6, 6]
    with open(tmp_path / "sheet.obj", "a") as mesh:
        mesh.write("# edited\n")
    assert {(each.skipped, each.resumed_from) for each in run(jobs, frames=8)} == {(False, None)}
    assert not (out / ".batch").exists()


def wait_for_end_of(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        for _ in range(3000):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.01)
        pytest.fail(f"the process {pid} goes on")


@pytest.mark.parametrize("whom", ["the scene's process", "the Dask worker"])
def test_a_killed_workers_scene_resumes_to_the_same_bytes(
    run, write_scene, gated_scene, gate, tmp_path, whom
):
    jobs = batch.scenes([gated_scene("held"), *(write_scene(f"other{i}") for i in range(3))])
    with ThreadPoolExecutor() as threads:
        results = threads.submit(run, jobs, checkpoint_every=2, format="obj,pc2")
        worker = gate.wait_for_arrival()
        with pytest.raises(tulle.BadInputError, match="another batch"):
            batch.run(jobs, tmp_path / "out")
        victim = (
            psutil.Process(worker).parent() if whom == "the Dask worker" else psutil.Process(worker)
        )
        assert os.getpid() not in (worker, victim.pid)
        victim.kill()
        wait_for_end_of(worker)
        gate.open()
    assert [result.verdict for result in results.result()] == ["passed"] * 4
    assert results.result()[0].resumed_from == 4
    unbroken = tulle.Scene(jobs[0].scene, device="reference", allow_plugins=True)
    unbroken.run(tmp_path / "whole", format="obj,pc2")
    for name in ("flag.pc2", "flag_0008.obj"):
        assert (tmp_path / "out/held" / name).read_bytes() == (
            tmp_path / "whole" / name
        ).read_bytes()


def test_bad_scenes_are_reported_and_stop_no_other(run, write_scene, gated_scene, tmp_path):
    tight = {"rest_scale": 0.5, "pins": [{"vertices": list(range(25))}]}
    paths = [
        gated_scene("deadly", deadly=True),
        write_scene("misspelt", {"frition": 1}),
        tmp_path / "absent.json",
        write_scene("strict", tight, limits={}),
        write_scene("lenient", tight),
        write_scene("good"),
    ]
    results = run(batch.scenes(paths))
    assert [(result.verdict, result.ok) for result in results] == [
        ("crashed", False),
        ("error", False),
        ("error", False),
        ("failed", False),
        ("failed", True),
        ("passed", True),
    ]
    reasons = [row["reason"] for row in read_table(tmp_path / "out")]
    assert "friction" in reasons[1] and "absent.json" in reasons[2] and "strain" in reasons[3]


def test_each_worker_holds_a_device_of_its_own(run, write_scene, gated_scene, gate, tmp_path):
    """While one worker is held, the other runs all the rest."""
    jobs = batch.scenes([gated_scene("held"), *(write_scene(f"other{i}") for i in range(3))])
    with ThreadPoolExecutor() as threads:
        results = threads.submit(run, jobs, devices=["reference", 0])
        gate.wait_for_arrival()
        while not (tmp_path / "out/other2/job.json").exists() and not results.done():
            wait([results], timeout=0.01)
        gate.open()
    held, *others = (result.device for result in results.result())
    assert len(set(others)) == 1 and tulle.devices()[0].name in (held, others[0])
    assert held != others[0]


def test_a_worker_with_spare_threads_takes_no_second_scene(
    cluster, run, write_scene, gated_scene, gate, tmp_path
):
    """Another batch holds one worker, and this one's scenes all go to the other."""
    with ThreadPoolExecutor() as threads:
        held = threads.submit(run, batch.scenes(gated_scene("held")))
        gate.wait_for_arrival()
        jobs = batch.grid(write_scene(), {"fps": range(60, 64)})
        options = {"devices": ["reference"], "scheduler": cluster.scheduler_address}
        results = batch.run(jobs, tmp_path / "second", **options)
        assert not held.done()
        gate.open()
    assert {result.verdict for result in results + held.result()} == {"passed"}


@pytest.mark.parametrize("limit", ["time_limit", "stall_limit"])
def test_a_scene_that_is_stuck_in_c_is_stopped_and_can_go_on(
    run, write_scene, gated_scene, gate, tmp_path, limit
):
    jobs = batch.scenes(gated_scene("held"))
    (result,) = run(jobs, checkpoint_every=2, **{limit: 1})
    assert (result.verdict, result.ok) == ("timeout", False)
    assert limit.replace("_", " ") in read_table(tmp_path / "out")[0]["reason"]
    assert not psutil.pid_exists(gate.wait_for_arrival())
    gate.open()
    (result,) = run(jobs)
    assert (result.verdict, result.resumed_from) == ("passed", 4)


def test_notices_reach_the_table_and_a_likely_wrong_unit_fails(run, write_scene, tmp_path):
    jobs = batch.scenes([write_scene("tiny", units="mm"), write_scene("told", {"units": "m"})])
    for skipped in (False, True):
        tiny, told = run(jobs, frames=1)
        assert (tiny.verdict, told.verdict) == ("failed", "passed")
        assert tiny.skipped == skipped and "mm across" in tiny.notices[0] and not told.notices
        cells = [row["notices"] for row in read_table(tmp_path / "out")]
        assert cells == [" | ".join(tiny.notices), ""]


@pytest.mark.parametrize("of_1_0", [False, True])
@pytest.mark.parametrize("name", ["flag_0002.500.obj", "flag.pc2"])
def test_lost_output_is_made_again(run, write_scene, tmp_path, name, of_1_0):
    jobs, folder = batch.scenes(write_scene()), tmp_path / "out/scene"
    run(jobs, format="obj,pc2", samples=2)
    whole = (folder / name).read_bytes()
    for lose in (Path.unlink, lambda path: path.write_bytes(b"")):
        if of_1_0:
            report = json.loads((folder / "report.json").read_text())
            del report["files"], report["notices"]
            (folder / "report.json").write_text(json.dumps(report))
            (folder / ".tulle-run").unlink()
        assert run(jobs, format="obj,pc2", samples=2)[0].skipped
        lose(folder / name)
        (result,) = run(jobs, format="obj,pc2", samples=2)
        assert (result.verdict, result.skipped) == ("passed", False)
        assert (folder / name).read_bytes() == whole


def test_a_rerun_of_some_scenes_keeps_the_others_rows(run, write_scene, tmp_path):
    out = tmp_path / "out"
    jobs = batch.grid(write_scene(), {"frames": [1, 2, 3, "=1"]})
    run(jobs)
    before = (out / "verdicts.csv").read_text()
    run(jobs[1:2])
    assert (out / "verdicts.csv").read_text() == before
    (out / jobs[0].name / "flag_0001.obj").unlink()
    run(batch.grid(write_scene("other"), {"fps": [30]}))
    rows = read_table(out)
    assert [row["verdict"] for row in rows] == ["unfinished", "passed", "passed", "error", "passed"]
    assert rows[0]["reason"] == "flag_0001.obj is gone" and rows[4]["fps"] == "30"


@pytest.mark.parametrize("name", ["verdicts.csv", "scene/job.json", "scene/flag_0001.obj"])
def test_a_users_file_goes_only_when_asked(run, write_scene, tmp_path, name):
    jobs, out = batch.scenes(write_scene()), tmp_path / "out"
    kept = [out / ".batch/notes", out / "verdicts.csv.part", out / "scene/job.json.part"]
    for path in [out / name, *kept]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    try:
        reason = run(jobs)[0].reason
    except tulle.BadInputError as refusal:
        reason = str(refusal)
    assert name in reason and (out / name).read_text() == "mine"
    assert run(jobs, overwrite=True)[0].verdict == "passed" and run(jobs)[0].skipped
    assert {path.read_text() for path in kept} == {"mine"}


def test_a_worker_without_its_device_is_left_out(run, write_scene, tmp_path, capsys):
    jobs = batch.grid(write_scene(), {"fps": range(60, 66)})
    assert {result.verdict for result in run(jobs, devices=["reference", 99])} == {"passed"}
    assert capsys.readouterr().err.count("leaving out the worker") == 1
    with pytest.raises(tulle.DeviceError, match="no worker can run a scene.*99"):
        run(jobs, devices=[99], frames=9)
    assert {row["verdict"] for row in read_table(tmp_path / "out")} == {"unfinished"}


def test_a_namesake_does_not_replace_a_finished_scene(run, write_scene, tmp_path):
    run(batch.scenes(write_scene()))
    before = stamps(tmp_path / "out")
    (tmp_path / "other").mkdir()
    (result,) = run(batch.scenes(write_scene("other/scene", {"mesh": "../sheet.obj"})))
    assert "holds the result of" in result.reason and stamps(tmp_path / "out") == before
    assert [row["verdict"] for row in read_table(tmp_path / "out")] == ["passed", "error"]
    run(batch.scenes(write_scene("third")))
    assert [row["verdict"] for row in read_table(tmp_path / "out")] == ["passed", "error", "passed"]
    run(batch.scenes(tmp_path / "scene.json"))
    assert [row["verdict"] for row in read_table(tmp_path / "out")] == ["passed", "passed"]


def test_text_stays_text_in_both_tables(cluster, write_scene, tmp_path):
    varied = "objects.flag.material==1+1,\x1b[2J"
    words = [write_scene(), "-o", tmp_path, "--vary", varied, "--device", "reference"]
    done = subprocess.run(
        [COMMAND, *words, "--scheduler", cluster.scheduler_address],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1 and "2 error" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    assert read_table(tmp_path)[0]["objects.flag.material"] == "'=1+1"


def test_the_command_opens_no_port_and_goes_on_after_an_interrupt(
    write_scene, gated_scene, gate, tmp_path
):
    gated_scene("held")
    (tmp_path / "list.txt").write_text("held.json\r\n\r\n", "utf-8-sig")
    command = [COMMAND, write_scene(), "--list", tmp_path / "list.txt", "-o", tmp_path / "out"]
    command += ["--workers", "1", "--allow-plugins", "--checkpoint-every", "2"]
    first = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    worker = psutil.Process(gate.wait_for_arrival())
    assert worker.parent().pid == first.pid and worker.parent().children(True) == [worker]
    for process in (worker, worker.parent()):
        assert not [each for each in process.net_connections("all") if each.laddr]
    os.killpg(first.pid, signal.SIGINT)
    while (tmp_path / "out/.batch/token").exists():
        time.sleep(0.01)
    gate.open()
    complaint = first.communicate()[1]
    assert first.returncode == 130 and "interrupted" in complaint and "Traceback" not in complaint
    assert [row["verdict"] for row in read_table(tmp_path / "out")] == ["passed", "unfinished"]

    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    table = subprocess.check_output(command, stderr=terminal, text=True)
    assert "2 passed (1 from an earlier batch)" in table
    assert "2/2" in os.read(screen, 1 << 16).decode()
    report = json.loads((tmp_path / "out/held/report.json").read_text())
    assert report["resumed_from"] >= 4 and report["backend"] == "opencl"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"devices": ["tpu"]}, "tpu"),
        ({"format": "abc"}, "abc"),
        ({"every": 0}, "every"),
        ({"workers": 0}, "workers"),
        ({"time_limit": -1}, "time_limit"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_written(write_scene, tmp_path, options, cause):
    with pytest.raises(tulle.BadInputError, match=cause):
        batch.run(batch.scenes(write_scene()), tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_scenes_that_run_together_write_the_same_bytes_and_fail_alone(write_scene, tmp_path):
    jobs = batch.grid(write_scene(gravity=[0, -9, 0]), {"gravity.1": [-2, "up", -4, -6]})
    files = []
    for together in (1, 4):
        out = tmp_path / f"out{together}"
        results = batch.run(jobs, out, workers=1, together=together, devices=["reference"])
        assert [each.verdict == "error" for each in results] == [False, True, False, False]
        files.append({path.relative_to(out): path.read_bytes() for path in out.rglob("*.obj")})
    assert len(files[0]) == 21 and files[0] == files[1]


def test_a_scene_that_stalls_among_others_is_the_only_one_stopped(
    write_scene, gated_scene, tmp_path
):
    jobs = batch.scenes([gated_scene("stuck"), write_scene("free", frames=8)])
    options = {"workers": 1, "together": 2, "devices": ["reference"], "allow_plugins": True}
    results = batch.run(jobs, tmp_path / "out", stall_limit=0.5, checkpoint_every=2, **options)
    assert [each.verdict for each in results] == ["timeout", "passed"]
    assert results[1].resumed_from == 4
