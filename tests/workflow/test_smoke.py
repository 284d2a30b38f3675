"""What the smoke run leaves behind."""

import json
import re
import shutil
import zipfile

import pytest
from project import ROOT, changed

from relurates import load_cells, load_results

STUDIES = ("margin", "construction", "approximation", "regression")

SMOKE = {"config": "config/smoke.yaml"}


@pytest.fixture
def tables(smoke):
    return load_results(smoke / "results/smoke")


def test_the_tables_have_the_documented_columns(tables, smoke):
    assert sorted(tables) == sorted(STUDIES)
    manual = (ROOT / "docs/results.md").read_text()
    for study in tables.values():
        assert {"claim", "slope", "slope_low", "slope_high", "theory", "points", "verdict"} <= set(study["rates"])
        assert study["rates"]["slope"].notna().all()
        for name in ("cells", "rates"):
            assert [column for column in study[name] if f"`{column}`" not in manual] == []


def test_each_margin_row_is_its_own_result_file(tables, smoke):
    cells = tables["margin"]["cells"]
    assert set(cells["dim"]) == {3, 50, 784} and len(cells) == 23
    for row in cells.itertuples():
        record = json.loads((smoke / row.path).read_text())
        assert (record["cell"]["n"], record["cell"]["seed"], record["result"]["risk"]) == (row.n, row.seed, row.risk)
    assert tables["margin"]["margins"].set_index("problem")["survival"]["mnist"] == pytest.approx(0.5, abs=0.02)


def test_all_seven_figures_come_as_png_and_pdf(smoke):
    pictures = list(smoke.folder.glob("results/smoke/*/figures/*.png"))
    assert {f"fig{number}" for number in range(1, 8)} <= {path.name[:4] for path in pictures}
    assert all(path.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for path in pictures)
    page = (smoke / "results/smoke/report.html").read_text()
    assert page.count('src="data:image/png') == len(pictures)
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_table_1_1_holds_both_studies_slopes(tables, smoke):
    [row] = re.findall(r"^\| CNN.* Hölder 1.5 .*", (smoke / "results/smoke/regression/table_1_1.md").read_text(), re.M)
    latex = (smoke / "results/smoke/regression/table_1_1.tex").read_text()
    for study, query in (
        ("approximation", "claim == 'cnn_error_vs_depth'"),
        ("regression", "model == 'cnn' and target == 'holder'"),
    ):
        [slope] = tables[study]["rates"].query(f"{query} and alpha == 1.5")["slope"]
        assert f"−{-slope:.2f} [" in row and f"${slope:.2f}\\ [" in latex


def test_the_report_leads_each_study_with_its_answer_and_its_main_figure(smoke):
    page = (smoke / "results/smoke/report.html").read_text()
    leads = re.findall(r'</h3>\s*<div class="answer"><p>.*?</div>\s*<figure>\s*<img src="[^"]*" alt="(\w+)"', page)
    assert leads == ["fig7_risk", "error_vs_width", "error_vs_norm", "risk_vs_n"]
    assert page.index("cells were made with") > page.rindex("<figure>")


def test_a_study_runs_only_what_was_asked_for(smoke, tmp_path):
    copy = smoke.copy(tmp_path / "project")
    shutil.rmtree(copy / "results/smoke/approximation")
    assert not [rule for rule in copy.planned("regression", **SMOKE)[0] if "approximat" in rule]
    assert "approximat" not in copy.run("regression", "--config", "studies=[regression]", **SMOKE)
    assert "the approximation study was not run" in (copy / "results/smoke/regression/table_1_1.md").read_text()
    assert copy.planned(**SMOKE)[0].keys() >= {"approximate", "table_1_1"}


def test_load_cells_has_the_rows_of_every_study(smoke, tables):
    stored = load_cells(smoke / "results/smoke")
    for study, column in zip(STUDIES, ("risk", "error", "error", "risk"), strict=True):
        shown = [
            risk for name in ("cells", "yardsticks") if name in tables[study] for risk in tables[study][name][column]
        ]
        assert sorted(stored.query("study == @study")[column]) == sorted(shown)


def test_a_second_run_has_nothing_to_do_and_snakemakes_report_has_captions(smoke, tmp_path):
    copy = smoke.copy(tmp_path / "project")
    assert "Nothing to be done" in copy.run(**SMOKE)
    copy.run("--report", "report.zip", **SMOKE)
    page = zipfile.ZipFile(copy / "report.zip").read("report/report.html").decode()
    assert "squared bias and variance" in page and '"approximation"' in page


def test_regression_cells_rerun_one_by_one(smoke, tables, tmp_path):
    copy = smoke.copy(tmp_path / "project")
    before, numbers, path = copy.files(), copy.numbers(), tables["regression"]["cells"]["path"][0]
    (copy / path).unlink()
    copy.run("results/smoke/regression/cells.csv", **SMOKE)
    assert changed(before, copy.files()) == {path} and copy.numbers() == numbers


def test_a_sweep_that_has_not_started_gives_a_marked_report(smoke, tmp_path):
    copy = smoke.copy(tmp_path / "project")
    for path in [*copy.files(), *copy.files("results/smoke/*/*.csv")]:
        (copy / path).unlink()
    copy.run("--config", "partial=true", **SMOKE)
    assert (copy / "results/smoke/report.html").read_text().count("Incomplete: ") == 4
    assert "Incomplete" in (copy / "results/smoke/regression/table_1_1.tex").read_text()
    assert copy.planned(**SMOKE)[0].keys() >= {"train", "fit", "construct", "approximate", "page"}
