"""A synthetic project in which every page has something to show."""

import os
import random
import time
from collections.abc import Iterator, Sequence

import polars as pl

from annotations.aspects import AMBIGUOUS_NAME
from annotations.labels import Label
from lager_core.errors import LagerError
from lager_core.project.importing import import_reviews
from lager_core.project.project import Project
from lager_core.project.sample.generator import ASPECTS, generate
from lager_core.project.training import train
from lager_core.project.versions import TASKS, Task

ANNOTATORS = {"simulated A": 0.06, "simulated B": 0.14}  # how often each slips

_DAY = 24 * 3600
_MISTAKEN_FOR = {
    "look": ["feel", AMBIGUOUS_NAME],
    "smell": ["taste"],
    "taste": ["smell", "smell", "feel", "overall"],
    "feel": ["taste", "taste", "overall"],
    "overall": ["taste", AMBIGUOUS_NAME],
    AMBIGUOUS_NAME: ["overall", "look"],
}
_GUIDE = {
    "look": "Colour, clarity, head and lacing.",
    "smell": "Whatever reaches the nose before the first sip.",
    "taste": "Flavours, sweetness, bitterness and aftertaste.",
    "feel": "Body, texture and carbonation in the mouth.",
    "overall": "The beer as a whole: value, and whether to have it again.",
}


def create_sample(
    folder: str | os.PathLike[str], size: int = 2000, seed: int = 0, tasks: Sequence[Task] = TASKS
) -> Project:
    """Synthetic beer reviews, labels by two simulated annotators, and a trained model for each task."""
    reviews, truth = generate(size, seed)

    def furnish(project: Project) -> None:
        if len(project.corpus) != size or project.labels.last_id():
            raise LagerError(f"{project.folder} is a project already. Put the sample in a new folder.")
        project.configure(synthetic=True)
        for aspect in project.aspects.all():
            project.aspects.describe(aspect.id, _GUIDE[aspect.name])
        project.labels.append(_simulated_labels(project, truth, random.Random(seed)))

    import_reviews(folder, reviews, name="the synthetic sample", aspects=ASPECTS, language="en", then=furnish)
    train_models(project := Project(folder), tasks)
    return project


def train_models(project: Project, tasks: Sequence[Task]) -> None:
    for task in tasks:
        train(project, task, encoder="off" if task == "aspects" else None)  # no download, no wait


def _simulated_labels(project: Project, truth: pl.DataFrame, chance: random.Random) -> Iterator[Label]:
    """Both label the first 30 reviews, and each then labels 5 alone, at ten reviews a day."""
    ids = truth["review_id"].unique(maintain_order=True).to_list()
    aspect_ids = {name: id for id, name in project.aspects.names().items()}
    for place, (annotator, slips) in enumerate(ANNOTATORS.items()):
        theirs = truth.filter(pl.col("review_id").is_in(ids[:30] + ids[30 + place : 40 : 2]))
        at = time.time() - 5 * _DAY
        for review_id, start, end, aspect in theirs.iter_rows():
            at += chance.uniform(1.5, 6) + (_DAY if start == 0 and ids.index(review_id) % 10 == 9 else 0)
            answer = chance.choice(_MISTAKEN_FOR[aspect]) if chance.random() < slips else aspect
            yield Label(annotator, review_id, start, end, aspect_ids[answer], at=at)
