"""The two ways in for data, each as a function that returns two of its figures.

A sweep and a comparison read their data as `decompose_data` does, which one test shows.
"""

import pytest
from sklearn.base import is_classifier

import bvlib


def decompose(model, X, y, **options):
    d = bvlib.decompose_data(model, X, y, n_repeats=2, **options)
    return d.error, d.variance


def bag(model, X, y, **options):
    bagged = bvlib.BaggedClassifier if is_classifier(model) else bvlib.BaggedRegressor
    fitted = bagged(model, 8, random_state=0).fit(X, y, **options)
    assert len(fitted.predict(X)) == len(y)
    return fitted.oob_error_, fitted.forecast_error(1)


@pytest.fixture(params=[decompose, bag])
def run(request):
    return request.param
