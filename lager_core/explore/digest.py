"""A model's reading of a shard in five bytes a sentence, so that a whole corpus can be filtered and ranked."""

from dataclasses import dataclass

import numpy as np

from lager_core.aspects.model import Segmentation
from lager_core.corpus.tokens import Tokens
from lager_core.explore.lexicon import Lexicon

_QUOTABLE = {0: 0.1, 3: 0.35, 9: 1.0, 32: 1.0, 80: 0.4}  # by a sentence's length in tokens


@dataclass(frozen=True)
class Digest:
    """S sentences in R reviews. Shares are in percent."""

    review_offsets: np.ndarray  # (R + 1,)
    aspects: np.ndarray  # (S,) the likeliest
    confidence: np.ndarray  # (S,) its probability
    ambiguous: np.ndarray  # (S,) more likely than not about no one aspect
    quotable: np.ndarray  # (S,) how well it would stand for its aspect, alone
    tone: np.ndarray  # (S,) from -100 (complaint) to 100 (praise)

    @staticmethod
    def of(tokens: Tokens, segmentation: Segmentation, lexicon: Lexicon) -> "Digest":
        aspects, confidence = segmentation.aspects, segmentation.probabilities.max(axis=1)
        length = np.interp(np.diff(tokens.sentence_offsets), list(_QUOTABLE), list(_QUOTABLE.values()))
        return Digest(
            tokens.review_offsets.astype(np.int32),
            aspects.astype(np.int8),
            _percent(confidence),
            segmentation.ambiguous >= 0.5,
            _percent(confidence * (1 - segmentation.ambiguous) * length),
            _percent(lexicon.tone(tokens, aspects)),
        )

    def telling(self, sentences: np.ndarray, fraction: float | None) -> np.ndarray:
        """How well these sentences say why their aspect got a rating from 0 (worst) to 1 (best), or any rating."""
        quotable = self.quotable[sentences].astype(np.float32)
        if fraction is None:
            return quotable
        return quotable * (1 - np.abs(self.tone[sentences].astype(np.float32) / 200 + 0.5 - fraction)) ** 3


def _percent(shares: np.ndarray) -> np.ndarray:
    return np.round(100 * shares).astype(np.int8)
