"""Polynomial, linear and ridge fits for many training sets at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from math import comb, prod
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bvlib._fitting.arrays import Arrays, Stacked
from bvlib._fitting.plan import Batch
from bvlib._fitting.scheduling import Pace
from bvlib._types import Estimator, Floats

MAX_WORK_PER_FIT = 500_000  # rows x (features + 4)², past which scikit-learn's own fit is quicker
MIN_WORK_FOR_THREADS = 8_000_000  # fits x rows x features². Less is done before they have started
MAX_RIDGE_CONDITION = 1e8  # past this, Ridge's Cholesky solver has rounding error of its own


class _Parts(NamedTuple):
    polynomial: Any  # a PolynomialFeatures or None
    scaled: bool
    model: Any

    @property
    def design(self) -> tuple[Any, ...]:
        """Equal for models that can share one QR. A lower degree takes only the first columns."""
        settings = {**vars(self.polynomial)} if self.polynomial else {}
        if isinstance(degree := settings.get("degree"), Integral) and degree:
            del settings["degree"]
        return repr(settings), self.scaled, self.model.fit_intercept

    def width(self, n_features: int) -> int:
        """The number of columns. Fitting the polynomial to ask would cost a tenth of the time."""
        if (expand := self.polynomial) is None:
            return n_features
        low, high = np.r_[1, expand.degree][-2:].tolist()
        powers, repeats = range(max(low, 1), high + 1), not expand.interaction_only
        return expand.include_bias + sum(comb(n_features + repeats * (p - 1), p) for p in powers)


def _parts(estimator: Estimator) -> _Parts | None:
    """Read [PolynomialFeatures], [StandardScaler], LinearRegression or Ridge."""
    steps = [step for _, step in estimator.steps] if type(estimator) is Pipeline else [estimator]
    polynomial = steps.pop(0) if type(steps[0]) is PolynomialFeatures else None
    scaler = steps.pop(0) if steps and type(steps[0]) is StandardScaler else None
    if len(steps) != 1 or type(model := steps[0]) not in (LinearRegression, Ridge):
        return None
    is_usual = not model.positive and (scaler is None or (scaler.with_mean and scaler.with_std))
    if type(model) is Ridge:
        is_usual &= model.solver in ("auto", "cholesky") and isinstance(model.alpha, Real)
    return _Parts(polynomial, scaler is not None, model) if is_usual else None


def _most_features(n_rows: int, n_models: int) -> float:
    return float(MAX_WORK_PER_FIT * n_models / n_rows) ** 0.5 - 4


class Linear(Stacked):
    @staticmethod
    def accepts(estimator: Estimator) -> bool:
        return _parts(estimator) is not None

    @staticmethod
    def pace(n_fits: int, shape: tuple[int, int], models: Sequence[Estimator]) -> Pace:
        if shape[1] > _most_features(shape[0], len(models)):
            return Arrays.pace(n_fits, shape, models)
        width = max(each.width(shape[1]) for each in filter(None, map(_parts, models)))
        is_small = n_fits * shape[0] * width**2 < MIN_WORK_FOR_THREADS
        return min(1000, 200_000 // prod(shape)), None if is_small else "threads"

    def predict_stacks(self, batch: Batch) -> Iterable[Floats]:
        parts = [*filter(None, map(_parts, self.templates))]
        keys = [(each.design, each.width(batch.data.X.shape[1])) for each in parts]
        sharing: dict[tuple[Any, ...], dict[int, list[int]]] = {}  # by design, then by width
        n_rows, n_alike = batch.stacks[0].train.shape[1], Counter(keys)
        for index, (design, width) in enumerate(keys):
            if width <= _most_features(n_rows, n_alike[design, width]):
                sharing.setdefault(design, {}).setdefault(width, []).append(index)
        shapes = ((len(train), len(parts), len(test), 1) for train, test in batch.stacks)
        results = [np.full(shape, np.nan) for shape in shapes]
        for by_width in sharing.values():
            polynomial, scaled, model = parts[by_width[max(by_width)][0]]
            X, X_test = batch.data.X, batch.X_test
            if expand := copy(polynomial):
                expand.order = "F"
                # X keeps the test rows at its end, since `take` would first copy a slice of it.
                X = np.asarray(expand.fit_transform(np.concatenate([X, X_test])))
                X_test = X[len(batch.data.X) :]
            if not np.isfinite(X).all():
                continue
            # Centring would leave nothing of a constant first column.
            first = int(model.fit_intercept and min(by_width) > 1 and (X[:, 0] == 1).all())
            for (train, test), result in zip(batch.stacks, results, strict=True):
                columns = np.empty((X.shape[1] - first + 1, *train.shape))
                X.T[first:].take(train, axis=1, out=columns[:-1], mode="clip")  # spares a copy
                columns[-1] = batch.data.y[train]
                factors = _factor(columns, scaled, model.fit_intercept)
                for width, indices in by_width.items():
                    fits, points = _StackedFits(*factors, width - first), X_test[test, first:width]
                    for index in indices:
                        result[:, index, :, 0] = fits.predict(parts[index].model, points)
        return results


def _factor(columns: Floats, scaled: bool, fit_intercept: bool) -> tuple[Floats, Floats, Floats]:
    """Centre and scale as scikit-learn would, and return each fit's means, scales and R.

    `columns` is (features and then y, fits, rows), and is overwritten. The QR step leaves the SVD
    a smaller matrix, and rotates y along with it.
    """
    mean = np.einsum("cfr->cf", columns) / columns.shape[2]
    mean[:-1] *= scaled or fit_intercept
    mean[-1] *= fit_intercept
    columns -= mean[..., None]
    scale = np.ones_like(mean[:-1])
    if scaled:
        sd = np.sqrt(np.square(columns[:-1]).mean(axis=2))
        columns[:-1] /= (scale := np.where(sd > 0, sd, 1.0))[..., None]
        # StandardScaler has its own rule for a column that is constant up to rounding.
        scale[(sd > 0) & (sd < 1e-8 * np.abs(mean[:-1]))] = np.nan
    return mean.T, scale.T, np.asarray(np.linalg.qr(columns.transpose(1, 2, 0), mode="r"))


class _StackedFits:
    """The fits on the first `width` columns."""

    def __init__(self, mean: Floats, scale: Floats, R: Floats, width: int) -> None:
        self.x_mean, self.y_mean, self.x_scale = mean[:, :width], mean[:, -1], scale[:, :width]
        self.R, self.rotated_y = R[:, :width, :width], R[:, :width, -1:]

    def predict(self, model: Estimator, X_test: Floats) -> Floats:
        size = np.abs(self.x_mean / self.x_scale).max(axis=1)  # which sets the rounding error
        coef = self._uncut(model.tol, size) if type(model) is LinearRegression else None
        coef = (self._by_svd(model, size) if coef is None else coef) / self.x_scale
        intercept = self.y_mean - (self.x_mean * coef).sum(axis=1)
        return np.asarray(coef @ X_test.T + intercept[:, None])

    def _uncut(self, tol: float, size: Floats) -> Floats | None:
        """Least squares without an SVD, if no fit can have a singular value to cut off."""
        least = max(tol, 1e-12) * np.maximum(np.linalg.norm(self.R, axis=(1, 2)), size)
        diagonal = np.abs(self.R.diagonal(axis1=1, axis2=2))
        if self.R.shape[1] != self.R.shape[2] or (diagonal.min(axis=1) <= least).any():
            return None
        inverse = np.linalg.inv(self.R)
        is_safe = (np.linalg.norm(inverse, axis=(1, 2)) * least < 1).all()
        return (inverse @ self.rotated_y)[..., 0] if is_safe else None

    @cached_property
    def _svd(self) -> Any:
        """One serves every penalty."""
        return np.linalg.svd(self.R, full_matrices=False)

    def _by_svd(self, model: Estimator, size: Floats) -> Floats:
        U, s, Vt = self._svd
        largest, smallest = s[:, :1], s[:, -1:]
        with np.errstate(divide="ignore", invalid="ignore"):
            if type(model) is Ridge:
                gain = s / (s**2 + model.alpha)
                unsure = largest**2 >= MAX_RIDGE_CONDITION * (smallest**2 + model.alpha)
            else:
                kept = s > model.tol * largest
                gain = np.where(kept, 1 / s, 0.0)
                unsure = kept & (s < 1e-12 * np.maximum(largest, size[:, None]))  # rounding error
        along_U = np.where(unsure, np.nan, gain)[:, None] * (self.rotated_y.swapaxes(1, 2) @ U)
        return np.asarray(along_U @ Vt)[:, 0]
