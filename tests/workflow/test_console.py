"""What a run prints, on a terminal and into a pipe."""

import os
import pty
import re
import subprocess
import termios
from contextlib import suppress


def test_a_piped_run_is_short_and_ends_with_the_findings(smoke):
    console = (smoke / "console.txt").read_text()
    assert len(console.splitlines()) <= 120 and "slope [95%]" in console
    assert not re.search(r"Job \d|jobid|XLA|cuda|oneDNN|Warning", console)
    findings = console[console.index("margin: How fast") :]
    assert re.search(r"- sphere3: the slopes run from -?\d", findings) and "slopes are within" in findings
    assert findings.endswith("Report: results/smoke/report.html\n")
    assert "XLA" in "".join(path.read_text() for path in smoke.folder.glob("results/smoke/logs/margin/train-*"))
    assert "Finished jobid" in "".join(path.read_text() for path in smoke.folder.glob(".snakemake/log/*"))


def bar_on_terminal(project, command):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (30, 100))
    process = subprocess.Popen(command, cwd=project.folder, env=project.env, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # which is how Linux ends a terminal's output
        while chunk := os.read(screen, 4096):
            shown += chunk
    assert process.wait() == 0
    [bar] = [line for line in shown.decode().split("\n") if "% |" in line]
    return bar


def test_the_curve_command_shows_a_bar_too(answered):
    for path in answered.folder.glob("results/penguins/curve/cells/*/*/*_seed9.json"):
        path.unlink()
    bar = bar_on_terminal(answered, ["relurates", "curve", "examples/penguins.csv", "--label", "species"])
    assert re.search(r"[1-9]\d* of 24 fits, about \d+ s left", bar)


def test_a_terminal_shows_one_bar_with_the_time_left(project):
    bar = bar_on_terminal(project, ["snakemake", "margin_figures", "--configfile", "test.yaml"])
    shares = [int(share) for share in re.findall(r"(\d+)% \|", bar)]
    assert shares == sorted(shares) and shares[-1] > 50
    assert re.search(r"6 of 6 cells, \d+ of \d+ jobs, about \d+ s left", bar)


def test_errors_stay_visible_and_verbose_brings_back_snakemakes_output(trained):
    trained.insert("studies/margin/tables.py", "rate_tables", "raise RuntimeError('no luck')")
    quiet = trained.run("margin", fails=True, verbose=False)
    assert "Error: RuntimeError: no luck" in quiet and "Error in rule margin_rates" in quiet
    assert "Job stats" not in quiet and "Job stats" in trained.run("margin", fails=True)


def test_the_plan_says_what_would_narrow_the_slopes(trained):
    [rate] = trained.cells("results/margin/rates.csv").itertuples()
    half_width = rate.slope_high - rate.slope
    trained.configure(f"margin: {{precision: {1.01 * half_width}}}")
    assert f"ball: every slope is within ±{half_width:.2f}" in trained.run("plan")
    trained.configure(f"margin: {{precision: {half_width / 8}}}")
    advice = trained.run("plan")
    assert f"the widest interval is ±{half_width:.2f}. The cheapest way is a further size of 600 and `seeds: " in advice
    assert "Nothing to be done" in trained.run("margin", verbose=False)


def test_the_size_of_figures_redraws_them_and_nothing_else(trained):
    trained.configure("figures: {width: 3.4}")
    assert trained.planned("margin")[0].keys() == {"margin", "margin_figures", "margin_curves_figure", "data_figures"}
    trained.run("margin_figures")
    header = (trained / "results/margin/figures/fig7_risk.png").read_bytes()
    assert int.from_bytes(header[16:20]) == 3.4 * 250
