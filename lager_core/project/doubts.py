"""Labels that a model confidently disputes, although it never saw them."""

import polars as pl

from annotations.adjudication import unruled
from annotations.aspects import AMBIGUOUS
from annotations.labels import SENTENCE
from lager_core.project import scoring
from lager_core.project.project import Project

CONFIDENT = 0.5  # the model finds its own answer likelier than all the others together


def doubts(project: Project) -> pl.DataFrame | None:
    """`disputed`, less the labels that were since changed or ruled on. None until the model in use is scored."""
    if (held_out := scoring.held_out(project)) is None:
        return None
    in_use = [aspect.id for aspect in project.aspects.active()]
    found = disputed(held_out).filter(pl.col("aspect_id").is_in(in_use), pl.col("predicted").is_in(in_use))
    standing = project.annotations.for_training()
    found = found.join(standing, on=[*SENTENCE, "aspect_id"], how="semi", maintain_order="left")
    return unruled(found, project.labels.current())


def disputed(held_out: pl.DataFrame) -> pl.DataFrame:
    """The rows of `scoring.held_out` where the model is sure of another aspect, worst first."""
    label = pl.col("aspect_id")
    found = held_out.filter(label != AMBIGUOUS, label != pl.col("predicted"), pl.col("confidence") >= CONFIDENT)
    return found.sort(pl.col("label_probability") / pl.col("confidence"), *SENTENCE)
