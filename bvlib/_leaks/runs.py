"""A second error, with neighbouring rows held out together, where their order is not random.

No test can tell a table sorted by shop from one sorted by patient. So this changes no figure: it
only shows whether the answer depends on which of the two the table is.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, stats

from bvlib._display.numbers import UNKNOWN, Estimate
from bvlib._fitting import loop, plan, process
from bvlib._inputs import dataset, features
from bvlib._losses import Loss
from bvlib._resampling import means, streams, units
from bvlib._types import Estimator, Floats, Rows

N_FOLDS, N_RUNS_IF_SORTED = 10, 40
MAX_ROWS_READ, MAX_COLUMNS_READ = 5_000, 200
FALSE_ALARMS = 0.001  # the share of shuffled tables that pay for the second error
MIN_RATIO = 1.3  # of the two errors, for the order to matter
DOUBT = "neighbouring rows are alike, so the answer depends on what you will predict"
ADVICE = (
    "For a new day, place or patient, pass that column as groups, or for new stretches "
    "groups=[i//{} for i in range(len(y))]. For rows mixed among these, pass groups=range(len(y))"
)


class Verdict(NamedTuple):
    error: Estimate = UNKNOWN
    doubt: str = ""  # if the order of the rows matters
    failure: str = ""  # if that could not be found out


@dataclass(frozen=True)
class Runs(plan.Plan):
    """A plan that holds out each run of neighbours in turn, or each tenth run."""

    data: dataset.Dataset
    run: Rows  # of each row. -1 for a copy, or a row of no weight
    n_train: int  # at most

    def batch(self, fits: range) -> plan.Batch:
        stacks, rngs = [], streams.streams(self.seed, streams.Purpose.RUNS, fits)
        for fit, rng in zip(fits, rngs, strict=True):
            used, held = self.run >= 0, self.run % N_FOLDS == fit
            train = rng.permutation(np.flatnonzero(used & ~held))[: self.n_train]
            stacks.append(plan.Stack(train[None], np.flatnonzero(used & held)))
        return plan.Batch(self.data, self.data.X, stacks)


def runs_in(data: dataset.Dataset, loss: Loss, seed: int, share: float = 1.0) -> Runs | None:
    """The runs of a table whose groups are copies, if any. None if its order plainly is random."""
    distinct, has_classes = units.Units.of(data), loss.classes is not None
    if len(rows := distinct.rows[distinct.starts]) < 2 * N_FOLDS:
        return None
    target: Any = dataset.numbered(data.y[rows]) if has_classes else data.y[rows]
    stretches = np.array_split(np.arange(len(rows)), N_FOLDS)
    read = np.concatenate([each[: MAX_ROWS_READ // N_FOLDS] for each in stretches])
    table = features.as_table(features.take_rows(data.X, rows[read]))[:, :MAX_COLUMNS_READ]
    table = np.nan_to_num(np.c_[target[read], table.toarray() if sparse.issparse(table) else table])
    if not _has_serial_correlation(ranks := stats.rankdata(table, axis=0)):
        return None
    # As StratifiedKFold does, cut the runs within each class.
    strata = target * has_classes
    order = strata[read].argsort(kind="stable")
    steps = np.sign(np.diff(ranks[order], axis=0)[np.diff(strata[read][order]) == 0])
    is_sorted = abs(steps.sum(axis=0)) > 0.8 * abs(steps).sum(axis=0)  # nine steps in ten one way
    if is_sorted[0]:  # by the target, which says nothing about new rows
        return None
    n_runs, run = N_RUNS_IF_SORTED if is_sorted.any() else N_FOLDS, np.full(len(data.y), -1)
    for own in (rows[strata == stratum] for stratum in np.unique(strata)):
        run[own] = np.arange(len(own)) * n_runs // len(own)
    return Runs(seed, N_FOLDS, data.shape, len(rows) // N_FOLDS, data, run, int(share * len(rows)))


def judge(
    runs: Runs | None, models: list[Estimator], loss: Loss, usual: list[Floats], n_jobs: int | None
) -> list[Verdict]:
    """`usual` is each model's loss at each row, when the rows were held out at random."""
    if runs is None:
        return [Verdict()] * len(models)
    advice = ADVICE.format(max(2, len(runs.run) // N_RUNS_IF_SORTED))
    losses, run, verdicts = np.full(np.shape(usual), np.nan), runs.run + 1, []
    try:
        with process.listening():  # the other fits give the model's warnings
            for (fits,), test, *_ in loop.fit_many(models, runs, loss, n_jobs=n_jobs):
                losses[:, test] = loss.divergence(loss.encode(runs.data.y[test]), fits)
    except Exception as error:  # as when a stretch brings a new category
        failure = f"The rows are in some order, and the model fails on a new stretch: {error}"
        return [Verdict(failure=f"{failure.splitlines()[0]}. {advice}.")] * len(models)
    weight = runs.data.weight_or_ones * (run > 0)
    for own, scattered in zip(losses * weight, usual * weight, strict=True):
        sums, rise = np.bincount(run, np.nan_to_num(own)), own - scattered
        mean = Estimate(sums.sum() / weight.sum(), means.se_of_sums(sums, np.bincount(run, weight)))
        # Sorting alone makes one run hard: the one at the far end of a skewed feature.
        kept = np.isfinite(rise) & (run != np.bincount(run, np.nan_to_num(rise)).argmax())
        least = max((MIN_RATIO - 1) * scattered[kept].sum(), 3 * np.linalg.norm(rise[kept]))
        verdicts.append(Verdict(mean, f"{DOUBT}. {advice}" if rise[kept].sum() > least else ""))
    return verdicts


def _has_serial_correlation(ranks: Floats) -> bool:
    """Whether a column's ranks go with those some rows before, up to a tenth of the table away."""
    ranks, lags = ranks - ranks.mean(axis=0), len(ranks) // N_FOLDS
    spectra = np.fft.rfft([ranks, ranks**2], axis=1)
    products, squares = np.fft.irfft(abs(spectra) ** 2, len(ranks), axis=1)[:, 1 : lags + 1]
    # Scaled by the products' own size, so that two rare values side by side prove nothing.
    z = products / np.sqrt(squares.clip(min=1))
    return bool(z.max() > stats.norm.isf(FALSE_ALARMS / z.size))
