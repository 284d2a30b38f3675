"""A user's own model is fitted and read as its author means it."""

import threading

import joblib
import numpy as np
import pandas as pd
import pytest
from imblearn.ensemble import BalancedRandomForestClassifier
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import AdaBoostClassifier, IsolationForest, RandomForestClassifier, StackingClassifier
from sklearn.feature_selection import RFECV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LassoCV, LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, GroupKFold, TimeSeriesSplit
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from relurates.base.errors import InputError
from relurates.learners.copies import own_copy
from relurates.learners.fit_options import FitOptions
from relurates.learners.kinds.estimator import NamedEstimator
from relurates.learners.kinds.file import FileLearner
from relurates.learners.outputs import DivergedError
from relurates.learners.predictors import checked_fit
from relurates.learners.scikit import fit_classifier, fit_estimator, save_estimator
from relurates.problems.problem import Sample
from relurates.problems.risk import predicted_classes


def blobs(counts, seed=0, gap=2.0, **keys):
    """So many rows of each class, in a random order. The classes are normal, with means `gap` apart on a line."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(range(len(counts)), counts))
    x = rng.normal(size=(len(y), 2)).astype("f4")
    x[:, 0] += gap * (y - (len(counts) - 1) / 2)
    return Sample(x, y.astype(bool) if len(counts) == 2 else y, seed, (seed,), classes=len(counts), **keys)


TWO = blobs([100, 100])
GAPPED = blobs([40, 0, 40, 40])
RARE = blobs([270, 30], is_balanced=True)
NUMBERS = TWO.but(y=TWO.x[:, 0].astype(float), classes=0)
POINTS = blobs([500, 500], seed=1)


class Rule:
    """Predicts a function of the first input."""

    def __init__(self, function, **methods):
        self.function = function
        vars(self).update(methods)

    def fit(self, x, y):
        pass

    def predict(self, x):
        return self.function(x[:, 0])


def sigmoid(t):
    return 1 / (1 + np.exp(-t))


@pytest.mark.parametrize(
    "function",
    [
        np.sign,
        sigmoid,
        lambda t: t > 0,
        lambda t: (t > 0)[:, None] * 1.0,
        lambda t: np.column_stack([-t, t]),
        lambda t: np.where(t > 0, "1", "0"),
    ],
)
def test_clear_predictions_are_read_alike_in_any_chunks(function):
    predict = fit_estimator(Rule(function), TWO).predict
    x = POINTS.x[:50]
    assert list(predict(x)) == [predict(point[None])[0] for point in x] == list(x[:, 0] > 0)


@pytest.mark.parametrize(
    ("estimator", "sample", "message"),
    [
        (Rule(lambda t: t), TWO, "logits"),
        (Rule(lambda t: 1 + (t > 0)), TWO, "gave 2, and the classes are numbered 0 to 1"),
        (Rule(lambda t: np.sign(t) * (abs(t) > 1)), TWO, "-1 names no class"),
        (Rule(lambda t: np.where(t > 0, "yes", "no")), TWO, "should give numbers"),
        (Rule(lambda t: t[1:] > 0), TWO, "a row for each"),
        (Rule(lambda t: None), TWO, "gave None"),
        (Rule(lambda t: np.column_stack([t, t, t])), TWO, "3 columns for 2 classes"),
        (Rule(sigmoid), GAPPED, "numbered 0 to 3"),
        (Rule(lambda t: np.column_stack([t, t])), NUMBERS, "2 numbers for each point"),
        (IsolationForest(n_estimators=2), TWO, "needs a classifier"),
    ],
)
def test_unclear_predictions_are_refused(estimator, sample, message):
    with pytest.raises(InputError, match=message):
        fit_estimator(estimator, sample).predict(POINTS.x)


@pytest.mark.parametrize("sample", [TWO, GAPPED, NUMBERS])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_predictions_that_are_not_finite_have_diverged(sample, bad):
    fit = fit_estimator(Rule(lambda t: np.full(len(t), bad)), sample)
    assert fit.predict is None and fit.columns["status"] == "diverged" and "not finite" in fit.columns["reason"]
    fit = fit_estimator(Rule(lambda t: np.where(t > 50, bad, 1)), sample)
    with pytest.raises(DivergedError):
        fit.predict(POINTS.x + 50)


def test_probabilities_are_checked_and_those_that_do_not_work_are_left_out():
    def with_probabilities(function):
        return fit_estimator(Rule(np.sign, predict_proba=lambda x: function(x[:, 0])), TWO)

    def unimplemented(t):
        raise NotImplementedError

    assert with_probabilities(lambda t: t * np.nan).columns["status"] == "diverged"
    assert with_probabilities(sigmoid).probabilities(POINTS.x)[:, 0] == pytest.approx(
        sigmoid(-POINTS.x[:, 0]), abs=1e-6
    )
    for function in (unimplemented, lambda t: t, lambda t: np.ones((len(t), 5))):
        fit = with_probabilities(function)
        assert fit.predict and fit.probabilities is None


SHARED = """
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline

