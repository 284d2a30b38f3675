"""The worked examples, run from the built wheel in an empty folder."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from project import ROOT, TABLE, Project, finish

from relurates import open_cell

QUICK = "training: {learning_rate: 1e-2, max_epochs: 40}"


@pytest.fixture
def installed(tmp_path):
    """`relurates` from a wheel, in an environment that borrows only its dependencies from this one."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    venv.create(tmp_path / "env")
    python, [wheel] = tmp_path / "env/bin/python", tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", wheel], check=True)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (folder := tmp_path / "empty").mkdir()

    def relurates(*arguments, fails=False):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return finish(subprocess.Popen([tmp_path / "env/bin/relurates", *arguments], cwd=folder, **pipes), fails)

    return relurates, Project(folder)


def test_the_table_example_from_a_wheel(installed):
    relurates, project = installed
    assert "Drawing the points of mnist" in relurates("--cores", "8", "--dry-run")
    relurates("init")
    project.edit("config/config.yaml", "run: [pyramids, sphere3, sphere50, mnist]", "run: [sphere3]")
    assert "kept config/config.yaml" in relurates("init")
    assert "mnist" not in relurates("--cores", "8", "--dry-run")
    assert Path(project / "profiles/slurm/config.yaml").exists()

    name = "<script>alert(1)</script>"
    project.edit("examples/breast_cancer.csv", "diagnosis", name)
    project.edit("examples/table.yaml", "label: diagnosis", f'label: "{name}"')
    grid = "{tumours: {seeds: 1, sizes: [20, 24, 28, 340], proxy: {steps: 2000}}}"
    quick = f"margin={{{QUICK}, protocol: paper, problems: {grid}}}"
    arguments = ["--cores", "8", "--configfile", "examples/table.yaml", "--config", quick]
    assert "(proxy)" in relurates(*arguments)

    cells = project.cells("results/table/margin/cells.csv").set_index(["gamma", "n"])
    exponent = project.cells("results/table/margin/margins.csv")["margin_exponent"][0]
    assert cells["test_size"][0, 340] == 227 and cells["risk"][0, 340] < 0.1  # all held-out rows, unfiltered
    assert cells["width"][0, 340] - 1 < 340 ** (2 / (2 + exponent)) <= cells["width"][0, 340]
    assert cells["status"][1, 340] == "skipped"
    page = (project / "results/table/report.html").read_text()
    assert "<script>" not in page and "&lt;script&gt;" in page and "survive the filter" in page

    project.edit("examples/breast_cancer.csv", "\n20.57,", "\nlarge,")
    output = relurates(*arguments, fails=True)
    assert output.count("column 'mean radius', row 3: 'large' is not a number") == 1 and "Traceback" not in output


def test_the_custom_example_and_an_edit_to_its_file(project):
    shutil.copy(project / "examples/custom.yaml", project / "test.yaml")
    project.configure(
        "margin: {training: {max_epochs: 800}, problems: {ring: {seeds: 1, gammas: 3, sizes: [300, 500]}}}"
    )
    (project / "examples/sizes.py").write_text("THICKNESS = 0.1")
    project.edit("examples/ring.py", "return 0.1 -", "from sizes import THICKNESS\n    return THICKNESS -")
    project.run("margin_rates")
    cells = project.cells("results/custom/margin/cells.csv").set_index(["variant", "n"])
    assert cells["width"].to_dict() == {
        ("paper", 300): 10,
        ("paper", 500): 13,
        ("two_layers", 300): 32,
        ("two_layers", 500): 32,
    }
    assert cells["risk"].min() < 0.05
    assert project.cells("results/custom/margin/margins.csv")["margin_exponent"][0] == pytest.approx(4, rel=0.1)

    (project / "examples/ring.py").touch()
    project.edit("examples/ring.py", "def sample", "# A remark.\ndef sample")
    assert not project.pending()
    for file, old, new in (("ring.py", "- 0.3", "- 0.25"), ("sizes.py", "0.1", "0.12")):
        project.edit(f"examples/{file}", old, new)
        assert len(project.pending()) == 6
        project.edit(f"examples/{file}", new, old)


def test_a_boundary_follows_its_package_and_its_data_file_under_a_path_with_braces(project):
    folder = project / "run {1}"
    (folder / "helpers").mkdir(parents=True)
    (folder / "helpers/geo.py").write_text("def above(x, level):\n    return x[:, 0] - level\n")
    (folder / "level.txt").write_text("0.5")
    (folder / "edge.py").write_text(
        "import numpy as np\nfrom helpers.geo import above\n"
        "def signed_distance(x):\n    return above(x, np.loadtxt(__file__.replace('edge.py', 'lev') + 'el.txt'))\n"
    )
    project.configure("""
        margin:
          run: [edge]
          problems:
            edge: {kind: custom, path: "run {1}/edge.py", dim: 2, gammas: 2, sizes: 100, seeds: 1,
                   train_pool: 1000, test_pool: 1000}
    """)
    project.run(TABLE, "margin_exponents")
    for file, old, new in (("level.txt", "0.5", "0.4"), ("helpers/geo.py", "x[:, 0]", "x[:, 1]")):
        project.edit(f"run {{1}}/{file}", old, new)
        assert len(project.pending()) == 1
        project.edit(f"run {{1}}/{file}", new, old)
    assert not project.pending()

    project.edit("run {1}/level.txt", "0.5", "0.25")
    project.run(TABLE)
    opened = open_cell(project / project.cells()["path"][0])
    assert list(opened.y) == list(opened.x[:, 0] > 0.25) and not project.pending()
    assert (project / "results/margin/margins.csv").stat().st_mtime > (folder / "level.txt").stat().st_mtime


def test_the_new_problem_and_the_new_learner_of_the_developers_page(project):
    page = (ROOT / "docs/development.md").read_text()
    for path, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.S):
        (project / path).write_text(code)
    (project / "test.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    project.configure(f"margin: {{{QUICK}, problems: {{flat: {{train_pool: 9000, test_pool: 90000}}}}}}")
    project.run()
    assert project.cells("results/margin/margins.csv")["margin_exponent"][0] == pytest.approx(3, rel=0.05)
    cells = project.cells().query("variant == 'centroids'")
    # After the filter, the mean distance from the plane is ¾ of ½ on each side.
    assert cells.query("n == 900")["separation"].to_numpy() == pytest.approx(0.75, abs=0.03)
    assert cells["risk"].max() < 0.01 and "centroids" in (project / "results/report.html").read_text()
    project.insert("learners/kinds/centroids.py", "fit", "np.seterr(all='raise')")
    assert project.planned()[1] == len(cells)
