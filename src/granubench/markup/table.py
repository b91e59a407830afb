"""A table, and how it is written as Markdown and as booktabs LaTeX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from granubench.markup.text import latex, markdown

# What fits on a page of the `article` class in \footnotesize, in characters and lines.
_PAGE_WIDTH, _PAGE_LINES = 78, 44
_WIDEST_COLUMN = 28


class Cell(NamedTuple):
    text: str
    bold: bool = False
    mark: str = ""


@dataclass(frozen=True)
class Table:
    """`rows` are for people, and `data` holds the same unrounded, for the CSV.

    The first `labels` columns say what a row is. A `folded` table starts closed in the report.
    """

    name: str
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    data: pd.DataFrame
    labels: int = 1
    folded: bool = False

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows]

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers, which are set flush right."""
        columns = zip(*self.cells, strict=True)
        return [
            place >= self.labels
            and not any(re.search(r"[^\W\d]{2}", cell.text.replace("not run", "")) for cell in column)
            for place, column in enumerate(columns)
        ]


def as_markdown(table: Table) -> str:
    def written(cell: Cell) -> str:
        text = cell.text if re.fullmatch(r"[-+]?\d[\d.e+ ±-]*", cell.text) else markdown(cell.text)
        return (f"**{text}**" if cell.bold else text) + cell.mark

    lines = [
        [markdown(heading) for heading in table.header],
        ["--:" if numeric else ":--" for numeric in table.numeric],
        *([written(cell) for cell in row] for row in table.cells),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n{markdown(table.caption)}\n"


def as_latex(table: Table) -> str:
    """One float, or several where one would run off the page."""
    cells, header = table.cells, [Cell(heading) for heading in table.header]
    widths, formats = zip(*(_column(table, place) for place in range(len(header))), strict=True)
    floats: list[str] = []
    for columns in _column_blocks(list(widths), table.labels):
        layout = "".join(formats[c] if formats[c] in "lr" else f"p{{{widths[c] / 2:g}em}}" for c in columns)
        shown = [formats[c] for c in columns]
        for rows in _row_blocks([[row[c] for c in columns] for row in cells], [widths[c] for c in columns]):
            caption = f"{table.title} (continued)." if floats else table.caption
            label = "" if floats else f"\\label{{tab:{table.name}}}"
            lines = [
                r"\begin{table}[!ht]\centering\footnotesize\setlength{\tabcolsep}{4pt}",
                f"\\caption{{{latex(caption)}}}{label}\\smallskip",
                f"\\begin{{tabular}}{{{layout}}}",
                *(r"\toprule", _latex_row([header[c] for c in columns], shown), r"\midrule"),
                *(_latex_row(row, shown) for row in rows),
                *(r"\bottomrule", r"\end{tabular}", r"\end{table}", ""),
            ]
            floats.append("\n".join(lines))
    # LaTeX stops when more than 52 floats wait for a page.
    return "% Needs \\usepackage{booktabs}.\n" + ("\\clearpage\n" if len(floats) > 8 else "\n").join(floats)


def _column(table: Table, place: int) -> tuple[int, str]:
    """A column's width in characters, and `l` or `r`, or the alignment of its text if that must wrap."""
    heading, numeric = table.header[place], table.numeric[place]
    longest = max(len(row[place].text + row[place].mark) for row in table.cells)
    words = re.split(r"(?<=[ _+=,/])", heading)
    limit = min(_WIDEST_COLUMN, 54 // table.labels) if place < table.labels else _WIDEST_COLUMN
    width = min(limit, max(longest, min(len(heading), 14), *map(len, words)))
    if max(longest, len(heading)) <= width:
        return width, "r" if numeric else "l"
    return width, r"\raggedleft" if numeric else r"\raggedright"


def _latex_row(row: list[Cell], formats: list[str]) -> str:
    written = []
    for cell, alignment in zip(row, formats, strict=True):
        text = latex(re.sub(r"^-(?=\d)", "−", cell.text))
        text = (f"\\textbf{{{text}}}" if cell.bold else text) + latex(cell.mark)
        if alignment not in "lr":
            text = f"{alignment} " + re.sub(r"(\\_|[+=,/])", r"\1\\allowbreak{}", text)
        written.append(text)
    return " & ".join(written) + (r" \\" if formats[-1] in "lr" else r" \tabularnewline")


def _column_blocks(widths: list[int], labels: int) -> list[list[int]]:
    blocks = [list(range(labels))]
    for column in range(labels, len(widths)):
        if len(blocks[-1]) > labels and sum(widths[c] + 2 for c in (*blocks[-1], column)) > _PAGE_WIDTH:
            blocks.append(list(range(labels)))
        blocks[-1].append(column)
    return blocks


def _row_blocks(rows: list[list[Cell]], widths: list[int]) -> Iterator[list[list[Cell]]]:
    start = lines = 0
    for place, row in enumerate(rows):
        height = max(
            1 + (len(cell.text) - 1) // max(width, 1) for cell, width in zip(row, widths, strict=True)
        )
        if lines and lines + height > _PAGE_LINES:
            yield rows[start:place]
            start, lines = place, 0
        lines += height
    yield rows[start:]
