import type { StepReplay } from "../../protocol";
import { send } from "../../state/backend";
import { glide, moment, replay } from "./state";

const MOVES: Record<string, StepReplay["how"]> = {
  ArrowLeft: "back_over",
  ArrowRight: "over",
  ArrowDown: "forward",
  ArrowUp: "out",
  "Shift+ArrowLeft": "back",
  "Shift+ArrowRight": "forward",
  "Shift+ArrowUp": "back_out",
  Home: "start",
  End: "end",
};
const CASES: Record<string, number> = { "[": -1, "]": 1 };

/** The keys of the whole view. Boxes, lists of tabs and the scrubber keep their own. */
export function onReplayKey(event: KeyboardEvent): void {
  const isTaken = (event.target as Element).closest("input:not([type=checkbox]), select, textarea, .scrolls");
  if (isTaken || event.defaultPrevented || event.metaKey) return;
  const how = MOVES[(event.shiftKey ? "Shift+" : "") + event.key];
  const offset = CASES[event.key];
  const { cases = [] } = replay.value ?? {};
  if (how && moment.value && !event.ctrlKey && !event.altKey) {
    void (event.repeat ? glide : send)({ type: "step_replay", how });
  } else if (offset && cases.length > 1) {
    void send({ type: "move_case", offset });
  } else return;
  event.preventDefault();
}
