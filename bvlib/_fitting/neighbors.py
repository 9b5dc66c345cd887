"""k-nearest neighbours for every k, from one ordering of the neighbours."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

from bvlib._fitting import arrays, plan
from bvlib._types import Estimator, Floats, Rows

MAX_PAIRS_TO_SORT = 40_000  # past this, a search beats sorting every distance


class Neighbors(arrays.Stacked):
    @staticmethod
    def accepts(estimator: Estimator) -> bool:
        is_knn = type(estimator) in (KNeighborsRegressor, KNeighborsClassifier)
        k = estimator.n_neighbors if is_knn else None
        usual = {"weights": "uniform", "metric": "minkowski", "p": 2, "metric_params": None}
        return isinstance(k, Integral) and int(k) >= 1 and usual.items() <= vars(estimator).items()

    def predict_stacks(self, batch: plan.Batch) -> Iterable[Floats]:
        k = np.array([estimator.n_neighbors for estimator in self.templates])
        X, y, width = batch.data.X, batch.data.y, self.losses[0].width
        # A row adds its value to one column of a target vector.
        column, value = np.zeros(len(y), dtype=np.intp), y
        if self.classes is not None:
            column, value = self.coded.y, np.ones(len(y))
        steps, step_of_k = np.unique(k, return_inverse=True)
        # A gap in squared distance this small is within the rounding of scikit-learn's search.
        tie = 1e-13 * X.shape[1] * max(np.abs(X).max(), np.abs(batch.X_test).max()) ** 2
        for trains, test in batch.stacks:
            X_test, n_rows = batch.X_test[test], trains.shape[1]
            sums = np.full((len(trains), len(steps), len(test), width), np.nan)
            # The cell of one fit's sums that each neighbour of each point first counts towards.
            step = np.searchsorted(steps, np.arange(k.max()), side="right")
            cell = (step[:, None] * len(test) + np.arange(len(test))) * width
            is_worth_it = len(k) > 1 or n_rows * len(test) <= MAX_PAIRS_TO_SORT
            tied = np.ones((len(trains), len(k)), dtype=bool)
            for fit, train in enumerate(trains if is_worth_it and k.max() <= n_rows else ()):
                distance, order = _nearest(X[train], X_test, min(k.max() + 1, n_rows))
                rows = train[order[: k.max()]]
                at = (cell + column[rows]).ravel()
                sums[fit].flat = np.bincount(at, value[rows].ravel(), sums[fit].size)
                gap = np.append((distance[1:] - distance[:-1]).min(axis=1), np.inf)
                tied[fit] = gap[k - 1] <= tie  # the k-th neighbour and the next
                if tied[fit].all():  # as the other fits will be, on such data
                    break
            means = sums.cumsum(axis=1, out=sums)[:, step_of_k] / k[:, None, None]
            predictions = self.from_mean_target(means)
            predictions[tied] = np.nan
            yield predictions


def _nearest(X: Floats, X_test: Floats, count: int) -> tuple[Floats, Rows]:
    """Squared distances and row numbers of the nearest rows, shape (count, points)."""
    if len(X) * len(X_test) <= MAX_PAIRS_TO_SORT:
        distance = cdist(X_test, X, "sqeuclidean")
        order = distance.argsort(axis=1)[:, :count].T
        return distance[np.arange(len(X_test)), order], order
    distance, order = NearestNeighbors(n_neighbors=count).fit(X).kneighbors(X_test)
    return distance.T**2, order.T
