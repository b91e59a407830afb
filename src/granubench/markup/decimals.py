"""Line up the decimal points of a LaTeX column, with no package.

A column is set flush right, and each part of a number after its integer gets a box as wide as the column's
widest such part. The points then line up whatever the font. Only the gaps rest on the widths guessed here.
"""

import re
from collections.abc import Sequence

from granubench.markup.text import latex

# The integer, the rest, ±, and the same two of an interval. A lone sign stands where the units do.
_NUMBER = re.compile(r"([<>×+−-]?\d[\d,]*|[–+=−?]$)([^/±]*?)(?:( ± )(\d[\d,]*)([^/±]*))?")
_FLUSH = "rllrl"
_EMS = {".": 0.28, ",": 0.28, " ": 0.34, "e": 0.45, "(": 0.39, ")": 0.39, "+": 0.78, "−": 0.78, "±": 0.78}
_DIGIT, _BOLDER = 0.5, 1.16
Entry = tuple[str, bool, str]


def lined_up(column: Sequence[Entry]) -> tuple[list[str], float]:
    """The LaTeX of each text, with whether it is bold and its mark; and the column's width in em."""
    split = [_parts(*entry) for entry in column]
    numbers = [parts for parts in split if len(parts) > 1 and parts[0][0][-1].isdigit()]
    widths = [{_ems(*part) for part in place} for place in zip(*numbers, strict=True)]
    cells = []
    for parts in split:
        written = [set_in_latex(*part) for part in parts]
        for place in range(1, min(len(parts), len(widths))):
            if widths[place] != {_ems(*parts[place])}:
                written[place] = f"\\makebox[{max(widths[place]):.2f}em][{_FLUSH[place]}]{{{written[place]}}}"
        cells.append("".join(written))
    return cells, max([sum(map(max, widths)), *(_ems(*parts[0]) for parts in split)])


def set_in_latex(text: str, bold: bool, mark: str) -> str:
    # `latex` drops the spaces at the ends, which a part of a number may have.
    written = "~" * text.startswith(" ") + latex(text) + "~" * text.endswith("± ")
    return (f"\\textbf{{{written}}}" if bold and written else written) + latex(mark)


def _parts(text: str, bold: bool, mark: str) -> list[Entry]:
    number = _NUMBER.fullmatch(text)
    if number is None:
        return [(text, bold, mark)]
    texts = [part.replace("-", "−") for part in number.groups("")]
    last = 4 if number[3] else 1
    return [(part, bold and place != 2, mark if place == last else "") for place, part in enumerate(texts)]


def _ems(text: str, bold: bool, mark: str) -> float:
    return round(
        sum(_EMS.get(sign, _DIGIT) for sign in text) * (_BOLDER if bold else 1) + _DIGIT * len(mark), 2
    )
