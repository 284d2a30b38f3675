"""The jobs that prepare a seed's data. Their arguments are the wildcards of workflow/rules/data.smk."""

from dataclasses import dataclass
from functools import partial

from relurates.base.errors import ChangedError
from relurates.problems.download import MNIST_SHA256, MNIST_URL, download
from relurates.run.job import Task
from relurates.run.run import Run
from relurates.sweep.source import Source


@dataclass
class DataJobs:
    run: Run

    def source(self, study: str, problem: str, version: str) -> Source:
        source = self.run.sources.get((study, problem))
        if not (source and source.version == version):
            raise ChangedError(
                f"{problem}/{version} is not data of this config, its files and this code. If this is a queued job, "
                "one of them has changed since this run was planned. Run the same command again."
            )
        return source

    def inputs(self, stage: str, study: str, problem: str, version: str, seed: str) -> list[str]:
        """A user's files are not among them: their hashes are in the `version`, and their paths may hold braces."""
        source = self.source(study, problem, version)
        if stage == "pool":
            return self.run.own([str(file.path) for file in source.files if file.is_download])
        earlier = source.problem.stages[: source.problem.stages.index(stage)]
        return [source.stage_file(name, int(seed)) for name in earlier]

    def task(self, stage: str, study: str, problem: str, version: str, seed: str) -> Task:
        return Task(stage, partial(self.source(study, problem, version).prepare, stage, int(seed)))

    def download_task(self) -> Task:
        return Task("MNIST", partial(download, MNIST_URL, MNIST_SHA256, self.run.folder / "downloads" / "mnist.npz"))
