"""The examples in docstrings run as tests, in a folder that holds a small `results/default`."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _example_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path")
        shutil.copytree(Path(__file__).parent / "tests/stored/format1/study", folder / "results/default")
        request.getfixturevalue("monkeypatch").chdir(folder)
