import { Signal } from "@lumino/signaling";
import { Widget } from "@lumino/widgets";
import { type Link, PANEL_URL } from "./link";
import { ROOT } from "./paths";
import { currentTheme } from "./theme";

const NOTICES = {
  connecting: "Starting Silkline…",
  lost: "Silkline cannot be reached. Trying again…",
  "logged-out": "Silkline was refused by the server. Reload this page to log in again.",
  off: "Silkline's server extension is not running. Restart JupyterLab; if that does not help, see “jupyter server extension list”.",
};

/** Shows the panel, or a notice that says why not. Once it is loaded, the panel speaks for itself. */
export class Frame extends Widget {
  readonly iframe = Object.assign(document.createElement("iframe"), { title: "Silkline", allow: "clipboard-write" });
  readonly shown = new Signal<this, void>(this);
  takesFocus = true;
  private readonly notice = Object.assign(document.createElement("p"), { role: "status" });
  private readonly stop: () => void;

  constructor(link: Link) {
    super();
    this.addClass("silkline-Frame");
    this.node.append(this.notice);
    let wasLoggedOut = false;
    this.stop = link.state.subscribe((state) => {
      if (state !== "open") this.notice.textContent = NOTICES[ROOT ? state : "off"];
      else if (wasLoggedOut || !this.hasPanel()) this.load();
      wasLoggedOut = state === "logged-out" || (wasLoggedOut && state !== "open");
    });
  }

  override dispose(): void {
    this.stop();
    super.dispose();
  }

  protected override onActivateRequest(): void {
    if (this.takesFocus) this.iframe.focus();
  }

  protected override onAfterShow(): void {
    this.shown.emit();
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }

  /** Not so where the server went away as it loaded. */
  private hasPanel(): boolean {
    return Boolean(this.iframe.contentDocument?.getElementById("app")?.hasChildNodes());
  }

  private load(): void {
    const query = new URLSearchParams({ theme: currentTheme().dark ? "dark" : "light" });
    // On a Hub all users' pages can share one origin. The token shows that this one is the owner's.
    const xsrf = /(?:^|; )_xsrf=([^;]*)/.exec(document.cookie)?.[1];
    if (xsrf) query.set("_xsrf", xsrf);
    this.iframe.src = `${PANEL_URL}?${query}`;
    this.node.replaceChildren(this.iframe);
  }
}
