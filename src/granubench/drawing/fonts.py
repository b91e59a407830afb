"""A small copy of the figures' font. Cutting a PDF's glyphs out of the whole one takes 0.1 s each time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_letters, digits, punctuation
from tempfile import TemporaryDirectory

from matplotlib.font_manager import FontProperties, findfont

_COMMON = frozenset(f"{ascii_letters}{digits}{punctuation} −±×²…†‡↑↓≈")
_copy: Path | None = None


@contextmanager
def small_font() -> Iterator[None]:
    """Save PDFs inside this."""
    global _copy
    with TemporaryDirectory() as folder:
        (path := Path(folder, "small.ttf")).write_bytes(_cut_down())
        _copy = path
        try:
            yield
        finally:
            _copy = None


def quick_to_embed(font: FontProperties, text: str) -> FontProperties:
    """The same font, from the small copy if that can set `text`."""
    return _from_copy(font, _copy) if _copy and _COMMON.issuperset(text) else font


@lru_cache
def _from_copy(font: FontProperties, copy: Path) -> FontProperties:
    if findfont(font) == _usual():
        font = font.copy()
        font.set_file(copy)
    return font


def _usual() -> str:
    return findfont(FontProperties(family=["DejaVu Sans"], style="normal", weight="normal"))


@cache
def _cut_down() -> bytes:
    from fontTools import subset

    options = subset.Options(legacy_kern=True, notdef_outline=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    cutter, stream = subset.Subsetter(options), io.BytesIO()
    cutter.populate(text="".join(_COMMON))
    with subset.load_font(str(_usual()), options) as font:
        cutter.subset(font)
        font.save(stream)
    return stream.getvalue()