forest = RandomForestClassifier(5, warm_start=True)

class Plain:
    def __init__(self): self.forest = forest
    def fit(self, x, y): self.forest.set_params(random_state=1).fit(x, y)
    def predict(self, x): return self.forest.predict(x)

plain = Plain()

def build():
    return {}
"""


@pytest.mark.parametrize("returned", ["forest", "make_pipeline(forest)", "plain", "Plain()"])
def test_no_fit_sees_the_state_of_another(tmp_path, returned):
    (tmp_path / "model.py").write_text(SHARED.format(returned))
    learner = FileLearner(path=tmp_path / "model.py")
    learner.fit(TWO.but(y=~TWO.y))
    expected = RandomForestClassifier(5, random_state=1).fit(TWO.x, TWO.y).predict(POINTS.x)
    assert np.array_equal(learner.fit(TWO.but(seed=1)).predict(POINTS.x), expected)


@pytest.mark.parametrize("is_global", [False, True])
def test_a_frozen_classifier_keeps_its_fit_and_its_class_numbers(is_global):
    full = blobs([30] * 4)
    fitted = LogisticRegression().fit(full.x, full.y)
    fit = fit_estimator(own_copy(make_pipeline(FrozenEstimator(fitted)), is_global), GAPPED.but(is_balanced=True))
    assert np.array_equal(fit.predict(full.x), fitted.predict(full.x))
    assert np.allclose(fit.probabilities(full.x), fitted.predict_proba(full.x))


def test_an_object_that_cannot_be_copied_has_to_be_new():
    locked = Rule(np.sign, lock=threading.Lock())
    assert own_copy(locked, is_global=False) is locked
    with pytest.raises(InputError, match="cannot be copied"):
        own_copy(locked, is_global=True)


def balanced_error(fit):
    return 1 - balanced_accuracy_score(POINTS.y, fit.predict(POINTS.x))


@pytest.mark.parametrize(
    "estimator",
    [
        GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 45]}, cv=3),
        GridSearchCV(
            make_pipeline(StandardScaler(), DecisionTreeClassifier()),
            {"decisiontreeclassifier__max_depth": [None, 1]},
            cv=3,
        ),
        make_pipeline(StandardScaler(), GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 45]}, cv=3)),
        StackingClassifier([("near", KNeighborsClassifier(1)), ("line", LogisticRegression())], cv=3),
        CalibratedClassifierCV(LinearSVC(class_weight="balanced"), cv=3),
        RFECV(LogisticRegression(), cv=3),
    ],
)
def test_inner_folds_hold_no_repeated_rows(estimator):
    """The best balanced error is Φ(-1) = 0.16. One neighbour, which repeated rows favour, has about 0.3."""
    assert balanced_error(fit_estimator(clone(estimator), RARE)) < 0.22


@pytest.mark.parametrize(("scoring", "used"), [(None, "balanced_accuracy"), ("roc_auc", "roc_auc")])
def test_a_balanced_search_is_the_one_with_class_weights(scoring, used):
    grid = {"C": [0.001, 0.1, 10]}
    expected = GridSearchCV(LogisticRegression(class_weight="balanced"), grid, scoring=used).fit(RARE.x, RARE.y)
    search = fit_estimator(GridSearchCV(LogisticRegression(), grid, scoring=scoring), RARE).model
    assert search.cv_results_["mean_test_score"] == pytest.approx(expected.cv_results_["mean_test_score"])
    assert search.best_params_ == expected.best_params_


def test_a_pipelines_last_step_gets_the_weights():
    expected = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")).fit(RARE.x, RARE.y)
    pipeline = fit_estimator(make_pipeline(StandardScaler(), LogisticRegression()), RARE).model
    assert pipeline[-1].coef_ == pytest.approx(expected[-1].coef_, rel=1e-4)


class PositivesWeighted(LogisticRegression):
    def __init__(self, scale_pos_weight=1):
        super().__init__()
        self.scale_pos_weight = scale_pos_weight

    def fit(self, x, y, sample_weight=1):
        return super().fit(x, y, sample_weight * np.where(y, self.scale_pos_weight, 1.0))


@pytest.mark.parametrize(
    "estimator",
    [
        LogisticRegression(class_weight={0: 1, 1: 9}),
        make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")),
        PositivesWeighted(9),
        AdaBoostClassifier(
            DecisionTreeClassifier(max_depth=1, class_weight="balanced"), n_estimators=3, random_state=0
        ),
        make_sampling_pipeline(RandomUnderSampler(random_state=0), LogisticRegression()),
        BalancedRandomForestClassifier(5, random_state=0),
    ],
)
def test_an_estimator_that_weighs_classes_is_not_weighted_again(estimator):
    expected = clone(estimator).fit(RARE.x, RARE.y.astype(int)).predict_proba(POINTS.x)
    assert np.allclose(fit_estimator(clone(estimator), RARE).probabilities(POINTS.x), expected)


class Gapless(LogisticRegression):
    """As strict as XGBoost about labels, and as LightGBM about weights."""

    def fit(self, x, y, sample_weight=None):
        assert set(y) == set(range(max(y) + 1)) >= set(self.class_weight or ())
        return super().fit(x, y, sample_weight)


WEIGHTS = {0: 1, 1: 50, 2: 9, 3: 1}


@pytest.mark.parametrize(
    "estimator",
    [
        Gapless(class_weight=WEIGHTS),
        make_pipeline(Gapless(class_weight=WEIGHTS)),
        GridSearchCV(make_pipeline(Gapless()), {"gapless__class_weight": [WEIGHTS]}, cv=2),
    ],
)
def test_a_sample_that_lacks_a_class_is_renumbered_for_the_fit_alone(tmp_path, estimator):
    expected = LogisticRegression(class_weight=WEIGHTS).fit(GAPPED.x, GAPPED.y)
    fit = fit_estimator(clone(estimator), GAPPED)
    assert np.array_equal(fit.predict(POINTS.x), expected.predict(POINTS.x))
    assert np.allclose(fit.probabilities(POINTS.x), np.insert(expected.predict_proba(POINTS.x), 1, 0, axis=1))

    save_estimator(fit, StandardScaler(with_mean=False, with_std=False).fit(GAPPED.x), tmp_path / "model.joblib")
    saved = joblib.load(tmp_path / "model.joblib")
    assert np.array_equal(saved.predict(POINTS.x), expected.predict(POINTS.x)) and list(saved.classes_) == [0, 2, 3]
    assert np.allclose(saved.predict_proba(POINTS.x), expected.predict_proba(POINTS.x))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("estimator", "sample"),
    [
        (GridSearchCV(SVC(), {"C": [1]}), blobs([2, 2])),
        (GridSearchCV(SVC(), {"C": [1]}), blobs([4, 4], is_balanced=True)),
        (GridSearchCV(SVC(), {"C": [1]}, cv=GroupKFold()), TWO.but(groups=np.arange(200) % 3)),
        (GridSearchCV(SVC(), {"C": [1]}, cv=TimeSeriesSplit(9)), blobs([4, 4])),
        (CalibratedClassifierCV(SVC(), cv=5), blobs([20, 3])),
        (KNeighborsClassifier(9), blobs([4, 4])),
        (KNeighborsRegressor(999), NUMBERS),
    ],
)
def test_a_sample_that_is_too_small_is_skipped(estimator, sample):
    fit = fit_estimator(estimator, sample)
    assert fit.predict is None and fit.columns["status"] == "skipped" and "too small" in fit.columns["reason"]


def test_another_fault_on_a_small_sample_is_not_skipped():
    with pytest.raises(ValueError, match="kernel"):
        fit_estimator(GridSearchCV(SVC(), {"kernel": ["round"]}, cv=2), blobs([3, 3]))


@pytest.mark.parametrize("weights", [{0: 1, 1: 5}, {"0": "1", "1": "5"}, {False: 1, True: 5}])
def test_integer_keys_reach_the_estimator(weights):
    learner = NamedEstimator(estimator="sklearn.svm.SVC", params={"class_weight": weights})
    assert learner.model_dump(mode="json")["params"] == {"class_weight": {"0": 1, "1": 5}}
    for same in (learner, NamedEstimator.model_validate_json(learner.model_dump_json())):
        assert same.make().class_weight == {0: 1, 1: 5}


def test_a_classifier_without_probabilities_has_scores():
    expected = SVC().fit(TWO.x, TWO.y).decision_function(POINTS.x)
    fit = fit_estimator(SVC(), TWO)
    assert fit.probabilities is None and np.allclose(fit.scores(POINTS.x), np.column_stack([-expected, expected]))

    expected = SVC().fit(GAPPED.x, GAPPED.y).decision_function(POINTS.x)
    scores = fit_estimator(SVC(), GAPPED).scores(POINTS.x)
    assert np.allclose(scores[:, [0, 2, 3]], expected) and np.ptp(scores[:, 1]) == 0
    assert fit_estimator(SVC(decision_function_shape="ovo"), GAPPED).scores is None
    assert fit_estimator(SVC(), blobs([0, 5])).probabilities(POINTS.x[:1]).tolist() == [[0, 1]]


@pytest.mark.parametrize("is_balanced", [False, True])
def test_a_group_splitter_gets_the_groups(is_balanced):
    groups = np.arange(200) // 7
    weight = "balanced" if is_balanced else None
    scoring = "balanced_accuracy" if is_balanced else None
    expected = GridSearchCV(SVC(class_weight=weight), {"C": [0.1, 9]}, cv=GroupKFold(3), scoring=scoring)
    expected.fit(TWO.x, TWO.y, groups=groups)
    pipeline = make_pipeline("passthrough", GridSearchCV(SVC(), {"C": [0.1, 9]}, cv=GroupKFold(3)))
    search = fit_estimator(pipeline, TWO.but(groups=groups, is_balanced=is_balanced)).model[-1]
    assert search.cv_results_["mean_test_score"] == pytest.approx(expected.cv_results_["mean_test_score"])
    assert isinstance(search.cv, GroupKFold)
    assert fit_estimator(LassoCV(cv=GroupKFold(3)), NUMBERS.but(groups=groups)).model.mse_path_.shape[1] == 3


def test_all_but_the_conversion_takes_a_frame():
    sample = blobs([60, 0, 20], is_balanced=True, groups=np.arange(80) // 4)
    frame = pd.DataFrame({"kind": np.array(list("abc"))[sample.y]}, index=np.arange(80)[::-1])
    steps = make_pipeline(make_column_transformer((OneHotEncoder(), ["kind"])), KNeighborsClassifier())
    search = GridSearchCV(steps, {"kneighborsclassifier__n_neighbors": [1, 3]}, cv=GroupKFold(2))
    fit = checked_fit(fit_classifier(search, frame, sample), frame[:16], sample)
    assert np.array_equal(fit.predict(frame), sample.y)


def keras_model(units, activation, loss, *more):
    import keras

    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(units, activation), *more])
    model.compile(keras.optimizers.Adam(0.3), loss)
    return model


def keras_fit(build, sample):
    from relurates.learners.keras_model import fit_keras

    return fit_keras(build, sample, FitOptions(epochs=8, batch_size=50, held_out=0))


@pytest.mark.parametrize(("units", "activation", "loss"), [(1, "sigmoid", "hinge"), (3, "softmax", "kl_divergence")])
def test_a_keras_model_separates_what_is_separate(units, activation, loss):
    train, test = (blobs([100] * max(2, units), seed, gap=7) for seed in (0, 1))
    fit = keras_fit(lambda: keras_model(units, activation, loss), train)
    assert np.mean(predicted_classes(fit.predict(test.x)) != test.y) < 0.03
    assert np.mean(fit.probabilities(test.x)[np.arange(len(test.y)), test.y.astype(int)]) > 0.9
    with pytest.raises(DivergedError):
        fit.predict(test.x * np.nan)
    with pytest.raises(InputError, match="an earlier fit has trained"):
        keras_fit(lambda: fit.model, train)


def test_a_keras_models_targets_and_outputs_go_by_its_shape_activation_and_loss():
    from keras import layers, losses, ops

    from relurates.learners.keras_head import Head

    def own_sparse(y, outputs):
        return losses.sparse_categorical_crossentropy(y, outputs, from_logits=True)

    for model, is_one_hot, gives_logits in [
        ((1, None, "hinge"), False, True),
        ((1, "tanh", "squared_hinge"), False, True),
        ((1, None, "hinge", layers.Lambda(ops.sigmoid), layers.Flatten()), False, False),
        ((1, "sigmoid", losses.BinaryCrossentropy(from_logits=True)), False, False),
        ((1, None, losses.BinaryFocalCrossentropy(from_logits=True)), False, True),
        ((1, None, lambda y, t: losses.binary_crossentropy(y, t, from_logits=True)), False, True),
        ((1, None, ["mse"]), False, False),
        ((2, "softmax", "binary_crossentropy"), True, False),
        ((3, "softmax", "mse"), True, False),
        ((3, None, "mse"), True, False),
        ((3, None, "categorical_hinge"), True, True),
        ((3, None, "categorical_hinge", layers.Softmax()), True, False),
        ((3, None, losses.CategoricalCrossentropy(from_logits=True)), True, True),
        ((3, "softmax", "sparse_categorical_crossentropy"), False, False),
        ((3, None, own_sparse), False, True),
    ]:
        classes = max(2, model[0])
        assert Head.of(keras_model(*model), TWO.x[:2], classes) == Head(classes, is_one_hot, gives_logits), model

    for model, message in [
        ((1, "softmax", "binary_crossentropy"), "always 1"),
        ((1, "sigmoid", "kld"), "one for each class"),
        ((3, "softmax", "mse"), "3 outputs"),
    ]:
        with pytest.raises(InputError, match=message):
            Head.of(keras_model(*model), TWO.x[:2], 2)
