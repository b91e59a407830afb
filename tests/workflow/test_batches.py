"""How work is shared among jobs."""

import pytest
from commands import write_study

from granubench.core.dataset import Shape
from granubench.jobs.batches import make_batches
from granubench.jobs.display import Progress
from granubench.jobs.progress import Standing
from granubench.jobs.resources import memory_mb, minutes, threads
from granubench.study.design import read_design
from granubench.study.plan import make_plan

CHEAP = {"model": ["rbfn", "hen"], "learner": ["pinv", "ga", "jaya", "jaya_pinv"]}
SMALL = ["iris", "wine", "seeds", "glass"]


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *given, **options: make_plan(read_design(write_study(tmp_path, *given, **options)))


@pytest.mark.parametrize("cores", [1, 2, 16, None])
def test_each_file_has_one_job_which_waits_for_all_that_it_needs(plan, cores):
    made = plan([CHEAP, {"model": "svm"}], [*SMALL, "letter"], seeds=12)
    batches = make_batches(made, cores=cores)
    for stage, keys in (("prepare", made.datasets), ("granulate", made.folds), ("train", made.fits)):
        assert sorted(item for batch in batches[stage].values() for item in batch.items) == sorted(keys)
    for batch in batches["train"].values():
        ready = {item for stage, key in batch.needs for item in batches[stage][key].items}
        for job in map(made.fits.get, batch.items):
            assert {job.folds, made.folds[job.folds].dataset, job.method.training.warm} - {""} <= ready
        datasets = {key.partition("/")[0] for key in batch.items}
        assert "letter" not in datasets or len(datasets) == 1


def test_cheap_work_shares_jobs_and_dear_work_spreads(plan):
    cheap = plan([CHEAP], SMALL, seeds=10)
    counts = [len(make_batches(cheap, cores=cores)["train"]) for cores in (None, 2, 16)]
    assert counts[0] <= 4 < counts[1] <= 20 < counts[2] < len(cheap.fits)
    dear = plan([{"model": "hen", "learner": "jaya_full"}], ["waveform_generated"], seeds=100)
    assert len(make_batches(dear, cores=None)["train"]) >= 10
    one_file = plan([{"model": "hen", "learner": "jaya_full"}], ["waveform_generated"], seeds=5)
    assert [batch.threads for batch in make_batches(one_file, cores=8)["train"].values()] == [8]


def test_a_model_of_unknown_cost_shares_no_job(plan):
    made = plan([{"estimator": "sklearn.svm.SVC"}], SMALL)
    assert len(make_batches(made, cores=None)["train"]) == len(SMALL)


def test_stored_fits_get_no_job_and_count_as_done(plan):
    made = plan([{"model": "rbfn", "learner": ["pinv", "jaya"]}], seeds=5)
    stored, missing = made.fits
    made.layout.fits(stored).parent.mkdir(parents=True)
    made.layout.fits(stored).touch()
    batches = make_batches(made)
    assert [batch.items for batch in batches["train"].values()] == [[missing]]
    progress = Progress(made, batches)
    assert progress.parts() == ["10 of 20 fits", "starting"]
    progress.update([Standing("train", missing, {missing: (2, 10)}, False)], seconds=6)
    assert progress.parts() == ["12 of 20 fits", "about 24 s left", "rbfn+jaya on iris"]


def test_resources_grow_with_the_work_and_on_retry():
    small, large = (Shape("classification", rows, 20, 3, False) for rows in (100, 500_000))
    assert memory_mb(small, attempt=1) < memory_mb(large, attempt=1) == memory_mb(large, attempt=2) / 2
    assert minutes(1, attempt=1) < minutes(600, attempt=1) == minutes(600, attempt=2) / 2
    assert threads(small) == 1 < threads(large)
