"""One key for each sentence."""

from lager_core.project import jobs
from pages._ui import layout, session
from pages._ui.labeller import labeller

project = session.project()
if project.aspects.active():
    layout.style()
    labeller(synthetic=project.settings.synthetic)
    jobs.warm_up()
else:
    layout.header("Label", project=project)
    page = "data" if session.viewer().is_lead else None
    layout.empty("No aspects yet", "Sentences are labelled with the project's aspects, which its lead adds.", page)
