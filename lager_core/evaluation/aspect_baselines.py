"""What the paper compares its aspect model with. Each is a `Teacher`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from lager_core.aspects.examples import Examples
from lager_core.aspects.matching import summarise
from lager_core.aspects.model import Segmentation
from lager_core.aspects.vocabulary import commonest, word_counts
from lager_core.corpus.tokens import Tokens
from lager_core.evaluation.folds import Reader, Teacher

_TOO_COMMON = 60  # the commonest words are left out of LDA's topics, in place of a stop list


def majority(labelled: Examples) -> Reader:
    counts = np.bincount(labelled.labels[labelled.labels >= 0], minlength=labelled.sentiment.shape[1]) + 1
    return _reader(lambda tokens: np.tile(np.log(counts), (tokens.n_sentences, 1)))


def maximum_entropy(labelled: Examples) -> Reader:
    return _classifier(LogisticRegression(C=10, max_iter=300), labelled)


def svm(labelled: Examples) -> Reader:
    return _classifier(LinearSVC(random_state=0), labelled)


def lda(sample: Tokens, n_aspects: int, seed: int) -> Teacher:
    """One topic for each aspect, learned from unlabelled sentences. The labels only match topics to aspects."""
    words = commonest(sample, 5_000)
    words = words[min(_TOO_COMMON, len(words) // 20) :]
    topics = LatentDirichletAllocation(
        n_aspects, learning_method="online", max_iter=2, batch_size=512, random_state=seed
    )
    topics.fit(_counts(sample, words))

    def teach(labelled: Examples) -> Reader:
        if not (known := labelled.labels >= 0).any():
            return majority(labelled)
        overlap = np.eye(n_aspects)[labelled.labels[known]].T @ topics.transform(_counts(labelled.tokens, words)[known])
        _, topic_of = linear_sum_assignment(overlap, maximize=True)
        return _reader(lambda tokens: np.log(topics.transform(_counts(tokens, words))[:, topic_of]))

    return teach


def _classifier(model: Any, labelled: Examples) -> Reader:
    known, words = labelled.labels >= 0, commonest(labelled.tokens, 50_000)
    if len(set(labelled.labels[known])) < 2 or not len(words):
        return majority(labelled)
    tfidf = TfidfTransformer(sublinear_tf=True)
    model.fit(tfidf.fit_transform(_counts(labelled.tokens, words)[known]), labelled.labels[known])

    def scores(tokens: Tokens) -> np.ndarray:
        margins = model.decision_function(tfidf.transform(_counts(tokens, words)))
        every = np.full((tokens.n_sentences, labelled.sentiment.shape[1]), -30.0)
        every[:, model.classes_] = margins if margins.ndim > 1 else np.column_stack([-margins, margins]) / 2
        return every

    return _reader(scores)


def _counts(tokens: Tokens, words: pl.Series) -> sp.csr_array:
    counts = word_counts(tokens.recode(words))
    counts.sum_duplicates()
    return counts


def _reader(score: Callable[[Tokens], np.ndarray]) -> Reader:
    def read(examples: Examples) -> Segmentation:
        chances = softmax(score(examples.tokens), axis=1)
        return Segmentation(chances, np.zeros(len(chances)), summarise(chances, examples.tokens.review_offsets))

    return read
