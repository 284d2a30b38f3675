import fcntl
import os
import tempfile

# Several test processes share the cores, as jobs do.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
# The tests' images must not fill the user's cache. Pretrained models stay where they are.
os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))  # noqa: PTH111
CACHE = tempfile.TemporaryDirectory()
os.environ["XDG_CACHE_HOME"] = CACHE.name

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402
from project import NETWORK, STORED, TABLE, Project, curve  # noqa: E402

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture
def project(tmp_path):
    """A copy of the workflow, in a folder with an awkward name, in which nothing has run."""
    return Project.create(tmp_path / "my project's copy")


def once(tmp_path_factory, name, *arguments, changes="{}", command=Project.run, **options):
    """A project in which one of the test processes has made this run, for all of them to read."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            project = Project.create(folder)
            project.configure(changes)
            output = command(project, *arguments, **options)
            (folder / "console.txt").write_text(output)
    assert (folder / "console.txt").exists(), "the shared run failed in an earlier test"
    return Project(folder)


@pytest.fixture
def trained(tmp_path_factory, tmp_path):
    """A copy in which the tiny margin study has finished."""
    return once(tmp_path_factory, "trained", "margin").copy(tmp_path / "project")


@pytest.fixture
def networks(tmp_path_factory, tmp_path):
    """A copy in which the same cells have been trained as networks, up to their table."""
    return once(tmp_path_factory, "networks", TABLE, changes=NETWORK).copy(tmp_path / "project")


@pytest.fixture
def stored(tmp_path_factory, tmp_path):
    """The finished study, with prepared data."""
    return once(tmp_path_factory, "stored", "margin", changes=STORED).copy(tmp_path / "project")


@pytest.fixture
def answered(tmp_path_factory, tmp_path):
    """A copy in which `relurates curve` has run on the penguins' species."""
    arguments = ["examples/penguins.csv", "--label", "Species"]
    return once(tmp_path_factory, "answered", *arguments, command=curve).copy(tmp_path / "project")


@pytest.fixture(scope="session")
def smoke(tmp_path_factory):
    """The finished run of config/smoke.yaml."""
    return once(tmp_path_factory, "smoke", config="config/smoke.yaml", verbose=False, start_new_session=True)
