import type { ILayoutRestorer, JupyterFrontEnd } from "@jupyterlab/application";
import { type ICommandPalette, WidgetTracker } from "@jupyterlab/apputils";
import type { IStateDB } from "@jupyterlab/statedb";
import { LabIcon } from "@jupyterlab/ui-components";
import { Signal } from "@lumino/signaling";
import { Frame } from "./frame";
import svgstr from "./icon.svg?raw";
import type { Link } from "./link";
import css from "./pane.css?raw";

const icon = new LabIcon({ name: "silkline:icon", svgstr });
const SHOW = "silkline:show";
const OPEN_TAB = "silkline:open-tab";
const INTRODUCED = "silkline:introduced";
const UNSEEN = "silkline-mod-unseen";

export function addStyle(text: string): void {
  document.head.appendChild(document.createElement("style")).textContent = text;
}

/** The panel's places: the sidebar, and a tab of its own. */
export class Pane {
  /** Gives the window of a panel that has loaded. */
  readonly loaded = new Signal<this, Window>(this);
  private readonly sidebar: Frame;
  private readonly tabs = new WidgetTracker<Frame>({ namespace: "silkline" });

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly link: Link,
    memory: IStateDB,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
  ) {
    addStyle(css);
    this.sidebar = this.makeFrame("silkline-sidebar");
    app.shell.add(this.sidebar, "right", { rank: 50, type: "Silkline" });
    app.commands.addCommand(SHOW, { label: "Show Silkline", execute: () => app.shell.activateById(this.sidebar.id) });
    app.commands.addCommand(OPEN_TAB, { label: "Open Silkline in a Tab", execute: () => this.openTab() });
    for (const command of [SHOW, OPEN_TAB]) palette?.addItem({ command, category: "Silkline" });
    app.contextMenu.addItem({ command: OPEN_TAB, selector: `.jp-SideBar [data-id="${this.sidebar.id}"]` });
    restorer?.add(this.sidebar, this.sidebar.id);
    void restorer?.restore(this.tabs, { command: OPEN_TAB, name: () => "tab" });
    void app.restored.then(() => this.introduce(memory));
  }

  holdsFocus(): boolean {
    return document.hasFocus() && this.frames().some(({ iframe }) => iframe === document.activeElement);
  }

  /** The keyboard stays where it is. */
  bringForward(): void {
    if (this.isInSight()) return;
    this.sidebar.takesFocus = false;
    this.app.shell.activateById(this.sidebar.id);
    requestAnimationFrame(() => (this.sidebar.takesFocus = true));
  }

  private async introduce(memory: IStateDB): Promise<void> {
    if (await memory.fetch(INTRODUCED)) return;
    this.bringForward();
    await memory.save(INTRODUCED, true);
  }

  private async openTab(): Promise<void> {
    let tab = this.tabs.find(() => true);
    if (!tab) {
      tab = this.makeFrame("silkline-tab");
      Object.assign(tab.title, { label: "Silkline", closable: true });
      this.app.shell.add(tab, "main", { mode: "split-right" });
      await this.tabs.add(tab);
    }
    this.app.shell.activateById(tab.id);
  }

  private makeFrame(id: string): Frame {
    const frame = new Frame(this.link);
    frame.id = id;
    Object.assign(frame.title, { icon, caption: "Silkline" });
    frame.shown.connect(() => this.markUnseen(false));
    frame.iframe.addEventListener("silkline-error", () => this.markUnseen(!this.isInSight()));
    frame.iframe.addEventListener("load", () => {
      const view = frame.iframe.contentDocument?.defaultView;
      if (view) this.loaded.emit(view);
    });
    return frame;
  }

  private markUnseen(unseen: boolean): void {
    this.sidebar.title.className = unseen ? UNSEEN : "";
    this.sidebar.title.caption = unseen ? "Silkline: there is a new error" : "Silkline";
  }

  private frames(): Frame[] {
    return [this.sidebar, ...this.tabs.filter(() => true)];
  }

  private isInSight(): boolean {
    return this.frames().some(({ isVisible }) => isVisible);
  }
}
