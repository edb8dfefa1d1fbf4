from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from lager_core.corpus.tokens import Tokens
from lager_core.ordinal.ngrams import Ngrams

_MOST = 100_000
_LEAST_COUNT = 5


@dataclass(frozen=True)
class TfIdf:
    """Words and pairs of words, with log counts, and each review scaled to length 1."""

    ngrams: Ngrams
    idf: np.ndarray  # (F,)

    @staticmethod
    def fit(tokens: Tokens, most_share: float = 1.0) -> "TfIdf":
        """An n-gram that more than `most_share` of the reviews hold is a stop word of this corpus."""
        ngrams = Ngrams.fit(tokens, 2, _MOST, _LEAST_COUNT)
        holding = np.bincount(_counts(ngrams, tokens).indices, minlength=max(1, len(ngrams)))
        idf = 1 + np.log((1 + tokens.n_reviews) / (1 + holding))
        return TfIdf(ngrams, idf * (holding <= most_share * tokens.n_reviews))

    def matrix(self, tokens: Tokens) -> sp.csr_array:
        """(R, F)"""
        rows = _counts(self.ngrams, tokens)
        rows.data = (1 + np.log(rows.data)) * self.idf[rows.indices]
        rows.eliminate_zeros()
        rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
        return rows


def _counts(ngrams: Ngrams, tokens: Tokens) -> sp.csr_array:
    ids, sentence_offsets, review_offsets = ngrams.bags(tokens)
    entries = (np.ones(len(ids)), ids.view(np.int32), sentence_offsets[review_offsets].astype(np.int32))
    counts = sp.csr_array(entries, shape=(tokens.n_reviews, max(1, len(ngrams))))
    counts.sum_duplicates()
    return counts
