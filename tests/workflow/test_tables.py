"""Users' tables and learners in a config."""

import re

import joblib
import keras
import numpy as np
import pandas as pd
import pytest
from project import ROOT, curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.svm import SVC

import relurates as rr

CURVE_CELLS = "results/curve/cells.csv"


def test_any_learner_gets_the_same_samples_and_risk_and_is_saved_for_raw_rows(project, monkeypatch):
    (project / "forest.py").write_text(
        "import sklearn.ensemble\ndef build(size):\n    return sklearn.ensemble.ExtraTreesClassifier(size // 10)\n"
    )
    (project / "test.yaml").write_text("""
        studies: curve
        curve:
          keep_models: true
          yardsticks: [neighbours]
          problems: {birds: {path: examples/penguins.csv, label: species, sizes: 100, seeds: 1}}
          variants:
            net: {training: {max_epochs: 60}}
            svm: {learner: {estimator: sklearn.svm.SVC, params: {C: 10, gamma: 5e-2}}}
            forest: {learner: {path: forest.py}}
    """)
    project.run(CURVE_CELLS)
    monkeypatch.chdir(project.folder)
    cells = project.cells(CURVE_CELLS).set_index("variant")
    assert cells["refit_epochs"]["net"] == 60

    opened = rr.open_cell(cells["path"]["net"])
    own = SVC(C=10, gamma=0.05).fit(opened.x, opened.y)
    assert opened.evaluate(own.predict)["risk"] == cells["risk"]["svm"]

    features, labels = rr.load_table("examples/penguins.csv", "species")
    numbers = pd.factorize(labels, sort=True)[0]
    assert list(numbers[opened.rows]) == list(opened.y) and len(set(opened.rows)) == 100
    probabilities = keras.saving.load_model(cells["model"]["net"])(rr.model_inputs(features)).numpy()
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
    for predicted in (probabilities.argmax(axis=1), joblib.load(cells["model"]["forest"]).predict(features)):
        assert np.mean(predicted != numbers) < 0.06

    project.edit("forest.py", "def build", "# A remark.\ndef build")
    assert not project.pending("curve")
    project.edit("forest.py", "// 10", "// 5")
    assert len(project.pending("curve")) == 1
    project.configure("curve: {variants: {svm: {learner: {params: {C: -1}}}}}")
    assert "curve.variants.svm.learner.estimator: cannot make sklearn.svm.SVC" in project.run(CURVE_CELLS, fails=True)
    project.configure("curve: {variants: {svm: {learner: {params: {C: 1}}}, ridge: {learner: {kind: kernel_ridge}}}}")
    assert "ridge.learner: a learner of this kind is no classifier" in project.run(CURVE_CELLS, fails=True)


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
    grid = "label: y, gammas: [natural, 1], sizes: [20, 40, 80], seeds: 2, proxy: {steps: 2000}"
    (project / "test.yaml").write_text(f"""
        studies: margin
        margin:
          run: [coins, rare]
          yardsticks: constant
          training: {{max_epochs: 60}}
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


def test_the_tutorials_configs_are_valid(project):
    blocks = re.findall(r"```yaml\n(results:.*?)```", (ROOT / "docs/own-data.md").read_text(), re.S)
    assert len(blocks) == 2
    for block in blocks:
        (project / "test.yaml").write_text(block)
        assert project.planned()[1] > 0


def test_a_table_gives_the_same_numbers_under_margin_and_under_curve(project):
    grid = "sizes: [30, 90], seeds: 2, test_fraction: 0.4"
    table = f"{{path: examples/penguins.csv, label: island, measure: balanced, {grid}}}"
    (project / "test.yaml").write_text(f"""
        studies: [margin, curve]
        margin: {{run: birds, problems: {{birds: {table}}}, variants: &svm {{svm: {{learner: {{kind: svm}}}}}}}}
        curve: {{problems: {{birds: {table}}}, variants: *svm}}
    """)
    project.run("margin_rates", "curve_rates")
    results = rr.load_results(project / "results")
    for name in ("curves", "comparisons", "class_errors", "rows"):
        of_margin = results["margin"][name].drop(columns="lower_bound", errors="ignore")
        pd.testing.assert_frame_equal(of_margin, results["curve"][name])


def test_the_curve_study_runs_only_if_it_has_a_table(project):
    (project / "test.yaml").write_text("curve: {problems: {birds: {path: examples/penguins.csv, label: sex}}}")
    assert {"learn", "train"} <= project.planned()[0].keys()
    assert "needs a table under `curve.problems`" in project.run("curve", "--dry-run", config=None, fails=True)


def test_the_new_measure_of_the_developers_page_is_one_file(project):
    page = (ROOT / "docs/development.md").read_text()
    [(path, code)] = re.findall(r"```python\n# (\S+/measures/\S+)\n(.*?)```", page, re.S)
    (project / path).write_text(code)
    project.env["PYTHONPATH"] = str(project / "src")
    pd.read_csv(project / "examples/penguins.csv")[::7].to_csv(project / "examples/penguins.csv", index=False)
    [command] = re.findall(r"^relurates curve (.*--measure.*)$", page, re.M)
    output = curve(project, *command.split(), "--results", "out")
    assert "The average precision with 40 training rows" in output and "To reach 0.98" in output
    assert "its average precision is" in (project / "out/report.html").read_text()

    tables = rr.load_results(project / "out")["curve"]
    last = tables["curves"].query("n == 40").set_index("variant")
    assert last["score"].to_numpy() == pytest.approx(1 - last["risk"].to_numpy())
    assert last["score"]["constant"] == pytest.approx(0.5) and last["score"]["linear"] > 0.8
    assert (last["score_low"] <= last["score"]).all() and (last["score"] <= last["score_high"]).all()
    assert set(tables["sample_sizes"]["target_risk"]) == {0.02}

    cell = tables["yardsticks"].query("variant == 'linear' and n == 40 and seed == 0").iloc[0]
    [file] = project.folder.glob("out/curve/data/*/*/seed0/pool.npy")
    pool = np.load(file)
    train, test = pool[~pool["test"]], pool[pool["test"]]
    scores = LogisticRegression(max_iter=1000).fit(train["x"], train["label"]).decision_function(test["x"])
    both = [average_precision_score(test["label"], scores), average_precision_score(~test["label"], -scores)]
    assert 1 - cell["risk"] == pytest.approx(np.mean(both), abs=1e-3)
