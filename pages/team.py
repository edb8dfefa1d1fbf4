"""Who labels what: people, assignment, gold reviews, flags and invitations."""

from pages._ui import layout, session
from pages._ui.team import assignment, flags, gold, invitations, people

session.require_lead()
project = session.project()
layout.header("Team", "Who labels what, and how well.", project)

views = {
    "People": people.show,
    "Assignment": assignment.show,
    "Gold": gold.show,
    "Flags": flags.show,
    "Invitations": invitations.show,
}
views[layout.switch("view", views)](project)
