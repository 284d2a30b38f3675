import shutil
import warnings

import pytest
from project import TABLE, changed

from relurates import load_cells, load_results


def test_a_second_run_has_nothing_to_do(trained):
    assert "Nothing to be done" in trained.run("margin")


def test_a_larger_grid_trains_only_its_new_cells(trained):
    before = trained.files()
    trained.configure("margin: {problems: {ball: {gammas: [5, 4.5], sizes: [150, 200, 250, 300], seeds: 3}}}")
    trained.run(TABLE)
    after = trained.files()
    assert len(after) == len(trained.cells()) == 24
    assert changed(before, after) == after.keys() - before.keys()


def test_deleted_and_truncated_results_are_retrained_alone(trained):
    before, numbers = trained.files(), trained.numbers()
    deleted, truncated = trained.cells()["path"][[1, 4]]
    (trained / deleted).unlink()
    (trained / truncated).write_bytes(before[truncated][0][:200])
    trained.run(TABLE)
    assert changed(before, trained.files()) == {deleted, truncated}
    assert trained.numbers() == numbers


def test_forcing_one_cell_retrains_it_and_then_the_table(trained):
    before, numbers = trained.files(), trained.numbers()
    path = trained.cells()["path"][2]
    jobs, cells = trained.planned("margin", "--forcerun", path)
    assert (cells, jobs["margin_cells"]) == (1, 1)
    trained.run(path, "--force")
    assert changed(before, trained.files()) == {path}
    assert trained.numbers() == numbers
    jobs, cells = trained.planned("margin")
    assert (cells, jobs["margin_cells"]) == (0, 1)


def test_asking_for_a_missing_cell_leaves_its_siblings(trained):
    paths = trained.cells()["path"]
    for path in paths:
        (trained / path).unlink()
    assert trained.planned(paths[0]) == ({"train_cell": 1}, 1)


def test_forcing_the_training_rule_retrains_every_cell_in_one_batch(trained):
    before = trained.files()
    output = trained.run("margin", "--forcerun", "train", "--until", "train")
    assert changed(before, trained.files()) == before.keys()
    assert output.count("Training ") == 1


@pytest.mark.parametrize(
    ("rule", "cells"), [("pool", 6), ("filter", 6), ("margin_exponents", 0), ("margin_cells", 0), ("margin_rates", 0)]
)
def test_forcerun_and_until_select_a_stage(stored, rule, cells):
    jobs, trained_cells = stored.planned("margin", "--forcerun", rule)
    assert {rule, "margin_figures"} <= jobs.keys()
    assert trained_cells == cells
    assert stored.planned("margin", "--forcerun", rule, "--until", rule)[0].keys() == {rule}


def test_a_sphere_stores_no_data_and_forcing_its_stages_still_retrains(trained):
    assert not trained.files("results/margin/data/**/*")
    assert trained.planned("margin", "--forcerun", "pool")[1] == 6


def test_deleted_data_is_made_again_only_where_it_is_needed(stored):
    numbers = stored.numbers()
    shutil.rmtree(next(stored.folder.glob("results/margin/data/*/*/seed1")))
    assert stored.planned("margin") == ({}, 0)
    (stored / stored.cells().query("seed == 1")["path"].iloc[0]).unlink()
    assert "Drawing the points of ball, seeds 1 to 1" in stored.run("margin")
    assert stored.numbers() == numbers


def test_a_changed_setting_retrains_in_a_batch_and_changing_it_back_costs_nothing(trained):
    before = trained.cells()
    trained.configure("margin: {training: {learning_rate: 2.0e-2}}")
    assert trained.run(TABLE).count("Training ") == 1
    assert (trained.cells()["train_loss"] != before["train_loss"]).all()
    trained.configure("margin: {training: {learning_rate: 1.0e-2}}")
    assert "Training" not in trained.run(TABLE)
    assert trained.cells().equals(before)


def test_changed_data_retrains(stored):
    stored.configure("margin: {problems: {ball: {train_pool: 5000}}}")
    jobs, cells = stored.planned("margin")
    assert (jobs["pool"], jobs["train"], cells) == (1, 1, 6)


def test_an_edit_retrains_only_if_it_decides_numbers(trained):
    """tests/unit/test_fingerprint.py has which modules do."""
    trained.insert("training/trainer.py", "train", "logging.getLogger(__name__).info('starting')")
    trained.insert("learners/network_cost.py", "expected_steps", "width += 1")
    trained.insert("base/files.py", "write_json", "unused = 1")
    trained.insert("problems/kinds/horizon.py", "place", "offset = offset / 2")
    assert trained.planned("margin")[1] == 0
    trained.insert("training/program.py", "adam_step", "time = time + 1")
    jobs, cells = trained.planned("margin")
    assert (jobs["train"], cells) == (1, 6)


def test_data_whose_times_were_lost_in_a_copy_is_not_made_again(stored):
    for pool in stored.folder.glob("results/margin/data/**/pool.npy"):
        pool.touch()
    assert "filter" not in stored.planned("margin")[0]


