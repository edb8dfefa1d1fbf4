"""An aspect's word lists, as clouds and tables, and what people do with a word."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lager_core import records
from lager_core.explore import clouds, markup
from lager_core.explore.clouds import Cloud
from lager_core.explore.colours import ink
from lager_core.explore.lexicon import FEW_SENTENCES
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.project import Project

EXPORTED_WORDS = 100
_FEW_WORDS = 3


@dataclass(frozen=True)
class WordList:
    """The words of an aspect, or with a `star`, of one of its ratings."""

    aspect_id: int
    name: str
    star: float | None
    sentences: int | None  # behind the star
    terms: pl.DataFrame  # see `Lexicon.top`
    cache: Path

    @property
    def title(self) -> str:
        return "Aspect words" if self.star is None else f"{self.star:g} star{'' if self.star == 1 else 's'}"

    @property
    def is_thin(self) -> bool:
        return self.sentences is not None and self.sentences < FEW_SENTENCES

    @property
    def is_bare(self) -> bool:
        """Too little for a cloud, which would draw a stray word as large as a telling one."""
        return self.is_thin and len(self.terms) < _FEW_WORDS

    @cached_property
    def cloud(self) -> Cloud:
        words, weights = self.terms["word"].to_list(), self.terms["weight"].to_numpy()
        path = self.cache / f"cloud-{hashlib.sha256(repr(words).encode() + weights.tobytes()).hexdigest()[:12]}.npz"
        cloud = records.cached(Cloud, path, lambda: Cloud.of(words, weights))
        # Fonts come and go, and projects move between machines.
        return cloud if cloud.font_path and Path(cloud.font_path).exists() else Cloud.of(words, weights)

    def table(self) -> pl.DataFrame:
        """Rows of the lexicon CSV."""
        rating = pl.lit(None if self.star is None else f"{self.star:g}", pl.String)
        rows = self.terms.with_columns(pl.col("weight").round(4), aspect=pl.lit(self.name), rating=rating)
        return rows.select("aspect", "rating", "word", "weight")

    def svg(self) -> str:
        return str(markup.macros("lexicons").cloud(self, ink(self.aspect_id)))

    def png(self) -> bytes:
        return self.cloud.png(ink(self.aspect_id))


def word_lists(explorer: Explorer, aspect_id: int, count: int = clouds.WORDS) -> list[WordList]:
    """The aspect's own words, then each star's."""
    lexicon, aspect = explorer.lexicon, explorer.modelled.index(aspect_id)
    sizes = {None: None} | {
        star: round(n) for star, n in zip(lexicon.stars[aspect], lexicon.sentences[aspect], strict=False)
    }
    banned, name = explorer.settings.banned_words, explorer.names[aspect_id]
    return [
        WordList(aspect_id, name, star, size, lexicon.top(aspect, star, count, banned), explorer.cache)
        for star, size in sizes.items()
    ]


def lexicon_table(project: Project, words: int = EXPORTED_WORDS) -> pl.DataFrame:
    """Every list's best words: `aspect`, `rating` (empty for aspect words), `word`, `weight`."""
    explorer = Explorer.of(project)
    return pl.concat(each.table() for id in explorer.model.aspect_ids for each in word_lists(explorer, id, words))


@dataclass(frozen=True)
class Usage:
    """How one aspect uses a term. A lift is how many times more often than elsewhere."""

    aspect_id: int
    reviews: int
    lift: float
    star_lifts: dict[float, float]


def usage(explorer: Explorer, word: str) -> list[Usage]:
    """Empty for a term that is too rare to have been weighed."""
    lexicon = explorer.lexicon
    if (term := lexicon.terms.index_of(word)) is None:
        return []
    return [
        Usage(
            id,
            round(lexicon.by_aspect[term, aspect]),
            float(np.exp(lexicon.theta[term, aspect])),
            dict(zip(lexicon.stars[aspect], np.exp(lexicon.phi[term, aspect]).tolist(), strict=False)),
        )
        for aspect, id in enumerate(explorer.modelled)
    ]


def is_seed(project: Project, aspect_id: int, word: str) -> bool:
    return word in map(str.lower, project.aspects.get(aspect_id).seed_words)


def set_banned(project: Project, word: str, banned: bool) -> None:
    """A banned word leaves the lexicons at once, and the model when it is next trained. It is no seed word."""
    with project.database.transaction():
        project.configure(banned_words=[*(w for w in project.settings.banned_words if w != word), *[word] * banned])
        for aspect in project.aspects.all() if banned else []:
            set_seed(project, aspect.id, word, False)


def set_seed(project: Project, aspect_id: int, word: str, seed: bool) -> None:
    with project.database.transaction():
        seeds = project.aspects.get(aspect_id).seed_words
        project.aspects.set_seed_words(aspect_id, [*(w for w in seeds if w.lower() != word), *[word] * seed])
        if seed:
            set_banned(project, word, False)
