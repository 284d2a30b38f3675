import json
import re
import shutil
import warnings

import pytest
from project import NETWORK, TABLE, changed

from relurates import load_cells, load_results

NAMED = "results/margin/cell/ball/gamma5_n200_seed1.json"


def test_a_second_run_has_nothing_to_do_whatever_is_touched_or_remarked_or_requested(trained):
    trained.append("learners/kinds/yardsticks.py", "# A remark.")
    for path in [*trained.folder.glob("src/**/*.py"), *trained.folder.glob("workflow/**/*.*"), trained / "Snakefile"]:
        path.touch()
    trained.configure("resources: {job_minutes: 3, memory_gb: 7, stack: 2}")
    assert "Nothing to be done" in trained.run("margin", "--set-resources", "train:mem_mb=1234")


def test_only_new_deleted_and_truncated_cells_are_trained(trained):
    before, numbers = trained.files(), trained.numbers()
    deleted, truncated = trained.cells()["path"][[1, 4]]
    (trained / deleted).unlink()
    (trained / truncated).write_bytes(before[truncated][0][:200])
    trained.configure("margin: {problems: {ball: {gammas: [5, 4.5], sizes: [150, 200, 250, 300], seeds: 3}}}")
    trained.run(TABLE)
    after = trained.files()
    assert len(after) == len(trained.cells()) == 24
    assert changed(before, after) == (after.keys() - before.keys()) | {deleted, truncated}
    assert numbers.items() <= trained.numbers().items()


def test_one_cell_is_a_target_by_its_name_and_forcing_it_retrains_it_and_then_the_table(trained):
    before, numbers = trained.files(), trained.numbers()
    path = trained.cells().query("n == 200 and seed == 1")["path"].item()
    trained.run(NAMED)
    assert (trained / NAMED).read_bytes() == before[path][0] and trained.files() == before
    jobs, cells = trained.planned("margin", "--forcerun", path)
    assert (cells, jobs["margin_cells"]) == (1, 1)

    trained.run(NAMED, "--force")
    assert changed(before, trained.files()) == {path} and trained.numbers() == numbers
    jobs, cells = trained.planned("margin")
    assert (cells, jobs["margin_cells"]) == (0, 1)


def test_a_named_cell_follows_the_settings_there_and_back_and_leaves_its_siblings(trained):
    def test_size():
        trained.run(NAMED)
        return json.loads((trained / NAMED).read_text())["result"]["test_size"]

    trained.configure("margin: {problems: {ball: {test_size: 77}}}")
    assert test_size() == 77 and len(trained.pending()) == 5
    trained.configure("margin: {problems: {ball: {test_size: 1000}}}")
    assert (
        test_size() == trained.cells().query("n == 200 and seed == 1")["test_size"].item() > 77
        and len(trained.files()) == 7
    )


def test_other_learners_and_studies_have_named_cells_too_and_a_wrong_name_gets_the_nearest(project):
    project.configure("margin: {yardsticks: [linear]}")
    others = ["margin/cell/ball/linear/gamma5_n150_seed0", "construction/cell/classifier/dim3_seed0"]
    others += ["regression/cell/shallow/holder1.5_d1_n128_seed2"]
    jobs, _ = project.planned(*(f"results/{name}.json" for name in others))
    assert jobs == {"cell": 3, "train_cell": 1, "construct_cell": 1, "fit_cell": 1}
    refusal = project.run(NAMED.replace("200", "201"), fails=True)
    assert "The nearest: ball/gamma5_n200_seed1.json" in refusal and "Traceback" not in refusal


def test_no_job_minutes_give_each_cell_a_job_with_its_wildcards_and_the_same_numbers(trained):
    trained.configure("resources: {job_minutes: 0}")
    dag = trained.run("margin", "--forcerun", "train", "--until", "train", "--dag", verbose=False)
    labels = re.findall(r'label = "train_cell(.*?)"', dag)
    assert len(labels) == 6 and all(f"{name}: " in labels[0] for name in ("problem", "gamma", "n", "seed"))

    before, numbers = trained.files(), trained.numbers()
    deleted, truncated = trained.cells()["path"][[1, 4]]
    (trained / deleted).unlink()
    (trained / truncated).write_text("{")
    assert trained.run(TABLE, cores=1).count("(Rule: train_cell)") == 2
    assert changed(before, trained.files()) == {deleted, truncated} and trained.numbers() == numbers


