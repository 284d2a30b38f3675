"""Users' tables and learners, from the command line to the report."""

import re
import subprocess

import joblib
import keras
import numpy as np
import pandas as pd
import pytest
from project import ROOT, TABLE, Project, finish
from sklearn.svm import SVC

import relurates as rr


def curve(project, *arguments, fails=False):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return finish(
        subprocess.Popen(["relurates", "curve", *arguments], cwd=project.folder, env=project.env, **pipes), fails
    )


def test_one_command_takes_a_table_with_categories_and_gaps_to_its_report(project):
    output = curve(project, "examples/penguins.csv", "--label", "Species")
    assert output.startswith("Classification") and len(output.splitlines()) < 60
    assert "10× the data" in output and re.search(
        r"To reach [\d.]+[\w ,]*:\n  [\w ]+: measured, at about n = \d+", output
    )
    assert "344 rows used, none left out; 7 features" in output and "Adelie 44.2%" in output
    tables = rr.load_results(project / "results/penguins")["margin"]
    last = tables["curves"].query("n == n.max()").set_index("variant")
    assert last["risk"]["constant"] == pytest.approx(1 - 152 / 344, abs=0.01)
    assert last["risk"][["default", "linear", "boosting"]].max() < 0.05
    assert re.search(rf"the network +{last['risk']['default']:#.3g}", output)
    assert set(tables["cells"]["variant"]) == set(tables["rates"]["variant"]) == {"default"}
    assert set(tables["rates"]["verdict"]) == {"not_applicable"} and tables["cells"]["failed_fit"].isna().all()
    page = (project / "results/penguins/report.html").read_text()
    assert page.index("the lowest error is") < page.index("<img") < page.index("344 rows used")
    assert project.planned(config="results/penguins/config.yaml")[1] == 0


def test_the_command_refuses_once_and_keeps_an_edited_config(project):
    output = curve(project, "examples/penguins.csv", "--label", "kind", "--results", "out", fails=True)
    assert output.count("--label names no column") == 1 and "--no-header" in output and "Traceback" not in output
    assert not (project / "out").exists()

    output = curve(project, "examples/penguins.csv", "--label", "species", "--classes", "Adelie", fails=True)
    assert output.startswith("Error: --classes: ") and "Traceback" not in output
    output = curve(project, "examples/penguins.csv", "--label", "species", "--task", "regression", fails=True)
    assert "Classes need --task classification" in output
    (project / "typo.csv").write_text((project / "examples/penguins.csv").read_text().replace(",3250", ",325o", 1))
    output = curve(project, "typo.csv", "--label", "body_mass_g", fails=True)
    assert "row 4: '325o" in output and "add --task classification" in output

    (project / "out").mkdir()
    (project / "out/config.yaml").write_text("# mine")
    pd.read_csv(project / "examples/penguins.csv")[::8].to_csv(project / "few.csv", index=False)
    output = curve(project, "few.csv", "--label", "body_mass_g", "--results", "out")
    assert "Regression, by the label's values" in output and "mean squared error" in output
    assert (project / "out/config-1.yaml").read_text() == "# mine"
    tables = rr.load_results(project / "out")["regression"]
    assert set(tables["cells"]["variant"]) == {"default", "shallow", "norm_constrained", "cnn", "kernel_ridge"}
    last = tables["curves"].query("n == n.max()").set_index("variant")["risk"]
    assert set(tables["curves"]["problem"]) == {"few"} and last["default"] < last["constant"] / 2


def test_the_command_takes_nothing_from_the_folders_config_and_skips_slow_models_on_a_long_table(tmp_path):
    folder = Project(tmp_path / "elsewhere")
    folder.env["HOME"] = str(tmp_path)
    (folder / "config").mkdir(parents=True)
    x = np.random.default_rng(0).normal(size=(10_100, 2))
    pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": x.sum(axis=1)}).to_csv(folder / "sums.csv", index=False)
    problems = "{sums: {path: sums.csv, label: y, ignore: b}, other: {path: sums.csv, label: a}}"
    (folder / "config/config.yaml").write_text(f"regression: {{problems: {problems}}}")

    assert "--all-models" in curve(folder, "sums.csv", "--label", "y", "--results=~/out")
    curves = rr.load_results(tmp_path / "out")["regression"]["curves"]
    assert set(curves["problem"]) == {"sums"} and not (folder / "~").exists()
    assert set(curves["variant"]) == {"default", "constant", "linear", "boosting"}
    assert curves.query("variant == 'linear' and n == n.max()")["risk"].item() < 1e-3  # without b it would be 1


