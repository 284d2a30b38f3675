from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/margin.smk"
include: "workflow/rules/run.smk"


rule all:
    default_target: True
    input:
        [getattr(rules, study).input for study in settings.studies],
    message:
        "All studies are up to date"
