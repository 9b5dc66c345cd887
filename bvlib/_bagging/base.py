"""What the bagged regressor and classifier share."""

import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from bvlib._bagging.out_of_bag import OutOfBag, Resamples, in_parts
from bvlib._display.report import not_reliable
from bvlib._fitting import loop, process, recipe
from bvlib._inputs.dataset import Dataset, as_dataset
from bvlib._inputs.estimators import check_arguments, tag
from bvlib._inputs.features import as_estimator_input, count_rows, take_rows
from bvlib._inputs.options import check_count, check_size
from bvlib._inputs.parts import final_model
from bvlib._leaks import copies, runs
from bvlib._resampling.means import vote_weight
from bvlib._resampling.streams import root_seed
from bvlib._resampling.units import Resampler, Units
from bvlib._types import Axes, Estimator, Floats, Rows, Seed
lazy from bvlib._bagging.plot import plot_forecast

MAX_MEMBERS = 100_000
MAX_COPIES_UNJUDGED = 0.1  # as a share of the rows
MAX_ROWS_FITTED = 2_000_000_000
MIN_ROWS_PER_THREAD = 500
QUICK_TO_PREDICT = {"linear_model", "naive_bayes", "discriminant_analysis", "dummy"}
MIN_QUICK_ROWS_PER_THREAD = 10_000  # on fewer, such a prediction is mostly Python


