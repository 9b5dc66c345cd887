"""Losses that are a scaled squared distance between two vectors."""

from typing import Any

import numpy as np

from bvlib._losses.base import ClassLoss, FitError, Loss
from bvlib._types import Array, Estimator, Features, Floats


class Quadratic(Loss):
    @property
    def scale(self) -> float:
        return 1.0

    def divergence(self, target: Floats, prediction: Floats) -> Floats:
        difference = prediction - target
        if self.width == 1:
            return np.square(difference[..., 0], out=difference[..., 0])
        return np.asarray(self.scale * np.einsum("...k,...k->...", difference, difference))

    def centre(self, predictions: Floats, weights: Any = None) -> Floats:
        return np.asarray(np.average(predictions, axis=0, weights=weights))

    def unseen_share(self, n_fits: int) -> float:
        return 1 / (n_fits - 1)  # the mean of R fits still varies, by variance / R


class Squared(Quadratic):
    name, title, label = "squared", "Squared loss", "squared error"


class Brier(ClassLoss, Quadratic):
    name, title, label = "brier", "Brier loss", "Brier loss"
    is_bounded = True

    @property
    def scale(self) -> float:
        return 0.5 if self.width == 2 else 1.0  # as in scikit-learn


class ZeroOne(ClassLoss, Quadratic):
    """Half the squared distance between two one-hot labels. Its terms are Kohavi and Wolpert's."""

    name, title, label = "zero_one", "Zero-one loss", "zero-one loss"
    bias_name = "bias"
    method = "predict"
    is_bounded = has_signed_terms = True
    scale = 0.5

    def why_no_better(self, targets: Floats, predictions: Floats, weight: Floats) -> str:
        share = np.average(targets, axis=0, weights=weight).max()
        if (shifted := super().why_no_better(targets, predictions, weight)) or share < 0.75:
            return shifted
        return (
            f" One class holds {share:.0%} of the rows, so zero-one loss cannot tell "
            'a useful model from a constant. Use loss="brier" or loss="log".'
        )

    def as_predicted(self, vectors: Floats) -> Array:
        labels, unknown = self.classes[vectors.argmax(axis=-1)], np.isnan(vectors[..., 0])
        holds_nan = np.float64 if self.classes.dtype.kind in "biuf" else object
        return np.where(unknown, np.nan, labels.astype(holds_nan)) if unknown.any() else labels

    def from_mean_target(self, mean: Floats) -> Floats:
        return 1.0 * (mean.argmax(axis=-1)[..., None] == np.arange(self.width))

    def predict(self, model: Estimator, X: Features) -> Floats:
        votes = Loss.predict(self, model, X)
        if votes.sum() != len(votes):
            raise FitError("The model predicted a value that is not one of the classes.")
        return votes

    def signed_terms(self, share: Floats, truth: Floats) -> Floats:
        """Domingos's bias, weighted variance and weighted noise, shape (3, points).

        `share` is how often each class is predicted, and `truth` how often it occurs.
        """
        points = np.arange(len(truth))
        is_best = truth == truth.max(axis=1, keepdims=True)
        # Of equally good classes, the likelier call.
        best = np.where(is_best, share, -1).argmax(axis=1)
        share_best = share[points, best]
        biased = share_best < share.max(axis=1)
        # Where the usual call is wrong, straying from it helps whenever it lands on the best class.
        variance = np.where(biased, -share_best, 1 - share_best)
        # Noise spoils a best call, and rescues any other that the noisy label happens to match.
        rescued = (share * truth).sum(axis=1) - share_best * truth[points, best]
        noise = share_best * (1 - truth[points, best]) - rescued
        return np.array([biased, variance, noise])
