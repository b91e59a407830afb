# Snakemake deletes a rule's outputs before it runs and when it fails. So these rules declare staged copies,
# and never the files that users keep.
rule collect:
    """Score the stored predictions."""
    input:
        jobs.collect_inputs,
    output:
        str(layout.stamp("collect", jobs.scores_key)),
        [report(str(layout.staged / name), category="Scores") for name in SCORE_FILES],
    log:
        str(layout.log("collect", "last")),
    localrule: jobs.is_light("collect")
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=jobs.report_memory,
        runtime=jobs.report_runtime,
    params:
        job=jobs.command("collect"),
        key=jobs.scores_key,
    shell:
        "exec {params.job:q} {params.key} {threads} >{log:q} 2>&1"


rule report:
    """Compare the methods, and put the scores, tables, figures and report in place together."""
    input:
        rules.collect.output,
    output:
        str(layout.stamp("report", jobs.report_key)),
        [
            report(str(layout.staged / name), category="Verdicts")
            for name in VERDICT_FILES
        ],
    log:
        str(layout.log("report", "last")),
    localrule: jobs.is_light("report")
    conda:
        "../../environment.yml"
    threads: jobs.report_threads
    resources:
        mem_mb=jobs.report_memory,
        runtime=jobs.report_runtime,
    params:
        job=jobs.command("report"),
        key=jobs.report_key,
    shell:
        "exec {params.job:q} {params.key} {threads} >{log:q} 2>&1"


# Make the exit status say whether any fit failed.
rule status:
    input:
        rules.report.output,
    output:
        str(layout.stamp("status", jobs.report_key)),
    log:
        str(layout.log("status", "last")),
    retries: 0
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=jobs.command("status"),
        key=jobs.report_key,
    shell:
        "exec {params.job:q} {params.key} {threads} >{log:q} 2>&1"


# Redraw the tables, figures and report from stored results, with no data and no training.
rule figures:
    log:
        str(layout.log("figures", "last")),
    localrule: True
    conda:
        "../../environment.yml"
    threads: jobs.report_threads
    params:
        job=jobs.command("redraw"),
    shell:
        "exec {params.job:q} '' {threads} >{log:q}"
