"""The labeller, and its faults. The oracle is what was marked on screen when each key went down."""

import itertools
import random
import sys
import time
from urllib.parse import quote

import polars as pl
import pytest
from playwright.sync_api import expect

from annotations import qualification
from annotations.labels import Label
from lager_core import Project
from lager_core.project.importing import import_reviews
from lager_core.project.site import Site, system_user

MARKED = ".labeller li[aria-current=true]"
SAVING = ".labeller .saving"
NASTY = "💩 <img src=x onerror=alert(1)> **bold** $x$ fine."

names = (f"project-{number}" for number in itertools.count())


def make_project(home, texts=None, aspects=("look", "smell", "taste")):
    texts = texts or [" ".join(f"Review {n} goes on {part}." for part in range(2 + n % 5)) for n in range(400)]
    reviews = pl.DataFrame({"id": [f"r{n}" for n in range(len(texts))], "text": texts})
    import_reviews(folder := home / next(names), reviews, aspects=list(aspects))
    return Project(folder)


class Typist:
    def __init__(self, page):
        self.page, self.meant, self.keys = page, [], random.Random(0)

    def open(self, server, project):
        self.page.goto(f"{server.url}/label?project={quote(project.name)}")
        self.page.wait_for_selector(MARKED)
        return self

    def marked(self):
        place = f"""() => (row => row && [row.closest(".labeller").dataset.review, +row.dataset.start])(
            document.querySelector("{MARKED}"))"""
        return tuple(self.page.evaluate(place) or self.page.wait_for_function(place).json_value())

    def label(self, count=1, rate=20):
        start = time.monotonic()
        for number in range(count):
            time.sleep(max(0, start + number / rate - time.monotonic()))
            self.meant.append((*self.marked(), aspect := self.keys.randrange(4)))
            self.page.keyboard.press(str(aspect))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def saved(self):
        expect(self.page.locator(SAVING)).to_have_text("Saved")


def log(project, *columns):
    return project.labels.history().select(*columns or ("review_id", "start", "aspect_id")).rows()


def check(project, meant):
    """Nothing lost, doubled, misplaced or out of order."""
    assert log(project) == meant
    assert len({place[:2] for place in meant}) == len(meant)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def server(serve_for_module, home):
    return serve_for_module(home)


def test_a_burst_with_a_reload_in_the_middle(server, home, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    typist = Typist(page).open(server, project := make_project(home))
    typist.label(30)
    page.route("**/api/save", lambda route: route.abort())
    typist.label(11)
    expect(page.locator(SAVING)).to_contain_text("unsent")
    place = typist.marked()
    page.reload()
    assert typist.marked() == place
    page.unroute("**/api/save")
    typist.label(140, rate=1000)  # past all that was fetched at first
    typist.saved()
    check(project, typist.meant)
    assert set(log(project, "annotator", "mode")) == {(system_user(), "blind")}
    assert [url for url in requests if not url.removeprefix("blob:").startswith(server.url)] == []


def test_a_lost_acknowledgement_doubles_nothing_and_any_keys_leave_both_sides_alike(server, home, page):
    typist = Typist(page).open(server, project := make_project(home))
    page.route("**/api/save", lambda route: (route.fetch(), route.abort()), times=3)
    typist.label(10)
    typist.saved()
    check(project, typist.meant)
    typist.press(*typist.keys.choices([*"00112233uus", "ArrowLeft", "ArrowRight", "Enter"], k=120))
    typist.saved()
    cards = page.evaluate("[...lagerLabeller.widget.work.cards.values()]")
    shown = [(c["id"], s["start"], id) for c in cards for s, id in zip(c["sentences"], c["labels"], strict=True)]
    stored = project.labels.current().select("review_id", "start", "aspect_id").rows()
    assert sorted(stored) == sorted(label for label in shown if label[2] is not None)


def test_two_tabs_share_one_cursor_and_one_outbox(server, home, page):
    first = Typist(page).open(server, project := make_project(home))
    second = Typist(page.context.new_page()).open(server, project)
    second.meant = first.meant
    for active, idle in [(first, second), (second, first)] * 2:
        active.label(7)
        review, start = active.marked()
        idle.page.wait_for_selector(f'[data-review="{review}"] li[aria-current=true][data-start="{start}"]')
    second.page.route("**/api/save", lambda route: route.abort())
    second.label(5)
    second.page.close()
    first.saved()
    check(project, first.meant)


def test_the_server_is_killed_mid_burst(serve, tmp_path, page):
    project = make_project(tmp_path)
    typist = Typist(page).open(server := serve(project.folder), project)
    typist.label(15)
    server.kill()
    typist.label(25)
    expect(page.locator(SAVING)).to_contain_text("unsent")
    server.start()
    typist.label(15)
    typist.saved()
    check(project, typist.meant)

    server.kill()
    typist.label(5)
    page.goto("about:blank")
    server.start()
    typist.open(server, project).label(5)
    typist.saved()
    check(project, typist.meant)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit a running process.")
def test_a_full_disk_is_never_called_saved(server, home, page):
    import resource

    typist = Typist(page).open(server, project := make_project(home))
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        typist.label()
        page.evaluate(f"""() => new MutationObserver(() => window.lied ||= document.querySelector("{SAVING}")
            .textContent === "Saved").observe(document.body, {{subtree: true, childList: true}})""")
        typist.label(9)
        expect(page.locator(SAVING)).to_have_text("10 unsent")
        expect(page.get_by_role("alert")).to_contain_text("Check that the disk has room")
        assert (page.evaluate("window.lied"), log(project)) == (False, [])
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)
    typist.saved()
    check(project, typist.meant)


