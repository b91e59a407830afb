"""Installed outside the checkout, and on a cluster."""

import os
import shutil
import sys
import sysconfig

import pandas as pd
import pytest
from commands import GRANUBENCH, ROOT, TO_SCORES, call, run, scores, write_study
from misbehaving import MODELS, behaving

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
        call(cluster, mini_slurm, "sh", "-c", command)
        log = next(cluster.glob(".snakemake/log/*")).read_text()
        assert log.count("submitted with SLURM jobid") == 3, (
            "compiling, and training with and without kernels"
        )
    pd.testing.assert_frame_equal(scores(cluster), scores(local))
    assert (cluster / "results" / "s" / "report.html").exists()


def test_slurm_jobs_end_with_a_killed_run(tmp_path, mini_slurm):
    needs(shutil.which("slurmctld") and os.geteuid() == 0, "SLURM, and root to start it")
    (tmp_path / "models.py").write_text(MODELS)
    write_study(tmp_path, behaving("waits"))
    script = """
        setsid granubench run study.yaml --profile slurm & run=$!
        timeout 300 sh -c 'until squeue -h | grep -q .; do sleep 0.2; done'
        kill -KILL -- -$run
        timeout 60 sh -c 'while squeue -h | grep -q .; do sleep 0.2; done'
        squeue -h --states all --format %T
    """
    assert "CANCELLED" in call(tmp_path, mini_slurm, "bash", "-ec", script)
