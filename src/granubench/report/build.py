"""From a results folder to its comparisons, tables, figures and report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from granubench.core.hashing import slug
from granubench.drawing.style import data_uri
from granubench.markup.page import render
from granubench.markup.table import Table, as_latex, as_markdown
from granubench.markup.text import csv_text, markdown
from granubench.report.figures.images import images_of
from granubench.report.figures.kept import KeptFigures
from granubench.report.tables.claims import claim_tables
from granubench.report.tables.listing import tables_of
from granubench.report.tables.settings import settings_table
from granubench.report.text.paragraph import methods_paragraph, works_cited
from granubench.results import Results
from granubench.stats.analysis import Analysis
from granubench.stats.audit import audit
from granubench.stats.comparisons import as_frame
from granubench.stats.experiment import Experiment, experiments_of
from granubench.stats.standings import why_unplaced
from granubench.stats.verdicts import Verdicts, verdicts
from granubench.store.outputs import write_outputs


@dataclass(frozen=True)
class Section:
    """One experiment's part of the report. `datasets_first`: they are too few for a general verdict."""

    experiment: Experiment
    verdicts: Verdicts
    tables: list[Table]
    paragraph: str
    settings: Table | None
    datasets_first: bool


def build_report(folder: Path, threads: int = 1) -> None:
    """Write comparisons.csv, claims.csv, tables/, figures/ and report.html from the stored results alone."""
    results = Results(folder)
    write_outputs(results.folder, files_of(results, threads))


def files_of(results: Results, threads: int = 1) -> dict[str, bytes]:
    """The report's files. Figures that have changed are drawn on up to `threads` cores."""
    analyses = [Analysis(experiment) for experiment in experiments_of(results)]
    kept = KeptFigures(results.folder)
    return report_files(analyses, results.provenance, results.failures, threads=threads, kept=kept)


def report_files(
    analyses: list[Analysis],
    provenance: dict[str, Any],
    failures: pd.DataFrame,
    notes: Sequence[str] = (),
    *,
    threads: int = 1,
    kept: KeptFigures | None = None,
) -> dict[str, bytes]:
    """Each file's bytes by its path, with report.html last. `notes` say how the scores were read."""
    versions = provenance.get("versions", {})
    sections = [
        Section(
            a.experiment,
            _with_places(verdicts(a), a),
            list(tables_of(a)),
            methods_paragraph(a, versions),
            settings_table(a.experiment),
            bool(a.out_of_reach),
        )
        for a in analyses
    ]
    # After the tables, so that the processes which draw inherit the statistics.
    images = images_of(analyses, threads, kept)
    claims = audit(provenance, {analysis.experiment.name: analysis for analysis in analyses})
    audit_tables = list(claim_tables(claims))
    texts = {
        "comparisons.csv": csv_text(as_frame([row for analysis in analyses for row in analysis.comparisons])),
        "tables/verdicts.md": _verdicts_markdown(sections),
    }
    if audit_tables:
        texts["claims.csv"] = csv_text(claims)
        texts["tables/claims.md"] = "\n".join(
            f"### {markdown(table.title)}\n\n{as_markdown(table)}"
            for table in audit_tables
            if not table.folded
        )
    settings = [section.settings for section in sections if section.settings]
    for table in (*audit_tables, *settings, *(table for section in sections for table in section.tables)):
        formats = {"csv": csv_text(table.data), "md": as_markdown(table), "tex": as_latex(table)}
        texts |= {f"tables/{table.name}.{extension}": text for extension, text in formats.items()}
    texts["report.html"] = render(
        "granubench.report",
        "report.html",
        provenance=provenance,
        notes=notes,
        sections=sections,
        images=images,
        audit_tables=audit_tables,
        cards=_cards(analyses),
        failures=_grouped(failures),
        works=works_cited((section.experiment, section.paragraph) for section in sections),
        slug=slug,
        data_uri=data_uri,
    )
    figures = {
        f"figures/{image.name}.{extension}": content
        for image in images
        for extension, content in image.files.items()
    }
    return figures | {name: text.encode() for name, text in texts.items()}


def _with_places(found: Verdicts, analysis: Analysis) -> Verdicts:
    findings = [sentence for standings in analysis.standings for sentence in standings.findings()]
    cautions = [sentence for standings in analysis.standings for sentence in standings.cautions()]
    cautions += why_unplaced(analysis.experiment)
    return found._replace(general=[*findings, *found.general], cautions=[*cautions, *found.cautions])


def _verdicts_markdown(sections: list[Section]) -> str:
    blocks = []
    for section in sections:
        *others, headline = section.verdicts
        sentences = "".join(f"- {markdown(text)}\n" for group in (headline, *others) for text in group)
        blocks.append(f"### {markdown(section.experiment.name)}\n\n{sentences}")
    return "\n".join(blocks)


def _cards(analyses: list[Analysis]) -> list[tuple[str, dict[str, Any]]]:
    """Each dataset's card once, unless experiments read it in different ways."""
    cards = []
    for analysis in analyses:
        for name, about in analysis.experiment.design["datasets"].items():
            card = {"unavailable": about["unavailable"]} if about.get("unavailable") else about.get("card")
            if card and (name, card) not in cards:
                cards.append((name, card))
    return cards


def _grouped(failures: pd.DataFrame) -> list[dict[str, Any]]:
    keys = ["experiment", "dataset", "method", "cause", "will_retry"]
    counts = failures[keys].astype(object).fillna("").groupby(keys, sort=False).size()
    return counts.reset_index(name="fits").to_dict("records")
