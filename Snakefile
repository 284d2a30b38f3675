from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/cells.smk"
include: "workflow/rules/steps.smk"
include: "workflow/rules/run.smk"


rule all:
    """Build the config's `studies`, and the report."""
    default_target: not engine.is_module
    input:
        RUN.outputs(step for study in SETTINGS.chosen_studies for step in RUN.study_steps[study]),
        f"{OUTPUT}/report.html",
    message:
        "All studies are up to date"
