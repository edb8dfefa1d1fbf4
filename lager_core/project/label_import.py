"""Bringing labels in, with their texts if the project lacks them. An import is whole or absent."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import polars as pl

from annotations.aspects import AMBIGUOUS_NAME, fold
from annotations.exchange import alignment, naming, trails
from annotations.exchange.content import LabelFile, leave_out, refuse
from annotations.labels import Label
from lager_core import progress
from lager_core.corpus.batch import SPANS, sentence_rows
from lager_core.corpus.corpus import Corpus
from lager_core.errors import LagerError
from lager_core.project import label_texts
from lager_core.project.importing import import_reviews
from lager_core.project.label_files import File, is_label_export, read_labels
from lager_core.project.project import Project
from lager_core.wording import count

__all__ = ["LabelImport", "import_labels", "is_label_export"]

_IMPORTED = "imported_labels"  # the setting that lists the runs of label ids which came from files


@dataclass
class LabelImport:
    left_out: pl.DataFrame  # `file`, `row`, `reason`
    adjusted: int  # spans that went to sentences with other boundaries
    new_aspects: list[str]
    new_reviews: int = 0
    unusable_texts: int = 0
    added: int = 0
    known: int = 0  # entries that the project had already
    retired: int = 0  # labels added to aspects that no model learns
    annotators: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        people = ", ".join(self.annotators) if len(self.annotators) <= 5 else count(len(self.annotators), "annotator")
        counted = {
            f"Added {count(self.new_reviews, 'review')} from the file's texts.": self.new_reviews,
            f"Skipped {count(self.unusable_texts, 'unlabelled text')}, past the limits.": self.unusable_texts,
            f"Added the aspects {', '.join(self.new_aspects)}.": self.new_aspects,
            f"Already in the project: {count(self.known, 'label')}.": self.known,
            f"For retired aspects: {count(self.retired, 'label')}. No model learns from them.": self.retired,
        }
        lines = [
            f"Imported {count(self.added, 'label')}{people and f' by {people}'}.",
            *(line for line, found in counted.items() if found),
            f"{count(self.adjusted, 'span')} adjusted to Lager's sentences, {len(self.left_out):,} left out.",
        ]
        for (file, reason), found in self.left_out.group_by("file", "reason", maintain_order=True):
            rows = found["row"].unique().sort()
            shown = ", ".join(map(str, rows[:5])) + ", …" * (len(rows) > 5)
            lines.append(f"Left out {len(found):,} ({file}, row{'s' * (len(rows) > 1)} {shown}): {reason}.")
        return lines


def import_labels(
    project: Project | File, *files: File, field: str | None = None, add_aspects: bool = False
) -> LabelImport:
    """Add the labels in these files to a project, or to a folder where one is to be made of the files' texts.

    `field` names the question about aspects in a Label Studio export that has several.
    """
    folder = project.folder if isinstance(project, Project) else Path(project).expanduser()
    opened = project if isinstance(project, Project) else Project(folder) if Project.exists(folder) else None
    corpus, known = (opened.corpus, list(opened.aspects.ids())) if opened else (Corpus(()), [AMBIGUOUS_NAME])
    progress.report("Reading labels")
    content = read_labels(files, known, field)
    labels, differing, reviews = _locate(corpus, content)
    new_aspects = naming.new_aspects(labels, known)
    if not add_aspects:
        naming.refuse_strangers(labels, new_aspects, opened.aspects.active() if opened else [], content.typed)
        naming.refuse_misspellings(labels, new_aspects, known)
    aligned = alignment.align(labels, _sentences(corpus, labels, reviews))
    homeless = leave_out(aligned.filter(pl.col("start").is_null()), "mostly outside a sentence, or outweighed in it")
    result = LabelImport(pl.concat([content.left_out, differing, homeless]), alignment.moved(aligned), new_aspects)
    store = partial(_store, labels=alignment.one_trail(aligned), result=result)
    if len(reviews):
        imported = import_reviews(opened or folder, reviews, name=Path(files[0]).name, aspects=[], then=store)
        result.new_reviews, result.unusable_texts = imported.added, imported.rejected
    elif opened:
        store(opened)
    else:
        raise LagerError(f"{Path(files[0]).name} holds no texts to start a project with.")
    return result


def _locate(corpus: Corpus, content: LabelFile) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The labels as spans of reviews, those left out because their text is another, and the reviews to add."""
    places, reviews = label_texts.place(corpus, content.texts)
    labels = content.labels.join(places, on="text", maintain_order="left")
    refuse(labels, pl.col("length").is_null(), "there is no review {review_id!r}. Import the reviews first.")
    differing = leave_out(labels.filter(pl.col("offset").is_null()), "the project has another text under that id")
    labels = labels.drop_nulls("offset").with_columns(pl.col("start", "end") + pl.col("offset"))
    beyond = pl.col("end" if content.typed else "start") > pl.col("length")
    refuse(labels, beyond, "the span {start}-{end} runs past the {length} characters of review {review_id!r}.")
    labels = labels.with_columns(pl.col("start", "end").clip(0, pl.col("length")))
    return labels, differing, label_texts.split_around(reviews, labels)


def _sentences(corpus: Corpus, labels: pl.DataFrame, new_reviews: pl.DataFrame) -> pl.DataFrame:
    positions = corpus.locate(labels["review_id"].unique())
    stored = corpus.read(["id", *SPANS], positions[positions >= 0])
    return pl.concat([sentence_rows(stored), sentence_rows(new_reviews)])


def _store(project: Project, labels: pl.DataFrame, result: LabelImport) -> None:
    with project.database.transaction():
        absent = pl.Series(project.corpus.locate(labels["review_id"]) < 0)
        refuse(labels, pl.lit(absent), "review {review_id!r} is past the limits on a review, or was just deleted.")
        for name in result.new_aspects:
            project.aspects.add(name)
        known = project.aspects.ids()
        ids = {name: known[fold(name)] for name in labels["aspect"].drop_nulls().unique()}
        labels = labels.with_columns(
            aspect_id=pl.col("aspect").replace_strict(ids, default=None, return_dtype=pl.Int64)
        )
        runs = project.database.setting(_IMPORTED, [])
        imported = pl.any_horizontal(False, *(pl.col("id").is_between(*run) for run in runs))
        new = trails.unseen(labels, project.labels.history().with_columns(imported=imported), project.labels.merges())
        project.labels.append(map(Label._make, new.select(Label._fields).iter_rows()))
        if len(new):
            last = project.labels.last_id()
            project.database.set_setting(_IMPORTED, [*runs, [last - len(new) + 1, last]])
    result.added, result.known = len(new), len(labels) - len(new)
    result.annotators = new["annotator"].unique().sort().to_list()
    unused = [aspect.id for aspect in project.aspects.all() if aspect.retired and not aspect.merged_into]
    result.retired = int(new["aspect_id"].is_in(unused).sum())
