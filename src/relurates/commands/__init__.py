"""The commands that run without Snakemake."""
