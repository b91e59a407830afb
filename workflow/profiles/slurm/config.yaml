# One SLURM job for each job of the workflow. See docs/cluster.md.
executor: slurm
jobs: 100
# Each retry has twice the memory and run time.
retries: 2
latency-wait: 60
# Works with or without SLURM's accounting.
slurm-status-command: squeue
