import pytest
import yaml
from project import ROOT
from snakemake.utils import update_config

from relurates.base.errors import InputError
from relurates.problems.classification import ClassificationProblem
from relurates.run.config import Config, load_config
from relurates.run.config_files import check_keys, is_own


def load(text):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    update_config(config, yaml.safe_load(text))
    return load_config(config)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("result: out", "result: unknown key. Did you mean `results`? Allowed here: results, studies,"),
        ("studies: [margins]", "studies: should be 'margin'"),
        ("results: 'a{b}'", "results: should not hold"),
        ("margin: {training: 3}", "margin.training: should be a mapping"),
        ("margin: {training: {learning_rate: .nan}}", "margin.training.learning_rate: should be a finite number"),
        ("margin: {problems: {mnist: {dim: 3}}}", "margin.problems.mnist.dim: unknown key. Allowed here: gammas"),
        ("margin: {problems: {mnist: {proxy: {step: 3}}}}", "margin.problems.mnist.proxy.step: unknown key. Did"),
        ("margin: {problems: {mnist: {classes: [1, 1]}}}", "margin.problems.mnist.classes: should be different"),
        ("margin: {problems: {mnist: {gammas: [-1, 2]}}}", "mnist.gammas: should be a number above 0"),
        ("margin: {problems: {mnist: {sizes: []}}}", "margin.problems.mnist.sizes: "),
        (
            "margin: {problems: {a: {kind: cube}}}",
            "margin.problems.a.kind: should be one of ball, custom, horizon, mnist",
        ),
        ("margin: {problems: {a: {kind: sphere, gammas: 1, sizes: 9}}}", "margin.problems.a.dim: missing. Input dim"),
        ("margin: {problems: {../a: {kind: mnist, gammas: 1, sizes: 9}}}", "margin.problems.../a: a name should"),
        ("margin: {variants: {a: {training: {loss: l1}}}}", "margin.variants.a.training.loss: should be 'hinge',"),
        ("margin: {variants: {a: {learner: {kind: tree}}}}", "margin.variants.a.learner.kind: should be one of"),
        ("regression: {problems: {a: {path: a.csv, label: y}}}", "Move `regression.problems` to `curve.problems`"),
        ("studies: curve", "the `curve` study needs a table under `curve.problems`"),
        ("curve: {problems: {a: {path: a.csv, label: y, split: by}}}", "curve.problems.a.split: should be one of"),
        ("margin: {variants: {a: {learner: {estimator: b, parms: {}}}}}", "learner.parms: unknown key. Did you mean"),
        ("margin: {variants: {svm: {}}, yardsticks: [svm]}", "`svm` is the name of both a variant and a baseline"),
        ("margin: {problems: {mnist: {sizes: [1.5e0]}}}", "margin.problems.mnist.sizes: should be a valid integer"),
        ("regression: {models: [forest]}", "regression.models: should be one of cnn, kernel_ridge"),
    ],
)
def test_the_message_names_the_key_and_what_is_allowed(text, message):
    with pytest.raises(InputError) as error:
        load(text)
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_values_as_yaml_and_the_command_line_deliver_them():
    margin = load("margin: {keep_models: 'false', run: mnist, training: {min_delta: 1e-5, patience: '2'}}").margin
    assert (margin.keep_models, margin.run) == (False, ["mnist"])
    assert (margin.training.min_delta, margin.training.patience) == (1e-5, 2)


def test_a_variants_keys_overrule_the_studys_and_those_the_protocols():
    margin = load("""
        margin:
          training: {patience: 7}
          variants: {a: {}, b: {training: {loss: squared, learning_rate: 1e-5}}, c: {protocol: paper}}
    """).margin
    trainings = [learner.training for learner in margin.variant_learners("table", margin.variants).values()]
    assert [(t.patience, t.loss, t.learning_rate, t.held_out > 0) for t in trainings] == [
        (7, "logistic", 1e-3, True),
        (7, "squared", 1e-5, True),
        (7, "hinge", 1e-5, False),
    ]


def test_whole_numbers_may_have_an_exponent():
    config = load("margin: {training: {max_epochs: 5E4}, problems: {mnist: {sizes: [1e3, 2.5e3], test_size: 1e+2}}}")
    assert (config.margin.problems["mnist"].sizes, config.margin.problems["mnist"].test_size) == ([1000, 2500], 100)
    assert config.margin.training.max_epochs == 50_000


@pytest.mark.parametrize("section", [Config, *ClassificationProblem.kinds().values()])
def test_no_key_takes_whole_numbers_without_an_exponent(section):
    def bare_integers(schema, is_wrapped=False):
        if isinstance(schema, dict):
            if schema.get("type") == "int" and not is_wrapped and "metadata" not in schema:  # as any JSON value's has
                yield schema
            is_wrapped = "as_number" in str(schema.get("function"))
            schema = list(schema.values())
        for inner in schema if isinstance(schema, list | tuple) else ():
            yield from bare_integers(inner, is_wrapped)

    section.model_rebuild()
    assert list(bare_integers(section.__pydantic_core_schema__)) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("margin: {run: a}\nresults: b\nmargin: {keep_models: true}", "`margin` is set in line 1 and again in line 3"),
        ("margin:\n  training:\n    patience: 1\n    'patience': 2", "`margin.training.patience` is set in line 3"),
        ('{"results": "a", "results": "b"}', "`results` is set in line 1 and again"),
    ],
)
def test_a_repeated_key_is_refused(tmp_path, text, message):
    (tmp_path / "twice.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        check_keys(tmp_path / "twice.yaml")
    check_keys(ROOT / "config/smoke.yaml")  # it overrides keys of a merged mapping


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("samples: samples.tsv\nresults: out", False),
        ("studies: [a, b]\nregression: {formula: y ~ x}\ngenome: hg38", False),
        ("", False),
        ("margin: {run: [mnist]}\nresluts: out", True),
        ("results: out", True),
    ],
)
def test_another_workflows_config_is_told_from_one_with_a_typo(text, expected):
    assert is_own(yaml.safe_load(text)) == expected
