"""One HTML file that stands alone, for someone who has no Lager."""

import datetime

from lager_core import progress
from lager_core.explore import markup
from lager_core.project import refreshing, scoring
from lager_core.project.exploring import items, lexicons
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.overview import Overview
from lager_core.project.project import Project

ITEMS = 20
_PAIRS = 15


def report(project: Project, viewer: str | None = None, item_count: int = ITEMS) -> str:
    """With the most reviewed items. It quotes nothing from a review that the `viewer` has still to label blind."""
    scoring.score(project)
    refreshing.refresh(project)
    explorer = Explorer.of(project, viewer)
    overview = Overview(explorer)
    word_lists = {id: lexicons.word_lists(explorer, id) for id in explorer.modelled}
    largest = items.ranking(explorer, None).sort("reviews", "item", descending=[True, False])["item"].head(item_count)
    pairs = [overview.agreement.pair(a, b) for a, b in overview.agreement.pairs.select("a", "b").head(_PAIRS).rows()]
    progress.report("Writing the report")
    return str(
        markup.macros("report").page(
            explorer,
            overview,
            [(pair, overview.agreement.interval(pair.a, pair.b)) for pair in pairs],
            word_lists,
            [items.Item(explorer, name) for name in largest],
            datetime.date.today(),
        )
    )
