import { PANEL_URL } from "./link";

const KEY = `silkline-host ${PANEL_URL}`;

/** Of several browser tabs with this Lab, the one that the user was in last is the editor. */
export class Lead {
  private readonly tab = String(Math.random());

  constructor(private readonly changed: () => void) {
    this.takeOnUse(window);
    addEventListener("pagehide", () => this.isOurs() && localStorage.removeItem(KEY));
    addEventListener("storage", ({ key }) => {
      if (key !== KEY && key !== null) return;
      if (localStorage.getItem(KEY) === null) this.take();
      else changed();
    });
    if (document.hasFocus() || localStorage.getItem(KEY) === null) localStorage.setItem(KEY, this.tab);
  }

  isOurs(): boolean {
    return localStorage.getItem(KEY) === this.tab;
  }

  /** A frame's events do not reach the page, so each has to be named. */
  takeOnUse(view: Window): void {
    // With the focus, the user may be coming from another browser, of which this one hears nothing.
    view.addEventListener("focus", () => this.take());
    for (const type of ["pointerdown", "keydown"]) view.addEventListener(type, () => this.isOurs() || this.take(), true);
  }

  private take(): void {
    localStorage.setItem(KEY, this.tab);
    this.changed();
  }
}
