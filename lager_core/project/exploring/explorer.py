"""A project as one person sees it at one moment, and the caches behind that."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from lager_core import progress, records
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.scale import Scale
from lager_core.corpus.shard import Shard
from lager_core.errors import LagerError
from lager_core.explore import evidence
from lager_core.explore.catalogue import Catalogue
from lager_core.explore.digest import Digest
from lager_core.explore.lexicon import Lexicon
from lager_core.project import segmenting
from lager_core.project.project import Project
from lager_core.project.segmenting import Segmenter
from lager_core.project.settings import Settings

T = TypeVar("T")

_FORMAT = 1  # raise it when a cache would come out differently


@dataclass(frozen=True, eq=False)
class Explorer:
    """It keeps its reviews and its model while others arrive, so nothing made from it mixes two versions."""

    project: Project
    corpus: Corpus
    settings: Settings
    segmenter: Segmenter | None
    viewer: str | None  # whose blind pool is masked; None masks nothing

    @staticmethod
    def of(project: Project, viewer: str | None = None) -> "Explorer":
        return Explorer(project, project.corpus, project.settings, segmenting.segmenter(project), viewer)

    def __eq__(self, other: object) -> bool:
        """The same reviews, model and viewer: a key for results that are kept in memory."""
        return isinstance(other, Explorer) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def model(self) -> Segmenter:
        if self.segmenter is None:
            raise LagerError(f"{self.project.name} has no aspect model yet. Train one with `lager train`.")
        return self.segmenter

    @property
    def modelled(self) -> list[int]:
        """The ids of the aspects that the model knows, in the order of its arrays."""
        return self.segmenter.aspect_ids if self.segmenter else []

    @cached_property
    def names(self) -> dict[int, str]:
        """The aspects worth showing: those in use, and those that the ratings or the model still have."""
        kept = {*self.settings.scales, *self.modelled}
        return {each.id: each.name for each in self.project.aspects.all() if not each.retired or each.id in kept}

    def scale(self, aspect_id: int | None) -> Scale | None:
        """Of the rating that gives the aspect its sentiment. None stands for the review as a whole."""
        return self.settings.scales.get(self._rated_by(aspect_id) or 0)

    def ratings(self, aspect_id: int | None) -> np.ndarray:
        """(R,) on the aspect's `scale`."""
        return self.catalogue.rating(self._rated_by(aspect_id))

    def borrows_rating(self, aspect_id: int) -> bool:
        return self._rated_by(aspect_id) not in (aspect_id, None)

    def hidden(self, positions: np.ndarray) -> np.ndarray:
        """Whether the viewer must see no answer for each of these reviews."""
        if self.viewer is None:
            return np.zeros(len(positions), bool)
        hidden_from = self.project.annotations.hidden_from
        if len(positions) > len(self.corpus) / 10:
            return hidden_from(self.viewer, self.corpus.ids).to_numpy()[positions]
        return hidden_from(self.viewer, self.corpus.ids[positions]).to_numpy()

    @cached_property
    def catalogue(self) -> Catalogue:
        return _kept(Catalogue, self.catalogue_path, lambda: Catalogue.of(self.corpus, list(self.settings.scales)))

    @cached_property
    def lexicon(self) -> Lexicon:
        return _kept(Lexicon, self.cache / "lexicon.npz", self._count_words)

    def digest(self, shard: Shard) -> Digest:
        def read() -> Digest:
            batch = shard.batch(segmenting.rating_columns(self.settings))
            return Digest.of(batch.tokens, self.model.segment(batch), self.lexicon)

        return _kept(Digest, self.cache / f"{shard.name}.npz", read)

    def has_lexicon(self) -> bool:
        return (self.cache / "lexicon.npz").exists()

    def has_digests(self) -> bool:
        return self.has_lexicon() and all((self.cache / f"{shard.name}.npz").exists() for shard in self.corpus.shards)

    @cached_property
    def cache(self) -> Path:
        return self.model.version.cache / f"explore-{self._key}"

    @property
    def catalogue_path(self) -> Path:
        return self.project.cache / "catalogue" / f"{self._key}.npz"

    @cached_property
    def _key(self) -> str:
        settings = self.settings
        facts = (_FORMAT, self.corpus.fingerprint, settings.language, settings.scales, settings.overall)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]

    @cached_property
    def _identity(self) -> tuple[Path, str | None]:
        return self.cache if self.segmenter else self.catalogue_path, self.viewer

    def _rated_by(self, aspect_id: int | None) -> int | None:
        return self.settings.rated_by(aspect_id or 0)

    def _count_words(self) -> Lexicon:
        progress.report("Finding each aspect's words")
        positions, at_random = evidence.draw(list(self.catalogue.ratings), len(self.corpus), self.catalogue.sentences)
        batch = self.corpus.gather(positions, segmenting.rating_columns(self.settings))
        seeds = (word for aspect in self.project.aspects.active() for word in (aspect.name, *aspect.seed_words))
        return evidence.count(
            batch.tokens,
            self.model.segment(batch),
            ratings=np.array([self.ratings(id)[positions] for id in self.modelled]).T,
            scales=[self.scale(id) for id in self.modelled],
            items=self.catalogue.items[positions],
            at_random=at_random,
            language=self.settings.language,
            seed_words={word.lower() for word in seeds},
        )


def _kept(kind: type[T], path: Path, build: Callable[[], T]) -> T:
    """`records.cached`, and in memory for the next page."""
    with suppress(*records.DAMAGE):
        return _loader(kind)(path, path.stat().st_mtime_ns)  # type: ignore[arg-type]
    return records.cached(kind, path, build)


@cache
def _loader(kind: type) -> Callable[[Path, int], Any]:
    return lru_cache(100 if kind is Digest else 2)(lambda path, written: records.load(kind, path))