def test_forcing_the_training_rule_retrains_every_cell_in_one_batch(trained):
    before = trained.files()
    output = trained.run("train", "--force")
    assert changed(before, trained.files()) == before.keys()
    assert output.count("Training ") == 1 and "Rule: margin_cells" not in output


@pytest.mark.parametrize(("rule", "cells"), [("pool", 6), ("filter", 6), ("margin_exponents", 0)])
def test_forcing_a_stage_runs_all_that_follows_from_it(stored, rule, cells):
    jobs, trained_cells = stored.planned("margin", "--forcerun", rule)
    assert {rule, "margin_figures"} <= jobs.keys() and trained_cells == cells


def test_a_stage_is_a_target(project):
    project.configure("margin: {run: [ball, mnist]}")
    assert project.planned("proxy")[0].keys() == {"pool", "proxy"}
    assert "with `--until proxy`" in project.run("proxy", "construction", fails=True)


def test_a_sphere_stores_no_data_and_forcing_its_stages_still_retrains(trained):
    assert not trained.files("results/margin/data/**/*")
    assert trained.planned("margin", "--forcerun", "pool")[1] == 6
    trained.configure("margin: {problems: {ball: {seeds: 3}}}")
    assert "Nothing to be done" in trained.run("pool", verbose=False) and len(trained.files()) == 6


def test_deleted_data_is_made_again_only_where_it_is_needed(stored):
    numbers = stored.numbers()
    shutil.rmtree(next(stored.folder.glob("results/margin/data/*/*/seed1")))
    assert stored.planned("margin") == ({}, 0)
    (stored / stored.cells().query("seed == 1")["path"].iloc[0]).unlink()
    assert re.findall("Drawing the points of (.*)", stored.run(TABLE))[0] == "ring, seeds 1-1"
    assert stored.numbers() == numbers


@pytest.mark.parametrize("arguments", [[], ["--rerun-triggers", "mtime"]])
def test_changing_a_setting_back_costs_nothing_and_brings_back_its_table(trained, arguments):
    before = trained.cells()
    trained.configure("margin: {problems: {ball: {train_pool: 5000}}}")
    assert trained.run(TABLE, *arguments).count("Training ") == 1
    assert (trained.cells()["risk"] != before["risk"]).all()
    trained.configure("margin: {problems: {ball: {train_pool: 4000}}}")
    assert "Training" not in trained.run(TABLE, *arguments)
    assert trained.cells().equals(before)


def test_an_edit_retrains_only_if_it_decides_numbers(networks):
    """tests/unit/test_fingerprint.py has which modules do."""
    networks.insert("training/trainer.py", "train", "logging.getLogger(__name__).info('starting')")
    networks.insert("learners/network_cost.py", "expected_steps", "width += 1")
    networks.insert("base/files.py", "write_json", "unused = 1")
    networks.insert("problems/kinds/horizon.py", "place", "offset = offset / 2")
    assert not networks.pending()
    networks.insert("training/updates.py", "adam_step", "time = time + 1")
    assert len(networks.pending()) == 6


def test_data_whose_times_were_lost_in_a_copy_is_not_made_again(stored):
    for pool in stored.folder.glob("results/margin/data/**/pool.npy"):
        pool.touch()
    assert "filter" not in stored.planned("margin")[0]


def test_a_changed_plot_or_script_is_redrawn_and_trains_nothing(trained):
    trained.insert("studies/margin/figure_7.py", "by_problem", "label = label.upper()")
    trained.edit("workflow/scripts/margin_curves_figure.py", "{}", "{'ball': 'A ball'}")
    assert trained.planned("margin") == ({"margin_figures": 1, "margin_curves_figure": 1, "margin": 1}, 0)


