"""Filling the caches that the pages read, after training or an import."""

import shutil
from functools import partial

from lager_core import progress
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.shard import Shard
from lager_core.files import discard
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.lexicons import word_lists
from lager_core.project.project import Project

JOB = "refresh"


def refresh(project: Project) -> None:
    """Work out what is missing for the model in use. It stops early if another model takes its place."""
    with project.lock(JOB):
        explorer = Explorer.of(project)
        _drop_stale(explorer)
        explorer.catalogue  # noqa: B018
        if explorer.segmenter is None:
            return
        explorer.lexicon  # noqa: B018
        for _ in map_shards(partial(_digest, explorer), explorer.corpus.shards, "Reading every review with the model"):
            if project.versions.current("aspects") != explorer.segmenter.version:
                return
        for done, aspect_id in enumerate(explorer.modelled):
            progress.report("Laying out the clouds", done / len(explorer.modelled))
            for words in word_lists(explorer, aspect_id):
                words.cloud  # noqa: B018


def _digest(explorer: Explorer, shard: Shard) -> None:
    explorer.digest(shard)


def _drop_stale(explorer: Explorer) -> None:
    """What was made for reviews that have since changed."""
    discard(set(explorer.catalogue_path.parent.glob("[!.]*.npz")) - {explorer.catalogue_path})
    if explorer.segmenter:
        for folder in set(explorer.cache.parent.glob("explore-*")) - {explorer.cache}:
            shutil.rmtree(folder, ignore_errors=True)
