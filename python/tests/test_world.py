import contextlib
import csv
import io
import math

import numpy as np
import pytest
from conftest import limp, living, untimed
from PIL import Image

import throng
from throng import Mode

SPACE = {"world": {"ground": False, "gravity": [0, 0, 0]}}


def test_it_steps_to_the_poses_figures_and_outcomes_of_a_run():
    figures = throng.run(limp(), poses="a.npy", pose_every=1, outcomes="a.csv")
    world, frames = throng.Scene(limp()).build(), np.load("a.npy")
    for count in [1, 1, 10, 18]:
        world.step(count)
        assert np.array_equal(world.poses(), frames[world.steps - 1])
    assert world.figures() == untimed(figures) and world.time == 0.5
    with open("a.csv") as file:
        assert list(world.outcomes()["x_m"]) == [float(row["x_m"]) for row in csv.DictReader(file)]
    assert world.outcomes()["stuck"].dtype == bool and np.isnan(world.outcomes()["died_s"]).all()
    assert (world.modes() == Mode.LIMP).all() and np.isinf(world.health()).all() and world.bones()[0] == "pelvis"


def test_each_of_thousands_gets_its_own_action_in_one_call():
    count = 1500
    props = [{"count": count, "collider": [{"shape": "sphere", "radius": 0.1}], "isolated": True}]
    world = throng.Scene(SPACE, prop=props).build()
    chosen = np.random.default_rng(1).permutation(count)[:1200]
    expected = np.zeros((count, 3))
    expected[chosen] = np.random.default_rng(2).uniform(-3, 3, (len(chosen), 3))
    # Each of these needs more of the world than the one before, whose change is still waiting.
    world.reset(0)
    world.apply(np.arange(count) % 2 == 0, push=[0, 1, 0])
    world.apply(chosen, push=expected[chosen])
    expected[::2, 1] += 1
    world.step()
    assert np.abs(world.velocities()[:, 0, :3] - expected).max() < 1e-4


def test_the_living_take_goals_shots_and_actions():
    world = throng.Scene(living()).build()
    world.step(6)
    start = world.poses()[:, 0, :3]
    goals = start[:2] * [1, 0, 1] + [[0, 0, 1.5], [0, 0, -1.5]]
    world.apply([0, 1], goal=goals, speed=1.4)
    muzzle = start[2] + [0, 0.3, 2]
    hits = world.raycast(muzzle, [[0, 0, -2], [0, -1, 0], [0, 1, 0]])
    assert list(hits.ragdoll) == [2, -1, -1] and hits.distance[1:] == pytest.approx([muzzle[1], math.inf], abs=1e-4)
    world.shoot(muzzle, [0, 0, -1], damage=10, impulse=0)
    world.step()
    shot = world.figures()["log"]["entries"][0]
    assert (shot["what"], shot["ragdoll"], shot["bone"]) == ("shot", 2, world.bones(2)[hits.body[0]])
    assert list(world.health()[:2]) == [100, 100] and world.health()[2] < 100

    before = world.snapshot("a.snap")
    ends = []
    for snapshot in [None, before, "a.snap"]:
        snapshot and world.restore(snapshot)
        world.shoot([muzzle] * 2, [0, 0, -1], damage=[60, 70])
        world.step(190)
        ends.append((world.poses().tobytes(), world.figures()["log"]))
    assert ends[0] == ends[1] == ends[2] and (ends[0][1]["shot"], ends[0][1]["died"]) == (3, 1)
    assert np.linalg.norm((world.poses()[:2, 0, :3] - goals)[:, ::2], axis=1).max() < 0.6
    assert list(world.modes()[:, 0]) == [Mode.CONTROLLED, Mode.CONTROLLED, Mode.LIMP]
    world.apply(0, route=[start[0] * [1, 0, 1], start[0] * [1, 0, 1] + [2, 0, 0]])
    world.step(240)
    assert world.poses()[0, 0, 0] > start[0, 0] + 1.3


def test_a_driven_crowd_follows_its_targets():
    world = throng.Scene(SPACE, **limp(2, mode="controlled", exact=True, vary={})).build(driven=[0])
    before, targets = world.poses(), np.stack([world.rest_pose()] * 2)
    targets[:, :, 1] += [[0.25], [0.125]]
    world.set_targets(None, targets)
    world.step()
    assert np.abs(world.poses()[:, :, 1] - before[:, :, 1] - [[0.25], [0.125]]).max() < 1e-4


def test_a_reset_cancels_earlier_actions_and_arrays_go_back_as_they_were_read():
    world = throng.Scene(living()).build(spare=1)
    world.remove(0)
    world.step()
    world.apply(damage=np.arange(len(world)) * 10.0)
    world.apply(1, mode=Mode.LIMP)
    world.reset(1)
    world.step()
    assert list(world.health()[1:3]) == [100, 80] and world.modes()[1, 0] == Mode.CONTROLLED
    world.frame((64, 36), ragdoll=2).save("a.png")
    assert Image.open("a.png").size == (64, 36)


