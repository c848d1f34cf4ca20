"""Scenes."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._errors import warn
from ._values import PathLike, plain, to_json
from ._world import World


class Scene:
    """A scene with the keys of a scene file. It never changes, and can be pickled.

        >>> scene = Scene(seconds=3, crowd=[{"character": "builtin:mannequin", "count": 50}])

    Args:
        keys: The file's keys as a mapping, to which keyword arguments add.
        folder: Where its paths start from. By default, the current folder.

    Raises:
        InputError: If a key is unknown or its value is not allowed. Its files are not read until it is built or run.
    """

    def __init__(self, keys: Mapping[str, Any] | None = None, /, *, folder: PathLike = "", **more: Any) -> None:
        self._set_recipe({"table": plain({**(keys or {}), **more}), "folder": str(Path(folder).absolute())})

    def _set_recipe(self, recipe: dict[str, Any]) -> "Scene":
        self._recipe = recipe
        self._text = _native.scene_text(to_json(recipe))
        return self

    @classmethod
    def open(cls, path: PathLike) -> "Scene":
        """Opens anything that `throng run` does: a scene, a character, a rig, a snapshot or `builtin:mannequin`."""
        name = os.fspath(path)
        return cls.__new__(cls)._set_recipe(
            {"path": name if name.startswith("builtin:") else str(Path(name).absolute())}
        )

    def with_settings(self, settings: Mapping[str, Any] | None = None, /, **more: Any) -> "Scene":
        """A copy with `count`, `quality` or keys such as `"solver.substeps"` overridden, as by `--set`.

        `quality` is applied first and `count` last, as the flags of those names are.
        """
        order = {"quality": -1, "count": 1}
        added = sorted(plain({**(settings or {}), **more}).items(), key=lambda setting: order.get(setting[0], 0))
        recipe = {**self._recipe, "settings": [*self._recipe.get("settings", []), *added]}
        return self.__new__(type(self))._set_recipe(recipe)

    def to_toml(self) -> str:
        """The text of a file that gives the same scene from the same folder."""
        return self._text

    def build(
        self, *, spare: int | Mapping[int, int] = 0, driven: Iterable[int] = (), adapter: int | str | None = None
    ) -> World:
        """Loads its characters and puts its world on a GPU.

        Args:
            spare: Free slots for `World.spawn`, by crowd. A bare number is for crowd 0.
            driven: The crowds that follow `World.set_targets` in place of their clips.
            adapter: An index into `adapters()`, or part of a name.
        """
        spare = spare if isinstance(spare, Mapping) else {0: spare} if spare else {}
        options = {"spare": spare, "driven": list(driven), "adapter": None if adapter is None else str(adapter)}
        native = _native.World(to_json(self._recipe), to_json(options))
        warn(native.warnings)
        return World(native)

    def __repr__(self) -> str:
        return f"<throng.Scene {self._recipe.get('path', 'of keys')}>"


SceneLike = Scene | Mapping[str, Any] | PathLike | None


def scene_of(scene: SceneLike) -> Scene:
    """None is the built-in scene."""
    if scene is None:
        return Scene.__new__(Scene)._set_recipe({})
    if isinstance(scene, Scene):
        return scene
    return Scene(scene) if isinstance(scene, Mapping) else Scene.open(scene)
