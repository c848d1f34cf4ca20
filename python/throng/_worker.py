"""A worker of a cluster. It keeps its device, and so its compiled kernels, from one job to the next."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ._bundle import Bundle, moved
from ._command import adapters
from ._errors import Error, GpuError, InputError
from ._jobs import Job, Row


def adapter_of(card: str, found: Sequence[dict[str, Any]]) -> int:
    """The index of the adapter for a GPU that Ray has named.

    Ray hides the other cards only from CUDA and its like, which Vulkan ignores and numbers otherwise. So an NVIDIA card
    is found by its place on the PCI bus, and any other by its place among the cards.
    """
    if shutil.which("nvidia-smi"):
        query = ["nvidia-smi", f"--id={card}", "--query-gpu=pci.bus_id", "--format=csv,noheader"]
        place = subprocess.run(query, capture_output=True, text=True, check=False).stdout.strip().lower()
        matches = [
            index for index, own in enumerate(found) if own["pci_bus_id"] and place.endswith(own["pci_bus_id"].lower())
        ]
    else:
        cards = [index for index, own in enumerate(found) if not own["software"]] or list(range(len(found)))
        cards = [index for index in cards if found[index]["backend"] == found[cards[0]]["backend"]]
        matches = sorted(cards, key=lambda index: found[index]["pci_bus_id"])[int(card) :] if card.isdigit() else []
    if not matches:
        raise GpuError(f"Ray gave this worker GPU {card}, which is not among {[own['name'] for own in found]}")
    return matches[0]


class Worker:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._folder = tempfile.TemporaryDirectory(prefix="throng-")
        self._root = Path(self._folder.name).resolve()
        self._flags: list[str] = []

    def start(self) -> Error | None:
        """Errors are returned, so that Ray does not wrap them."""
        import ray

        self._bundle.unpack(self._root)
        try:
            self._flags = [f"--adapter={adapter_of(str(card), adapters())}" for card in ray.get_gpu_ids()]
        except Error as error:
            return error
        return None

    def run(self, job: Job) -> tuple[Row, dict[str, bytes]] | Error:
        """Also returns the pictures and snapshots that failed tests have left, by their paths."""
        job = replace(job, words=[job.words[0], *self._flags, *job.words[1:]])
        if job.recipe is not None:
            recipe = json.loads(self._bundle.redirect(job.recipe, self._root))
            if "folder" in recipe:
                folder = moved(recipe["folder"], self._root)
                folder.mkdir(parents=True, exist_ok=True)
                recipe["folder"] = str(folder)
            job = replace(job, recipe=json.dumps(recipe))
        try:
            row = json.loads(json.dumps(job.run()).replace(json.dumps(str(self._root))[1:-1], ""))
        except (InputError, GpuError) as error:
            return type(error)(str(error).replace(str(self._root), ""))
        names = [case[kind] for case in row.get("cases", []) for kind in ("picture", "snapshot") if case[kind]]
        return row, {name: Path(name).read_bytes() for name in names}

    def close(self) -> None:
        os.chdir(self._root.parent)
        self._folder.cleanup()
