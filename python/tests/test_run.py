import multiprocessing
import os
import pickle
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import limp, untimed
from PIL import Image

import throng


def test_a_path_a_dict_and_a_scene_give_the_commands_figures_and_files(command):
    scene = throng.Scene(limp())
    Path("a.toml").write_text(scene.to_toml())
    expected = command("run a.toml --count 3 --seed 2 --set solver.substeps=4 --poses cli.npy")
    for source in [Path("a.toml"), limp(), pickle.loads(pickle.dumps(scene))]:
        flags = {"count": 3, "seed": np.int64(2), "set": {"solver.substeps": 4}, "poses": Path("ours.npy")}
        figures = throng.run(source, **flags, image="a.png", size=(64, 48), overlay=["limits", "contacts"])
        assert untimed(figures) == untimed(expected) and figures.passed
        assert Path("ours.npy").read_bytes() == Path("cli.npy").read_bytes()
    assert Image.open("a.png").size == (64, 48)
    assert throng.run(scene.with_settings({"solver.substeps": 4}, count=3, seed=2))["hash"] == expected["hash"]


def test_failures_come_by_kind_with_the_commands_messages(command):
    assert not throng.run({**limp(), "expect": {"present": 0}}).passed
    with pytest.raises(throng.InputError) as raised:
        throng.run("absent.toml")
    assert str(raised.value) == command("run absent.toml")["error"]
    with pytest.raises(ValueError, match="did you mean `seconds`"):
        throng.Scene(secnods=1)
    with pytest.raises(throng.InputError, match="--imag"):
        throng.run(limp(), imag="a.png")
    with pytest.raises(throng.GpuError, match="no adapter matches"):
        throng.run(limp(), adapter="no such card")
    with pytest.warns(throng.SceneWarning, match="no ragdolls"):
        throng.run(limp(0))


def test_a_dicts_paths_start_from_its_folder_and_a_rig_is_fitted_checked_and_saved(command):
    rig = throng.fit("builtin:mannequin", mass=80)
    assert rig.report == command("rig builtin:mannequin --mass 80")
    assert rig.check(no_run=True).passed
    Path("rigs").mkdir()
    rig.save("rigs/hero.rdl")
    assert command("check rigs/hero.rdl --no-run")["mass_kg"] == pytest.approx(80)
    scene = throng.Scene(seconds=0, crowd=[{"character": "hero.rdl", "count": 1}], folder="rigs")
    assert throng.run(scene)["bodies"] == rig.report["bodies"]
    assert throng.info("builtin:mannequin") == command("info builtin:mannequin")


@pytest.mark.parametrize("work", ["run", "step"])
def test_other_threads_run_meanwhile_and_ctrl_c_is_heeded(work):
    world = throng.Scene(limp()).build()
    world.step()

    def interrupt():
        for _ in range(20):
            time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        throng.run(limp(), seconds=900_000, snapshot="a.snap") if work == "run" else world.step(10**9)
    assert np.isfinite(world.poses()).all()
    assert work == "step" or throng.Scene.open("a.snap").build().steps > 0
    assert not throng.run(limp())["interrupted"]


def step_or_fail(world, queue):
    try:
        world.step()
    except throng.GpuError as error:
        queue.put(str(error))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_is_refused_and_does_not_hang():
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    context.Process(target=step_or_fail, args=(throng.Scene(limp()).build(), queue), daemon=True).start()
    assert "forked" in queue.get(timeout=60)
