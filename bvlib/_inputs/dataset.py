"""Users' rows, checked once and put in one form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from scipy import sparse

from bvlib._inputs.columns import as_classes, as_labels, as_numbers, check_order
from bvlib._inputs.features import as_features, as_finite_array, count_rows, take_rows
from bvlib._types import Array, Features, Floats, Rows


@dataclass(frozen=True)
class Dataset:
    X: Features
    y: Array  # (rows,) floats, or class labels as the user wrote them
    weight: Floats | None = None
    groups: Rows | None = None  # numbered by first appearance, so renaming them changes nothing
    params: Mapping[str, Any] = field(default_factory=dict)  # for `fit`
    by_row: tuple[str, ...] = ()  # the params that hold a value for each row

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and features, where a sparse row counts only the values that it stores."""
        n_values = self.X.nnz if sparse.issparse(self.X) else prod(getattr(self.X, "shape", ()))
        return len(self.y), max(1, n_values // len(self.y))

    @property
    def weight_or_ones(self) -> Floats:
        return np.ones(len(self.y)) if self.weight is None else self.weight

    # Found once, however many batches of fits ask.

    @cached_property
    def X_float(self) -> Features | None:
        return as_finite_array(self.X)

    @cached_property
    def X_for_trees(self) -> Features | None:
        return as_finite_array(self.X, for_trees=True)

    def take(self, rows: Rows) -> Dataset:
        weight = None if self.weight is None else self.weight[rows]
        groups = None if self.groups is None else self.groups[rows]
        params = {**self.params, **{n: take_rows(self.params[n], rows) for n in self.by_row}}
        return Dataset(take_rows(self.X, rows), self.y[rows], weight, groups, params, self.by_row)


def as_dataset(X: Any, y: Any, groups: Any, weight: Any, params: Any, *, labels: bool) -> Dataset:
    X, params = as_features(X), as_params(params)
    if not (n_rows := count_rows(X)):
        raise ValueError("X has no rows. Pass data with some rows.")
    y = as_classes(y, n_rows) if labels else as_numbers("y", y, n_rows)
    for name, values in {"groups": groups, "sample_weight": weight}.items():
        check_order(name, values, getattr(X, "index", None))
    if groups is not None:
        groups = numbered(as_labels("groups", groups, n_rows))
    if weight is not None:
        weight = as_numbers("sample_weight", weight, n_rows)
        if weight.min() < 0:
            raise ValueError(f"sample_weight holds {weight.min():g}. Weights must not be negative.")
        if not weight.any():
            raise ValueError("sample_weight is zero in every row. Give some a positive weight.")
    tables = {n: as_features(v) for n, v in params.items() if _length(v) == n_rows}
    return Dataset(X, y, weight, groups, params | tables, tuple(tables))


def as_params(params: Any) -> dict[str, Any]:
    if not isinstance(params, Mapping | None):
        raise TypeError(f"params is a {type(params).__name__}. Pass a dict of arguments for fit.")
    return dict(params or {})


def numbered(labels: Array) -> Rows:
    """Number the distinct labels in the order of their first appearance."""
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return first.argsort().argsort()[codes]


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list | tuple) else (*getattr(value, "shape", ()), 0)[0]
