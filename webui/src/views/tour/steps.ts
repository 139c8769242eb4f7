import { keys } from "../../parts/keys";
import type { Status } from "../../protocol";

const WAYS_TO_RUN: Record<string, string> = {
  Spyder: "Run a file with `F5`, or type in the console.",
  JupyterLab: "Run a cell with `Shift+Enter`, as always.",
};

export function stepsFor({ host, layer }: Pick<Status, "host" | "layer">): { title: string; text: string }[] {
  const run = WAYS_TO_RUN[host ?? ""] ?? "Attach to a kernel, and run your code there.";
  const pick = host ? `Put the cursor in a function and press \`${keys("Ctrl+Alt+Enter")}\`.` : "Pick a function under Replay.";
  return [
    { title: "See why it failed", text: `${run} If it fails, Errors shows the cause, from your real values, and a fix.` },
    {
      title: "Check a fix, then apply it",
      text: `A check re-runs your code with and without the fix, ${layer === "guard" ? "after asking you" : "in a sandbox"}. No file changes until you apply it, and you can undo that.`,
    },
    { title: "Step through a function", text: `${pick} It runs on made-up inputs, and in Replay the arrow keys step both ways.` },
    {
      title: "Ask a model, if you like",
      text: `In Chat, \`@\` attaches a variable or file.${host ? " In your code, `Tab` accepts a suggestion." : ""} Models, and this tour, are in the three-dot menu.`,
    },
  ];
}
