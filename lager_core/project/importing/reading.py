"""A file's rows as reviews: for storing, for predicting, and for a look beforehand."""

from collections.abc import Iterator

import polars as pl

from lager_core import progress
from lager_core.corpus.batch import RATING, Batch, rating_column
from lager_core.corpus.intake.identity import Namer
from lager_core.corpus.intake.layout import NO_TEXT, Converted, convert
from lager_core.corpus.intake.survey import Survey, survey_of
from lager_core.corpus.tables import PROBLEM, ROW, Source
from lager_core.errors import LagerError
from lager_core.project.importing.plan import Choices, Plan, plan_import
from lager_core.project.project import Project


def converted(survey: Survey, plan: Plan, aspect_ids: dict[str, int]) -> Iterator[tuple[pl.DataFrame, Converted]]:
    """Each chunk of the file, and its reviews with their ids."""
    namer = Namer(rating_column(aspect_ids[plan.overall]) if plan.overall in plan.layout.ratings else None)
    for chunk in survey.chunks():
        result = convert(chunk, plan.layout, aspect_ids)
        yield chunk, result._replace(reviews=namer.named(result.reviews))


def batches_to_predict(project: Project, source: Source) -> Iterator[Batch]:
    """A file's reviews, read with the project's columns and scales. Nothing is stored.

    Every row gets an answer, so one without text has no sentences, and one that cannot be read is an error.
    """
    survey = survey_of(source)
    plan = plan_import(project, survey, Choices(aspects=[], day_first=True)).checked()
    aspect_ids = {name: id for id, name in project.aspects.names().items() if id in project.settings.scales}
    for unrated in plan.layout.ratings.keys() - aspect_ids.keys():
        del plan.layout.ratings[unrated]
    for _, (reviews, slips, _) in converted(survey, plan, aspect_ids):
        reviews = reviews.with_columns(pl.col("text").fill_null(""))
        for row, problem in reviews.select(ROW, PROBLEM).filter(pl.col(PROBLEM) != NO_TEXT).head(1).rows():
            raise LagerError(f"{survey.name}, row {row}: {problem}")
        for place, problem in slips.head(1).rows():
            progress.report(f"Cells taken as blank: {len(slips):,}. Row {reviews[place, ROW]}: {problem}")
        yield Batch.of(reviews.drop(ROW, PROBLEM))


def preview(survey: Survey, plan: Plan) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The first reviews as they would be stored, with ratings under their aspects' names, and each row's problem."""
    aspect_ids = {aspect: place for place, aspect in enumerate(plan.layout.ratings)}
    reviews, slips, _ = convert(survey.sample, plan.layout, aspect_ids)
    problems = pl.concat([reviews.select(ROW, PROBLEM), slips.select(reviews[ROW][slips["place"]], PROBLEM)])
    names = {rating_column(place): RATING + aspect for aspect, place in aspect_ids.items()}
    usable = reviews.filter(pl.col(PROBLEM).is_null()).drop(ROW, PROBLEM).rename(names)
    return usable, problems.drop_nulls().unique(ROW, keep="first").sort(ROW)
