// What the components that take labels from the keyboard share.

/** The `command` or the `aspect` that a key stands for, if any. Such a key goes no further. */
function pressed(event, commands, aspects) {
  const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey || event.isComposing) return {};
  if (event.target.closest?.("input, textarea, select, [role=listbox], [role=menu]")) return {};
  if (["Enter", " "].includes(key) && event.target.closest?.("button, a")) return {};
  if ((event.ctrlKey || event.metaKey) && key !== "z") return {};
  const command = commands.find(({ keys }) => keys.includes(key));
  const digit = /^Digit(\d)$/.exec(event.code)?.[1]; // some keyboards need Shift for digits
  const aspect = aspects.find((aspect) => aspect.key && (aspect.key === key || aspect.key === digit));
  if (key === "r" || key === "c") event.stopPropagation(); // Streamlit's own shortcuts
  if (!command && !aspect) return {};
  event.preventDefault();
  event.stopPropagation();
  return event.repeat && !command?.repeats ? {} : { command, aspect };
}

/**
 * Streamlit calls a component again on a rerun, and mounts it anew after a reconnection. What `make` returns outlives
 * both while the `key` is the same. Returns it, and the function that Streamlit is to call when it unmounts.
 */
function mounted(name, key, parentElement, make) {
  clearTimeout(window[name]?.closing);
  if (window[name]?.key !== key) {
    window[name]?.widget.close();
    window[name] = { key, widget: make() };
  }
  const held = window[name];
  const { root } = held.widget.screen;
  if (root.parentNode !== parentElement) parentElement.append(root);
  const closeIfGone = () => {
    if (window[name] !== held || root.isConnected) return;
    held.widget.close();
    window[name] = null;
  };
  return [held.widget, () => void (held.closing = setTimeout(closeIfGone, 1000))];
}
