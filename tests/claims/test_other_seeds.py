"""The claims in the figure scripts of chapters 4, 13, 18 and 19 hold for another seed too."""

import importlib

import matplotlib.pyplot as plt
import pytest


@pytest.mark.parametrize(
    "script",
    [
        "training_error",
        "diabetes_curves",
        "sample_size",
        "members_and_ensemble",
        "seeds_and_data",
    ],
)
def test_the_claims_in_a_script_hold(script):
    plt.switch_backend("agg")
    try:
        importlib.import_module(f"scripts.figures.{script}").make(seed=1)
    finally:
        plt.close("all")
