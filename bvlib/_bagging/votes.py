"""The error rate of a vote among any number of members, from the out-of-bag votes.

Each row has a chance p that a member calls it rightly, and its votes are draws from that. Once
the distribution of p over rows is fitted, the error of B votes is a binomial sum.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtr, betainc, gammaln, xlogy

from bvlib._bagging.out_of_bag import OutOfBag
from bvlib._inputs.dataset import Dataset
from bvlib._losses import Brier
from bvlib._types import Floats, Rows

CHANCES = (1 - np.cos(np.linspace(0, np.pi, 40))) / 2  # a grid of p, finest near 0 and 1
N_STEPS = 20
MANY = 1001  # votes, beyond which more change nothing that the grid can show


class OutOfBagVotes(OutOfBag):
    """Also counts right calls by row, and how often two wrong ones agree. Classes run from 0."""

    def __init__(self, data: Dataset, loss: Brier) -> None:
        super().__init__(data, loss)
        self.right, self.last_wrong = np.zeros(len(data.y)), np.full(len(data.y), -1)
        self.pairs = self.agreeing = np.intp(0)

    def add(self, rows: Rows, predictions: Floats, weight: Any = 1.0) -> float:
        # A member that left a row out has seen less of its class. Weighing each vote by the inverse
        # of the chance that the row was left out undoes that.
        weight = weight / np.bincount(self.y[rows])[self.y[rows]]
        super().add(rows, predictions, weight)
        calls = predictions.argmax(axis=1)
        is_wrong = calls != self.y[rows]
        self.right[rows] += weight * ~is_wrong
        wrong, calls = rows[is_wrong], calls[is_wrong]
        self.pairs += np.sum(self.last_wrong[wrong] >= 0)
        self.agreeing += np.sum(self.last_wrong[wrong] == calls)
        self.last_wrong[wrong] = calls
        return self.mean(1.0 * is_wrong, rows)

    def error_rate(self) -> ErrorRate | None:
        """Call this after `close`. None if no row has a vote."""
        if not len(voted := np.flatnonzero(self.votes * self.weight)):
            return None
        votes = self.effective_votes(voted).round().astype(np.intp)
        right = (votes * self.right[voted] / self.weight_sum[voted]).round().astype(np.intp)
        weight, y = self.weight[voted] / self.weight[voted].sum(), self.y[voted]
        # Class by class, since the rows of a rare one are far more often missed.
        density = sum(_fit_chances(weight[y == k], votes[y == k], right[y == k]) for k in set(y))
        # A row's wrong votes fall on its rival classes by Zipf's law, with the exponent that
        # makes two wrong votes agree as often as they were seen to.
        shares = np.arange(1, np.clip(self.loss.width, 2, 30)) ** -np.linspace(0, 8, 161)[:, None]
        shares /= shares.sum(axis=1, keepdims=True)
        misfit = np.square(shares).sum(axis=1) - (self.agreeing + 1) / (self.pairs + 1)
        fitted = ErrorRate(np.array(density), shares[np.abs(misfit).argmin()])
        # Scaled to give the error that was seen, from as many votes as each row had.
        seen = self.mean(1.0 * (self.mean_vote.argmax(axis=1) != self.y)[voted], voted)
        sizes = np.bincount(votes, weight)
        expected = sum(sizes[k] * fitted.at(k) for k in np.flatnonzero(sizes).tolist())
        # A rise with more votes is mostly the luck of these rows, so none is forecast.
        return fitted._replace(scale=seen / (expected or 1), most=(int(votes.max()), seen))


class ErrorRate(NamedTuple):
    density: Floats  # over CHANCES
    rivals: Floats  # each one's share of the wrong votes
    scale: float = 1.0
    most: tuple[float, float] = (0, 1)  # from so many votes on, the error is at most so much

    def at(self, n_votes: float) -> float:
        n = int(min(n_votes, MANY))
        right = np.arange(n + 1)
        # The chance that a rival has fewer votes than the right class, with a tie counted as half.
        counts = np.clip([right - 1, right], 0, n - right)
        fewer = bdtr(counts, n - right, self.rivals[:, None, None]).mean(axis=1)
        loses = 1 - (right > 0) * fewer.prod(axis=0)
        most = self.most[1] if n >= self.most[0] else 1
        return float(min(most, self.scale * loses @ _binomial(n, right[:, None]) @ self.density))


def _fit_chances(weight: Floats, votes: Rows, right: Rows) -> Any:
    """The weight of the rows at each chance, from each row's count of votes and of right ones.

    Few votes fix only the first moments, so EM starts from the beta distribution that has them.
    """
    kinds, kind = np.unique(votes * (base := votes.max() + 1) + right, return_inverse=True)
    share = np.bincount(kind, weight / weight.sum())
    votes, right = np.divmod(kinds[:, None], base)
    mean = np.clip(share @ right / (share @ votes), 1e-3, 1 - 1e-3).item()
    pairs = (share @ (votes * (votes - 1))).item()
    both = (share @ (right * (right - 1))).item() / pairs if pairs else mean
    total = 1 / np.clip((both - mean**2) / (mean - mean**2), 0.01, 0.99) - 1
    edges = np.r_[0, (CHANCES[1:] + CHANCES[:-1]) / 2, 1]
    density = np.diff(betainc(total * mean, total * (1 - mean), edges)).clip(min=1e-12)
    likelihood = _binomial(votes, right)  # (kinds of row, chances)
    for _ in range(N_STEPS):
        density *= (share / (likelihood @ density + 1e-300)) @ likelihood
    return density * weight.sum()


def _binomial(n: Any, k: Rows) -> Floats:
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return np.exp(ways + xlogy(k, CHANCES) + xlogy(n - k, 1 - CHANCES))
