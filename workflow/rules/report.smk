# Snakemake deletes a rule's outputs before it runs and when it fails. So these rules declare staged copies,
# and never the files that users keep.
rule collect:
    """Score the stored predictions."""
    input:
        study.collect_inputs,
    output:
        str(layout.stamp("collect", study.scores_key)),
        [report(str(layout.staged / name), category="Scores") for name in SCORE_FILES],
    log:
        str(layout.log("collect", "last")),
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=study.report_memory,
        runtime=study.report_runtime,
    params:
        job=study.command("collect"),
        key=study.scores_key,
    shell:
        "exec {params.job:q} {params.key} >{log:q} 2>&1"


rule report:
    """Compare the methods, and put the scores, tables, figures and report in place together."""
    input:
        rules.collect.output,
    output:
        str(layout.stamp("report", study.report_key)),
        [
            report(str(layout.staged / name), category="Verdicts")
            for name in VERDICT_FILES
        ],
    log:
        str(layout.log("report", "last")),
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=study.report_memory,
        runtime=study.report_runtime,
    params:
        job=study.command("report"),
        key=study.report_key,
    shell:
        "exec {params.job:q} {params.key} >{log:q} 2>&1"


# Make the exit status say whether any fit failed.
rule status:
    input:
        rules.report.output,
    output:
        str(layout.stamp("status", study.report_key)),
    log:
        str(layout.log("status", "last")),
    retries: 0
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command("status"),
        key=study.report_key,
    shell:
        "exec {params.job:q} {params.key} >{log:q} 2>&1"


# Redraw the tables, figures and report from stored results, with no data and no training.
rule figures:
    log:
        str(layout.log("figures", "last")),
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command("redraw"),
    shell:
        "exec {params.job:q} '' >{log:q}"
