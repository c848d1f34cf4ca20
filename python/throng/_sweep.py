"""Runs a scene with every combination of some settings."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._bundle import Bundle
from ._command import words_of
from ._errors import InputError, warn
from ._jobs import Job, Row, run_all
from ._scene import SceneLike, scene_of
from ._values import PathLike, to_json


def sweep(
    scene: SceneLike,
    settings: Mapping[str, Iterable[Any]] | None = None,
    /,
    *,
    seeds: Iterable[int] | None = None,
    ray: str | None = None,
    results: PathLike | None = None,
    adapter: int | str | None = None,
    progress: bool | None = None,
    on_row: Callable[[Row], None] | None = None,
) -> list[Row]:
    """Runs every combination of settings and seeds, and returns their figures in order, the last key changing fastest.

        >>> rows = sweep("builtin:mannequin", {"solver.substeps": [4, 8]}, seeds=range(3))

    Each row also has its `settings`, their label `variant`, and `passed`. `pandas.json_normalize` makes a table.

    Args:
        scene: As for `run`.
        settings: The values of `count`, `quality` or any scene key.
        seeds: The values of `seed`, as the last key.
        ray: `"local"` to start Ray here, or a cluster's address. By default the runs are in this process.
        results: A file that gets a line of JSON for each run as it ends, and that `throng compare` reads. Runs that it
            has already are not repeated.
        adapter: The GPU of a sweep that is not on Ray.
        progress: Whether to show a bar. By default it shows at a terminal and in a notebook.
        on_row: Called with each new row, once it has been saved.
    """
    base = scene_of(scene)
    keys = [*(settings or {}).items(), *([] if seeds is None else [("seed", seeds)])]
    for key, values in keys:
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise InputError(f"the sweep of `{key}` needs a list of values")
    if ray is not None and adapter is not None:
        raise InputError("`adapter` would be ignored: on Ray, each worker uses the GPU that Ray gives it")
    if ray is not None and base._recipe.get("path", "").lower().endswith(".snap"):
        raise InputError("a snapshot goes on bit for bit only on its own GPU; sweep its scene on Ray instead")
    variants = json.loads(_native.sweep_of(to_json([(key, list(values)) for key, values in keys])))
    recipes = [base.with_settings(dict(own))._recipe for _, own in variants]
    words = ["run", *words_of({"adapter": adapter})]
    rows = run_all(
        [Job(label, words, to_json(recipe)) for (label, _), recipe in zip(variants, recipes, strict=True)],
        Bundle.of(recipes),
        ray=ray,
        journal=None if results is None else Path(results),
        progress=progress,
        finish=lambda number, row: {"variant": variants[number][0], "settings": dict(variants[number][1]), **row},
        on_row=on_row,
    )
    warn(dict.fromkeys(warning for row in rows for warning in row["warnings"]))
    return rows