def test_touched_sources_comments_and_resources_rerun_nothing(trained):
    trained.append("training/program.py", "# A remark.")
    for path in [*trained.folder.glob("src/**/*.py"), *trained.folder.glob("workflow/**/*.*"), trained / "Snakefile"]:
        path.touch()
    trained.configure("resources: {job_minutes: 3, memory_gb: 7, stack: 2}")
    assert trained.planned("margin", "--set-resources", "train:mem_mb=1234") == ({}, 0)


@pytest.mark.parametrize("metadata", ["kept", "lost"])
def test_a_changed_plot_is_redrawn_and_trains_nothing(trained, metadata):
    if metadata == "lost":
        shutil.rmtree(trained / ".snakemake")
    trained.insert("studies/margin/figure_7.py", "by_problem", "label = label.upper()")
    assert trained.planned("margin") == ({"margin_figures": 1, "margin": 1}, 0)
    assert trained.planned("results/margin/figures/fig7_risk.png") == ({"margin_figures": 1}, 0)


def test_a_smaller_grid_rebuilds_the_table_even_without_metadata(trained):
    shutil.rmtree(trained / ".snakemake")
    trained.configure("margin: {problems: {ball: {sizes: [150, 200]}}}")
    jobs, cells = trained.planned("margin")
    assert (jobs["margin_cells"], cells) == (1, 0)


def test_cores_and_packing_do_not_change_the_numbers(trained, project):
    project.configure("resources: {job_minutes: 0.01}")
    assert project.run(TABLE, cores=1).count("Training ") > 1
    assert project.numbers() == trained.numbers()


def test_cells_that_cannot_run_are_skipped_until_they_can(project):
    project.configure("""
        resources: {max_width: 5}
        margin:
          keep_models: true
          problems: {ball: {gammas: [0.1, 5], sizes: [150, 300, 3000], seeds: 1, dim: 2}}
    """)
    project.configure("resources: {memory_gb: 1.2}")
    project.run(TABLE)
    cells = project.cells().set_index(["gamma", "n"])
    assert cells["reason"][5, 3000].startswith("only ")
    assert "resources.memory_gb allows 1.2" in cells["reason"][0.1, 3000]
    assert "max_width" in cells["reason"][5, 300]
    assert (cells["status"] == "skipped").sum() == 5
    assert list(cells["model"].dropna().index) == [(5, 150)]
    assert project.planned(TABLE) == ({}, 0)
    project.configure("resources: {max_width: 6}")
    assert project.planned(TABLE)[1] == 1
    (project / cells["model"][5, 150]).unlink()
    assert project.planned(TABLE)[1] == 2


def test_lower_limits_never_replace_a_trained_result(trained):
    before = trained.files()
    trained.configure("{resources: {max_width: 1}, margin: {keep_models: true}}")
    assert trained.planned(TABLE)[1] == 0
    trained.run(TABLE, "--forcerun", "train")
    assert trained.files() == before
    assert trained.cells()["risk"].notna().all() and trained.cells()["model"].isna().all()


def test_a_second_config_leaves_nothing_of_the_first_among_its_own(trained):
    trained.configure("""
        studies: [margin, construction]
        construction: {dims: 3, gammas: 1, widths: [64, 128], seeds: 1}
        margin: {variants: {a: {}, b: {}}}
    """)
    trained.run()
    figures = trained / "results/margin/figures"
    shutil.copy(figures / "fig1_points_ball.png", figures / "fig1_points_for_my_talk.png")
    assert (figures / "variants.pdf").exists() and len(load_results(trained / "results")) == 2

    second = "{studies: margin, margin: {run: other, problems: {other: {kind: horizon, dim: 2, gammas: 5, sizes: 99, "
    (trained / "second.yaml").write_text(second + "seeds: 1, test_pool: 999}}, training: {max_epochs: 1}}}")
    trained.run(TABLE, config="second.yaml")
    with pytest.warns(UserWarning, match="another config.*margin/rates.csv"):
        assert load_results(trained / "results")["margin"].keys() == {"cells", "yardsticks", "environments"}

    trained.run(config="second.yaml")
    left = {path.stem for path in figures.iterdir()} - {
        "fig7_risk",
        "fig7_test_error",
        "margin_mass",
        "learning_curves",
    }
    assert left == {"fig1_points_other", "fig5_filter_other", "fig1_points_for_my_talk"}
    with pytest.warns(UserWarning, match="construction/cells.csv"):
        [(study, tables)] = load_results(trained / "results").items()
    assert study == "margin" and set(tables["rates"]["problem"]) == {"other"}
    with warnings.catch_warnings(action="error"):
        assert len(load_results(trained / "results", ["construction"])["construction"]["cells"]) == 4
    assert set(load_cells(trained / "results").query("study == 'margin'")["problem"]) == {"ball", "other"}


def test_label_noise_draws_the_points_again(trained):
    trained.run("data_figures")
    trained.configure("margin: {problems: {ball: {noise: 0.3}}}")
    assert trained.planned("data_figures")[0] == {"data_figures": 1}
