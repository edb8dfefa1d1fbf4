"""What a forecast rests on, found by leaving parts of the review out. It works for any model."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lager_core.corpus.tokens import Tokens, offsets
from lager_core.ordinal.rated import Forecast, Rated

_BUDGET = 1_000_000  # tokens, over all the shortened copies of a review


@dataclass(frozen=True)
class Influence:
    """How far each part raises the expected level of each of K ratings."""

    sentences: np.ndarray  # (S, K)
    words: list[str]
    of_words: np.ndarray  # (len(words), K)


def influence(forecast: Callable[[Rated], Forecast], review: Rated) -> Influence:
    """In a very long review, neighbouring sentences share an answer, and only the strongest ones' words are tried."""
    tokens = review.tokens
    most, sentence = max(8, _BUDGET // max(1, len(tokens.ids))), tokens.sentence_of_token
    runs = min(most, tokens.n_sentences)
    run = np.arange(tokens.n_sentences) * runs // max(1, tokens.n_sentences)
    of_sentences = (_gains(forecast, review, run[sentence], np.arange(runs)) / np.bincount(run)[:, None])[run]
    strongest_first = tokens.ids[np.argsort(-np.abs(of_sentences).sum(axis=1)[sentence], kind="stable")]
    words = strongest_first[np.sort(np.unique(strongest_first, return_index=True)[1])][:most]
    return Influence(of_sentences, tokens.words[words].to_list(), _gains(forecast, review, tokens.ids, words))


def _gains(forecast: Callable[[Rated], Forecast], review: Rated, part_of: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """(len(parts), K) the forecast of the whole review, less that of a copy without the tokens of each part."""
    tokens, kept = review.tokens, part_of != np.append(parts, -1)[:, None]
    lengths = np.diff(np.pad(kept.cumsum(axis=1), [(0, 0), (1, 0)])[:, tokens.sentence_offsets], axis=1)
    stays = (lengths > 0) | (np.diff(tokens.sentence_offsets) == 0)
    sentences, copies = np.nonzero(stays)[1], np.zeros(len(kept), int)
    bounds = offsets(lengths[stays]), offsets(stays.sum(axis=1))
    shortened = Tokens(tokens.words, tokens.ids[np.nonzero(kept)[1]], *bounds, tokens.opens_paragraph[sentences])
    levels, items = review.levels[copies], review.items[copies]
    expected = forecast(replace(review, tokens=shortened, levels=levels, topics=review.topics[sentences], items=items))
    return expected.expected[-1] - expected.expected[:-1]
