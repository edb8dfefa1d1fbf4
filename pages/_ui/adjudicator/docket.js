// The cases, the cursor and undo. The list only grows at its end, so news never moves a key to another sentence.

const placeOf = (review, start) => JSON.stringify([review, start]);

class Docket {
  constructor(outbox) {
    this.outbox = outbox;
    this.cases = [];
    this.places = new Set();
    this.reviews = new Map();
    this.rulings = new Map(); // made in this browser; the server's news may be older
    this.steps = [];
    this.cursor = 0;
    this.beyond = 0; // cases that the server has not sent yet
  }

  get current() {
    return this.cases[this.cursor];
  }

  receive({ cases, reviews, beyond }) {
    for (const { kind, review, start, aspect } of this.outbox.pending()) {
      if (kind === "ruling") this.rulings.set(placeOf(review, start), aspect);
    }
    for (const review of reviews) this.reviews.set(review.id, review);
    for (const found of cases) {
      const place = placeOf(found.review_id, found.start);
      const settled = !found.ruled && this.rulingOn(found) !== null;
      if (!settled && !this.places.has(place) && this.reviews.has(found.review_id)) this.cases.push(found);
      this.places.add(place);
    }
    this.beyond = beyond;
  }

  rulingOn({ review_id, start, ruled, aspect_id }) {
    const place = placeOf(review_id, start);
    if (this.rulings.has(place)) return this.rulings.get(place);
    return ruled ? aspect_id : null;
  }

  /** The cases with no ruling, in the first `count`. */
  open(count = this.cases.length) {
    return this.cases.slice(0, count).filter((found) => this.rulingOn(found) === null);
  }

  rule(aspect) {
    if (!this.current || aspect === null) return;
    const before = this.rulingOn(this.current);
    this.steps.push({ cursor: this.cursor, before });
    if (aspect !== before) this.record(aspect);
    this.move(1);
  }

  /** Enter: the answer that stands. At the end, back to the first case that was passed over. */
  accept() {
    if (this.current) this.rule(this.rulingOn(this.current) ?? this.current.aspect_id);
    else if (!this.beyond && this.open().length) this.cursor = this.cases.indexOf(this.open()[0]);
  }

  withdraw() {
    if (!this.current || this.rulingOn(this.current) === null) return;
    this.steps.push({ cursor: this.cursor, before: this.rulingOn(this.current) });
    this.record(null);
  }

  undo() {
    const step = this.steps.pop();
    if (!step) return;
    this.cursor = step.cursor;
    if (step.before !== this.rulingOn(this.current)) this.record(step.before);
  }

  move(by) {
    this.cursor = Math.min(Math.max(this.cursor + by, 0), this.cases.length);
  }

  record(aspect) {
    const { review_id: review, start, end } = this.current;
    this.outbox.add({ kind: "ruling", review, start, end, aspect });
    this.rulings.set(placeOf(review, start), aspect);
  }
}
