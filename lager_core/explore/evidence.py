"""Counting terms under a model's segmentation, to make a lexicon."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from lager_core.aspects.model import Segmentation
from lager_core.corpus import grammar
from lager_core.corpus.scale import Scale
from lager_core.corpus.tokens import Tokens
from lager_core.explore.lexicon import Lexicon
from lager_core.explore.phrases import Phrasebook, Uses, wordings

SAMPLE_SENTENCES = 130_000  # in reviews drawn at random; twice as many again come from the rare stars
_TERMS = 10_000
_MOST_STARS = 11
_MANY_ITEMS = 10


def whole_stars(scale: Scale | None) -> list[float]:
    """The ratings that get a cloud."""
    if scale is None:
        return []
    whole = scale.levels[scale.levels % 1 == 0]
    stars = whole if len(whole) > 1 else scale.levels
    return stars[np.unique(np.linspace(0, len(stars) - 1, _MOST_STARS).round().astype(int))].tolist()


def star_shares(ratings: np.ndarray, stars: Sequence[float]) -> np.ndarray:
    """(R, L) a rating between two stars is shared by them; a missing one counts for none."""
    shares = [np.interp(ratings, stars, one) for one in np.eye(len(stars))]
    return np.nan_to_num(np.array(shares, np.float32)).reshape(len(stars), len(ratings)).T


def draw(ratings: Sequence[np.ndarray], size: int, sentences: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of a bounded sample in which rare ratings are well represented, and which were drawn at random."""
    order = np.random.default_rng(0).permutation(size)
    count = SAMPLE_SENTENCES * size // max(sentences, 1)
    if sentences <= 3 * SAMPLE_SENTENCES:
        return np.arange(size), np.ones(size, bool)
    place_in_level = np.full(size, size)
    for column in ratings:
        level = pl.Series(np.floor(column[order]), nan_to_null=True).to_frame("level")
        place = pl.when(pl.col("level").is_not_null()).then(pl.int_range(pl.len()).over("level")).otherwise(size)
        place_in_level = np.minimum(place_in_level, level.select(place).to_series().to_numpy())
    rare = order[count:][np.argsort(place_in_level[count:], kind="stable")[: 2 * count]]
    positions = np.union1d(order[:count], rare)
    return positions, np.isin(positions, order[:count])


def count(
    tokens: Tokens,
    segmentation: Segmentation,
    *,
    ratings: np.ndarray,
    scales: Sequence[Scale | None],
    items: np.ndarray,
    at_random: np.ndarray,
    language: str,
    seed_words: Collection[str] = (),
) -> Lexicon:
    """`ratings` (R, K) lie on `scales`, `items` (R,) are numbers or -1, and only reviews `at_random` teach θ."""
    import scipy.sparse as sp

    phrasebook = Phrasebook.learn(tokens, language, seed_words)
    uses, review = phrasebook.find(tokens), tokens.review_of_sentence
    codes, firsts = _common_terms(uses, review, items)
    places = (np.searchsorted(codes, uses.codes[firsts]), uses.sentences[firsts])
    used = sp.csr_array((np.ones(len(firsts), np.float32), places), (len(codes), tokens.n_sentences))
    likeliest = segmentation.aspects[:, None] == np.arange(len(scales))
    about = (likeliest * segmentation.probabilities * (1 - segmentation.ambiguous[:, None])).astype(np.float32)

    stars = [whole_stars(scale) for scale in scales]
    sentences = np.zeros((len(stars), max(map(len, stars))), np.float32)
    by_star = np.zeros((len(codes), *sentences.shape), np.float32)
    for aspect, levels in enumerate(stars):
        shares = star_shares(ratings[:, aspect], levels)[review] * about[:, [aspect]]
        by_star[:, aspect, : len(levels)], sentences[aspect, : len(levels)] = used @ shares, shares.sum(axis=0)

    first, second, negated = phrasebook.parts(codes)
    families = grammar.stems(first, language) + grammar.stems(second, language) + pl.Series(negated).cast(pl.String)
    by_aspect = used @ (about * at_random[review, None])
    clear = likeliest[at_random[review] & (segmentation.ambiguous < 0.5)]
    terms = wordings(tokens, uses, codes)
    return Lexicon(
        phrasebook, codes, terms, families, stars, by_aspect, by_star, sentences, clear.sum(0) / max(len(clear), 1)
    )


def _common_terms(uses: Uses, review: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The terms worth weighing, and each review's first use of each, so that one long rant counts once.

    Among many items, a term that belongs mostly to one is its name or its street.
    """
    reviews = review[uses.sentences]
    firsts = pl.DataFrame({"code": uses.codes, "review": reviews, "item": items[reviews]}).with_row_index("use")
    firsts = firsts.unique(["code", "review"], keep="first")
    named = pl.col("len").filter(pl.col("item") >= 0)
    terms = firsts.group_by("code", "item").len().group_by("code").agg(pl.sum("len"), one=named.max())
    sizes = np.unique(items[items >= 0], return_counts=True)[1]
    if len(sizes) >= _MANY_ITEMS and sizes.max() < sizes.sum() / 3:
        terms = terms.filter(pl.col("one").fill_null(0) < pl.col("len") / 2 + 3)
    terms = terms.filter(pl.col("len") >= 3).top_k(_TERMS, by=["len", "code"])
    return np.sort(terms["code"].to_numpy()), np.sort(firsts.join(terms, on="code", how="semi")["use"].to_numpy())
