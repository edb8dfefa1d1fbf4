"""Flip some of a project's labels at random, and count how many of the top-ranked doubts are those flips.

    python -m benchmarks.doubts PROJECT [--share 0.05] [--seeds 3] [--model context]

It works on a copy. The project's own mistakes count against the model, so precision is a lower bound.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from annotations.labels import SENTENCE, Label
from lager_core import Project
from lager_core.project import scoring
from lager_core.project.backup import backup
from lager_core.project.doubts import doubts
from lager_core.project.training import train


def flip(labels: pl.DataFrame, aspect_ids: list[int], share: float, seed: int) -> pl.DataFrame:
    """Give this share of the labels that name an aspect another one, and mark them as `flipped`."""
    random, given = np.random.default_rng(seed), labels["aspect_id"].to_numpy().copy()
    candidates = np.flatnonzero(np.isin(given, aspect_ids))
    for row in random.choice(candidates, max(1, round(share * len(candidates))), replace=False):
        given[row] = random.choice([id for id in aspect_ids if id != given[row]])
    return labels.with_columns(aspect_id=given, flipped=labels["aspect_id"] != given)


def measure(project: Project, labels: pl.DataFrame, model: str | None) -> dict[str, int]:
    project.labels.erase(project.labels.history()["review_id"].unique())
    project.labels.append(Label("simulated", *row) for row in labels.select(*SENTENCE, "aspect_id").rows())
    train(project, model=model)
    scoring.score(project)
    queue = doubts(project)
    assert queue is not None
    hits, flips = queue.join(labels, on=SENTENCE, maintain_order="left")["flipped"], int(labels["flipped"].sum())
    tops = {f"flips_in_top_{count}": int(hits.head(count).sum()) for count in (50, 100, flips)}
    return {"labels": len(labels), "flips": flips, "doubts": len(hits), "flips_in_doubts": int(hits.sum())} | tops


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Project)
    parser.add_argument("--share", type=float, default=0.05)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--model")
    options = parser.parse_args()
    labels = options.project.annotations.for_training()
    aspect_ids = [aspect.id for aspect in options.project.aspects.active()]
    if len(aspect_ids) < 2 or not labels["aspect_id"].is_in(aspect_ids).any():
        parser.error("The project needs labels and at least two aspects.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy = Project(backup(options.project, Path(scratch, "copy")))
        for seed in range(options.seeds):
            figures = measure(copy, flip(labels, aspect_ids, options.share, seed), options.model)
            print(json.dumps({"seed": seed} | figures), flush=True)


if __name__ == "__main__":
    main()
