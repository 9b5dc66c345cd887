"""Results on one real data set."""

from dataclasses import dataclass
from math import ceil, isnan
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from bvlib._display.numbers import Estimate
from bvlib._display.report import Printable, Report, columns, not_reliable
from bvlib._losses import LOSSES
from bvlib._real_data.forecasts import Outlook
from bvlib._real_data.scores import Scores
from bvlib._real_data.segments import DataPointwise, Segments, segments_of
from bvlib._types import Axes, Floats
lazy from bvlib._real_data.plot import plot_decomposition

MIN_GAIN = 0.01
BOTH_ERRORS = {"error on scattered rows": "error", "error on new stretches": "error_in_runs"}
BOTH_SCORES = {"score": "score", "a constant": "baseline_score"}
RANGE_WIDTH = 2.5  # standard errors, which run short for heavy-tailed errors


@dataclass(frozen=True, eq=False)
class Figures[T: (float, Floats)]:
    error: T
    variance: T
    bias2_plus_noise: T
    variance_share: T
    half_error: T
    half_variance: T
    baseline_error: T
    bagged_error: T
    seed_variance: T
    bagging_gain: T
    rows_gain: T
    error_in_runs: T
    score: T
    baseline_score: T
    bagged_score: T


FIGURES = tuple(Figures.__annotations__)


class DataStandardErrors[T: (float, Floats)](Figures[T]):
    """One standard error for each estimate on real data, under the estimate's own name.

    Those of the variance and what follows from it allow for the luck of the training rows, as well
    as that of the held-out rows and of the splits. Those of the forecasts allow for how far the
    rules behind them have been seen to stray.
    """


