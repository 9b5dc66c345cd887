"""The copies of an estimator that a sweep needs."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from bvlib._inputs.estimators import check_estimator, unfitted
from bvlib._inputs.parts import SEED_NAMES, arguments_of
from bvlib._types import Estimator, Floats


def sweep_values(param_range: Iterable[Any]) -> tuple[Any, ...]:
    if isinstance(param_range, str) or not isinstance(param_range, Iterable):
        raise TypeError(f"param_range is {param_range!r}. Pass a list of values.")
    values = tuple(param_range.tolist() if hasattr(param_range, "tolist") else param_range)
    if not values:
        raise ValueError("param_range is empty. Pass at least one value.")
    return values


def variants(estimator: Estimator, param_name: str, values: Sequence[Any]) -> list[Estimator]:
    """Return a copy of the estimator set to each value."""
    check_estimator(estimator)
    if param_name.endswith(SEED_NAMES):
        raise ValueError(f"param_name is {param_name!r}, which bvlib sets anew for every fit.")
    if _takes(estimator, param_name) is False:
        known = estimator.get_params()
        near = [name for name in known if name.endswith(f"__{param_name}")] or list(known)
        raise ValueError(f"param_name is {param_name!r}, which the model lacks. Use one of {near}.")
    return [unfitted(estimator).set_params(**{param_name: value}) for value in values]


def check_had_effect(estimator: Estimator, param_name: str, errors: Floats) -> None:
    """A booster takes any name in silence, so only its effect shows that one is spelt right."""
    if np.ptp(errors) == 0 and _takes(estimator, param_name) is None:
        raise ValueError(
            f"param_name is {param_name!r}, which the estimator does not list and which changed "
            "nothing. Check its spelling. If it is right, set it on the estimator first."
        )
    if np.ptp(errors) == 0 and len(errors) > 1:
        cause = "Another setting, such as an alias of it, may override it"
        warnings.warn(f"{param_name} changed nothing over these values. {cause}.", stacklevel=3)


def _takes(estimator: Estimator, param_name: str) -> bool | None:
    """Whether the estimator has this parameter, or None if it accepts any."""
    known = estimator.get_params()
    path, _, name = param_name.rpartition("__")
    owner = (known.get(path) if path else estimator).__class__
    if param_name in known or name in arguments_of(owner):
        return True
    return None if "**" in arguments_of(owner) else False
