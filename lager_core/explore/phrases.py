"""Text as terms: content words, set phrases ("front desk") and their negations ("not clean").

A token belongs to one term at most, so a phrase leaves no fragments and "not clean" is no evidence for "clean".
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from lager_core.corpus import grammar
from lager_core.corpus.grammar import CONTENT, DEGREE, FILLER, MARK, NEGATION
from lager_core.corpus.tokens import Tokens, lookup

_VOCABULARY = 30_000
_PHRASE_COUNT = 4  # uses that a phrase needs
_PHRASE_BOND = 0.45  # and its normalised pointwise mutual information
_REACH = 3  # tokens from a negation to its term, as in "not at all clean"


class Uses(NamedTuple):
    """Where terms occur, one entry for each use."""

    codes: np.ndarray  # which term: see `Phrasebook.parts`
    sentences: np.ndarray
    first: np.ndarray  # token
    last: np.ndarray


@dataclass(frozen=True)
class Phrasebook:
    words: pl.Series  # (V,) the last is empty, and stands for unknown words and for none
    roles: np.ndarray  # (V,)
    pairs: np.ndarray  # the phrases, as first * V + second

    @staticmethod
    def learn(tokens: Tokens, language: str, content: Collection[str] = ()) -> "Phrasebook":
        counts = tokens.counts()
        common = np.argsort(-counts, kind="stable")[:_VOCABULARY]
        words = pl.concat([tokens.words[common], pl.Series([""])])
        book = Phrasebook(words, grammar.roles(words, language, content), np.empty(0, np.int64))
        return Phrasebook(words, book.roles, book._phrases(tokens, np.append(counts[common], 1)))

    def find(self, tokens: Tokens) -> Uses:
        ids, sentence = self._ids(tokens), tokens.sentence_of_token
        role = self.roles[ids]
        places, pairs = self._neighbours(ids, sentence)
        opens = places[pl.Series(pairs).is_in(pl.Series(self.pairs).implode()).to_numpy()]
        opens = opens[np.diff(opens, prepend=-2) > 1]  # of two that overlap, the first
        second = np.full(len(ids), len(self.words) - 1, np.int32)
        second[opens], role[opens], role[opens + 1] = ids[opens + 1], CONTENT, FILLER

        kept = np.flatnonzero((role != FILLER) & (role != DEGREE))
        is_term = role[kept] == CONTENT
        at, before = kept[is_term], np.roll(kept, 1)[is_term]
        negated = (role[before] == NEGATION) & (before < at) & (at - before <= _REACH)
        negated &= sentence[before] == sentence[at]
        codes = (ids[at].astype(np.int64) * len(self.words) + second[at]) * 2 + negated
        return Uses(codes, sentence[at], np.where(negated, before, at), at + (second[at] < len(self.words) - 1))

    def parts(self, codes: np.ndarray) -> tuple[pl.Series, pl.Series, np.ndarray]:
        """Each term's first word, its second word or "", and whether it is negated."""
        first, second = np.divmod(codes // 2, len(self.words))
        return self.words[first], self.words[second], codes % 2 == 1

    def _ids(self, tokens: Tokens) -> np.ndarray:
        return (lookup(tokens.words, self.words) % len(self.words))[tokens.ids]

    def _neighbours(self, ids: np.ndarray, sentence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where a word that may open a phrase has another word after it, and the code of the pair."""
        role = self.roles[ids]
        opens = (role == CONTENT) | (role == DEGREE)
        places = np.flatnonzero(opens[:-1] & (role[1:] != MARK) & (sentence[:-1] == sentence[1:]))
        return places, ids[places].astype(np.int64) * len(self.words) + ids[places + 1]

    def _phrases(self, tokens: Tokens, counts: np.ndarray) -> np.ndarray:
        """Content words that keep company, and pairs that people also write as one word ("check in")."""
        pairs, together = np.unique(
            self._neighbours(self._ids(tokens), tokens.sentence_of_token)[1], return_counts=True
        )
        pairs, together = pairs[together >= _PHRASE_COUNT], together[together >= _PHRASE_COUNT]
        first, second = np.divmod(pairs, len(self.words))
        total = counts.sum()
        bond = np.log(together / counts[first] * total / counts[second]) / np.log(total / together)
        joined = lookup(self.words[first] + self.words[second], self.words)
        compound = (self.roles[joined] == CONTENT) & (counts[joined] >= np.maximum(_PHRASE_COUNT, together / 50))
        compound &= (bond >= _PHRASE_BOND / 2) & (self.words[second].str.len_chars() > 1).to_numpy()  # not "room's"
        return pairs[compound | ((self.roles[second] == CONTENT) & (bond >= _PHRASE_BOND))]


def wordings(tokens: Tokens, uses: Uses, codes: np.ndarray) -> pl.Series:
    """How each of these terms is most often written."""
    helped = tokens.words.is_in(grammar.AUXILIARIES).to_numpy()[tokens.ids[uses.first - 1]]
    helped &= (uses.codes % 2 == 1) & (uses.first > tokens.sentence_offsets[uses.sentences])
    places = (uses.first - helped).astype(np.int32)[:, None] + np.arange(_REACH + 3, dtype=np.int32)
    ids = np.where(places <= uses.last[:, None], tokens.ids.take(places, mode="clip"), len(tokens.words))
    written = pl.DataFrame(ids, orient="row").with_columns(code=uses.codes)
    written = (
        written.group_by(pl.all()).len().sort("len", *written.columns, descending=True).unique("code", keep="first")
    )
    written = pl.DataFrame({"code": codes}).join(written, on="code", how="left", maintain_order="left")
    words = pl.concat([tokens.words, pl.Series([None], dtype=pl.String)])
    columns = [words[column] for column in written.drop("code", "len")]
    text = pl.concat_str(columns, separator=" ", ignore_nulls=True)
    return pl.select(text.str.replace_all(r"(\p{Han}) (\p{Han})", "$1$2").alias("word")).to_series()
