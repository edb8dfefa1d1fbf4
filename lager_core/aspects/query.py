"""Which reviews would teach a model most, for each sentence that someone has to read."""

import numpy as np

from lager_core.aspects.model import Segmentation
from lager_core.corpus.tokens import Tokens


def instructive(tokens: Tokens, reading: Segmentation, count: int) -> np.ndarray:
    """The numbers of up to `count` reviews, best first.

    A review is worth the doubt in its sentences, more so about rare aspects. Each choice makes doubt about the same
    aspects worth less, so that a batch is varied.
    """
    chances = reading.probabilities
    doubt = np.zeros((tokens.n_reviews, chances.shape[1]))
    np.add.at(doubt, tokens.review_of_sentence, chances * (1 - chances) * (1 - reading.ambiguous[:, None]))
    doubt /= np.diff(tokens.review_offsets)[:, None] + 3  # opening a review costs about as much as three sentences
    worth = (chances.sum(axis=0) + 1) ** -0.5
    covered, chosen = np.zeros(chances.shape[1]), np.zeros(0, int)
    for _ in range(min(count, tokens.n_reviews)):
        gain = doubt @ (worth / np.sqrt(1 + 10 * covered))
        gain[chosen] = -1
        chosen = np.append(chosen, gain.argmax())
        covered += doubt[chosen[-1]]
    return chosen
