"""Full-text search over token arrays: words, `"exact phrases"` and `prefix*`, all of which must occur."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lager_core.corpus.tokens import Tokens
from lager_core.corpus.words import words_of
from lager_core.errors import LagerError

MOST_TERMS = 12


@dataclass(frozen=True)
class Term:
    words: tuple[str, ...]  # in a row
    is_prefix: bool = False  # the last word may go on

    def sentences(self, tokens: Tokens) -> np.ndarray:
        """The sentence in which each occurrence begins, ascending. None runs on into the next review."""
        wanted = [self._matching(tokens.words, step) for step in range(len(self.words))]
        if not wanted or not all(each.any() for each in wanted):
            return np.empty(0, np.int64)
        rarest = self.words.index(max(self.words, key=len))  # most likely
        low, high = np.flatnonzero(wanted[rarest])[[0, -1]].tolist()  # close together in a sorted vocabulary
        ids = tokens.ids[rarest : max(0, len(tokens.ids) - len(wanted) + 1) + rarest]
        places = np.flatnonzero(ids == low if low == high else (low <= ids) & (ids <= high))
        for step, matching in enumerate(wanted):
            if step != rarest or not matching[low:high].all():
                places = places[matching[tokens.ids[places + step]]]
        if len(self.words) > 1:
            bounds = tokens.sentence_offsets[tokens.review_offsets]
            places = places[places + len(self.words) <= bounds[np.searchsorted(bounds, places, "right")]]
        return np.searchsorted(tokens.sentence_offsets, places, "right") - 1

    def _matching(self, vocabulary: pl.Series, step: int) -> np.ndarray:
        open_ended = self.is_prefix and step == len(self.words) - 1
        word = self.words[step]
        return (vocabulary.str.starts_with(word) if open_ended else vocabulary == word).to_numpy()


def phrase(text: str) -> Term:
    return Term(tuple(words_of(pl.Series([text]))[0]), text.endswith("*"))


def parse(query: str) -> list[Term]:
    """A query with no words in it gives one term that matches nothing."""
    parts = [quoted or bare for quoted, bare in re.findall(r'["“„«]([^"“”»]*)["“”»]?|([^\s"“„«]+)', query)]
    if len(parts) > MOST_TERMS:
        raise LagerError(f"A search can have {MOST_TERMS} words or phrases at most. Put a long passage in quotes.")
    terms = [phrase(part.rstrip(",:") or part) for part in parts if part]
    return [term for term in terms if term.words] or terms[:1]


def matches(tokens: Tokens, terms: Sequence[Term], among: np.ndarray) -> np.ndarray:
    """(S,) how many terms each sentence holds, in reviews that have them all `among` these (S,) sentences."""
    review = tokens.review_of_sentence
    counts, complete = np.zeros(tokens.n_sentences, np.int8), np.ones(tokens.n_reviews, bool)
    for term in terms:
        found = term.sentences(tokens)
        found = found[among[found]]
        counts[found] += 1
        complete &= np.bincount(review[found], minlength=tokens.n_reviews) > 0
    return counts * complete[review]


def highlight(text: str, terms: Sequence[Term]) -> list[str]:
    """The text cut so that every second piece is a match."""
    patterns = [
        r"\W*".join(re.escape(word).replace("n't", " ?n['’]t") for word in term.words) + r"\w*" * term.is_prefix
        for term in terms
        if term.words
    ]
    letter = r"[^\W\u3400-\u9fff]"  # Chinese words have no edges
    return re.split(rf"(?i)(?<!{letter})({'|'.join(patterns)})(?!{letter})", text) if patterns else [text]
