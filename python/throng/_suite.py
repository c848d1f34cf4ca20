"""`throng test`, in shards that can go to a cluster."""

import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ._bundle import Bundle
from ._command import Figures, call, words_of
from ._errors import InputError
from ._jobs import Job, run_all
from ._values import PathLike, plain

MAX_SHARDS = 256
# The files that only the merged shards write.
OUTPUT_FLAGS = ("junit", "results")
# These cannot go with `--list`.
BASELINE_FLAGS = ("baseline", "tolerance", "time_tolerance")


def run_tests(
    paths: PathLike | Iterable[PathLike],
    /,
    *,
    ray: str | None = None,
    journal: PathLike | None = None,
    progress: bool | None = None,
    **flags: Any,
) -> Figures:
    """Runs scenes, or folders of them, against their `[expect]`, and returns the results of `throng test --json`.

        >>> assert run_tests("scenes", max_count=64, junit="tests.xml").passed

    Args:
        ray: As for `sweep`. The pictures and snapshots of failed cases come back from the workers.
        journal: A file in which finished cases are kept, so that a stopped suite goes on where it was.
        progress: Whether to show a bar. By default it shows at a terminal and in a notebook.
        flags: Any flag of the command but `shard`, `merge` and `list`, with `_` for `-`.
    """
    if ray is not None and flags.get("adapter") is not None:
        raise InputError("`adapter` would be ignored: on Ray, each worker uses the GPU that Ray gives it")
    # Relative paths mean the same on every worker.
    names = [os.path.relpath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    flags = {key: os.path.relpath(own) if key in ("baseline", "failures") else own for key, own in plain(flags).items()}
    outputs = {key: flags.pop(key, None) for key in OUTPUT_FLAGS}
    baseline = {key: flags.pop(key, None) for key in BASELINE_FLAGS}
    failures = {"failures": flags.pop("failures", None)}
    cases = call(["test", "--list", *words_of(flags), "--", *names])[0]["cases"]
    everything = call(["test", "--list", *words_of({"set": flags.get("set")}), "--", *names])[0]["cases"]
    files = list(dict.fromkeys(case["file"] for case in everything))
    recipes = [{"path": file, "settings": list(flags.get("set", {}).items())} for file in files]
    bundle = Bundle.of(recipes, [Path(baseline["baseline"])] if baseline["baseline"] else [])
    for path in filter(None, outputs.values()):
        if any(Path(path).exists() and Path(path).samefile(own) for own in bundle.files):
            raise InputError(f"{path}: is one of the inputs, which would be lost; give another name")

    words, count = words_of({**flags, **baseline, **failures}), min(len(cases), MAX_SHARDS)
    shards = [f"{number}/{count}" for number in range(1, count + 1)]
    rows = run_all(
        [Job(f"shard {shard}", ["test", f"--shard={shard}", *words, "--", *files]) for shard in shards],
        bundle,
        ray=ray,
        journal=None if journal is None else Path(journal),
        progress=progress,
        finish=lambda _, row: row,
    )
    with tempfile.TemporaryDirectory() as folder:
        parts = [Path(folder, f"{number}.json") for number in range(count)]
        for part, row in zip(parts, rows, strict=True):
            part.write_text(json.dumps(row), encoding="utf-8")
        return call(["test", "--merge", *words_of(outputs), "--", *map(str, parts)])[0]
