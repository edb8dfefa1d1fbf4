"""What an import did, and the rows that it could not use."""

import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from lager_core.corpus import limits
from lager_core.corpus.tables import PROBLEM, ROW
from lager_core.corpus.tables.writing import spreadsheet_safe
from lager_core.project.importing.plan import Plan
from lager_core.wording import count

_SHOWN = 5  # problems that the summary spells out


@dataclass
class Imported:
    source: str
    plan: Plan
    added: int = 0
    known: int = 0  # reviews that the project had already
    rejected: int = 0  # rows left out
    slips: int = 0  # cells left blank in reviews that were added
    zeros: int = 0  # ratings of 0, taken as unrated
    problems: list[tuple[int, str]] = field(default_factory=list)  # the first few, each with its row
    problems_file: Path | None = None  # all of them, with the rows' cells

    def lines(self) -> list[str]:
        """The outcome in sentences."""
        counted = {
            f"Already in the project, and left unchanged: {count(self.known, 'review')}.": self.known,
            f"Taken as unrated: {count(self.zeros, 'rating')} of 0.": self.zeros,
            f"Left out: {count(self.rejected, 'row')} that could not be used.": self.rejected,
            f"Left blank: {count(self.slips, 'cell')} that could not be read.": self.slips,
        }
        return [
            f"Added {count(self.added, 'review')} from {self.source}.",
            *(line for line, number in counted.items() if number),
            *(f"Row {row}: {problem}" for row, problem in self.problems),
            *self.plan.notes,
        ]


class ProblemLog:
    """Counts problems into a report and writes them to a CSV file, to be mended and imported again."""

    def __init__(self, report: Imported, folder: Path, columns: list[str]) -> None:
        self._report = report
        self._path = folder / "rejected" / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{uuid.uuid4().hex[:4]}.csv"
        self._columns = [name for name in columns if not name.startswith("lager ")]

    def add(self, rows: pl.DataFrame, *, kept: bool = False) -> None:
        """`rows` are from a chunk of the file, each with a `PROBLEM`."""
        if rows.is_empty():
            return
        report = self._report
        report.slips += len(rows) if kept else 0
        report.rejected += 0 if kept else len(rows)
        report.problems = sorted(report.problems + rows.select(ROW, PROBLEM).head(_SHOWN).rows())[:_SHOWN]
        table = rows.lazy().select(
            pl.col(ROW).alias("lager row"),
            pl.lit("added without this cell" if kept else "left out").alias("lager outcome"),
            pl.col(PROBLEM).alias("lager problem"),
            *(_clipped(rows, name) for name in self._columns),
        )
        first, report.problems_file = report.problems_file is None, self._path
        self._path.parent.mkdir(exist_ok=True)
        with self._path.open("ab") as file:
            file.write(spreadsheet_safe(table).collect().write_csv(include_header=first, include_bom=first).encode())

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


def _clipped(rows: pl.DataFrame, name: str) -> pl.Expr:
    cell = pl.col(name) if name in rows else pl.lit(None, pl.String)
    return cell.str.head(limits.REVIEW_CHARACTERS + 1).alias(name)
