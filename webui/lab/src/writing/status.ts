import type { IStatusBar } from "@jupyterlab/statusbar";
import { Widget } from "@lumino/widgets";

/** An entry in the status bar, there only while it has something to say. */
export class StatusItem extends Widget {
  constructor(bar: IStatusBar | null, name: string, onClick: () => void) {
    super({ node: document.createElement("button") });
    this.addClass("silkline-status");
    this.addClass(`silkline-mod-${name}`);
    this.node.addEventListener("click", onClick);
    this.say("");
    bar?.registerStatusItem(`silkline:${name}`, { item: this, align: "left", rank: 200 });
  }

  say(text: string, tip = ""): void {
    this.node.textContent = text;
    this.node.title = tip;
  }
}
