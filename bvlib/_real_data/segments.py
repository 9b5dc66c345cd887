"""Where the error and the variance lie: by row, and by segment."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bvlib._display import numbers, report
from bvlib._inputs.columns import as_segments, check_order
from bvlib._losses import LOSSES
from bvlib._real_data.measure import Totals
from bvlib._resampling.units import Units
from bvlib._types import Array, Axes, Floats, Rows
lazy from bvlib._real_data.plot import plot_bars


@dataclass(frozen=True, eq=False, repr=False)
class DataPointwise:
    """What was measured at each row while it was held out, in the order of X.

    One row's figures are rough: use them to rank rows, and `DataDecomposition.by` to compare
    segments. Every row is held out, unless its weight is 0 or `n_repeats` is below 10.

    Attributes
    ----------
    prediction
        The held-out prediction: a number, a label (zero-one loss), or a row of probabilities in the
        order of the sorted classes. NaN at a row that was never held out.
    error
        The loss of that prediction.
    variance
        How much the smaller fits disagree at the row, scaled to average to the whole variance. On
        large data they judge only some of the rows and the rest are NaN, unless `n_repeats=10`.
    held_out
        Whether the row was ever held out.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.linear_model import LinearRegression
    >>> X, y = bvlib.problems.linear().sample(200, random_state=0)
    >>> at = bvlib.decompose_data(LinearRegression(), X, y).pointwise
    >>> X[at.variance.argmax()].round(1)  # a line is least sure far from the centre
    array([0.2, 3.4])

    ```
    """

    prediction: Array
    error: Floats
    variance: Floats
    _weight: Floats
    _units: Units
    _index: Any  # that of X, if it has one
    _shared_se: float  # the part of the variance's relative standard error that rows share

    @property
    def held_out(self) -> Array:
        return self._weight > 0

    def to_dict(self) -> dict[str, list[Any]]:
        """A column for each field, with a row for each row of X, for `pandas.DataFrame`."""
        return report.columns(self, "prediction", "error", "variance", "held_out")

    def __repr__(self) -> str:
        return f"DataPointwise(prediction, error, variance, held_out; {len(self.error):,} rows)"


def pointwise_of(totals: Totals, variance: float, shared_se: float) -> DataPointwise:
    rows, whole = totals.by_row, totals.mean.spread
    prediction, splits = totals.loss.as_predicted(totals.prediction), totals.splits
    figures = prediction, rows.error, rows.spread * variance / (whole or np.inf)
    weight, index = totals.weights[0].copy(), getattr(splits.data.X, "axes", [None])[0]
    return DataPointwise(*figures, weight, splits.units, index, shared_se)


class SegmentStandardErrors(NamedTuple):
    """One standard error for each estimate of each segment. NaN for a single row or group.

    Attributes
    ----------
    error
        That of each segment's mean loss.
    variance
        That of each segment's mean variance, with the luck of the training rows.
    """

    error: Floats
    variance: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Segments(report.Printable):
    """What [`DataDecomposition.by`][bvlib.DataDecomposition.by] returns.

    The segment with the most variance comes first, unless the labels are ordered categories.

    Attributes
    ----------
    labels
        The distinct labels. Missing ones make a segment of their own.
    n_rows
        How many held-out rows have each label.
    error
        The mean loss in each segment. NaN for one that was never held out.
    variance
        The mean variance in each segment.
    se
        The standard errors of the error and the variance.
    doubts
        Why the result is not reliable, if it is not. The variance is then not printed or plotted.
    loss
        The name of the loss.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> import numpy as np
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X, y = load_diabetes(return_X_y=True, scaled=False)
    >>> result = bvlib.decompose_data(DecisionTreeRegressor(max_depth=4), X, y)
    >>> result.by(np.where(X[:, 2] > 30, "BMI over 30", "the rest"))
    Squared loss, by segment
      segment      rows  error        variance
      BMI over 30  95    5,100 ± 700  1,800 ± 300
      the rest     347   3,700 ± 300  1,020 ± 180

    ```
    """

    labels: Array
    n_rows: Rows
    error: Floats
    variance: Floats
    se: SegmentStandardErrors
    doubts: tuple[str, ...]
    loss: str

    def to_dict(self) -> dict[str, list[Any]]:
        """A row of plain columns for each segment, for `pandas.DataFrame`."""
        return report.columns(self, "labels", "n_rows", "error", "variance")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw each segment's error as a bar with the variance inside it, and return the axes."""
        return plot_bars(self, list(self.labels), not self.doubts, self.loss, ax)

    def _report(self) -> report.Report:
        names, counts = map(numbers.format_setting, self.labels), map("{:,}".format, self.n_rows)
        errors = map(numbers.Estimate, self.error, self.se.error, strict=True)
        variances = map(numbers.Estimate, self.variance, self.se.variance, strict=True)
        shown = ("unknown" if self.doubts else each for each in variances)
        rows = list(zip(names, counts, errors, shown, strict=True))
        header, notes = ("segment", "rows", "error", "variance"), [report.not_reliable(self.doubts)]
        return report.Report(f"{LOSSES[self.loss].title}, by segment", rows, header, notes)


def segments_of(at: DataPointwise, labels: Any, doubts: tuple[str, ...], loss: str) -> Segments:
    check_order("labels", labels, at._index)
    names, segment, is_ordered = as_segments(labels, len(at.error))
    unit = np.arange(len(segment)) if at._units.unit_of_row is None else at._units.unit_of_row
    # A cell is the part of one unit that lies in one segment. Cells are what is independent.
    cells, cell = np.unique(unit * len(names) + segment, return_inverse=True)
    in_segments = partial(np.bincount, cells % len(names))

    def mean_and_se(values: Floats) -> tuple[Array, Array]:
        sums = np.bincount(cell, np.nan_to_num(values) * at._weight)
        weights = np.bincount(cell, np.isfinite(values) * at._weight)
        total, n_cells = in_segments(weights), in_segments(weights > 0)
        mean = in_segments(sums) / np.where(total > 0, total, np.nan)
        squared = in_segments((sums - weights * mean[cells % len(names)]) ** 2) * n_cells
        return mean, np.sqrt(squared / np.where(n_cells > 1, (n_cells - 1) * total**2, np.nan))

    (error, error_se), (variance, variance_se) = mean_and_se(at.error), mean_and_se(at.variance)
    variance_se = np.hypot(variance_se, at._shared_se * variance)
    order = np.arange(len(names)) if is_ordered else np.argsort(-variance, kind="stable")
    n_rows = np.bincount(segment[at.held_out], minlength=len(names))
    se = SegmentStandardErrors(error_se[order], variance_se[order])
    return Segments(names[order], n_rows[order], error[order], variance[order], se, doubts, loss)
