"""Agreement as one person may see it while they still have reviews to label blind."""

from dataclasses import dataclass

import polars as pl

from annotations.agreement.summary import Agreement

_CROWD = 10  # hidden reviews among which no single one's labels can be told


@dataclass(frozen=True)
class Mask:
    viewer: str
    is_lead: bool
    hidden: pl.Series  # review ids

    def for_figures(self, agreement: Agreement) -> Agreement:
        """A κ names no aspect, but an annotator could watch it move as they try answers on an unfinished review."""
        return agreement if self.is_lead else agreement.without(self.hidden, self.viewer)

    def withheld(self, agreement: Agreement) -> pl.Series:
        """The reviews to leave out of a chart that names aspects. A lead's may sum up many hidden ones."""
        hidden = agreement.review_ids.filter(agreement.review_ids.is_in(self.hidden.implode()))
        return hidden.clear() if self.is_lead and len(hidden) >= _CROWD else hidden