def test_tables_of_which_snakemake_has_no_true_record_are_made_again_from_the_cells(trained):
    (trained / "results/margin/rates.csv").write_text("another config's, copied over it")
    assert trained.planned("margin_rates") == ({"margin_rates": 1}, 0)
    shutil.rmtree(trained / ".snakemake")
    jobs, cells = trained.planned("margin")
    assert jobs.keys() >= {"margin_exponents", "data_figures", "margin_cells", "margin_figures"} and cells == 0


def test_cells_that_cannot_run_are_skipped_until_they_can(project):
    project.configure(NETWORK)
    project.configure("""
        resources: {max_width: 5, memory_gb: 1.4}
        margin:
          keep_models: true
          problems: {ball: {gammas: [0.1, 5], sizes: [150, 300, 3000], seeds: 1, dim: 2}}
    """)
    project.run(TABLE)
    cells = project.cells().set_index(["gamma", "n"])
    assert cells["reason"][5, 3000].startswith("only ")
    assert "resources.memory_gb allows 1.4" in cells["reason"][0.1, 3000]
    assert "max_width" in cells["reason"][5, 300]
    assert (cells["status"] == "skipped").sum() == 5
    assert list(cells["model"].dropna().index) == [(5, 150)]
    assert not project.pending()
    project.configure("resources: {max_width: 6}")
    assert project.pending() == {cells["path"][5, 300]}
    (project / cells["model"][5, 150]).unlink()
    assert len(project.pending()) == 2


def test_lower_limits_never_replace_a_trained_result(trained):
    before = trained.files()
    trained.configure("{resources: {memory_gb: 0.1}, margin: {keep_models: true}}")
    assert not trained.pending()
    trained.run(TABLE, "--forcerun", "train")
    assert trained.files() == before
    assert trained.cells()["risk"].notna().all() and trained.cells()["model"].isna().all()


def test_a_second_config_leaves_nothing_of_the_first_among_its_own(trained):
    trained.configure("construction: {dims: 3, gammas: 1, widths: [64, 128], seeds: 1}")
    trained.run("construction_cells")
    figures = trained / "results/margin/figures"
    shutil.copy(figures / "fig1_points_ball.png", figures / "fig1_points_for_my_talk.png")
    assert (figures / "margin_mass.pdf").exists() and len(load_results(trained / "results")) == 2

    table = "{path: examples/penguins.csv, label: sex, sizes: 50, seeds: 1}"
    margin = (
        f"{{run: other, problems: {{other: {table}}}, yardsticks: [], variants: {{a: {{learner: {{kind: svm}}}}}}}}"
    )
    (trained / "second.yaml").write_text(f"margin: {margin}")
    trained.run(TABLE, config="second.yaml")
    with pytest.warns(UserWarning, match="another config.*margin/rates.csv"):
        assert not load_results(trained / "results")["margin"].keys() & {"rates", "curves"}

    trained.run("margin_figures", config="second.yaml")
    left = {path.stem for path in figures.iterdir()}
    assert left == {"fig7_risk", "fig7_test_error", "learning_curves", "fig1_points_for_my_talk"}
    with pytest.warns(UserWarning, match="construction/cells.csv"):
        [(study, tables)] = load_results(trained / "results").items()
    assert study == "margin" and set(tables["rates"]["problem"]) == {"other"}
    with warnings.catch_warnings(action="error"):
        assert len(load_results(trained / "results", ["construction"])["construction"]["cells"]) == 4
    assert set(load_cells(trained / "results").query("study == 'margin'")["problem"]) == {"ball", "other"}


def test_the_data_is_drawn_again_for_label_noise_and_not_for_another_size(trained):
    trained.configure("margin: {problems: {ball: {sizes: 99}}}")
    assert trained.planned("data_figures", "margin_exponents")[0] == {}
    trained.configure("margin: {problems: {ball: {noise: 0.3}}}")
    assert trained.planned("data_figures")[0] == {"data_figures": 1}
