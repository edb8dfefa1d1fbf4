import itertools
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from annotations import qualification, queue
from annotations.agreement import summarise
from annotations.labels import Label
from annotations.roster import roster
from lager_core import LagerError, Project
from lager_core.project import jobs, labelling, retraining
from lager_core.project.importing import import_reviews
from lager_core.project.site import Viewer
from lager_core.project.training import train

LOOK, TASTE = 1, 2


class Browser:
    """Asks and answers as the labeller does."""

    clients = itertools.count()

    def __init__(self, project, name, is_lead=False):
        self.project, self.viewer = project, Viewer(name, is_lead)
        self.client, self.seq, self.cards = str(next(self.clients)), itertools.count(), {}

    def look(self, *reopen):
        known = {id: card["version"] for id, card in self.cards.items() if "finished" not in card}
        self.desk = labelling.desk(self.project, self.viewer.name, known, reopen)
        self.cards |= {card["id"]: card for card in self.desk["cards"]}
        return [self.cards[id] for id in self.desk["held"]]

    def entry(self, card, index=0, kind="label", **fields):
        span = {name: card["sentences"][index][name] for name in ("start", "end")}
        sender = {"client": self.client, "seq": next(self.seq), "version": card["version"]}
        return {"kind": kind, "review": card["id"], **span, **sender, **fields}

    def send(self, *entries):
        return labelling.save(self.project, self.viewer, entries)

    def finish(self, card, aspects=(LOOK, TASTE)):
        answers = zip(range(len(card["sentences"])), itertools.cycle(aspects))
        assert self.send(*(self.entry(card, index, aspect=aspect) for index, aspect in answers)) == []
        card["finished"] = True
        return card

    def work(self, count=10_000, aspects=(LOOK, TASTE)):
        done = []
        while len(done) < count and (cards := self.look()):
            done += [self.finish(card, aspects)["id"] for card in cards[: count - len(done)]]
        return done

    def modes(self, card):
        return self.project.labels.history_of(card["id"]).filter(annotator=self.viewer.name)["mode"].to_list()


@pytest.fixture
def make(tmp_path):
    def make(size=100):
        reviews = {"id": [f"r{n}" for n in range(size)], "text": [f"Gold {n}. Tastes 💩 sweet." for n in range(size)]}
        import_reviews(tmp_path / "project", pl.DataFrame(reviews), aspects=["look", "taste"])
        return Project(tmp_path / "project")

    return make


def pool(project):
    ids = project.corpus.ids
    return set(ids.filter(project.annotations.hidden_from("somebody new", ids)))


# Assignment


@pytest.mark.parametrize(("share", "copies"), [(0.1, 2), (0.5, 3), (1.0, 2), (0.3, 1)])
def test_pool_reviews_get_their_copies_and_the_rest_one(make, share, copies):
    project, rng = make(60), random.Random(0)
    project.annotations.change_plan(share=share, copies=copies)
    people = [Browser(project, name) for name in "abcd"]
    done = [id for person in people for id in person.work(1)]
    while busy := [person for person in people if person.look()]:
        done += rng.choice(busy).work(rng.randint(1, 6))
    blind = pool(project)
    assert Counter(done) == {id: copies if id in blind else 1 for id in project.corpus.ids}


def test_people_asking_at_once_never_share_a_single_pass_review(make):
    project = make(400)
    with ThreadPoolExecutor(8) as threads:  # each with its own connection and lock, as in separate processes
        hands = list(threads.map(lambda name: Browser(Project(project.folder), name).look(), "abcdefgh"))
    given = Counter(card["id"] for hand in hands for card in hand)
    assert {len(hand) for hand in hands} == {40}
    assert {id for id, count in given.items() if count > 1} <= pool(project)


@pytest.mark.parametrize("size", [1, 4, 30, 100])
def test_kappa_appears_with_the_second_persons_first_review(make, size):
    project = make(size)
    Browser(project, "someone who only looked").look()
    Browser(project, "ann").work()
    project.annotations.hidden_from("bo", project.corpus.ids)
    Browser(project, "bo").work(1)
    assert summarise(project.annotations).cohen_kappa == 1


