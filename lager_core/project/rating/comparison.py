"""Every model of a task, side by side on a project's reviews."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lager_core import json_cache, progress
from lager_core.aspects.examples import Examples, Mode
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.shard import Shard
from lager_core.errors import LagerError
from lager_core.evaluation import rating_tables
from lager_core.evaluation.rating_tables import Result
from lager_core.ordinal import rated
from lager_core.project.learner import Learner
from lager_core.project.material import Material
from lager_core.project.project import Project
from lager_core.project.rating.material import FEWEST, MOST_REVIEWS, RatingMaterial
from lager_core.project.rating.survey import comparison_path
from lager_core.project.rating.training import current_segmenter, wording
from lager_core.project.recipe import Recipe
from lager_core.project.versions import Task

REVIEWS = {"ratings": 30_000, "stars": 10_000}
FOLDS = {"ratings": 2, "stars": 5}
IN_USE = "in use"

_MOST_FOLDS = 20
_SEGMENTER_SAMPLE = 2_500  # reviews


@dataclass(frozen=True)
class Comparison:
    task: str
    reviews: int
    folds: int  # for ratings, only the first is tested
    levels: list[float]  # of the overall rating, for stars
    results: list[Result]


def compare(
    project: Project,
    task: Task,
    seed: int = 0,
    folds: int | None = None,
    reviews: int | None = None,
    min_chars: int = 0,
    balance: bool = False,
    polarity: Path | None = None,
) -> Comparison:
    """On a sample of `reviews`, split by item. `min_chars` and `balance` are the star paper's filters."""
    folds, reviews = FOLDS[task] if folds is None else folds, REVIEWS[task] if reviews is None else reviews
    if not 2 <= folds <= _MOST_FOLDS or not FEWEST <= reviews <= MOST_REVIEWS:
        raise LagerError(
            f"A comparison takes 2 to {_MOST_FOLDS} folds and {FEWEST} to {MOST_REVIEWS:,} reviews, "
            f"not {folds} and {reviews:,}."
        )
    if task == "ratings" and (balance or polarity):
        raise LagerError("Balancing and a polarity list are for --task stars.")
    material, words = RatingMaterial.of(project, task), wording(project, None, polarity)
    positions = _chosen(material, reviews, min_chars, balance, seed)
    if task == "ratings":
        return Comparison(task, len(positions), folds, [], _ratings(project, material, positions, folds, seed))
    [scale], sample = material.columns.scales, material.columns.rated(material.batch(positions))
    results = rating_tables.compare_stars(sample, scale, folds, words, seed)
    return Comparison(task, len(positions), folds, scale.levels.tolist(), results)


def as_json(comparison: Comparison) -> dict[str, Any]:
    """With each result's errors beside its name."""
    results = [
        {k: v for k, v in asdict(r).items() if v and k != "errors"} | asdict(r.errors) for r in comparison.results
    ]
    return asdict(comparison) | {"results": results}


def compare_and_keep(project: Project, task: Task, **options: Any) -> None:
    """The Ratings page's job."""
    path = comparison_path(project, task)
    json_cache.save(as_json(compare(project, task, **options)) | {"options": options}, path)


def _chosen(material: RatingMaterial, most: int, min_chars: int, balance: bool, seed: int) -> np.ndarray:
    if min_chars > 0:
        lengths = np.concatenate(list(map_shards(_text_lengths, material.corpus.shards)))
        material = replace(material, positions=material.positions[lengths[material.positions] >= min_chars])
    if balance and len(material.positions):
        levels = material.columns.levels(material.corpus.read(material.columns.names))[material.positions, 0]
        material = replace(material, positions=material.positions[rating_tables.balanced(levels, most, seed)])
    if len(material.positions) < FEWEST:
        raise LagerError(f"The filters leave {len(material.positions)} reviews, and a comparison needs {FEWEST}.")
    return material.sample(most, seed)


def _text_lengths(shard: Shard) -> np.ndarray:
    return shard.read(["text"])["text"].str.len_chars().to_numpy()


def _ratings(project: Project, material: RatingMaterial, positions: np.ndarray, folds: int, seed: int) -> list[Result]:
    in_use, columns = current_segmenter(project), material.columns
    reviews = columns.rated(material.batch(positions))
    is_tested = rated.folds(reviews.items, folds, seed) == 0
    untested = _Untested.without(Material.of(project), positions[~is_tested], positions[is_tested])
    segmenters = {IN_USE: (in_use.model, in_use.aspect_ids)}
    modes: list[Mode] = ["unsupervised", "semi", "supervised"]
    for mode in modes if (untested.labelled.labels >= 0).any() else modes[:1]:
        progress.report(f"Training the paper's segmenter, {mode}")
        with progress.watched_by(None):
            learner = Learner(untested, Recipe("paper", mode, seed), project.cache)
            model = learner.fit(untested.labelled, whole_corpus=False)
        segmenters[f"paper, {mode}"] = model, untested.aspect_ids
    taught, tested = reviews.split(folds, 0, seed)
    topics = {
        name: (columns.topics(taught.tokens, *segmenter), columns.topics(tested.tokens, *segmenter))
        for name, segmenter in segmenters.items()
    }
    return rating_tables.compare_ratings(taught, tested, topics, columns.scales, seed)


@dataclass(frozen=True)
class _Untested(Material):
    """What a segmenter may learn from: nothing of the reviews whose ratings are to be predicted."""

    taught: np.ndarray

    @staticmethod
    def without(material: Material, taught: np.ndarray, tested: np.ndarray) -> "_Untested":
        ids = material.corpus.read(["id"], tested)["id"]
        labels = material.labels.filter(~pl.col("review_id").is_in(ids.implode()))
        return _Untested(**vars(replace(material, labels=labels)), taught=taught)

    def sample(self, sentences: int, seed: int = 0) -> Examples:
        return self.examples(np.sort(np.random.default_rng(seed).permutation(self.taught)[:_SEGMENTER_SAMPLE]))
