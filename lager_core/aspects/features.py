"""What the default model sees in a sentence. Stored weights depend on these exact hashes and columns."""

import zlib
from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from lager_core.aspects.vocabulary import word_counts
from lager_core.corpus.tokens import Tokens, offsets, owners

HASH_BITS = 18
BUCKETS = 1 << HASH_BITS
CONSTANT, FIRST, LAST, ALONE = range(4)  # columns of `Features.shape`; length and position follow
SHAPE = 10
_OPENING_WORDS = 4
_WORD_WEIGHT, _FORM_WEIGHT, _PAIR_WEIGHT, _OPENER_WEIGHT = 0.6, 1.3, 0.8, 0.45  # larger ones are penalised less
_MIX = np.uint32(0x9E3779B1)


@dataclass(frozen=True)
class Features:
    words: sp.csr_array  # (S, V) over the tokens' own vocabulary
    pairs: sp.csr_array  # (S, BUCKETS) each word with the one before
    openers: sp.csr_array  # (S, BUCKETS) the first few words
    shape: np.ndarray  # (S, SHAPE + C) the sentence's place and length, then its strongest cue for each aspect

    @staticmethod
    def of(tokens: Tokens, importance: np.ndarray, cues: np.ndarray) -> "Features":
        """`importance` (V,) and `cues` (V, C) are over the tokens' vocabulary."""
        codes = _codes(tokens.words)[tokens.ids]
        return Features(
            bag_of_words(tokens, importance),
            _pairs(tokens, codes),
            _openers(tokens, codes),
            np.hstack([_shape(tokens), _strongest(tokens, cues)]),
        )

    def scores(self, theta: np.ndarray, hashed: np.ndarray, shape: np.ndarray) -> np.ndarray:
        return self.words @ theta + self.pairs @ hashed + self.openers @ hashed + self.shape @ shape


def bag_of_words(tokens: Tokens, importance: np.ndarray) -> sp.csr_array:
    """(S, V) words weighed by importance, in rows of about unit length."""
    bags = word_counts(tokens)
    length = np.sqrt(bags @ np.square(importance) + np.float32(0.05))
    bags.data = importance[tokens.ids] / np.repeat(length, np.diff(tokens.sentence_offsets))
    return bags


def forms(words: pl.Series) -> sp.csr_array:
    """(V, BUCKETS) each word and its runs of three to five letters, so that other forms and misspellings count."""
    marked = "<" + words.str.head(24) + ">"
    letters = np.frombuffer(marked.str.join().item().encode("utf-32-le"), np.uint32)
    word = owners(offsets(marked.str.len_chars().to_numpy()))
    rows, columns, codes = [], [], letters
    for size in range(2, 6):
        codes = codes[:-1] * _MIX + letters[size - 1 :]
        if size >= 3:
            within = word[: len(codes)] == word[size - 1 :]
            rows.append(word[: len(codes)][within])
            columns.append(_bucket(codes[within]))
    row = np.concatenate(rows)
    values = np.concatenate([_FORM_WEIGHT / np.sqrt(np.bincount(row))[row], np.full(len(words), _WORD_WEIGHT)]).astype(
        np.float32
    )
    places = np.concatenate([row, np.arange(len(words))]), np.concatenate([*columns, _bucket(_codes(words))])
    return sp.csr_array((values, places), (len(words), BUCKETS))


def _codes(words: pl.Series) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, words.cast(pl.Binary).to_list()), np.uint32, len(words))


def _bucket(codes: np.ndarray) -> np.ndarray:
    return ((codes * _MIX) >> np.uint32(32 - HASH_BITS)).view(np.int32)


def _pairs(tokens: Tokens, codes: np.ndarray) -> sp.csr_array:
    lengths = np.diff(tokens.sentence_offsets)
    before = np.roll(codes, 1)
    before[tokens.sentence_offsets[:-1][lengths > 0]] = 1
    values = np.repeat((_PAIR_WEIGHT / np.sqrt(lengths.clip(1))).astype(np.float32), lengths)
    bounds = tokens.sentence_offsets.astype(np.int32)
    return sp.csr_array((values, _bucket(before * _MIX + codes), bounds), (len(lengths), BUCKETS))


def _openers(tokens: Tokens, codes: np.ndarray) -> sp.csr_array:
    lengths = np.diff(tokens.sentence_offsets).clip(max=_OPENING_WORDS)
    bounds = offsets(lengths)
    rank = np.arange(bounds[-1]) - np.repeat(bounds[:-1], lengths)
    opening = codes[np.repeat(tokens.sentence_offsets[:-1], lengths) + rank]
    values = (_OPENER_WEIGHT * 0.6 ** np.arange(_OPENING_WORDS)).astype(np.float32)[rank]
    return sp.csr_array((values, _bucket(~opening), bounds.astype(np.int32)), (len(lengths), BUCKETS))


def _shape(tokens: Tokens) -> np.ndarray:
    review = tokens.review_of_sentence
    count = np.diff(tokens.review_offsets)[review]
    rank = np.arange(len(review)) - tokens.review_offsets[review]
    several = count > 1
    position = ((rank + 0.5) / count * 4).astype(np.float32)
    fifths = [0.6 * several * (1 - np.abs(position - fifth)).clip(0) for fifth in range(5)]
    length = 0.6 * (np.log1p(np.diff(tokens.sentence_offsets)) - 2.4)
    columns = [np.ones(len(review)), several & (rank == 0), several & (rank == count - 1), ~several, length, *fifths]
    return np.array(columns, np.float32).T


def _strongest(tokens: Tokens, cues: np.ndarray) -> np.ndarray:
    """A soft maximum over the words, which a long sentence does not water down as it does their sum."""
    strongest = np.log1p(word_counts(tokens) @ np.exp(2 * cues.clip(max=20))) / 2
    size = cues.shape[1]
    return strongest @ (np.eye(size) - 1 / max(size, 1)).astype(np.float32)  # less each row's mean
