"""Reviews as arrays of word numbers: what every model and search reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Tokens:
    words: pl.Series  # (V,) the vocabulary
    ids: np.ndarray  # (T,) each token's place in `words`
    sentence_offsets: np.ndarray  # (S + 1,) sentence s is ids[sentence_offsets[s] : sentence_offsets[s + 1]]
    review_offsets: np.ndarray  # (R + 1,) the same for each review's sentences
    opens_paragraph: np.ndarray  # (S,) a line break stands before the sentence

    @property
    def n_sentences(self) -> int:
        return len(self.sentence_offsets) - 1

    @property
    def n_reviews(self) -> int:
        return len(self.review_offsets) - 1

    @property
    def review_of_sentence(self) -> np.ndarray:
        return owners(self.review_offsets)

    @property
    def sentence_of_token(self) -> np.ndarray:
        return owners(self.sentence_offsets)

    def counts(self) -> np.ndarray:
        """(V,) how often each word occurs."""
        return np.bincount(self.ids, minlength=len(self.words))

    def sentences_of(self, reviews: np.ndarray) -> np.ndarray:
        """The numbers of these reviews' sentences, in order."""
        return ranges(self.review_offsets, reviews)

    def take(self, reviews: np.ndarray) -> "Tokens":
        sentences = self.sentences_of(reviews)
        return Tokens(
            self.words,
            self.ids[ranges(self.sentence_offsets, sentences)],
            offsets(self.sentence_offsets[sentences + 1] - self.sentence_offsets[sentences]),
            offsets(self.review_offsets[reviews + 1] - self.review_offsets[reviews]),
            self.opens_paragraph[sentences],
        )

    def compact(self) -> "Tokens":
        """The same text over only the words that it uses."""
        used = self.counts() > 0
        return replace(self, words=self.words.filter(used), ids=(np.cumsum(used, dtype=np.int32) - 1)[self.ids])

    def recode(self, words: pl.Series) -> "Tokens":
        """The same text over another vocabulary, less the tokens that it lacks."""
        ids = lookup(self.words, words)[self.ids]
        known = ids >= 0
        lost_before = np.searchsorted(np.flatnonzero(~known), self.sentence_offsets)
        return replace(self, words=words, ids=ids[known], sentence_offsets=self.sentence_offsets - lost_before)

    @staticmethod
    def concat(parts: Sequence["Tokens"]) -> "Tokens":
        words = pl.concat([part.words for part in parts]).unique().sort()
        return Tokens(
            words,
            np.concatenate([lookup(part.words, words)[part.ids] for part in parts]),
            offsets(np.concatenate([np.diff(part.sentence_offsets) for part in parts])),
            offsets(np.concatenate([np.diff(part.review_offsets) for part in parts])),
            np.concatenate([part.opens_paragraph for part in parts]),
        )


def lookup(wanted: pl.Series, among: pl.Series) -> np.ndarray:
    """The place of each wanted string among distinct others, or -1."""
    places = among.to_frame("key").with_row_index("place")
    found = wanted.to_frame("key").join(places, on="key", how="left", maintain_order="left")
    return found["place"].cast(pl.Int32).fill_null(-1).to_numpy(writable=True)


def offsets(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(bounds: np.ndarray) -> np.ndarray:
    """For each element, which of the ranges between `bounds` holds it."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def ranges(bounds: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The elements of the chosen ranges between `bounds`, one range after another."""
    starts = bounds[chosen]
    lengths = bounds[chosen + 1] - starts
    return np.repeat(starts - offsets(lengths)[:-1], lengths) + np.arange(lengths.sum())
