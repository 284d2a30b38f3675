"""Every job's script. The rule's `task` says what to do."""

import runpy

package, work = snakemake.params.task
runpy.run_path(f"{snakemake.scriptdir}/load_package.py")["load_package"](package)

from relurates.run.job import run_job  # noqa: E402

run_job(work, snakemake.log[0])
