"""The models, and the populations that each is tried on."""

from typing import Any, NamedTuple

from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost.sklearn import XGBClassifier, XGBRegressor

import bvlib
from scripts.calibration.held_out import HELD_OUT
from scripts.calibration.populations import TUNED_ON

POPULATIONS = TUNED_ON | HELD_OUT
REAL = [name for name, draw in POPULATIONS.items() if draw.__qualname__.startswith("table")]

LIGHT: dict[str, Any] = {"n_estimators": 40, "learning_rate": 0.2, "n_jobs": 1, "verbose": -1}
EXTREME: dict[str, Any] = {"n_estimators": 15, "max_bin": 32, "n_jobs": 1}
REGRESSORS = {
    "full tree": DecisionTreeRegressor(),
    "depth-3 tree": DecisionTreeRegressor(max_depth=3),
    "1-NN": KNeighborsRegressor(1),
    "10-NN": KNeighborsRegressor(10),
    "linear": LinearRegression(),
    "quadratic ridge": make_pipeline(PolynomialFeatures(2), StandardScaler(), Ridge(10)),
    "kernel ridge": KernelRidge(kernel="rbf"),
    "forest": bvlib.BaggedRegressor(DecisionTreeRegressor(max_features="sqrt"), 8),
    "stump": DecisionTreeRegressor(max_depth=1),
    "100-NN": KNeighborsRegressor(100),
    "ridge": Ridge(),
    "LightGBM": LGBMRegressor(**LIGHT),
    "small LightGBM": LGBMRegressor(num_leaves=4, min_child_samples=40, **LIGHT),
    "small booster": HistGradientBoostingRegressor(
        max_iter=20, learning_rate=0.3, max_leaf_nodes=4
    ),
    "SVR": SVR(C=10),
    "XGBoost": XGBRegressor(**EXTREME),
    "Poisson regression": make_pipeline(
        PolynomialFeatures(1), PoissonRegressor(alpha=0.01, solver="newton-cholesky")
    ),
    "Poisson LightGBM": LGBMRegressor(objective="poisson", **LIGHT),
}
CLASSIFIERS = {
    "full tree": DecisionTreeClassifier(),
    "depth-3 tree": DecisionTreeClassifier(max_depth=3),
    "10-NN": KNeighborsClassifier(10),
    "stump": DecisionTreeClassifier(max_depth=1),
    "forest": bvlib.BaggedClassifier(DecisionTreeClassifier(max_features="sqrt"), 8),
    "logistic": LogisticRegression(),
    "naive Bayes": GaussianNB(),
    "LightGBM": LGBMClassifier(**LIGHT),
    "XGBoost": XGBClassifier(**EXTREME),
}
SLOW = ("forest", "GBM", "XGBoost", "logistic", "Poisson", "SVR", "booster")


class Case(NamedTuple):
    population: str
    name: str
    loss: str = "squared"
    n_rows: int = 400

    @property
    def model(self) -> Any:
        return (REGRESSORS if self.loss in ("squared", "poisson") else CLASSIFIERS)[self.name]

    @property
    def is_slow(self) -> bool:
        return self.n_rows > 1000 or any(word in self.name for word in SLOW)

    @property
    def n_train(self) -> int:
        return self.n_rows * 9 // 10

    def draw(self, n_rows: int, seed: int) -> tuple[Any, Any]:
        return POPULATIONS[self.population](n_rows, seed)


def cross(
    populations: list[str], names: list[str], loss: str = "squared", n_rows: int = 400
) -> list[Case]:
    return [Case(population, name, loss, n_rows) for population in populations for name in names]


# On one feature 1-NN is the full tree, and a full tree's Brier loss is twice its zero-one loss.
NUMBERS = ["House sales", "Affairs", "Ishigami", "Growing noise", "Photograph"]
NUMBERS += ["Claims", "Births", "Ink"]
NUMBERS += ["Robot arm", "Laplace noise", "Lifetimes", "Savings", "Grades", "Air fares"]
CLASSES = ["Affairs, any", "Shell", "Handwriting", "Quadrants", "Working"]
VARIANCE = [
    *cross(["Two bumps"], [name for name in list(REGRESSORS)[:8] if name != "1-NN"]),
    *cross(["Friedman #1", "Collinear"], list(REGRESSORS)[:8]),
    *cross(["Blobs"], ["full tree", "depth-3 tree", "10-NN"], "zero_one"),
    *cross(["Blobs"], ["depth-3 tree", "10-NN"], "brier"),
    # Stumps, heavy tails, real tables and large data.
    *cross(["Friedman #1", "Two steps", "Diamonds, log price", "Friedman #2"], ["stump"]),
    Case("Diamonds, cut", "stump", "brier"),
    Case("Sine", "100-NN"),
    Case("Lognormal inputs", "linear"),
    Case("Diamonds, log price", "ridge", n_rows=1000),
    *cross(["Student's t noise", "Lognormal noise", "Wild noise"], ["ridge"]),
    *cross(["Diamonds, price", "Gamma noise", "Doctors' visits"], ["ridge", "full tree"]),
    *cross(["Friedman #3"], ["depth-3 tree", "10-NN", "LightGBM"]),
    *cross(["Friedman #3"], ["linear", "depth-3 tree"], n_rows=20_000),
    *cross(["Friedman #2"], ["depth-3 tree", "full tree", "XGBoost"], n_rows=20_000),
    Case("Gamma noise", "depth-3 tree", n_rows=10_000),
    *cross(["Blobs"], ["logistic", "naive Bayes"], "log"),
    *cross(["Wavy", "Diamonds, cut"], ["LightGBM"], "log"),
    *cross(["Counts", "Doctors' visits"], ["Poisson regression", "Poisson LightGBM"], "poisson"),
    *cross(NUMBERS, ["full tree", "depth-3 tree", "10-NN", "ridge"]),
    *cross(CLASSES, ["full tree"], "zero_one"),
    *cross(CLASSES, ["naive Bayes"], "brier"),
    *cross(["House sales"], ["XGBoost"]),
    *cross(["Ishigami", "Photograph", "Robot arm", "Lifetimes"], ["depth-3 tree"], n_rows=10_000),
]
BOTH = ["full tree", "10-NN", "forest", "LightGBM", "XGBoost"]
REMEDIES = [
    *cross(
        ["Friedman #1", "Diamonds, price", "Friedman #2", "Friedman #3", "Doctors' visits"],
        [*BOTH, "ridge"],
        n_rows=600,
    ),
    *cross(["Diamonds, cut"], BOTH, "zero_one", 600),
    *cross(["Diamonds, cut"], ["full tree", "LightGBM"], "brier", 600),
    *cross(["Digits"], BOTH[:3], "zero_one"),
    *cross(["Moons", "Wavy"], ["full tree", "depth-3 tree", "10-NN", "naive Bayes"], "brier"),
    *cross(["Friedman #1", "Diamonds, log price"], ["full tree"], n_rows=10_000),
    # Bagging may hurt these.
    *cross(["Diamonds, price", "Friedman #2"], ["small LightGBM"], n_rows=600),
    *cross(["Friedman #1"], ["SVR", "kernel ridge"]),
    Case("Friedman #1", "quadratic ridge", n_rows=200),
    Case("Diamonds, price", "small booster", n_rows=1000),
    *cross(NUMBERS, ["full tree", "10-NN", "quadratic ridge", "XGBoost"]),
    *cross(CLASSES, ["full tree"], "zero_one"),
    *cross(CLASSES, ["depth-3 tree", "XGBoost"], "brier"),
]
