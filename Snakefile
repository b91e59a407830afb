# granubench: fetch -> prepare -> split and granulate -> train -> collect -> compare and report.
# `snakemake --cores N` runs config.yaml, and `--configfile STUDY.yaml` runs your study in its place.

from granubench.jobs.run import Run

study = Run(workflow)
layout = study.layout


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


onstart:
    study.start()


onsuccess:
    study.summarise()


onerror:
    study.finish()
