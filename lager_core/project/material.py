"""A project's reviews and labels, as the arrays that aspect models learn from."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from annotations.aspects import AMBIGUOUS as AMBIGUOUS_ID
from annotations.aspects import Aspect
from annotations.labels import SENTENCE
from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED, Examples, Guidance, Parts
from lager_core.corpus.batch import SPANS, Batch, sentence_rows
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.shard import Shard
from lager_core.corpus.words import words_of
from lager_core.errors import LagerError
from lager_core.evaluation import folds
from lager_core.project.project import Project
from lager_core.project.segmenting import rating_columns, sentiment
from lager_core.project.settings import Settings

_JOINERS = {"and", "for", "the", "with"}


@dataclass(frozen=True)
class Material:
    """A snapshot: what people do while a model trains is left for the next one."""

    corpus: Corpus
    settings: Settings
    aspect_ids: list[int]
    guidance: Guidance
    last_label: int
    labels: pl.DataFrame  # the consensus

    @staticmethod
    def of(project: Project) -> "Material":
        aspects, settings, corpus = project.aspects.active(), project.settings, project.corpus
        if not len(corpus) or not aspects:
            raise LagerError(f"{project.name} has no {'aspects' if len(corpus) else 'reviews'} to learn from yet.")
        ids = [aspect.id for aspect in aspects]
        overall = ids.index(settings.overall) if settings.overall in ids else None
        guidance = Guidance(_seed_words(aspects), settings.language, settings.banned_words, overall)
        last_label = project.labels.last_id()
        labels = project.annotations.for_training().filter(pl.col("aspect_id").is_in([AMBIGUOUS_ID, *ids]))
        return Material(corpus, settings, ids, guidance, last_label, labels)

    @cached_property
    def sentences(self) -> pl.DataFrame:
        """`review_id`, `start` and `end` for each sentence of `labelled`."""
        return sentence_rows(self._labelled_batch.reviews)

    @cached_property
    def labelled(self) -> Examples:
        """The reviews that have labels."""
        examples = _examples(self._labelled_batch, self.settings, self.aspect_ids)
        own = self.sentences.join(self.labels, on=SENTENCE, how="left", maintain_order="left")["rating"].to_numpy()
        if not np.isnan(own).all():  # a sentence's own rating stands for every aspect, so it can't give its label away
            low, high = np.nanmin(own), np.nanmax(own)
            rated = ~np.isnan(own)
            examples.sentiment[rated] = ((own[rated] - low) / (high - low) if high > low else own[rated] * np.nan)[
                :, None
            ]
        return replace(examples, labels=self.columns(self.labels))

    @cached_property
    def draws(self) -> np.ndarray:
        """What puts each `labelled` review in a fold."""
        return folds.draws(self._labelled_batch.reviews["id"])

    def columns(self, labels: pl.DataFrame) -> np.ndarray:
        """(S,) these labels for the sentences of `labelled`, as `Examples` holds them."""
        codes = {AMBIGUOUS_ID: AMBIGUOUS} | {id: column for column, id in enumerate(self.aspect_ids)}
        found = self.sentences.join(labels, on=SENTENCE, how="left", maintain_order="left")["aspect_id"]
        return found.replace_strict(codes, default=UNLABELLED, return_dtype=pl.Int64).to_numpy()

    def sample(self, sentences: int, seed: int = 0) -> Examples:
        """Reviews drawn at random, with about this many sentences in all, and without their labels."""
        total = sum(shard.tokens().n_sentences for shard in self.corpus.shards)
        positions = self.corpus.sample(1 + sentences * len(self.corpus) // max(total, 1), seed)
        return self.examples(positions)

    def examples(self, positions: np.ndarray) -> Examples:
        """These reviews, without their labels."""
        return _examples(self.corpus.gather(positions, rating_columns(self.settings)), self.settings, self.aspect_ids)

    def rest(self) -> Parts:
        """The whole corpus, with the `labelled` reviews' sentences marked AMBIGUOUS."""
        return [
            partial(_part, shard, self._positions - first, self.settings, self.aspect_ids)
            for shard, first in zip(self.corpus.shards, self.corpus.offsets, strict=False)
        ]

    @cached_property
    def _positions(self) -> np.ndarray:
        positions = self.corpus.locate(self.labels["review_id"].unique())
        return np.sort(positions[positions >= 0])

    @cached_property
    def _labelled_batch(self) -> Batch:
        return self.corpus.gather(self._positions, [*rating_columns(self.settings), *SPANS])


def _seed_words(aspects: list[Aspect]) -> list[list[str]]:
    """A name such as "staff_service" seeds each of its words too, but for short ones and those in other names."""
    names = words_of(pl.Series([aspect.name for aspect in aspects])).to_list()
    uses = Counter(word for name in names for word in set(name))
    parts = ([word for word in name if len(name) > 1 and len(word) > 2 and uses[word] == 1] for name in names)
    return [
        [a.name, *(w for w in own if w not in _JOINERS), *a.seed_words] for a, own in zip(aspects, parts, strict=True)
    ]


def _examples(batch: Batch, settings: Settings, aspect_ids: list[int]) -> Examples:
    labels = np.full(batch.tokens.n_sentences, UNLABELLED)
    return Examples(batch.tokens, sentiment(batch, settings, aspect_ids), labels)


def _part(shard: Shard, labelled_rows: np.ndarray, settings: Settings, aspect_ids: list[int]) -> Examples:
    examples = _examples(shard.batch(rating_columns(settings)), settings, aspect_ids)
    inside = labelled_rows[(labelled_rows >= 0) & (labelled_rows < shard.size)]
    examples.labels[examples.tokens.sentences_of(inside)] = AMBIGUOUS
    return examples
