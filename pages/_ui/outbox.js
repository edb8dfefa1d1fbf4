// Labels wait here, in localStorage, until the server says that they are on its disk.
// Each has a key of its own, so tabs never overwrite each other, and any tab may send any of them:
// the server stores an entry once however often it comes.

/** The page's one outbox for a project and a person. It goes on sending after its component has gone. */
function outboxFor(connection) {
  const outboxes = (window.lagerOutboxes ??= new Map());
  const key = JSON.stringify([connection.project, connection.annotator]);
  if (!outboxes.has(key)) outboxes.set(key, new Outbox(connection));
  return outboxes.get(key);
}

class Outbox {
  static BATCH = 200;
  static RETRY_MS = 500;
  static PATIENCE_MS = 20000;

  constructor(connection) {
    this.connection = connection;
    this.prefix = `lager-outbox:${connection.project}:`;
    this.client = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.seq = 0;
    this.unstored = new Map(); // what localStorage would not take
    this.problem = "";
    this.refused = [];
    this.watchers = new Set();
    addEventListener("storage", (event) => event.key?.startsWith(this.prefix) && this.announce());
    addEventListener("beforeunload", (event) => this.atRisk() && event.preventDefault());
    addEventListener("pagehide", () => this.send(this.pending(), { keepalive: true }).catch(() => {}));
    setInterval(() => this.flush(), Outbox.RETRY_MS);
  }

  add(fields) {
    // Entries are sent in the order of `order`, which holds across tabs and when the clock is set back.
    const order = Math.max(Date.now(), (this.all().at(-1)?.order ?? 0) + 1);
    const sender = { annotator: this.connection.annotator, client: this.client, seq: ++this.seq };
    const entry = { ...fields, ...sender, order, at: Date.now() };
    try {
      localStorage.setItem(this.keyOf(entry), JSON.stringify(entry));
    } catch {
      this.unstored.set(this.keyOf(entry), entry);
    }
    this.announce();
    queueMicrotask(() => this.flush());
    return entry;
  }

  /** This person's unsent entries, oldest first. */
  pending() {
    return this.all().filter((entry) => entry.annotator === this.connection.annotator);
  }

  /** Resolves when everything has been sent, or sending has failed. */
  flush() {
    return (this.flushing ??= this.drain().finally(() => (this.flushing = null)));
  }

  /** Calls `watcher` with the status now and whenever it changes. Returns the function that stops that. */
  watch(watcher) {
    this.watchers.add(watcher);
    watcher(this.status());
    return () => this.watchers.delete(watcher);
  }

  status() {
    const count = this.pending().length;
    if (count && this.problem) {
      const where = this.unstored.size ? "Keep this tab open." : "Your labels are kept in this browser, and sent when that is over.";
      return { state: "unsent", count, text: `${count} unsent`, detail: `${this.problem} ${where}` };
    }
    if (count) return { state: "sending", count, text: "Saving…", detail: "" };
    if (!this.refused.length) return { state: "saved", count, text: "Saved", detail: "" };
    const detail = `The server could not store some of your work. ${[...new Set(this.refused)].join(" ")}`;
    return { state: "unsent", count, text: `${this.refused.length} refused`, detail };
  }

  /** Ask the server something. Throws an Error whose message is for the user. */
  async call(action, body, options = {}) {
    const { url, project, annotator } = this.connection;
    const response = await fetch(`${url}/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ project, annotator, ...body }),
      signal: AbortSignal.timeout(Outbox.PATIENCE_MS),
      redirect: "error",
      ...options,
    }).catch(() => null);
    if (response?.status === 401) throw new Error("Your sign-in has ended: open your invitation link again.");
    const answer = await response?.json().catch(() => null);
    if (!response?.ok || !answer) throw new Error(answer?.error ?? "The server is not answering.");
    return answer;
  }

  async drain() {
    // Others' entries too: they may have been left under the name that this browser had before.
    for (const annotator of new Set(this.all().map((entry) => entry.annotator))) {
      const mine = annotator === this.connection.annotator;
      const waiting = () => this.all().filter((entry) => entry.annotator === annotator);
      try {
        while (waiting().length) {
          await this.send(waiting());
          if (mine) this.problem = "";
          this.announce();
        }
      } catch (error) {
        if (mine) this.problem = error.message;
        this.announce();
      }
    }
  }

  async send(waiting, options) {
    const batch = waiting.slice(0, Outbox.BATCH);
    if (!batch.length) return;
    const entries = batch.map((entry) => ({ ...entry, age: (Date.now() - entry.at) / 1000 }));
    const { refused } = await this.call("save", { annotator: batch[0].annotator, entries }, options);
    this.refused.push(...refused);
    for (const key of batch.map((entry) => this.keyOf(entry))) {
      if (!this.unstored.delete(key)) localStorage.removeItem(key);
    }
  }

  all() {
    const entries = [...this.unstored.values()];
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      entries.push(...keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean));
    } catch {
      // The browser allows no storage.
    }
    return entries.sort((a, b) => a.order - b.order);
  }

  atRisk() {
    return this.unstored.size > 0 || (this.problem !== "" && this.pending().length > 0);
  }

  keyOf(entry) {
    return `${this.prefix}${entry.client}:${entry.seq}`;
  }

  announce() {
    const status = this.status();
    for (const watcher of this.watchers) watcher(status);
  }
}
