"""What reviews say of each product or hotel."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lager_core.corpus.scale import Scale
from lager_core.explore import items
from lager_core.explore.digest import Digest
from lager_core.project.exploring import excerpts, search
from lager_core.project.exploring.excerpts import Excerpt
from lager_core.project.exploring.explorer import Explorer

_CLEAR_TONE = 25  # of 100, for a sentence to count as praise or complaint
_LUKEWARM = 0.6  # of the scale, or the mean if that is lower: praise is rated above it, complaints below


def ranking(explorer: Explorer, aspect_id: int | None, worst_first: bool = False, containing: str = "") -> pl.DataFrame:
    """Items by name: `item`, `reviews`, `rank`, and the columns of `items.ranking`. Those without ratings come last."""
    catalogue = explorer.catalogue
    table = pl.DataFrame({"item": pl.Series(catalogue.names, dtype=pl.String), "reviews": catalogue.item_sizes})
    ranked = items.ranking(catalogue.items, explorer.ratings(aspect_id))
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
            rated_so = (side * pl.col("warmth") > 0).fill_null(True)
            sentences = sentences.filter(side * pl.col("tone") >= _CLEAR_TONE, rated_so)
        telling = pl.col({1: "praise", -1: "complaint", 0: "remark"}[side])
        backed = pl.when(pl.col("warmth").is_null()).then(0.8).otherwise(1)  # by the reviewer's own rating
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
        shards = search.shards_with(explorer.corpus, shown) or [(explorer.corpus.shards[0], 0)]
        parts = [_columns(explorer.digest(shard), first, shown[first : first + shard.size]) for shard, first in shards]
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        ids, warmth = np.array(explorer.modelled)[columns.pop("aspect")], np.full(len(columns["tone"]), np.nan)
        for id in explorer.modelled:
            if scale := explorer.scale(id):
                mean, _ = explorer.catalogue.moments.get(explorer.settings.rated_by(id) or 0, (scale.high, 0))
                lukewarm = min(mean, scale.low + _LUKEWARM * (scale.high - scale.low))
                warmth[ids == id] = explorer.ratings(id)[columns["position"][ids == id]] - lukewarm
        return pl.DataFrame(columns | {"aspect_id": ids, "warmth": warmth}, nan_to_null=True)


def trend(shown: list[Item], aspect_id: int | None) -> pl.DataFrame:
    """`items.trend` of an aspect's rating."""
    explorer = shown[0].explorer
    dates, ratings = explorer.catalogue.dates, explorer.ratings(aspect_id)
    return items.trend([dates[item.positions] for item in shown], [ratings[item.positions] for item in shown])


def _columns(digest: Digest, first: int, shown: np.ndarray) -> dict[str, np.ndarray]:
    """Of the unambiguous sentences in a shard's `shown` reviews."""
    chosen = np.flatnonzero(np.repeat(shown, np.diff(digest.review_offsets)) & ~digest.ambiguous)
    review = np.searchsorted(digest.review_offsets, chosen.astype(np.int32), "right") - 1
    return {
        "position": first + review,
        "sentence": chosen - digest.review_offsets[review],
        "aspect": digest.aspects[chosen],
        "tone": digest.tone[chosen],
        "praise": digest.telling(chosen, 1),
        "complaint": digest.telling(chosen, 0),
        "remark": digest.telling(chosen, None),
    }
