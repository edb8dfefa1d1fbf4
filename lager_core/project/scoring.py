"""How good the aspect model is, on whole reviews whose labels no stage of the scored model saw.

The model in use learned from every label, so its recipe is trained again without each fifth of them in turn.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from annotations.agreement import cohen_kappa, kappa_interval, observed_interval
from annotations.agreement.statistics import Interval
from annotations.labels import SENTENCE
from lager_core.errors import LagerError
from lager_core.files import replacing
from lager_core.project import jobs
from lager_core.project.project import Project
from lager_core.project.versions import Version

JOB = "score"
FOLDS = 5
FEWEST_REVIEWS, FEWEST_SENTENCES = 10, 50
_SHARES = (0, 1 / 8, 1 / 4, 1 / 2)  # of the labels, for the learning curve


@dataclass(frozen=True)
class Score:
    sentences: int
    reviews: int
    accuracy: float
    accuracy_interval: Interval
    kappa: float | None
    kappa_interval: Interval | None

    @property
    def enough(self) -> bool:
        return self.reviews >= FEWEST_REVIEWS and self.sentences >= FEWEST_SENTENCES

    @staticmethod
    def of(judged: pl.DataFrame, answer: str = "predicted") -> "Score":
        truth, given = judged["truth"].to_numpy(), judged[answer].to_numpy()
        reviews = judged["review_id"].rank("dense").to_numpy()
        return Score(
            len(judged),
            judged["review_id"].n_unique(),
            float(np.mean(truth == given)) if len(judged) else 0,
            observed_interval(truth, given, reviews) or (0, 1),
            cohen_kappa(truth, given),
            kappa_interval(truth, given, reviews),
        )


def score(project: Project) -> None:
    """Work out what the functions below read, for the version in use. It suits a background job."""
    if (version := project.versions.current()) is None:
        return
    with project.lock(JOB):
        if before := previous(project, version):
            with suppress(LagerError):  # a damaged old version only costs the comparison
                _cross_validate(project, before)
        _cross_validate(project, version)


def start_scoring(project: Project, again: bool = False) -> None:
    """In the background, unless it is done. What failed or was cancelled for this version is only tried `again`."""
    if (version := project.versions.current()) and not is_scored(version):
        jobs.start_once(project, JOB, score, object() if again else version.cache)


def is_scoring(project: Project) -> bool:
    return jobs.is_running(project, JOB)


def is_scored(version: Version) -> bool:
    return _stored(version) is not None


def held_out(project: Project) -> pl.DataFrame | None:
    """Each sentence that the version in use learned from, as read by a model that never saw its review.

    Columns: `review_id`, `start`, `end`, `aspect_id`, `predicted`, its `confidence`, and `label_probability`.
    """
    version = project.versions.current()
    found = _stored(version) if version else None
    return None if found is None else found.drop_nulls("aspect_id")


def judged(project: Project, version: Version) -> pl.DataFrame | None:
    """The held-out sentences that have a blind label, which is their `truth`."""
    if (found := _stored(version)) is None:
        return None
    truth = project.annotations.for_scoring().select(*SENTENCE, truth="aspect_id")
    return found.join(truth.filter(pl.col("truth").is_in(version.aspect_ids)), on=SENTENCE, maintain_order="left")


def current_score(project: Project) -> Score | None:
    version = project.versions.current()
    sentences = judged(project, version) if version else None
    return None if sentences is None else Score.of(sentences)


def learning_curve(version: Version, sentences: pl.DataFrame) -> pl.DataFrame:
    """`reviews` labelled, and `accuracy` from `low` to `high`, for the `judged` sentences."""
    taught = version.facts["labelled_reviews"] * (FOLDS - 1) / FOLDS
    columns = {share: f"at {share}" for share in _SHARES if f"at {share}" in sentences} | {1: "predicted"}
    scores = {round(share * taught): Score.of(sentences, column) for share, column in columns.items()}
    rows = [(reviews, score.accuracy, *score.accuracy_interval) for reviews, score in scores.items()]
    return pl.DataFrame(rows, {"reviews": int, "accuracy": float, "low": float, "high": float}, orient="row")


def previous(project: Project, version: Version) -> Version | None:
    """The version before this one, if it has the same aspects and so can be compared."""
    older = [other for other in project.versions.all() if other.number < version.number]
    return older[-1] if older and older[-1].aspect_ids == version.aspect_ids else None


def gain_over(older: Version, sentences: pl.DataFrame) -> tuple[float, float, float] | None:
    """The accuracy on the `judged` sentences less the `previous` version's, and the 95% interval of that difference."""
    if (theirs := f"version {older.number}") not in sentences:
        return None
    now, before = ((pl.col(name) == pl.col("truth")).sum().cast(float) for name in ("predicted", theirs))
    reviews = sentences.group_by("review_id").agg(gain=now - before, size=pl.len())
    gains, sizes = reviews["gain"].to_numpy(), reviews["size"].to_numpy()
    gain = float(gains.sum() / sizes.sum())
    error = 1.96 * float(np.linalg.norm(gains - gain * sizes) / sizes.sum())  # a review's sentences stand together
    return gain, gain - error, gain + error


def _stored(version: Version) -> pl.DataFrame | None:
    try:
        return pl.read_parquet(version.cache / "held-out.parquet", glob=False)
    except (OSError, pl.exceptions.PolarsError):
        return None


def _cross_validate(project: Project, version: Version) -> None:
    from lager_core.evaluation.folds import cross_validate
    from lager_core.project.learner import Learner

    if is_scored(version):
        return
    learner = Learner.behind(project, version)
    material, ids = learner.material, np.array(version.aspect_ids)
    labelled, stage = material.labelled, f"Scoring version {version.number} on reviews that it has not seen"
    reading = cross_validate(learner.teacher(), labelled, material.draws, FOLDS, stage=stage)
    table = material.sentences.join(material.labels.drop("rating"), on=SENTENCE, how="left", maintain_order="left")
    table = table.with_columns(
        predicted=ids[reading.aspects],
        confidence=reading.probabilities.max(axis=1),
        label_probability=(reading.probabilities * (labelled.labels[:, None] == np.arange(len(ids)))).sum(axis=1),
    )
    if learner.recipe.mode != "unsupervised":
        quick = learner.teacher(whole_corpus=False)
        for share in _SHARES:
            fewer = cross_validate(quick, labelled, material.draws, FOLDS, share, "Drawing the learning curve")
            table = table.with_columns(pl.Series(f"at {share}", ids[fewer.aspects]))
    if (older := previous(project, version)) and (found := _stored(older)) is not None:
        with suppress(LagerError):  # as in `score`
            answers = _older_answers(project, older, found, table).rename({"predicted": f"version {older.number}"})
            table = table.join(answers, on=SENTENCE, how="left", maintain_order="left")
    with replacing(version.cache / "held-out.parquet", durable=False) as scratch:
        table.write_parquet(scratch)


def _older_answers(project: Project, older: Version, held_out: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Held out for the reviews that the older version learned from, and its own for the rest."""
    from lager_core.corpus.batch import SPANS, sentence_rows
    from lager_core.project.segmenting import Segmenter, rating_columns

    model, corpus = Segmenter(older, project.settings), project.corpus
    unseen = corpus.locate(sentences.join(held_out, on="review_id", how="anti")["review_id"].unique())
    batch = corpus.gather(unseen[unseen >= 0], [*rating_columns(model.settings), *SPANS])
    own = sentence_rows(batch.reviews).with_columns(predicted=np.array(older.aspect_ids)[model.segment(batch).aspects])
    return pl.concat([held_out.select(own.columns), own])
