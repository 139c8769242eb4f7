import type { Theme } from "../../src/protocol";

const SYNTAX = ["keyword", "string", "number", "comment"];

/** Lab's theme as it stands. Its CSS variables can hold any unit or colour, so the browser works them out. */
export function currentTheme(): Theme {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.cssText = "display: none; font-size: var(--jp-ui-font-size1); font-family: var(--jp-code-font-family)";
  const style = getComputedStyle(probe);
  const colour = (kind: string) => {
    probe.style.color = `var(--jp-mirror-editor-${kind}-color)`;
    const channels = style.color.match(/[\d.]+/g) ?? [];
    return `#${channels.slice(0, 3).map((one) => Math.round(+one).toString(16).padStart(2, "0")).join("")}`;
  };
  const theme = {
    dark: document.body.dataset.jpThemeLight === "false",
    font_size: parseFloat(style.fontSize),
    code_font: style.fontFamily.split(",")[0]?.replaceAll('"', "") ?? "",
    syntax: Object.fromEntries(SYNTAX.map((kind) => [kind, colour(kind)])),
  };
  probe.remove();
  return theme;
}

/** Lab notes the theme on the body once it has loaded, and puts font settings into the root's style. */
export function onThemeChange(changed: () => void): void {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-name", "data-jp-theme-light"] });
  observer.observe(document.documentElement, { attributeFilter: ["style"] });
}
