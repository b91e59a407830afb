rule compile:
    """Compile a model's kernels once, before its training jobs fan out."""
    output:
        str(layout.stamp("compile", "{key}")),
    log:
        str(layout.log("compile", "{key}")),
    priority: 1
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=1500,
        runtime=15,
    params:
        job=study.command("compile_kernels"),
    shell:
        "exec {params.job:q} {wildcards.key:q} >{log:q} 2>&1"


rule train:
    """Train one method on one dataset, for a block of seeds with all their folds."""
    input:
        ancient(study.train_inputs),
    output:
        str(layout.fits("{key}")),
    log:
        str(layout.log("train", "{key}")),
    conda:
        "../../environment.yml"
    threads: study.threads
    resources:
        mem_mb=study.memory,
        runtime=study.runtime,
    params:
        job=study.command("train"),
    shell:
        "exec {params.job:q} {wildcards.key:q} {threads} >{log:q} 2>&1"


# Train what is damaged or failed in a stored file. The file is no output, or Snakemake would delete its good fits.
rule retrain:
    input:
        ancient(study.training_needs),
    output:
        touch(str(layout.stamp("retrain", "{key}/{version,[0-9]+}"))),
    log:
        str(layout.log("retrain", "{key}/{version}")),
    conda:
        "../../environment.yml"
    threads: study.threads
    resources:
        mem_mb=study.memory,
        runtime=study.runtime,
    params:
        job=study.command("train"),
    shell:
        "exec {params.job:q} {wildcards.key:q} {threads} >{log:q} 2>&1"
