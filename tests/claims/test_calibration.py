"""The saved calibration meets bvlib's promises, and is what the present code gives."""

import json

import numpy as np
import pytest

from scripts import ROOT
from scripts.calibration import cases, measure, order
from scripts.calibration.cases import Case

RECORD = json.loads((ROOT / "scripts/calibration/record.json").read_text(encoding="utf-8"))
VARIANCES, FORECASTS, ORDERS, CONSTANTS = (
    [row for row in RECORD if row["kind"] == kind]
    for kind in ("variance", "remedies", "order", "constants")
)
BOTH_SETS = pytest.mark.parametrize("held_out", [False, True])


def each(rows):
    return pytest.mark.parametrize("row", rows, ids=lambda row: " ".join(map(str, row["case"])))


def share(rows, part, whole):
    return sum(row[part] for row in rows) / sum(row[whole] for row in rows)


def named(rows, *wanted):
    return [next(row for row in rows if Case(*row["case"]) == Case(*case)) for case in wanted]


def test_the_record_holds_every_case():
    assert [Case(*row["case"]) for row in VARIANCES + FORECASTS] == cases.VARIANCE + cases.REMEDIES
    assert [row["case"] for row in ORDERS] == [*order.INDEPENDENT, *order.DEPENDENT]


def test_the_record_was_made_with_these_constants():
    assert json.loads(json.dumps(measure.constants())) == CONSTANTS[0]["values"], "make calibrate"


# Between them these feel every part of the ±. Their digits hold on any processor: there are no
# boosters, and the deep trees have whole-number targets.
@each(
    named(
        VARIANCES,
        ("Two bumps", "10-NN"),
        ("Friedman #1", "stump"),
        ("Lognormal noise", "ridge"),
        ("Diamonds, price", "full tree"),
        ("Blobs", "full tree", "zero_one"),
        ("Blobs", "naive Bayes", "log"),
        ("Friedman #3", "depth-3 tree", "squared", 20_000),
    )
)
def test_the_recorded_variance_is_not_stale(row):
    now = measure.variance_figures(measure.run(Case(*row["case"]), measure.FIRST_SEED))
    assert now == pytest.approx(row["first"], rel=0.002), "make calibrate"


@each(
    named(
        FORECASTS,
        ("Diamonds, price", "full tree", "squared", 600),
        ("Friedman #1", "quadratic ridge", "squared", 200),
        ("Moons", "depth-3 tree", "brier"),
    )
)
def test_the_recorded_forecasts_are_not_stale(row):
    case = Case(*row["case"])
    now = measure.remedy_figures(measure.run(case, measure.FIRST_SEED, measure.scoring_of(case)))
    assert now == pytest.approx(row["first"], rel=0.002), "make calibrate"


def falling_short(*wanted):
    """The methods page lists these cases. A strict mark cannot outlive the shortfall."""
    mark = pytest.mark.xfail(reason="a known shortfall", strict=True)
    short = named(VARIANCES, *wanted)
    return each([pytest.param(row, marks=[mark] * (row in short)) for row in VARIANCES])


SAVINGS = ("Savings", "depth-3 tree"), ("Savings", "ridge")


@falling_short(("Wild noise", "ridge"), *SAVINGS)
def test_each_case_covers_in_four_reliable_runs_of_five(row):
    assert row["covered"] >= 0.8 * row["reliable"] > 0


@falling_short(*SAVINGS)
def test_in_no_case_is_over_one_run_in_five_both_marked_reliable_and_off(row):
    assert row["reliable"] - row["covered"] <= 0.2 * row["sets"]


@falling_short(
    ("Two steps", "stump"),
    ("Blobs", "logistic", "log"),
    ("Ink", "ridge"),
    ("House sales", "XGBoost"),
    ("Grades", "depth-3 tree"),
    ("Lifetimes", "depth-3 tree", "squared", 10_000),
)
def test_no_error_bar_is_over_twice_the_true_miss(row):
    assert row["se"] <= 2 * row["rms_miss"]


@BOTH_SETS
def test_coverage_is_bought_neither_by_width_nor_by_giving_up(held_out):
    rows = [row for row in VARIANCES if row["held_out"] == held_out]
    assert share(rows, "covered", "reliable") >= 0.9
    assert np.median([row["se"] / row["rms_miss"] for row in rows]) <= 1.4
    assert share([row for row in rows if row["real"]], "reliable", "sets") >= 0.85


@BOTH_SETS
@pytest.mark.parametrize(("remedy", "band"), [("bagging", 0.05), ("rows", 0.1)])
@pytest.mark.parametrize(("key", "is_class"), [("", None), ("score_", False), ("score_", True)])
def test_four_mean_forecasts_in_five_are_close(held_out, remedy, band, key, is_class):
    rows = [row for row in FORECASTS if row["held_out"] == held_out]
    rows = [row for row in rows if is_class in (None, row["case"][2] != "squared")]
    true, forecast, _ = np.transpose([row[key + remedy] for row in rows])
    assert np.mean(abs(true - forecast) <= band) >= 0.8


@BOTH_SETS
def test_the_better_remedy_is_named_and_the_ranges_hold(held_out):
    rows = [row for row in FORECASTS if row["held_out"] == held_out]
    clear = [row for row in rows if abs(row["bagging"][0] - row["rows"][0]) >= 0.1]
    assert share(clear, "named", "forecast") >= 0.9
    least = 0.9 - 3.5 * np.sqrt(0.9 * 0.1 / sum(row["forecast"] for row in rows))
    assert min(share(rows, held, "forecast") for held in ("rows_held", "bagging_held")) > least


@each([row for row in FORECASTS if row["bagging"][0] < -0.02 and not row["held_out"]])
def test_where_bagging_hurts_most_runs_say_that_it_may(row):
    assert row["warned"] > row["forecast"] / 2


def test_sorted_tables_are_seldom_flagged_and_dependent_ones_nearly_always():
    sorts, dependent = ([row for row in ORDERS if row["dependent"] == d] for d in (False, True))
    assert share(sorts, "flagged", "tables") <= 0.05
    assert max(row["moved"] for row in sorts) < 3.5
    assert share(dependent, "flagged", "tables") >= 0.9
