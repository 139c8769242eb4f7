import type { ISharedText } from "@jupyter/ydoc";
import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { Cell } from "@jupyterlab/cells";
import type { CodeEditor } from "@jupyterlab/codeeditor";
import type { IDocumentManager } from "@jupyterlab/docmanager";
import type { IDocumentWidget } from "@jupyterlab/docregistry";
import type { FileEditor, IEditorTracker } from "@jupyterlab/fileeditor";
import { type INotebookTracker, NotebookPanel } from "@jupyterlab/notebook";
import { Signal } from "@lumino/signaling";
import { absolute, cellAddress, labPath, nameOf, splitAddress } from "./paths";
import { Refusal } from "./refusal";

export type Document = NotebookPanel | IDocumentWidget<FileEditor>;

/** An open text file, or a cell of an open notebook. */
export interface Buffer {
  address: string;
  document: Document;
  model: ISharedText;
  cell: Cell | null;
  /** Null for a cell that has not been scrolled into view yet. */
  editor: CodeEditor.IEditor | null;
}

export const pathOf = (document: Document) => absolute(document.context.path);

/** The notebooks and text files that are open, by the backend's paths and addresses. */
export class Documents {
  /** Another document is the current one, or it has another name. */
  readonly currentChanged = new Signal<this, void>(this);
  private latest: Document | null = null;

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly manager: IDocumentManager,
    readonly notebooks: INotebookTracker,
    readonly editors: IEditorTracker,
  ) {
    const notice = () => {
      this.latest = this.everyOne().find((one) => one === app.shell.currentWidget) ?? this.latest;
      this.currentChanged.emit();
    };
    const follow = (_: unknown, { context }: Document) => {
      context.pathChanged.connect(notice);
      void context.ready.then(notice);
    };
    app.shell.currentChanged?.connect(notice);
    notebooks.widgetAdded.connect(follow);
    editors.widgetAdded.connect(follow);
  }

  /** One that is still loading is empty, and so does not count. Nor does a notebook that is open as JSON. */
  all(): Document[] {
    return this.everyOne().filter(
      (one) => one.context.isReady && one instanceof NotebookPanel === one.context.path.endsWith(".ipynb"),
    );
  }

  /** The one that the user was in last. It stays so while they are in the panel or a console. */
  current(): Document | null {
    return this.all().find((one) => one === this.latest) ?? null;
  }

  /** The current file, or the current notebook's active cell. */
  active(): Buffer | null {
    const document = this.current();
    if (!(document instanceof NotebookPanel)) return document && fileBuffer(document);
    return document.content.activeCell && cellBuffer(document, document.content.activeCell);
  }

  /** Of several views of one file, the current one. */
  document(path: string): Document | null {
    const views = this.all().filter((one) => pathOf(one) === path);
    return views.find((one) => one === this.latest) ?? views[0] ?? null;
  }

  find(address: string): Buffer | null {
    const [path, id] = splitAddress(address);
    const document = this.document(path);
    if (!(document instanceof NotebookPanel)) return document && fileBuffer(document);
    const cell = document.content.widgets.find(({ model }) => model.id === id);
    return cell ? cellBuffer(document, cell) : null;
  }

  /** Opens the file or cell and gives it the keyboard. Without a line, counted from 1, its cursor stays. */
  async show(address: string, line?: number): Promise<void> {
    const [path, id] = splitAddress(address);
    const document = this.document(path) ?? (await this.open(path));
    this.app.shell.activateById(document.id);
    await document.revealed;
    if (document instanceof NotebookPanel && id === null) return;
    const buffer = this.find(address);
    if (!buffer) throw new Refusal("stale", `That cell is no longer in ${nameOf(path)}.`);
    if (document instanceof NotebookPanel && buffer.cell) await enter(document, buffer.cell);
    const editor = buffer.cell?.editor ?? buffer.editor;
    editor?.focus();
    if (editor && line !== undefined) {
      const position = { line: Math.max(Math.min(line, editor.lineCount) - 1, 0), column: 0 };
      editor.setCursorPosition(position);
      editor.revealPosition(position);
    }
  }

  private everyOne(): Document[] {
    return [...this.notebooks.filter(() => true), ...this.editors.filter(() => true)];
  }

  private async open(path: string): Promise<Document> {
    const inside = labPath(path);
    const opened = inside && this.manager.openOrReveal(inside, path.endsWith(".ipynb") ? "Notebook" : "Editor");
    if (!opened) throw new Refusal("unavailable", `${nameOf(path)} is outside the folder that JupyterLab was started in.`);
    await opened.context.ready;
    return opened as Document;
  }
}

export function fileBuffer(document: IDocumentWidget<FileEditor>): Buffer {
  const { editor, model } = document.content;
  return { address: pathOf(document), document, model: model.sharedModel, cell: null, editor };
}

export function cellBuffer(document: NotebookPanel, cell: Cell): Buffer {
  const address = cellAddress(pathOf(document), cell.model.id);
  return { address, document, model: cell.model.sharedModel, cell, editor: cell.editor };
}

/** A long notebook makes a cell's editor only when the cell comes into view. */
async function enter({ content: notebook }: NotebookPanel, cell: Cell): Promise<void> {
  notebook.deselectAll();
  notebook.activeCellIndex = notebook.widgets.indexOf(cell);
  await notebook.scrollToCell(cell);
  await cell.ready;
  cell.inputHidden = false;
  notebook.mode = "edit";
}
