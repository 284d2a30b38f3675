"""The manual against the code."""

import importlib
import inspect
import re
import runpy
import shutil
from functools import partial

import numpy as np
import pytest
import yaml
from project import ROOT

import relurates
from relurates.run.reference import reference

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]


def test_the_config_reference_is_what_the_settings_generate():
    assert (ROOT / "config/README.md").read_text() == reference()
    assert "| None |" not in reference()


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_theorem_map_names_real_functions_and_tests():
    text = (ROOT / "docs/theorems.md").read_text()
    tests = "".join(path.read_text() for path in ROOT.glob("tests/**/test_*.py"))
    assert [name for name in re.findall(r"`(test_\w+)`", text) if f"def {name}(" not in tests] == []
    for module, name in re.findall(r"`([a-z_.]+):([\w.]+)`", text):
        found = importlib.import_module(f"relurates.{module}")
        for part in name.split("."):
            found = getattr(found, part)


def test_the_api_page_runs_and_names_everything(tmp_path, monkeypatch):
    text = (ROOT / "docs/api.md").read_text()
    assert [name for name in relurates.__all__ if name not in text] == []
    shutil.copytree(ROOT / "docs/findings", tmp_path / "results")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.S)), names)
    assert names["rate"].slope < 0 and names["margin"].low < 3 < names["margin"].high


def test_the_conda_environment_has_the_pinned_versions():
    pins = (ROOT / "envs/pins.txt").read_text()
    packages = yaml.safe_load((ROOT / "envs/relurates.yaml").read_text())["dependencies"][-1]["pip"]
    assert [package for package in packages if not re.search(rf"^{package}\b", pins, re.M)] == []


@pytest.mark.parametrize("name", sorted(set(relurates.__all__) - {"InputError", "SNAKEFILE", "Curves"}))
def test_each_public_name_documents_its_arguments_and_what_it_returns(name):
    public = getattr(relurates, name)
    text = inspect.getdoc(public)
    assert re.findall(r"^    (\w+): ", text.partition("Args:")[2], re.M) == list(inspect.signature(public).parameters)
    assert inspect.isclass(public) or "\nReturns:\n" in text


def test_the_citation_and_the_changelog_have_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == relurates.__version__
    assert re.search(r"^## (\d.+)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1] == relurates.__version__


def table_entry(page, row, column):
    """From the first row of a page's tables that starts with this text."""
    line = next(line for line in (ROOT / page).read_text().splitlines() if line.startswith(f"| {row} |"))
    return line.split("|")[column + 1].strip()


def test_the_readmes_figures_are_those_of_their_tables():
    readme = " ".join((ROOT / "README.md").read_text().split())
    tight = partial(table_entry, "docs/findings.md", "2")
    forecast = ("docs/forecasts.md", "`relurates.forecast`")
    claims = [
        f"At γ = 2 the slope is {tight(4).split()[0]}, and the bound's is {tight(2)}",
        f"The risk is {tight(5)} times the least possible. The paper's own training protocol has {tight(6)} times",
        f"to within {table_entry(*forecast, 1)} on average",
        f"holds it for {table_entry(*forecast, 2)}",
        f"{table_entry('docs/performance.md', 'plain JAX', 2)} times as fast as a plain JAX",
        f"estimated {table_entry('docs/performance.md', 'Keras `fit`', 2)} times",
        f"{table_entry('docs/performance.md', '100,000', 3)} times as fast as with scikit-learn",
    ]
    assert [claim for claim in claims if claim not in readme] == []


def test_the_findings_tables_are_those_of_their_files():
    text = (ROOT / "docs/findings.md").read_text()
    tables = list(runpy.run_path(ROOT / "docs/findings/print_tables.py")["tables"]())
    assert len(tables) == 6 and [table for table in tables if table not in text] == []


def test_the_findings_slopes_follow_from_their_cells():
    margin = relurates.load_results(ROOT / "docs/findings")["margin"]
    for rate in margin["rates"].query("problem.str.match('ball|wave')").itertuples():
        curve = margin["cells"].query("problem == @rate.problem and gamma == @rate.gamma").dropna(subset="risk")
        assert np.polyfit(np.log(curve["n"]), np.log(curve["risk"]), 1)[0] == pytest.approx(rate.slope, abs=0.01)
