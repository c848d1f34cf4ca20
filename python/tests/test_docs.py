import re
import subprocess
import sys

import nbclient
import nbformat
import pytest
from conftest import ROOT

import throng


@pytest.mark.parametrize("page", ["README.md", "docs/reference/python.md"])
def test_the_examples_run(page):
    with pytest.warns(throng.SceneWarning, match="glTF cannot hold"):
        throng.fit("builtin:mannequin").save("knight.glb")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    # Crowds are cut down, and the tests of sweeps cover Ray.
    text = re.sub(r"count=\d+", "count=4", "".join(blocks)).replace('ray="local"', "ray=None")
    subprocess.run([sys.executable, "-c", text], check=True)


def test_the_notebook_finds_that_a_wider_door_fells_fewer(monkeypatch):
    monkeypatch.setenv("THRONG_QUICK", "1")
    notebook = nbformat.read(ROOT / "python/examples/door_width.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("assert fallen.iloc[0] > fallen.iloc[-1]"))
    nbclient.NotebookClient(notebook, timeout=1200).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 2


def test_the_stubs_match_the_native_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "--ignore-missing-stub", "throng._native"], check=True)