@dataclass(frozen=True, eq=False, repr=False)
class DataDecomposition(Printable, Figures[float]):
    """What [`decompose_data`][bvlib.decompose_data] returns.

    Attributes
    ----------
    error : float
        The cross-validated loss of the model trained on `n_train` rows.
    error_in_runs : float
        The error when neighbouring rows are held out together. NaN if `groups` was given, or the
        order of the rows is plainly random. Well above `error`, it makes the result unreliable.
    variance : float
        The part of the error that comes from which rows the model got, and from its seed. It is
        extrapolated from smaller fits, and capped at the error.
    bias2_plus_noise : float
        The rest of the error. One data set cannot tell bias² from noise.
    variance_share : float
        The share of the error that is variance.
    seed_variance : float
        The part of the variance that another seed alone brings, on the same rows.
    half_error : float
        The error of the model trained on `n_half` rows.
    half_variance : float
        The variance of the model trained on `n_half` rows, measured with no extrapolation.
    baseline_error : float
        The error of the best constant prediction, on the same held-out rows.
    beats_baseline
        Whether the model beats that constant by two standard errors of the difference: in its
        score if `scoring` was given, and otherwise in its error.
    bagged_error : float
        The forecast error of a large bagged ensemble of this model. The printed result names the
        call that makes one.
    bagging_gain : float
        The share of the error that bagging is forecast to remove. Below 0, it may hurt.
    rows_gain : float
        The share of the error that twice the rows are forecast to remove.
    score : float
        The cross-validated `scoring`, in the scorer's own units and sign. NaN without one.
    baseline_score : float
        The score of a constant: the better of the mean and the median, or of the commonest class
        and the rarest.
    bagged_score : float
        The forecast score of a large bagged ensemble. NaN if the scorer ranks the rows and the
        model has no probabilities to average.
    se
        The standard error of each of the numbers above, such as `se.variance`.
    pointwise
        The held-out prediction, the error and the variance at each row.
    reliable
        False when the split into two parts cannot be trusted. It is then neither printed nor
        plotted. With too little data the forecasts are NaN, and where the loss has no split at all
        so are the variances.
    doubts
        The reasons why the result is not reliable, in words, each with what to do.
    grouping
        A note on copied rows that were held out together, or on why there is no `error_in_runs`.
    loss
        The name of the loss in which the error is measured and split.
    n_train
        The rows that each whole fit was trained on: nine tenths of yours.
    n_half
        The rows that each half-size fit was trained on.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X, y = load_diabetes(return_X_y=True, scaled=False)
    >>> result = bvlib.decompose_data(DecisionTreeRegressor(max_depth=4), X, y)
    >>> print(f"{result.error:.0f} now, {result.bagged_error:.0f} if bagged")
    4003 now, 3178 if bagged
    >>> result.error_at([400, 800, 1600]).round(-1)
    array([4000., 3780., 3610.])

    ```
    """

    beats_baseline: bool
    se: DataStandardErrors[float]
    pointwise: DataPointwise
    doubts: tuple[str, ...]
    grouping: str
    loss: str
    n_train: int
    n_half: int
    _outlook: Outlook
    _variances: tuple[float, ...]  # at the sizes of the curve
    _scores: Scores | None
    _order_doubt: str
    _why_no_better: str

    @property
    def reliable(self) -> bool:
        return not self.doubts

    def error_at(self, n_rows: ArrayLike) -> Any:
        """The learning curve: the error of the model trained on another number of rows.

        Parameters
        ----------
        n_rows
            A number of training rows, or an array of them. The curve is measured from `n_half` to
            `n_train`, and forecast from there to four times the rows that you gave.

        Returns
        -------
        float or ndarray
            The error at each size. [`error_range`][bvlib.DataDecomposition.error_range] says how
            sure it is.
        """
        return self._outlook.at(n_rows)[0]

    def score_at(self, n_rows: ArrayLike) -> Any:
        """The score of the model trained on another number of rows, as `error_at` gives its error.

        Returns
        -------
        float or ndarray
            The score at each size.
        """
        if self._scores is None:
            raise ValueError('There is no score. Pass scoring, such as scoring="roc_auc".')
        return self._judged.perfect - self._judged.at(n_rows)[0]

    def error_range(self, n_rows: ArrayLike) -> tuple[Any, Any]:
        """The range around `error_at` that holds the true error about nine times in ten.

        Returns
        -------
        tuple
            The low end and the high end, each shaped like `n_rows`.
        """
        error, log_se = self._outlook.at(n_rows)
        return error * np.exp(-RANGE_WIDTH * log_se), error * np.exp(RANGE_WIDTH * log_se)

    def by(self, labels: Any) -> Segments:
        """Break the error and the variance down by segment, without another fit.

        Parameters
        ----------
        labels
            A label for each row of X, in its order. Bin a numeric column first.

        Returns
        -------
        Segments
            The error and the variance for each distinct label, with standard errors.
        """
        return segments_of(self.pointwise, labels, self.doubts, self.loss)

    def to_dict(self) -> dict[str, list[Any]]:
        """One row of plain columns, for `pandas.DataFrame`."""
        notes = "beats_baseline", "loss", "n_train", "reliable", "doubts", "grouping"
        return columns(self, *FIGURES, *notes)

    def plot(self, ax: Axes | None = None, *, kind: Literal["bars", "rows"] = "bars") -> Axes:
        """Draw the result, and return the axes.

        `kind="bars"` is the error as a bar in its two parts. `"rows"` is the learning curve, with
        the variance inside the error and the forecast inside its range.
        """
        return plot_decomposition(self, ax, kind)

    def _estimate(self, name: str) -> Estimate:
        return Estimate(getattr(self, name), getattr(self.se, name))

    def _part(self, name: str) -> Estimate | str:
        return self._estimate(name) if self.reliable else "unknown"

    @property
    def _judged(self) -> Outlook:
        return self._scores.outlook if self._scores else self._outlook

    def _titles(self) -> list[str]:
        """That of the whole result, and that of its split if there is a score."""
        loss, rows = LOSSES[self.loss], f"trained on {self.n_train:,} rows"
        title = f"Score by {self._scores.name}" if self._scores else loss.title
        return [f"{title}, {rows}", f"The split is of {loss.label}, and not of the score"]

    def _notes(self) -> list[str]:
        constant = self._estimate("baseline_score" if self._scores else "baseline_error").text()
        weak = f"Not clearly better than a constant ({constant}).{self._why_no_better}"
        doubts = (not_reliable([doubt]) for doubt in self.doubts)
        return [self.grouping, *doubts, weak * (not self.beats_baseline)]

    def _gains(self) -> dict[str, Estimate]:
        """The forecasts that are worth printing."""
        gains = self._judged.gains if self._judged.errors[-1] and not self._order_doubt else {}
        return {name: gain for name, gain in gains.items() if not isnan(gain.value)}

    def _bagging_call(self) -> str:
        kind, method = LOSSES[self.loss].estimator_type, LOSSES[self.loss].method
        on_labels = self._scores.on_labels if self._scores else method == "predict"
        voting = ', voting="hard"' * (kind == "classifier" and on_labels)
        return f"Bagging means bvlib.Bagged{kind.title()}(model{voting})."

    def _report(self) -> Report:
        loss, (title, split_title) = LOSSES[self.loss], self._titles()
        share = f"{_percent(self._estimate('variance_share'))} of it" if self.reliable else ""
        bias = "bias²" if loss.has_signed_terms else loss.bias_name
        rows = [
            ("error", self._estimate("error"), ""),
            ("variance", self._part("variance"), share),
            (f"{bias} + noise", self._part("bias2_plus_noise"), ""),
            ("a constant", self._estimate("baseline_error"), ""),
        ]
        if self._order_doubt:
            rows[:3] = [(name, self._estimate(field), "") for name, field in BOTH_ERRORS.items()]
        if not self._scores:
            return Report(title, rows, (), self._notes(), self._remedies())
        scores = [(name, self._estimate(field)) for name, field in BOTH_SCORES.items()]
        then = [*self._remedies(), Report(split_title, rows)]
        return Report(title, scores, (), self._notes(), then)

    def _remedies(self) -> list[Report]:
        gains, rows = self._gains(), list[Any]()
        # Under zero-one loss, variance is no measure of what a vote gains.
        if gains and not (self._scores or LOSSES[self.loss].has_signed_terms):
            seeds = Estimate(self.seed_variance / self.error, self.se.seed_variance / self.error)
            gains |= {"averaging seeds": seeds} if seeds.value >= MIN_GAIN else {}
        for name, gain in gains.items():
            is_unclear = round(100 * gain.value) < 2 * _points(gain.se)  # as printed
            text = f"none clear ({_percent(gain)})" if is_unclear else _percent(gain)
            if name == "bagging" and gain.value <= -MIN_GAIN:
                text = f"may hurt, by up to {2 * gain.se - gain.value:.0%}"
            score = [self._judged.after(name)] if self._scores else []
            rows.append(((is_unclear, -gain.value), (name, *score, text)))
        notes, table = [self._bagging_call()] * ("bagging" in gains), [r for _, r in sorted(rows)]
        what = "score, and cut in its shortfall" if self._scores else "cut in the error"
        return [Report(f"Forecast {what}, best first", table, (), notes)] if rows else []


def _percent(share: Estimate) -> str:
    return f"{share.value:z.0%} ± {_points(share.se)}"


def _points(se: float) -> int:
    return max(1, ceil(100 * se))
