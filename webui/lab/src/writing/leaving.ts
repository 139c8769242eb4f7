import type { CodeEditor } from "@jupyterlab/codeeditor";
import type { CompletionHandler } from "@jupyterlab/completer";

/** Reports that the cursor or the keyboard has left the place of a request. Gives what ends the watch. */
export function onLeaving(editor: CodeEditor.IEditor, asked: CompletionHandler.IRequest, report: () => void): () => void {
  const { host, model } = editor;
  const { changed } = model.selections;
  const stop = () => {
    changed.disconnect(onMove);
    host.removeEventListener("focusout", report);
  };
  function onMove(): void {
    if (editor.getOffsetAt(editor.getCursorPosition()) === asked.offset) return;
    stop();
    report();
    if (model.sharedModel.getSource() === asked.text) queueMicrotask(() => dropGhost(editor));
  }
  changed.connect(onMove);
  host.addEventListener("focusout", report);
  return stop;
}

/** Lab keeps it when the cursor moves right, and Tab then overwrites what was passed. A selection makes Lab drop it. */
function dropGhost(editor: CodeEditor.IEditor): void {
  if (!editor.host.classList.contains("jp-mod-inline-completer-active")) return;
  const end = editor.getCursorPosition();
  editor.setSelection({ start: { ...end, column: 0 }, end });
  editor.setCursorPosition(end);
}
