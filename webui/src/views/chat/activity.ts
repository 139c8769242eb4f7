import { counted } from "../../parts/words";
import type { ToolUse } from "../../protocol";

const PHRASES_SHOWN = 3;

/** A turn's tool calls in one line: "Searched `load_plate`, read 3 files, inspected `plates`". */
export function summarise(tools: ToolUse[]): string {
  const done = tools.filter(({ state }) => state === "done");
  const isRead = ({ name }: ToolUse) => name === "read_project_file";
  const reads = new Set(done.filter(isRead).map(({ line }) => line));
  const phrases = [
    ...new Set(done.map((tool) => (isRead(tool) && reads.size > 1 ? `Read ${reads.size} files` : tool.line))),
  ];
  // The first calls are the same for every question, so the last ones say more.
  const shown = phrases.slice(-PHRASES_SHOWN);
  if (phrases.length > shown.length) shown.push(counted(phrases.length - shown.length, "more step"));
  const failed = tools.filter(({ state }) => state === "failed").length;
  if (failed) shown.push(`${counted(failed, "step")} failed`);
  return shown.map((phrase, index) => (index ? phrase.charAt(0).toLowerCase() + phrase.slice(1) : phrase)).join(", ");
}
