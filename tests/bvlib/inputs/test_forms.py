"""Ordinary data in another form give the same result, through every entry point that takes data."""

import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor, StackingRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import RFECV
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV, SGDClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import bvlib

pytestmark = pytest.mark.filterwarnings("ignore:A column-vector y")

RNG = np.random.default_rng(0)
X = RNG.standard_normal((60, 2))
Y = 3 * X[:, 0] + RNG.standard_normal(60)
LABELS = (Y > 0).astype(int)
SHUFFLED = RNG.permutation(60)
WEIGHT = RNG.random(60)
TREE, CLASSIFIER = DecisionTreeRegressor(max_depth=2), DecisionTreeClassifier(max_depth=2)


@pytest.mark.parametrize(
    ("features", "target"),
    [
        (X.tolist(), Y.tolist()),
        (pd.DataFrame(X, columns=["a", "b"]), pd.Series(Y, index=SHUFFLED)),
        (pd.DataFrame(X, index=SHUFFLED).convert_dtypes(), pd.Series(Y, dtype="Float64")),
        (np.asfortranarray(X), Y[:, None]),
        (X, pd.DataFrame({"y": Y})),
        (X.astype(object), Y.astype(object)),
        (X, [Decimal(value) for value in Y]),
        (sparse.coo_matrix(X), Y),
        (sparse.csc_array(X), tuple(Y)),
    ],
)
def test_other_forms_of_the_same_numbers(run, features, target):
    model = KNeighborsRegressor()
    assert run(model, features, target) == pytest.approx(run(model, X, Y))
    assert run(TREE, features, target) == pytest.approx(run(TREE, X, Y))


@pytest.mark.parametrize(
    "labels",
    [
        np.array(["a", "b"])[LABELS],
        2 * LABELS - 1,
        LABELS.astype(str).tolist(),
        LABELS.astype(bool),
        LABELS.astype(float),
        pd.Series(np.array(["no", "yes"])[LABELS], dtype="category", index=SHUFFLED),
        pd.Series(LABELS, dtype="boolean"),
        pd.Series(LABELS, dtype=object),
    ],
)
def test_other_spellings_of_the_same_labels(run, labels):
    assert run(CLASSIFIER, X, labels) == pytest.approx(run(CLASSIFIER, X, LABELS))


def test_labels_reach_the_estimator_as_written(run):
    by_name = DecisionTreeClassifier(max_depth=1, class_weight={"a": 1, "b": 9})
    by_number = DecisionTreeClassifier(max_depth=1, class_weight={0: 1, 1: 9})
    assert run(by_name, X, np.array(["a", "b"])[LABELS]) == run(by_number, X, LABELS)


def test_a_frame_with_text_and_gaps_reaches_its_pipeline_whole(run):
    frame = pd.DataFrame({"kind": pd.Categorical(np.where(X[:, 1] > 0, "u", "v")), "x": X[:, 0]})
    frame.loc[::7, "x"] = np.nan
    columns = make_column_transformer((OneHotEncoder(), ["kind"]), (SimpleImputer(), ["x"]))
    numbers = np.c_[X[:, 1] > 0, X[:, 1] <= 0, frame["x"]]
    expected = run(make_pipeline(SimpleImputer(), Ridge()), numbers, Y)
    assert run(make_pipeline(columns, Ridge()), frame, Y) == pytest.approx(expected)


def test_a_list_of_documents(run):
    documents = np.where(X[:, 0] > 0, "high value", "low value")
    model = make_pipeline(CountVectorizer(), Ridge())
    assert run(model, documents.tolist(), Y) == run(model, pd.Series(documents), Y)


def test_trees_may_have_gaps(run):
    gappy = np.where(np.arange(60)[:, None] % 9 == 0, np.nan, X)
    assert run(TREE, gappy, Y) == pytest.approx(run(make_pipeline(TREE), gappy, Y))


def test_tiny_shifted_and_integer_targets(run):
    expected = np.array(run(Ridge(), X, Y))
    assert run(Ridge(), X, Y / 100) == pytest.approx(expected * 1e-4)
    assert run(Ridge(), X, Y + 1e6) == pytest.approx(expected)
    assert run(Ridge(), X, Y + 1.7e12) == pytest.approx(expected, rel=0.01)
    assert run(Ridge(), X, Y.astype(np.int8)) == run(Ridge(), X, np.trunc(Y))


