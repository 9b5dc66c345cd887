"""Worlds whose truth is known, so that bias can be measured."""

import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import stats

from bvlib._inputs import features, options
from bvlib._losses import Loss, Squared
from bvlib._resampling.streams import Purpose, root_seed, streams
from bvlib._types import Array, Features, Floats, Seed

MAX_TRAINING_NUMBERS = 50_000_000
DRAWN = "The result of draw_x"
DRAWING = threading.RLock()  # threads that draw at once spend longer trading the GIL than drawing


class KnownTruth(ABC):
    """What a simulation needs from every kind of problem."""

    draw_x: Callable[[np.random.Generator, int], Any]
    _estimator_type = "regressor"
    _draw_noise: Any = staticmethod(np.random.Generator.random)  # the raw randomness of a target

    def __post_init__(self) -> None:
        for name, function in vars(self).items():
            if name != "noise_sd" and not callable(function):
                raise TypeError(f"{name} is {function!r}. Pass a function.")

    @abstractmethod
    def _targets(self, X: Features, noise: Floats) -> Array:
        """Targets at X, one set for each row of `noise`."""

    @abstractmethod
    def _moments(self, X: Features, loss: Loss) -> tuple[Floats, Floats]:
        """The mean target, shape (points, width), and the loss around it, shape (points,)."""

    def _loss(self, loss_type: type[Loss], X: Features) -> Loss:
        return loss_type()

    def _fresh_targets(self, rng: np.random.Generator, X: Features, n_sets: int) -> Array:
        return self._targets(X, self._draw_noise(rng, (n_sets, len(X))))

    def _n_features(self) -> int:
        return int(features.as_inputs(DRAWN, self.draw_x(np.random.default_rng(0), 2)).shape[1])

    def sample(self, n_rows: int, *, random_state: Seed = None) -> tuple[Features, Array]:
        """Draw one data set, and return it as `X, y`."""
        options.check_count("n_rows", n_rows, 1)
        options.check_size(MAX_TRAINING_NUMBERS, n_rows=n_rows, features=self._n_features())
        return self._draw_sets(root_seed(random_state), range(1), n_rows)

    def with_fixed_inputs(self, X: Any) -> Self:
        """Return this problem with the training inputs held at `X`. Only the targets are redrawn.

        Simulate it with `n_train=len(X)`.
        """
        design = features.as_inputs("X", X).copy()
        return replace(self, draw_x=lambda rng, n: design)  # type: ignore[type-var]

    def _draw_sets(self, seed: int, repeats: range, n_rows: int) -> tuple[Features, Array]:
        """Draw the numbered training sets, stacked one under another."""
        inputs, noise = [], []
        with DRAWING:
            for rng in streams(seed, Purpose.TRAINING_SET, repeats):
                X = self.draw_x(rng, n_rows)
                inputs.append(X.copy() if type(X) is np.ndarray else features.as_inputs(DRAWN, X))
                noise.append(self._draw_noise(rng, n_rows))
        if wrong := {*map(len, inputs)} - {n_rows}:
            raise ValueError(
                f"draw_x returned {min(wrong)} rows when asked for {n_rows}. Return shape "
                f"(n, features); for a fixed design, pass n_train={min(wrong)}."
            )
        if isinstance(inputs[0], np.ndarray):
            X = features.as_inputs(DRAWN, np.concatenate(inputs))
        else:
            X = sys.modules["pandas"].concat(inputs, ignore_index=True)  # as X is one of its frames
        return X, self._targets(X, np.concatenate(noise))


@dataclass(frozen=True)
class Problem(KnownTruth):
    """A regression problem: y = truth(X) + normal noise.

    Parameters
    ----------
    truth
        Takes X of shape (n, features) and returns the noise-free target of each row, shape (n,).
        A row's value must depend on that row alone.
    draw_x
        Takes a NumPy generator and n, and returns the inputs of one training set, shape
        (n, features). Returning the same array each time gives a fixed design.
    noise_sd
        The standard deviation of the noise: a number, or a function of X like `truth`.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> parabola = bvlib.Problem(
    ...     truth=lambda X: X[:, 0] ** 2,
    ...     draw_x=lambda rng, n: rng.uniform(-1, 1, (n, 1)),
    ...     noise_sd=0.1,
    ... )
    >>> X, y = parabola.sample(40, random_state=0)
    >>> X.shape, y.shape
    ((40, 1), (40,))

    ```
    """

    truth: Callable[[Any], Any]
    draw_x: Callable[[np.random.Generator, int], Any]
    noise_sd: float | Callable[[Any], Any]
    _draw_noise = staticmethod(np.random.Generator.standard_normal)

    def __post_init__(self) -> None:
        super().__post_init__()
        sd = self.noise_sd
        if not (callable(sd) or (isinstance(sd, int | float | np.number) and 0 <= sd < np.inf)):
            raise ValueError(f"noise_sd is {sd!r}. Pass a number from 0 up, or a function of X.")

    def _targets(self, X: Features, noise: Floats) -> Floats:
        return _per_row("truth", self.truth(X), len(X)) + self._sd(X) * noise

    def _moments(self, X: Features, loss: Loss) -> tuple[Floats, Floats]:
        if not isinstance(loss, Squared):
            raise ValueError(f"A Problem's normal noise has no {loss.label}. Use a CountProblem.")
        return loss.encode(_per_row("truth", self.truth(X), len(X))), self._sd(X) ** 2

    def _sd(self, X: Features) -> Floats:
        sd = self.noise_sd(X) if callable(self.noise_sd) else self.noise_sd
        per_row = _per_row("noise_sd", np.full(len(X), sd) if np.ndim(sd) == 0 else sd, len(X))
        if per_row.min() < 0:
            raise ValueError(f"noise_sd returned {per_row.min():g}. It must not be negative.")
        return per_row


