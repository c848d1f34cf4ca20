"""The files that travel with a job."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _native
from ._values import to_json


@dataclass(frozen=True)
class Bundle:
    """Files by their absolute paths. A worker puts them at the same paths under a root folder of its own."""

    files: dict[str, bytes]
    current_folder: str

    @classmethod
    def of(cls, recipes: Sequence[dict[str, Any]], more: Sequence[Path] = ()) -> "Bundle":
        paths = sorted({*_native.files_of(to_json(recipes)), *(path.absolute() for path in more)})
        return cls({str(path): path.read_bytes() for path in paths}, os.getcwd())

    def digest(self) -> str:
        """Of the files' contents."""
        return hashlib.sha256(b"".join(hashlib.sha256(data).digest() for data in self.files.values())).hexdigest()

    def unpack(self, root: Path) -> None:
        """Also makes the current folder the one that stands for the sender's."""
        for name, data in self.files.items():
            path = moved(name, root)
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix.lower() in (".toml", ".rdl"):
                data = self.redirect(data.decode(errors="surrogateescape"), root).encode(errors="surrogateescape")
            path.write_bytes(data)
        folder = moved(self.current_folder, root)
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)

    def redirect(self, text: str, root: Path) -> str:
        """Makes each quoted absolute path of one of the files lead to its copy."""
        for name in self.files:
            for quote in ("'{}'".format, '"{}"'.format, json.dumps):
                text = text.replace(quote(name), quote(str(moved(name, root))))
        return text


def moved(name: str, root: Path) -> Path:
    """Its `..` parts are kept, since a scene's own path has them, unless they would lead out of the root."""
    path = root.joinpath(*Path(name).parts[1:])
    is_inside = Path(os.path.normpath(path)).is_relative_to(root)
    return path if is_inside else root.joinpath(*Path(os.path.normpath(name)).parts[1:])
