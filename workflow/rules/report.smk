rule collect:
    """Score the stored predictions."""
    input:
        study.collect_inputs,
    output:
        str(layout.stamp("collect", study.scores_key)),
        report(str(layout.results / "scores.csv"), category="Scores"),
        report(str(layout.results / "failures.csv"), category="Scores"),
        report(str(layout.results / "provenance.json"), category="Scores"),
    log:
        str(layout.log("collect", "last")),
    params:
        plan=study.plan_file,
        key=study.scores_key,
    threads: 1
    resources:
        mem_mb=study.report_memory,
        runtime=study.report_runtime,
    conda:
        ENVIRONMENT
    shell:
        "{JOB} collect {params.plan:q} {params.key} >{log:q} 2>&1"


rule report:
    """Compare the methods, and write the tables, figures and report."""
    input:
        rules.collect.output,
    output:
        str(layout.stamp("report", study.report_key)),
        report(str(layout.results / "comparisons.csv"), category="Verdicts"),
        report(str(layout.results / "report.html"), category="Verdicts"),
    log:
        str(layout.log("report", "last")),
    params:
        plan=study.plan_file,
        key=study.report_key,
    threads: 1
    resources:
        mem_mb=study.report_memory,
        runtime=study.report_runtime,
    conda:
        ENVIRONMENT
    shell:
        "{JOB} report {params.plan:q} {params.key} >{log:q} 2>&1"


rule status:
    """Make the exit status say whether any fit failed."""
    localrule: True
    retries: 0
    input:
        rules.report.output,
    output:
        str(layout.stamp("status", study.report_key)),
    log:
        str(layout.log("status", "last")),
    params:
        plan=study.plan_file,
        key=study.report_key,
    conda:
        ENVIRONMENT
    shell:
        "{JOB} status {params.plan:q} {params.key} >{log:q} 2>&1"


rule figures:
    """Redraw the tables, figures and report from stored results, with no data and no training."""
    localrule: True
    params:
        plan=study.plan_file,
    conda:
        ENVIRONMENT
    shell:
        "{JOB} report {params.plan:q} ''"
