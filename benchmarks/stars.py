"""Stars from text, beside fastText: `python -m benchmarks.stars TRAIN.parquet TEST.parquet`.

Both files have `text`, and `overall` in whole stars. The peer needs `pip install fasttext`.
"""

import re
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl
import typer

from benchmarks.timing import lager, report


def main(train: Path, test: Path, repeats: int = 3) -> None:
    """Lager is timed as a whole process; fastText from its text in memory to its answers."""
    taught, tested = pl.read_parquet(train).drop_nulls("overall"), pl.read_parquet(test)
    with tempfile.TemporaryDirectory() as scratch:
        project, unrated, out = (Path(scratch, name) for name in ("project", "test.parquet", "out.parquet"))
        tested.drop("overall").write_parquet(unrated)
        lager("import", project, train)
        first = lager("train", project, "--task", "stars").seconds  # it compiles the kernels, once for each install
        ours, theirs = [], []
        for _ in range(repeats):
            ours.append(lager("train", project, "--task", "stars").seconds)
            started = time.perf_counter()
            guesses = _fasttext(taught, tested, Path(scratch, "lines.txt"))
            theirs.append(time.perf_counter() - started)
        lager("predict", project, unrated, "--out", out)
        levels = pl.read_parquet(out)["ratings"].struct.field("overall").to_numpy()
    truth = tested["overall"].to_numpy()
    report("fastText", seconds=round(median(theirs), 2), **_errors(guesses, truth))
    share = round(median(ours) / median(theirs), 2)
    report("Lager", seconds=median(ours), first_seconds=first, share_of_fasttext=share, **_errors(levels, truth))


def _fasttext(taught: pl.DataFrame, tested: pl.DataFrame, lines: Path) -> np.ndarray:
    """The median of each predicted distribution, which suits it better than the mode."""
    import fasttext

    def spaced(text: str) -> str:
        return " ".join(re.findall(r"\w+|[^\w\s]", text.lower()))

    rows = taught.select(pl.col("overall").cast(pl.Int64), "text").iter_rows()
    lines.write_text("".join(f"__label__{stars} {spaced(text)}\n" for stars, text in rows), "utf-8")
    model = fasttext.train_supervised(str(lines), wordNgrams=2, dim=10, lr=0.25, epoch=5, thread=2, verbose=0)
    names, chances = model.predict([spaced(text) for text in tested["text"]], k=-1)
    stars = np.array([[int(name.removeprefix("__label__")) for name in row] for row in names])
    below = np.take_along_axis(np.array(chances), stars.argsort(axis=1), 1).cumsum(axis=1)
    return np.sort(stars[0])[(below < 0.5).sum(axis=1)]


def _errors(levels: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    return {"mae": round(np.abs(levels - truth).mean(), 4), "accuracy": round((levels == truth).mean(), 4)}


if __name__ == "__main__":
    typer.run(main)
