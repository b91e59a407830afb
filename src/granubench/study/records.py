"""A study with every name resolved, and the jobs that run it."""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, Self

from granubench.core import own_code
from granubench.core.dataset import Shape
from granubench.core.files import read_json, write_json
from granubench.core.hashing import digest
from granubench.core.strict import Record
from granubench.models.method import Method
from granubench.protocols.contract import AnyProtocol
from granubench.study.claims import Claim, Published
from granubench.study.layout import Layout
from granubench.study.named_outputs import Output
from granubench.training.conditions import Condition

# The files of fits, by dataset and then by method.
FitFiles = dict[str, dict[str, list[str]]]


class Source(Record):
    """Where a dataset comes from.

    Attributes
    ----------
    kind, view : the name of a task's `DataKind`, and its view for the protocol. None for a table.
    spec, path, sha256 : for a user's own data, its keys in the study file, its file and that file's hash.
        Generated data has only `spec`, which holds its loader's arguments.
    as_published : a collection's member is run on the partitions that its published scores were made on.
    rows_key : a digest of what decides its rows. A fit depends on that, and not on its citation.
    code : the key in `Plan.code` of the code that reads it.
    """

    name: str
    shape: Shape
    kind: str | None = None
    view: str | None = None
    download: str = ""
    spec: dict[str, Any] | None = None
    path: str | None = None
    sha256: str | None = None
    as_published: bool = False
    rows_key: str = ""
    code: str = ""


class DatasetSummary(Record):
    """What the plan and the report need to know of a dataset, kept in a small file beside its rows.

    Attributes
    ----------
    shown : its entry in the provenance.
    quoted : the published scores, if it is run on the partitions that they were made on.
    """

    size: Shape
    shown: dict[str, Any]
    quoted: dict[str, Any] | None = None

    def write(self, path: Path) -> None:
        plain = json.loads(json.dumps(dict(self)))  # The checksum is of what a reader will get.
        write_json(path, plain | {"checksum": digest(plain)})

    @classmethod
    def read(cls, path: Path) -> Self:
        stored = read_json(path)
        stored.pop("checksum", None)
        return cls.model_validate(stored)


class ExperimentDesign(Record):
    """`datasets` maps names to keys of `Design.datasets`.

    In a plan, `fits` has the keys of its files of fits by dataset and method, and `settings` each method's.
    Those fits are of its mildest `condition`, whose name is empty if it has none. `other_conditions` has the
    names of the others, each with its own `fits`.
    """

    description: str
    control: str | None
    alpha: float
    rope: float | None
    test: str
    seeds: int
    task: str
    metric: str
    protocol: AnyProtocol
    methods: dict[str, Method]
    datasets: dict[str, str]
    dataset_labels: dict[str, str] = {}
    fits: FitFiles = {}
    condition: str = ""
    other_conditions: dict[str, FitFiles] = {}
    settings: dict[str, dict[str, Any]] = {}

    @property
    def optimistic(self) -> bool:
        return bool(self.protocol.about.optimism)

    @property
    def fits_by_condition(self) -> dict[str, FitFiles]:
        return {self.condition: self.fits} | self.other_conditions

    def jobs_of(self, dataset: str, method: str) -> list[str]:
        """The keys of its files of fits, under every condition."""
        return [key for fits in self.fits_by_condition.values() for key in fits[dataset][method]]

    def n_fits(self, sources: dict[str, Source]) -> int:
        splits = sum(self.protocol.n_splits_of(sources[key].shape) for key in self.datasets.values())
        return splits * len(self.methods) * self.seeds * len(self.fits_by_condition)


class Design(Record):
    """`folder` holds the study file and the user's own modules.

    `checks` are runs that a task adds to check the methods of the experiment with the same name. They are
    trained as an experiment is, and go into its provenance but not its scores.
    Their `description` is their title.
    """

    name: str
    seed: int
    time_limit: float
    published: list[Published] = []
    claims: list[Claim] = []
    description: str = ""
    outputs: dict[str, Output] = {}
    topics: dict[str, list[str]] = {}
    study_text: str
    folder: str
    datasets: dict[str, Source] = {}
    experiments: dict[str, ExperimentDesign] = {}
    checks: dict[str, ExperimentDesign] = {}

    @property
    def layout(self) -> Layout:
        return Layout(self.name)


class FoldsJob(Record):
    """Split a dataset for some seeds. With a `method`, also granulate each split as that one would."""

    dataset: str
    protocol: AnyProtocol
    seeds: list[int]
    method: Method | None
    condition: Condition = Condition()
    code: str


class FitsJob(Record):
    """Train a method on every split of a `FoldsJob`."""

    folds: str
    task: str
    method: Method
    code: str


class Plan(Design):
    """Jobs by the keys that name their outputs.

    Attributes
    ----------
    code : the hashes of the files behind each job.
    kernels : the functions that each job of compiling calls.
    scores, figures : the experiment of each job that collects, and of each that draws.
    digest : of all that decides the report.
    """

    folds: dict[str, FoldsJob] = {}
    fits: dict[str, FitsJob] = {}
    code: dict[str, dict[str, str]] = {}
    not_run: list[str] = []
    kernels: dict[str, list[str]] = {}
    scores: dict[str, str] = {}
    figures: dict[str, str] = {}
    digest: str = ""
    retry_failed: bool = False
    on_cluster: bool = False

    def keys_of(self, stage: str) -> list[str]:
        jobs: dict[str, Any] = {
            "prepare": self.datasets,
            "granulate": self.folds,
            "train": self.fits,
            "collect": self.scores,
            "draw": self.figures,
        }
        return list(jobs.get(stage, [""]))

    def job_files(self) -> Iterator[tuple[str, str, Path]]:
        """The stage, the key and a file of every job but those that download and compile."""
        layout = self.layout
        files = {"prepare": layout.dataset, "granulate": layout.folds, "train": layout.fits}
        files |= {"collect": layout.scores, "draw": layout.figures}
        for stage, file_of in files.items():
            yield from ((stage, key, file_of(key)) for key in self.keys_of(stage))
        yield "report", "", layout.results / "report.html"

    def inputs_of(self, key: str) -> list[Path]:
        """What a file of fits is trained from."""
        job, layout = self.fits[key], self.layout
        kernels = (name for name, functions in self.kernels.items() if job.method.training.warm in functions)
        return [
            layout.dataset(self.folds[job.folds].dataset),
            layout.folds(job.folds),
            *map(layout.kernels, kernels),
        ]

    def with_check(self, name: str) -> list[ExperimentDesign]:
        """An experiment, and then its check if it has one."""
        return [own[name] for own in (self.experiments, self.checks) if name in own]

    def scores_of(self, name: str) -> Path:
        return next(self.layout.scores(key) for key, own in self.scores.items() if own == name)

    def fits_of(self, name: str) -> list[str]:
        keys = (
            key
            for one in self.with_check(name)
            for dataset, method in product(one.datasets, one.methods)
            for key in one.jobs_of(dataset, method)
        )
        return list(dict.fromkeys(keys))

    def write(self, path: Path) -> None:
        write_json(path, self.model_dump(mode="json"))

    @classmethod
    def read(cls, path: Path) -> Self:
        stored = read_json(path)
        own_code.look_in(Path(stored["folder"]))
        return cls.model_validate(stored)
