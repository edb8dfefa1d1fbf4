"""Which words a model knows, and where the seed words are."""

import numpy as np
import polars as pl
import scipy.sparse as sp
import Stemmer

from lager_core.aspects.examples import Guidance
from lager_core.corpus.tokens import Tokens, lookup
from lager_core.corpus.words import words_of


def commonest(tokens: Tokens, limit: int) -> pl.Series:
    """The words that the text uses most, commonest first."""
    table = pl.DataFrame({"word": tokens.words, "count": tokens.counts()}).filter(pl.col("count") > 0)
    return table.sort("count", "word", descending=[True, False])["word"].head(limit)


def without(tokens: Tokens, banned: list[str]) -> Tokens:
    """The text less the banned words. Banning a phrase doesn't ban its words."""
    if not banned:
        return tokens
    singles = [phrase[0] for phrase in words_of(pl.Series(banned)).to_list() if len(phrase) == 1]
    return tokens.recode(tokens.words.filter(~tokens.words.is_in(singles)))


def word_counts(tokens: Tokens) -> sp.csr_array:
    """(S, V), sharing the token arrays: a word that is repeated has several entries."""
    ones = np.ones(len(tokens.ids), np.float32)
    shape = (tokens.n_sentences, len(tokens.words))
    return sp.csr_array((ones, tokens.ids, tokens.sentence_offsets.astype(np.int32)), shape, copy=False)


def rows_for(wanted: pl.Series, words: pl.Series, table: np.ndarray, missing: float = 0) -> np.ndarray:
    """From a table with a row for each of `words`, the rows of the wanted ones."""
    places = lookup(wanted, words)
    rows = np.full((len(wanted), *table.shape[1:]), missing, table.dtype)
    rows[places >= 0] = table[places[places >= 0]]
    return rows


def seed_forms(words: pl.Series, guidance: Guidance) -> list[list[np.ndarray]]:
    """For each aspect and each of its seeds, (V, words in the seed): which words are a form of which."""
    keys = _keys(words, guidance.language)

    def forms(phrase: pl.Series) -> np.ndarray:
        own = _keys(phrase, guidance.language)
        return np.column_stack([(keys[0] == stem) | (keys[1] == bare) for stem, bare in zip(*own, strict=True)])

    phrases = (words_of(pl.Series(seeds, dtype=pl.String)) for seeds in guidance.seed_words)
    return [[forms(phrase) for phrase in aspect if len(phrase)] for aspect in phrases]


def seed_hits(tokens: Tokens, guidance: Guidance) -> np.ndarray:
    """(S, K) whether each sentence holds one of each aspect's seed words, or all the words of a seed phrase."""
    counts = word_counts(tokens)
    hits = np.zeros((tokens.n_sentences, len(guidance.seed_words)), bool)
    for aspect, phrases in enumerate(seed_forms(tokens.words, guidance)):
        for forms in phrases:
            hits[:, aspect] |= (counts @ forms.astype(np.float32) > 0).all(axis=1)
    return hits


def _keys(words: pl.Series, language: str) -> tuple[pl.Series, pl.Series]:
    """Words are forms of each other if they share a stem, or differ only in accents."""
    bare = words.str.normalize("NFD").str.replace_all(r"[\x{300}-\x{36f}]", "")
    try:
        return pl.Series(Stemmer.Stemmer(language, 0).stemWords(words.to_list()), dtype=pl.String), bare
    except KeyError:  # a language with no stemmer
        return words, bare
