"""The losses. To add one, write its class and list it here."""

from collections.abc import Sequence

from bvlib._inputs.estimators import can_call, check_estimator, tag
from bvlib._losses.base import Loss
from bvlib._losses.geometric import Log, Poisson
from bvlib._losses.quadratic import Brier, Squared, ZeroOne
from bvlib._types import Estimator

__all__ = ["LOSSES", "Brier", "Log", "Loss", "Squared", "ZeroOne"]

# Of those for one type of estimator, the first is the default.
_ALL: list[type[Loss]] = [Squared, Poisson, ZeroOne, Brier, Log]
LOSSES = {loss.name: loss for loss in _ALL}


def choose_loss(
    estimators: Sequence[Estimator], name: str | None, assumed_type: str | None = None
) -> type[Loss]:
    """Return the loss that suits all the estimators, and refuse one that does not.

    `assumed_type` serves models that do not say whether they are regressors or classifiers.
    """
    if name not in (None, *LOSSES):
        raise ValueError(
            f"loss is {name!r}, which has no split into bias and variance here. Use one of "
            f"{tuple(LOSSES)}. To be judged on your own data by another metric, pass it as "
            'scoring, such as scoring="neg_mean_absolute_error" or scoring="roc_auc".'
        )
    for estimator in estimators:
        check_estimator(estimator)
    types = [tag(estimator, "estimator_type") for estimator in estimators]
    name = name or next((n for kind in (*types, assumed_type) for n in _names_for(kind)), None)
    if name is None:
        raise ValueError(
            f"loss is None, and {type(estimators[0]).__name__} does not say whether it is a "
            f"regressor or a classifier. Pass one of {tuple(LOSSES)}."
        )
    for estimator, kind in zip(estimators, types, strict=True):
        model = type(estimator).__name__
        if (suitable := _names_for(kind)) and name not in suitable:
            raise ValueError(f"The loss is {name!r}, but {model} is a {kind}. Use {suitable}.")
        if not can_call(estimator, LOSSES[name].method):
            raise ValueError(
                f"This loss or vote needs probabilities, and {model} has no predict_proba. "
                "Wrap it in CalibratedClassifierCV, or use a loss or a vote on its labels."
            )
    return LOSSES[name]


def _names_for(estimator_type: str | None) -> list[str]:
    return [name for name, loss in LOSSES.items() if loss.estimator_type == estimator_type]
