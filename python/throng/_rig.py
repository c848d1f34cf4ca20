"""Fitting, checking and saving rigs."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any

from ._command import Figures, call, words_of
from ._errors import warn
from ._values import PathLike


class Rig:
    """A character's ragdoll, made by `fit`. To use it in a scene, save it and name the file."""

    report: Figures
    """Its bodies, mass, fit and problems, as `throng rig --json` gives them."""

    def __init__(self) -> None:
        folder = tempfile.mkdtemp(prefix="throng-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self._file = str(Path(folder, "rig.rdl"))

    def check(self, **flags: Any) -> Figures:
        """Looks it over and drops it, as `throng check` does. It is sound if the result has `passed`."""
        return call(["check", *words_of(flags), "--", self._file])[0]

    def save(self, path: PathLike) -> Path:
        """Writes `.rdl` with its `.rlx`, MJCF (`.xml`) or glTF with physics, by the extension. Returns the path."""
        warn(call(["rig", *words_of({"output": path}), "--", self._file])[1])
        return Path(path)

    def __repr__(self) -> str:
        return f"<throng.Rig of {self.report['bodies']} bodies, {self.report['mass_kg']:.1f} kg>"


def fit(character: PathLike, /, **flags: Any) -> Rig:
    """Fits a ragdoll to a character, or opens a saved rig, as `throng rig` does.

        >>> rig = fit("builtin:mannequin", collider="hull", mass=80)

    Args:
        flags: Any flag of the command but `output`, with `_` for `-`.
    """
    rig = Rig()
    rig.report, warnings = call(["rig", *words_of(flags), f"--output={rig._file}", "--", os.fspath(character)])
    warn(warnings)
    return rig
