from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
# The margin paper's method: its data, Φ0 and the margin filter, and then training and figures.
include: "workflow/rules/data.smk"
include: "workflow/rules/margin.smk"
include: "workflow/rules/construction.smk"
# The ReLU^k paper.
include: "workflow/rules/approximation.smk"
include: "workflow/rules/regression.smk"
# Your own tables.
include: "workflow/rules/curve.smk"
include: "workflow/rules/run.smk"


rule all:
    """Build the config's `studies`, and the report."""
    default_target: not engine.is_module
    input:
        rules.page.input,
        rules.page.output,