def test_a_small_projects_wide_pool_narrows_as_it_grows(make):
    ann = Browser(project := make(4), "ann")
    ann.look()
    assert len(pool(project)) == 2
    make(1000)
    ann.look()
    assert 70 < len(pool(project)) < 130


def test_work_resumes_where_it_stopped(make):
    ann = Browser(project := make(), "ann")
    begun = ann.look()[2]
    ann.send(ann.entry(begun, aspect=TASTE))
    first = Browser(Project(project.folder), "ann").look()[0]
    assert (first["id"], first["labels"]) == (begun["id"], [TASTE, None])
    assert [sentence["text"] for sentence in first["sentences"]][1] == "Tastes 💩 sweet."


def test_abandoned_work_returns_and_late_labels_are_kept(make):
    project = make(40)
    project.annotations.change_plan(copies=1)
    ann, bo = Browser(project, "ann"), Browser(project, "bo")
    ann.work(8)
    held = ann.look()
    assert not {card["id"] for card in held} & set(bo.work())
    project.database.execute("UPDATE assignments SET at = at - ? - 1", [queue.LEASE_SECONDS])
    assert set(bo.work()) == {card["id"] for card in held}
    assert ann.look() == []
    assert len(ann.modes(ann.finish(held[0]))) == 2


def test_a_skip_is_no_label_and_goes_to_someone_else(make):
    ann = Browser(project := make(20), "ann")
    ann.work(12)
    skipped = ann.look()[0]
    ann.send(ann.entry(skipped, kind="skip"))
    assert skipped["id"] not in ann.work()
    assert project.labels.history_of(skipped["id"]).is_empty()
    assert [review["id"] for review in labelling.past(project, "ann") if review["skipped"]] == [skipped["id"]]
    assert skipped["id"] in Browser(project, "bo").work()


def test_imported_labels_are_not_done_again_unless_their_author_is_excluded(make):
    project = make()
    imported = sorted(set(project.corpus.ids) - pool(project))[:30]
    project.labels.append(Label("crowd", id, 0, 4, LOOK) for id in imported)
    ann = Browser(project, "ann")
    again = set(ann.work()) & set(imported)
    assert again <= pool(project)
    project.annotations.people.exclude("crowd")
    assert set(ann.work()) == set(imported) - again


def test_requested_reviews_come_next_and_are_not_a_random_draw(make):
    ann = Browser(project := make(), "ann")
    done = ann.work(1)
    wanted = sorted(set(project.corpus.ids) - pool(project) - set(ann.cards))[:2]
    assert project.annotations.requests.add([*wanted, *wanted, *done, "not there"]) == 3
    assert ann.work(2) == wanted
    assert ann.modes(ann.cards[wanted[0]]) == ["correction"] * 2


def test_a_second_look_shows_the_earlier_labels(make):
    ann = Browser(project := make(), "ann")
    [done] = ann.work(1)
    project.annotations.requests.redo([(done, "ann")])
    assert done not in [card["id"] for card in Browser(project, "bo").look() if card["kind"] == "redo"]
    card = ann.look()[0]
    assert (card["id"], card["labels"], card["suggestions"]) == (done, [None, None], [LOOK, TASTE])
    ann.finish(card, [TASTE])
    assert project.labels.current()["aspect_id"].to_list() == [TASTE, TASTE]
    assert done not in [card["id"] for card in ann.look()]


# Entries


def test_sending_again_changes_nothing(make):
    ann = Browser(project := make(), "ann")
    card = ann.look()[0]
    entries = [ann.entry(card, aspect=LOOK), ann.entry(card, aspect=None), ann.entry(card, kind="flag", comment="Hm")]
    for batch in (entries[:1], entries, entries[:1], entries):
        assert ann.send(*batch) == []
    assert project.labels.history()["aspect_id"].to_list() == [LOOK, None]
    assert [flag.comment for flag in project.annotations.flags.unresolved()] == ["Hm"]


