"""Writing an import, whole or not at all: its shards are only files until one transaction lists them."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from lager_core import progress
from lager_core.corpus import limits
from lager_core.corpus.batch import SPANS, Batch, with_sentences
from lager_core.corpus.intake.identity import Register
from lager_core.corpus.intake.survey import Survey, survey_of
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.shard import Shard
from lager_core.corpus.tables import PROBLEM, ROW, Source
from lager_core.errors import LagerError
from lager_core.project.importing.folder import opened_or_created
from lager_core.project.importing.plan import HABITS, Choices, Plan, plan_import
from lager_core.project.importing.reading import converted
from lager_core.project.importing.report import Imported, ProblemLog
from lager_core.project.project import Project

_CLASH = "Its id, '{}', belongs to a review with another text, which stays as it is."
_TOO_MANY_SENTENCES = f"It has more than the limit of {limits.REVIEW_SENTENCES:,} sentences."


def import_reviews(
    project: Project | str | os.PathLike[str],
    source: Source | Survey,
    *,
    name: str | None = None,
    encoding: str | None = None,
    then: Callable[[Project], object] | None = None,
    **choices: Any,
) -> Imported:
    """Add a file's or a frame's new reviews to a project, which is created if need be. See `Choices` for the options.

    A frame may bring its sentences, as `starts` and `ends`. `then` runs inside the import's transaction.
    """
    spans = None
    if isinstance(source, pl.DataFrame) and all(isinstance(source.schema.get(column), pl.List) for column in SPANS):
        source, spans = source.drop(SPANS), source.select(SPANS).cast(pl.List(pl.UInt32))
    survey = source if isinstance(source, Survey) else survey_of(source, name, encoding)
    with opened_or_created(project) as project:
        report = Imported(survey.name, plan_import(project, survey, Choices(**choices)).checked())
        log = ProblemLog(report, project.folder, survey.columns)
        try:
            _store(project, survey, spans, report, log, then)
        except BaseException:
            log.discard()
            raise
    if report.known and not report.added and (unstored := _unstored_ratings(project, report.plan)):
        report.plan.notes.append(
            f"The project has no ratings for {', '.join(unstored)}, and stored reviews never change. "
            "To have them, import this file into a new project, and then this project's exported labels."
        )
    return report


def _unstored_ratings(project: Project, plan: Plan) -> list[str]:
    names = project.aspects.names()
    return [aspect for aspect in plan.layout.ratings if aspect not in map(names.get, project.settings.scales)]


def _store(
    project: Project,
    survey: Survey,
    spans: pl.DataFrame | None,
    report: Imported,
    log: ProblemLog,
    then: Callable[[Project], object] | None,
) -> None:
    aspect_ids = _foreseen_aspect_ids(project, report.plan)
    frames = _new_reviews(project, survey, aspect_ids, report, log)
    if spans is not None:
        frames = (frame.hstack(spans[frame[ROW] - 1]) for frame in frames)
    shards: list[Shard] = []
    for shard, refused in map_shards(partial(_write_shard, project.folder), frames):
        shards += filter(None, [shard])
        log.add(refused.rename({"text": report.plan.layout.text}))
        report.added += shard.size if shard else 0
        progress.report("Splitting sentences", (report.added + report.known + report.rejected) / survey.size)
    if not report.added and not report.known:
        raise LagerError("Nothing in {} can be imported. Row {}: {}".format(survey.name, *report.problems[0]))
    with project.database.transaction():
        if _add_aspects(project, report.plan) != aspect_ids:
            raise LagerError("The aspects changed during the import, so nothing was added. Import the file again.")
        if shards:
            _list(project, shards, survey.name, report.plan, aspect_ids)
        if then:
            then(project)


def _new_reviews(
    project: Project, survey: Survey, aspect_ids: dict[str, int], report: Imported, log: ProblemLog
) -> Iterator[pl.DataFrame]:
    register = Register(project.corpus)
    for chunk, (reviews, slips, zeros) in converted(survey, report.plan, aspect_ids):
        usable = reviews[PROBLEM].is_null().arg_true().to_numpy()
        new, differs = register.enter(reviews[usable])
        differs &= chunk[report.plan.layout.id].is_not_null().to_numpy()[usable] if report.plan.layout.id else False
        clashes = reviews[usable[differs]].select(pl.format(_CLASH, "id").alias(PROBLEM))
        slips = slips.filter(pl.col("place").is_in(pl.Series(usable[new]).implode()))
        log.add(chunk.with_columns(reviews[PROBLEM]).drop_nulls(PROBLEM))
        log.add(chunk[usable[differs]].with_columns(clashes))
        log.add(chunk[slips["place"]].with_columns(slips[PROBLEM]), kept=True)
        report.known += int((~new & ~differs).sum())
        report.zeros += int(zeros[usable[new]].sum())
        if new.any():
            yield reviews[usable[new]].drop(PROBLEM)


def _write_shard(folder: Path, reviews: pl.DataFrame) -> tuple[Shard | None, pl.DataFrame]:
    """The shard, and the reviews that turned out to have too many sentences."""
    reviews = with_sentences(reviews)
    fits = reviews["starts"].list.len() <= limits.REVIEW_SENTENCES
    refused = reviews.filter(~fits).select(ROW, "text", pl.lit(_TOO_MANY_SENTENCES).alias(PROBLEM))
    return Shard.write(folder, Batch.of(reviews.filter(fits).drop(ROW))) if fits.any() else None, refused


def _foreseen_aspect_ids(project: Project, plan: Plan) -> dict[str, int]:
    """Shards need the ids, but new aspects must not outlive a failed import: add them and take that back."""
    with project.database.transaction() as connection:
        connection.execute("SAVEPOINT trial")
        aspect_ids = _add_aspects(project, plan)
        connection.execute("ROLLBACK TO trial")
    return aspect_ids


def _add_aspects(project: Project, plan: Plan) -> dict[str, int]:
    aspect_ids = {}
    for name in dict.fromkeys([*plan.aspects, *plan.layout.ratings, *plan.seed_words]):
        aspect = project.aspects.find(name) or project.aspects.add(name, retired=name not in plan.aspects)
        if aspect.retired and name in plan.aspects and not aspect.merged_into:
            project.aspects.restore(aspect.id)
        if name in plan.seed_words:
            project.aspects.set_seed_words(aspect.id, [*aspect.seed_words, *plan.seed_words[name]])
        aspect_ids[name] = aspect.id
    return aspect_ids


def _list(project: Project, shards: list[Shard], source: str, plan: Plan, aspect_ids: dict[str, int]) -> None:
    layout = plan.layout
    scales = {aspect_ids[aspect]: column.stored_scale for aspect, column in layout.ratings.items()}
    habits = {role: column for role in ("text", "id", "item", "date") if (column := getattr(layout, role))}
    habits |= {str(aspect_ids[aspect]): column.name for aspect, column in layout.ratings.items()}
    with project.database.transaction() as connection:
        if not project.corpus.shards:  # what was said of reviews that are gone
            project.database.set_setting(HABITS, {})
            project.configure(synthetic=False, credit="")
        import_id = connection.execute(
            "INSERT INTO imports (at, source) VALUES (?, ?)", [time.time(), source]
        ).lastrowid
        rows = [(shard.name, shard.size, import_id) for shard in shards]
        connection.executemany("INSERT INTO shards (name, size, import_id) VALUES (?, ?, ?)", rows)
        project.database.set_setting(HABITS, project.database.setting(HABITS, {}) | habits)
        project.configure(
            language=plan.language,
            scales=project.settings.scales | scales,
            overall=aspect_ids.get(plan.overall, project.settings.overall),
        )
