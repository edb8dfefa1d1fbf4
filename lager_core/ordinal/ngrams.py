"""The frequent runs of words in a corpus, found by hashing so that no run is ever spelled out."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import polars as pl

from lager_core.corpus.tokens import Tokens, lookup
from lager_core.ordinal.compiling import kernel
from lager_core.ordinal.threads import together

_BITS = 22
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Bags(NamedTuple):
    """The n-grams of each sentence, laid out like `Tokens`."""

    ids: np.ndarray  # unsigned, which spares the kernels a test for negative indices
    sentence_offsets: np.ndarray
    review_offsets: np.ndarray


@dataclass(frozen=True)
class Ngrams:
    words: pl.Series
    longest: int
    buckets: np.ndarray  # (F,) the hash of each n-gram, most frequent first

    def __len__(self) -> int:
        return len(self.buckets)

    @staticmethod
    def fit(tokens: Tokens, longest: int, most: int, least_count: int) -> "Ngrams":
        halves = together(*(partial(_count, tokens.ids, bounds, longest) for bounds in _halves(tokens)))
        counts = halves[0] + halves[1]
        frequent = np.flatnonzero(counts >= least_count)
        return Ngrams(tokens.words, longest, frequent[np.argsort(~counts[frequent], kind="stable")[:most]])

    def bags(self, tokens: Tokens) -> Bags:
        ids = np.empty(self.longest * len(tokens.ids), np.int32)
        encode = partial(_encode, tokens.ids, lookup(tokens.words, self.words), self.longest, self._places)
        first, second = _halves(tokens)
        rest = ids[self.longest * second[0] :]
        before, after = together(partial(encode, first, ids), partial(encode, second, rest))
        ids[before[-1] : before[-1] + after[-1]] = rest[: after[-1]]
        bounds = np.concatenate([before, before[-1] + after[1:]])
        return Bags(ids[: bounds[-1]].view(np.uint32), bounds, np.array(tokens.review_offsets))

    @cached_property
    def _places(self) -> np.ndarray:
        places = np.full(1 << _BITS, -1, np.int32)
        places[self.buckets] = np.arange(len(self))
        return places


def _halves(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The sentences' bounds, shared between two cores."""
    middle = tokens.n_sentences // 2
    return tokens.sentence_offsets[: middle + 1], tokens.sentence_offsets[middle:]


@kernel()
def _extend(run: np.uint64, word: int) -> np.uint64:
    return (run ^ (run >> np.uint64(29)) ^ np.uint64(word + 2)) * _GOLDEN


@kernel()
def _bucket(run: np.uint64) -> np.uint64:
    return run >> np.uint64(64 - _BITS)


@kernel()
def _count(words: np.ndarray, bounds: np.ndarray, longest: int) -> np.ndarray:
    counts = np.zeros(1 << _BITS, np.uint16)
    for sentence in range(len(bounds) - 1):
        first = bounds[sentence]
        for last in range(first, bounds[sentence + 1]):
            run = np.uint64(0)
            for at in range(last, max(last - longest, first - 2), -1):  # a run may begin with the sentence's start
                run = _extend(run, words[at] if at >= first else -1)
                counts[_bucket(run)] += counts[_bucket(run)] < 0x7FFF  # so that two halves can be added
    return counts


@kernel()
def _encode(
    words: np.ndarray, known: np.ndarray, longest: int, places: np.ndarray, bounds: np.ndarray, ids: np.ndarray
) -> np.ndarray:
    """Fill `ids` with the places of the kept n-grams, and return where each sentence's begin."""
    offsets, filled = np.zeros(len(bounds), np.int64), 0
    for sentence in range(len(bounds) - 1):
        first, start = bounds[sentence], filled
        for last in range(first, bounds[sentence + 1]):
            run = np.uint64(0)
            for at in range(last, max(last - longest, first - 2), -1):
                if at >= first and known[words[at]] < 0:
                    break
                run = _extend(run, known[words[at]] if at >= first else -1)
                ids[filled] = _bucket(run)
                filled += 1
        hashed, filled = filled, start
        for at in range(start, hashed):  # a loop of its own, so that the cache misses overlap
            ids[filled] = places[ids[at]]
            filled += ids[filled] >= 0
        offsets[sentence + 1] = filled
    return offsets
