"""Agreement figures in plain words."""

_BANDS = [
    (0.8, "strong", "These labels can be relied on."),
    (0.667, "good", "Good enough to train on; talk through the commonest mix-up."),
    (0.4, "moderate", "People read the aspects differently: sharpen the descriptions before labelling more."),
    (0.2, "weak", "Stop and agree on what each aspect means, or screen the annotators."),
    (float("-inf"), "near chance", "These labels say little: check the guidelines and the annotators."),
]
_LOPSIDED = 0.8  # chance agreement from which κ says more about the rare answers than about the people


def grade(kappa: float | None) -> str:
    """A word for a κ or an α."""
    return "undefined" if kappa is None else _band(kappa)[1]


def advice(kappa: float) -> str:
    return _band(kappa)[2]


def figure(kappa: float | None, digits: int = 2) -> str:
    return "undefined" if kappa is None else f"{kappa:z.{digits}f}"


def percent(share: float) -> str:
    """Never rounded up to 100%."""
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def explain(kappa: float | None, observed: float | None, chance: float | None) -> str:
    """What a pair's κ means, and why when it is undefined or at odds with their raw agreement."""
    if observed is None or chance is None:
        return "κ is undefined: there is no sentence that both gave an aspect."
    if kappa is None:
        return "κ is undefined, 100% agreement: both always gave the same aspect, so chance would agree as often."
    if chance >= _LOPSIDED and kappa < _BANDS[1][0]:
        return (
            f"{percent(observed)} agreement, yet κ is low: nearly every label is the same aspect, so chance alone "
            f"would agree {percent(chance)} of the time. κ then rests on the few other sentences."
        )
    return f"{percent(observed)} agreement, where chance would give {percent(chance)}. {advice(kappa)}"


def _band(kappa: float) -> tuple[float, str, str]:
    return next(band for band in _BANDS if round(kappa, 3) >= band[0])
