import { effect } from "@preact/signals";
import { prefersDark } from "../state/screen";
import { status } from "../state/store";

/** The editor's theme comes first, then the address's `?theme=`, then the browser's preference. */
export function followTheme(): void {
  const asked = new URLSearchParams(location.search).get("theme");
  const { dataset, style } = document.documentElement;
  document.documentElement.toggleAttribute("data-framed", frameElement !== null);
  effect(() => {
    const theme = status.value?.theme;
    const dark = theme?.dark ?? (asked ? asked === "dark" : prefersDark.value);
    dataset.theme = dark ? "dark" : "light";
    style.fontSize = theme ? `${theme.font_size}px` : "";
    style.setProperty("--editor-font", theme?.code_font ? CSS.escape(theme.code_font) : "");
    for (const kind of ["keyword", "string", "number", "comment"]) style.setProperty(`--${kind}`, theme?.syntax[kind] ?? "");
  });
}
