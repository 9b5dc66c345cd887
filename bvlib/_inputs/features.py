"""The one place where X changes form."""

from collections.abc import Iterable
from contextlib import suppress
from numbers import Number
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from bvlib._types import Array, Estimator, Features, Rows


def is_frame(X: Features) -> bool:
    return hasattr(X, "columns")


def feature_names(X: Features) -> Array | None:
    named = is_frame(X) and all(isinstance(name, str) for name in X.columns)
    return np.asarray(X.columns, dtype=object) if named else None


def count_rows(X: Features) -> int:
    return len(X) if isinstance(X, list) else int(X.shape[0])


def take_rows(X: Features, rows: Rows) -> Features:
    """Copy rows by position, so that an estimator may write on what it is given."""
    if isinstance(X, np.ndarray):
        return X.T.take(rows, axis=-1).T if X.flags.f_contiguous else X.take(rows, axis=0)
    if isinstance(X, list):
        return [X[row] for row in rows.tolist()]
    return X.take(rows) if hasattr(X, "take") else X[rows]


def as_features(X: Any) -> Features:
    """Make X indexable by row. Frames stay whole, and so do lists, unless they are of numbers."""
    if is_frame(X) or hasattr(X, "iloc"):
        return X
    if sparse.issparse(X):
        return X.tocsr()
    if isinstance(X, list | tuple):
        if all(isinstance(item, Number) for item in np.array(X[:1], dtype=object).flat):
            with suppress(ValueError):  # rows of unequal length
                if (array := np.asarray(X)).dtype.kind not in "US":
                    return array
        return list(X)
    if (array := np.asarray(X)).ndim == 0:
        raise TypeError(f"X is a {type(X).__name__}. Pass an array, a frame or a list of rows.")
    return array


def as_table(X: Features) -> Any:
    """X as floats that are equal, and ordered, as its values are. A sparse X stays sparse."""
    if sparse.issparse(X):
        return sparse.csr_array(X, dtype=np.float64, copy=True)
    if is_frame(X):
        columns: Iterable[Any] = (c for _, c in X.items()) if hasattr(X, "items") else X
    else:
        columns = [X] if isinstance(X, list) else np.asarray(X).reshape(len(X), -1).T
    table = []
    for column in columns:
        values = column if isinstance(column, list) else np.asarray(column)
        if isinstance(values, list) or values.ndim > 1 or values.dtype.kind not in "biufmM":
            texts = [repr(item.tolist() if hasattr(item, "tolist") else item) for item in values]
            rank = {text: number for number, text in enumerate(sorted(set(texts)))}
            values = np.array([rank[text] for text in texts])
        table.append(values.astype(np.float64))
    return np.array(table).T


def as_inputs(name: str, X: Any) -> Features:
    """Return X as a (rows, features) array of floats, or whole if it is a pandas frame."""
    if hasattr(X, "iloc") and X.ndim == 2:
        return X
    array = np.array(X.toarray() if sparse.issparse(X) else X, dtype=np.float64)
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"{name} has shape {array.shape}. It must be (rows, features).")
    return array[:, None] if array.ndim == 1 else array


def as_test_points(X_test: Any, X_train: Features) -> Features:
    """Return a copy of the test points in the same form as the training inputs."""
    points = as_inputs("X_test", X_test)
    if points.shape[1] != X_train.shape[1] or len(points) == 0:
        raise ValueError(
            f"X_test has shape {points.shape}, but the training inputs have {X_train.shape[1]} "
            f"features. Pass shape (points, {X_train.shape[1]})."
        )
    numbers = points.select_dtypes("number") if is_frame(points) else points
    if not np.isfinite(np.asarray(numbers, dtype=np.float64)).all():
        raise ValueError("X_test holds NaN or infinity. Drop or fill those points.")
    if not is_frame(X_train):
        return np.array(points, dtype=np.float64)
    names = X_train.columns
    return points[names].copy() if is_frame(points) else type(X_train)(points, columns=names)


def as_finite_array(X: Features, *, for_trees: bool = False) -> Features | None:
    """X as a fast path takes it, or None if it is not all finite numbers.

    A frame's columns stay whole, which makes sums quicker. But a tree reads a row at a time.
    """
    dtypes, formats = ([np.float32], "csr") if for_trees else ([np.float64, np.float32], False)
    order = "F" if is_frame(X) and not for_trees else "C"
    with suppress(TypeError, ValueError), np.errstate(over="ignore"):
        return check_array(X, formats, accept_large_sparse=False, dtype=dtypes, order=order)
    return None


def as_estimator_input(model: Estimator, X: Any, *, reset: bool) -> Features:
    """X for an estimator of our own, which notes or checks the features as scikit-learn's do."""
    X = as_features(X)
    # Frames, text and sparse matrices are the members' to judge.
    if isinstance(X, np.ndarray) and X.dtype.kind not in "OUS":
        X = check_array(X, dtype=None, ensure_all_finite=False, allow_nd=True)
    # The rows of a list need not be equally long.
    return X if isinstance(X, list) else validate_data(model, X, reset=reset, skip_check_array=True)
