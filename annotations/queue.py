"""Which review each person gets next."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import polars as pl

from annotations.assignments import SHARED_WORK
from annotations.blind import draw, shuffled
from annotations.deck import Deck, unassigned
from annotations.requests import ANYBODY
from annotations.store import Annotations

LEASE_SECONDS = 30 * 60  # without a label for this long, what a person holds may go to others
_OPENING = 3  # blind reviews that everybody begins with
_CATCH_UP = 10  # as many of those as there are colleagues' reviews to compare with; also the least that a pool holds

Pick = tuple[str, str]  # a review's id, and why it was picked

_EXCLUDED = "annotator IN (SELECT name FROM people WHERE excluded)"
_AT_WORK = (
    "EXISTS (SELECT 1 FROM assignments AS other WHERE other.annotator = assignments.annotator AND state = 'done')"
)


class Queue:
    """One person's turn at the queue."""

    def __init__(self, annotations: Annotations, deck: Deck, annotator: str, *, has_model: bool) -> None:
        self._annotations = annotations
        self._database = annotations.database
        self._deck = deck
        self._annotator = annotator
        self._has_model = has_model
        self._plan = annotations.plan
        least = deck.limit_for(min(_CATCH_UP, math.ceil(len(deck) / 2)))
        annotations.pool.keep_at_least(least, has_model=has_model)
        self._limit = annotations.pool.limit

    def fill(self, size: int, preferred: Sequence[str] = ()) -> None:
        """Give them reviews until they hold `size`. Outside the blind pool, the `preferred` come first."""
        self._draw_new()
        picks = self._picks(*self._sources(preferred))
        with self._database.transaction():
            missing = size - len(self._annotations.assignments.held(self._annotator))
            while missing > 0 and (pick := next(picks, None)):
                missing -= self._give(*pick)

    def fill_requests(self, size: int) -> None:
        """Give them what the lead asked for, until they hold `size` of those."""
        sql = "SELECT id, review_id, annotator FROM requests WHERE annotator IN (?, ?) ORDER BY id LIMIT 1"
        assignments, me = self._annotations.assignments, self._annotator
        missing = size - sum(held.reason in ("request", "redo") for held in assignments.held(me))
        while missing > 0 and self._database.query(sql, [me, ANYBODY]):
            with self._database.transaction():
                for id, review_id, annotator in self._database.query(sql, [me, ANYBODY]):
                    self._database.execute("DELETE FROM requests WHERE id = ?", [id])
                    if annotator == me:
                        assignments.give(me, review_id, "redo", blind=True, since=self._annotations.labels.last_id())
                        missing -= 1
                    elif self._is_free(review_id):
                        missing -= self._give(review_id, "request")

    def fill_test(self, reason: str) -> None:
        """Give them a round of gold reviews, if they have not had this round."""
        with self._database.transaction():
            if not self._annotations.assignments.with_reason(self._annotator, reason):
                for _, review_id in zip(range(self._plan.test_size), self.unseen_gold(), strict=False):
                    self._give(review_id, reason)

    def unseen_gold(self) -> Iterator[str]:
        review_ids = self._database.column(
            "SELECT review_id FROM gold WHERE NOT EXISTS (SELECT 1 FROM assignments"
            " WHERE review_id = gold.review_id AND annotator = ? AND (state != 'returned' OR NOT blind))",
            [self._annotator],
        )
        return (review_id for review_id in shuffled(review_ids) if self._unseen(review_id))

    def _sources(self, preferred: Sequence[str]) -> tuple[Iterator[Pick], Iterator[Pick], set[str]]:
        """The pool's reviews, the others, and those of the pool that a colleague has finished.

        The long searches run now, so that nobody's labels wait for them. What they find is checked again when picked.
        """
        copies, database = self._plan.copies, self._database
        short = self._unfinished("draw < :limit", copies, holder=_AT_WORK)
        still_short = (id for id, _ in short if self._unfinished("review_id = :id", copies, _AT_WORK, id))
        left = (
            "SELECT review_id FROM assignments WHERE state IN ('open', 'skipped', 'returned')"
            f" UNION SELECT review_id FROM assignments WHERE {_EXCLUDED}"
        )
        abandoned = self._unfinished(f"review_id IN ({left}) AND +draw >= :limit", 1)
        pool = _because("pool", chain(still_short, self._deck.fresh(database, 0, self._limit)))
        rest = chain(
            _because("abandoned", (id for id, _ in abandoned if self._unfinished("review_id = :id", 1, id=id))),
            _because("instructive", (id for id in preferred if unassigned(database, [id]))),
            _because("random", self._deck.fresh(database, self._limit, 1)),
        )
        return pool, rest, {id for id, finished in short if finished}

    def _picks(self, pool: Iterator[Pick], rest: Iterator[Pick], comparable: set[str]) -> Iterator[Pick]:
        checks = _because("check", self.unseen_gold() if self._plan.spot_check_every else iter(()))
        had, picked = self._had(), set[str]()
        while True:
            catching_up = comparable - picked and had["pool"] < _CATCH_UP
            blind_turn = catching_up or had["pool"] < _OPENING + self._plan.blind_rate * had.total()
            check_turn = had.total() >= (had["check"] + 1) * self._plan.spot_check_every
            sources = chain(checks if check_turn else (), *((pool, rest) if blind_turn else (rest, pool)))
            if (pick := next((pick for pick in sources if pick[0] not in picked), None)) is None:
                return
            picked.add(pick[0])
            had[pick[1]] += 1
            yield pick

    def _unfinished(self, scope: str, copies: int, holder: str = "1", id: str = "") -> list[tuple[str, int]]:
        """Reviews given out before that too few people have, with how many finished them. The most finished first.

        Only a `holder` counts for a review that is still open.
        """
        counts = f"state = 'done' OR state = 'open' AND (reason = 'redo' OR at > :lapsed AND {holder})"
        return self._database.query(
            f"SELECT review_id, sum(state = 'done') FROM assignments WHERE {scope} GROUP BY review_id"
            f" HAVING sum(({counts}) AND NOT {_EXCLUDED}) < :copies"
            " AND NOT max(annotator = :me AND state != 'returned') ORDER BY 2 DESC, min(draw) LIMIT 100",
            {"limit": self._limit, "copies": copies, "me": self._annotator, "lapsed": _lapsed(), "id": id},
        )

    def _had(self) -> Counter[str]:
        """How many reviews the queue has given them, by reason."""
        rows = self._database.query(
            "SELECT reason, count(*) FROM assignments"
            " WHERE annotator = ? AND state != 'returned' AND reason != 'import' GROUP BY reason",
            [self._annotator],
        )
        return Counter(dict(rows))

    def _is_free(self, review_id: str) -> bool:
        return not self._database.query(
            "SELECT 1 FROM assignments WHERE review_id = ?"
            " AND (state = 'done' OR state = 'open' AND at > ? AND annotator != ?)",
            [review_id, _lapsed(), self._annotator],
        )

    def _give(self, review_id: str, reason: str) -> bool:
        if self._deck.locate([review_id]) == [None]:
            return False
        self._database.execute(
            f"UPDATE assignments SET state = 'returned' WHERE review_id = ? AND state = 'open' AND at <= ?"
            f" AND {SHARED_WORK}",
            [review_id, _lapsed()],
        )
        blind = self._is_for_measuring(review_id, reason) and self._unseen(review_id)
        self._annotations.assignments.give(self._annotator, review_id, reason, blind=blind)
        return True

    def _is_for_measuring(self, review_id: str, reason: str) -> bool:
        """Drawn at random, and to be shown without suggestions."""
        match reason:
            case "instructive":
                return False
            case "random":
                return not (self._has_model and self._plan.suggestions)
            case "abandoned" if not self._has_model:
                return True
        return self._annotations.pool.holds(review_id)

    def _unseen(self, review_id: str) -> bool:
        return self._annotations.pool.unseen(self._annotator, review_id, has_model=self._has_model)

    def _draw_new(self) -> None:
        """SQL cannot work out a draw, so new assignments get theirs here."""
        review_ids = self._database.column("SELECT review_id FROM assignments WHERE draw IS NULL")
        with self._database.transaction() as connection:
            draws = draw(pl.Series(review_ids, dtype=pl.String)).tolist()
            connection.executemany(
                "UPDATE assignments SET draw = ? WHERE review_id = ?", zip(draws, review_ids, strict=True)
            )


def _lapsed() -> float:
    return time.time() - LEASE_SECONDS


def _because(reason: str, review_ids: Iterator[str]) -> Iterator[Pick]:
    return ((review_id, reason) for review_id in review_ids)
