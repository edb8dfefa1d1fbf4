"""What words mean, as vectors: learned from the company they keep in the corpus, and from the encoder."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from lager_core import progress
from lager_core.aspects.descent import descend
from lager_core.aspects.encoder import Encoder
from lager_core.aspects.features import bag_of_words
from lager_core.aspects.vocabulary import commonest, rows_for, word_counts
from lager_core.corpus.tokens import Tokens
from lager_core.corpus.words import words_of

UNKNOWN = 0.7  # the importance of a word outside the vocabulary
_VOCABULARY = 30_000
_CONTEXT_WORDS = 5_000
_FEW_SENTENCES = 5  # the company of a word seen this often counts half
_CORPUS_WIDTH = 96
_ENCODER_WIDTH = 96
_ENCODED_WORDS = 7_000
_ENCODED_SENTENCES = 4_000


@dataclass(frozen=True)
class Meaning:
    words: pl.Series  # (V,)
    importance: np.ndarray  # (V,) from 0 to 1; rare words count for more
    vectors: np.ndarray  # (V, D), centred and scaled so that those of sentences are, too
    encoded: bool  # whether the encoder taught

    def vectors_of(self, words: pl.Series) -> np.ndarray:
        return rows_for(words, self.words, self.vectors)


def learn_meaning(sample: Tokens, names: list[str], encode: Encoder | None) -> Meaning:
    """For the sample's commonest words and the aspects' `names`, which the encoder knows if no review does."""
    progress.report("Learning what words mean here")
    words, named = commonest(sample, _VOCABULARY), words_of(pl.Series(names)).explode().drop_nulls()
    sample = sample.recode(pl.concat([words[:_CONTEXT_WORDS], named, words]).unique(maintain_order=True))
    present = word_counts(sample).copy()
    present.sum_duplicates()
    present.data[:] = 1
    seen = present.sum(axis=0)
    rarity = np.log((1 + sample.n_sentences) / (1 + seen)) + 1
    importance = ((rarity / (np.log1p(sample.n_sentences) + 1)) ** 0.75).astype(np.float32)
    chosen = np.sort(np.random.default_rng(0).permutation(sample.n_sentences)[:_ENCODED_SENTENCES])
    bags = bag_of_words(sample, importance)[chosen]
    reliability = (seen / (seen + _FEW_SENTENCES)).astype(np.float32)
    sources = [_standardised(_from_company(present) * reliability[:, None], bags)]
    if encode:
        sources.append(_standardised(_from_encoder(encode, sample, chosen, bags, sources[0]), bags))
    return Meaning(sample.words, importance, np.hstack(sources), encode is not None)


def unit(rows: np.ndarray) -> np.ndarray:
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)).astype(np.float32)


def _from_company(present: sp.csr_array) -> np.ndarray:
    """A randomised SVD of the positive mutual information between words in a sentence."""
    together = (present.T @ present[:, :_CONTEXT_WORDS]).tocoo()
    together.data[together.row == together.col] = 0
    together.eliminate_zeros()
    word, context = together.sum(axis=1), together.sum(axis=0) ** 0.75
    together.data = np.log(together.data * context.sum() / (word[together.row] * context[together.col])).clip(0)
    information = together.tocsr()
    information.eliminate_zeros()
    basis = np.random.default_rng(0).standard_normal((information.shape[1], _CORPUS_WIDTH + 10), np.float32)
    for _ in range(2):
        basis = np.linalg.qr(information.T @ (information @ basis))[0]
    projected = information @ basis
    return unit(projected @ _principal_axes(projected, _CORPUS_WIDTH))


def _from_encoder(
    encode: Encoder, sample: Tokens, chosen: np.ndarray, bags: sp.csr_array, company: np.ndarray
) -> np.ndarray:
    """Word vectors whose sum over a sentence comes near the encoder's vector for it, so a linear model can stand in."""
    alone = encode(sample.words[:_ENCODED_WORDS].to_list(), "The encoder is reading the vocabulary")
    alone = np.pad(alone - alone.mean(axis=0), ((0, len(sample.words) - len(alone)), (0, 0)))
    bounds = zip(sample.sentence_offsets[chosen], sample.sentence_offsets[chosen + 1], strict=True)
    words = np.array(sample.words.to_list(), object)
    target = encode([" ".join(words[sample.ids[a:b]]) for a, b in bounds], "The encoder is reading sample sentences")
    target -= target.mean(axis=0)
    axes = _principal_axes(target, _ENCODER_WIDTH)
    target = target @ axes

    known = np.hstack([alone, company / 2])
    summed = bags @ known
    summed -= summed.mean(axis=0)
    as_is = np.pad(axes, ((0, company.shape[1]), (0, 0))) / 2
    start = known @ np.linalg.solve(
        summed.T @ summed + 10 * np.eye(len(as_is), dtype="f"), summed.T @ target + 10 * as_is
    )

    def misfit(vectors: np.ndarray) -> tuple[float, np.ndarray]:
        error, drift = bags @ vectors - target, vectors - start
        return float(np.vdot(error, error) + np.vdot(drift, drift) / 2) / 2, bags.T @ error + drift / 2

    return descend(misfit, start, (bags * bags).sum(axis=0)[:, None] + 0.5, 10)


def _principal_axes(rows: np.ndarray, count: int) -> np.ndarray:
    return np.linalg.eigh(rows.T @ rows)[1][:, ::-1][:, :count]


def _standardised(vectors: np.ndarray, bags: sp.csr_array) -> np.ndarray:
    usage = bags.sum(axis=0)
    vectors = vectors - usage @ vectors / max(usage.sum(), 1e-9)
    spread = np.sqrt(np.square(bags @ vectors).sum(axis=1).mean())
    return (vectors / max(spread, 0.1)).astype(np.float32)
