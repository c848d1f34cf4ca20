"""Runs many commands, here or on Ray, and keeps each result as it comes."""

import hashlib
import json
import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _native
from ._bundle import Bundle
from ._command import call
from ._errors import InputError, naming_file
from ._progress import progress_bar

Row = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """One command, with the JSON of its scene if it takes one."""

    label: str
    words: list[str]
    recipe: str | None = None

    def run(self) -> Row:
        figures, _ = call(self.words, self.recipe)
        return {**figures, "passed": figures.get("passed", figures.passed)}


class Journal:
    """A file with a line of JSON for each finished job. `job` in a row is a hash of all that the job depends on."""

    def __init__(self, path: Path | None, keys: Sequence[str]) -> None:
        self._path = path
        self.rows: dict[str, Row] = {}
        if path is None:
            return
        # Only a line that has its end was written whole.
        with naming_file(path):
            *lines, rest = path.read_bytes().split(b"\n") if path.exists() else [b""]
        try:
            self.rows = {row["job"]: row for row in map(json.loads, lines)}
            is_ours = self.rows.keys() <= set(keys) and b'{"job"'.startswith(rest[:6])
        except (ValueError, KeyError, TypeError):
            is_ours = False
        if not is_ours:
            raise InputError(
                f"{path}: holds something other than runs of these scenes, files and settings; give another name"
            )
        self.rewrite(list(self.rows))

    def add(self, key: str, row: Row) -> None:
        self.rows[key] = {"job": key, **row}
        if self._path is not None:
            with naming_file(self._path), self._path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(self.rows[key]) + "\n")
                file.flush()
                os.fsync(file.fileno())

    def rewrite(self, keys: Sequence[str]) -> None:
        """Replaces the file, whole or not at all, with these rows in this order."""
        if self._path is not None:
            target = self._path.resolve()
            temporary = target.with_name(f".throng-{os.getpid()}-{target.name}")
            with naming_file(self._path):
                temporary.write_text("".join(json.dumps(self.rows[key]) + "\n" for key in keys), encoding="utf-8")
                temporary.replace(target)


def run_here(jobs: dict[str, Job]) -> Generator[tuple[str, Row], None, None]:
    for key, job in jobs.items():
        try:
            yield key, job.run()
        except InputError as error:
            raise InputError(f"{job.label}: {error}") from None


def run_all(
    jobs: Sequence[Job],
    bundle: Bundle,
    *,
    ray: str | None,
    journal: Path | None,
    progress: bool | None,
    finish: Callable[[int, Row], Row],
    on_row: Callable[[Row], None] | None = None,
) -> list[Row]:
    """Returns a row for each job, in order. `finish` makes it from the job's number and result."""
    common = [_native.VERSION, bundle.digest()]
    keys = [hashlib.sha256(json.dumps([common, job.words, job.recipe]).encode()).hexdigest()[:16] for job in jobs]
    numbers = {key: number for number, key in enumerate(keys)}
    done = Journal(journal, keys)
    left = {key: job for key, job in zip(keys, jobs, strict=True) if key not in done.rows}
    if ray is None or not left:
        results = run_here(left)
    else:
        from ._cluster import run_on_ray

        results = run_on_ray(left, bundle, ray)
    with closing(results), progress_bar(progress, "run", len(left)) as bar:
        for key, result in results:
            done.add(key, finish(numbers[key], result))
            bar.update()
            if on_row is not None:
                on_row(done.rows[key])
    done.rewrite(keys)
    return [done.rows[key] for key in keys]
