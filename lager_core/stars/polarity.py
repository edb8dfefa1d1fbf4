"""How positive a review's words are, by a list of positive and negative words."""

from dataclasses import dataclass
from importlib import resources

import numpy as np
import polars as pl

from lager_core.corpus.tokens import Tokens, lookup
from lager_core.errors import LagerError

STRONG, WEAK = 2.0, 0.5
_STRONG_VALENCE = 2.0  # on VADER's scale of -4 to 4


@dataclass(frozen=True)
class Polarity:
    words: pl.Series
    weights: np.ndarray  # polarity times strength

    @staticmethod
    def vader() -> "Polarity":
        """The English list of Hutto and Gilbert (2014), under the MIT licence."""
        lines = (resources.files("vaderSentiment") / "vader_lexicon.txt").read_bytes()
        table = pl.read_csv(lines, separator="\t", has_header=False, quote_char=None, infer_schema=False)
        valence = pl.nth(1).cast(pl.Float64)
        strength = pl.when(valence.abs() >= _STRONG_VALENCE).then(STRONG).otherwise(WEAK)
        return _of(table.select(word=pl.nth(0), weight=valence.sign() * strength))

    @staticmethod
    def general_inquirer(table: pl.DataFrame) -> "Polarity":
        """From its spreadsheet, where a cell is filled if the entry has that tag. A word takes its first sense."""
        table = table.rename(lambda name: name.strip().lower())
        if missing := [name for name in ("entry", "positiv", "negativ", "strong", "weak") if name not in table]:
            raise LagerError(f"This is not a General Inquirer table: it has no column {missing[0].title()!r}.")

        def tagged(name: str) -> pl.Expr:
            return ~pl.col(name).fill_null("").str.strip_chars().str.to_lowercase().is_in(["", "0", "false"])

        strength = pl.when(tagged("strong")).then(STRONG).when(tagged("weak")).then(WEAK).otherwise(1.0)
        entries = table.select(
            word=pl.col("entry").str.replace("#.*", "").str.strip_chars(),
            sense=pl.col("entry").str.extract(r"#(\d+)").cast(pl.Float64),
            weight=(tagged("positiv").cast(pl.Int8) - tagged("negativ").cast(pl.Int8)) * strength,
        )
        return _of(entries.sort("sense", maintain_order=True))

    def of_tokens(self, tokens: Tokens) -> np.ndarray:
        """(T,)"""
        return np.append(self.weights, 0).astype(np.float32)[lookup(tokens.words, self.words)][tokens.ids]

    def totals(self, tokens: Tokens) -> np.ndarray:
        """(R,) each review's aggregate polarity."""
        return _sums(self.of_tokens(tokens), tokens.sentence_offsets[tokens.review_offsets])

    def positive_share(self, tokens: Tokens) -> np.ndarray:
        """(R,) the share of each review's sentences whose words sum to more than 0."""
        return _share(_sums(self.of_tokens(tokens), tokens.sentence_offsets) > 0, tokens)

    def features(self, tokens: Tokens) -> np.ndarray:
        """(R, 11) lengths, the rates of strong and weak words of each sign, and the polarity of text and sentences."""
        weights, bounds = self.of_tokens(tokens), tokens.sentence_offsets[tokens.review_offsets]
        words, sentences = np.diff(bounds), _sums(weights, tokens.sentence_offsets)
        kinds = (weights > 1, (weights > 0) & (weights <= 1), (weights < 0) & (weights >= -1), weights < -1)
        exclaimed = (tokens.words == "!").to_numpy()[tokens.ids]
        rates = [_sums(values, bounds) / (words + 5) for values in (*kinds, exclaimed, weights)]
        lengths = [np.log1p(words), np.log1p(np.diff(tokens.review_offsets))]
        shares = [_share(sentences > 0, tokens), _share(sentences < 0, tokens)]
        return np.column_stack([*lengths, *rates, np.arcsinh(_sums(weights, bounds)), *shares])


def _of(entries: pl.DataFrame) -> Polarity:
    entries = entries.with_columns(pl.col("word").str.to_lowercase()).unique("word", keep="first", maintain_order=True)
    entries = entries.filter(pl.col("weight") != 0, pl.col("word").str.contains(r"^\S+$"))
    if entries.is_empty():
        raise LagerError("The polarity list marks no word as positive or negative.")
    return Polarity(entries["word"], entries["weight"].to_numpy())


def _sums(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.diff(np.concatenate([[0], np.cumsum(values, dtype=float)])[bounds])


def _share(chosen: np.ndarray, tokens: Tokens) -> np.ndarray:
    return _sums(chosen, tokens.review_offsets) / np.diff(tokens.review_offsets).clip(1)
