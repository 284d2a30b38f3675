"""Fetch all of MNIST."""

from pathlib import Path

from relurates_job import started

from relurates.problems.download import MNIST_SHA256, MNIST_URL, download

with started():
    download(MNIST_URL, MNIST_SHA256, Path(snakemake.output[0]))
