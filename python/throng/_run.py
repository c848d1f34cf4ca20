"""`throng run`."""

import os
from typing import Any

from ._command import Figures, call, words_of
from ._errors import warn
from ._scene import SceneLike, scene_of
from ._values import to_json


def run(scene: SceneLike = None, /, *, progress: bool | None = None, **flags: Any) -> Figures:
    """Simulates a scene as `throng run` does, and returns the figures of its `--json`.

        >>> figures = run("builtin:mannequin", count=100, set={"solver.substeps": 12}, image="pile.png")

    A failed expectation raises nothing: `figures.passed` says. Ctrl-C completes the outputs so far, and then raises
    `KeyboardInterrupt`.

    Args:
        scene: A path to a scene, character or snapshot; a `Scene`; or a scene's keys. By default, the built-in scene.
        progress: Whether to show a bar. By default it shows at a terminal and in a notebook.
        flags: Any flag of the command, with `_` for `-`. True is a bare flag, a list repeats one, `set` is a dict,
            and `size` may be a pair.
    """
    words = ["run", *words_of(flags)]
    if isinstance(scene, str | os.PathLike):
        figures, warnings = call([*words, "--", os.fspath(scene)], None, progress)
    else:
        figures, warnings = call(words, to_json(scene_of(scene)._recipe), progress)
    warn(warnings)
    return figures
