"""A fixture for tests that read studies in this process."""

import sys

import pytest

from granubench.core import own_code


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Studies write under the working folder, and import users' modules from beside their file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", sys.dont_write_bytecode)
    monkeypatch.setattr(own_code, "_study_folder", None)
    yield
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
