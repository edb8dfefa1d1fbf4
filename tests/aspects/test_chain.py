from itertools import pairwise, product

import numpy as np
import polars as pl
import pytest

from lager_core.aspects.chain import GAPS, Chain
from lager_core.corpus.batch import Batch


@pytest.mark.parametrize("seed", range(10))
def test_the_chain_agrees_with_summing_over_every_path(seed):
    rng = np.random.default_rng(seed)
    texts = ["".join(rng.choice(["One. ", "Two. ", "Three.\n"], rng.integers(0, 6))) for _ in range(6)]
    tokens = Batch.of(pl.DataFrame({"text": texts})).tokens
    evidence, transitions = rng.random((tokens.n_sentences, 3)), rng.random((GAPS, 3, 3))
    posterior, steps, log_partition = np.zeros_like(evidence), np.zeros_like(transitions), 0
    for first, last in pairwise(tokens.review_offsets):
        breaks = tokens.opens_paragraph[first:last]
        gaps, rows = (1 + breaks[1:]) * breaks.any(), np.arange(first, last)
        paths = [np.array(path, int) for path in product(range(3), repeat=last - first)]
        weights = np.array([evidence[rows, p].prod() * transitions[gaps, p[:-1], p[1:]].prod() for p in paths])
        log_partition += np.log(weights.sum())
        for path, share in zip(paths, weights / weights.sum(), strict=True):
            posterior[rows, path] += share
            np.add.at(steps, (gaps, path[:-1], path[1:]), share)

    found = Chain(tokens).expectations(evidence, transitions)
    for value, expected in zip(found, (posterior, steps, log_partition), strict=True):
        np.testing.assert_allclose(value, expected)
