import { signal } from "@preact/signals";
import type { Attached, Draft, Suggestion } from "../../protocol";
import { connection, onEvent } from "../../state/backend";
import { mentionedNames, mentions } from "./mentions";

const MOST_LOOKED_UP = 20;

export const BLANK: Draft = { text: "", picked: [] };

/** What has been typed into each tab's or card's box. */
export const drafts = signal<Record<string, Draft>>({});
/** The boxes that were typed in here, and whether the backend has their text. */
const isKept = new Map<string, boolean>();

/** The backend keeps it, so that it outlives this page and the backend itself. */
export async function editDraft(box: string, draft: Draft): Promise<void> {
  drafts.value = { ...drafts.value, [box]: draft };
  isKept.set(box, true);
  const { problem } = await connection.request({ type: "keep_draft", box, draft });
  if (problem) isKept.set(box, false);
}

onEvent((event) => {
  if (event.type !== "chat_drafts") return;
  const typed = Object.entries(drafts.value).filter(([box]) => isKept.has(box));
  drafts.value = { ...event.drafts, ...Object.fromEntries(typed) };
  for (const [box, draft] of typed) if (!isKept.get(box)) void editDraft(box, draft);
});

export async function suggestionsFor(chat: string | null, typed: string): Promise<Suggestion[]> {
  return (await connection.request({ type: "suggest_attachments", chat, typed })).chat?.suggestions ?? [];
}

/** A name attaches whether it was picked from the list or typed in full. */
export async function attachedTo({ text, picked }: Draft, chat: string | null): Promise<Attached[]> {
  const kept = picked.filter(({ name }) => mentions(text, name));
  const typed = mentionedNames(text).filter((name) => !kept.some((other) => other.name === name));
  const lookUp = async (name: string) =>
    (await suggestionsFor(chat, name)).find(({ attached }) => attached.name === name);
  const found = await Promise.all(typed.slice(0, MOST_LOOKED_UP).map(lookUp));
  return [...kept, ...found.flatMap((suggestion) => suggestion?.attached ?? [])];
}
