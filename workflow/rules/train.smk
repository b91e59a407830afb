rule compile:
    """Compile a model's kernels once, before its training jobs fan out."""
    output:
        str(layout.stamp("compile", "{key}")),
    log:
        str(layout.log("compile", "{key}")),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=15,
    params:
        plan=study.plan_file,
    shell:
        "{JOB} compile_kernels {params.plan:q} {wildcards.key:q} >{log:q} 2>&1"


rule train:
    """Train one method on one dataset, for a block of seeds with all their folds."""
    input:
        ancient(study.train_inputs),
    output:
        str(layout.fits("{key}")),
    log:
        str(layout.log("train", "{key}")),
    conda:
        ENVIRONMENT
    threads: study.threads
    resources:
        mem_mb=study.memory,
        runtime=study.runtime,
    params:
        plan=study.plan_file,
    shell:
        "{JOB} train {params.plan:q} {wildcards.key:q} {threads} >{log:q} 2>&1"
