"""A table, and how it is written as Markdown and as booktabs LaTeX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from granubench.report.text import latex, markdown

# What fits on a page of the `article` class in \footnotesize, in characters and lines.
_PAGE_WIDTH, _PAGE_LINES = 75, 46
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

    @property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows]

    @property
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
    cells, numeric = table.cells, table.numeric
    lengths = [
        max(min(len(heading), _WIDEST_COLUMN), *(len(row[place].text + row[place].mark) for row in cells))
        for place, heading in enumerate(table.header)
    ]
    limit = min(_WIDEST_COLUMN, 54 // table.labels)
    widths = [
        min(length, limit if place < table.labels else _WIDEST_COLUMN) for place, length in enumerate(lengths)
    ]
    floats: list[str] = []
    for columns in _column_blocks(widths, table.labels):
        wrapped = [max(lengths[c], len(table.header[c])) > widths[c] for c in columns]
        layout = "".join(
            f"p{{{widths[c] / 2:g}em}}" if wrap else "r" if numeric[c] else "l"
            for c, wrap in zip(columns, wrapped, strict=True)
        )
        header = [Cell(table.header[c]) for c in columns]
        for rows in _row_blocks([[row[c] for c in columns] for row in cells], [widths[c] for c in columns]):
            caption = f"{table.title} (continued)." if floats else table.caption
            lines = [
                r"\begin{table}[!ht]\centering\footnotesize\setlength{\tabcolsep}{4pt}",
                f"\\caption{{{latex(caption)}}}" + ("" if floats else f"\\label{{tab:{table.name}}}"),
                f"\\begin{{tabular}}{{{layout}}}",
                *(r"\toprule", _latex_row(header, wrapped), r"\midrule"),
                *(_latex_row(row, wrapped) for row in rows),
                *(r"\bottomrule", r"\end{tabular}", r"\end{table}", ""),
            ]
            floats.append("\n".join(lines))
    # LaTeX stops when more than 52 floats wait for a page.
    return "% Needs \\usepackage{booktabs}.\n" + ("\\clearpage\n" if len(floats) > 8 else "\n").join(floats)


def _latex_row(row: list[Cell], wrapped: list[bool]) -> str:
    written = []
    for cell, wrap in zip(row, wrapped, strict=True):
        text = latex(re.sub(r"^-(?=\d)", "−", cell.text))
        text = (f"\\textbf{{{text}}}" if cell.bold else text) + latex(cell.mark)
        if wrap:
            text = "\\raggedright " + re.sub(r"(\\_|[+=,/])", r"\1\\allowbreak{}", text)
        written.append(text)
    return " & ".join(written) + (r" \tabularnewline" if wrapped[-1] else r" \\")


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
