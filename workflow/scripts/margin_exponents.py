from relurates.job import job
from relurates.studies.margin.exponents import measure_margins
from relurates.tables import write_table

with job(snakemake.log[0]):
    margins, mass = measure_margins(snakemake.params.sources)
    write_table(margins, snakemake.output.margins)
    write_table(mass, snakemake.output.mass)
