"""What is wrong with the page as it stands, for those who see poorly, use the keyboard, or have a narrow dock."""

from pathlib import Path

from playwright.sync_api import Page

from tests.e2e.browser.panel import DOCK

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"
NARROW = {"width": 300, "height": 500}
WIDE = {"width": 1200, "height": 700}
MOST_TABS = 60

SETTLE = "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))"
SERIOUS = f"""async (options) => {{
  await {SETTLE};
  const {{ violations }} = await axe.run({{ ...options, resultTypes: ["violations"] }});
  return violations
    .filter(({{ impact }}) => impact === "serious" || impact === "critical")
    .flatMap(({{ id, nodes }}) => nodes.map(({{ html }}) => `${{id}}: ${{html.slice(0, 120)}}`));
}}"""
# Only code, tables, maths and the row of chats may scroll sideways.
TOO_WIDE = f"""async () => {{
  await {SETTLE};
  return [...document.querySelectorAll("*")]
    .filter((one) => one.matches("html") || getComputedStyle(one).overflowX === "auto")
    .filter((one) => one.scrollWidth > one.clientWidth + 1)
    .filter((one) => !one.matches("pre, textarea, .scrolls, .table, .maths, .chat-tabs"))
    .map((one) => `too wide: ${{one.tagName}}.${{one.className}}`);
}}"""
# Null once the focus has left the page, and otherwise what is wrong with it.
FOCUS = """() => {
  const at = document.activeElement;
  if (at === document.body) return null;
  const { top, bottom, left, right } = at.getBoundingClientRect();
  const inSight = bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
  const ringed = [at, at.parentElement].some((one) => getComputedStyle(one).outlineStyle !== "none");
  return inSight && ringed ? [] : [`focus cannot be seen: ${at.outerHTML.slice(0, 120)}`];
}"""


def faults_of(page: Page) -> list[str]:
    """Leaves the size, theme and focus as they were."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    faults = page.evaluate(SERIOUS)
    if not page.locator(".menu, #suggestions").count():  # there, Tab means something else
        faults += _tab_through(page)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(WIDE)
    faults += page.evaluate(SERIOUS, {"runOnly": ["color-contrast", "link-in-text-block"]})
    page.set_viewport_size(NARROW)
    faults += page.evaluate(TOO_WIDE)
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(DOCK)
    return faults


def _tab_through(page: Page) -> list[str]:
    before, faults = page.evaluate_handle("document.activeElement"), []
    page.locator("header > button").last.focus()
    for _ in range(MOST_TABS):
        page.keyboard.press("Tab")
        if (wrong := page.evaluate(FOCUS)) is None:
            break
        faults += wrong
    else:
        faults.append("the keyboard is trapped")
    before.evaluate("element => element.focus()")
    return faults
