// The cards, the cursor and undo. Every change goes to `record` as an entry for the outbox.

const isFinished = (card) => card.skipped || !card.labels.includes(null);

class Work {
  static KEPT = 200; // finished cards, and as many reviews' steps to undo

  constructor(record, steps = []) {
    this.record = record;
    this.steps = steps; // for undo: { review, cursor, before: [[sentence, aspect]] } or { review, cursor, skip }
    this.cards = new Map();
    this.held = []; // the ids of what is left to do, in the server's order
    this.trail = []; // the ids that the cursor has been in
    this.card = null;
    this.cursor = 0;
  }

  /** Take the server's news, and the entries that it may not have heard of. The cursor stays where it is. */
  receive({ cards, held, aspects }, recent) {
    for (const card of cards) {
      const had = this.cards.get(card.id);
      if (!had) {
        this.cards.set(card.id, card);
        for (const entry of recent) if (entry.review === card.id) this.apply(entry);
      } else if (had !== this.card || !had.suggestions) {
        // What Enter would accept never changes under the annotator's eyes.
        Object.assign(had, card, { labels: had.labels, skipped: had.skipped });
      }
    }
    this.held = held;
    const inUse = (id) => aspects.some((aspect) => aspect.id === id && aspect.key);
    for (const card of this.cards.values()) card.suggestions &&= card.suggestions.map((id) => (inUse(id) ? id : null));
    // Finished here but open there, as when the lead asks for a second look: forget it, to be sent it afresh.
    for (const card of held.map((id) => this.cards.get(id))) {
      const outdated = card && card !== this.card && isFinished(card) && !recent.some(({ review }) => review === card.id);
      if (outdated) this.cards.delete(card.id);
    }
    const keep = new Set([...held, ...this.trail.slice(-Work.KEPT), ...cards.map((card) => card.id)]);
    for (const id of this.cards.keys()) if (!keep.has(id)) this.cards.delete(id);
    this.trail = this.trail.filter((id) => this.cards.has(id));
    this.steps = this.steps.filter((step) => this.cards.has(step.review));
    if (!this.trail.length) this.trail = [...new Set(this.steps.map((step) => step.review))];
    if (!this.card) this.advance();
  }

  /** Follow what the same person did in another tab. */
  mirror(entry) {
    this.apply(entry);
    this.steps = this.steps.filter((step) => step.review !== entry.review);
    if (!this.cards.has(entry.review)) return;
    if (entry.kind === "unskip" || entry.aspect === null) this.open(entry.review);
    else if (!this.card || (entry.review === this.card.id && isFinished(this.card))) this.advance();
    else if (entry.review === this.card.id) this.cursor = this.card.labels.indexOf(null);
  }

  label(aspect) {
    const { card, cursor } = this;
    const wasComplete = !card.labels.includes(null);
    this.change([[cursor, aspect]]);
    const gap = card.labels.indexOf(null);
    if (cursor + 1 < card.labels.length && (wasComplete || gap >= 0)) this.cursor += 1;
    else if (gap >= 0) this.cursor = gap;
    else this.advance();
  }

  /** Accept the suggestions for what is unlabelled, and go on if that finishes the review. */
  accept() {
    const { labels, suggestions = [] } = this.card;
    const accepted = [...suggestions.entries()].filter(([index, aspect]) => labels[index] === null && aspect !== null);
    if (accepted.length) this.change(accepted);
    if (isFinished(this.card)) this.advance();
    else this.cursor = labels.indexOf(null);
  }

  skip() {
    if (this.card.kind === "test") return;
    if (!isFinished(this.card)) {
      this.steps.push({ review: this.card.id, cursor: this.cursor, skip: true });
      this.emit({ kind: "skip" });
    }
    this.advance();
  }

  flag(card, index, comment) {
    const { start, end } = card.sentences[index];
    this.record({ kind: "flag", review: card.id, start, end, comment });
    (card.flagged ??= new Set()).add(index);
  }

  undo() {
    const step = this.steps.pop();
    if (!step) return;
    this.open(step.review, step.cursor);
    if (step.skip) this.emit({ kind: "unskip" });
    for (const [index, aspect] of step.before ?? []) this.write(index, aspect);
  }

  /** One sentence back or on, and past a review's ends to its neighbours. An unfinished review has no way on. */
  move(by) {
    const place = this.card ? this.trail.indexOf(this.card.id) : this.trail.length;
    const neighbour = this.cards.get(this.trail[place + by]);
    if (this.card?.sentences[this.cursor + by]) this.cursor += by;
    else if (neighbour) this.open(neighbour.id, by > 0 ? 0 : neighbour.sentences.length - 1);
    else if (by > 0 && this.card && isFinished(this.card)) this.advance();
  }

  /** To the suggestion that the model is least sure of, and from there to the next least sure. */
  jump() {
    const { labels, confidence, jumped } = this.card;
    if (!confidence) return;
    const doubts = [...labels.keys()].filter((index) => labels[index] === null);
    doubts.sort((a, b) => confidence[a] - confidence[b]);
    const next = jumped === this.cursor ? doubts.indexOf(jumped) + 1 : 0;
    this.cursor = this.card.jumped = doubts[next % doubts.length] ?? this.cursor;
  }

  open(id, cursor) {
    this.card = this.cards.get(id);
    this.cursor = cursor ?? Math.max(this.card.labels.indexOf(null), 0);
    if (!this.trail.includes(id)) this.trail.push(id);
  }

  advance() {
    const ahead = this.card ? this.trail.slice(this.trail.indexOf(this.card.id) + 1) : [];
    const next = [...ahead, ...this.held].find((id) => this.cards.has(id) && !isFinished(this.cards.get(id)));
    if (next === undefined) this.card = null;
    else this.open(next);
  }

  change(labels) {
    const before = labels.map(([index]) => [index, this.card.labels[index]]);
    this.steps.push({ review: this.card.id, cursor: this.cursor, before });
    for (const [index, aspect] of labels) this.write(index, aspect);
  }

  write(index, aspect) {
    const { start, end } = this.card.sentences[index];
    if (this.card.labels[index] !== aspect) this.emit({ kind: "label", start, end, aspect, version: this.card.version });
  }

  emit(fields) {
    this.apply(this.record({ ...fields, review: this.card.id }));
  }

  apply({ kind, review, start, aspect }) {
    const card = this.cards.get(review);
    if (!card || !["label", "skip", "unskip"].includes(kind)) return;
    card.skipped = kind === "skip";
    if (kind === "label") card.labels[card.sentences.findIndex((sentence) => sentence.start === start)] = aspect;
  }
}
