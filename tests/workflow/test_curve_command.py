"""`relurates curve`, from the command line to the report, and the config that it writes."""

import os
import re
import shutil
import signal

import numpy as np
import pandas as pd
import psutil
import pytest
from project import Project, changed, curve, finish, start_curve, wait_for

import relurates as rr

PENGUINS = ["examples/penguins.csv", "--label", "species"]


def write_coins(path, heads, rows=24):
    """The label cannot be learnt, so a table shows in its share of `heads`."""
    path.parent.mkdir(exist_ok=True)
    pd.DataFrame({"a": np.random.default_rng(0).random(rows), "y": np.arange(rows) < heads}).to_csv(path, index=False)


def test_one_command_takes_a_table_with_categories_and_gaps_to_its_report(answered):
    output = (answered / "console.txt").read_text()
    assert output.startswith("Classification") and len(output.splitlines()) < 60
    assert output.index("You have 344 rows") < output.index("With twice the data (688 rows)") < output.index("constant")
    assert "344 rows used, none left out; 7 features" in output and "Adelie 44.2%" in output
    tables = rr.load_results(answered / "results/penguins")["curve"]
    last = tables["curves"].query("n == n.max()").set_index("variant")
    assert last["risk"]["constant"] == pytest.approx(1 - 152 / 344, abs=0.01)
    assert last["risk"][["default", "linear", "boosting"]].max() < 0.05
    assert re.search(rf"the network +{last['risk']['default']:#.3g}", output)
    assert set(tables["cells"]["variant"]) == set(tables["rates"]["variant"]) == {"default"}

    page = re.sub(r"base64,[^\"]+", "", (answered / "results/penguins/report.html").read_text())
    assert page.index("You have 344 rows") < page.index("<img") < page.index("344 rows used") < page.index("Methods")
    assert page.count("<img") == 1 and not re.search(r"(?i)γ|gamma|theorem|margin exponent|fig7", page + output)
    assert not (answered / ".snakemake").exists()


def test_the_command_the_config_and_python_give_the_same_numbers(answered):
    config = "results/penguins/config.yaml"
    assert answered.planned(config=config)[1] == 0
    of_command = pd.read_csv(answered / "results/penguins/curve/curves.csv")
    size = int(of_command["n"].max())
    of_command = of_command[of_command["n"] == size].reset_index(drop=True)

    answered.edit(config, "label: Species", f"label: Species, sizes: {size}, seeds: 10")
    answered.run("curve_rates", "--config", "results=afresh", config=config)
    of_config = pd.read_csv(answered / "afresh/curve/curves.csv")
    pd.testing.assert_frame_equal(of_config, of_command, check_exact=True)

    curves = rr.learning_curve(pd.read_csv(answered / "examples/penguins.csv"), "species", sizes=size, seeds=10)
    pd.testing.assert_frame_equal(curves.table.assign(problem="penguins"), of_command, check_exact=True)


def test_another_target_fits_nothing_and_an_edited_config_is_kept(answered):
    before = answered.files()
    answered.edit("results/penguins/config.yaml", "label: Species", "label: Species, seeds: 11")
    answered.run("curve_rates", config="results/penguins/config.yaml")
    assert len(changed(before, answered.files())) == len(before) / 10

    before = answered.files()
    output = curve(answered, *PENGUINS, "--target", "0.01", "--all-models")  # which is for numbers only
    assert "To reach 0.01" in output and answered.files() == before
    assert "seeds: 11" in (answered / "results/penguins/config-1.yaml").read_text()
    assert set(rr.load_results(answered / "results/penguins")["curve"]["curves"]["seeds"]) == {10}
    assert "curve_cells" in answered.planned(config="results/penguins/config-1.yaml")[0]


def test_a_copied_or_moved_folder_keeps_to_itself_and_fits_nothing_again(answered, tmp_path):
    original = answered.files("results/penguins/**/*")
    copy = shutil.copytree(answered / "results/penguins", answered / "a copy")
    assert "Rule: learn" not in answered.run("--config", "curve={budget: 777}", config=copy / "config.yaml")
    assert "n = 777" in (copy / "report.html").read_text() and answered.files("results/penguins/**/*") == original

    moved = shutil.move(answered / "results/penguins", tmp_path / "moved")
    assert answered.planned(config=moved / "config.yaml")[1] == 0
    assert not (answered / "results/penguins").exists()
    cells = {path: path.stat().st_mtime_ns for path in moved.glob("curve/cells/*/*/*.json")}
    curve(answered, *PENGUINS, "--results", moved)
    assert {path: path.stat().st_mtime_ns for path in cells} == cells and len(cells) == 240


