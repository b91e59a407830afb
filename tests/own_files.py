"""Fixtures that save content to a file, and load it as a user's own table."""

import pytest

from granubench.datasets.load import load_table
from granubench.datasets.spec import TableSpec


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a frame to a file."""

    def save(content, name="table.csv"):
        if hasattr(content, "to_csv"):
            content = content.to_csv(index=False, lineterminator="\n")
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def own(save):
    """Load content, or a saved file, as a user's own table."""

    def own(content, target="y", **keys):
        path = content if hasattr(content, "read_bytes") else save(content)
        return load_table(TableSpec(path=str(path), target=target, **keys), path)

    return own
