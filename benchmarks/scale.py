"""Import and first training on a resampled corpus.

    python -m benchmarks.scale REVIEWS.parquet COUNT PROJECT [import options]

The project stays, with simulated labels, for `benchmarks.pages`.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet

from annotations.labels import Label
from benchmarks.timing import lager, report
from lager_core import Project
from lager_core.corpus.batch import sentence_rows
from lager_core.project.segmenting import Segmenter

_CHUNK = 20_000
_LABELS_A_REVIEW = 1 / 8  # 200,000 labels at 1.6 million reviews


def resample(source: pl.DataFrame, count: int, out: Path) -> None:
    """Each review gains a made-up word from a heavy tail, so the vocabulary grows as a power of the corpus's size."""
    rng, writer = np.random.default_rng(0), None
    for first in range(0, count, _CHUNK):
        size = min(_CHUNK, count - first)
        rare = pl.Series(rng.zipf(1.1, size)).cast(pl.String).str.replace_many(list("0123456789"), list("aeioubdkmr"))
        chunk = source[rng.integers(len(source), size=size)].with_columns(
            id=pl.format("r{}", pl.int_range(first, first + size)),
            text=pl.format("{} z{}.", pl.col("text").str.strip_chars_end(". \n"), rare),
            item=pl.format("item {}", pl.Series(rng.integers(1 + count // 25, size=size))),
        )
        writer = writer or pyarrow.parquet.ParquetWriter(out, chunk.to_arrow().schema)
        writer.write_table(chunk.to_arrow())
    if writer:
        writer.close()


def simulate_labels(project: Project, count: int) -> None:
    """The model's own answers, a fifth of them given by a second simulated person too."""
    version = project.versions.current()
    assert version
    batch = project.corpus.gather(project.corpus.sample(count // 6, seed=1))
    answers = np.array(version.aspect_ids)[Segmenter(version, project.settings).segment(batch).aspects]
    rows = sentence_rows(batch.reviews).with_columns(aspect_id=answers).head(count * 5 // 6)
    for annotator, theirs in (("simulated A", rows), ("simulated B", rows.head(count // 6))):
        project.labels.append(Label(annotator, *row) for row in theirs.rows())


def main(reviews: str, count: str, folder: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        resample(pl.read_parquet(reviews), int(count), file := Path(scratch, "resampled.parquet"))
        report("import", reviews=int(count), **lager("import", folder, file, *options)._asdict())
        report("first training", **lager("train", folder)._asdict())
        simulate_labels(project := Project(folder), min(200_000, int(int(count) * _LABELS_A_REVIEW)))
        exported = lager("labels", "export", folder, Path(scratch, "labels.csv"))
        report("labels export", labels=project.labels.last_id(), **exported._asdict())
        report("training on those labels", **lager("train", folder)._asdict())
        words = pl.concat([shard.tokens().words for shard in project.corpus.shards]).n_unique()
        report("vocabulary", words=words)


if __name__ == "__main__":
    main(*sys.argv[1:])
