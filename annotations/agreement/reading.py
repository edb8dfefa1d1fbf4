"""Agreement figures in plain words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

GOOD = 0.667
_BANDS = [
    (0.8, "strong", "These labels can be relied on."),
    (GOOD, "good", "Train on it, and talk through the commonest mix-up."),
    (0.4, "moderate", "People read the aspects differently: sharpen the descriptions before labelling more."),
    (0.2, "weak", "Stop and agree on what each aspect means, or screen the annotators."),
    (float("-inf"), "poor", "These labels say little: check the guidelines and the annotators."),
]
FEW = 30  # sentences
_LOPSIDED = 0.8  # chance agreement from which κ says more about the rare answers than about the people


def grade(kappa: float | None) -> str:
    """A word for a κ or an α."""
    return "undefined" if kappa is None else _band(kappa)[1]


def advice(kappa: float) -> str:
    return _band(kappa)[2]


def figure(kappa: float | None, digits: int = 2) -> str:
    return "undefined" if kappa is None else f"{kappa:z.{digits}f}"


def spread(interval: tuple[float, float] | None) -> str:
    return (
        f"95% interval {figure(interval[0])} to {figure(interval[1])}"
        if interval
        else "too few reviews for an interval"
    )


def percent(share: float | None) -> str:
    """Never rounded up to 100%."""
    return "undefined" if share is None else f"{min(share, 0.99) if share < 1 else share:.0%}"


def explain(kappa: float | None, observed: float | None, chance: float | None, sentences: int) -> str:
    """What a pair's κ means, and why when it is undefined or at odds with their raw agreement."""
    if observed is None or chance is None:
        return "κ is undefined: there is no sentence that both gave an aspect."
    if kappa is None:
        return "κ is undefined, 100% agreement: both always gave the same aspect, so chance would agree as often."
    if chance >= _LOPSIDED and kappa < GOOD:
        return (
            f"{percent(observed)} agreement, yet κ is low: nearly every label is the same aspect, so chance alone "
            f"would agree {percent(chance)} of the time. κ then rests on the few other sentences."
        )
    return f"{percent(observed)} agreement, where chance would give {percent(chance)}. {_verdict(kappa, sentences)}"


def overall(alpha: float | None, observed: float | None, sentences: int) -> str:
    if observed is None:
        return "α is undefined: no two people gave the same sentence an aspect."
    if alpha is None:
        return "α is undefined, 100% agreement: everyone always gave the same aspect."
    return f"Two people's labels for a sentence agree {percent(observed)} of the time. {_verdict(alpha, sentences)}"


def commonest_mix_up(cells: Iterable[tuple[int, int, int]], names: Mapping[int, str]) -> str:
    mixed: Counter[tuple[int, int]] = Counter()
    for first, second, count in cells:
        if first != second:
            mixed[max(first, second), min(first, second)] += count
    return next((f"Most often between {names[b]} and {names[a]}." for (a, b), _ in mixed.most_common(1)), "Nowhere.")


def hardest_aspect(rows: Iterable[tuple[int, int, float | None]], names: Mapping[int, str]) -> str:
    lowest = min(((kappa, id) for id, _, kappa in rows if kappa is not None), default=None)
    return f"Lowest for {names[lowest[1]]}." if lowest and lowest[0] < 1 else ""


def trend(alphas: Sequence[float]) -> str:
    if not (half := len(alphas) // 2):
        return f"Shows once {2 * FEW} shared sentences have been labelled at different times."
    early, late = fmean(alphas[:half]), fmean(alphas[-half:])
    course = "Steady" if abs(late - early) < 0.1 else "Rising" if late > early else "Falling"
    return f"{course}: α was {figure(early)} in the first half, and {figure(late)} since."


def _verdict(kappa: float, sentences: int) -> str:
    if sentences < FEW:
        return "There are too few sentences yet to judge by."
    return f"That is {grade(kappa)} agreement. {advice(kappa)}"


def _band(kappa: float) -> tuple[float, str, str]:
    return next(band for band in _BANDS if round(kappa, 3) >= band[0])