@pytest.mark.unseeded
def test_a_fitted_warm_or_unseeded_estimator_is_cloned_and_left_alone(run):
    fitted = RandomForestRegressor(2, warm_start=True).fit(X, -Y)
    before = fitted.predict(X)
    assert run(fitted, X, Y) == run(RandomForestRegressor(2), X, Y)
    np.testing.assert_array_equal(fitted.predict(X), before)
    assert fitted.random_state is None


def test_a_model_that_writes_on_its_input_spoils_nothing(run):
    data = X.copy()
    in_place = run(make_pipeline(StandardScaler(copy=False), Ridge(copy_X=False)), data, Y)
    assert in_place == pytest.approx(run(make_pipeline(StandardScaler(), Ridge()), X, Y))
    np.testing.assert_array_equal(data, X)


def test_a_stack_has_no_predict_until_it_is_fitted(run):
    implicit = StackingRegressor([("ridge", Ridge())], cv=2)
    explicit = StackingRegressor([("ridge", Ridge())], RidgeCV(), cv=2)
    assert run(make_pipeline(implicit), X, Y) == run(explicit, X, Y)


def test_fit_may_return_something_else(run):
    class Quiet(LinearRegression):
        def fit(self, X, y):
            super().fit(X, y)
            return "history"

    assert run(Quiet(), X, Y) == pytest.approx(run(LinearRegression(), X, Y))


@pytest.mark.parametrize("base", [object, BaseEstimator])
def test_a_model_of_unknown_kind_needs_only_a_loss(base):
    class Mean(base):
        def fit(self, X, y):
            self.mean = y.mean()

        def predict(self, X):
            return np.full((len(X), 1), self.mean)

    flat = bvlib.decompose_data(Ridge(1e15), X, Y).variance
    assert bvlib.decompose_data(Mean(), X, Y, loss="squared").variance == pytest.approx(flat)
    with pytest.raises(ValueError, match="loss is None"):
        bvlib.decompose_data(Mean(), X, Y)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: make_pipeline(FunctionTransformer(), make_pipeline(model)),
        lambda model: TransformedTargetRegressor(model),
    ],
)
def test_weights_reach_a_wrapped_model(run, wrap):
    weighted = run(Ridge(), X, Y, sample_weight=WEIGHT)
    as_series = pd.Series(WEIGHT, index=SHUFFLED)
    assert run(wrap(Ridge()), X, Y, sample_weight=as_series) == pytest.approx(weighted)
    assert weighted != pytest.approx(run(Ridge(), X, Y))


def test_weights_reach_the_model_in_a_search(run):
    search = GridSearchCV(Ridge(), {}, cv=2)
    weighted = run(search, X, Y, sample_weight=WEIGHT)
    assert run(make_pipeline(search), X, Y, sample_weight=WEIGHT) == weighted != run(search, X, Y)
    if run.__name__ != "bag":  # where a search gets each row once, and plain ridge gets its repeats
        assert weighted == pytest.approx(run(Ridge(), X, Y, sample_weight=WEIGHT))


def test_params_are_cut_to_the_rows_of_each_fit(run):
    class Offset(Ridge):
        def fit(self, X, y, offset, notes):
            notes.append("fitted")
            assert notes == ["fitted"]
            return super().fit(X, y + offset)

    params = {"offset": pd.Series(-Y, index=SHUFFLED), "notes": []}
    zero = DummyRegressor(strategy="constant", constant=0)
    assert run(Offset(), X, Y, params=params) == pytest.approx(run(zero, X, Y))


