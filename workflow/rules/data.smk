rule fetch:
    """Download a catalogue dataset into data/. Compute nodes may have no network, so this runs locally."""
    localrule: True
    retries: 0
    output:
        str(layout.stamp("fetch", "{key}")),
    log:
        str(layout.log("fetch", "{key}")),
    params:
        plan=study.plan_file,
    conda:
        ENVIRONMENT
    shell:
        "{JOB} fetch {params.plan:q} {wildcards.key:q} >{log:q}"


rule prepare:
    """Read a table, or compute the features of signatures."""
    input:
        ancient(study.prepare_inputs),
    output:
        str(layout.dataset("{key}")),
        str(layout.facts("{key}")),
    log:
        str(layout.log("prepare", "{key}")),
    params:
        plan=study.plan_file,
    threads: 1
    resources:
        mem_mb=study.memory,
        runtime=study.runtime,
    conda:
        ENVIRONMENT
    shell:
        "{JOB} prepare {params.plan:q} {wildcards.key:q} >{log:q} 2>&1"


rule granulate:
    """Split the rows, and granulate each training fold once for all learners."""
    input:
        ancient(study.granulate_inputs),
    output:
        str(layout.folds("{key}")),
    log:
        str(layout.log("granulate", "{key}")),
    params:
        plan=study.plan_file,
    threads: 1
    resources:
        mem_mb=study.memory,
        runtime=study.runtime,
    conda:
        ENVIRONMENT
    shell:
        "{JOB} granulate {params.plan:q} {wildcards.key:q} >{log:q} 2>&1"
