// Shows HTML from Lager's templates. A click on a link goes to Python, because following it would reload the app.
const scrolled = new Map(); // by `data-scroll`, so that a list keeps its place when it is drawn again

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".lg-view");
  if (root.shown !== data.html) {
    const focused = [...root.querySelectorAll("a")].indexOf(document.activeElement);
    root.innerHTML = root.shown = data.html;
    root.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
    for (const list of root.querySelectorAll("[data-scroll]")) {
      list.scrollTop = scrolled.get(list.dataset.scroll) ?? 0;
      list.onscroll = () => scrolled.set(list.dataset.scroll, list.scrollTop);
    }
  }
  root.onclick = (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("followed", link.getAttribute("href"));
  };
}
