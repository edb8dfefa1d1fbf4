"""A recipe applied to a project's material. What doesn't depend on labels is worked out once, and cached."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from lager_core import progress, records
from lager_core.aspects import encoder
from lager_core.aspects.base import Base, learn_base
from lager_core.aspects.context import ContextModel
from lager_core.aspects.examples import Examples, Guidance
from lager_core.aspects.meaning import Meaning, learn_meaning
from lager_core.aspects.model import AspectModel
from lager_core.aspects.vocabulary import without
from lager_core.corpus import words
from lager_core.errors import LagerError
from lager_core.evaluation.folds import Reader, Teacher
from lager_core.files import discard
from lager_core.project.material import Material
from lager_core.project.project import Project
from lager_core.project.recipe import Recipe
from lager_core.project.versions import Version

T = TypeVar("T")

_REVISION = 2  # raise it when the meaning or the base would come out differently: cached ones are then made again
_KEPT = 3  # of each kind
_MEANING_SENTENCES, _BASE_SENTENCES, _RESTART_SENTENCES = 220_000, 60_000, 25_000


@dataclass(frozen=True)
class Learner:
    material: Material
    recipe: Recipe
    folder: Path  # the project's cache

    @staticmethod
    def behind(project: Project, version: Version) -> "Learner":
        """With the recipe, seed words and labels that this version had."""
        guidance, last_label = Guidance(**version.facts["guidance"]), version.facts["last_label"]
        material = Material(
            project.corpus, project.settings, version.aspect_ids, guidance, last_label, version.labels()
        )
        return Learner(material, Recipe(**version.facts["recipe"]), project.cache)

    def teacher(self, *, whole_corpus: bool = True) -> Teacher:
        """For cross-validation. A supervised model that is given no labels can only guess."""

        def fit(labelled: Examples) -> Reader:
            with progress.watched_by(None):
                model = self.fit(labelled, whole_corpus=whole_corpus)
            return lambda examples: model.segment(examples.tokens, examples.sentiment)

        untaught = cache(lambda: fit(self.material.labelled.take(np.arange(0))))

        def teach(labelled: Examples) -> Reader:
            if self.recipe.mode != "unsupervised" and (labelled.labels >= 0).any():
                return fit(labelled)
            if self.recipe.mode == "supervised":
                from lager_core.evaluation.aspect_baselines import majority

                return majority(labelled)
            return untaught()

        return teach

    def fit(self, labelled: Examples, *, whole_corpus: bool = True) -> AspectModel:
        """No stage sees any label but those given here. The paper's model is much quicker on a sample of the corpus."""
        recipe, guidance = self.recipe, self.material.guidance
        if recipe.mode == "supervised" and not (labelled.labels >= 0).any():
            raise LagerError("A supervised model needs labels. Label some reviews, or choose another mode.")
        if recipe.model == "context":
            base = self._base if recipe.mode != "supervised" else self._base.blank()
            labelled = labelled if recipe.mode != "unsupervised" else labelled.take(np.arange(0))
            return ContextModel.fit(labelled, self.meaning, base, guidance)
        from lager_core.aspects import paper_learning

        if recipe.mode == "supervised":
            return paper_learning.max_margin(labelled, guidance, recipe.slack)
        return paper_learning.coordinate_ascent(
            self.material.rest() if whole_corpus else [],
            self.material.sample(_RESTART_SENTENCES, recipe.seed),
            labelled if recipe.mode == "semi" else labelled.without_labels(),
            guidance,
            paper_learning.Search(recipe.restarts if whole_corpus else 1, recipe.training_slack, recipe.seed),
            recipe.slack,
        )

    @cached_property
    def meaning(self) -> Meaning:
        def learn() -> Meaning:
            sample = self.material.sample(_MEANING_SENTENCES, self.recipe.seed).tokens
            return learn_meaning(sample, self._names, encoder.load(self._encoder) if self._encoder else None)

        return self._cached(Meaning, self._meaning_key, learn)

    @cached_property
    def _base(self) -> Base:
        guidance, meaning = self.material.guidance, self.meaning

        def learn() -> Base:
            sample = self.material.sample(_BASE_SENTENCES, self.recipe.seed)
            return learn_base(replace(sample, tokens=without(sample.tokens, guidance.banned_words)), meaning, guidance)

        scales = [self.material.settings.rated_by(id) for id in self.material.aspect_ids]
        return self._cached(Base, [*self._meaning_key, asdict(guidance), scales], learn)

    @property
    def _names(self) -> list[str]:
        return [seeds[0] for seeds in self.material.guidance.seed_words]

    @cached_property
    def _encoder(self) -> Path | None:
        suits = self.material.guidance.language in encoder.LANGUAGES
        return encoder.locate(self.recipe.encoder) if suits else None

    @property
    def _meaning_key(self) -> list[Any]:
        corpus = self.material.corpus.fingerprint
        return [_REVISION, words.VERSION, corpus, self.recipe.seed, self._encoder is not None, self._names]

    def _cached(self, kind: type[T], key: list[Any], build: Callable[[], T]) -> T:
        stem, folder = kind.__name__.lower(), self.folder / "bases"
        path = folder / f"{stem}-{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]}.npz"
        if not path.exists():
            progress.report("Reading the reviews")
            discard(sorted(folder.glob(f"{stem}-*.npz"), key=lambda file: file.stat().st_mtime)[: 1 - _KEPT])
        return records.cached(kind, path, build)
