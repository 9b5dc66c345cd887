"""Results of a simulation on a known truth."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from bvlib._display.numbers import Estimate, format_setting
from bvlib._display.report import Across, Printable, Report, Series, columns, not_reliable
from bvlib._losses import LOSSES
from bvlib._types import Axes, Features, Floats
lazy from bvlib._simulation.plot import plot_decomposition, plot_sweep

_TERMS = ("bias2", "variance", "noise", "total")


@dataclass(frozen=True, eq=False, repr=False)
class _ThreeTerms[T: (float, Floats)]:
    bias2: T
    variance: T
    noise: T

    @property
    def total(self) -> T:
        return self.bias2 + self.variance + self.noise


@dataclass(frozen=True, eq=False, repr=False)
class Pointwise(_ThreeTerms[Floats]):
    """The terms at each test point, before averaging.

    Attributes
    ----------
    X
        The test points, shape (points, features).
    truth, mean_prediction
        Shape (points,). For a classifier, shape (points, classes): the true probabilities, and
        the mean predicted probability or, under zero-one loss, the share of fits that choose each
        class. Under log and Poisson loss the mean is geometric.
    bias2, variance, noise, total
        Shape (points,).

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.linear_model import LinearRegression
    >>> line, sine = LinearRegression(), bvlib.problems.sine()
    >>> result = bvlib.decompose(line, sine, X_test=[0.25, 0.45])
    >>> result.pointwise.bias2.round(2)  # a line misses the crest
    array([0.26, 0.04])

    ```
    """

    X: Features
    truth: Floats
    mean_prediction: Floats

    def to_dict(self) -> dict[str, list[Any]]:
        """A column for each field, with a row per test point."""
        features = np.asarray(self.X).T.tolist()
        inputs = {f"x{index}": column for index, column in enumerate(features)}
        return inputs | columns(self, "truth", "mean_prediction", *_TERMS)

    def __repr__(self) -> str:
        return f"Pointwise(X, truth, mean_prediction, {', '.join(_TERMS)}; {len(self.X)} points)"


class StandardErrors[T: (float, Floats)](NamedTuple):
    """One standard error for each estimate of a simulation, under the estimate's own name.

    They cover the luck of the training sets. When `X_test` was left out, they cover the luck of
    the drawn test points too.
    """

    bias2: T
    variance: T
    noise: T
    total: T
    measured_error: T


@dataclass(frozen=True, eq=False, repr=False)
class Terms(Printable, _ThreeTerms[float]):
    """The three terms of the expected loss, averaged over the test points.

    Attributes
    ----------
    bias2, variance, noise
        The terms.
    total : float
        Their sum.
    pointwise
        The same at each test point.

    See Also
    --------
    The functions of [`exact`][bvlib.exact] return these, and a
    [`Decomposition`][bvlib.Decomposition] is one.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> sine = bvlib.problems.sine()
    >>> X, _ = sine.sample(30, random_state=0)
    >>> bvlib.exact.knn(sine, X, X, n_neighbors=3)
    Averaged over 30 test points
      bias²     0.00407
      variance  0.03
      noise     0.09
      total     0.124

    ```
    """

    pointwise: Pointwise

    @staticmethod
    def averaging(at: Pointwise) -> Terms:
        return Terms(float(at.bias2.mean()), float(at.variance.mean()), float(at.noise.mean()), at)

    def to_dict(self) -> dict[str, list[Any]]:
        """One row of plain columns, for `pandas.DataFrame`."""
        return columns(self, *_TERMS)

    def _report(self) -> Report:
        rows = [(term.replace("2", "²"), f"{getattr(self, term):.3g}") for term in _TERMS]
        return Report(f"Averaged over {len(self.pointwise.X):,} test points", rows)


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition(Terms):
    """What [`decompose`][bvlib.decompose] returns.

    Attributes
    ----------
    bias2, variance, noise
        The terms, averaged over the test points. `bias2` is an unbiased estimate, so it can fall a
        hair below zero. Under zero-one loss these are Domingos's terms with their signed weights.
        Under log and Poisson loss they are taken around the geometric mean of the fits.
    total : float
        Their sum.
    measured_error
        The mean loss against freshly drawn noisy targets. It is not derived from the terms.
    se
        The standard error of each of the above.
    reliable
        False where the estimates have not settled: the variance's standard error is above a fifth
        of it, or a heavy tail cannot be ruled out. The standard errors then mean little. False too
        where the loss has no split, and bias² and the variance are NaN.
    doubts
        The reason, in words, with what to do.
    median_error
        The median over training sets of a fit's expected loss. It settles when the mean does not.
    tail_shape
        The Pareto shape of the fits' largest squared deviations. Up to about 0.3 is a light tail.
        A heavier one widens the standard errors. NaN under zero-one and Brier loss, which are
        bounded, and with fewer than 25 repeats.
    pointwise
        The terms at each test point.
    fits
        The predictions of the first 50 fits, shape (fits, points) or (fits, points, classes).
    kohavi_wolpert
        Under zero-one loss, Kohavi and Wolpert's terms for the same error. Otherwise None.
    bayes_error
        For classification, the zero-one error of the best possible classifier. Otherwise None.
    loss, n_train, n_repeats
        The set-up.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.linear_model import LinearRegression
    >>> result = bvlib.decompose(LinearRegression(), bvlib.problems.sine())
    >>> bvlib.format_estimate(result.variance, result.se.variance), result.reliable
    ('0.0226 ± 0.0007', True)

    ```
    """

    measured_error: float
    se: StandardErrors[float]
    doubts: tuple[str, ...]
    median_error: float
    tail_shape: float
    fits: Floats
    kohavi_wolpert: Terms | None
    bayes_error: float | None
    loss: str
    n_train: int
    n_repeats: int

    @property
    def reliable(self) -> bool:
        return not self.doubts

    def to_dict(self) -> dict[str, list[Any]]:
        """One row of plain columns, for `pandas.DataFrame`."""
        notes = "median_error", "loss", "reliable", "doubts"
        return columns(self, *_TERMS, "measured_error", *notes)

    def plot(
        self, ax: Axes | None = None, *, kind: Literal["fits", "terms", "bars"] | None = None
    ) -> Axes:
        """Draw the result, and return the axes.

        `kind="fits"` is the fan of fits around their mean and the truth, and `"terms"` is the
        terms along x. Both need one feature. `"bars"` is the averaged terms. The default is the
        fan for regression on one feature, and otherwise the bars.
        """
        return plot_decomposition(self, ax, kind)

    def _cells(self) -> dict[str, Estimate]:
        is_square = self.reliable and not self.kohavi_wolpert
        return {
            LOSSES[self.loss].bias_name: Estimate(self.bias2, self.se.bias2, is_square),
            "variance": Estimate(self.variance, self.se.variance),
            "noise": Estimate(self.noise, self.se.noise),
            "total": Estimate(self.total, self.se.total),
            "measured error": Estimate(self.measured_error, self.se.measured_error),
        }

    def _title(self) -> str:
        sets = f"{self.n_repeats:,} training sets of {self.n_train:,} rows"
        return f"{LOSSES[self.loss].title}, {sets}"

    def _report(self) -> Report:
        notes = []
        if self.kohavi_wolpert:
            notes.append(f"Domingos's weighted terms. The Bayes error is {self.bayes_error:.3f}.")
        if not self.reliable:
            notes.append(f"{not_reliable(self.doubts)} Median error: {self.median_error:.2g}.")
        return Report(self._title(), list(self._cells().items()), notes=notes)


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Series[Decomposition]):
    """What [`sweep`][bvlib.sweep] returns.

    `result[i]` is the whole [`Decomposition`][bvlib.Decomposition] for the i-th value.

    Attributes
    ----------
    param_name, param_range
        What was varied, and its values.
    bias2, variance, noise, total, measured_error, median_error, reliable, se
        As in `Decomposition`, with an entry for each value.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.linear_model import LinearRegression
    >>> line, sine = LinearRegression(), bvlib.problems.sine()
    >>> rows = bvlib.sweep(line, sine, param_name="n_train", param_range=[30, 300])
    >>> rows.variance.round(3), rows.best_value
    (array([0.023, 0.002]), 300)

    ```
    """

    bias2, variance, noise, total = (Across() for _ in range(4))
    measured_error, median_error, reliable = (Across() for _ in range(3))

    @property
    def se(self) -> StandardErrors[Floats]:
        return StandardErrors(*np.array([each.se for each in self.results]).T)

    @property
    def best_value(self) -> Any:
        """The value with the lowest total, reliable or not."""
        errors = np.where(np.isnan(self.total), self.measured_error, self.total)
        return self.param_range[int(errors.argmin())]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the U-curve taken apart, and return the axes.

        Values that have not settled are shaded, with the median error in place of a solid line.
        """
        return plot_sweep(self, ax)

    def _report(self) -> Report:
        pairs = zip(map(format_setting, self.param_range), self.results, strict=True)
        rows: Any = [(name + " *" * (not r.reliable), *r._cells().values()) for name, r in pairs]
        medians = ", ".join(f"{median:.2g}" for median in self.median_error[~self.reliable])
        doubts = not_reliable(sorted({doubt for each in self.results for doubt in each.doubts}))
        notes = [f"* {doubts} Median error: {medians}."] if medians else []
        title = self[0]._title()
        title = title.rpartition(" of ")[0] if self.param_name == "n_train" else title
        return Report(title, rows, (self._short_name(), *self[0]._cells()), notes)
