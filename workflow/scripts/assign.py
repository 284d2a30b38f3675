"""Write down the cells of a study's batches, for the jobs that compute them."""

import json
from pathlib import Path

Path(snakemake.output[0]).write_text(json.dumps(snakemake.params.batches))
