# Tables, figures and the report. Each study lists its steps in its `study.py`; `--list-rules` describes them.

for step in RUN.steps.values():

    rule:
        name:
            step.name
        input:
            asking(step_inputs, step.name),
        output:
            step_outputs(step),
        log:
            f"{LOGS}/{step.study or 'report'}/{step.name}.log",
        localrule: True
        conda:
            ENV
        resources:
            **local_share(),
        params:
            task=asking(STEP_JOBS.task, step.name),
        message:
            "{params.task}"
        script:
            "../scripts/job.py"

    engine.describe(step.name, step.description)


for study in RUN.studies:

    rule:
        name:
            study
        input:
            asking(RUN.study_outputs, study),
        message:
            f"The {study} study is up to date"

    engine.describe(study, RUN.studies[study].question)
