"""What the workflow's rules run, and what the Snakefile needs to declare them."""