@pytest.mark.parametrize(
    "fault",
    [
        {"review": "gone"}, {"start": 1}, {"aspect": 99}, {"aspect": "look"}, {"aspect": 2**70}, {"kind": "ruling"},
        {"kind": "other"}, {"seq": None}, {"age": float("nan")}, {"comment": "\ud800"}, {"comment": "x" * 3000},
    ],
)  # fmt: skip
def test_a_bad_entry_is_refused_and_holds_up_no_other(make, fault):
    ann = Browser(project := make(5), "ann")
    card = ann.look()[0]
    refused = ann.send(ann.entry(card, aspect=LOOK) | fault, None, {}, ann.entry(card, 1, aspect=TASTE))
    assert len(refused) == 3
    assert project.labels.history()["aspect_id"].to_list() == [TASTE]


def test_a_lead_rules_without_finishing_or_taking_the_review(make):
    [done] = (ann := Browser(project := make(), "ann")).work(1)
    lead = Browser(project, "lead", is_lead=True)
    assert lead.send(lead.entry(ann.cards[done], kind="ruling", aspect=TASTE)) == []
    assert project.annotations.for_training()["aspect_id"].to_list() == [TASTE, TASTE]
    assert project.annotations.assignments.get("lead", done) is None


# Blindness and suggestions


def test_no_suggestion_is_sent_for_a_blind_review_and_the_browser_has_no_say(sample_project):
    ann = Browser(sample_project, "ann")
    cards, blind = ann.look(), pool(sample_project)
    assert {card["kind"] for card in cards} == {"blind", "suggested"}
    for card in cards:
        assert (card["id"] in blind) == ("suggestions" not in card) == ("confidence" not in card)
        assert set(card["labels"]) == {None}
    card = next(card for card in cards if card["id"] not in blind)
    suggested = card["suggestions"][0]
    ann.send(*(ann.entry(card, aspect=aspect, mode="blind") for aspect in (suggested, suggested % 5 + 1)))
    assert ann.modes(card) == ["suggested", "correction"]


def test_a_blind_review_stays_hidden_until_it_is_finished(make):
    ann = Browser(project := make(), "ann")
    cards = ann.look()
    ids = pl.Series([card["id"] for card in cards])
    assert set(ids) - pool(project), "without a model, reviews outside the pool are blind too"
    ann.finish(cards[0])
    ann.send(ann.entry(cards[1], aspect=LOOK))
    assert project.annotations.hidden_from("ann", ids).to_list() == [False] + [True] * (len(ids) - 1)


def test_an_edit_is_blind_only_until_the_answers_could_be_seen(make):
    ann = Browser(project := make(), "ann")
    card = ann.finish(ann.look()[0])
    ann.send(ann.entry(card, aspect=TASTE))
    project.annotations.hidden_from("ann", pl.Series([card["id"]]))
    ann.send(ann.entry(card, aspect=None), ann.entry(card, aspect=LOOK))
    assert ann.modes(card) == ["blind"] * 3 + ["correction"] * 2
    assert project.labels.blind()["aspect_id"].to_list() == [TASTE, TASTE]


@pytest.mark.parametrize("when", ["before", "after"])
def test_labels_after_a_reveal_are_not_blind(make, when):
    [done] = Browser(project := make(), "ann").work(1)
    lead = Browser(project, "lead")
    if when == "after":
        lead.look()
    project.annotations.reveal("lead", done)
    assert lead.work(1) == [done]
    assert lead.modes(lead.cards[done]) == ["correction"] * 2


def test_a_wider_pool_is_not_blind_for_those_who_browsed(sample_project):
    narrow = pool(sample_project)
    sample_project.annotations.hidden_from("ann", sample_project.corpus.ids)
    sample_project.annotations.change_plan(share=1.0, copies=9)
    assert "ann" in sample_project.annotations.pool.browsed_beyond()
    for name in ("ann", "bo"):
        done = set(Browser(sample_project, name).work(70))
        blind = set(sample_project.labels.blind().filter(annotator=name)["review_id"])
        assert done - narrow
        assert blind == (done & narrow if name == "ann" else done)


def test_a_first_model_brings_suggestions_but_not_to_work_begun_blind(sample_project):
    sample_project.database.set_setting("model:aspects", 0)
    ann = Browser(sample_project, "ann")
    begun, *waiting = [card for card in ann.look() if card["id"] not in pool(sample_project)]
    ann.send(ann.entry(begun, aspect=LOOK))
    version = train(sample_project)
    for _ in range(len(ann.cards)):
        ann.work(1)
    assert {ann.cards[card["id"]]["version"] for card in waiting} == {str(version.number)}
    assert waiting and not any("blind" in ann.modes(card) for card in waiting)
    assert set(ann.modes(begun)) == {"blind"}


