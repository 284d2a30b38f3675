# The jobs' environment under `--sdm conda`. The versions are those of pins.txt.
# conda-forge's TensorFlow is older than the trainer's, so the packages come through pip.
# For GPUs, write tensorflow[and-cuda] below.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - imbalanced-learn==0.14.2
      - jinja2==3.1.6
      - joblib==1.6.0
      - keras==3.16.0
      - matplotlib==3.11.2
      - ml-dtypes==0.6.0
      - numpy==2.5.5
      - openpyxl==3.1.5
      - pandas==3.1.2
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyreadstat==1.3.9
      - pyyaml==6.0.5
      - scikit-learn==1.9.1
      - scipy==1.18.1
      - seaborn==0.13.2
      - snakemake==9.27.2
      - snakemake-executor-plugin-slurm==2.8.0
      - tabulate==0.10.0
      - tensorflow==2.22.1
      - tqdm==4.70.2
      - xlrd==2.0.2