@dataclass(frozen=True)
class CountProblem(KnownTruth):
    """A problem whose targets are Poisson counts. Measure it with `loss="poisson"`.

    Parameters
    ----------
    truth
        Takes X of shape (n, features) and returns the mean count of each row, shape (n,).
    draw_x
        As in `Problem`.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> calls = bvlib.CountProblem(
    ...     truth=lambda X: 1 + 4 * X[:, 0],
    ...     draw_x=lambda rng, n: rng.uniform(0, 1, (n, 1)),
    ... )
    >>> calls.sample(6, random_state=0)[1]
    array([3., 1., 0., 0., 7., 2.])

    ```
    """

    truth: Callable[[Any], Any]
    draw_x: Callable[[np.random.Generator, int], Any]

    def _targets(self, X: Features, noise: Floats) -> Floats:
        return np.asarray(stats.poisson.ppf(noise, self._mean(X)))

    def _fresh_targets(self, rng: np.random.Generator, X: Features, n_sets: int) -> Array:
        return rng.poisson(self._mean(X), (n_sets, len(X)))  # far quicker than the quantiles

    def _moments(self, X: Features, loss: Loss) -> tuple[Floats, Floats]:
        mean = self._mean(X)
        low, high = stats.poisson.interval(1 - 1e-14, mean)
        counts = (low + step for step in range(int((high - low).max()) + 1))
        truth, chance = loss.encode(mean), partial(stats.poisson.pmf, mu=mean)
        noise = sum(chance(k) * loss.divergence(k[:, None], truth) for k in counts)
        return truth, np.asarray(noise)

    def _mean(self, X: Features) -> Floats:
        if (mean := _per_row("truth", self.truth(X), len(X))).min() < 0:
            raise ValueError(f"truth returned {mean.min():g}. A mean count must not be negative.")
        return mean


@dataclass(frozen=True)
class ClassificationProblem(KnownTruth):
    """A classification problem with known class probabilities, and so a known Bayes error.

    The classes are 0, 1, 2 and so on.

    Parameters
    ----------
    probabilities
        Takes X of shape (n, features) and returns each row's class probabilities, shape
        (n, classes). For two classes it may return just the probability of class 1, shape (n,).
    draw_x
        As in `Problem`.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> ramp = bvlib.ClassificationProblem(
    ...     probabilities=lambda X: X[:, 0],
    ...     draw_x=lambda rng, n: rng.uniform(0, 1, (n, 1)),
    ... )
    >>> X, y = ramp.sample(40, random_state=0)
    >>> sorted(set(y.tolist()))
    [0, 1]

    ```
    """

    probabilities: Callable[[Any], Any]
    draw_x: Callable[[np.random.Generator, int], Any]
    _estimator_type = "classifier"

    def _targets(self, X: Features, noise: Floats) -> Array:
        thresholds = self._table(X).cumsum(axis=1)[:, :-1]
        return np.asarray((noise[..., None] >= thresholds).sum(axis=-1))

    def _moments(self, X: Features, loss: Loss) -> tuple[Floats, Floats]:
        table = self._table(X)
        # The expected loss of predicting the probabilities themselves.
        labels = zip(table.T, np.eye(loss.width), strict=True)
        return table, np.asarray(sum(p * loss.divergence(label, table) for p, label in labels))

    def _loss(self, loss_type: type[Loss], X: Features) -> Loss:
        return loss_type.for_targets(np.arange(self._table(X).shape[1]))

    def _table(self, X: Features) -> Floats:
        table = np.asarray(self.probabilities(X), dtype=np.float64)
        if table.shape in ((len(X),), (len(X), 1)):
            table = np.column_stack([1 - table, table])
        if table.ndim != 2 or len(table) != len(X):
            raise ValueError(f"probabilities has shape {table.shape}, not ({len(X)}, classes).")
        valid = (table >= 0).all(axis=1) & (np.abs(table.sum(axis=1) - 1) < 1e-6)
        if not valid.all():
            row = table[~valid][0]
            raise ValueError(f"probabilities has {row}. A row must lie in [0, 1] and sum to 1.")
        return table


def _per_row(name: str, values: Any, n_rows: int) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    if array.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"{name} returned shape {array.shape} for {n_rows} rows. "
            f"Return one number per row, shape ({n_rows},); X[:, 0] is the first feature."
        )
    if not np.isfinite(array).all():
        raise ValueError(f"{name} returned NaN or infinity. It must be finite wherever X can fall.")
    return array.reshape(n_rows)
