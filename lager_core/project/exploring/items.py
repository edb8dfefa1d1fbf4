"""What reviews say of each product or hotel."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lager_core.corpus.parallel import map_shards
from lager_core.corpus.scale import Scale
from lager_core.corpus.shard import Shard
from lager_core.corpus.tokens import owners
from lager_core.explore import items
from lager_core.project.exploring import excerpts, search
from lager_core.project.exploring.excerpts import Excerpt
from lager_core.project.exploring.explorer import Explorer

_CLEAR_TONE = 25  # of 100, for a sentence to count as praise or complaint
_LUKEWARM = 0.6  # of the scale: praise comes from ratings above it, complaints from those below


def ranking(explorer: Explorer, aspect_id: int | None, worst_first: bool = False, containing: str = "") -> pl.DataFrame:
    """Items by name: `item`, `reviews`, `rank`, and the columns of `items.ranking`. Those without ratings come last."""
    catalogue, scale = explorer.catalogue, explorer.scale(aspect_id)
    table = pl.DataFrame({"item": pl.Series(catalogue.names, dtype=pl.String), "reviews": catalogue.item_sizes})
    ranked = items.ranking(catalogue.items, explorer.ratings(aspect_id), scale or Scale(0, 1))
    table = table.with_row_index("place").join(ranked.with_row_index("rank", 1), on="place", how="left")
    table = table.filter(pl.col("item").str.to_lowercase().str.contains(containing.strip().lower(), literal=True))
    return table.sort("rank", "reviews", "place", descending=[worst_first, True, False], nulls_last=True)


@dataclass(frozen=True)
class Item:
    explorer: Explorer
    name: str

    @cached_property
    def positions(self) -> np.ndarray:
        return np.flatnonzero(self.explorer.catalogue.of_item(self.name))

    def rating(self, aspect_id: int) -> items.Mean | None:
        """Of the aspect's own ratings."""
        catalogue = self.explorer.catalogue
        if aspect_id not in catalogue.moments:
            return None
        ratings, scale = catalogue.rating(aspect_id)[self.positions], self.explorer.settings.scales[aspect_id]
        return items.interval(ratings, catalogue.moments[aspect_id][1], scale)

    def axis_with(self, other: "Item") -> Scale | None:
        """The part of the scale that two items' ratings need, if every aspect has the same one."""
        moments = self.explorer.catalogue.moments
        scales = {(scale.low, scale.high) for id, scale in self.explorer.settings.scales.items() if id in moments}
        if len(scales) != 1:
            return None
        ((low, high),) = scales
        lows = [found.low for item in (self, other) for id in moments if (found := item.rating(id))]
        start = max(low, min(high - 2, math.floor(min(lows + [mean for mean, _ in moments.values()]))))
        return Scale(start, high, 1 if high - start <= 10 else (high - start) / 2)

    @cached_property
    def shares(self) -> dict[int, float]:
        """How much of what is said is about each aspect."""
        counts = dict(self._sentences["aspect_id"].value_counts().rows())
        return {id: counts.get(id, 0) / len(self._sentences) for id in self.explorer.modelled if counts}

    def quotes(self, aspect_id: int | None, side: int, count: int = 3) -> list[Excerpt]:
        """The most telling praise (`side` 1), complaints (-1) or remarks (0) on an aspect, or on several."""
        sentences, about = self._sentences, pl.col("aspect_id")
        if aspect_id is not None:
            sentences = sentences.filter(about == aspect_id)
        if side:
            rated_so = (side * (pl.col("fraction") - _LUKEWARM) > 0).fill_null(True)
            sentences = sentences.filter(side * pl.col("tone") >= _CLEAR_TONE, rated_so)
        telling = pl.col({1: "praise", -1: "complaint", 0: "remark"}[side])
        backed = pl.when(pl.col("fraction").is_null()).then(0.8).otherwise(1)  # by the reviewer's own rating
        ranked = sentences.sort(telling * backed, descending=True, maintain_order=True)
        if aspect_id is None:  # each aspect's best, before any aspect's second
            ranked = ranked.sort(pl.int_range(pl.len()).over(about), maintain_order=True)
        candidates = ranked.unique("position", keep="first", maintain_order=True).head(2 * count + 2)
        return excerpts.quotable(self.explorer, excerpts.excerpts(self.explorer, candidates), count)

    @cached_property
    def _sentences(self) -> pl.DataFrame:
        """Those about one aspect, in the reviews that the viewer may see answers for."""
        explorer = self.explorer
        shown = np.zeros(len(explorer.corpus), bool)
        shown[self.positions] = ~explorer.hidden(self.positions)
        parts = search.shards_with(explorer.corpus, shown) or [(explorer.corpus.shards[0], 0)]
        return pl.concat(map_shards(lambda part: self._sentences_in(*part, shown), parts))

    def _sentences_in(self, shard: Shard, first: int, shown: np.ndarray) -> pl.DataFrame:
        explorer, digest = self.explorer, self.explorer.digest(shard)
        review = owners(digest.review_offsets)
        chosen = np.flatnonzero(shown[first + review] & ~digest.ambiguous)
        review, aspects = review[chosen], digest.aspects[chosen]
        fractions = np.full(len(chosen), np.nan)
        for aspect, id in enumerate(explorer.modelled):
            if scale := explorer.scale(id):
                fractions[aspects == aspect] = scale.fraction(explorer.ratings(id)[first + review[aspects == aspect]])
        columns = {
            "position": first + review,
            "sentence": chosen - digest.review_offsets[review],
            "aspect_id": np.array(explorer.modelled)[aspects],
            "tone": digest.tone[chosen],
            "fraction": fractions,
        }
        scores = {
            name: digest.telling(chosen, aim) for name, aim in (("praise", 1), ("complaint", 0), ("remark", None))
        }
        return pl.DataFrame(columns | scores, nan_to_null=True)


def trend(shown: list[Item], aspect_id: int | None) -> pl.DataFrame:
    """`items.trend` of an aspect's rating."""
    explorer = shown[0].explorer
    dates, ratings = explorer.catalogue.dates, explorer.ratings(aspect_id)
    return items.trend([dates[item.positions] for item in shown], [ratings[item.positions] for item in shown])
