"""Bagging estimators whose out-of-bag error describes the ensemble that was fitted."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from bvlib._bagging import base, votes
from bvlib._bagging.out_of_bag import OutOfBag
from bvlib._inputs import dataset, estimators, options
from bvlib._losses import Brier, Squared, ZeroOne, choose_loss
from bvlib._types import Array, Floats


class BaggedRegressor(RegressorMixin, base.Bagged):
    """The mean of many copies of a regressor, each fitted on its own resample.

    Parameters
    ----------
    estimator
        The member. By default, a fully grown `DecisionTreeRegressor`. One that cross-validates or
        stops early gets each drawn row once.
    n_estimators
        How many members to fit.
    sample_fraction
        The size of each resample, as a share of the rows (or of the groups).
    replace
        Draw with replacement. With `False` and a `sample_fraction` below 1, this is subsampling.
    random_state
        Seeds the resamples and every member.
    n_jobs
        Workers, as in joblib. The result does not depend on it.

    Attributes
    ----------
    estimators_
        The fitted members.
    oob_prediction_
        For each training row, the mean prediction of the members that never saw it. NaN where
        every member saw it.
    oob_votes_
        For each training row, how many members never saw it.
    oob_member_errors_
        Each member's mean squared error on the rows that it never saw.
    oob_error_
        An estimate of this ensemble's mean squared error on new data. It is corrected for the
        fact that only some of the members judge each row. NaN if too few rows were left out.
    grouping_
        A note on copied rows or alike neighbours, if there are any and `groups` was not given. A
        member does not judge the copy of a row that it saw. Alike neighbours bring a warning.

    See Also
    --------
    [`BaggedClassifier`][bvlib.BaggedClassifier] for classes.
    [`decompose_data`][bvlib.decompose_data] forecasts the gain before you fit one.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, scaled=False)
    >>> model = bvlib.BaggedRegressor(n_estimators=10, random_state=0).fit(X, y)
    >>> now, then = model.oob_error_, model.forecast_error(500)
    >>> print(f"{now:.0f} now, {then:.0f} with 500 members")
    3730 now, 3421 with 500 members

    ```
    """

    _default_member = DecisionTreeRegressor

    def _fit(self, data: dataset.Dataset) -> None:
        choose_loss([self._member()], Squared.name)
        self._fit_members(data, [Squared()], [out_of_bag := OutOfBag(data, Squared())], False)
        self.oob_prediction_ = out_of_bag.mean_vote[:, 0]
        error = self._limit + self._spread / self.n_estimators
        self.oob_error_ = error if self.n_estimators > 1 else float(self.oob_member_errors_[0])

    def predict(self, X: Any) -> Floats:
        """Return the mean of the members' predictions, shape (rows,)."""
        return self._mean_vote(X)[:, 0]


@dataclass(eq=False, repr=False, kw_only=True)
class BaggedClassifier(ClassifierMixin, base.Bagged):
    """A vote among many copies of a classifier, each fitted on its own resample.

    Options not listed below are as in `BaggedRegressor`.

    Parameters
    ----------
    estimator
        The member. By default, a fully grown `DecisionTreeClassifier`.
    voting
        `"hard"` takes the majority of the members' labels, and `"soft"` averages their
        probabilities. `"auto"` is soft where the members have probabilities. But if a member may
        have a decision threshold of its own, as one from outside scikit-learn and the boosters may,
        `predict` is still the majority of the members' labels. A tie favours no class.
    stratify
        Draw within each class, so that every resample keeps the class shares.

    Attributes
    ----------
    classes_
        The sorted labels, which order the columns of probabilities.
    estimators_
        The fitted members.
    oob_prediction_
        For each training row, the label voted by the members that never saw it. NaN where every
        member saw it.
    oob_proba_
        For each training row, the probabilities voted by those members. One that left out fewer
        rows of the row's class counts for more, which undoes the bias on small balanced tables.
    oob_votes_
        For each training row, how many members never saw it.
    grouping_
        A note on copied rows or alike neighbours, if there are any and `groups` was not given.
    oob_member_errors_
        Each member's zero-one error on the rows that it never saw.
    oob_error_
        An estimate of this ensemble's error rate on new data. It is corrected for the fact that
        only some of the members judge each row. NaN if no row was left out.

    See Also
    --------
    [`BaggedRegressor`][bvlib.BaggedRegressor] for numeric targets.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> X, y = bvlib.problems.blobs().sample(200, random_state=0)
    >>> model = bvlib.BaggedClassifier(n_estimators=10, random_state=0).fit(X, y)
    >>> model.predict([[3.0, 0.0]]), round(model.oob_error_, 2)
    (array([0]), 0.17)
    >>> round(model.forecast_error(100, loss="zero_one"), 2)
    0.16

    ```
    """

    _default_member = DecisionTreeClassifier

    voting: Literal["auto", "hard", "soft"] = "auto"
    stratify: bool = False

    def _fit(self, data: dataset.Dataset) -> None:
        if self.voting not in ("auto", "hard", "soft"):
            raise ValueError(f"voting is {self.voting!r}. Use 'auto', 'hard' or 'soft'.")
        member, is_auto = self._member(), self.voting == "auto"
        is_soft = self.voting == "soft" or (is_auto and estimators.can_call(member, Brier.method))
        kinds: list[Any] = [choose_loss([member], Brier.name if is_soft else ZeroOne.name)]
        if is_auto and is_soft and not estimators.predicts_the_likeliest(member):
            kinds.append(ZeroOne)
        options.check_flag("stratify", self.stratify)
        classes, codes = np.unique(data.y, return_inverse=True)
        options.check_size(options.MAX_NUMBERS // 2, rows=len(data.y), classes=len(classes))
        # Votes are averaged into shares, which are scored as probabilities.
        shares = Brier(np.arange(len(classes)))
        tallies = [votes.OutOfBagVotes(replace(data, y=codes), shares) for _ in kinds]
        self._fit_members(data, [kind(classes) for kind in kinds], tallies, self.stratify)

        self.classes_, self.oob_proba_ = classes, tallies[0].mean_vote
        self.oob_prediction_ = ZeroOne(classes).as_predicted(tallies[-1].mean_vote)
        self._error_rate = tallies[-1].error_rate()
        self.oob_error_ = self._error_rate.at(self.n_estimators) if self._error_rate else np.nan

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's mean probability or, in a hard vote, its share of the votes."""
        return self._mean_vote(X)

    def predict(self, X: Any) -> Array:
        """Return the class that wins the vote at each row."""
        winners = self._mean_vote(X, reading=-1).argmax(axis=1)
        return self.classes_[winners]
