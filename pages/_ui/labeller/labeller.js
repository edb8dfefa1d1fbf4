// Joins the keyboard, the work, the screen and the server.

class Labeller {
  static POLL_MS = 3000;
  static BUSY_POLL_MS = 250; // while training, or with nothing to show
  static PAUSE_MS = 500; // after the last key
  static IDLE_MS = 600000; // from then on, a forgotten tab takes no more reviews
  static UNDO_AFTER_RELOAD = 5; // reviews

  constructor({ connection, html, synthetic }) {
    this.key = `lager-labeller:${JSON.stringify(connection)}`;
    this.synthetic = synthetic;
    this.outbox = outboxFor(connection);
    this.work = new Work((fields) => this.record(fields), this.recallSteps());
    this.recent = []; // entries that the answer now on its way may not reflect
    this.reopening = [...new Set(this.work.steps.map((step) => step.review))];
    this.screen = new Screen(html, this.actions());
    this.tabs = new BroadcastChannel(this.key);
    this.tabs.onmessage = ({ data }) => this.act(() => (this.recent.push(data), this.work.mirror(data)));
    this.stop = new AbortController();
    addEventListener("keydown", (event) => this.press(event), { capture: true, signal: this.stop.signal });
    const wake = () => (this.awake = Date.now());
    for (const type of ["keydown", "pointermove"]) addEventListener(type, wake, { capture: true, signal: this.stop.signal });
    wake();
    addEventListener("visibilitychange", () => this.refresh(), { signal: this.stop.signal });
    addEventListener("pagehide", () => this.keepSteps(), { signal: this.stop.signal });
    this.unwatch = this.outbox.watch((status) => ((this.status = status), this.drawStatus()));
    document.activeElement?.blur(); // the link or the name field that led here would take the keys
    this.draw();
    this.refresh();
  }

  close() {
    this.keepSteps();
    this.stop.abort();
    this.unwatch();
    this.tabs.close();
    this.screen.root.remove();
  }

  actions() {
    const ask = (action) => () => this.outbox.flush().then(() => this.ask(action)).then(() => this.refresh());
    return {
      label: (aspect) => this.act(() => this.inSight() && this.work.card && this.work.label(aspect)),
      point: (index) => this.act(() => (this.work.cursor = index)),
      close: () => this.show(null),
      reopen: (id) => this.reopen(id),
      retrain: ask("retrain"),
      cancel: ask("cancel"),
      moveOn: () => ((this.work.steps = []), ask("move-on")()),
    };
  }

  /** Letters go to aspects first, so each command also has a key that no aspect can take. */
  commands() {
    const { work } = this;
    const taken = this.screen.aspects.map((aspect) => aspect.key);
    const accept = () => (work.card ? work.accept() : this.screen.root.querySelector(".notice .primary")?.click());
    return [
      { keys: ["Enter"], button: "Accept the rest", help: "Accept the remaining suggestions", applies: (card) => !!card?.suggestions, run: accept },
      { keys: [" "], button: "Least sure", help: "Go to the model's least sure suggestion", applies: (card) => !!card?.confidence, run: () => work.card && work.jump() },
      { keys: ["ArrowUp", "ArrowLeft"], help: "Previous sentence, or review", repeats: true, run: () => work.move(-1) },
      { keys: ["ArrowDown", "ArrowRight"], help: "Next sentence", repeats: true, run: () => work.move(1) },
      { keys: ["u", "z", "Backspace"], button: "Undo", help: "Undo, also in earlier reviews", run: () => work.undo() },
      { keys: ["s", "x"], button: "Skip", help: "Skip this review", applies: (card) => !!card && card.kind !== "test", run: () => work.card && work.skip() },
      { keys: ["f", "!"], button: "Flag", help: "Flag this sentence for the lead", applies: (card) => !!card, panel: true, run: () => work.card && this.show("flag") },
      { keys: ["p", "y"], button: "Past reviews", help: "Reopen a past review", panel: true, run: () => this.show("past") },
      { keys: ["?", "g"], button: "Guidelines and keys", help: "Show or hide this", panel: true, run: () => this.show("help") },
    ].map((command) => ({
      ...command,
      keys: command.keys.filter((key) => !taken.includes(key)),
      run: () => this.act(() => (command.panel || this.inSight()) && command.run()),
    }));
  }

  press(event) {
    if (!this.screen.root.isConnected) return;
    if (event.key === "Escape") return this.show(null);
    const { command, aspect } = pressed(event, this.commands(), this.screen.aspects);
    if (command) command.run();
    else if (aspect) this.screen.actions.label(aspect.id);
  }

  /** While a panel covers the review, a key only closes it. */
  inSight() {
    const covered = this.panel;
    this.show(null);
    return !covered;
  }

  act(change) {
    const { card } = this.work;
    change();
    this.draw();
    if (this.work.card === card) this.refreshIn(Labeller.PAUSE_MS);
    else this.refresh();
  }

