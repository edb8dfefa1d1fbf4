"""What differs between two versions of the aspect model, on a sample of the reviews."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lager_core.aspects.vocabulary import commonest
from lager_core.corpus.batch import sentence_rows
from lager_core.project.project import Project
from lager_core.project.segmenting import Segmenter
from lager_core.project.versions import Version

_REVIEWS = 1_000
_WORDS, _MOVERS = 2_000, 8


@dataclass(frozen=True)
class Changes:
    sentences: int  # in the sample
    switched: pl.DataFrame  # review_id, start, end, before, after; the surest change first
    words: pl.DataFrame  # aspect_id, and the words that it `gained` and `lost` most


def changes(project: Project, before: Version, after: Version) -> Changes:
    corpus, ids = project.corpus, np.array(after.aspect_ids)
    batch = corpus.gather(corpus.sample(_REVIEWS), ["id", "starts", "ends"])
    models = [Segmenter(version, project.settings) for version in (before, after)]
    old, new = (model.segment(batch) for model in models)
    swing = np.abs(new.probabilities - old.probabilities).sum(axis=1)
    rows = sentence_rows(batch.reviews).with_columns(before=ids[old.aspects], after=ids[new.aspects], swing=swing)
    switched = rows.filter(pl.col("before") != pl.col("after")).sort("swing", descending=True, maintain_order=True)

    words = commonest(batch.tokens, _WORDS)
    words = words.filter(words.str.contains(r"\p{L}"))
    was, now = (_standardised(model.model.word_weights(words)) for model in models)
    movers = [(int(id), _risers(words, was, now, k), _risers(words, now, was, k)) for k, id in enumerate(ids)]
    schema = {"aspect_id": pl.Int64(), "gained": pl.List(pl.String), "lost": pl.List(pl.String)}
    return Changes(len(rows), switched.drop("swing"), pl.DataFrame(movers, schema, orient="row"))


def _standardised(weights: np.ndarray) -> np.ndarray:
    """Neither a word's mean weight nor the model's overall scale says anything about one aspect."""
    weights = weights - weights.mean(axis=1, keepdims=True)
    return weights / max(float(np.sqrt(np.square(weights).sum() / max(weights.size, 1))), 1e-9)


def _risers(words: pl.Series, start: np.ndarray, end: np.ndarray, aspect: int) -> list[str]:
    """Among the words that end up speaking most for the aspect."""
    rise = (end - start)[:, aspect] * (end.argmax(axis=1) == aspect)
    order = np.argsort(-rise, kind="stable")[:_MOVERS]
    return words[order[rise[order] > 0.02]].to_list()
