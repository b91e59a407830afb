"""Installed outside the checkout, and on a cluster."""

import os
import shutil
import sys
import sysconfig

import pandas as pd
import pytest
from commands import GRANUBENCH, ROOT, TO_SCORES, call, run, scores, write_study

HEN = {"model": "hen", "params": {"budget": 200}}


def needs(condition, what):
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installation_runs_in_any_folder(tmp_path, route):
    source, environment, folder = tmp_path / "source", tmp_path / "my env", tmp_path / "étude d'été" / "a b"
    source.mkdir()
    folder.mkdir(parents=True)
    for name in (
        "src",
        "workflow",
        "Snakefile",
        "config.yaml",
        "environment.yml",
        "pyproject.toml",
        "README.md",
        "LICENSE",
    ):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    call(tmp_path, sys.executable, "-m", "venv", "--without-pip", environment)
    packages = next(environment.glob("lib/*/site-packages"))
    if route == "wheel":
        call(source, sys.executable, "-m", "build", "--wheel", "--no-isolation")
        origin = next(source.glob("dist/*.whl"))
    else:
        call(
            source,
            "sh",
            "-c",
            "git init -q && git add . && git -c user.name=t -c user.email=t@t commit -qm t",
        )
        origin = f"git+file://{source}"
    # The dependencies are borrowed from this environment, so that the test downloads nothing.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--ignore-installed", origin]
    call(tmp_path, environment / "bin" / "python", "-m", "pip", *install, PYTHONPATH="")
    shutil.rmtree(source)
    call(tmp_path, "chmod", "-R", "a-w", environment)
    installed = {path: path.stat().st_mtime_ns for path in environment.rglob("*")}

    write_study(folder, [HEN if route == "wheel" else HEN | {"learner": "pinv"}], top={"name": "mon étude"})
    (folder / "random.py").write_text("raise SystemExit('a file of the working folder was imported')")
    call(folder, environment / "bin" / "granubench", "run", "study.yaml", "--cores", "2", PYTHONPATH="")
    assert (folder / "results" / "mon étude" / "report.html").exists()
    assert str(packages) in next(folder.glob("results/*/.work/plans/*")).read_text()
    assert "granulate" in call(
        folder, environment / "bin" / "granubench", "run", "papers", "-n", PYTHONPATH=""
    )
    # Root may write anywhere, so also check that nothing did.
    assert {path: path.stat().st_mtime_ns for path in environment.rglob("*")} == installed


def test_help_imports_nothing_heavy(tmp_path):
    imported = call(tmp_path, sys.executable, "-X", "importtime", *GRANUBENCH[1:], "--help").split()
    assert "predict" in imported and not {"numpy", "pandas", "snakemake", "pydantic"} & set(imported)


@pytest.mark.parametrize("route", ["allocation", "executor"])
def test_slurm_gives_the_local_scores(tmp_path, mini_slurm, route):
    needs(shutil.which("slurmctld") and os.geteuid() == 0, "SLURM, and root to start it")
    local, cluster = tmp_path / "local", tmp_path / "cluster"
    for folder in (local, cluster):
        folder.mkdir()
        write_study(folder, [HEN, {"model": "linear"}])
    run(local, *TO_SCORES)
    if route == "allocation":
        command = f"snakemake --cores 2 --snakefile '{ROOT}/Snakefile' --configfile study.yaml"
        call(cluster, mini_slurm, "sbatch", "--wait", "-c", "2", "--wrap", command)
    else:
        # The study is spoilt as soon as the run has begun. Its jobs must keep to their plan.
        spoil = "until ls results/s/.work/plans/*.json 2>/dev/null; do sleep 0.2; done; echo x >study.yaml"
        quick = "--slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1"
        command = f"timeout 120 sh -c '{spoil}' & granubench run study.yaml --profile slurm {quick}"
        assert "submitted with SLURM jobid" in call(cluster, mini_slurm, "sh", "-c", command)
    pd.testing.assert_frame_equal(scores(cluster), scores(local))
    assert (cluster / "results" / "s" / "report.html").exists()


def test_resources_grow_with_the_data_and_on_retry():
    from granubench.jobs.resources import memory_mb, minutes, threads

    small, large = ({"rows": rows, "features": 20, "classes": 3} for rows in (100, 500_000))
    for resource in (memory_mb, minutes):
        assert resource(small, attempt=1) < resource(large, attempt=1) == resource(large, attempt=2) / 2
    assert threads(small) == 1 < threads(large)
