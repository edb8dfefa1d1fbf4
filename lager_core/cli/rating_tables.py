"""How `lager evaluate` prints a comparison of rating models."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.table import Table

    from lager_core.evaluation.rating_tables import Result
    from lager_core.project.rating.comparison import Comparison

_FEATURES = {"words": "Words", "both": "Words + polarity", "polarity": "Polarity"}


def show(comparison: "Comparison") -> None:
    from rich.console import Console

    console = Console(markup=False, highlight=False, width=max(Console().width, 110))
    for table in _star_tables(comparison) if comparison.task == "stars" else [_rating_table(comparison)]:
        console.print(table, "")


def _rating_table(comparison: "Comparison") -> "Table":
    title = f"Missing aspect ratings: {comparison.reviews:,} reviews, 1 in {comparison.folds} tested"
    table = _table(title, ["Model", "Segmenter"], ["MAE in stars", "MSE on 0-1", "MSE of level", "Exact"])
    for result in comparison.results:
        errors = result.errors
        figures = [f"{errors.mse:.4f}", f"{errors.level_mse:.4f}", f"{errors.accuracy:.1%}"]
        table.add_row(result.title, result.variant, f"{errors.mae:.3f} ± {errors.mae_margin:.3f}", *figures)
    return table


def _star_tables(comparison: "Comparison") -> list["Table"]:
    """The star paper's Table 1, then its Tables 2 and 3 for each model with its best features."""
    title = f"Mean absolute error in stars: {comparison.reviews:,} reviews, {comparison.folds} folds"
    summary, details = _table(title, ["Model"], [*_FEATURES.values(), "Own features"]), []
    for name in dict.fromkeys(result.model for result in comparison.results):
        results = {result.variant: result for result in comparison.results if result.model == name}
        best = min(results.values(), key=lambda result: result.errors.mae)
        summary.add_row(best.title, *(f"{results[v].errors.mae:.3f}" if v in results else "" for v in [*_FEATURES, ""]))
        details += [_confusion(best, comparison.levels)] * (name != "baseline")
    return [summary, *details]


def _confusion(result: "Result", levels: list[float]) -> "Table":
    title = result.title + (f", on {_FEATURES[result.variant].lower()}" if result.variant else "")
    table = _table(title, ["True \\ predicted"], [*(f"{level:g}" for level in levels), "Precision", "Recall", "F1"])
    for level, counts, *shares in zip(levels, result.confusion or [], *result.per_level.values(), strict=True):
        table.add_row(f"{level:g}", *map(str, counts), *("-" if share is None else f"{share:.2f}" for share in shares))
    return table


def _table(title: str, texts: list[str], numbers: list[str]) -> "Table":
    from rich.box import SIMPLE_HEAD
    from rich.table import Column, Table

    columns = [*map(Column, texts), *(Column(name, justify="right") for name in numbers)]
    return Table(*columns, title=title, title_justify="left", box=SIMPLE_HEAD, show_edge=False, min_width=len(title))
