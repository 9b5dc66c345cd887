"""Results for several models on the same splits."""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from bvlib._display.numbers import Estimate, format_setting
from bvlib._display.report import Across, Report, Series, columns
from bvlib._real_data.result import BOTH_ERRORS, DataDecomposition, DataStandardErrors
from bvlib._real_data.scores import mean_of
from bvlib._types import Axes, Floats
lazy from bvlib._real_data.plot import plot_comparison


@dataclass(frozen=True, eq=False, repr=False)
class DataComparison(Series[DataDecomposition]):
    """What [`sweep_data`][bvlib.sweep_data] and [`compare_data`][bvlib.compare_data] return.

    `result[i]` is the whole [`DataDecomposition`][bvlib.DataDecomposition] for the i-th value or
    model, and `result["name"]` is that of a model by its name.

    Attributes
    ----------
    param_name
        The parameter that was varied. For `compare_data`, `"model"`.
    param_range
        Its values, or the names of the models.
    best_value
        The value or name with the highest score or, without `scoring`, the lowest error.
    error
        Each model's cross-validated loss.
    excess_error
        How far each model is from the best: its error less the lowest or, with `scoring`, the
        highest score less its own.
    excess_error_se
        Its standard error. It is paired on the same splits, so it is the one for telling two models
        apart.
    score
        Each model's cross-validated `scoring`. NaN without one.
    error_in_runs
        Each model's error when neighbouring rows are held out together.
    variance
        The part of each error that is variance.
    bias2_plus_noise
        The rest of each error.
    variance_share
        The share of each error that is variance.
    seed_variance
        The variance that another seed alone brings to each model.
    half_error
        Each model's error when trained on half as many rows.
    half_variance
        Each model's variance when trained on half as many rows.
    baseline_error
        The error of the best constant, once for each model.
    baseline_score
        The score of a constant, once for each model.
    bagged_error
        The forecast error of each model when bagged.
    bagged_score
        The forecast score of each model when bagged.
    bagging_gain
        The share of each error that bagging is forecast to remove.
    rows_gain
        The share of each error that twice the rows are forecast to remove.
    reliable
        Whether each model's split can be trusted.
    se
        The standard errors of the figures, each as an array, such as `se.error`.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X, y = load_diabetes(return_X_y=True, scaled=False)
    >>> models = {"ridge": Ridge(), "tree": DecisionTreeRegressor(max_depth=4)}
    >>> both = bvlib.compare_data(models, X, y)
    >>> both.best_value, both.error.round(-2), round(both["tree"].bagging_gain, 1)
    ('ridge', array([3000., 4000.]), 0.2)

    ```
    """

    error, variance, bias2_plus_noise, variance_share, seed_variance = (Across() for _ in range(5))
    half_error, half_variance, baseline_error, error_in_runs = (Across() for _ in range(4))
    bagged_error, bagging_gain, rows_gain, reliable = (Across() for _ in range(4))
    score, baseline_score, bagged_score = (Across() for _ in range(3))

    @property
    def se(self) -> DataStandardErrors[Floats]:
        return DataStandardErrors(*np.array([astuple(each.se) for each in self.results]).T)

    @property
    def excess_error(self) -> Floats:
        error = -self.score if self[0]._scores else self.error
        return np.asarray(error - np.fmin.reduce(error))

    @property
    def excess_error_se(self) -> Floats:
        best = int(self.excess_error.argmin())
        if tenths := [each._scores.by_tenth for each in self.results if each._scores]:
            return np.array([mean_of(each - tenths[best]).se for each in tenths])
        at, errors = self[best].pointwise, (each.pointwise.error for each in self.results)
        return np.array([at._units.se_of_mean(each - at.error, at._weight) for each in errors])

    @property
    def best_value(self) -> Any:
        return self.param_range[int(np.nanargmin(self.excess_error))]

    def to_dict(self) -> dict[str, list[Any]]:
        """A row of plain columns for each value, for `pandas.DataFrame`."""
        return super().to_dict() | columns(self, "excess_error", "excess_error_se")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the loss and its parts, as lines over a numeric sweep or else as bars."""
        return plot_comparison(self, ax)

    def _report(self) -> Report:
        first, results, (title, split_title) = self[0], self.results, self[0]._titles()
        names = [format_setting(value) for value in self.param_range]

        def table(title: str, columns: dict[str, Any], *rest: Any) -> Report:
            rows = list(zip(names, *columns.values(), strict=True))
            return Report(title, rows, (self._short_name(), *columns), *rest)

        def estimates(field: str) -> list[Estimate]:
            return [each._estimate(field) for each in results]

        notes, own_notes = [], [each._notes() for each in results]
        for note in dict.fromkeys(note for own in own_notes for note in own if note):
            who = ", ".join(name for name, own in zip(names, own_notes, strict=True) if note in own)
            notes += [note if note == first.grouping else f"{self._short_name()} = {who}: {note}"]
        shares = [f"{r.variance_share:.0%}" if r.reliable else "unknown" for r in results]
        variances = [each._part("variance") for each in results]
        split: Any = {"error": estimates("error"), "variance": variances, "share": shares}
        if any(each._order_doubt for each in results):
            split = {name: estimates(field) for name, field in BOTH_ERRORS.items()}
        remedies = () if "share" not in split else max((each._gains() for each in results), key=len)
        after = {remedy: [each._judged.after(remedy) for each in results] for remedy in remedies}
        judged = "score" if first._scores else "error"
        then = [table(f"Forecast {judged}", after, [first._bagging_call()])] if after else []
        gaps = map(Estimate, self.excess_error, self.excess_error_se, strict=True)
        if first._scores:
            scores = {"score": estimates("score"), "below the best": gaps}
            return table(title, scores, notes, [*then, table(split_title, split)])
        return table(title, split | {"above the best": gaps}, notes, then)
