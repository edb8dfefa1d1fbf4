"""Changing one's mind about the aspects. No label or rating is rewritten, so each edit can be taken back."""

from lager_core.project.backup import safeguard
from lager_core.project.project import Project

_LENT = "lent_seed_words:{}"  # the setting with the words that a merged aspect gave its target


def merge(project: Project, aspect_id: int, into: int) -> None:
    """The other aspect takes over its labels and seed words, and keeps its own ratings."""
    merged, target = project.aspects.get(aspect_id), project.aspects.get(into)
    safeguard(project, f"merge {merged.name} into {target.name}")
    with project.database.transaction():
        project.aspects.merge(aspect_id, into)
        lent = [word for word in (merged.name, *merged.seed_words) if word not in target.seed_words]
        project.aspects.set_seed_words(into, [*target.seed_words, *lent])
        project.database.set_setting(_LENT.format(aspect_id), lent)


def retire(project: Project, aspect_id: int) -> None:
    safeguard(project, f"retire {project.aspects.get(aspect_id).name}")
    project.aspects.retire(aspect_id)


def restore(project: Project, aspect_id: int) -> None:
    """Bring back a retired or merged aspect, with the labels and seed words that were its own."""
    with project.database.transaction():
        aspect = project.aspects.get(aspect_id)
        if aspect.merged_into:
            words = project.aspects.get(aspect.merged_into).seed_words
            lent = project.database.setting(_LENT.format(aspect_id), [])
            project.aspects.set_seed_words(aspect.merged_into, [word for word in words if word not in lent])
        project.aspects.restore(aspect_id)