def test_ragdolls_are_spawned_removed_and_reset():
    world = throng.Scene(limp(3, isolated=True)).build(spare=1)
    assert list(world.crowds()) == [0, 0, 0, -1]
    world.step(20)
    first = world.poses()
    world.reset([1])
    with pytest.raises(throng.InputError, match="room for 1 more, not 2"):
        world.spawn([[5, 0, 0], [7, 0, 0]])
    assert list(world.spawn([5, 0, 0])) == [3]
    world.remove(2)
    world.step(20)
    second = world.poses()
    assert np.array_equal(second[1], first[1]) and not np.array_equal(second[0], first[0])
    assert list(world.present()) == [True, True, False, True] and abs(second[3, 0, 0] - 5) < 1.5
    world.reset(3)
    assert list(world.spawn([9, 0, 0])) == [2]
    world.step(20)
    assert np.array_equal(world.poses()[3], second[3])


def test_a_frame_is_the_commands_picture_and_shows_in_a_notebook():
    throng.run(limp(), image="a.png", size=(96, 64))
    world = throng.Scene(limp()).build()
    world.step(30)
    frame = world.frame((96, 64))
    assert np.array_equal(frame, Image.open("a.png").convert("RGB"))
    assert np.array_equal(frame, Image.open(io.BytesIO(frame._repr_png_())))
    assert not np.array_equal(frame, world.frame((96, 64), ragdoll=1, colour="speed"))


def test_a_call_that_is_refused_names_the_cause_and_changes_nothing():
    world, twin = (throng.Scene(limp()).build() for _ in range(2))
    for each in (world, twin):
        each.apply(0, wake=True)
    for call, words in [
        (lambda: world.apply([0, 9], push=[0, 1, 0]), "there is no ragdoll 9"),
        (lambda: world.apply([1, 1], push=[0, 1, 0]), "listed twice"),
        (lambda: world.apply(-1, push=[0, 1, 0]), "numbers from 0"),
        (lambda: world.apply(push=np.ones((3, 3))), "has 3 values, for 4 ragdolls"),
        (lambda: world.apply([0, 1], push=[[0, 1, 0], [0, math.nan, 0]]), "`push"),
        (lambda: world.apply(pussh=[0, 1, 0]), "did you mean `push`"),
        (lambda: world.apply(at=2, push=[0, 1, 0]), "`at`: is no action"),
        (lambda: world.apply(push=[0, 1, 0], bone="tail"), "tail"),
        (lambda: world.apply(damage=5), "would be ignored"),
        (lambda: world.shoot([0, 1, 0], [0, 0, 0]), "direction"),
        (lambda: world.set_targets(0, np.zeros((1, 16, 7))), "`driven`"),
        (lambda: world.restore(b"nonsense"), "snapshot"),
        (lambda: world.restore("no.snap"), "no.snap: No such file"),
        (lambda: world.apply(0, push=[0, math.nan, 0]), "`push`"),
        (lambda: throng.run(limp(), cuont=2), "did you mean `--count`"),
        (lambda: throng.sweep(limp(), results="absent/rows.jsonl"), "absent/rows.jsonl: No such"),
        (lambda: world.frame((0, 0)), "cannot be 0x0"),
    ]:
        with pytest.raises(throng.InputError, match=words):
            call()
    for each in (world, twin):
        each.step(10)
    assert np.array_equal(world.poses(), twin.poses())


def test_no_argument_panics_or_crashes():
    odd = [
        None,
        -1,
        2**70,
        1e300,
        math.nan,
        math.inf,
        "",
        "\0\udc80",
        b"",
        [],
        [[]],
        {},
        [1e30] * 3,
        np.zeros((0, 3)),
        object(),
    ]
    world = throng.Scene(limp(2)).build(spare=2, driven=[0])
    calls = [
        lambda x: throng.Scene(x),
        lambda x: throng.Scene(seconds=x),
        lambda x: throng.Scene(limp(1, position=x)).build(),
        lambda x: throng.Scene(limp(1)).build(spare=x),
        lambda x: throng.Scene(limp(1)).build(driven=[x]),
        lambda x: throng.run(limp(1), seconds=0, count=x),
        lambda x: throng.fit(x),
        lambda x: world.step(x),
        lambda x: world.apply(x, wake=True),
        lambda x: world.apply(push=x),
        lambda x: world.apply(gravity_factor=[x, x]),
        lambda x: world.shoot(x, [0, -1, 0], radius=x),
        lambda x: world.shoot([0, 3, 0], x),
        lambda x: world.raycast(x, [0, -1, 0]),
        lambda x: world.raycast([0, 3, 0], [0, -1, 0], range=x),
        lambda x: world.set_targets([0], np.full((1, 16, 7), x)),
        lambda x: world.spawn(x),
        lambda x: world.spawn([9, 0, 0], crowd=x, scale=x),
        lambda x: world.reset(x),
        lambda x: world.restore(x),
        lambda x: world.bones(x),
        lambda x: world.frame((x, 8)),
        lambda x: world.frame((8, 8), eye=x),
    ]
    for call in calls:
        for value in odd:
            # A panic is a BaseException, which this lets through.
            with contextlib.suppress(Exception):
                call(value)
        world.step()
    assert world.poses().shape == (4, 16, 7)
