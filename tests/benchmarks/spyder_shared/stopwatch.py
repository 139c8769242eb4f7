"""Run in the panel's page, this notes in `stamps` when a card arrives, is in the page, and is painted."""

PAGE_STOPWATCH = """
window.stamps = {};
const now = () => (Date.now() + 1) / 1000;  // whole milliseconds, so round up
new MutationObserver(() => {
  if (stamps.shown || !document.querySelector(".headline")) return;
  stamps.shown = now();
  requestAnimationFrame(() => setTimeout(() => (stamps.painted = now())));
}).observe(document.body, {childList: true, subtree: true});
const parse = JSON.parse;
JSON.parse = (text) => {
  const value = parse(text);
  if (value.type === "card") stamps.received = stamps.received || now();
  return value;
};
true
"""
