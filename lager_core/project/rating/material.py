"""A project's reviews as the arrays that models of ratings and stars read."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl

from lager_core.aspects.model import AspectModel
from lager_core.corpus.batch import Batch, rating_column, with_columns
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.scale import Scale
from lager_core.corpus.shard import SHARD_SIZE
from lager_core.corpus.tokens import Tokens
from lager_core.errors import LagerError
from lager_core.ordinal.rated import Rated
from lager_core.project.project import Project

FEWEST = 20  # ratings of an aspect
MOST_REVIEWS = 200_000
MOST_TOKENS = 30_000_000


@dataclass(frozen=True)
class Columns:
    """The ratings that a model knows, on the scales that they had when it was trained."""

    aspect_ids: list[int]
    scales: list[Scale]
    overall_id: int | None

    @staticmethod
    def from_facts(aspect_ids: list[int], facts: dict[str, Any]) -> "Columns":
        return Columns(aspect_ids, [Scale(**scale) for scale in facts["scales"]], facts["overall"])

    @property
    def names(self) -> list[str]:
        return [rating_column(id) for id in self.aspect_ids]

    @property
    def sizes(self) -> np.ndarray:
        return np.array([len(scale.levels) for scale in self.scales])

    def facts(self) -> dict[str, Any]:
        return {"scales": [asdict(scale) for scale in self.scales], "overall": self.overall_id}

    def stars(self, levels: np.ndarray) -> np.ndarray:
        """(R, K) numbers of levels, as ratings."""
        return (levels * [scale.step for scale in self.scales] + [scale.low for scale in self.scales]).round(9)

    def levels(self, reviews: pl.DataFrame) -> np.ndarray:
        """(R, K) ratings, as numbers of levels. One that is off the scale's steps takes the nearest."""
        ratings = with_columns(reviews, self.names).to_numpy(order="c") - [scale.low for scale in self.scales]
        return (ratings / [scale.step for scale in self.scales]).round().clip(0, self.sizes - 1)

    def rated(self, batch: Batch, topics: np.ndarray | None = None) -> Rated:
        topics = np.zeros((batch.tokens.n_sentences, 0), np.float32) if topics is None else topics
        overall = self.aspect_ids.index(self.overall_id) if self.overall_id in self.aspect_ids else None
        return Rated(batch.tokens, self.levels(batch.reviews), self.sizes, topics, _items(batch.reviews), overall)

    def topics(self, tokens: Tokens, segmenter: AspectModel, segmenter_ids: list[int]) -> np.ndarray:
        """`Rated.topics`. The segmenter is shown no rating: through eq. 1, its answer would give that rating away."""
        parts = np.array_split(np.arange(tokens.n_reviews), 1 + tokens.n_reviews // (SHARD_SIZE + 1))
        texts = map(tokens.take, parts) if len(parts) > 1 else [tokens]
        chances = np.concatenate([segmenter.segment(text).probabilities for text in texts])
        topics = np.zeros((len(chances), len(self.aspect_ids) + 1), np.float32)
        for column, aspect_id in enumerate(segmenter_ids):
            place = self.aspect_ids.index(aspect_id) if aspect_id in self.aspect_ids else -1
            topics[:, place] = np.maximum(topics[:, place], chances[:, column])
        return topics


@dataclass(frozen=True)
class RatingMaterial:
    corpus: Corpus
    columns: Columns
    positions: np.ndarray  # of the reviews that have something to teach
    banned_words: list[str]

    @staticmethod
    def of(project: Project, task: str) -> "RatingMaterial":
        """The ratings of which there are enough to learn from, or a message that says what is lacking."""
        corpus, settings, wanted = project.corpus, project.settings, rated_ids(project, task)
        ratings = corpus.read([rating_column(id) for id in wanted]) if wanted else pl.DataFrame()
        counts = {id: ratings[rating_column(id)].count() for id in wanted}
        ids = [id for id in wanted if counts[id] >= FEWEST]
        asked = [id for id in ids if task == "stars" or id != settings.overall]
        if not asked:
            raise LagerError(_lack(project, task, counts))
        if all(column.drop_nulls().n_unique() == 1 for column in ratings.select(map(rating_column, asked))):
            raise LagerError(
                f"Every {'overall ' * (task == 'stars')}rating in {project.name} is the same, so there is nothing to "
                "learn from them. Import reviews with other ratings."
            )
        columns = Columns(ids, [settings.scales[id] for id in ids], settings.overall)
        return RatingMaterial(corpus, columns, rated_positions(corpus, asked), settings.banned_words)

    def sample(self, size: int, seed: int) -> np.ndarray:
        """At most `size` of the positions, and few enough that their text fits in memory."""
        shards = self.corpus.shards[:: -(-len(self.corpus.shards) // 8)]
        length = sum(len(shard.tokens().ids) for shard in shards) / sum(shard.size for shard in shards)
        size = min(size, int(MOST_TOKENS / (length + 1)))
        return np.sort(np.random.default_rng(seed).permutation(self.positions)[:size])

    def batch(self, positions: np.ndarray) -> Batch:
        batch = self.corpus.gather(positions, ["item", *self.columns.names])
        if not self.banned_words:
            return batch
        from lager_core.aspects.vocabulary import without  # slow to import

        return Batch(batch.reviews, without(batch.tokens, self.banned_words))


def rated_positions(corpus: Corpus, aspect_ids: list[int]) -> np.ndarray:
    """Of the reviews that rate any of these aspects."""
    ratings = corpus.read([rating_column(id) for id in aspect_ids])
    return np.flatnonzero(ratings.select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_numpy())


def rated_ids(project: Project, task: str) -> list[int]:
    """The overall rating, also if it is retired, and for `ratings` every rated aspect that is in use."""
    settings = project.settings
    aspects = [a for a in project.aspects.all() if a.id == settings.overall or (task == "ratings" and not a.retired)]
    return [aspect.id for aspect in aspects if aspect.id in settings.scales]


def _lack(project: Project, task: str, counts: dict[int, int]) -> str:
    most = max((n for id, n in counts.items() if task == "stars" or id != project.settings.overall), default=0)
    what = "an overall rating" if task == "stars" else "a rating of one aspect, other than the overall rating"
    hint = " To predict the overall rating, use --task stars." * (task == "ratings" and any(counts.values()))
    return f"The {task} model needs at least {FEWEST} reviews with {what}, and {project.name} has {most}.{hint}"


def _items(reviews: pl.DataFrame) -> np.ndarray:
    own = -np.arange(1, len(reviews) + 1)
    if "item" not in reviews:
        return own
    item = reviews["item"].rank("dense").fill_null(0).to_numpy()
    return np.where(item > 0, item, own)
