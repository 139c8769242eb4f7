import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { ICommandPalette } from "@jupyterlab/apputils";
import type { CodeEditor } from "@jupyterlab/codeeditor";
import type { ReadonlyPartialJSONObject as Arguments } from "@lumino/coreutils";
import type { Menu } from "@lumino/widgets";
import type { Buffer, Documents } from "../documents";
import { clickedBuffer, goToClick } from "./clicks";

export const IN_CODE = [".jp-Notebook .jp-CodeCell .jp-InputArea-editor", ".jp-FileEditor"];

export function isPython({ model }: CodeEditor.IEditor): boolean {
  return /\/x-i?python$/.test(model.mimeType);
}

export interface CodeCommand {
  id: string;
  label: string;
  /** Its place in the right-click menu, from 0 up to 10. */
  rank: number;
  execute(buffer: Buffer): unknown;
  isOffered?(): boolean;
}

/** A command on the Python code at the cursor, in the right-click menu and the palette. */
export function addCodeCommand(
  app: JupyterFrontEnd,
  palette: ICommandPalette | null,
  documents: Documents,
  command: CodeCommand,
): void {
  const subject = ({ clicked }: Arguments) => {
    const buffer = clicked ? clickedBuffer(documents) : documents.active();
    return buffer?.editor && isPython(buffer.editor) && (command.isOffered?.() ?? true) ? buffer : null;
  };
  const execute = async (given: Arguments) => {
    const buffer = subject(given);
    if (buffer && given.clicked) await goToClick(documents, buffer);
    return buffer && command.execute(buffer);
  };
  const isOffered = (given: Arguments) => subject(given) !== null;
  app.commands.addCommand(command.id, { label: command.label, execute, isEnabled: isOffered, isVisible: isOffered });
  palette?.addItem({ command: command.id, category: "Silkline" });
  addToMenu(app, command.rank, { command: command.id, args: { clicked: true } });
}

/** Above Lab's own entries, whose ranks start at 0. */
export function addToMenu(app: JupyterFrontEnd, rank: number, item: Menu.IItemOptions): void {
  for (const selector of IN_CODE) app.contextMenu.addItem({ ...item, selector, rank: rank - 11 });
}
