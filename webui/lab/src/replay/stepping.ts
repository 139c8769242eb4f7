import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { ICommandPalette } from "@jupyterlab/apputils";
import type { Command, ShowReplay, StepReplay } from "../../../src/protocol";
import type { Host } from "../host";

const SHOWING = "silkline-mod-replaying";
const STEPPING = "silkline-mod-stepping";
const NOT_DEBUGGING = ":not([data-jp-debugger-stopped-threads='true'])";

const step = (how: StepReplay["how"]): Command => ({ type: "step_replay", how });

// The first five are the keys of Lab's debugger, which gets them back while it has stopped somewhere.
const KEYS: [id: string, label: string, key: string, command: Command][] = [
  ["over", "Step Over", "F10", step("over")],
  ["into", "Step Into", "F11", step("forward")],
  ["out", "Step Out", "Shift F11", step("out")],
  ["end", "Go to the End", "F9", step("end")],
  ["close", "Close", "Shift F9", { type: "close_replay" }],
  ["back", "Step Back", "Ctrl Shift F10", step("back_over")],
  ["back-into", "Step Back Into", "Alt Shift F11", step("back")],
  ["next-case", "Next Edge Case", "Alt PageDown", { type: "move_case", offset: 1 }],
  ["previous-case", "Previous Edge Case", "Alt PageUp", { type: "move_case", offset: -1 }],
];

/** The keys of a replay, which are bound only while one shows. Gives what tells them of it. */
export function addStepping(app: JupyterFrontEnd, palette: ICommandPalette | null, host: Host) {
  const { classList } = document.body;
  for (const [id, label, key, command] of KEYS) {
    const name = `silkline:replay-${id}`;
    const needs = command.type === "step_replay" ? STEPPING : SHOWING;
    const isOffered = () => classList.contains(needs);
    const execute = () => host.send(command);
    app.commands.addCommand(name, { label: `Replay: ${label}`, execute, isEnabled: isOffered, isVisible: isOffered });
    app.commands.addKeyBinding({ command: name, keys: [key], selector: `body.${needs}${NOT_DEBUGGING}` });
    palette?.addItem({ command: name, category: "Silkline" });
  }
  return ({ status, can_step }: ShowReplay) => {
    classList.toggle(SHOWING, status !== "");
    classList.toggle(STEPPING, can_step);
  };
}
