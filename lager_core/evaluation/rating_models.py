"""Every model of ratings and of stars, by name. Each is imported when asked for, so the default starts quickly."""

from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name

from lager_core.errors import LagerError
from lager_core.ordinal.rated import Fit, Rated, RatingModel
from lager_core.stars.polarity import Polarity

DEFAULT = "default"

_STACK, _BASELINE = "ordinal.stack:Stack", "ordinal.baseline:Baseline"
_RATINGS, _STARS = "ratings.paper:PaperRatings", "stars.paper:PaperStars"
MODELS = {  # each name's class, and its title
    "ratings": {
        "baseline": (_BASELINE, "Overall rating only"),
        "ridge": ("ratings.ridge:RidgeRatings", "Ridge on text and overall"),
        "whole": (_RATINGS, "Whole text (eq. 15)"),
        "segmented": (_RATINGS, "Segmented text (eq. 16)"),
        "whole-pairwise": (_RATINGS, "Whole text, pairwise (eq. 17)"),
        "segmented-pairwise": (_RATINGS, "Segmented text, pairwise (eq. 17)"),
        DEFAULT: (_STACK, "Lager's default"),
    },
    "stars": {
        "baseline": (_BASELINE, "Always the median"),
        "forest": (_STARS, "Random forest"),
        "ridge": (_STARS, "Ridge"),
        "ordinal": (_STARS, "Ordinal logistic"),
        "ordinal-metric": (_STARS, "Ordinal + metric labelling"),
        "logistic": (_STARS, "One-vs-all logistic"),
        "metric": (_STARS, "One-vs-all + metric labelling"),
        DEFAULT: (_STACK, "Lager's default"),
    },
}
_PROPOSED = {"ratings": "segmented-pairwise", "stars": "ordinal-metric"}


@dataclass(frozen=True)
class Wording:
    """What the star paper's models make of words."""

    language: str = "en"
    features: str | None = None  # default: both, or polarity for the forest
    polarity: Polarity | None = None  # default: VADER's


def resolve(task: str, name: str | None) -> str:
    """`paper` stands for the model that the task's paper proposes."""
    name = _PROPOSED[task] if name == "paper" else name or DEFAULT
    if name not in MODELS[task]:
        raise LagerError(f"There is no {task} model called {name!r}. Choose from paper, {', '.join(MODELS[task])}.")
    return name


def kind(task: str, name: str) -> type[RatingModel]:
    return resolve_name(f"lager_core.{MODELS[task][name][0]}")


def title(task: str, name: str) -> str:
    return MODELS[task][name][1]


def is_segmented(task: str, name: str) -> bool:
    return task == "ratings" and (name == DEFAULT or name.startswith("segmented"))


def fit(task: str, name: str, reviews: Rated, seed: int, wording: Wording) -> Fit:
    if name == DEFAULT:
        return resolve_name(f"lager_core.{task}.default:fit")(reviews, seed)
    return Fit.twice(partial(fit_once, task, name, seed=seed, wording=wording), reviews, seed)


def fit_once(task: str, name: str, reviews: Rated, seed: int, wording: Wording) -> RatingModel:
    if name == DEFAULT:
        return fit(task, name, reviews, seed, wording).model
    if MODELS[task][name][0] == _STARS:
        return fit_stars([name], reviews, seed, wording)[name]
    learn = resolve_name(f"lager_core.{MODELS[task][name][0]}.fit")
    return learn(reviews, name, seed) if MODELS[task][name][0] == _RATINGS else learn(reviews)


def fit_stars(names: list[str], reviews: Rated, seed: int, wording: Wording) -> dict[str, RatingModel]:
    from lager_core.stars import paper
    from lager_core.stars.features import FEATURE_SETS, Features

    allowed = ("polarity",) if "forest" in names else FEATURE_SETS
    chosen = wording.features or ("polarity" if "forest" in names else "both")
    if chosen not in allowed:
        raise LagerError(f"The {names[0]} model has no features called {chosen!r}. Choose from {', '.join(allowed)}.")
    features = Features.fit(reviews.tokens, chosen, wording.language, wording.polarity or Polarity.vader())
    return dict(paper.fit(reviews, names, features, seed))
