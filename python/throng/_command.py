"""Calls the commands of `throng` in this process."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from . import _native
from ._errors import warn
from ._progress import progress_bar
from ._values import PathLike, plain


class Figures(dict[str, Any]):
    """What a command prints with `--json`."""

    passed: bool = True
    """Whether the command's exit status would be 0."""


def words_of(flags: Mapping[str, Any]) -> list[str]:
    """Keyword arguments as flags: True is a bare flag, a list repeats it, and a dict gives `KEY=VALUE` pairs."""
    words = []
    for name, value in plain(flags).items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            words += [flag] * value
        elif isinstance(value, dict):
            words += [f"{flag}={key}={toml_of(inner)}" for key, inner in value.items()]
        elif name == "size" and isinstance(value, list):
            words.append(f"{flag}={'x'.join(map(str, value))}")
        elif name == "only" and isinstance(value, list) and all(isinstance(each, int) for each in value):
            words.append(f"{flag}={','.join(map(str, value))}")
        else:
            words += [f"{flag}={each}" for each in (value if isinstance(value, list) else [value])]
    return words


def toml_of(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml_of(key)} = {toml_of(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_of, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def call(words: Sequence[str], recipe: str | None = None, progress: bool | None = False) -> tuple[Figures, list[str]]:
    """Returns the command's figures, and its warnings."""
    with progress_bar(progress, "step") as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        status, text, warnings = _native.call(words, recipe, show)
    figures = Figures(json.loads(text))
    figures.passed = status == 0
    return figures, warnings


def adapters() -> list[dict[str, Any]]:
    """Lists the GPUs, in the order that `adapter=` counts them."""
    return list(call(["adapters"])[0]["adapters"])


def info(character: PathLike, **flags: Any) -> Figures:
    """A character's size, bones, meshes and clips, as `throng info` gives them."""
    figures, warnings = call(["info", *words_of(flags), "--", os.fspath(character)])
    warn(warnings)
    return figures
