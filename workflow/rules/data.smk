rule fetch:
    """Download a dataset into data/. Compute nodes may have no network, so this runs locally."""
    output:
        str(layout.stamp("fetch", "{key}")),
    log:
        str(layout.log("fetch", "{key}")),
    retries: 0
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=jobs.command("fetch"),
    shell:
        "exec {params.job:q} {wildcards.key:q} {threads} >{log:q} 2>&1"


rule prepare:
    """Read tables, or compute the features of signatures."""
    input:
        ancient(jobs.inputs("prepare")),
    output:
        str(layout.stamp("prepare", "{key}")),
    log:
        str(layout.log("prepare", "{key}")),
    localrule: jobs.is_light("prepare")
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=jobs.memory("prepare"),
        runtime=jobs.runtime("prepare"),
    params:
        job=jobs.command("prepare"),
    shell:
        "exec {params.job:q} {wildcards.key:q} {threads} >{log:q} 2>&1"


rule granulate:
    """Split the rows, and granulate each training fold once for all learners."""
    input:
        ancient(jobs.inputs("granulate")),
    output:
        str(layout.stamp("granulate", "{key}")),
    log:
        str(layout.log("granulate", "{key}")),
    localrule: jobs.is_light("granulate")
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=jobs.memory("granulate"),
        runtime=jobs.runtime("granulate"),
    params:
        job=jobs.command("granulate"),
    shell:
        "exec {params.job:q} {wildcards.key:q} {threads} >{log:q} 2>&1"