  record(fields) {
    const entry = this.outbox.add(fields);
    this.recent.push(entry);
    this.tabs.postMessage(entry);
    return entry;
  }

  /** Open a panel, or close it if it is the open one. */
  async show(panel) {
    if (!panel && !this.panel) return;
    this.panel = panel === this.panel ? null : panel;
    const { card, cursor } = this.work;
    const flag = (comment) => this.act(() => (this.work.flag(card, cursor, comment), this.show(null)));
    if (this.panel === "help") this.screen.help(this.commands());
    else if (this.panel === "flag") this.screen.flag(card.sentences[cursor], flag);
    else if (this.panel === "past") await this.outbox.flush().then(() => this.listPast([]));
    else this.screen.panel(null);
  }

  async listPast(listed) {
    const { reviews = [] } = (await this.ask("past", { skip: listed.length })) ?? {};
    const all = [...listed, ...reviews];
    if (this.panel === "past") this.screen.past(all, reviews.length >= 30 && (() => this.listPast(all)));
  }

  reopen(id) {
    this.reopening.push(id);
    this.opening = id;
    this.refresh();
  }

  async ask(action, body) {
    try {
      const answer = await this.outbox.call(action, body);
      this.problem = "";
      return answer;
    } catch (error) {
      this.problem = error.message;
      // Streamlit covers the page with its own message, but labelling can go on.
      document.querySelector("[role=dialog] [aria-label=Close]")?.click();
    } finally {
      this.drawStatus();
    }
  }

  /** Fetch the news now, and again after a while. Only one request is under way at a time. */
  async refresh() {
    clearTimeout(this.timer);
    if (this.stop.signal.aborted) return;
    if (this.refreshing) return void (this.again = true);
    this.refreshing = true;
    this.again = false;
    const watched = !document.hidden && Date.now() - this.awake < Labeller.IDLE_MS;
    if (watched || !this.desk) await this.fetchDesk();
    this.refreshing = false;
    const busy = this.problem || this.desk?.training.state === "running" || (!this.work.card && this.desk?.held.length);
    this.refreshIn(this.again ? 0 : busy ? Labeller.BUSY_POLL_MS : Labeller.POLL_MS);
  }

  refreshIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), delay);
  }

  async fetchDesk() {
    const { work, screen } = this;
    await Promise.race([this.outbox.flush(), new Promise((resolve) => setTimeout(resolve, 200))]);
    this.recent = this.outbox.pending();
    const reopen = [...this.reopening];
    const known = Object.fromEntries([...work.cards.values()].map((card) => [card.id, card.version]));
    if (work.card?.suggestions) known[work.card.id] = `${this.desk.training.version}`;
    const desk = await this.ask("desk", { known, reopen });
    if (!desk || this.stop.signal.aborted) return;
    const keys = (aspects) => aspects.map((aspect) => `${aspect.id} ${aspect.key}`).join();
    if (this.desk && keys(screen.aspects) !== keys(desk.aspects)) this.show("help"); // the keys mean something new
    this.desk = desk;
    screen.aspects = desk.aspects;
    work.receive(desk, this.recent);
    this.reopening = this.reopening.filter((id) => !reopen.includes(id));
    if (reopen.includes(this.opening) && work.cards.has(this.opening)) {
      work.open(this.opening);
      this.show(null);
    }
    this.draw();
  }

  draw() {
    const { work, screen, desk } = this;
    if (!desk) return screen.notice(null, "Fetching reviews…");
    screen.keys(this.commands(), work.card);
    screen.progress(work.card, work.cursor, desk.progress);
    screen.training(desk.training);
    this.drawStatus();
    if (work.card) screen.card(work.card, work.cursor, this.synthetic);
    else if (desk.test) screen.feedback(desk.test);
    else if (desk.held.length) screen.notice(null, "Fetching reviews…");
    else screen.notice(null, "Nothing left for you to label", h("p", {}, "Every review is done, skipped or with a colleague."));
  }

  drawStatus() {
    const failure = this.desk?.training.state === "failed" && `Training failed. ${this.desk.training.stage}`;
    if (this.desk || this.status.count) this.screen.saving(this.status);
    this.screen.warn(this.status.detail || this.problem || this.desk?.warning || failure || "");
  }

  keepSteps() {
    const reviews = [...new Set(this.work.steps.map((step) => step.review))].slice(-Labeller.UNDO_AFTER_RELOAD);
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.work.steps.filter((step) => reviews.includes(step.review))));
    } catch {
      // Undo then ends at the reload.
    }
  }

  recallSteps() {
    try {
      return JSON.parse(sessionStorage.getItem(this.key)) ?? [];
    } catch {
      return [];
    }
  }
}

export default function ({ data, parentElement }) {
  const [, unmount] = mounted("lagerLabeller", JSON.stringify(data.connection), parentElement, () => new Labeller(data));
  return unmount;
}
