"""The result of `bagging_curve`."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from bvlib._display.numbers import Estimate
from bvlib._display.report import Across, Printable, Report, columns
from bvlib._simulation.result import Decomposition
from bvlib._types import Axes, Floats, Rows
lazy from bvlib._bagging.plot import plot_curve


class CurveStandardErrors(NamedTuple):
    """Standard errors for a `BaggingCurve`: arrays for the terms, floats for the rest."""

    bias2: Floats
    variance: Floats
    noise: Floats
    total: Floats
    measured_error: Floats
    rho: float
    floor: float
    member_variance: float


@dataclass(frozen=True, eq=False, repr=False)
class BaggingCurve(Printable):
    """What [`bagging_curve`][bvlib.bagging_curve] returns.

    Attributes
    ----------
    n_estimators
        The ensemble sizes B: 1, 2, 3 and so on.
    bias2, variance, noise, total, measured_error
        As in `Decomposition`, measured on the average of the first B members, for each B.
    member_variance
        v, the variance of one member over training sets and resamples together.
    floor
        The variance that no number of members removes: the covariance of two members that share
        a training set.
    rho
        `floor / member_variance`. NaN if the members do not vary at all.
    predicted_variance
        The formula rho v + (1 - rho) v / B at each size.
    se
        The standard error of each measured field.
    reliable
        False if the smallest or the largest ensemble has not settled.
    results
        The whole `Decomposition` for each size.
    single
        The `Decomposition` of the learner without bagging, on the same training sets.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> tree, sine = DecisionTreeRegressor(), bvlib.problems.sine()
    >>> curve = bvlib.bagging_curve(tree, sine, n_estimators=3)
    >>> curve.variance.round(2), round(curve.floor, 2)
    (array([0.11, 0.08, 0.07]), 0.05)

    ```
    """

    results: tuple[Decomposition, ...]
    member_variance: float
    floor: float
    rho: float
    se: CurveStandardErrors
    single: Decomposition
    bias2, variance, noise, total, measured_error = (Across() for _ in range(5))

    @property
    def n_estimators(self) -> Rows:
        return np.arange(1, len(self.results) + 1)

    @property
    def reliable(self) -> bool:
        return self.results[0].reliable and self.results[-1].reliable

    @property
    def predicted_variance(self) -> Floats:
        return np.asarray(self.floor + (self.member_variance - self.floor) / self.n_estimators)

    def to_dict(self) -> dict[str, list[Any]]:
        """A row of plain columns for each ensemble size, for `pandas.DataFrame`."""
        terms = ("bias2", "variance", "noise", "total", "measured_error")
        return columns(self, "n_estimators", *terms, "predicted_variance")

    def plot(
        self, ax: Axes | None = None, *, kind: Literal["variance", "terms"] = "variance"
    ) -> Axes:
        """Draw the curve, and return the axes.

        `kind="variance"` lays the formula, the floor and the ideal v / B over the measured
        variance. `"terms"` shows all three terms and their sum.
        """
        return plot_curve(self, ax, kind)

    def _report(self) -> Report:
        largest, terms = len(self.results), ("bias²", "variance", "total")
        sizes = [*(size for size in (1, 2, 5, 10, 25, 100) if size < largest), largest]
        shown = {"no bagging": self.single} | {f"{n:,}": self.results[n - 1] for n in sizes}
        rows: list[Any] = [[name, *map(each._cells().get, terms)] for name, each in shown.items()]
        rho, floor = Estimate(self.rho, self.se.rho), Estimate(self.floor, self.se.floor)
        notes = [f"rho is {rho.text()}, and the variance floor is {floor.text()}."]
        if not (self.reliable and self.single.reliable):
            which = "without bagging" if self.reliable else "with bagging"
            notes.append(f"Not reliable: the means {which} have not settled. Try more repeats.")
        return Report(self.single._title(), rows, ("members", *terms), notes)
