"""Which words a model knows, and sentences as counts of them."""

import numpy as np
import polars as pl
import scipy.sparse as sp
import Stemmer

from lager_core.aspects.examples import Guidance
from lager_core.corpus.tokens import Tokens
from lager_core.corpus.words import words_of


def commonest(tokens: Tokens, guidance: Guidance, limit: int) -> pl.Series:
    """The words that the text uses most, commonest first, less the banned ones."""
    banned = words_of(pl.Series(guidance.banned_words, dtype=pl.String))
    banned = banned.filter(banned.list.len() == 1).list.first()  # banning a phrase doesn't ban its words
    table = pl.DataFrame({"word": tokens.words, "count": tokens.counts()})
    table = table.filter(pl.col("count") > 0, ~pl.col("word").is_in(banned.implode()))
    return table.sort("count", "word", descending=[True, False])["word"].head(limit)


def word_counts(tokens: Tokens) -> sp.csr_array:
    """(S, V), sharing the token arrays: a word that is repeated has several entries."""
    ones = np.ones(len(tokens.ids), np.float32)
    shape = (tokens.n_sentences, len(tokens.words))
    return sp.csr_array((ones, tokens.ids, tokens.sentence_offsets.astype(np.int32)), shape, copy=False)


def stems(words: pl.Series, language: str) -> pl.Series:
    """Without accents, which people often leave out. A language with no stemmer keeps its words whole."""
    words = words.str.normalize("NFD").str.replace_all(r"[\x{300}-\x{36f}]", "").str.normalize("NFC")
    try:
        return pl.Series(Stemmer.Stemmer(language, 0).stemWords(words.to_list()), dtype=pl.String)
    except KeyError:
        return words


def seed_hits(tokens: Tokens, guidance: Guidance) -> np.ndarray:
    """(S, K) whether each sentence holds some form of one of each aspect's seed words, or all words of a seed phrase."""
    counts, stemmed = word_counts(tokens), stems(tokens.words, guidance.language)
    hits = np.zeros((tokens.n_sentences, len(guidance.seed_words)), bool)
    for aspect, seeds in enumerate(guidance.seed_words):
        for phrase in filter(len, words_of(pl.Series(seeds, dtype=pl.String))):
            forms = np.column_stack([(stemmed == stem).to_numpy() for stem in stems(phrase, guidance.language)])
            hits[:, aspect] |= (counts @ forms.astype(np.float32) > 0).all(axis=1)
    return hits