@pytest.mark.parametrize("wrap", [lambda search: search, make_pipeline, TransformedTargetRegressor])
def test_groups_reach_a_search_that_needs_them(run, wrap):
    search = wrap(GridSearchCV(Ridge(), {"alpha": [0.01, 1e4]}, cv=GroupKFold(2)))
    assert run(search, X, X[:, 0], groups=np.arange(60) // 2)[0] < 0.01


def test_groups_reach_an_earlier_step(run):
    model = make_pipeline(RFECV(Ridge(), cv=GroupKFold(2)), "passthrough", Ridge(0.01))
    assert run(model, X, X[:, 0], groups=np.arange(60) // 2)[0] < 0.01


def test_under_metadata_routing_only_what_is_requested_is_passed(run):
    options = {"groups": np.arange(60) // 2, "sample_weight": WEIGHT}
    expected = run(make_pipeline(Ridge()), X, Y, **options)
    with config_context(enable_metadata_routing=True):
        assert (
            run(make_pipeline(Ridge().set_fit_request(sample_weight=True)), X, Y, **options)
            == expected
        )
        bagged = make_pipeline(bvlib.BaggedRegressor(Ridge(), 2))
        assert run(bagged, X, Y, groups=options["groups"])[0] < Y.var()


def test_ragged_lists_arrive_as_lists(run):
    def totals(rows):
        assert type(rows) is type(rows[0]) is list
        return np.array([[sum(row)] for row in rows])

    ragged = [[x / count] * count for x, count in zip(X[:, 0], SHUFFLED % 3 + 1, strict=True)]
    model = make_pipeline(FunctionTransformer(totals), Ridge())
    assert run(model, ragged, Y) == pytest.approx(run(Ridge(), X[:, :1], Y))


def test_more_than_two_axes(run):
    model = make_pipeline(FunctionTransformer(lambda images: images[:, 0]), Ridge())
    assert run(model, X[:, None, :], Y) == pytest.approx(run(Ridge(), X, Y))


def test_one_long_document_costs_only_its_own_length(run):
    texts = ["fine day", "dull day"] * 500 + ["dull " * 10_000]
    tracemalloc.start()
    run(make_pipeline(CountVectorizer(), Ridge()), texts, np.random.default_rng(0).random(1001))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1001 * 50_000 * 4 / 10


def test_a_frame_keeps_its_index(run):
    frame = pd.DataFrame({"a": X[:, 0]}, index=SHUFFLED + 100)
    join = FunctionTransformer(lambda table: table.join((frame**2).add_suffix("2")))
    assert run(make_pipeline(join, LinearRegression()), frame, X[:, 0] ** 2)[0] < 1e-20


@pytest.mark.parametrize("name", ["groups", "sample_weight"])
def test_a_series_with_the_rows_of_x_in_another_order_is_refused(run, name):
    frame, values = pd.DataFrame(X, index=SHUFFLED), pd.Series(np.arange(60) // 2 + 1)
    with pytest.raises(ValueError, match=rf"another order. Pass {name}.loc\[X.index\]"):
        run(Ridge(), frame, Y, **{name: values})
    aligned = values.loc[frame.index]
    assert run(Ridge(), frame, Y, **{name: aligned}) == run(Ridge(), frame, Y, **{name: [*aligned]})


@pytest.mark.parametrize("first", [10**20, 2**63 - 30, Decimal(10**20)])
def test_long_numbers_as_group_labels_stay_apart(run, first):
    groups = [-1] + [first + row for row in range(59)]
    assert run(Ridge(), X, Y, groups=groups) == run(Ridge(), X, Y)


def test_a_dict_as_x_gets_a_short_error(run):
    with pytest.raises(TypeError, match=r"^X is a dict.{,80}$"):
        run(Ridge(), {"a": list(range(60))}, Y)


def test_rows_of_zero_weight_are_as_good_as_deleted(run):
    kept = WEIGHT > 0.3
    spoilt = run(Ridge(), X, np.where(kept, Y, 1e6), sample_weight=WEIGHT * kept)
    assert spoilt == pytest.approx(run(Ridge(), X[kept], Y[kept], sample_weight=WEIGHT[kept]))


def test_near_copies_do_not_leak_when_grouped(run):
    rng = np.random.default_rng(1)
    groups = np.tile(np.arange(30), 5)
    features = rng.standard_normal((30, 2))[groups] + 1e-3 * rng.standard_normal((150, 2))
    noise, model = rng.standard_normal(30)[groups], DecisionTreeRegressor()
    grouped = run(model, features, noise, groups=groups)
    assert run(model, features, noise)[0] < 0.2 * noise.var() < 0.5 * grouped[0]
    assert run(model, features, noise, groups=[f"id {g}" for g in groups]) == grouped


def test_a_class_with_one_row_lines_up():
    labels = np.where(np.arange(60) == 0, -1, LABELS)
    hard = bvlib.decompose_data(DecisionTreeClassifier(), X, labels)
    brier = bvlib.decompose_data(DecisionTreeClassifier(), X, labels, loss="brier")
    assert brier.error == pytest.approx(2 * hard.error)  # a full tree's probabilities are 0 or 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": Y[:-1]}, "X has 60 rows but y has 59"),
        ({"y": np.r_[Y[:-1], np.nan]}, "y contains NaN.*nan in row 59.*Drop or fill"),
        ({"y": [np.inf, *Y[1:]]}, "inf in row 0"),
        ({"y": pd.Series([None, *Y[1:]], dtype="Float64")}, "missing value.* in row 0"),
        ({"y": np.c_[Y, Y]}, r"y has shape \(60, 2\)"),
        ({"y": ["2", "1,5", *["3"] * 58]}, "y holds '1,5' in row 1, where a number"),
        ({"y": pd.Series(Y.astype(str))}, "y holds '.*' in row 0"),
        ({"X": X[:1], "y": Y[:1]}, "(?i)at least"),
        ({"X": X[:0], "y": Y[:0]}, "(?i)rows|0 sample"),
        ({"groups": [0] * 60}, "groups"),
        ({"groups": "patient"}, "not its name"),
        ({"y": np.ma.masked_greater(Y, 3)}, "missing value"),
        ({"groups": [0, 1]}, "groups has 2"),
        ({"groups": ["a", None] * 30}, "groups contains.*None in row 1"),
        ({"groups": ["1", 1] * 30}, "groups mixes text"),
        ({"sample_weight": -WEIGHT}, "must not be negative"),
        ({"sample_weight": 0 * WEIGHT}, "zero in every row"),
        ({"model": KNeighborsRegressor(), "sample_weight": WEIGHT}, "does not take it"),
        ({"model": CLASSIFIER}, "continuous values"),
        ({"model": CLASSIFIER, "y": [f"id {row}" for row in range(60)]}, "looks like an ID"),
        ({"y": ["yes", "no"] * 30}, "y holds 'yes'.*use a classifier"),
        ({"y": ["355,600"] * 60}, "^(?!.*decimal).*'355,600'"),
        ({"y": 1e160 * Y}, "overflow"),
        ({"model": CLASSIFIER, "y": ["a", np.nan] * 30}, "nan in row 1"),
        ({"model": SVC(kernel="precomputed"), "y": LABELS}, "precomputed"),
        ({"model": KNeighborsRegressor(100)}, r"failed on (split|member) 1 of \d+ \(\d+ rows\)"),
    ],
)
def test_bad_data_are_refused_with_the_cause(run, change, message):
    with pytest.raises(ValueError, match=message):
        run(**{"model": Ridge(), "X": X, "y": Y} | change)


def test_a_model_that_predicts_nan_stops_the_run(run):
    class Broken(Ridge):
        def predict(self, X):
            return np.full(len(X), np.nan)

    with pytest.raises(bvlib.FitError, match=r"(?s)predicted NaN.*1 of "):
        run(Broken(), X, Y)


def test_a_sweep_and_a_comparison_read_every_argument_as_one_decomposition_does():
    X, y = bvlib.problems.blobs().sample(120, random_state=0)
    data = pd.DataFrame(X, columns=["a", "b"]), pd.Series(y).map("class {}".format)
    rows, model = np.arange(120), SGDClassifier("log_loss", max_iter=5, tol=None)
    options = {"groups": rows // 2, "sample_weight": 1 + rows % 3, "loss": "brier", "n_repeats": 2}
    options |= {"params": {"coef_init": np.ones((3, 2))}, "scoring": "accuracy", "random_state": 3}
    alone = bvlib.decompose_data(model, *data, **options)
    swept = bvlib.sweep_data(model, *data, param_name="max_iter", param_range=[5], **options)
    compared = bvlib.compare_data({"model": model}, *data, **options)
    np.testing.assert_equal(swept[0].to_dict(), alone.to_dict())
    np.testing.assert_equal(compared[0].to_dict(), alone.to_dict())
