"""What the fits show at the held-out rows: measures, their totals and their standard errors."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from bvlib._losses import Loss
from bvlib._real_data.splits import HALVES, RESEEDED, THREE_QUARTERS, WHOLE, Splits
from bvlib._resampling.means import influence, vote_weight
from bvlib._types import Floats, Rows

# The smaller fits in two sets, each of which uses every quarter three times.
FIVES = [1, 2, 5, 9, 10], [3, 4, 6, 7, 8]


class Measures[T: (float, Floats)](NamedTuple):
    """Errors and disagreements. All but the first two need the smaller fits.

    A rise is over the whole fit's error at the same rows. The disagreement of two fits is twice
    what averaging them gains: under squared loss, half their squared difference.
    """

    error: T
    baseline_error: T  # of the best constant
    half_rise: T
    three_quarter_rise: T
    bagged_rise: T
    half_variance: T  # the disagreement of disjoint halves
    half_overlap: T  # that of halves that share a quarter
    three_quarter_overlap: T
    seed_variance: T  # that of two whole fits, on the same rows

    @property
    def spread(self) -> Any:
        """All the disagreements among the smaller fits, each about as its number of pairs."""
        return (self.half_variance + 4 * self.half_overlap + 5 * self.three_quarter_overlap) / 10

    @property
    def half_error(self) -> Any:
        return abs(self.error + self.half_rise)


NUMBERS_PER_ROW = 2 * len(Measures._fields)


def measure(fits: Floats, targets: Floats, constant: Floats, loss: Loss) -> tuple[Floats, Floats]:
    """The measures at each point, and the disagreement of each pair of disjoint halves.

    `fits` is (fits, points, width). If it holds the whole fit alone, there are only two measures.
    """

    def disagreement(fits: Floats) -> Floats:
        """The mean over all pairs, which is the sample variance."""
        return loss.divergence(loss.centre(fits), fits).sum(axis=0) / (len(fits) - 1)

    errors, baseline = loss.divergence(targets, fits), loss.divergence(targets, constant)
    if len(fits) == 1:
        return np.array([errors[WHOLE], baseline]), np.empty((0, len(targets)))
    halves = fits[HALVES]
    pairs = disagreement(np.array([halves[:3], halves[:2:-1]]))
    disjoint = pairs.mean(axis=0)
    overlap = (15 * disagreement(halves) - 3 * disjoint) / 12  # 3 of the 15 pairs are disjoint
    bagged = if_bagged(partial(loss.divergence, targets), fits, loss)
    rises = [errors[HALVES].mean(0), errors[THREE_QUARTERS].mean(0), bagged] - errors[WHOLE]
    others = disagreement(fits[THREE_QUARTERS]), disagreement(fits[[WHOLE, RESEEDED]])
    return np.array([errors[WHOLE], baseline, *rises, disjoint, overlap, *others]), pairs


def if_bagged(judge: Callable[[Floats], Any], fits: Floats, *losses: Loss) -> Any:
    """What `judge` would make of a large ensemble. Predictions lie side by side, by loss.

    The ten smaller fits hold 60% of the rows on average, about as a bootstrap sample does, so they
    are an ensemble. Its error is a limit + w / B, so going from ten members to any number gains as
    much as going from five to ten did.
    """

    def vote(members: list[int]) -> Floats:
        mean = np.average(fits[members], axis=0, weights=vote_weight(np.array(members)))
        means = zip(losses, np.split(mean, len(losses), axis=-1), strict=True)
        return np.hstack([loss.from_mean_target(each) for loss, each in means])

    return 2 * judge(vote(FIVES[0] + FIVES[1])) - sum(judge(vote(five)) for five in FIVES) / 2


class Totals:
    def __init__(self, splits: Splits, loss: Loss) -> None:
        self.splits, self.loss, self.no_split, data = splits, loss, "", splits.data
        # A row adds its weight to a measure each time that it is measured.
        self.sums, self.weights = np.zeros((2, len(Measures._fields), len(data.y)))
        self.prediction = np.full((len(data.y), loss.width), np.nan)
        self.by_repeat: list[Floats] = []  # the mean of each measure, then of each pair of halves

    def add(self, test: Rows, fits: Floats, constant: Floats) -> None:
        data = self.splits.data
        targets, weight = self.loss.encode(data.y[test]), data.weight_or_ones[test]
        measures, pairs = measure(fits, targets, constant, self.loss)
        self.sums[: len(measures), test] += measures * weight
        self.weights[: len(measures), test] += weight
        self.prediction[test] = fits[0]
        if len(pairs):
            self.by_repeat.append(np.r_[measures, pairs] @ weight / weight.sum())
        self.no_split = self.no_split or self.loss.why_no_split(fits, targets)

    @cached_property
    def mean(self) -> Measures[float]:
        means = self.sums.sum(axis=1) / self.weights.sum(axis=1)
        # Below this, a perfect fit would be all variance, by its last bits.
        targets = self.loss.encode(self.splits.data.y[self.splits.units.rows[:1000]])
        return Measures(*np.where(abs(means) > self.loss.rounding(targets), means, 0).tolist())

    @cached_property
    def by_row(self) -> Measures[Floats]:
        """NaN at a row where it was never measured."""
        return Measures(*self.sums / np.where(self.weights > 0, self.weights, np.nan))

    def se(self, figures: Callable[[Measures[float]], dict[str, float]]) -> dict[str, float]:
        """The delta-method standard error of each of some functions of the means."""
        mean, totals = np.array(self.mean), self.splits.units.totals
        # Central differences, because a linear model sits just where two curves meet.
        steps = np.diag(1e-5 * mean)
        up, down = (
            [[*figures(Measures(*mean + h)).values()] for h in hs] for hs in (steps, -steps)
        )
        gradient = np.subtract(up, down).T / np.where(mean == 0, np.inf, 2e-5 * mean)
        by_unit = gradient @ influence(totals(self.sums), totals(self.weights))
        # The luck of the quarters matters to the disagreements alone.
        repeats = np.transpose(self.by_repeat)[: len(mean)]
        of_disagreements = gradient * Measures(0, 0, 0, 0, 0, 1, 1, 1, 1)
        by_repeat = of_disagreements @ influence(repeats, np.ones_like(repeats))
        # Repeats hold out different rows, so each of the two counts much of the other's luck.
        larger = np.maximum(np.linalg.norm(by_unit, axis=1), np.linalg.norm(by_repeat, axis=1))
        return dict(zip(figures(self.mean), larger.tolist(), strict=True))