def test_moving_undoing_skipping_flagging_and_reopening(server, home, page):
    project = make_project(home, [f"{NASTY} Then {n}." for n in range(30)])
    project.aspects.describe(1, "Colour and <b>head</b>", ["Pours gold."])
    typist = Typist(page).open(server, project)
    expect(page.locator(f"{MARKED} .words")).to_have_text(NASTY)
    (first, _), later = typist.marked(), len(NASTY) + 1
    typist.press("ArrowRight", "2")
    assert typist.marked() == (first, 0), "a gap is not left behind"
    page.get_by_role("button", name="look").click()
    skipped, _ = typist.marked()
    typist.press("s", "3")
    page.reload()
    page.wait_for_selector(MARKED)
    typist.press("u", "u")
    assert typist.marked() == (skipped, 0)
    typist.press("Control+z")
    assert typist.marked() == (first, 0)
    typist.press("0", "f", *"1 or 2?", "Enter", "?")
    expect(page.locator(".panel")).to_contain_text("Colour and <b>head</b>Pours gold.")
    typist.press("Escape", "p")
    page.locator("button.past").click()
    page.wait_for_selector(f'[data-review="{first}"]')
    typist.press("ArrowDown", "3")
    typist.saved()
    assert sorted(project.labels.current().select("review_id", "start", "aspect_id").rows()) == [
        (first, 0, 0),
        (first, later, 3),
    ]
    assert [(flag.review_id, flag.comment) for flag in project.annotations.flags.unresolved()] == [(skipped, "1 or 2?")]

    project.annotations.requests.redo([(first, system_user())])
    while typist.marked() and not page.get_by_text("Second look").count():
        with page.expect_response("**/api/desk"):
            typist.press("s")
    typist.press("1", "Enter")
    typist.saved()
    assert log(project)[-2:] == [(first, 0, 1), (first, later, 3)]


def test_the_name_can_be_changed_and_letters_are_keys_too(server, home, page):
    project = make_project(home, aspects=[f"aspect {n}" for n in range(30)])
    typist = Typist(page).open(server, project)
    page.get_by_label("Your name").fill("Zoë; *b*")
    typist.press("Enter")
    expect(page.get_by_label("Your name")).not_to_be_focused()
    typist.marked()
    typist.press("r", "c")
    page.reload()
    typist.marked()
    typist.press("u")
    typist.saved()
    assert log(project, "annotator", "aspect_id") == [("Zoë; *b*", 27), ("Zoë; *b*", 12), ("Zoë; *b*", 30)]


def test_suggestions_and_a_retrain_that_leaves_the_cursor_alone(serve, sample_project, page):
    sample_project.annotations.change_plan(share=0.02, copies=1)
    typist = Typist(page).open(serve(sample_project.folder), sample_project)
    known, version = len(log(sample_project)), sample_project.versions.current().number
    while page.locator(".badge.kind").inner_text() == "Blind":
        expect(page.locator("[data-state=suggested]")).to_have_count(0)
        typist.press("Enter", "s")
        typist.marked()
    shown = [tag.rstrip("?") for tag in page.locator(".tag").all_inner_texts()]
    other = "smell" if shown[0] == "look" else "look"
    page.get_by_role("button", name=other).click()
    place = typist.marked()
    page.get_by_role("button", name="Retrain · 1 new label").click()
    expect(page.locator(".training")).to_contain_text(f"Model {version + 1}")
    assert typist.marked() == place
    typist.press("Enter")
    typist.saved()
    names = sample_project.aspects.names()
    given = [(names[aspect], mode) for aspect, mode in log(sample_project, "aspect_id", "mode")[known:]]
    assert given == [(other, "correction"), *((name, "suggested") for name in shown[1:])]
    upcoming = next(each for each in sample_project.annotations.assignments.held(system_user()) if not each.blind)
    assert str(version + 1) in upcoming.suggestions


def test_a_newcomer_qualifies(server, home, page):
    project = make_project(home, [f"Gold {n}. Sweet." for n in range(10, 40)])
    project.labels.append(Label("chief", f"r{n}", *span) for n in range(3) for span in [(0, 8, 1), (9, 15, 3)])
    project.annotations.gold.mark(["r0", "r1", "r2"], "chief")
    qualification.require(project.annotations, 0.6, "chief")
    typist = Typist(page).open(server, project)
    typist.press(*"131312")
    expect(page.locator(".notice")).to_contain_text("You passed5 of 6 sentences as the lead has them: κ = 0.71")
    expect(page.locator(".notice td")).to_have_text(["Sweet.", "smell", "taste"])
    typist.press("Enter")
    assert typist.marked()[0] not in ("r0", "r1", "r2")


def test_unsent_labels_outlast_an_expired_sign_in_and_keep_their_author(serve, tmp_path, page):
    project = make_project(tmp_path)
    server, accounts = serve(project.folder, "--team"), Site(project.folder).accounts(project.folder)
    ann, bo = (f"{server.url}/?invite={accounts.invite(name)}" for name in ("ann", "bo"))
    page.goto(ann)
    (typist := Typist(page)).label(3)
    typist.saved()
    project.database.execute("UPDATE sign_ins SET expires = 0")
    typist.label(4)
    expect(page.locator(SAVING)).to_have_text("4 unsent")
    expect(page.get_by_role("alert")).to_contain_text("Your sign-in has ended")
    with page.expect_response(lambda response: response.url.endswith("/api/save") and response.status == 403):
        page.goto(bo)
    assert len(log(project)) == 3
    page.goto(ann)
    typist.label(2)
    typist.saved()
    check(project, typist.meant)
    assert set(log(project, "annotator")) == {("ann",)}