def test_another_label_gets_another_folder_and_a_regression_its_slow_models_if_asked(answered):
    first = answered.files("results/penguins/**/*")
    output = curve(answered, "examples/penguins.csv", "--label", "sex", "--results", "results/penguins", fails=True)
    assert "--results: results/penguins holds the results for 'Species'" in output

    pd.read_csv(answered / "examples/penguins.csv")[::13].to_csv(answered / "examples/penguins.csv", index=False)
    output = curve(answered, "examples/penguins.csv", "--label", "body_mass_g", "--all-models")
    assert "Regression, by the label's values" in output and "mean squared error" in output
    assert "Report: results/penguins-body_mass_g/report.html" in output
    assert answered.files("results/penguins/**/*") == first
    tables = rr.load_results(answered / "results/penguins-body_mass_g")["curve"]
    assert set(tables["cells"]["variant"]) == {"default", "shallow", "norm_constrained", "cnn", "kernel_ridge"}
    last = tables["curves"].query("n == n.max()").set_index("variant")["risk"]
    assert last["default"] < last["constant"] / 2


def test_a_report_that_relurates_did_not_write_is_never_replaced(project):
    (project / "report.html").write_text("<title>My thesis</title>")
    assert "already holds report.html" in curve(project, *PENGUINS, "--results", ".", fails=True)
    assert "relurates did not write report.html" in project.run("--config", "results=.", fails=True)
    assert (project / "report.html").read_text() == "<title>My thesis</title>"
    assert not (project / "config.yaml").exists() and not (project / "curve").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--label kind", "--label names no column: 'kind'.*set --no-header"),
        ("--label `label`", "--label names no column: '`label`'"),
        ("--label species --classes Adelie", "^Error: --classes: "),
        ("--label species --task regression", "Classes need --task classification"),
        ("--label species --measure mse", "^Error: --measure: `mse` is for regression"),
        ("--label species --target 5", "^Error: --target: .* between 0 and 1"),
    ],
)
def test_a_refusal_names_the_option_and_leaves_no_folder(project, arguments, message):
    output = curve(project, "examples/penguins.csv", *arguments.split(), fails=True)
    assert len(re.findall(message, output)) == 1 and "Traceback" not in output and not (project / "results").exists()


def test_the_command_takes_nothing_from_the_folder_that_it_runs_in(tmp_path):
    folder = Project(tmp_path / "elsewhere")
    folder.env["HOME"] = str(tmp_path)
    (folder / "config").mkdir(parents=True)
    x = np.random.default_rng(0).normal(size=(28, 2))
    pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": x.sum(axis=1)}).to_csv(folder / "sums.csv", index=False)
    problems = "{sums: {path: sums.csv, label: y, ignore: b}, other: {path: sums.csv, label: a}}"
    (folder / "config/config.yaml").write_text(f"curve: {{problems: {problems}}}")
    (folder / "random.py").write_text("raise SystemExit('not the library')")

    curve(folder, "sums.csv", "--label", "y", "--results=~/out")
    curves = rr.load_results(tmp_path / "out")["curve"]["curves"]
    assert set(curves["problem"]) == {"sums"} and not (folder / "~").exists()
    assert set(curves["variant"]) == {"default", "constant", "linear", "boosting"}
    assert curves.query("variant == 'linear' and n == n.max()")["risk"].item() < 1e-3  # without b it would be 1


def test_commands_that_start_together_each_give_their_own_files_results(tmp_path):
    folder = Project(tmp_path)
    write_coins(folder / "a/coins.csv", heads=6)
    write_coins(folder / "b/coins.csv", heads=12)
    files = ["a/coins.csv", "b/coins.csv", "a/coins.csv"]
    outputs = list(map(finish, [start_curve(folder, file, "--label", "y", "--cores", "1") for file in files]))
    reports = [re.search(r"Report: (.+)", output)[1] for output in outputs]
    for output, report, share in zip(outputs, reports, ("25.0%", "50.0%", "25.0%"), strict=True):
        assert f"True {share}" in output and f"True {share}" in (folder / report).read_text()
    assert reports[1] not in (reports[0], reports[2])


def still_running(processes):
    return [own for own in processes if own.is_running() and own.status() != psutil.STATUS_ZOMBIE]


def test_a_stopped_command_leaves_no_process_and_no_lock_and_carries_on(project, answered):
    stops = [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGTERM, 143), (os.kill, signal.SIGKILL, -9)]
    for send, number, status in stops:
        before = project.files()
        command = start_curve(project, *PENGUINS)
        wait_for(lambda before=before: len(project.files()) > len(before))
        workers = psutil.Process(command.pid).children(recursive=True)
        send(command.pid, number)
        output = finish(command, fails=True)
        assert command.returncode == status and "Traceback" not in output
        assert ("Stopped. The same command carries on" in output) == (status > 0)
        wait_for(lambda workers=workers: not still_running(workers), seconds=20)
        assert len(project.files()) < 240

    stored = project.files()
    assert "Waiting" not in curve(project, *PENGUINS) and stored.items() <= project.files().items()
    assert project.numbers() == answered.numbers()
