# One page for all the studies of the config.

STUDY_FILES = [path for study in settings.studies for path in getattr(rules, study).input]
PAGE_SOURCES = [PACKAGE / "report.html", *sorted((ROOT / "workflow" / "report").iterdir())]
PAGE_RECIPE = recipe("page", "page.py", settings.model_dump(mode="json"), list(map(file_digest, PAGE_SOURCES)))


rule page:
    """Write report.html."""
    input:
        *STUDY_FILES,
        PAGE_RECIPE,
    output:
        f"{RESULTS}/report.html",
    log:
        f"{LOGS}/report.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=PAGE_RECIPE,
        settings=lambda w: settings,
    message:
        "Writing the report"
    script:
        "../scripts/page.py"
