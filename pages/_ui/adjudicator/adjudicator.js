// Joins the keyboard, the docket, the screen and Streamlit, which is only asked for more cases.

class Adjudicator {
  static LOW = 100; // cases left
  static ASK_AGAIN_MS = 3000;
  static NAMED = 6; // people for each aspect

  constructor({ connection, html }) {
    this.connection = connection;
    this.outbox = outboxFor(connection);
    this.docket = new Docket(this.outbox);
    this.screen = new Screen(html, { label: (id) => this.act(() => this.docket.rule(id)), close: () => this.help(false) });
    this.screen.root.classList.add("adjudicator");
    this.stop = new AbortController();
    addEventListener("keydown", (event) => this.press(event), { capture: true, signal: this.stop.signal });
    this.unwatch = this.outbox.watch((status) => this.drawStatus(status));
    this.timer = setInterval(() => ((this.asked = false), this.askIfLow()), Adjudicator.ASK_AGAIN_MS);
    document.activeElement?.blur(); // the button that led here would take Enter
  }

  close() {
    clearInterval(this.timer);
    this.stop.abort();
    this.unwatch();
    this.screen.root.remove();
  }

  receive(data, ask) {
    this.ask = ask;
    this.screen.aspects = data.aspects;
    this.docket.receive(data);
    this.draw();
  }

  commands() {
    const { docket } = this;
    const taken = this.screen.aspects.map((aspect) => aspect.key);
    const standing = (found) => found && (docket.rulingOn(found) ?? found.aspect_id);
    const ruling = docket.current && docket.rulingOn(docket.current) !== null;
    const mine = ruling && [undefined, this.connection.annotator].includes(docket.current.ruled);
    return [
      { keys: ["Enter"], button: `Keep ${this.screen.aspect(standing(docket.current))?.name}`, help: "Rule for the answer that stands", applies: (found) => Number.isInteger(standing(found)), run: () => docket.accept() },
      { keys: ["ArrowRight", "ArrowDown", "s"], button: "Pass over", help: "Next, without a ruling", repeats: true, run: () => docket.move(1) },
      { keys: ["ArrowLeft", "ArrowUp"], button: "Back", help: "Previous", repeats: true, run: () => docket.move(-1) },
      { keys: ["u", "z", "Backspace"], button: "Undo", help: "Undo", run: () => docket.undo() },
      { keys: ["Delete", "x"], button: "Withdraw the ruling", help: "Withdraw your ruling", applies: () => mine, run: () => mine && docket.withdraw() },
      { keys: ["?", "g"], button: "Guidelines and keys", help: "Show or hide this", panel: true, run: () => this.help(!this.helping) },
    ].map((command) => ({
      ...command,
      keys: command.keys.filter((key) => !taken.includes(key)),
      run: command.panel ? command.run : () => this.act(command.run),
    }));
  }

  press(event) {
    if (!this.screen.root.isConnected) return;
    if (event.key === "Escape") return this.help(false);
    const { command, aspect } = pressed(event, this.commands(), this.screen.aspects);
    if (command) command.run();
    else if (aspect) this.screen.actions.label(aspect.id);
  }

  /** While the guidelines cover the sentence, a key only closes them. */
  act(change) {
    if (this.helping) return this.help(false);
    change();
    this.draw();
    this.askIfLow();
  }

  help(shown) {
    this.helping = shown;
    if (shown) this.screen.help(this.commands());
    else this.screen.panel(null);
  }

  async askIfLow() {
    const { docket } = this;
    if (this.asked || !docket.beyond || docket.cases.length - docket.cursor > Adjudicator.LOW) return;
    this.asked = true;
    const wanted = { passed: docket.open(docket.cursor).length, cursor: docket.cursor, at: Date.now() };
    await this.outbox.flush();
    if (!this.stop.signal.aborted) this.ask("wanted", wanted);
  }

  drawStatus(status) {
    this.screen.saving(status);
    this.screen.warn(status.detail);
    // When the server is down Streamlit covers the page with its own message, but ruling can go on.
    if (status.state === "unsent") document.querySelector("[role=dialog] [aria-label=Close]")?.click();
  }

  draw() {
    const { docket, screen } = this;
    const found = docket.current;
    screen.keys(this.commands(), found);
    screen.root.dataset.case = found ? placeOf(found.review_id, found.start) : "";
    const facts = [docket.cursor, docket.cases.length, docket.beyond, docket.steps.length, found && docket.rulingOn(found)];
    screen.fill(".progress", facts, () => (found ? this.heading(found) : []));
    screen.fill(".body", facts, () => [found ? this.review(found) : this.ending()]);
    screen.root.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  heading({ review_id: review, start }) {
    const { cursor, cases, beyond, reviews } = this.docket;
    const { item, sentences } = reviews.get(review);
    const query = new URLSearchParams({ review, sentence: sentences.findIndex((sentence) => sentence.start === start) });
    return [
      h("span", {}, `${(cursor + 1).toLocaleString("en")} of ${(cases.length + beyond).toLocaleString("en")}`),
      item && h("strong", { title: item }, item),
      h("a", { href: `reviews?${query}`, target: "_blank" }, "Review and label history"),
    ];
  }

  review(found) {
    const row = (sentence) => {
      const current = sentence.start === found.start;
      const ruling = this.docket.rulingOn(current ? found : { review_id: found.review_id, start: sentence.start });
      const aspect = this.screen.aspect(ruling ?? (current && found.ruled ? null : sentence.aspect_id));
      const state = ruling !== null ? "labelled" : aspect ? "agreed" : "empty";
      const attributes = { "aria-current": `${current}`, "data-state": state, style: aspect && `--aspect:${aspect.colour}` };
      const tag = h("span.tag", {}, aspect?.name ?? (current && !found.ruled && "tie"));
      return h("li", attributes, tag, h("span.words", { dir: "auto" }, sentence.text), current && this.votes(found));
    };
    return h("ol", {}, this.docket.reviews.get(found.review_id).sentences.map(row));
  }

  votes({ votes, predicted, confidence, ruled, aspect_id }) {
    const line = (id, who) => {
      const { key } = this.screen.aspect(id);
      return h("div", {}, key ? kbd(key) : h("span", {}), this.screen.chip(id), h("span", {}, who));
    };
    const named = (people) => {
      const others = people.length - Adjudicator.NAMED;
      return people.slice(0, Adjudicator.NAMED).join(", ") + (others > 0 ? ` and ${counted(others, "other")}` : "");
    };
    const lines = (votes ?? []).map((vote) => line(vote.aspect_id, named(vote.people)));
    if (predicted) lines.push(line(predicted, `the model, ${Math.min(Math.round(100 * confidence), 99)}% sure`));
    if (ruled) lines.push(line(aspect_id, `ruled by ${ruled}`));
    return h("div.votes", {}, lines);
  }

  ending() {
    const passed = this.docket.open().length;
    if (this.docket.beyond) return h("div.notice", {}, h("h2", {}, "Fetching more…"));
    const next = passed ? `${counted(passed, "sentence")} passed over. Enter goes back.` : "The next retrain uses your rulings.";
    return h("div.notice", {}, h("h2", {}, "That was the last one"), h("p", {}, next));
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const key = JSON.stringify([data.connection, data.queue]);
  const [adjudicator, unmount] = mounted("lagerAdjudicator", key, parentElement, () => new Adjudicator(data));
  adjudicator.receive(data, setStateValue);
  return unmount;
}
