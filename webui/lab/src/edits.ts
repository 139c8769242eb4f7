// Edits open files and cells through their shared models, so that undo and collaborators follow.
import { Text } from "@codemirror/state";
import type { ISharedNotebook, IYText } from "@jupyter/ydoc";
import { type CodeMirrorEditor, ySyncAnnotation, ySyncFacet } from "@jupyterlab/codemirror";
import { NotebookPanel } from "@jupyterlab/notebook";
import type { BufferEdit } from "../../src/protocol";
import type { Buffer, Document, Documents } from "./documents";
import { cellAddress, nameOf, splitAddress } from "./paths";
import { Refusal } from "./refusal";
import { hashOf, replacements } from "./text";

/** Edits every buffer or none: each is checked before the first is changed. */
export function edit(documents: Documents, wanted: BufferEdit[]): void {
  if (new Set(wanted.map(({ path }) => path)).size < wanted.length) {
    throw new Refusal("stale", "Two of the edits are for the same text.");
  }
  const steps = wanted.map((one, index) =>
    one.new_below === null ? planChange(documents, one) : planNewCell(documents, one, wanted.slice(0, index)),
  );
  // Changes that follow each other within half a second would be one undo step.
  const histories = wanted.flatMap(({ path }) => [
    documents.find(path)?.model,
    documents.document(splitAddress(path)[0])?.context.model.sharedModel,
  ]) as (IYText | undefined)[];
  const endUndoStep = () => histories.forEach((model) => model?.undoManager?.stopCapturing());
  endUndoStep();
  for (const step of steps) step();
  endUndoStep();
}

function planChange(documents: Documents, { path, sha256, edits, remove }: BufferEdit): () => void {
  const buffer = documents.find(path);
  if (!buffer) throw gone(path);
  const { document, model, cell } = buffer;
  if (hashOf(model.getSource()) !== sha256) {
    throw new Refusal("stale", `${nameOf(path)} has changed since this edit was made.`, "Run your code again.");
  }
  if (isReadOnly(document) || cell?.model.getMetadata("editable") === false) throw readOnly(path);
  if (remove && cell && document instanceof NotebookPanel) {
    const [notebook, id] = [document.context.model.sharedModel, cell.model.id];
    return () => notebook.deleteCell(indexOf(notebook, id));
  }
  return () => {
    if (cell && model.getSource().includes("\r\n")) dropCarriageReturns(buffer);
    const changes = replacements(model.getSource(), edits).reverse();
    model.transact(() => changes.forEach(({ start, end, text }) => model.updateSource(start, end, text)));
  };
}

/** Lab takes CRLF out of a file as it loads, but not out of a cell, whose editor then shows each edit in the wrong place. */
function dropCarriageReturns({ model, editor }: Buffer): void {
  const source = model.getSource();
  const view = (editor as CodeMirrorEditor | null)?.editor;
  // The editor gets them first, unknown to the model, so that it can follow their removal.
  view?.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: Text.of(source.split("\n")) },
    annotations: ySyncAnnotation.of(view.state.facet(ySyncFacet)),
  });
  model.transact(() => model.setSource(source.replaceAll("\r\n", "\n")), false);
}

function planNewCell(documents: Documents, { path, edits, new_below }: BufferEdit, earlier: BufferEdit[]): () => void {
  const [file, id] = splitAddress(path);
  const document = documents.document(file);
  if (!(document instanceof NotebookPanel && id)) throw gone(file);
  if (documents.find(path)) throw new Refusal("stale", `${nameOf(file)} has that cell already.`);
  if (new_below) {
    const above = cellAddress(file, new_below);
    const edited = earlier.find((one) => one.path === above);
    if (edited ? edited.remove : !documents.find(above)) throw gone(above);
  }
  if (isReadOnly(document)) throw readOnly(file);
  const notebook = document.context.model.sharedModel;
  const cell = { id, cell_type: "code", source: edits.map(({ text }) => text).join(""), metadata: { trusted: true } };
  return () => notebook.insertCell(indexOf(notebook, new_below) + 1, cell);
}

const indexOf = (notebook: ISharedNotebook, id: string | null) => notebook.cells.findIndex((cell) => cell.getId() === id);

const isReadOnly = (document: Document) => document.context.contentsModel?.writable === false;

const gone = (address: string) => new Refusal("stale", `${nameOf(address)} has just been closed or deleted.`, "Try again.");

const readOnly = (address: string) =>
  new Refusal("unwritable", `${nameOf(address)} is read-only.`, "Make it writable, or save a copy and run that.");
