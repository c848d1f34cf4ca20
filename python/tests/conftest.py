import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command():
    """Runs the executable with --json."""

    def run(words):
        executable = os.environ.get("THRONG_COMMAND", ROOT / "target/debug/throng")
        return json.loads(
            subprocess.run([executable, *words.split(), "--json"], capture_output=True, check=False).stdout
        )

    return run


def untimed(figures):
    return {key: value for key, value in figures.items() if key != "ms_per_step"}


def limp(count=4, **keys):
    return {"seconds": 0.5, "crowd": [{"character": "builtin:reference", "count": count, "vary": {"shove": 2}, **keys}]}


def living(count=3, **keys):
    crowd = {"count": count, "spacing": 4, "mode": "controlled", "clip": "idle", "health": 100}
    return {"crowd": [{**crowd, **keys}]}
