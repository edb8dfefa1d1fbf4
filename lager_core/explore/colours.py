"""One colour for each aspect, in the app and in the report."""

_PALETTE = [
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#8E6BD0", "#999933", "#44AA99", "#A6761D", "#EE6677", "#6699CC",
]  # fmt: skip
_AMBIGUOUS = "#8A8F98"

ACCENT = "#5E6AD2"  # for marks that stand for no aspect


def colour(aspect_id: int) -> str:
    """It follows the id, so it survives renaming and reordering. 0 is `ambiguous`."""
    return _PALETTE[(aspect_id - 1) % len(_PALETTE)] if aspect_id else _AMBIGUOUS


def ink(aspect_id: int) -> str:
    """The aspect's colour, dark enough for text on white."""
    return "#" + bytes(round(0.72 * channel) for channel in bytes.fromhex(colour(aspect_id)[1:])).hex()
