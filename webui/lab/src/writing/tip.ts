import type { Tooltip } from "@codemirror/view";

/** In `prose`, what stands between backticks is code. */
export function tip(pos: number, end: number, prose: string, isProse = true): Tooltip {
  const dom = document.createElement("div");
  dom.className = "silkline-tip";
  for (const [index, part] of (isProse ? prose.split(/`([^`]+)`/) : ["", prose]).entries()) {
    dom.appendChild(document.createElement(index % 2 ? "code" : "span")).textContent = part;
  }
  return { pos, end, create: () => ({ dom }) };
}
