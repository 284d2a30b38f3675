"""The rules as a reader finds them."""

import re

import pytest
from project import ROOT

TEXT = "".join(path.read_text() for path in sorted(ROOT.glob("workflow/rules/*.smk")))
RULES = dict(re.findall(r"^rule (\w+):\n((?:    .*\n)+)", TEXT, re.M))
SCRIPTS = sorted(set(ROOT.glob("workflow/scripts/*.py")) - {ROOT / "workflow/scripts/relurates_job.py"})


def test_every_rule_is_written_out_with_a_docstring():
    assert RULES.keys() >= {"pool", "proxy", "filter", "train", "margin_rates", "margin_figures", "page"}
    assert not re.search(r"^ +rule\b.*:$", TEXT, re.M)
    assert [name for name, body in RULES.items() if not body.startswith('    """')] == []


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_script_belongs_to_its_rule_which_follows_its_code_unless_cells_and_data_do(script):
    body = RULES[script.stem]
    assert f'"../scripts/{script.name}"' in body
    assert f'code_of("{script.stem}"' in body or "message:" in body
