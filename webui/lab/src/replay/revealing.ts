import { EditorView } from "@codemirror/view";
import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { CodeMirrorEditor } from "@jupyterlab/codemirror";
import { NotebookPanel } from "@jupyterlab/notebook";
import { DockPanel } from "@lumino/widgets";
import type { EditorPlace } from "../../../src/protocol";
import type { Document } from "../documents";
import type { Host } from "../host";
import { labPath, splitAddress } from "../paths";

const MARGIN_PIXELS = 80;

/** Brings the step's line into view. Keys that were stepping in the panel go on doing so. */
export async function reveal(app: JupyterFrontEnd, { documents, pane }: Host, { path, line }: EditorPlace): Promise<void> {
  const [file] = splitAddress(path);
  if (labPath(file) === null) return;
  if (!documents.document(file)?.isVisible && !pane.holdsFocus()) return documents.show(path, line);
  if (!documents.document(file)) {
    const factory = file === path ? "Editor" : "Notebook";
    const wanted = { path: labPath(file), factory, options: { activate: false } };
    await ((await app.commands.execute("docmanager:open", wanted)) as Document | undefined)?.context.ready;
  }
  const buffer = documents.find(path);
  if (!buffer) return;
  const { document: owner, cell } = buffer;
  if (owner.parent instanceof DockPanel) owner.parent.selectWidget(owner);
  await owner.revealed;
  if (owner instanceof NotebookPanel && cell && !cell.inViewport) await owner.content.scrollToCell(cell);
  const view = ((cell?.editor ?? buffer.editor) as CodeMirrorEditor | null)?.editor;
  const at = view?.state.doc.line(Math.min(line, view.state.doc.lines)).from ?? 0;
  view?.dispatch({ effects: EditorView.scrollIntoView(at, { yMargin: MARGIN_PIXELS }) });
}
