"""A metric of the user's own, taken from the predictions that are made anyway."""

from collections.abc import Callable, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit
from sklearn import dummy, metrics

from bvlib._display.numbers import UNKNOWN, Estimate
from bvlib._fitting.process import listening
from bvlib._inputs import estimators, features
from bvlib._losses import Brier, Log, Loss, ZeroOne
from bvlib._real_data import forecasts, measure
from bvlib._real_data.splits import HALVES, N_FOLDS, WHOLE, Splits
from bvlib._types import Array, Estimator, Features, Floats, Rows


class Scores(NamedTuple):
    name: str
    by_tenth: Floats
    baseline: Floats  # by tenth
    on_labels: bool
    outlook: forecasts.Outlook


def mean_of(by_tenth: Floats) -> Estimate:
    """Past ten, tenths hold out the same rows again. Short of ten, Student's t widens the ±."""
    n = min(len(by_tenth), N_FOLDS)
    se = by_tenth.std(ddof=1) / np.sqrt(n) * stdtrit(n - 1, 0.975) / stdtrit(N_FOLDS - 1, 0.975)
    return Estimate(float(by_tenth.mean()), float(se))


class Margin(Brier):
    """No loss of its own: it reads a classifier's `decision_function`, for a scorer."""

    method, label = "decision_function", "score"

    def predict(self, model: Estimator, X: Features) -> Floats:
        known, n_rows = model.classes_, features.count_rows(X)
        found = model.decision_function(X) if len(known) > 1 else np.ones((n_rows, 1))
        found = np.c_[-found, found] / 2 if found.ndim == 1 else found
        return np.where(np.isin(self.classes, known), self.widen(found, known), found.min() - 1)

    def as_predicted(self, vectors: Floats) -> Array:
        return vectors[:, 1] - vectors[:, 0] if self.width == 2 else vectors


class Scorer:
    """Calls a scorer on a stand-in, which answers for a model with its stored predictions."""

    def __init__(self, scoring: Any, models: Sequence[Estimator], splits: Splits, loss: Loss):
        if not (isinstance(scoring, str) or callable(scoring)):
            raise TypeError(f"scoring is {scoring!r}. Pass one name, such as 'r2', or one scorer.")
        self.name, self.data = getattr(scoring, "__name__", str(scoring)), splits.data
        self.scorer, self.splits, self.classes = metrics.get_scorer(scoring), splits, loss.classes
        kinds: Any = [] if loss.classes is None else [ZeroOne, Log, Margin]
        kinds = [k for k in kinds if all(estimators.can_call(model, k.method) for model in models)]
        self.readings = [loss, *(k(loss.classes) for k in kinds if k.method != loss.method)]
        self.asked, rows = set[str](), splits.units.rows
        try:  # a trial shows, before any fit, which kinds of prediction the scorer asks for
            with listening():
                self._score(rows, self._as_read(loss.encode(self.data.y[rows])))
        except (AttributeError, TypeError) as error:
            cause = "cannot be found from this model's held-out predictions and their weights"
            raise ValueError(f"scoring is {self.name}, which {cause}: {error}") from error
        self.readings[1:] = [each for each in self.readings[1:] if each.method in self.asked]
        # Bagged members that have margins and no probabilities give only their shares of a vote.
        self.can_bag = Log in kinds or Margin.method not in self.asked

    def scores(self, tests: list[Rows], fits: Sequence[Floats]) -> Scores:
        """From each tenth's rows, and its fits' predictions, (fits, points, width)."""
        judge, rows = partial(self._by_tenth, tests), np.concatenate(tests)
        score = mean_of(whole := judge(np.vstack([each[WHOLE] for each in fits])))
        targets, weight = self.readings[0].encode(self.data.y[rows]), self.data.weight_or_ones[rows]
        # Beside the mean target, the constant that absolute error or F1 would choose.
        mean, order = weight @ targets / weight.sum(), targets[:, 0].argsort()
        other = targets[order[np.searchsorted(weight[order].cumsum(), weight.sum() / 2)]]
        other = other if self.classes is None else np.eye(len(mean))[~mean[::-1].argmin()]
        with listening():  # a warning of a constant's precision, say, is not about the user's model
            perfect = judge(self._as_read(targets))
            baseline = max((judge(self._as_read(v + 0 * targets)) for v in (mean, other)), key=sum)
            judge = partial(self._by_tenth, tests[: self.splits.n_repeats])
            paired = judge((full := np.hstack(fits[: self.splits.n_repeats]))[WHOLE])
            bagged = measure.if_bagged(judge, full, *self.readings)
            halves = np.mean([*map(judge, full[HALVES])], axis=0)
        error = max(float(perfect.mean()) - score.value, 0)
        rise, half_rise = (mean_of((paired - v) / (error or np.inf)) for v in (bagged, halves))
        ratio = max(1 + half_rise.value, 1e-3)  # of the shortfall on half the rows to that on all
        slope, errors = Estimate(np.log(ratio), half_rise.se / ratio), (ratio * error, error)
        rise, best = rise if self.can_bag else UNKNOWN, score.value + error
        outlook = forecasts.Outlook(self.splits.sizes[::2], errors, score.se, slope, rise, best)
        return Scores(self.name, whole, baseline, self.asked == {"predict"}, outlook)

    def _by_tenth(self, tests: list[Rows], predictions: Floats) -> Floats:
        """Each tenth's score or, if one lacks a class, its jackknife value of the pooled score."""
        rows, tenths = np.concatenate(tests), np.arange(len(tests))
        tenth, y = np.repeat(tenths, [*map(len, tests)]), self.data.y[rows]

        def score(chosen: Any) -> float:
            return self._score(rows[chosen], predictions[chosen])

        if self.classes is None or all(np.isin(self.classes, y[tenth == k]).all() for k in tenths):
            return np.array([score(tenth == k) for k in tenths])
        if self.asked != {"predict"} and not np.isin(self.classes, y).all():
            return np.full(len(tenths), np.nan)
        # A class that lies in one tenth alone is never left out.
        left_out = np.array([score((tenth != k) | ~np.isin(y, y[tenth != k])) for k in tenths])
        return np.asarray(score(tenth >= 0) + (len(tenths) - 1) * (left_out.mean() - left_out))

    def _as_read(self, means: Floats) -> Floats:
        """The predictions of a model that expects these targets. A deviance refuses an exact 0."""
        return np.hstack([each.from_mean_target(means + 1e-100) for each in self.readings])

    def _score(self, rows: Rows, predictions: Floats) -> float:
        X, weight = features.take_rows(self.data.X, rows), self.data.weight

        def answer(reading: Loss, vectors: Floats) -> Callable[[Any], Any]:
            def method(given: Any) -> Any:
                if given is not X:
                    raise TypeError("it asks for predictions at other rows.")
                self.asked.add(reading.method)
                return reading.as_predicted(vectors)

            method.__name__ = reading.method
            return method

        like = dummy.DummyRegressor() if self.classes is None else dummy.DummyClassifier()
        pairs = zip(self.readings, np.hsplit(predictions, len(self.readings)), strict=True)
        model = SimpleNamespace(classes_=self.classes, __sklearn_tags__=like.__sklearn_tags__)
        vars(model).update({reading.method: answer(reading, each) for reading, each in pairs})
        weighted = {} if weight is None else {"sample_weight": weight[rows]}
        return float(self.scorer(model, X, self.data.y[rows], **weighted))
