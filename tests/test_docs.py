"""The manual's generated parts and links. `workflow/test_walk_throughs.py` runs its commands."""

import re

import pytest
from commands import ROOT

from tools.reference import BLOCKS, DOCS, refreshed

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
FOLDERS = ("src", "workflow", "tools", "calibration", "benchmarks", "tests")
# As in `docs/PAGE`, in a Markdown link to be copied into the reference, or in a path that is joined.
MENTION = re.compile(r'(?:(?<![\w/])docs/|\]\(|"docs" / ")([\w-]+\.md)(?:#([\w-]+))?')


def leads_somewhere(path, anchor):
    if not (path.exists() and anchor):
        return path.exists()
    prose = re.sub(r"^```.*?^```", "", path.read_text(encoding="utf-8"), flags=re.S | re.M)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", BLOCKS)
def test_the_reference_is_current(page):
    assert (DOCS / page).read_text(encoding="utf-8") == refreshed(page), "run: make reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_on_a_code_host(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert leads_somewhere(page.parent / target if target else page, anchor), f"{target}#{anchor}"


def test_each_page_that_the_source_names_exists():
    files = [ROOT / name for name in ("Makefile", "Snakefile", "config.yaml")]
    for folder in FOLDERS:
        files += [
            one for one in (ROOT / folder).rglob("*") if one.suffix in (".py", ".yaml", ".smk", ".html")
        ]
    named = {(file, *found) for file in files for found in MENTION.findall(file.read_text(encoding="utf-8"))}
    assert {"extending.md", "study-file.md"} <= {page for _, page, _ in named}
    assert [one for one in named if not leads_somewhere(DOCS / one[1], one[2])] == []
