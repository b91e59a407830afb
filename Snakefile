# granubench: fetch -> prepare -> split and granulate -> train -> collect -> compare and report.
# `snakemake --cores N` runs config.yaml, and `--configfile STUDY.yaml` runs your study in its place.

from granubench.jobs.run import Run
from granubench.store.layout import SCORE_FILES, VERDICT_FILES

study = Run(workflow, config)
layout, jobs = study.layout, study.rules


# A job makes a batch of files, sized by their cost. Its output is a stamp, as Snakemake deletes the outputs of
# a job that fails, and the files that it had finished must stay.
# Each rule starts its job with `exec`, so that the job is Snakemake's own child and ends with it.
include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.collect.output,
        rules.report.output,
        rules.status.output,


rule papers:
    """Regenerate both papers' results, and audit their claims."""
    input:
        rules.all.input,


rule suite:
    """Put both families against tuned baselines on the whole catalogue."""
    input:
        rules.all.input,


rule wide:
    """Place the networks and tuned baselines among 179 published classifiers, on 90 datasets."""
    input:
        rules.all.input,


onstart:
    study.start()


onsuccess:
    study.finish(has_failed=False)


onerror:
    study.finish(has_failed=True)
