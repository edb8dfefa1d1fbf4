"""Reviews from a file into a project: survey the file, plan how to read it, then store it."""

from lager_core.project.importing.plan import Choices, Plan, plan_import
from lager_core.project.importing.reading import batches_to_predict, preview
from lager_core.project.importing.report import Imported
from lager_core.project.importing.storing import import_reviews

__all__ = ["Choices", "Imported", "Plan", "batches_to_predict", "import_reviews", "plan_import", "preview"]