def test_a_retired_aspect_is_not_suggested_and_a_damaged_model_stops_nobody(sample_project):
    sample_project.aspects.retire(1)
    suggested = {id for card in Browser(sample_project, "ann").look() for id in card.get("suggestions", [])}
    assert suggested and 1 not in suggested
    (train(sample_project).folder / "model.npz").write_bytes(b"damaged")
    bo = Browser(sample_project, "bo")
    assert len(bo.look()) > 10
    assert "damaged" in bo.desk["warning"]


def test_retraining_starts_every_so_many_reviews(make, monkeypatch):
    ann, starts = Browser(project := make(), "ann"), []
    project.annotations.change_plan(retrain_every=3)
    monkeypatch.setattr(jobs, "start", lambda *_: starts.append(project.annotations.assignments.finished()))
    for _ in range(8):
        ann.work(1)
        retraining.start_if_due(project)
    assert starts == [3, 6]


# Gold


@pytest.fixture
def screened(make):
    project = make(200)
    with pytest.raises(LagerError, match="gold"):
        qualification.require(project.annotations, 0.7, "lead")
    project.annotations.gold.mark(Browser(project, "lead").work(6), "lead")
    project.annotations.change_plan(test_size=2, spot_check_every=10)
    qualification.require(project.annotations, 0.7, "lead")
    return project


def test_a_newcomer_fails_sees_why_and_passes_on_other_reviews(screened):
    ann, gold = Browser(screened, "ann"), set(screened.annotations.gold.authors())
    screened.annotations.hidden_from("ann", screened.corpus.ids)
    assert ann.send(ann.entry(ann.look()[0], kind="skip"))
    first = ann.work(aspects=[LOOK])
    test = ann.desk["test"]
    assert (len(first), test["passed"], test["kappa"], test["again"]) == (2, False, 0, True)
    assert test["mistakes"] == [{"text": "Tastes 💩 sweet.", "given": LOOK, "gold": TASTE}] * 2
    for id in first:
        ann.finish(ann.cards[id])  # with the answers in sight, this counts for nothing
    assert (ann.look(), ann.desk["test"]["passed"]) == ([], False)
    qualification.move_on(screened.annotations, "ann")
    second = ann.work()
    assert ann.desk["test"]["passed"] and len({*first, *second} & gold) == 4
    qualification.move_on(screened.annotations, "ann")
    assert gold <= {*first, *second, *ann.work(40)}
    row = roster(screened.annotations).filter(annotator="ann").row(0, named=True)
    assert (row["reviews"], row["gold_sentences"], row["gold_right"]) == (44, 12, 10)


def test_calling_everything_ambiguous_does_not_pass_and_the_lead_can_waive(screened):
    ann = Browser(screened, "ann")
    for _ in range(3):
        assert len(ann.work(aspects=[0])) == 2
        assert not ann.desk["test"]["passed"]
        qualification.move_on(screened.annotations, "ann")
    assert (ann.look(), ann.desk["test"]) == ([], {})
    assert ann.send(ann.entry(Browser(screened, "lead").look()[-1], aspect=LOOK)) == ["The test comes first."]
    screened.annotations.people.qualify("ann")
    assert ann.look()


def test_spot_checks_look_like_any_blind_review(make):
    project = make(200)
    project.annotations.change_plan(copies=1, spot_check_every=10)
    project.annotations.gold.mark(gold := Browser(project, "lead").work(8), "lead")
    ann = Browser(project, "ann")
    checks = [id for id in ann.work(35) if id in gold]
    assert [ann.cards[id]["kind"] for id in checks] == ["blind"] * 3


def test_pace_leaves_out_breaks(make):
    project, times = make(5), [0, 6, 12, 5000, 5006]
    project.labels.append(Label("ann", f"r{n}", 0, 4, LOOK, at=1 + at) for n, at in enumerate(times))
    assert roster(project.annotations)["pace"].to_list() == [10]
