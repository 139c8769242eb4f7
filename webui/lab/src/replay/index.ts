import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { IEditorExtensionRegistry } from "@jupyterlab/codemirror";
import { IStatusBar } from "@jupyterlab/statusbar";
import type { ShowReplay } from "../../../src/protocol";
import type { Buffer } from "../documents";
import { type Host, IHost } from "../host";
import { addStyle } from "../pane";
import { problemOf, Refusal, showProblem } from "../refusal";
import { addCodeCommand, IN_CODE } from "../writing/commands";
import { StatusItem } from "../writing/status";
import { makeOverlay } from "./overlay";
import css from "./replay.css?raw";
import { reveal } from "./revealing";
import { Sources } from "./sources";
import { addStepping } from "./stepping";

const RUN = "silkline:run-function";
const NO_REPLAY: ShowReplay = { type: "show_replay", status: "", can_step: false, place: null, paths: [] };
const NO_DEBUGGER = new Refusal("unavailable", "Only Spyder can open a replay in its debugger.").problem;

const cursorOf = ({ address, editor }: Buffer) => ({ path: address, line: (editor?.getCursorPosition().line ?? 0) + 1 });

export const replay: JupyterFrontEndPlugin<void> = {
  id: "silkline:replay",
  description: "Runs a function on the spot, and shows the replay in the editor.",
  autoStart: true,
  requires: [IHost, IEditorExtensionRegistry],
  optional: [ICommandPalette, IStatusBar],
  activate(app, host: Host, editors: IEditorExtensionRegistry, palette: ICommandPalette | null, bar: IStatusBar | null) {
    const { link, documents, pane } = host;
    const overlay = makeOverlay(host, editors);
    const offerKeys = addStepping(app, palette, host);
    const status = new StatusItem(bar, "replay", () => void app.commands.execute("silkline:show"));
    const sources = new Sources(app, host, () => show(shown));
    let shown = NO_REPLAY;

    function show(told: ShowReplay): void {
      const before = shown.place;
      // What is told while an edit is being reported may be about the text as it was.
      shown = sources.isReportingEdit ? { ...told, can_step: false, place: null } : told;
      const { place } = shown;
      overlay.paint(new Map(place ? [[place.path, place]] : []));
      offerKeys(shown);
      status.say(shown.status, "Click to show the replay.");
      sources.follow(shown.paths, shown.can_step);
      const hasMoved = place && (place.path !== before?.path || place.line !== before.line);
      if (hasMoved && !sources.isRunningSaved) reveal(app, host, place).catch((error) => showProblem(problemOf(error)));
    }

    addStyle(css);
    link.subscribe("show_replay", show);
    link.subscribe("start_debugger", () => showProblem(NO_DEBUGGER));
    host.deposed.connect(() => show(NO_REPLAY));

    addCodeCommand(app, palette, documents, {
      id: RUN,
      label: "Run This Function",
      rank: 5,
      execute(buffer) {
        pane.bringForward();
        return host.send({ type: "run_function", ...cursorOf(buffer), qualname: null });
      },
    });
    for (const selector of [...IN_CODE, ".jp-Notebook .jp-CodeCell"]) {
      app.commands.addKeyBinding({ command: RUN, keys: ["Accel Alt Enter"], selector });
    }
    addCodeCommand(app, palette, documents, {
      id: "silkline:replay-to-line",
      label: "Replay to This Line",
      rank: 6,
      isOffered: () => shown.can_step,
      execute: (buffer) => host.send({ type: "seek_line", ...cursorOf(buffer), backward: false }),
    });
  },
};
