"""A world to step."""

import json
import math
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._command import Figures
from ._errors import InputError, naming_file, warn
from ._frame import Frame
from ._progress import progress_bar
from ._values import PathLike, side_by_side, to_json

Scalar = TypeVar("Scalar", bound=np.generic)

# The actions that may differ between ragdolls, with the dimensions of a value that they all share.
OWN_ACTIONS = {
    **dict.fromkeys(["goal", "flee", "velocity", "set_velocity", "push", "impulse", "point"], 1),
    **dict.fromkeys(
        ["speed", "damage", "clip_time", "clip_speed", "gravity_factor", "stiffness_factor", "rigidity"], 0
    ),
}


class Mode(IntEnum):
    """What moves a body."""

    ABSENT = -1
    LIMP = 0
    POWERED = 1
    CONTROLLED = 2


class Hits(NamedTuple):
    """What each of `n` rays met first. If `ragdoll` and `level` are both -1, it met the ground, or missed."""

    distance: NDArray[np.float64]
    """`[n]`, infinite for a miss."""
    point: NDArray[np.float64]
    """`[n, 3]`, NaN for a miss."""
    normal: NDArray[np.float64]
    """`[n, 3]`, out of the surface."""
    ragdoll: NDArray[np.int64]
    """`[n]`, or -1."""
    body: NDArray[np.int64]
    """`[n]`: an index into that ragdoll's `bones`, or -1."""
    level: NDArray[np.int64]
    """`[n]`: the number of a `[[level]]`, or -1."""


