"""Every aspect model and baseline on a project's own labels: the paper's Figures 4 and 5."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, get_args

from annotations.agreement import cohen_kappa, paper_kappa
from lager_core import json_cache
from lager_core.aspects.examples import Mode
from lager_core.errors import LagerError
from lager_core.evaluation import aspect_metrics
from lager_core.evaluation.folds import Teacher, cross_validate
from lager_core.project.learner import Learner
from lager_core.project.material import Material
from lager_core.project.project import Project
from lager_core.project.recipe import Recipe

JOB = "compare"
FOLDS = 3
COLUMNS = {
    "accuracy": "Accuracy",
    "cohen_kappa": "Cohen's κ",
    "paper_kappa": "Paper's κ",
    "summary_precision": "Summary precision",
    "summary_recall": "Summary recall",
    "mean_average_precision": "Ranking MAP",
}
_LDA_SENTENCES = 10_000
_TITLES = {"paper": "PALE LAGER", "context": "Lager"}


def compare(project: Project, seed: int = 0, folds: int = FOLDS) -> dict[str, Any]:
    """Cross-validate by review, scoring on blind labels alone. The result is JSON, and `last` keeps it."""
    material = Material.of(project)
    truth, labelled = material.columns(project.annotations.for_scoring()), material.labelled
    judged = truth >= 0
    reviews = len(set(labelled.tokens.review_of_sentence[judged]))
    if folds < 2 or reviews < 2 * folds:
        raise LagerError(
            f"Comparing takes two folds or more, and two blind-labelled reviews for each. There are {reviews}."
        )
    rows = []
    for model, mode, title, teach in _contestants(project, material, seed):
        reading = cross_validate(teach, labelled, material.draws, folds, stage=f"Trying {title}")
        quality = aspect_metrics.quality(reading, labelled.tokens, truth)
        kappas = {
            "cohen_kappa": cohen_kappa(truth[judged], reading.aspects[judged]),
            "paper_kappa": paper_kappa(quality.accuracy, len(material.aspect_ids)),
        }
        rows.append({"model": model, "mode": mode, "title": title} | kappas | asdict(quality))
    names = project.aspects.names()
    result = {
        "aspects": [names[id] for id in material.aspect_ids],
        "reviews": reviews,
        "sentences": int(judged.sum()),
        "folds": folds,
        "recalls": aspect_metrics.RECALLS.round(2).tolist(),
        "models": rows,
    }
    json_cache.save(result, project.cache / "comparison.json")
    return result


def last(project: Project) -> dict[str, Any] | None:
    return json_cache.find(project.cache / "comparison.json")


def basis(result: dict[str, Any]) -> str:
    return "{sentences:,} blind labels in {reviews:,} reviews, held out in {folds} folds.".format(**result)


def as_lines(result: dict[str, Any]) -> list[str]:
    lines = [basis(result), " " * 28 + "  ".join(title.rjust(9) for title in COLUMNS.values())]
    for row in result["models"]:
        cells = (
            ("–" if row[key] is None else f"{row[key]:.3f}").rjust(max(9, len(title))) for key, title in COLUMNS.items()
        )
        lines.append(row["title"].ljust(28) + "  ".join(cells))
    return lines


def _contestants(project: Project, material: Material, seed: int) -> Iterator[tuple[str, Mode, str, Teacher]]:
    from lager_core.evaluation import aspect_baselines as baselines

    sample = material.sample(_LDA_SENTENCES, seed).tokens
    yield "majority", "supervised", "Commonest aspect", baselines.majority
    yield "lda", "semi", "LDA", baselines.lda(sample, len(material.aspect_ids), seed)
    yield "maxent", "supervised", "Maximum entropy", baselines.maximum_entropy
    yield "svm", "supervised", "SVM", baselines.svm
    for model, title in _TITLES.items():
        for mode in get_args(Mode):
            learner = Learner(material, Recipe(model, mode, seed), project.cache)
            supervision = "semi-supervised" if mode == "semi" else mode
            yield model, mode, f"{title}, {supervision}", learner.teacher(whole_corpus=False)
