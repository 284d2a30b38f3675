import pytest
import yaml
from project import ROOT
from snakemake.utils import update_config

from relurates.base.errors import InputError
from relurates.run.config import load_config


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
        ("margin: {problems: {mnist: {classes: [1, 1]}}}", "margin.problems.mnist.classes: should be two different"),
        ("margin: {problems: {mnist: {gammas: [-1, 2]}}}", "mnist.gammas: should be a number above 0"),
        ("margin: {problems: {mnist: {sizes: []}}}", "margin.problems.mnist.sizes: "),
        ("margin: {problems: {a: {kind: cube}}}", "margin.problems.a.kind: should be one of sphere, horizon, mnist"),
        ("margin: {problems: {a: {kind: sphere, gammas: 1, sizes: 9}}}", "margin.problems.a.dim: missing. Input dim"),
        ("margin: {problems: {../a: {kind: mnist, gammas: 1, sizes: 9}}}", "margin.problems.../a: a name should"),
        ("margin: {variants: {a: {training: {loss: l1}}}}", "margin.variants.a.training.loss: should be 'hinge',"),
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


def test_a_variant_inherits_what_it_does_not_set():
    variants = load(
        "margin: {training: {patience: 7}, variants: {a: {}, b: {training: {loss: squared}}}}"
    ).margin.variants
    assert [(v.training.patience, v.training.loss) for v in variants.values()] == [(7, "hinge"), (7, "squared")]
