# Snakemake loads this for every run, on a cluster too, so it holds nothing about the machine.
cores: all
keep-going: true
rerun-incomplete: true
# Code counts through hashes in paths and params, so touching a file or editing a comment reruns nothing.
rerun-triggers: [mtime, params]
scheduler: greedy
quiet: [host, reason]
