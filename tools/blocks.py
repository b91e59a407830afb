"""Generated parts of the docs, which stand between `<!-- begin NAME -->` and `<!-- end NAME -->`."""

from pathlib import Path


def with_block(page: str, name: str, text: str) -> str:
    begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
    return f"{page[: page.index(begin)]}{begin}\n{text.strip()}\n{page[page.index(end) :]}"


def replace_block(path: Path, name: str, text: str) -> None:
    path.write_text(with_block(path.read_text(encoding="utf-8"), name, text), encoding="utf-8")
