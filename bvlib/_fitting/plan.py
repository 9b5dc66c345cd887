"""What to fit: numbered training sets, made a batch at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bvlib._inputs.dataset import Dataset
from bvlib._types import Features, Rows


class Stack(NamedTuple):
    """Fits with equally many training rows and the same test rows."""

    train: Rows  # (fits, rows)
    test: Rows


@dataclass(frozen=True)
class Batch:
    """Some fits, as row numbers in a shared pool of training rows and one of test rows."""

    data: Dataset
    X_test: Features
    stacks: Sequence[Stack]

    def converted(self, form: Callable[[Dataset], Features | None]) -> Batch | None:
        """This batch with both pools in another form, if both have it."""
        tests = self.data if self.X_test is self.data.X else replace(self.data, X=self.X_test)
        X, X_test = form(self.data), form(tests)
        has_form = X is not None and X_test is not None
        return Batch(replace(self.data, X=X), X_test, self.stacks) if has_form else None


@dataclass(frozen=True)
class Plan:
    """A source of training sets. Fit i must be the same whichever batch it falls in."""

    seed: int
    n_fits: int
    shape: tuple[int, int]  # about how many rows and features a fit trains on
    n_test: int  # and about how many rows it predicts

    def batch(self, fits: range) -> Batch:
        raise NotImplementedError

    def describe(self, fit: int) -> str:
        """Name a fit in an error message."""
        return f"training set {fit + 1} of {self.n_fits}"
