"""Which folder `relurates curve` takes for a question."""

import shutil
from pathlib import Path

import pytest

from relurates import InputError
from relurates.commands.folders import Question, folders_for


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def take(name, label="y", classes=None, asked=None):
    file = Path(name)
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(name)
    question = Question.of(file, label, classes)
    return str(next(filter(question.claim, folders_for(question, file, asked and Path(asked)))))


def test_each_question_has_a_folder_of_its_own_and_finds_it_again():
    questions = {
        ("adult.train.csv",): "results/adult.train",
        ("adult.test.csv.gz",): "results/adult.test",
        ("данные.csv",): "results/данные",
        ("数据.csv",): "results/数据",
        ("डेटा.csv",): "results/डेटा",
        ("a/data.csv",): "results/data",
        ("a/data.csv", "z"): "results/data-z",
        ("b/data.csv",): "results/data-y",
        ("a/data.csv", "y", ("u", "v")): "results/data-y-2",
        ("margin.csv",): "results/margin-y",
        ("a/data.csv", "../{x} $(y)"): "results/data-x_y",
    }
    for _ in range(2):
        assert {question: take(*question) for question in questions} == questions


def test_a_file_stays_the_same_if_it_is_edited_or_moved_and_a_label_in_any_case():
    assert take("project/data.csv", "Out come", asked="project/out") == "project/out"
    Path("project/data.csv").rename("project/renamed.csv")
    assert take("project/renamed.csv", "outcome", asked="project/out") == "project/out"
    shutil.move("project", "moved")
    Path("moved/data.csv").write_text("more rows")
    assert take("moved/data.csv", "OUTCOME", asked="moved/out") == "moved/out"
    with pytest.raises(InputError, match=r"holds the results for 'Out come' of .*data\.csv"):
        take("other.csv", "outcome", asked="moved/out")


@pytest.mark.parametrize("name", ["report.html", "config.yaml", "curve", ".stamps"])
def test_a_folder_with_someone_elses_files_is_passed_over_or_refused(name):
    Path("results/data").mkdir(parents=True)
    Path("results/data", name).write_text("mine")
    assert take("data.csv") == "results/data-y"
    with pytest.raises(InputError, match=f"already holds {name}"):
        take("data.csv", asked="results/data")
    assert [path.name for path in Path("results/data").iterdir()] == [name]
