import { signal } from "@preact/signals";

export type DrawerName = "paste" | "kernels" | "models" | "completions" | "mcp" | "environment" | "activity" | "tour";

/** The tool that is open above the view. Only the user opens and closes it. */
export const drawer = signal<DrawerName | null>(null);

/** Keeps the keyboard's place when the focused control is about to go. */
export function focusView(): void {
  document.getElementById("view")?.focus();
}
