import json
import os
import signal
from pathlib import Path

import pandas as pd
import pytest
from conftest import limp, untimed

import throng
from throng._worker import adapter_of

# Ray then takes 127.0.0.1 for this machine's address, without looking for another.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

SETTINGS = {"solver.substeps": [4, 8], "count": [1, 2]}


class Stop(Exception):
    pass


def write_scene():
    """It needs a file by a relative path, and another by an absolute one."""
    Path("scenes").mkdir()
    with pytest.warns(throng.SceneWarning, match="glTF cannot hold"):
        throng.fit("builtin:mannequin").save("hero.glb")
    Path("floor.obj").write_text("v -9 0.1 -9\nv 9 0.1 -9\nv 0 0.1 9\nf 1 2 3\n")
    keys = {**limp(character="../hero.glb", on_level=True), "level": [{"file": Path("floor.obj").absolute()}]}
    Path("scenes/a.toml").write_text(throng.Scene(keys, expect={"present": 2}).to_toml())
    return "scenes/a.toml"


@pytest.fixture(scope="module")
def cluster():
    """Two nodes on loopback, each of which claims one GPU."""
    from ray.cluster_utils import Cluster

    node = {"num_cpus": 1, "num_gpus": 1, "object_store_memory": 100 << 20}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    cluster.add_node(**node)
    yield cluster.address
    cluster.shutdown()


def test_rows_are_in_order_and_open_in_pandas_and_compare(command):
    rows = throng.sweep(limp(), SETTINGS, seeds=[5, 6], results="rows.jsonl")
    table = pd.json_normalize(rows)
    assert list(table["substeps"]) == [4] * 4 + [8] * 4 and list(table["settings.seed"]) == [5, 6] * 4
    alone = untimed(throng.run(limp(), set={"solver.substeps": 8}, count=2, seed=5))
    assert alone.items() <= rows[6].items() and rows[6]["variant"] == "solver.substeps=8,count=2,seed=5"
    assert [entry["name"] for entry in command("compare rows.jsonl")["entries"]] == [
        f"rows {row['variant']}" for row in rows
    ]
    with pytest.raises(throng.InputError, match="substeps"):
        throng.sweep({**limp(), "seconds": 900_000}, {"solver.substeps": [4, -1]})


def test_a_stopped_sweep_goes_on_where_it_was_and_another_cannot_take_its_file():
    first, later = [], []

    def stop_at_two(row):
        first.append(row)
        if len(first) == 2:
            raise Stop

    with pytest.raises(Stop):
        throng.sweep(limp(), SETTINGS, results="rows.jsonl", on_row=stop_at_two)
    with open("rows.jsonl", "a") as file:
        file.write('{"job": "cut sh')
    rows = throng.sweep(limp(), SETTINGS, results="rows.jsonl", on_row=later.append)
    assert rows == first + later and len(later) == 2
    saved = Path("rows.jsonl").read_text()
    assert [json.loads(line) for line in saved.splitlines()] == rows
    Path("notes.txt").write_text("mine")
    for name, text in [("rows.jsonl", saved), ("notes.txt", "mine")]:
        with pytest.raises(throng.InputError, match="give another name"):
            throng.sweep(limp(heading=9), SETTINGS, results=name)
        assert Path(name).read_text() == text


def test_two_nodes_give_the_same_rows_though_the_files_go_and_a_worker_is_killed(cluster):
    import ray
    from ray._private.state import actors

    scene, killed = write_scene(), []
    expected = throng.sweep(scene, SETTINGS, seeds=range(3))

    def sabotage(_):
        alive = [actor for actor in actors().values() if actor["State"] == "ALIVE"]
        if not killed and len(alive) == 2:
            assert len({actor["Address"]["NodeID"] for actor in alive}) == 2
            killed.extend(actor["Pid"] for actor in alive)
            for pid in killed:
                os.kill(pid, signal.SIGKILL)
            for name in [scene, "hero.glb", "floor.obj"]:
                os.remove(name)

    rows = throng.sweep(scene, SETTINGS, seeds=range(3), ray=cluster, on_row=sabotage)
    assert killed and not ray.is_initialized()
    assert [untimed(row) for row in rows] == [untimed(row) for row in expected]
    assert [row["passed"] for row in rows] == [row["ragdolls"] == 2 for row in rows]


def test_a_suite_on_the_cluster_has_the_commands_results_and_brings_its_failures_back(cluster, command):
    write_scene()
    Path("scenes/b.toml").write_text(
        throng.Scene(limp(), expect={"finite": True}, test={"sweep": {"seed": [1, 2]}}).to_toml()
    )
    results = throng.run_tests("scenes", ray=cluster, junit="a.xml", journal="journal.jsonl")
    assert not results.passed and "<failure" in Path("a.xml").read_text()
    assert all(Path(results["cases"][0][kind]).stat().st_size for kind in ["picture", "snapshot"])
    assert throng.run_tests("scenes", journal="journal.jsonl") == results

    def verdicts(results):
        return [(case["name"], case["status"], case["figures"]["hash"]) for case in results["cases"]]

    assert verdicts(results) == verdicts(command("test scenes"))


def test_a_local_ray_is_started_and_stopped():
    rows = throng.sweep(limp(), seeds=[1, 2], ray="local")
    assert [row["hash"] for row in rows] == [throng.run(limp(), seed=seed)["hash"] for seed in [1, 2]]


def test_a_worker_finds_the_card_that_ray_gave_it(folder, monkeypatch):
    places = ["0000:41:00.0", "0000:01:00.0", ""]
    found = [{"name": "card", "backend": "vulkan", "pci_bus_id": place, "software": not place} for place in places]
    monkeypatch.setenv("PATH", str(folder))
    assert [adapter_of(card, found) for card in "01"] == [1, 0]
    Path("nvidia-smi").write_text('#!/bin/sh\n[ "$1" = --id=GPU-7 ] && echo 00000000:41:00.0')
    Path("nvidia-smi").chmod(0o755)
    assert adapter_of("GPU-7", found) == 0
    with pytest.raises(throng.GpuError, match="GPU 1"):
        adapter_of("1", found)
