"""Standard learners that say how hard a problem is. Each has scikit-learn's defaults, unless it says otherwise."""

from typing import Any

import numpy as np

from relurates.learners.cost import Cost
from relurates.learners.scikit import ScikitLearner
from relurates.problems.problem import Sample, Workload


class Yardstick(ScikitLearner):
    """The costs of the kinds below are rough fits to timings on one core."""

    def seconds(self, workload: Workload) -> float:
        return 0.0

    def cost(self, workload: Workload) -> Cost:
        base = super().cost(workload)
        return Cost(memory=base.memory, cpu_seconds=base.cpu_seconds + self.seconds(workload))


def standardised(estimator: Any, sample: Sample) -> Any:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return estimator if sample.is_standardised else make_pipeline(StandardScaler(), estimator)


class Constant(Yardstick):
    """The sample's most common class, or its mean."""

    kind: str = "constant"

    def description_for(self, classes: int) -> str:
        return "The sample's most common class." if classes else "The sample's mean."

    def build(self, sample: Sample) -> Any:
        from sklearn.dummy import DummyClassifier, DummyRegressor

        return DummyClassifier() if sample.classes else DummyRegressor()


class Linear(Yardstick):
    """Logistic regression, or ridge regression with its penalty tuned by leaving one row out."""

    kind: str = "linear"

    def description_for(self, classes: int) -> str:
        return "Logistic regression." if classes else "Ridge regression, with its penalty tuned by leaving one row out."

    def build(self, sample: Sample) -> Any:
        from sklearn.linear_model import LogisticRegression, RidgeCV

        estimator = LogisticRegression(max_iter=1000) if sample.classes else RidgeCV(np.geomspace(1e-3, 1e3, 13))
        return standardised(estimator, sample)

    def seconds(self, workload: Workload) -> float:
        return 3e-8 * workload.size * workload.dim * max(1, workload.classes - 1)


class Boosting(Yardstick):
    """Histogram gradient boosting. Its leaves may be smaller than the usual 20 rows where n is below 200."""

    kind: str = "boosting"

    def build(self, sample: Sample) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        leaf = min(20, max(2, len(sample.y) // 10))
        if not sample.classes:
            return HistGradientBoostingRegressor(min_samples_leaf=leaf)
        # Early stopping splits each class, which a class of one row does not allow.
        can_split = np.unique(sample.y, return_counts=True)[1].min() > 1
        return HistGradientBoostingClassifier(min_samples_leaf=leaf, early_stopping="auto" if can_split else False)

    def seconds(self, workload: Workload) -> float:
        trees = workload.classes if workload.classes > 2 else 1
        leaves = min(31, max(4, workload.size / 20))
        growing = 3e-3 * leaves * (1 + workload.dim / 50) + 2e-7 * workload.size * workload.dim
        return trees * (growing + 3e-6 * workload.test_points)


class Neighbours(Yardstick):
    """The five nearest neighbours."""

    kind: str = "neighbours"

    def build(self, sample: Sample) -> Any:
        from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

        kind = KNeighborsClassifier if sample.classes else KNeighborsRegressor
        return kind(min(5, len(sample.y)))

    def seconds(self, workload: Workload) -> float:
        return (workload.size + workload.test_points) * workload.size * (2e-9 + 5e-11 * workload.dim)


class Nearest(Neighbours):
    """The nearest neighbour."""

    kind: str = "nearest"

    def build(self, sample: Sample) -> Any:
        return super().build(sample).set_params(n_neighbors=1)


class SupportVectors(Yardstick):
    """A support vector machine with a Gaussian kernel."""

    kind: str = "svm"

    def build(self, sample: Sample) -> Any:
        from sklearn.compose import TransformedTargetRegressor
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC, SVR

        return SVC() if sample.classes else TransformedTargetRegressor(SVR(), transformer=StandardScaler())

    def seconds(self, workload: Workload) -> float:
        return (workload.size + workload.test_points) * workload.size * (1e-8 + 3e-10 * workload.dim)
