"""Where a study's files are, under the working folder."""

from dataclasses import dataclass
from pathlib import Path

DATA = Path("data")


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

    def plan(self, digest: str) -> Path:
        return self.work / "plans" / f"{digest}.json"

    def dataset(self, key: str) -> Path:
        return self.work / "datasets" / f"{key}.npz"

    def facts(self, key: str) -> Path:
        return self.work / "datasets" / f"{key}.json"

    def folds(self, key: str) -> Path:
        return self.work / "folds" / f"{key}.npz"

    def fits(self, key: str) -> Path:
        return self.results / "fits" / f"{key}.npz"

    def pending(self, key: str) -> Path:
        """An unfinished training job's fits so far, and its failures that may pass."""
        return self.work / "pending" / f"{key}.npz"

    def stamp(self, stage: str, key: str) -> Path:
        return self.work / "stamps" / stage / key

    def log(self, stage: str, key: str) -> Path:
        return self.work / "logs" / stage / f"{key}.log"

    def error(self, stage: str, key: str) -> Path:
        """Why a job failed, in a sentence for the report."""
        return self.work / "errors" / stage / f"{key}.txt"