class World:
    """Ragdolls on a GPU, made by `Scene.build`.

    Every array has a row for each slot, in spawn order, and each call returns a new one. `ragdolls` is a number, an
    array of numbers or a mask over the slots; None is everyone. Changes take effect at the start of the next step.
    """

    def __init__(self, native: _native.World) -> None:
        self._native = native
        self._slots, self._bodies, _, self._step_hz = native.sizes()

    def __len__(self) -> int:
        return self._slots

    def __repr__(self) -> str:
        return f"<throng.World of {len(self)} slots at {self.time:.3f} s>"

    @property
    def steps(self) -> int:
        """The steps taken so far."""
        return self._native.sizes()[2]

    @property
    def time(self) -> float:
        """The simulated seconds so far."""
        return self.steps / self._step_hz

    def step(self, count: int = 1, *, progress: bool | None = None) -> None:
        """Advances by `count` steps. It returns while the GPU is still at the last few; reading waits for them.

        After Ctrl-C the world is whole, at an earlier step.
        """
        if not 0 <= count < 2**31:
            raise InputError(f"the number of steps is {count}, and must be from 0 to {2**31 - 1}")
        left = count - self._native.step(count)
        if left:
            with progress_bar(progress, "step", left) as bar:
                while left:
                    taken = self._native.step(left)
                    left -= taken
                    bar.update(taken)

    def _read(self, array: str, dtype: type[Scalar], *shape: int) -> NDArray[Scalar]:
        return np.frombuffer(self._native.read(to_json(array)), dtype).reshape(len(self), *shape)

    def poses(self) -> NDArray[np.float32]:
        """`[ragdolls, bodies, 7]`: each bone's position and its rotation as x, y, z, w; zeros where there is none.

        It is one frame of `--poses`.
        """
        return self._read("poses", np.float32, self._bodies, 7)

    def velocities(self) -> NDArray[np.float32]:
        """`[ragdolls, bodies, 6]`: the velocity of each body's centre of mass, and its spin in radians a second."""
        return self._read("velocities", np.float32, self._bodies, 6)

    def modes(self) -> NDArray[np.int8]:
        """`[ragdolls, bodies]`: each body's `Mode`. That of body 0 says whether a character is on its feet."""
        return self._read("modes", np.int8, self._bodies)

    def health(self) -> NDArray[np.float32]:
        """`[ragdolls]`: infinite for one with no health to lose, and NaN for one that is not in the world."""
        return self._read("health", np.float32)

    def present(self) -> NDArray[np.bool_]:
        """`[ragdolls]`: whether each is in the world."""
        return self._read("present", np.bool_)

    def asleep(self) -> NDArray[np.bool_]:
        """`[ragdolls]`: whether each sleeps."""
        return self._read("asleep", np.bool_)

    def crowds(self) -> NDArray[np.int32]:
        """`[ragdolls]`: each one's crowd, or -1 for an empty slot. Props are numbered after the crowds."""
        return self._read("crowds", np.int32)

    def bones(self, ragdoll: int = 0) -> list[str]:
        """The bone of each of a ragdoll's bodies."""
        return [bone for bone, _ in self._native.bodies(ragdoll)]

    def rest_pose(self, ragdoll: int = 0) -> NDArray[np.float32]:
        """`[bodies, 7]`: a ragdoll's bones at rest, in the model space that `set_targets` takes."""
        return np.array([pose for _, pose in self._native.bodies(ragdoll)], np.float32)

    def outcomes(self) -> dict[str, NDArray[Any]]:
        """The columns of `--outcomes`, each `[ragdolls]`. A thing that never happened is NaN, False or empty."""
        header, *rows = json.loads(self._native.outcomes())
        cells = np.full((len(self), len(header)), "", object)
        cells[:, 0] = np.arange(len(self))
        for row in rows:
            cells[int(row[0])] = row
        return {name: typed_column(name, cells[:, index]) for index, name in enumerate(header)}

    def figures(self) -> Figures:
        """What `run` would return if the scene ended now, but for the time of a step."""
        text, passed = self._native.report()
        figures = Figures(json.loads(text))
        figures.passed = passed
        del figures["ms_per_step"]
        return figures

    def _numbers(self, ragdolls: ArrayLike | None) -> list[int] | None:
        if ragdolls is None:
            return None
        chosen = np.atleast_1d(ragdolls)
        if chosen.dtype == np.bool_ and chosen.shape == (len(self),):
            chosen = np.flatnonzero(chosen)
        if chosen.size and (chosen.ndim > 1 or chosen.dtype.kind not in "iu" or chosen.min() < 0):
            raise InputError(f"`ragdolls` must be numbers from 0, or a mask of {len(self)} booleans")
        return [int(number) for number in chosen.flat]

    def apply(self, ragdolls: ArrayLike | None = None, /, **actions: Any) -> None:
        """Does something to some ragdolls, with the action keys of a scene's `[[event]]`.

            >>> world.apply([3, 4], mode="limp", push=[0, 2, 0])
            >>> world.apply(goal=goals)  # [ragdolls, 3]

        These may have a value for each of `ragdolls`: the vectors `goal`, `flee`, `velocity`, `set_velocity`, `push`,
        `impulse` and `point`, and the numbers `speed`, `damage`, `clip_time`, `clip_speed`, `gravity_factor`,
        `stiffness_factor` and `rigidity`. Write `break` and `from` as `break_` and `from_`.
        """
        shared, own = {}, []
        for name, value in actions.items():
            if name in OWN_ACTIONS and np.ndim(value) == OWN_ACTIONS[name] + 1:
                rows = np.asarray(value, np.float64)
                own.append((name, (rows if OWN_ACTIONS[name] else rows[:, None]).tolist()))
            elif name == "mode" and isinstance(value, int | np.integer) and value in list(Mode):
                shared[name] = Mode(int(value)).name.lower()
            else:
                shared[name.removesuffix("_")] = value
        self._native.apply(self._numbers(ragdolls), to_json(shared), own)

    def shoot(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        *,
        impulse: ArrayLike = 10.0,
        damage: ArrayLike = 25.0,
        radius: ArrayLike = 0.0,
        range: ArrayLike = math.inf,
    ) -> None:
        """Fires shots, as a scene's `[[shot]]` does. Each argument is one value, or one for each shot."""
        shots = side_by_side(
            origin=(origin, 3),
            direction=(direction, 3),
            impulse=(impulse, 1),
            damage=(damage, 1),
            radius=(radius, 1),
            range=(range, 1),
        )
        self._native.shoot(shots.tobytes())

    def raycast(
        self, origin: ArrayLike, direction: ArrayLike, *, radius: ArrayLike = 0.0, range: ArrayLike = math.inf
    ) -> Hits:
        """Casts rays, or with a radius spheres, and changes nothing. Each argument is one value, or one for each."""
        rays = side_by_side(origin=(origin, 3), direction=(direction, 3), radius=(radius, 1), range=(range, 1))
        rows = np.frombuffer(self._native.cast_rays(rays.tobytes())).reshape(-1, 10).copy()
        ragdoll, body, level = rows[:, 7:].astype(np.int64).T
        return Hits(rows[:, 0], rows[:, 1:4], rows[:, 4:7], ragdoll, body, level)

    def set_targets(self, ragdolls: ArrayLike | None, poses: ArrayLike) -> None:
        """Gives members of a `driven` crowd the poses that their controlled and powered bodies follow.

        Args:
            poses: `[len(ragdolls), bodies, 7]` in model space, like `rest_pose`. They hold until the next call.
        """
        array = np.asarray(poses, np.float64)
        if array.ndim != 3 or array.shape[2] != 7:
            raise InputError(f"`poses` has the shape {array.shape}, and must be (ragdolls, bodies, 7)")
        self._native.set_targets(self._numbers(ragdolls), array.tobytes(), array.shape[1])

    def spawn(
        self,
        position: ArrayLike,
        *,
        crowd: int = 0,
        heading: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        velocity: ArrayLike = (0, 0, 0),
    ) -> NDArray[np.int64]:
        """Adds members to a crowd, in free slots, and returns their numbers.

        `position` is in the scene. The others add to the crowd's own, as in its `places`, with `heading` in degrees.
        """
        rows = side_by_side(position=(position, 3), heading=(heading, 1), scale=(scale, 1), velocity=(velocity, 3))
        places = [{"position": row[:3], "heading": row[3], "scale": row[4], "velocity": row[5:]} for row in rows]
        return np.array(self._native.spawn(crowd, to_json(places)), np.int64)

    def remove(self, ragdolls: ArrayLike | None) -> None:
        """Takes ragdolls out. Their slots are free after the next step."""
        self._native.remove(self._numbers(ragdolls))

    def reset(self, ragdolls: ArrayLike | None = None) -> None:
        """Puts ragdolls back as they started, with fresh outcomes, and cancels their actions for the next step.

        Events whose time has passed do not fire again, and the removed stay out. `restore` restarts a whole world.
        """
        self._native.reset(self._numbers(ragdolls))

    def snapshot(self, path: PathLike | None = None) -> bytes:
        """The whole state, which is also written to a `.snap` file if one is named. Take it before a step's changes."""
        return self._native.snapshot(path)

    def restore(self, snapshot: bytes | PathLike) -> None:
        """Goes back or forward to a snapshot of a world that was built alike, and on from there bit for bit."""
        if not isinstance(snapshot, bytes):
            with naming_file(snapshot):
                snapshot = Path(snapshot).read_bytes()
        warn(self._native.restore(snapshot))

    def frame(
        self,
        size: tuple[int, int] = (640, 360),
        *,
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
        ragdoll: int | None = None,
        show: str = "skins",
        colour: str = "ragdoll",
    ) -> Frame:
        """Draws the world, through the scene's camera unless told otherwise.

        Args:
            size: The width and the height.
            eye: Where the camera is.
            target: What it looks at.
            ragdoll: One to take a close-up of. The others go grey, or are left out if they would hide it.
            show: As `--show`.
            colour: As `--colour`.
        """
        lens = {"size": size, "eye": eye, "target": target, "ragdoll": ragdoll, "show": show, "colour": colour}
        pixels = np.frombuffer(self._native.picture(to_json(lens)), np.uint8).reshape(size[1], size[0], 4)
        return pixels[..., :3].copy().view(Frame)


def typed_column(name: str, cells: NDArray[Any]) -> NDArray[Any]:
    """A column's name ends in its unit, if it has one."""
    if name == "ragdoll":
        return cells.astype(np.int64)
    if name == "clip" or name.endswith("_bone"):
        return cells.astype(str)
    if name.endswith(("_s", "_m", "_mm", "_deg")):
        return np.where(cells == "", np.nan, cells).astype(np.float64)
    return np.asarray(cells == "1")
