"""Agreement among the people who gave a frame of blind labels."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from annotations.agreement import reading, statistics
from annotations.aspects import AMBIGUOUS
from annotations.labels import SENTENCE

_FEW_PEOPLE = 200  # up to here, pairs with nothing in common are listed too


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    n: int  # sentences that both gave an aspect
    observed: float | None
    chance: float | None
    cohen_kappa: float | None
    paper_kappa: float | None
    ambiguous: int  # left out: both labelled them, and either said ambiguous
    only_a: int  # left out: the other did not label them
    only_b: int

    @property
    def reading(self) -> str:
        return reading.explain(self.cohen_kappa, self.observed, self.chance, self.n)

    @property
    def left_out(self) -> str:
        return (
            f"Left out: {self.ambiguous:,} that either called ambiguous, "
            f"{self.only_a:,} labelled by {self.a} alone and {self.only_b:,} by {self.b} alone."
        )


class Agreement:
    """Each figure is worked out when it is first asked for. `ambiguous` counts as no answer."""

    def __init__(self, labels: pl.DataFrame, aspect_ids: list[int]) -> None:
        """`labels` has at most one row for each annotator and sentence; `aspect_ids` are those on offer."""
        number = pl.int_range(pl.len(), dtype=pl.UInt32)
        self.labels = labels.with_columns(sentence=number).with_columns(pl.col("sentence").min().over(SENTENCE))
        self.aspect_ids = sorted({*aspect_ids, *labels["aspect_id"].unique()} - {AMBIGUOUS})
        self._volume: dict[str, int] = dict(labels["annotator"].value_counts().rows())
        self.annotators = sorted(self._volume)

    def without(self, review_ids: pl.Series, annotator: str | None = None) -> "Agreement":
        """Less everyone's labels on these reviews, or one person's."""
        gone = pl.col("review_id").is_in(review_ids.implode())
        kept = self.labels.filter(~(gone if annotator is None else gone & (pl.col("annotator") == annotator)))
        if len(kept) == len(self.labels):
            return self
        rest = Agreement(kept, self.aspect_ids)
        rest.annotators = self.annotators
        return rest

    def between(self, a: str, b: str) -> "Agreement":
        return Agreement(self.labels.filter(pl.col("annotator").is_in([a, b])), self.aspect_ids)

    def busiest(self) -> list[str]:
        return sorted(self.annotators, key=lambda name: -self._volume.get(name, 0))

    def partners(self, annotator: str) -> list[str]:
        """Everyone else, those with the most sentences in common first."""
        others = [name for name in self.annotators if name != annotator]
        return sorted(others, key=lambda name: -self.pair(annotator, name).n)

    @property
    def sentences(self) -> int:
        """How many were given an aspect by several people."""
        return len(self._votes)

    @cached_property
    def review_ids(self) -> pl.Series:
        """The reviews with a sentence that several people labelled."""
        return self.labels.filter(pl.col("sentence").is_duplicated())["review_id"].unique()

    @property
    def observed(self) -> float | None:
        return statistics.defined(statistics.observed_share(self._votes))

    @property
    def krippendorff_alpha(self) -> float | None:
        return statistics.krippendorff_alpha(self._votes)

    @property
    def fleiss_kappa(self) -> float | None:
        return statistics.fleiss_kappa(self._votes)

    @property
    def cohen_kappa(self) -> float | None:
        """Of every pair's comparisons together. A mean over pairs would count each tiny overlap as a κ of 0."""
        pooled = _kappas(self._cells.with_columns(everyone=True), ["everyone"])
        return next(iter(pooled["cohen_kappa"]), None)

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """The pairs who labelled the same sentences, most first, with `Pair`'s columns up to `ambiguous`."""
        return _kappas(self._cells, ["a", "b"]).sort("n", "a", "b", descending=[True, False, False])

    def pair(self, a: str, b: str) -> Pair:
        a, b = sorted([a, b])
        nothing: dict[str, Any] = dict.fromkeys(self.pairs.columns) | {"a": a, "b": b, "n": 0, "ambiguous": 0}
        found = self._pairs.get((a, b), nothing)
        only_a, only_b = (self._volume.get(name, 0) - found["n"] - found["ambiguous"] for name in (a, b))
        paper = statistics.paper_kappa(found["observed"], len(self.aspect_ids))
        return Pair(**found, paper_kappa=paper, only_a=only_a, only_b=only_b)

    def all_pairs(self) -> list[Pair]:
        names = combinations(self.annotators, 2) if len(self.annotators) <= _FEW_PEOPLE else sorted(self._pairs)
        return [self.pair(a, b) for a, b in names]

    def interval(self, a: str, b: str) -> statistics.Interval | None:
        """The 95% interval of this pair's κ."""
        if a not in self._answers or b not in self._answers:
            return None
        first, second = self._answers[a], self._answers[b]
        _, mine, theirs = np.intersect1d(first[0], second[0], assume_unique=True, return_indices=True)
        return statistics.kappa_interval(first[1, mine], second[1, theirs], first[2, mine]) if len(mine) else None

    def confusion(self) -> pl.DataFrame:
        """`first`, `second`, `count`: two people's answers, `ambiguous` too. The first is first by name."""
        return self._cells.group_by("first", "second").agg(pl.col("count").sum()).sort("first", "second")

    def by_aspect(self) -> pl.DataFrame:
        """`aspect_id`, `labels`, `kappa` of "this aspect or another": Cohen's for two people, else α."""
        rows = []
        for aspect_id, votes in zip(self.aspect_ids, self._votes.T, strict=True):
            if len(self.pairs) == 1:
                answers = self._compared.sort("sentence", "annotator")["aspect_id"].to_numpy() == aspect_id
                kappa = statistics.cohen_kappa(answers[::2], answers[1::2])
            else:
                kappa = statistics.krippendorff_alpha(np.column_stack([votes, self._votes.sum(axis=1) - votes]))
            rows.append((aspect_id, int(votes.sum()), kappa))
        return pl.DataFrame(rows, {"aspect_id": pl.Int64, "labels": pl.Int64, "kappa": pl.Float64}, orient="row")

    def by_annotator(self) -> pl.DataFrame:
        """`annotator`, `sentences`, `kappa`: each person's labels against everyone else's."""
        mirrored = self._cells.select(a="b", b="a", first="second", second="first", count="count")
        kappas = _kappas(pl.concat([self._cells, mirrored]), ["a"]).select(annotator="a", kappa="cohen_kappa")
        return self._compared.group_by("annotator").len("sentences").join(kappas, on="annotator").sort("annotator")

    def over_time(self, steps: int = 12, least: int = 30) -> pl.DataFrame:
        """`until`, `sentences`, `alpha` for equal runs of sentences, in the order that they got their last label."""
        times = self._compared.group_by("sentence").agg(pl.col("at").max()).sort("sentence")["at"].to_numpy()
        count = np.clip(min(len(times) // least, len(np.unique(times))), 1, steps)  # one import is one moment
        runs = np.array_split(np.argsort(times, kind="stable"), count)
        rows = [(times[run[-1]], len(run), statistics.krippendorff_alpha(self._votes[run])) for run in runs if len(run)]
        return pl.DataFrame(rows, {"until": pl.Float64, "sentences": pl.Int64, "alpha": pl.Float64}, orient="row")

    @cached_property
    def _compared(self) -> pl.DataFrame:
        return self.labels.filter(pl.col("aspect_id") != AMBIGUOUS).filter(pl.col("sentence").is_duplicated())

    @cached_property
    def _votes(self) -> np.ndarray:
        """(N, K) in the order of `sentence`."""
        sentences, rows = np.unique(self._compared["sentence"].to_numpy(), return_inverse=True)
        votes = np.zeros((len(sentences), len(self.aspect_ids)), int)
        np.add.at(votes, (rows, np.searchsorted(self.aspect_ids, self._compared["aspect_id"].to_numpy())), 1)
        return votes

    @cached_property
    def _cells(self) -> pl.DataFrame:
        """Every pair's confusion matrix: `a`, `b`, `first`, `second`, `count`."""
        labels = self.labels.lazy().with_columns(pl.col("annotator").cast(pl.Enum(self.annotators)))
        first = labels.select("sentence", a="annotator", first="aspect_id")
        second = labels.select("sentence", b="annotator", second="aspect_id")
        both = first.join(second, on="sentence").filter(pl.col("a") < pl.col("b"))
        cells = both.group_by("a", "b", "first", "second").len("count").collect(engine="streaming")
        return cells.with_columns(pl.col("a", "b").cast(pl.String))

    @cached_property
    def _pairs(self) -> dict[tuple[str, str], dict[str, Any]]:
        return {(row["a"], row["b"]): row for row in self.pairs.iter_rows(named=True)}

    @cached_property
    def _answers(self) -> dict[str, np.ndarray]:
        """For each annotator (3, N): sentence, aspect, review."""
        coded = self._compared.select("annotator", "sentence", "aspect_id", pl.col("review_id").rank("dense"))
        people = coded.partition_by("annotator", as_dict=True, include_key=False)
        return {str(name): answers.to_numpy().T for (name,), answers in people.items()}


def _kappas(cells: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    """`n`, `observed`, `chance`, `ambiguous` and `cohen_kappa` for each group of confusion cells."""
    count, first, second = pl.col("count").cast(pl.Int64), pl.col("first"), pl.col("second")
    answered = (first != AMBIGUOUS) & (second != AMBIGUOUS)
    n, agreed = count.filter(answered).sum(), count.filter(answered & (first == second)).sum()
    totals = cells.group_by(by).agg(n=n, observed=agreed / n, ambiguous=count.filter(~answered).sum())
    rows, columns = (cells.filter(answered).group_by(*by, k=side).agg(count.sum()) for side in (first, second))
    products = rows.join(columns, on=[*by, "k"]).group_by(by).agg(chance=count.dot("count_right"))
    found = totals.join(products, on=by, how="left").with_columns(pl.col("chance").fill_null(0) / pl.col("n") ** 2)
    kappa = statistics.beyond_chance(found["observed"].to_numpy(), found["chance"].to_numpy())
    return found.with_columns(cohen_kappa=pl.Series(kappa)).fill_nan(None)
