"""The figures' style and sizes, and their files, whose bytes are reproducible."""

import base64
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from granubench.drawing.colours import PALETTE
from granubench.markup.text import one_line

ONE_COLUMN, TWO_COLUMNS, PAGE_HEIGHT = 3.5, 7.2, 9.0
_MARKERS = "osD^vPX"
DASHES = ("-", "--", ":", "-.")
_RC: dict[str, Any] = {
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # Text is then equally wide in all formats, so one layout serves all.
    "font.size": 7.5,
    "axes.titlesize": 8,
    "figure.titlesize": 8,
    "figure.labelsize": 7.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    # A fixed place saves Matplotlib from measuring every label to find one.
    "axes.titley": 1.0,
    "axes.titlepad": 4,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "grid.color": "0.9",
    "grid.linewidth": 0.5,
    "axes.axisbelow": True,
    "svg.fonttype": "none",  # Text stays text, which a browser can show in any script.
    "svg.hashsalt": "granubench",
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
}
_SAVE: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "png": {"dpi": 200},
}
FORMATS = tuple(_SAVE)


@dataclass(frozen=True)
class Image:
    """`files` holds the bytes by extension, and `width` is in inches."""

    experiment: str
    name: str
    caption: str
    width: float
    files: dict[str, bytes]


@contextmanager
def figure_style() -> Iterator[None]:
    """Draw and save inside this. It ignores the user's matplotlibrc, so equal scores give equal bytes."""
    with matplotlib.style.context(["default", _RC]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from|Matplotlib currently does not support")
        yield


def new_figure(width: float, height: float) -> Figure:
    """Sizes are in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def add_caveat(figure: Figure, text: str) -> None:
    """Print a warning in the figure itself, which may be pasted somewhere without its caption."""
    figure.suptitle(text, x=0.01, ha="left", color="#A33B00")


def image_files(figure: Figure, formats: Iterable[str] = FORMATS) -> dict[str, bytes]:
    """The figure's bytes in each format."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatter):
                _plain_log_ticks(axis)
    if layout := figure.get_layout_engine():
        # Once for all formats, where `savefig` would lay the figure out anew for each.
        layout.execute(figure)
        figure.set_layout_engine(None)
    files = {}
    for extension in formats:
        stream = io.BytesIO()
        figure.savefig(stream, format=extension, **_SAVE[extension])
        files[extension] = stream.getvalue()
    return files


def embedded(figure: Figure) -> str:
    """The figure as the `src` of an HTML image."""
    return data_uri(image_files(figure, ["svg"])["svg"])


def data_uri(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def round_ticks() -> MaxNLocator:
    """A few ticks, for a small panel."""
    return MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3)


def plain_number(value: float, place: float | None = None) -> str:
    """A tick's label.

    >>> plain_number(0.25), plain_number(1e-4), plain_number(1.5e6)
    ('0.25', '1e-4', '1.5e6')
    """
    text = re.sub(r"\.?0+e", "e", f"{value:.6e}") if 0 < abs(value) < 1e-3 else f"{value:g}"
    return re.sub(r"e\+?(-?)0?", r"e\1", text)


def _plain_log_ticks(axis: Axis) -> None:
    """Matplotlib's own labels for a log axis are mathtext, which is off."""
    decades = np.ptp(np.log10(axis.get_view_interval()))
    if decades < 0.8:
        axis.set_major_locator(round_ticks())
    else:
        steps = (1, 2, 5) if decades < 1.3 else (1, 3)
        axis.set_major_locator(LogLocator(subs=steps, numticks=9) if decades < 2 else LogLocator(numticks=4))
    axis.set_major_formatter(plain_number)
    axis.set_minor_locator(NullLocator())
    axis.set_minor_formatter(NullFormatter())


def line_styles(methods: Sequence[str], colours: dict[str, str]) -> dict[str, dict[str, Any]]:
    """The arguments of `plot` for each method. Those that share a colour differ in marker and dash."""
    seen: Counter[str] = Counter()
    styles = {}
    for method in methods:
        colour = colours[method]
        marker = _MARKERS[(PALETTE.index(colour) + 2 * seen[colour]) % len(_MARKERS)]
        styles[method] = {
            "color": colour,
            "marker": marker,
            "linestyle": DASHES[seen[colour] % len(DASHES)],
        }
        seen[colour] += 1
    return styles


def point_styles(
    methods: Sequence[str], colours: dict[str, str], size: float = 5
) -> dict[str, dict[str, Any]]:
    """The markers of `line_styles`, with no line."""
    no_line = {"linestyle": "", "markeredgewidth": 0, "markersize": size}
    return {method: style | no_line for method, style in line_styles(methods, colours).items()}


def wrapped(name: str, width: int = 30, lines: int = 3) -> str:
    """A name that fits a figure. A very long one loses its middle, as names tend to differ at the ends."""
    name, room = one_line(name), width * lines
    if len(name) > room:
        name = f"{name[: room // 2 - 1]}…{name[-(room // 2) :]}"
    parts = [""]
    words = re.split(r"(?<=[ _+=,/-])", name)
    if max(map(len, words)) > width + 1:
        words = re.split(r"(?<=[ _+=,/-])|(?<=[a-z])(?=[A-Z])", name)
    for word in words:
        if parts[-1] and len(parts[-1] + word.rstrip()) > width:
            parts.append("")
        parts[-1] += word
    if len(parts) > lines or max(map(len, parts)) > width + 1:
        parts = [name[start : start + width] for start in range(0, len(name), width)]
    return "\n".join(part.strip() for part in parts)


def text_size(labels: Iterable[str]) -> tuple[float, float]:
    """About how wide the widest label is, and how much height a row of one needs, in inches."""
    split = [label.split("\n") for label in labels]
    width = max(len(line) for lines in split for line in lines)
    return 0.06 * width, 0.035 + 0.11 * max(map(len, split))
