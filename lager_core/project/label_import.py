"""Bringing labels in, with their texts if the project lacks them. An import is whole or absent."""

import os
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from annotations import exchange
from annotations.aspects import AMBIGUOUS_NAME, MAX_ASPECTS, fold
from annotations.exchange import alignment, trails
from annotations.exchange.content import ROW, LabelFile, leave_out, refuse
from annotations.labels import Label
from lager_core import progress
from lager_core.corpus import limits, tables
from lager_core.corpus.batch import SPANS, sentence_rows
from lager_core.corpus.corpus import Corpus
from lager_core.errors import LagerError
from lager_core.project import label_texts
from lager_core.project.project import Project

File = str | os.PathLike[str]

_IMPORTED = "imported_labels"  # the setting that lists the runs of label ids which came from files


@dataclass
class LabelImport:
    left_out: pl.DataFrame  # `file`, `row`, `reason`
    adjusted: int  # spans that went to sentences with other boundaries
    new_reviews: int
    new_aspects: list[str]
    added: int = 0
    known: int = 0  # entries that the project had already
    annotators: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        people = self.annotators
        by = f" by {', '.join(people) if len(people) <= 5 else _count(len(people), 'annotator')}" if people else ""
        lines = [f"Imported {_count(self.added, 'label')}{by}."]
        lines += [f"Added {_count(self.new_reviews, 'review')} from the file's texts."] * bool(self.new_reviews)
        lines += [f"Added the aspects {', '.join(self.new_aspects)}."] * bool(self.new_aspects)
        lines += [f"Already in the project: {_count(self.known, 'label')}."] * bool(self.known)
        lines += [f"{_count(self.adjusted, 'span')} adjusted to Lager's sentences, {len(self.left_out):,} left out."]
        for (file, reason), found in self.left_out.group_by("file", "reason", maintain_order=True):
            rows = found["row"].unique().sort()
            shown = ", ".join(map(str, rows[:5])) + ", …" * (len(rows) > 5)
            lines.append(f"Left out {len(found):,} ({file}, row{'s' * (len(rows) > 1)} {shown}): {reason}.")
        return lines


def import_labels(project: Project | File, *files: File, field: str | None = None) -> LabelImport:
    """Add the labels in these files to a project, or to a folder where one is to be made of the files' texts.

    `field` names the question about aspects in a Label Studio export that has several.
    """
    if not isinstance(project, Project) and Project.exists(Path(project).expanduser()):
        project = Project(project)
    corpus = project.corpus if isinstance(project, Project) else Corpus(())
    aspects = list(project.aspects.ids()) if isinstance(project, Project) else [AMBIGUOUS_NAME]
    progress.report("Reading labels")
    content = LabelFile.join([found for file in files for found in _read(Path(file).expanduser(), aspects, field)])
    labels, differing, reviews = _locate(corpus, content)
    new_aspects = _new_aspects(labels, aspects, content.typed)
    aligned = alignment.align(labels, _sentences(corpus, labels, reviews))
    homeless = leave_out(aligned.filter(pl.col("start").is_null()), "mostly outside a sentence, or outweighed in it")
    moved = aligned.filter((pl.col("start") != pl.col("from")) | (pl.col("end") != pl.col("to")))
    left_out = pl.concat([content.left_out, differing, homeless])
    result = LabelImport(
        left_out, moved.n_unique(["file", "row", "annotator", "from", "to"]), len(reviews), new_aspects
    )

    def store(project: Project) -> None:
        _store(project, alignment.one_trail(aligned), result)

    if len(reviews):
        from lager_core.project.importing import import_reviews

        import_reviews(project, reviews, name=Path(files[0]).name, aspects=[], then=store)
    else:
        store(project if isinstance(project, Project) else Project(project))
    return result


def is_label_export(file: File) -> bool:
    """Whether a file holds labels rather than reviews."""
    path = Path(file).expanduser()
    if _members(path):
        return True
    with closing(tables.read_chunks(path)) as chunks:  # type: ignore[type-var]
        return exchange.holds_labels(tables.cells(next(chunks)))


def _read(path: Path, aspects: Sequence[str], field: str | None) -> Iterator[LabelFile]:
    for file in _unpacked(path):
        yield exchange.read(tables.read_table(file, numbered=True).rename({tables.ROW: ROW}), file.name, aspects, field)


def _members(path: Path) -> list[zipfile.ZipInfo]:
    """The annotators' files, if this is a zip as doccano downloads them."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not Path(member.filename).name.startswith(".")]
    except (OSError, zipfile.BadZipFile, NotImplementedError, ValueError):
        return []
    return [member for member in members if member.filename.endswith((".jsonl", ".json")) and member.file_size]


def _unpacked(path: Path) -> Iterator[Path]:
    if not (members := _members(path)):
        yield path
        return
    if sum(member.file_size for member in members) > (limit := limits.unpacked_bytes(path.stat().st_size)):
        raise LagerError(f"{path.name} unpacks to more than {limit:,} bytes, the limit for its size. Unpack it first.")
    with zipfile.ZipFile(path) as archive, TemporaryDirectory() as scratch:
        for member in members:
            try:
                yield Path(archive.extract(member, scratch))
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
                raise LagerError(f"{path.name} is damaged or has a password ({error}). Download it again.") from None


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


def _new_aspects(labels: pl.DataFrame, known: Sequence[str], typed: bool) -> list[str]:
    """A typed name that is unknown is a slip, and so is a file that shares no aspect with the project."""
    names = labels["aspect"].drop_nulls().unique(maintain_order=True).to_list()
    new = [name for name in names if fold(name) not in known]
    if len(known) > 1 and (typed or len(new) == len(names)):
        listed = ", ".join(known).replace("{", "{{").replace("}", "}}")
        remedy = f"is none of {listed}. Correct it, or add it on the Data page."
        refuse(labels, pl.col("aspect").is_in(new), "the aspect {aspect!r} " + remedy)
    if len(distinct := list({fold(name): name for name in reversed(new)}.values())) > MAX_ASPECTS:
        raise LagerError(f"The labels name {len(distinct):,} aspects, and a project can have {MAX_ASPECTS}.")
    return sorted(distinct, key=new.index)


def _store(project: Project, labels: pl.DataFrame, result: LabelImport) -> None:
    with project.database.transaction():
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


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
