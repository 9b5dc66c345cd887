"""scikit-learn's trees, with their input checked once, and one deep tree for every depth."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from math import prod

import numpy as np
from scipy import sparse
from sklearn import tree as trees

from bvlib._fitting.arrays import Arrays
from bvlib._fitting.plain import Plain, Shortcuts
from bvlib._fitting.scheduling import Pace
from bvlib._inputs.dataset import Dataset
from bvlib._inputs.features import as_finite_array, take_rows
from bvlib._losses import Loss
from bvlib._types import Estimator, Features, Floats, Rows

MIN_NUMBERS_FOR_THREADS = 10_000  # in a training set. A smaller fit is mostly Python


class Trees(Arrays):
    @cached_property
    def generator(self) -> np.random.RandomState:
        """Reseeding one is 100 times quicker than making one."""
        return np.random.RandomState(0)

    @classmethod
    def form(cls, data: Dataset) -> Features | None:
        return data.X_for_trees

    @staticmethod
    def accepts(estimator: Estimator) -> bool:
        return (
            type(estimator) is getattr(trees, type(estimator).__name__, None)
            and estimator.criterion in ("squared_error", "gini", "entropy", "log_loss")
            and estimator.monotonic_cst is None  # which `fit` changes in place
            and not isinstance(estimator.class_weight, dict | list)
        )

    @staticmethod
    def pace(n_fits: int, shape: tuple[int, int], models: Sequence[Estimator]) -> Pace:
        size = min(500, 60_000 // prod(shape), -(-n_fits // 4))
        if prod(shape) >= MIN_NUMBERS_FOR_THREADS:
            return size, "threads"  # they start at once and share the data
        return size, None if n_fits < 500 and prod(shape) < 800 else "processes"

    @staticmethod
    def predictor(X: Features, loss: Loss) -> Callable[[Estimator], Floats]:
        checked, plain = as_finite_array(X, for_trees=True), Plain.predictor(X, loss)

        def predict(tree: Estimator) -> Floats:
            is_tree = hasattr(tree, "tree_")  # a member that met only one class is not
            if checked is None or not is_tree or checked.shape[1] != tree.n_features_in_:
                return plain(tree)
            return loss.from_mean_target(_means(tree, tree.tree_.apply(checked), loss))

        return predict

    def to_grow(self) -> list[int]:
        """A split does not depend on how deep the tree may go, unless it is pruned or ranked."""
        uncut = {"max_depth": None, "ccp_alpha": 0.0, "max_leaf_nodes": None}
        settings = [vars(tree) | {"max_depth": None} for tree in self.templates]
        self.depths = [2**30 if t.max_depth is None else t.max_depth for t in self.templates]
        can_cut = self.checked and all(each == settings[0] | uncut for each in settings)
        can_cut = can_cut and all(isinstance(d, int | np.integer) and d > 0 for d in self.depths)
        return [int(np.argmax(self.depths))] if can_cut else super().to_grow()

    def shortcuts(self, seeds: Sequence[int]) -> Shortcuts:
        if len(self.grown) == len(self.templates):
            return super().shortcuts(seeds)
        each_seed, loss = iter(seeds), self.losses[0]

        def at_every_depth(train: Rows, test: Rows) -> Floats:
            tree = self.fit(self.grown[0], train, next(each_seed))
            paths = tree.tree_.decision_path(take_rows(self.batch.X_test, test))
            steps = np.minimum(paths.indptr[:-1] + np.c_[self.depths], paths.indptr[1:] - 1)
            return loss.check(self.from_mean_target(_means(tree, paths.indices[steps], loss)))

        stacks = self.batch.stacks
        return (
            (np.array([at_every_depth(t, test) for t in trains]), ()) for trains, test in stacks
        )

    def fit(self, index: int, rows: Rows, seed: int) -> Estimator:
        if not self.checked:
            return super().fit(index, rows, seed)
        tree, data = copy(self.templates[index]), self.recipes[index].training_set(self.coded, rows)
        tree.random_state = self.generator
        self.generator.seed(seed)
        tree.fit(data.X, data.y, sample_weight=data.weight, check_input=sparse.issparse(data.X))
        tree.random_state = seed
        return self.with_labels(tree)

    def predict(self, model: Estimator, rows: Rows) -> Floats:
        if not self.checked:
            return super().predict(model, rows)
        leaves, loss = model.tree_.apply(take_rows(self.batch.X_test, rows)), self.losses[0]
        return loss.check(self.from_mean_target(_means(model, leaves, loss)))


def _means(tree: Estimator, nodes: Rows, loss: Loss) -> Floats:
    """Each node's mean target, or its shares of the classes."""
    means = tree.tree_.value[:, 0].take(nodes, axis=0)
    return means if loss.classes is None else loss.widen(means, tree.classes_)  # type: ignore[attr-defined]
