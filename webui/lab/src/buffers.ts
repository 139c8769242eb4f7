// Reads and saves what is open.
import { NotebookPanel } from "@jupyterlab/notebook";
import type { Cell, CurrentFile, EditorView, HostAnswer } from "../../src/protocol";
import { type Buffer, type Documents, pathOf } from "./documents";
import { nameOf, splitAddress } from "./paths";
import { Refusal } from "./refusal";
import { charactersBefore, plainText } from "./text";

export function read(documents: Documents, paths: string[] | null): Pick<HostAnswer, "buffers" | "notebooks"> {
  const buffers: Record<string, string> = {};
  const notebooks: Record<string, Cell[]> = {};
  for (const document of documents.all()) {
    const path = pathOf(document);
    if (paths && !paths.includes(path)) continue;
    if (document instanceof NotebookPanel) notebooks[path] = cellsOf(document);
    else buffers[path] = plainText(document.content.model.sharedModel.getSource());
  }
  return { buffers, notebooks };
}

function cellsOf(notebook: NotebookPanel): Cell[] {
  return notebook.context.model.sharedModel.cells.map((cell) => ({
    id: cell.getId(),
    kind: cell.cell_type as Cell["kind"],
    text: plainText(cell.getSource()),
    execution_count: "execution_count" in cell ? cell.execution_count : null,
  }));
}

export function view(documents: Documents): EditorView {
  const tabs = new Map(documents.all().map((one) => [pathOf(one), one.context.model.dirty]));
  const active = documents.active();
  return { current: active && currentFile(active), tabs: [...tabs].map(([path, modified]) => ({ path, modified })) };
}

export function currentFile({ address, model, editor }: Buffer): CurrentFile {
  const source = model.getSource();
  const selection = editor?.getSelection();
  const ends = editor && selection ? [selection.start, selection.end].map((end) => editor.getOffsetAt(end)) : [0];
  return {
    path: address,
    text: plainText(source),
    cursor: editor ? charactersBefore(source, editor.getOffsetAt(editor.getCursorPosition())) : 0,
    selection_start: charactersBefore(source, Math.min(...ends)),
    selection_end: charactersBefore(source, Math.max(...ends)),
  };
}

export async function save(documents: Documents, address: string): Promise<void> {
  const [path] = splitAddress(address);
  const document = documents.document(path);
  if (!document) throw new Refusal("unwritable", `${nameOf(path)} is not open.`);
  await document.context.save().catch((error: Error) => {
    throw new Refusal("unwritable", `JupyterLab could not save ${nameOf(path)}: ${error.message}`);
  });
}