@dataclass(eq=False, repr=False)
class Bagged(BaseEstimator):
    _default_member: ClassVar[type]
    estimator: Estimator = None
    n_estimators: int = 100
    _: KW_ONLY
    sample_fraction: float = 1.0
    replace: bool = True
    random_state: Seed = None
    n_jobs: int | None = None

    def fit(
        self, X: Any, y: Any, *, groups: Any = None, sample_weight: Any = None, params: Any = None
    ) -> Self:
        """Fit the members, and judge each on the rows that it never saw.

        Parameters
        ----------
        X
            The rows. They reach the members in the form given.
        y
            Their targets, matched by position.
        groups
            A label for each row. Whole groups are then drawn, and left out, together.
        sample_weight
            Follows its row into each fit and into the errors. A row of weight 0 is never drawn.
        params
            Further arguments for each member's `fit`, by name. One that has a value for each row
            is cut to the member's rows.

        Returns
        -------
        Self
            This estimator, fitted.
        """
        X, labels = as_estimator_input(self, X, reset=True), is_classifier(self)
        data = as_dataset(X, y, groups, sample_weight, params, labels=labels)
        if np.asarray(y).ndim == 2:  # scikit-learn asks this warning of every estimator
            column_or_1d(data.y[:, None], warn=True)
        check_count("n_estimators", self.n_estimators, 1, MAX_MEMBERS)
        check_size(MAX_ROWS_FITTED, n_estimators=self.n_estimators, rows=len(data.y))
        self._fit(data)
        return self

    @property
    def estimators_samples_(self) -> list[Rows]:
        """The row numbers that each member was fitted on, with their repeats."""
        check_is_fitted(self, "estimators_")
        drawn = self._resampler.draw(self._seed, range(len(self.estimators_)))  # too large to store
        return [*map(recipe.Recipe(self._member()).rows, drawn)]

    def forecast_error(self, n_estimators: ArrayLike, *, loss: str | None = None) -> Any:
        """Forecast the test error of an ensemble of another size, without fitting it.

        Parameters
        ----------
        n_estimators
            A number of members, or an array of them. `math.inf` gives the limit.
        loss
            By default squared error for a regressor, and for a classifier the Brier loss of
            `predict_proba`. `"zero_one"` gives a classifier's error rate.

        Returns
        -------
        float or ndarray
            The forecast for each size.
        """
        check_is_fitted(self, "estimators_")
        if (sizes := np.asarray(n_estimators)).dtype.kind not in "iuf" or not (sizes >= 1).all():
            raise ValueError(f"n_estimators is {n_estimators!r}. Pass numbers from 1 up.")
        if np.isnan(self._spread):
            raise ValueError(
                "Too few rows were left out by two members to forecast from. Fit more members, "
                f"each on fewer than all the rows. {self.grouping_}"
            )
        if loss == "zero_one" and (rate := getattr(self, "_error_rate", None)):
            forecast = np.vectorize(rate.at)(sizes)
        elif loss in (None, self._score.name):
            forecast = self._limit + self._spread / sizes
        else:
            raise ValueError(f"loss is {loss!r}. Use None or, for a classifier, 'zero_one'.")
        return float(forecast) if sizes.ndim == 0 else forecast

    def plot_forecast(self, ax: Axes | None = None, *, within: float = 0.01) -> Axes:
        """Plot the forecast against the number of members, and return the axes.

        It marks this ensemble, and the size whose error comes `within` a share of the limit.
        """
        return plot_forecast(self, ax, within)

    def members_needed(self, within: float = 0.01) -> int:
        """Return the fewest members whose forecast error comes `within` a share of the limit."""
        if not within > 0:
            raise ValueError(f"within is {within!r}. Pass a share above 0, such as 0.01.")
        limit = self.forecast_error(np.inf)
        if limit == 0 < self._spread:
            raise ValueError("The forecast limit is 0, so no share of it exists. Fit more members.")
        return max(1, int(np.ceil(self._spread / (within * limit)))) if self._spread else 1

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if not isinstance(self.estimator, type):
            tags.input_tags.sparse = bool(tag(self._member(), "sparse"))
            tags.input_tags.allow_nan = bool(tag(self._member(), "allow_nan"))
        return tags

    def _member(self) -> Estimator:
        return self._default_member() if self.estimator is None else self.estimator

    def _fit(self, data: Dataset) -> None:
        raise NotImplementedError

    def _fit_members(
        self, data: Dataset, readings: list[Any], tallies: Sequence[OutOfBag], stratify: bool
    ) -> None:
        """Fit the members, and tally their out-of-bag predictions as each loss reads them."""
        check_arguments([self._member()], data.X, data.params)
        if len(units := Units.of(data)) < 2:
            raise ValueError(f"X has 1 sample to draw from. Bagging needs at least 2 {units.name}.")
        # Copies decide which rows a member may judge, and never what it is fitted on.
        grouped, note = copies.group_copies(data, "a member that saw one cannot judge the others")
        strata, seed = units.by_class(data.y) if stratify else None, root_seed(self.random_state)
        resampler = Resampler(units, self.sample_fraction, self.replace, strata)
        judged = Units.of(grouped)
        plan = Resamples(seed, self.n_estimators, data.shape, len(data.y), data, resampler, judged)

        members, errors, numbers = list[Estimator](), [], np.arange(self.n_estimators)
        self._weights = vote_weight(numbers) if is_classifier(self) else np.ones(len(numbers))
        fits = loop.fit_many([self._member()], plan, *readings, n_jobs=self.n_jobs, keep=True)
        for weight, (votes, rows, models, path) in zip(self._weights, fits, strict=True):
            by_tally = zip(tallies, np.hsplit(votes[0, 0], len(tallies)), strict=True)
            errors.append([tally.add(rows, each, weight) for tally, each in by_tally])
            members += models
            self._path = path

        self.estimators_, self.oob_member_errors_ = members, np.array(errors)[:, -1]
        self.oob_votes_, self._readings = tallies[0].votes, readings
        self._resampler, self._seed, self._score = resampler, seed, tallies[0].loss
        self.grouping_ = self._judge_leaks(grouped, note, tallies)
        (self._limit, self._spread), *_ = [tally.close() for tally in tallies]

    def _judge_leaks(self, data: Dataset, note: str, tallies: Sequence[OutOfBag]) -> str:
        """Warn if copies or neighbours spoil the out-of-bag errors, and add that to the `note`."""
        units, first, loss, warning = Units.of(data), tallies[0], self._readings[0], ""
        # A row with many copies is seldom left out, and the other rows cannot speak for it.
        unjudged = np.repeat(units.sizes > 1, units.sizes) & (first.votes[units.rows] == 0)
        if note and unjudged.mean() > MAX_COPIES_UNJUDGED:
            warning = f"The out-of-bag errors are NaN. {note}"
            for tally in tallies:
                tally.weight = 0 * tally.weight
        elif (note or data.groups is None) and first.votes.any() and not process.is_inside_a_fit():
            share = 1 - first.votes.mean() / self.n_estimators  # of the rows, in a member's sample
            usual = first.member_losses * loss.scale / first.loss.scale
            found, member = runs.runs_in(data, loss, self._seed, share), self._member()
            error, doubt, failure = runs.judge(found, [member], loss, [usual], self.n_jobs)[0]
            both = f"{np.nanmean(usual):.3g} out of bag, and {error.text()} on new stretches"
            warning = doubt and f"A member's error is {both}. {not_reliable([doubt])}"
            note = f"{note} {warning}{failure}".strip()
        if warning and not process.is_inside_a_fit():  # where nobody could read the figures anyway
            warnings.warn(warning, stacklevel=5)
        return note

    def _mean_vote(self, X: Any, reading: int = 0) -> Floats:
        check_is_fitted(self, "estimators_")
        X, loss = as_estimator_input(self, X, reset=False), self._readings[reading]
        path, members = self._path, self.estimators_
        means, weights = np.zeros((count_rows(X), loss.width)), self._weights

        def fill(rows: Rows) -> None:
            predict = path.predictor(take_rows(X, rows), loss)
            votes = (weight * predict(each) for weight, each in zip(weights, members, strict=True))
            # Both are summed in the same way, so that a unanimous vote gives exactly 1.
            means[rows] = sum(votes) / np.cumsum(weights)[-1]

        # Workers share out the rows, not the members, so the sums keep their order.
        is_quick = QUICK_TO_PREDICT & {*type(final_model(members[0])).__module__.split(".")}
        least = MIN_QUICK_ROWS_PER_THREAD if is_quick else MIN_ROWS_PER_THREAD
        n_threads = max(1, min(effective_n_jobs(self.n_jobs), len(means) // least))
        parts = in_parts(np.arange(len(means)), loss.width, n_threads)
        with process.one_blas_thread if n_threads > 1 else nullcontext():
            Parallel(n_threads, require="sharedmem")(delayed(fill)(part) for part in parts)
        return means
