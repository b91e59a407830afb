"""What jobs ask for, and how they share a cluster's submissions."""

from dataclasses import replace

import pytest
from commands import run, write_study

from benchmarks.submissions import submissions
from granubench.core.dataset import Shape
from granubench.core.files import write_text
from granubench.jobs.display import JobState, Progress, Tally
from granubench.jobs.resources import can_share, memory_mb, minutes, threads
from granubench.jobs.time_left import seconds_left, work_of
from granubench.models.method import Method
from granubench.study.cost import estimated_seconds
from granubench.study.design import read_design
from granubench.study.plan import make_plan
from granubench.tasks.signatures.shape import usual_shape

CHEAP = {"model": ["rbfn", "hen"], "learner": ["pinv", "ga", "jaya", "jaya_pinv"]}


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *given, **options: make_plan(read_design(write_study(tmp_path, *given, **options)))


@pytest.mark.slow
def test_cheap_jobs_share_a_submission_and_a_model_of_unknown_cost_does_not(tmp_path):
    write_study(tmp_path, [CHEAP, {"estimator": "sklearn.svm.SVC"}], ["iris", "wine"], seeds=10)
    found = submissions("study.yaml", tmp_path)
    assert sorted(jobs for rule, jobs, _ in found if rule == "train") == [1, 1, 16]
    assert max(asked for *_, asked in found) <= 60


def test_a_dataset_that_failed_holds_up_no_group_on_the_next_run(plan):
    made = plan([{"model": "knn"}], ["iris", "seeds"])
    write_text(made.layout.error("fetch", "seeds/seeds_dataset.txt"), "no network")
    assert [can_share(made, "train", key) for key in made.fits] == [True, False]


@pytest.mark.slow
def test_one_dear_file_is_spread_over_the_cores(tmp_path):
    write_study(tmp_path, [{"model": "hen", "learner": "jaya_full"}], ["waveform_generated"], seeds=5)
    assert (
        "threads: 2"
        in run(tmp_path, "--until", "train", "--dry-run", "--quiet", "host").partition("rule train")[2]
    )


def test_stored_fits_count_as_done(plan):
    made = plan([{"model": "rbfn", "learner": ["pinv", "jaya"]}], seeds=5)
    stored, missing = made.fits
    write_text(made.layout.fits(stored), "")
    progress = Progress(made, {str(made.layout.fits(missing))}, cores=2)
    assert progress.parts() == ["10 of 20 fits", "starting"]
    progress.update([JobState("train", missing, 2, 10, seconds=6)], seconds=6)
    assert progress.parts() == ["12 of 20 fits", "about 24 s left", "rbfn+jaya on iris"]


def test_the_total_counts_each_writers_fits_from_the_start(plan):
    made = plan(
        [{"model": "linear"}], ["svc2004_task2"], seeds=3, protocol={"kind": "per_writer", "folds": 4}
    )
    assert Progress(made, everything(made), cores=1).counts == (0, 40 * 4 * 3)


def test_writers_are_counted_by_the_names_of_their_files(tmp_path):
    for name in ("U1S1.TXT", "U1S2.TXT", "U7S1.txt", "notes.txt"):
        (tmp_path / name).touch()
    assert [usual_shape(view, tmp_path).units for view in ("per_writer", "verification")] == [2, 1]


def test_a_slow_method_is_expected_to_be_slow_on_other_data_and_says_little_of_other_methods(plan):
    made = plan([{"model": ["rbfn", "hen"]}], ["iris", "wine"])
    slow, same_method, other = (
        work_of(made, "train", next(key for key in made.fits if key.startswith(start)))
        for start in ("iris/rbfn", "wine/rbfn", "iris/hen")
    )
    timed = replace(slow, measured=10 * slow.estimate, has_ended=True)
    assert 5 < seconds_left([timed, same_method], 1) / seconds_left([same_method], 1) <= 10
    assert 1 < seconds_left([timed, other], 1) / seconds_left([other], 1) < 2.5


def test_no_time_is_shown_on_a_guess_at_the_users_own_model(plan):
    made = plan([{"model": "hen"}, {"estimator": "sklearn.svm.SVC"}], ["waveform"], seeds=5)
    (ours, own), progress = made.fits, Progress(made, everything(made), cores=8)
    progress.update([JobState("train", ours, 10, 10, 0.1, has_ended=True)], seconds=2)
    assert not progress.time_left
    # One process trains it, however many cores there are.
    progress.update([JobState("train", own, 2, 10, 5)], seconds=10)
    assert progress.time_left == "about 40 s left"


def test_a_first_fit_that_compiles_is_not_taken_for_the_usual(plan):
    tally = Tally(plan([{"model": "hen"}]).layout, "train", "key")
    for done, seconds in enumerate([30.0, 0.1, None, 0.3], start=1):
        tally.count(done, 1000, seconds)
    assert tally.state.seconds == pytest.approx(0.2)


def test_choosing_a_design_on_free_runs_is_estimated_to_cost_more():
    shape = Shape("regression", 2000, 4, None, is_series=True)
    chosen, given, one_step = (
        estimated_seconds(Method(model="tsk", learner=learner, params=params), shape)
        for learner, params in (("simulation", {}), ("simulation", {"n_rules": 3}), ("hybrid", {}))
    )
    assert chosen > 3 * given > 3 * one_step


def everything(made):
    return {str(path) for *_, path in made.job_files()}


def test_resources_grow_with_the_work():
    small, large = (Shape("classification", rows, 20, 3, False) for rows in (100, 500_000))
    assert memory_mb(small) < memory_mb(large) and threads(small) == 1 < threads(large)
    assert minutes(1, is_alone=False) < minutes(1, is_alone=True) < minutes(600, is_alone=True)
