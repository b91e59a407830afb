"""Durations and times of day, as seconds."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from granubench.core.texts import matching

# As a spreadsheet shows one (26:05:00), and as Python and pandas write it (1 day, 2:05:00).
_DURATION = (
    r"^(?:(?P<days>-?\d+) days?,? \+?)?(?P<sign>-?)(?P<first>\d+):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))?$"
)


def are_durations(cells: pa.ChunkedArray) -> np.ndarray:
    return matching(cells, _DURATION)


def are_short(cells: pa.ChunkedArray) -> np.ndarray:
    """The cells such as 1:30, which may be hours and minutes, minutes and seconds, or a ratio."""
    return matching(cells, r"^-?\d+:\d\d$")


def seconds(cells: pa.ChunkedArray) -> np.ndarray:
    """As in a spreadsheet, 1:30 is an hour and a half, and 1:30.0 a minute and a half."""
    parts = pc.extract_regex(cells, _DURATION)

    def part(name: str, prefix: str = "") -> np.ndarray:
        text = pc.struct_field(parts, name).cast(pa.string())
        text = pc.if_else(pc.equal(text, ""), None, pc.binary_join_element_wise(prefix, text, ""))
        return text.cast(pa.float64()).to_numpy()

    third, fraction = part("third"), part("fraction", "0.")
    unit = np.where(np.isnan(third) & ~np.isnan(fraction), 1, 60)
    clock = (60 * part("first") + part("second")) * unit + np.nan_to_num(third) + np.nan_to_num(fraction)
    sign = np.where(matching(cells, r"^-\d+:"), -1, 1)
    return 86_400 * np.nan_to_num(part("days")) + sign * clock
