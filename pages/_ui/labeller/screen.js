// Draws the labeller. Users' text only ever becomes text nodes.

/** `h("button.quiet", { onclick }, "Undo")` */
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const KEY_NAMES = { Enter: "Enter", " ": "Space", Backspace: "⌫", Delete: "Delete", ArrowLeft: "←", ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓" };
const kbd = (key) => h("kbd", {}, KEY_NAMES[key] ?? key.toUpperCase());
const KINDS = {
  blind: ["Blind", "Press an aspect's key for the marked sentence. No suggestions here: these labels measure agreement and the model."],
  test: ["Qualification", "Your labels are compared with the lead's. Feedback comes at the end."],
  suggested: ["Suggested", "Dashed tags are the model's guesses. Correct the wrong ones, then press Enter."],
  redo: ["Second look", "The lead asks you to go over your earlier labels. Enter keeps them."],
};

class Screen {
  constructor(html, actions) {
    this.actions = actions;
    this.root = h("div.labeller", {});
    this.root.innerHTML = html;
    // A click must not take the focus, or Enter would press that button again.
    this.root.onmousedown = (event) => event.target.closest("button") && event.preventDefault();
    this.aspects = [];
    this.drawn = {};
  }

  /** Replace a part's children, unless they would be made from the same `facts` as before. */
  fill(selector, facts, children) {
    const stamp = JSON.stringify(facts);
    if (this.drawn[selector] === stamp) return;
    this.drawn[selector] = stamp;
    this.root.querySelector(selector).replaceChildren(...children().flat().filter(Boolean));
  }

  keys(commands, card) {
    const keyed = this.aspects.filter((aspect) => aspect.key);
    const button = ({ id, key, name, colour, description }) =>
      h("button", { style: `--aspect:${colour}`, title: description, onclick: () => this.actions.label(id) }, kbd(key), name);
    this.fill(".aspects", keyed, () => {
      this.root.style.setProperty("--longest", Math.max(...keyed.map((aspect) => aspect.name.length)));
      return keyed.map(button);
    });
    const offered = commands.filter((command) => command.button && (command.applies?.(card) ?? true));
    this.fill("footer", offered.map((command) => [command.button, command.keys]), () =>
      offered.map(({ button, keys, run }) => h("button.quiet", { onclick: run }, kbd(keys[0]), button)),
    );
  }

  progress(card, cursor, { mine, everyone, total }) {
    const parts = [`${counted(mine, "review")} by you`, `${everyone.toLocaleString("en")} of ${total.toLocaleString("en")} in all`];
    if (card) parts.unshift(`Sentence ${cursor + 1} of ${card.sentences.length}`);
    this.fill(".progress", parts, () => [parts.join(" · ")]);
  }

  saving({ state, text }) {
    this.root.querySelector(".saving").dataset.state = state;
    this.fill(".saving", text, () => [text]);
  }

  warn(text) {
    this.root.querySelector(".warning").hidden = !text;
    this.fill(".warning", text, () => [text]);
  }

  training({ state, stage, done, version, new_labels: fresh }) {
    const running = state === "running";
    const note = running ? stage : version ? `Model ${version}` : "";
    const verb = version ? "Retrain" : "Train";
    const label = running ? "Cancel" : fresh ? `${verb} · ${counted(fresh, "new label")}` : verb;
    this.fill(".training", running, () => [
      h("span.muted", {}),
      running && h("progress", { "aria-label": "Training" }),
      h("button", { onclick: running ? this.actions.cancel : this.actions.retrain }),
    ]);
    this.fill(".training span", [running, note], () => [note]);
    this.fill(".training button", label, () => [label]);
    const bar = this.root.querySelector(".training progress");
    if (done === null) bar?.removeAttribute("value");
    else bar?.setAttribute("value", done);
  }

  card(card, cursor, synthetic) {
    this.root.dataset.review = card.id;
    this.fill(".about", [card.id, card.kind, card.skipped], () => this.about(card, synthetic));
    this.fill(".hint", card.kind, () => [KINDS[card.kind]?.[1]]);
    this.fill(".body", card.id, () => [h("ol", {}, card.sentences.map((_, index) => this.row(card, index)))]);
    const rows = this.root.querySelectorAll(".body li");
    rows.forEach((row, index) => this.mark(row, card, index, index === cursor));
    const place = `${cursor} ${card.id}`;
    if (this.place !== place) rows[cursor]?.scrollIntoView({ block: "nearest" });
    this.place = place;
  }

  about(card, synthetic) {
    const kind = card.skipped ? "Skipped" : KINDS[card.kind]?.[0];
    const rating = ({ name, value, high }) => h("span.rating", {}, h("span.muted", {}, name), h("b", {}, `${value}`), h("small.muted", {}, `/${high}`));
    return [
      h("strong", { title: `Review ${card.id}` }, card.item ?? `Review ${card.id}`),
      h("span.ratings", {}, card.ratings.map(rating)),
      h("span.badges", {}, synthetic && h("span.badge", {}, "Synthetic"), kind && h("span.badge.kind", {}, kind)),
    ];
  }

  row(card, index) {
    const { start, before, text } = card.sentences[index];
    const between = (gap) => /\S/.test(gap) && h("span.muted", {}, ` ${gap.trim()} `);
    const after = index === card.sentences.length - 1 && between(card.after);
    const words = h("span.words", { dir: "auto" }, between(before), text, after);
    const attributes = { "data-start": start, onclick: () => this.actions.point(index) };
    return h(index && before.includes("\n") ? "li.paragraph" : "li", attributes, h("span.tag", {}), words);
  }

  mark(row, card, index, current) {
    const given = card.labels[index];
    const aspect = this.aspect(given ?? card.suggestions?.[index]);
    const unsure = given === null && card.confidence?.[index] < 0.7;
    row.dataset.state = given !== null ? "labelled" : aspect ? "suggested" : "empty";
    row.toggleAttribute("data-flagged", card.flagged?.has(index) ?? false);
    row.setAttribute("aria-current", current);
    row.style.setProperty("--aspect", aspect?.colour ?? "");
    const name = aspect ? aspect.name + (unsure ? "?" : "") : "";
    if (row.firstChild.textContent !== name) row.firstChild.textContent = name;
  }

  /** In place of a card. */
  notice(facts, title, ...children) {
    delete this.root.dataset.review;
    this.place = null;
    for (const part of [".about", ".hint"]) this.fill(part, null, () => []);
    this.fill(".body", [title, facts], () => [h("div.notice", {}, h("h2", {}, title), children.flat())]);
  }

  feedback(test) {
    const { passed, kappa, mark, sentences, mistakes, again } = test;
    if (!mistakes) return this.notice(test, "Waiting for the lead", h("p", {}, "There are no gold reviews left to test you on."));
    const score = `${sentences - mistakes.length} of ${counted(sentences, "sentence")} as the lead has them`;
    const next = passed ? "Start labelling" : again && "Try other reviews";
    const mistake = ({ text, given, gold }) => h("tr", {}, h("td", {}, text), h("td", {}, this.chip(given)), h("td", {}, this.chip(gold)));
    this.notice(
      test,
      passed ? "You passed" : "Not passed yet",
      h("p", {}, score, kappa !== null && `: κ = ${kappa.toFixed(2)}`, `. The pass mark is κ = ${mark.toFixed(2)}.`),
      next ? h("button.primary", { onclick: this.actions.moveOn }, next) : h("p", {}, "Go over these with the lead, who can let you in."),
      mistakes.length > 0 && h("table", {}, h("tr", {}, ["Sentence", "You", "Gold"].map((name) => h("th", {}, name))), mistakes.map(mistake)),
    );
  }

  /** Over the card. With no title, it closes. */
  panel(title, ...children) {
    const panel = this.root.querySelector(".panel");
    panel.hidden = !title;
    const close = h("button.quiet", { onclick: this.actions.close }, h("kbd", {}, "Esc"), "Close");
    panel.replaceChildren(...(title ? [h("div.title", {}, h("h2", {}, title), close), ...children.flat().filter(Boolean)] : []));
    panel.querySelector("input")?.focus();
  }

  help(commands) {
    const guideline = ({ id, key, description, examples = [] }) =>
      h("tr", {}, h("td", {}, kbd(key), this.chip(id)), h("td", {}, description || h("span.muted", {}, "No description yet."), examples.map((text) => h("q.muted", {}, text))));
    const command = ({ keys, help }) => h("tr", {}, h("td", {}, keys.map(kbd)), h("td", {}, help));
    const guidelines = h("table", {}, this.aspects.filter((aspect) => aspect.key).map(guideline));
    this.panel("Guidelines and keys", h("div.columns", {}, guidelines, h("table", {}, commands.map(command))));
  }

  flag(sentence, send) {
    const input = h("input", { maxlength: 1000, "aria-label": "Comment", placeholder: "What should the lead know?" });
    const onsubmit = (event) => {
      event.preventDefault();
      send(input.value.toWellFormed());
    };
    this.panel("Flag for the lead", h("p", {}, sentence.text), h("form", { onsubmit }, input, h("button.primary", {}, "Send")));
  }

  past(reviews, more) {
    const row = ({ id, excerpt, skipped }) =>
      h("button.past", { onclick: () => this.actions.reopen(id) }, skipped && h("span.badge", {}, "Skipped"), excerpt);
    const none = !reviews.length && h("p.muted", {}, "Reviews that you finish or skip are listed here.");
    this.panel("Your past reviews", reviews.map(row), none, more && h("button", { onclick: more }, "Show earlier ones"));
  }

  chip(id) {
    return h("span.chip", { style: `--aspect:${this.aspect(id)?.colour}` }, this.aspect(id)?.name);
  }

  aspect(id) {
    return this.aspects.find((aspect) => aspect.id === id);
  }
}
