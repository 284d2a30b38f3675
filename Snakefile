from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

# The folder that you run in may have a config of its own, as after `relurates init`.
OWN_CONFIG = Path("config/config.yaml")


configfile: OWN_CONFIG if OWN_CONFIG.exists() else Path(workflow.basedir, OWN_CONFIG)


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/margin.smk"
include: "workflow/rules/construction.smk"
include: "workflow/rules/approximation.smk"
include: "workflow/rules/regression.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/run.smk"


rule all:
    default_target: True
    input:
        rules.page.input,
        rules.page.output,
    message:
        "All studies are up to date"
