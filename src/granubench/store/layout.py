"""Where a study's files are, under the working folder."""

from dataclasses import dataclass
from pathlib import Path

DATA = Path("data")
SCORE_FILES = ("scores.csv", "failures.csv", "provenance.json")
# What Snakemake's own report shows of ours.
VERDICT_FILES = ("comparisons.csv", "report.html")


@dataclass(frozen=True)
class Layout:
    """Results are for keeping. Everything in `work` can be made again, and is named by a digest."""

    study: str

    @property
    def results(self) -> Path:
        return Path("results", self.study)

    @property
    def work(self) -> Path:
        return self.results / ".work"

    @property
    def staged(self) -> Path:
        """The newest scores. They replace those in `results` only together with their report."""
        return self.work / "staged"

    @property
    def owner(self) -> Path:
        """Names the study file that the results belong to."""
        return self.results / ".study-file"

    def plan(self, digest: str) -> Path:
        return self.work / "plans" / f"{digest}.json"

    def batches(self, digest: str) -> Path:
        """How the latest run of a plan shares its work among jobs."""
        return self.work / "batches" / f"{digest}.json"

    @property
    def progress(self) -> Path:
        """Each running job keeps a file here, which the run's display reads."""
        return self.work / "progress"

    def dataset(self, key: str) -> Path:
        return self.work / "datasets" / f"{key}.npz"

    def facts(self, key: str) -> Path:
        return self.work / "datasets" / f"{key}.json"

    def folds(self, key: str) -> Path:
        return self.work / "folds" / f"{key}.npz"

    def fits(self, key: str) -> Path:
        return self.results / "fits" / f"{key}.npz"

    def pending(self, key: str) -> Path:
        """An unfinished file's fits so far, and its failures that may pass."""
        return self.work / "pending" / f"{key}.npz"

    def stamp(self, stage: str, key: str) -> Path:
        return self.work / "stamps" / stage / key

    def forget(self, *stages: str) -> None:
        """Have these stages run again. The folder stays, as a job may be about to write in it."""
        for stage in stages:
            for stamp in self.stamp(stage, "any").parent.rglob("*"):
                if stamp.is_file():
                    stamp.unlink(missing_ok=True)

    def log(self, stage: str, key: str) -> Path:
        return self.work / "logs" / stage / f"{key}.log"

    def error(self, stage: str, key: str) -> Path:
        """Why a job failed, in a sentence for the report."""
        return self.work / "errors" / stage / f"{key}.txt"
