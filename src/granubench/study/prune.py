"""Find the stored files that a study, as it stands now, no longer uses."""

from pathlib import Path

from granubench.files import read_json
from granubench.study.layout import Layout
from granubench.study.plan import Plan


def superseded(plan: Plan) -> list[Path]:
    """Fits that neither the plan nor the last report lists, with work files and what killed jobs left."""
    layout = Layout(plan["name"])
    used = {path(key) for key in plan["fits"] for path in (layout.fits, layout.pending)}
    used |= {path(key) for key in plan["datasets"] for path in (layout.dataset, layout.facts)}
    used |= set(map(layout.folds, plan["folds"]))
    if (provenance := layout.results / "provenance.json").exists():
        for experiment in read_json(provenance)["experiments"].values():
            listed = (files for by_method in experiment["fits"].values() for files in by_method.values())
            used |= {layout.results / name for files in listed for name in files}
    stored = [*layout.results.glob("fits/*/*/seeds-*.npz"), *layout.results.rglob(".partial-*")]
    for kind in ("datasets", "folds", "pending", "plans"):
        stored += (path for path in (layout.work / kind).rglob("*") if path.is_file())
    return sorted(set(stored) - used)


def delete(paths: list[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
        if path.name.startswith("seeds-") and not any(path.parent.iterdir()):
            path.parent.rmdir()
