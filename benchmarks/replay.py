"""Replay a project's labels in random and in active order: `python -m benchmarks.replay PROJECT [SEEDS]`.

Each seed holds out a third of the labelled reviews. The rest are "labelled" ten at a time, retraining in between.
"""

import sys
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl

from lager_core import Project
from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED, Examples
from lager_core.aspects.model import Segmentation
from lager_core.aspects.query import instructive
from lager_core.project.learner import Learner
from lager_core.project.material import Material
from lager_core.project.recipe import Recipe

BATCH = 10
LABELS = [100, 200, 400, 800, 1600]


def keys(reviews: Examples, reading: Segmentation) -> float:
    """For each sentence: Enter for each review, and for each wrong suggestion a key and the moves to reach it."""
    doubted = reading.ambiguous > 0.5
    wrong = (np.where(doubted, AMBIGUOUS, reading.aspects) != reviews.labels) & (reviews.labels != UNLABELLED)
    confidence, pressed = np.where(doubted, reading.ambiguous, reading.probabilities.max(axis=1)), 0
    for first, last in pairwise(reviews.tokens.review_offsets):
        by_doubt, cursor = np.argsort(confidence[first:last], kind="stable").tolist(), 0
        for sentence in np.flatnonzero(wrong[first:last]).tolist():
            pressed += 1 + min(sentence - cursor, 1 + by_doubt.index(sentence))  # arrows, or Space
            by_doubt.remove(sentence)
            cursor = sentence + 1
        pressed += 1
    return pressed / len(wrong)


def replay(learner: Learner, seed: int, order: str) -> Iterator[tuple[int, float, float]]:
    """Sentences read so far, then accuracy and `keys` on the held-out reviews."""
    labelled = learner.material.labelled
    shuffled = np.random.default_rng(seed).permutation(labelled.tokens.n_reviews)
    test, waiting, done = labelled.take(shuffled[::3]), np.delete(shuffled, np.s_[::3]), shuffled[:0]
    while True:
        model = learner.fit(taught := labelled.take(done))
        reading = model.segment(test.tokens)
        yield len(taught.labels), np.mean((reading.aspects == test.labels)[test.labels >= 0]), keys(test, reading)
        if not len(waiting) or len(taught.labels) >= LABELS[-1]:
            return
        tokens = labelled.tokens.take(waiting)
        chosen = (
            instructive(tokens, model.segment(tokens), BATCH) if order == "active" else np.arange(len(waiting))[:BATCH]
        )
        done, waiting = np.append(done, waiting[chosen]), np.delete(waiting, chosen)


def main(folder: str, seeds: str = "6") -> None:
    project = Project(folder)
    learner, rows = Learner(Material.of(project), Recipe(), project.cache), []
    for order in ("random", "active"):
        for seed in range(int(seeds)):
            read, accuracy, pressed = zip(*replay(learner, seed, order), strict=True)
            rows += [(order, n, np.interp(n, read, accuracy), np.interp(n, read, pressed)) for n in LABELS]
    table = pl.DataFrame(rows, ["order", "labels", "accuracy", "keys"], orient="row")
    error = pl.col("accuracy").std() / pl.len().sqrt()
    print(
        table.group_by("order", "labels", maintain_order=True)
        .agg(pl.mean("accuracy", "keys"), error=error)
        .write_csv(float_precision=3)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
