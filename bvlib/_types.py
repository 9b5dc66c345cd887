"""Type aliases shared across the package."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib import axes

type Array = NDArray[Any]
type Floats = NDArray[np.float64]
type Rows = NDArray[np.intp]
type Seed = int | np.random.Generator | np.random.RandomState | None
type Estimator = Any  # anything with fit and predict
type Features = Any  # an array, a data frame or a sparse matrix, one row per case
type Axes = axes.Axes
