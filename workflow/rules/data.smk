# Download a catalogue dataset into data/. Compute nodes may have no network, so this runs locally.
rule fetch:
    output:
        str(layout.stamp("fetch", "{key}")),
    log:
        str(layout.log("fetch", "{key}")),
    retries: 0
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command("fetch"),
    shell:
        "exec {params.job:q} {wildcards.key:q} >{log:q}"


rule prepare:
    """Read a table, or compute the features of signatures."""
    input:
        ancient(study.prepare_inputs),
    output:
        str(layout.dataset("{key}")),
        str(layout.facts("{key}")),
    log:
        str(layout.log("prepare", "{key}")),
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=study.memory,
        runtime=study.runtime,
    params:
        job=study.command("prepare"),
    shell:
        "exec {params.job:q} {wildcards.key:q} >{log:q} 2>&1"


rule granulate:
    """Split the rows, and granulate each training fold once for all learners."""
    input:
        ancient(study.granulate_inputs),
    output:
        str(layout.folds("{key}")),
    log:
        str(layout.log("granulate", "{key}")),
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=study.memory,
        runtime=study.runtime,
    params:
        job=study.command("granulate"),
    shell:
        "exec {params.job:q} {wildcards.key:q} >{log:q} 2>&1"