def test_any_learner_gets_the_same_samples_and_risk_and_is_saved_for_raw_rows(project, monkeypatch):
    (project / "forest.py").write_text(
        "import sklearn.ensemble\ndef build(size):\n    return sklearn.ensemble.ExtraTreesClassifier(size // 10)\n"
    )
    (project / "test.yaml").write_text("""
        studies: margin
        margin:
          run: birds
          keep_models: true
          yardsticks: [neighbours]
          problems: {birds: {path: examples/penguins.csv, label: species, sizes: 100, seeds: 1}}
          variants:
            net: {training: {max_epochs: 60}}
            svm: {learner: {estimator: sklearn.svm.SVC, params: {C: 10, gamma: 5e-2}}}
            forest: {learner: {path: forest.py}}
    """)
    project.run(TABLE)
    monkeypatch.chdir(project.folder)
    cells = project.cells().set_index("variant")
    assert cells["refit_epochs"]["net"] == 60

    opened = rr.open_cell(cells["path"]["net"])
    own = SVC(C=10, gamma=0.05).fit(opened.x, opened.y)
    assert opened.evaluate(own.predict)["risk"] == cells["risk"]["svm"]

    features, labels = rr.load_table("examples/penguins.csv", "species")
    numbers = pd.factorize(labels, sort=True)[0]
    probabilities = keras.saving.load_model(cells["model"]["net"])(rr.model_inputs(features)).numpy()
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
    for predicted in (probabilities.argmax(axis=1), joblib.load(cells["model"]["forest"]).predict(features)):
        assert np.mean(predicted != numbers) < 0.06

    project.edit("forest.py", "def build", "# A remark.\ndef build")
    assert project.planned(TABLE) == ({}, 0)
    project.edit("forest.py", "// 10", "// 5")
    assert project.planned(TABLE)[1] == 1
    project.configure("margin: {variants: {svm: {learner: {params: {C: -1}}}}}")
    assert "margin.variants.svm.learner.estimator: cannot make sklearn.svm.SVC" in project.run(TABLE, fails=True)


def test_the_keras_example(project):
    quick = "margin={keep_models: true, problems: {digits: {sizes: 100, seeds: 1, proxy: {steps: 1}}}}"
    project.run("results/cnn/margin/cells.csv", "--config", quick, config="examples/cnn.yaml")
    cnn = project.cells("results/cnn/margin/cells.csv").set_index("variant").loc["cnn"]
    assert cnn["risk"] < 0.02
    model = keras.saving.load_model(project / cnn["model"])
    measured = rr.open_cell(project / cnn["path"]).evaluate(lambda x: model(x.reshape(-1, 28, 28, 1))[:, 0] > 0.5)
    assert measured["risk"] == pytest.approx(cnn["risk"], abs=2e-4)


def test_coin_flips_get_no_sample_size_and_a_failed_first_network_does_not_stop_natural(project):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1000, 3))).add_prefix("x")
    frame.assign(y=rng.integers(2, size=1000)).to_csv(project / "coins.csv", index=False)
    frame.assign(y=np.arange(1000) < 16).to_csv(project / "rare.csv", index=False)
    grid = "label: y, gammas: [natural, 1], sizes: [20, 40, 80], seeds: 2"
    (project / "test.yaml").write_text(f"""
        studies: margin
        margin:
          run: [coins, rare]
          yardsticks: constant
          problems: {{coins: {{path: coins.csv, {grid}}}, rare: {{path: rare.csv, {grid}}}}}
    """)
    assert re.search(r"Φ0's own held-out error is (4[4-9]|5[0-5])\.\d%", project.run())
    tables = rr.load_results(project / "results")["margin"]
    assert set(tables["sample_sizes"]["gamma"]) == {0}
    assert "forecast" not in set(tables["sample_sizes"].query("problem == 'coins' and target_risk < 0.3")["answer"])
    for name in ("cells", "rates", "curves"):
        assert tables[name].query("problem == 'coins'")["proxy_error"].between(0.44, 0.56).all()
    assert tables["rates"].set_index(["problem", "gamma"])["verdict"]["coins", 0] == "not_applicable"
    rare = tables["cells"].query("problem == 'rare'")
    assert rare.query("gamma == 0")["risk"].max() < 0.1 and set(rare.query("gamma == 1")["status"]) == {"skipped"}
    assert "predicts one class" in (project / "results/report.html").read_text()


def test_the_tutorials_config_is_valid(project):
    for block in re.findall(r"```yaml\n(results:.*?)```", (ROOT / "docs/own-data.md").read_text(), re.S):
        (project / "test.yaml").write_text(block)
        assert project.planned()[1] > 0
