// A model's source counts UTF-16 units, and can have a BOM and any line ends. The protocol's text has neither.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { LineEdit } from "../../src/protocol";

export interface Replacement {
  start: number;
  end: number;
  text: string;
}

const BOM = /^\uFEFF/;
const LINE_END = /\r\n?|\n/g;

/** Half of a surrogate pair cannot be put into UTF-8. */
export function plainText(source: string): string {
  return source.replace(BOM, "").replace(/\r\n?/g, "\n").replace(/\p{Surrogate}/gu, "\uFFFD");
}

/** Browsers offer their own SHA-256 only on https and on localhost. */
export function hashOf(source: string): string {
  return bytesToHex(sha256(utf8ToBytes(plainText(source))));
}

/** The protocol's position for an editor's offset, in which a CRLF counts as one. */
export function charactersBefore(source: string, offset: number): number {
  return [...plainText(source.replaceAll("\r\n", "\n").slice(0, offset))].length;
}

/** Turns line edits into replacements in the source, with the line end that it uses. */
export function replacements(source: string, edits: LineEdit[]): Replacement[] {
  const ends = [...source.matchAll(LINE_END)];
  const starts = [BOM.test(source) ? 1 : 0, ...ends.map((end) => end.index + end[0].length)];
  return edits.map((edit) => {
    const start = starts[edit.start] ?? source.length;
    const old = source.slice(start, starts[edit.end] ?? source.length);
    const lineEnd = (ends[edit.start] ?? ends.at(-1))?.[0] ?? "\n";
    return narrowed(start, old, edit.text.replaceAll("\n", lineEnd));
  });
}

/** To the characters that differ, so that cursors stay where they are. */
function narrowed(start: number, old: string, text: string): Replacement {
  const [before, after] = [characters(old), characters(text)];
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return {
    start: start + before.slice(0, head).join("").length,
    end: start + before.slice(0, before.length - tail).join("").length,
    text: after.slice(head, after.length - tail).join(""),
  };
}

/** Neither a surrogate pair nor a CRLF may be cut in two. */
function characters(text: string): string[] {
  return text.match(/\r\n|./gsu) ?? [];
}
