rule compile:
    """Compile a model's kernels once, before its training jobs fan out."""
    output:
        str(layout.stamp("compile", "{key}")),
    log:
        str(layout.log("compile", "{key}")),
    priority: 1_000_000
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=1500,
        runtime=15,
    params:
        job=jobs.command("compile"),
    shell:
        "exec {params.job:q} {wildcards.key:q} {threads} >{log:q} 2>&1"


rule train:
    """Train a batch of fits, and store them by dataset and method."""
    input:
        ancient(jobs.inputs("train")),
    output:
        str(layout.stamp("train", "{key}")),
    log:
        str(layout.log("train", "{key}")),
    priority: jobs.priority
    conda:
        "../../environment.yml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.memory("train"),
        runtime=jobs.runtime("train"),
    params:
        job=jobs.command("train"),
    shell:
        "exec {params.job:q} {wildcards.key:q} {threads} >{log:q} 2>&1"
