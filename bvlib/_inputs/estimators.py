"""Checks on estimators, and what they can do."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from joblib import hash as digest
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from bvlib._inputs.features import is_frame
from bvlib._inputs.parts import BOOSTERS, arguments_of, final_model, parts_of
from bvlib._types import Estimator, Features

OFFSETS = ("base_margin", "init_score", "baseline", "exposure")


def check_estimator(estimator: Estimator) -> None:
    if isinstance(estimator, type):
        name = estimator.__name__
        raise TypeError(f"estimator is the class {name}. Pass an instance: {name}().")
    if not (hasattr(estimator, "fit") and can_call(estimator, "predict")):
        raise TypeError(f"estimator is {estimator!r}. Pass a model with fit and predict methods.")
    for part, settings in parts_of(unfitted(estimator)):
        if hasattr(part, "fit") and (type(part) is FrozenEstimator or _has_learnt(part, settings)):
            raise ValueError(
                f"estimator holds a {type(part).__name__} that is already fitted and is never "
                "refitted afresh, so it may have seen the held-out rows. Pass it unfitted, or, if "
                "it was fitted on other data, apply it to X beforehand."
            )


def unfitted(estimator: Estimator) -> Estimator:
    """A clone. scikit-learn's own refuses a part that copies its settings, as CatBoost does."""
    stand_ins = {}
    for part, settings in parts_of(estimator):
        again = part.get_params(deep=False) if hasattr(part, "get_params") else settings
        if any(again[name] is not value for name, value in settings.items()):
            stand_ins[id(part)] = SimpleNamespace(
                __sklearn_clone__=partial(part.__class__, **again)
            )
    return clone(deepcopy(estimator, stand_ins) if stand_ins else estimator, safe=False)


def advice_on_text(estimator: Estimator, X: Features) -> str:
    """The next step, for a bare model that has failed on a frame with text in it."""
    columns = X.items() if is_frame(X) and hasattr(X, "items") else ()
    text = [name for name, column in columns if column.dtype.kind == "O"]
    encoder = f'make_column_transformer((OneHotEncoder(), {text}), remainder="passthrough")'
    advice = f" If it cannot take text, use make_pipeline({encoder}, model)."
    return advice if text and not isinstance(estimator, Pipeline) else ""


def check_arguments(estimators: Sequence[Estimator], X: Features, params: Iterable[str]) -> None:
    """Refuse what would reach a fit, and not the predictions or the error that go with it."""
    # Inside a wrapper, a precomputed matrix shows only by its setting, and by a square X.
    is_square = len(shape := getattr(X, "shape", ())) == 2 and len(set(shape)) == 1
    texts = [part for part, _ in parts_of(estimators) if isinstance(part, str)] if is_square else []
    if "precomputed" in texts or any(tag(each, "pairwise") for each in estimators):
        raise ValueError(
            "estimator takes a precomputed matrix, whose rows cannot be resampled alone. Pass the "
            "features, and let it compute the kernel or distances."
        )
    for name in params:
        if (last := name.rpartition("__")[2]) == "sample_weight":
            raise ValueError(f"params holds {name}. Pass it as sample_weight, to weigh errors too.")
        predicts = (type(final_model(each)).predict for each in estimators if last == "offset")
        if last in OFFSETS or any(last in arguments_of(predict) for predict in predicts):
            raise ValueError(
                f"params holds {name}, an offset that fit would get and predict would not. For "
                "counts, pass y / exposure as y and the exposure as sample_weight."
            )


def _has_learnt(part: Estimator, settings: dict[str, Any]) -> bool:
    """Whether a part of a clone holds more than a new one of its kind would."""
    state = vars(part)
    if hasattr(part, "get_params"):
        learnt = {name for name in state if name.endswith("_") and not name.startswith("_")}
        return bool(learnt and learnt - vars(type(part)(**settings)).keys())
    arguments = {name: state[name] for name in arguments_of(part.__class__) if name in state}
    try:
        new, again = (vars(type(part)(**arguments)) for _ in range(2))
    except TypeError:  # it does not keep its arguments
        return any(name.endswith("_") for name in state)
    return any(
        digest(value) != digest(new.get(name)) == digest(again.get(name))
        for name, value in state.items()
        if name not in new or new[name] is None or not np.isscalar(value)
    )


def can_call(estimator: Estimator, method: str) -> bool:
    """Whether the method will be there after fitting, as a stack's may be only then."""
    if isinstance(estimator, Pipeline):
        return can_call(estimator.steps[-1][1], method)
    settled_by_fit = method == "predict" or getattr(estimator, "final_estimator", 0) is None
    return (settled_by_fit and hasattr(type(estimator), method)) or hasattr(estimator, method)


def predicts_the_likeliest(classifier: Estimator) -> bool:
    """Whether it is sure to have no decision threshold of its own."""
    kinds = {type(part) for part, _ in parts_of(classifier) if hasattr(part, "predict_proba")}
    homes = {getattr(kind, "predict", kind).__module__.partition(".")[0] for kind in kinds}
    return homes <= {"sklearn", *BOOSTERS} and not any("Threshold" in k.__name__ for k in kinds)


def tag(estimator: Estimator, name: str) -> Any:
    """Read one of scikit-learn's tags, or None from a model that declares none."""
    tags = get_tags(estimator) if hasattr(estimator, "__sklearn_tags__") else None
    return tags and getattr(tags if name == "estimator_type" else tags.input_tags, name)
