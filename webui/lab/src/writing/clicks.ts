// In Lab a right click moves neither the cursor nor, inside an editor, the active cell.
import type { CodeMirrorEditor } from "@jupyterlab/codemirror";
import { NotebookPanel } from "@jupyterlab/notebook";
import { type Buffer, cellBuffer, type Documents, fileBuffer } from "../documents";

let click: { x: number; y: number; target: Element | null } | null = null;
addEventListener(
  "contextmenu",
  ({ x, y, target }) => (click = { x, y, target: target instanceof Element ? target.closest(".jp-Editor") : null }),
  true,
);

/** The file or cell that was right-clicked last. */
export function clickedBuffer(documents: Documents): Buffer | null {
  const target = click?.target;
  const owner = target && documents.all().find(({ node }) => node.contains(target));
  if (!target || !owner) return null;
  if (!(owner instanceof NotebookPanel)) return fileBuffer(owner);
  const cell = owner.content.widgets.find(({ node }) => node.contains(target));
  return cell ? cellBuffer(owner, cell) : null;
}

/** Puts the cursor there. A selection that was clicked stays. */
export async function goToClick(documents: Documents, { address, editor }: Buffer): Promise<void> {
  const view = (editor as CodeMirrorEditor).editor;
  const at = click && view.posAtCoords(click, false);
  const { from, to } = view.state.selection.main;
  await documents.show(address);
  if (at !== null) view.dispatch({ selection: from <= at && at <= to ? { anchor: from, head: to } : { anchor: at } });
}
