# Snakemake loads this for every run, on a cluster too, so it holds nothing about the machine.
keep-going: true
rerun-incomplete: true
# Code counts through its hashes, so touching a file or editing a comment reruns nothing.
rerun-triggers: [mtime, params]
scheduler: greedy
quiet: [host, reason]
