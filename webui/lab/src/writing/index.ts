import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { IEditorExtensionRegistry } from "@jupyterlab/codemirror";
import { ICompletionProviderManager } from "@jupyterlab/completer";
import { IStatusBar } from "@jupyterlab/statusbar";
import type { ActOnCode, Command } from "../../../src/protocol";
import { type Host, IHost } from "../host";
import { addStyle } from "../pane";
import { addCodeCommand, addToMenu } from "./commands";
import { showMarks } from "./marks";
import { StatusItem } from "./status";
import { Suggestions } from "./suggestions";
import css from "./writing.css?raw";

const ACTIONS: [ActOnCode["action"], string][] = [
  ["ask_about_code", "Ask About This Code"],
  ["explain_code", "Explain This Code"],
  ["fix_code", "Fix This Code"],
  ["add_docstring", "Add Docstring"],
];
const LONGEST_NAME = 28;

export const writing: JupyterFrontEndPlugin<void> = {
  id: "silkline:writing",
  description: "Suggests code, acts on it from the right-click menu, and marks the lines of an error.",
  autoStart: true,
  requires: [IHost, IEditorExtensionRegistry],
  optional: [ICompletionProviderManager, ICommandPalette, IStatusBar],
  activate(
    app,
    host: Host,
    editors: IEditorExtensionRegistry,
    completer: ICompletionProviderManager | null,
    palette: ICommandPalette | null,
    bar: IStatusBar | null,
  ) {
    addStyle(css);
    showMarks(host, editors);
    completer?.registerInlineProvider(new Suggestions(host));

    const turnPanel = async (command: Command, takesFocus: boolean) => {
      if (!(await host.send(command))) return;
      if (takesFocus) await app.commands.execute("silkline:show");
      else host.pane.bringForward();
    };
    for (const [rank, [action, label]] of ACTIONS.entries()) {
      const execute = () => turnPanel({ type: "act_on_code", action }, action === "ask_about_code");
      addCodeCommand(app, palette, host.documents, { id: `silkline:${action.replaceAll("_", "-")}`, label, rank, execute });
    }
    addToMenu(app, 10, { type: "separator" });
    showModel(host, new StatusItem(bar, "model", () => void turnPanel({ type: "open_completions_settings" }, true)));
  },
};

function showModel({ link }: Host, status: StatusItem): void {
  link.subscribe("completions", ({ model, state, detail }) => {
    const name = model.replace(/:latest$/, "").slice(-LONGEST_NAME);
    status.say(name && `${name}: ${state.replace("_", " ")}`, `${detail}\nClick to pick the model for suggestions.`.trim());
  });
  link.state.subscribe((state) => {
    if (state === "open") void link.request({ type: "refresh_completions" });
    else status.say("");
  });
}
