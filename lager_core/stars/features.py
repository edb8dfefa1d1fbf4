"""The star paper's three sets of features. Words are stemmed but not lemmatised."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from lager_core.corpus import grammar
from lager_core.corpus.tokens import Tokens, lookup
from lager_core.ordinal.tfidf import TfIdf
from lager_core.stars.polarity import Polarity

FEATURE_SETS = ("words", "both", "polarity")
_TOO_COMMON = 0.5  # of the reviews


@dataclass(frozen=True)
class Features:
    language: str
    polarity: Polarity
    words: TfIdf | None  # None for polarity alone
    centre: np.ndarray  # of the polarity features; empty for words alone
    spread: np.ndarray

    @staticmethod
    def fit(tokens: Tokens, chosen: str, language: str, polarity: Polarity) -> "Features":
        words = None if chosen == "polarity" else TfIdf.fit(_stemmed(tokens, language, polarity), _TOO_COMMON)
        counts = polarity.features(tokens) if chosen != "words" else np.zeros((1, 0))
        spread = counts.std(axis=0).clip(1e-3) * np.sqrt(counts.shape[1])  # to length 1, like the words
        return Features(language, polarity, words, counts.mean(axis=0), spread)

    def matrix(self, tokens: Tokens) -> sp.csr_array:
        parts = [self.words.matrix(_stemmed(tokens, self.language, self.polarity))] if self.words else []
        if len(self.centre):
            parts.append(sp.csr_array((self.polarity.features(tokens) - self.centre) / self.spread))
        return sp.hstack(parts, format="csr")


def _stemmed(tokens: Tokens, language: str, polarity: Polarity) -> Tokens:
    """Without stop words and marks, but with negations, words of polarity and exclamation marks."""
    tokens = tokens.compact()
    roles = grammar.roles(tokens.words, language, polarity.words.to_list())
    kept = tokens.recode(tokens.words.filter(pl.Series(roles > grammar.FILLER) | (tokens.words == "!")))
    stems = grammar.stems(kept.words, language)
    distinct = stems.unique().sort()
    return replace(kept, words=distinct, ids=lookup(stems, distinct)[kept.ids])
