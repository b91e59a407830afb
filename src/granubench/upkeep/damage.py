"""Find stored files that are damaged, missing or hold failures. Snakemake knows only whether one exists."""

import json
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from granubench.core.files import is_intact, read_json, write_json
from granubench.core.hashing import digest, sha256
from granubench.store.layout import SCORE_FILES, VERDICT_FILES, Layout
from granubench.store.outputs import is_complete
from granubench.study.records import Plan


def write_facts(path: Path, facts: dict[str, Any]) -> None:
    plain = json.loads(json.dumps(facts))
    write_json(path, plain | {"checksum": digest(plain)})


def discard_damaged_facts(study: Path) -> None:
    """Facts are read while a study is planned, so they are checked before the other files."""
    from granubench.study.study_file import name_in

    name = name_in(study)
    if name is None or Path(name).name != name or name == "..":  # Such a study is about to be refused.
        return
    for path in Layout(name).facts("any").parent.glob("[!.]*.json"):
        try:
            facts = dict(read_json(path))
            checksum = facts.pop("checksum", None)
            is_sound = checksum == digest(facts) if checksum else facts.keys() == {"size", "shown"}
        except (ValueError, TypeError):
            is_sound = False
        if not is_sound:
            _discard(path)


def discard_damaged_work(plan: Plan) -> None:
    layout = plan.layout
    for key in plan.datasets:
        # One job writes both. Left here, the rows would look new to Snakemake, and their fits outdated.
        if not layout.facts(key).exists():
            layout.dataset(key).unlink(missing_ok=True)
    for path in (
        *map(layout.dataset, plan.datasets),
        *map(layout.folds, plan.folds),
        *map(layout.pending, plan.fits),
    ):
        if _is_damaged(path):
            _discard(path)


def damaged_fits(plan: Plan) -> list[str]:
    layout = plan.layout
    keys = [key for key in plan.fits if _is_damaged(layout.fits(key))]
    for key in keys:
        print(f"{layout.fits(key)} is damaged, and will be trained again.", file=sys.stderr)
    return keys


def fits_to_retry(plan: Plan, damaged: Collection[str]) -> list[str]:
    """Stored files whose retry is unfinished and, on request, all that hold a failure."""
    layout = plan.layout
    stored = (key for key in plan.fits if key not in damaged and layout.fits(key).exists())
    return [
        key
        for key in stored
        if layout.pending(key).exists() or (plan.retry_failed and _has_failure(layout.fits(key)))
    ]


def staged_hashes(layout: Layout) -> str:
    """What the stamp of the staged scores holds."""
    return "".join(f"{sha256(layout.staged / name)}\n" for name in SCORE_FILES)


def forget_incomplete_outputs(layout: Layout, scores_key: str) -> None:
    stamp = layout.stamp("collect", scores_key)
    if stamp.exists() and all((layout.staged / name).exists() for name in SCORE_FILES):
        for name, expected in zip(SCORE_FILES, [*stamp.read_bytes().split(), b"", b"", b""], strict=False):
            if sha256(layout.staged / name).encode() != expected:
                _discard(layout.staged / name)
    cut = [name for name in (*SCORE_FILES, *VERDICT_FILES) if _is_cut_short(layout, name)]
    if cut or not is_complete(layout.results, also=SCORE_FILES):
        layout.forget("report", "status")


def _is_cut_short(layout: Layout, name: str) -> bool:
    """Whether a result is the mere start of its staged copy. Any other change may be the user's own."""
    kept, staged = layout.results / name, layout.staged / name
    try:
        return kept.stat().st_size < staged.stat().st_size and staged.read_bytes().startswith(
            kept.read_bytes()
        )
    except OSError:
        return False


def _has_failure(path: Path) -> bool:
    from granubench.core.fits import read_fits

    return any(fit.failure for fit in read_fits(path))


def _is_damaged(path: Path) -> bool:
    try:
        return not is_intact(path)
    except FileNotFoundError:
        return False


def _discard(path: Path) -> None:
    print(f"{path} is damaged, and will be made again when it is needed.", file=sys.stderr)
    path.unlink(missing_ok=True)
