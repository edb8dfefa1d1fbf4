from dataclasses import dataclass

import numpy as np

from lager_core.corpus.tokens import offsets


@dataclass(frozen=True)
class Forest:
    """A random forest for regression, as arrays over the nodes of all its trees. A leaf is its own child."""

    roots: np.ndarray  # (trees,)
    feature: np.ndarray  # (nodes,)
    threshold: np.ndarray  # (nodes,)
    children: np.ndarray  # (nodes, 2)
    value: np.ndarray  # (nodes,)

    @staticmethod
    def fit(features: np.ndarray, levels: np.ndarray, seed: int) -> "Forest":
        from sklearn.ensemble import RandomForestRegressor

        leaf = int(np.clip(len(levels) / 400, 3, 100))
        forest = RandomForestRegressor(50, min_samples_leaf=leaf, max_features="sqrt", random_state=seed)
        return Forest.of([tree.tree_ for tree in forest.fit(features, levels).estimators_])

    @staticmethod
    def of(trees: list) -> "Forest":
        """From scikit-learn's trees."""
        bounds = offsets(np.array([tree.node_count for tree in trees]))
        parts = ("children_left", "children_right", "feature", "threshold", "value")
        left, right, feature, threshold, value = (np.concatenate([getattr(t, part) for t in trees]) for part in parts)
        children = np.column_stack([left, right]) + np.repeat(bounds[:-1], np.diff(bounds))[:, None]
        children[left < 0] = np.flatnonzero(left < 0)[:, None]
        return Forest(bounds[:-1], feature.clip(0), threshold, children, value.ravel())

    def predict(self, features: np.ndarray) -> np.ndarray:
        """(R, 1)"""
        features, rows = features.astype(np.float32), np.arange(len(features))[:, None]
        nodes, before = np.tile(self.roots, (len(features), 1)), None
        while before is None or (nodes != before).any():
            goes_right = features[rows, self.feature[nodes]] > self.threshold[nodes]
            nodes, before = self.children[nodes, goes_right.astype(int)], nodes
        return self.value[nodes].mean(axis=1, keepdims=True)
