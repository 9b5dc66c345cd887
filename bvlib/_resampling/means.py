"""Weights in means, and their standard errors."""

import numpy as np

from bvlib._types import Array, Floats


def standard_error(values: Floats) -> float:
    """The standard error of the mean of independent values."""
    return float(values.std(ddof=1) / np.sqrt(len(values)))


def influence(sums: Floats, weights: Floats) -> Floats:
    """How far each independent unit moves a weighted mean, from its weighted sum and its weight.

    Units lie along the last axis, and the norm along it is the mean's standard error.
    """
    total, n_units = weights.sum(axis=-1)[..., None], (weights > 0).sum(axis=-1)[..., None]
    with np.errstate(invalid="ignore", divide="ignore"):  # NaN for fewer than two units
        mean = sums.sum(axis=-1)[..., None] / total
        return np.asarray((sums - weights * mean) / total * np.sqrt(n_units / (n_units - 1)))


def se_of_sums(sums: Array, weights: Array) -> float:
    return float(np.linalg.norm(influence(sums, weights)))


def vote_weight(member: Array) -> Floats:
    """A member's weight in a vote: just unequal enough to settle a tie, whatever the classes."""
    return 1 + 1e-10 * np.cos(member)
