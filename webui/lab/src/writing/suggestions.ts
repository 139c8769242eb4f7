import type { CodeEditor } from "@jupyterlab/codeeditor";
import {
  type CompletionHandler,
  type IInlineCompletionContext,
  type IInlineCompletionList,
  type IInlineCompletionProvider,
  InlineCompletionTriggerKind,
} from "@jupyterlab/completer";
import { ConsolePanel } from "@jupyterlab/console";
import type { Widget } from "@lumino/widgets";
import { pathOf } from "../documents";
import type { Host } from "../host";
import { absolute } from "../paths";
import { showProblem } from "../refusal";
import { plainText } from "../text";
import { isPython } from "./commands";
import { onLeaving } from "./leaving";

const BEFORE = 12_000;
const AFTER = 4000;
const NONE = { items: [] };

/** Ghost text. The pause in typing, the cache, the cells above and the trimming are the backend's. */
export class Suggestions implements IInlineCompletionProvider {
  readonly identifier = "silkline";
  readonly name = "Silkline";
  // Column names go between quotes, and a model on a laptop can take longer than Lab's five seconds.
  readonly schema = { default: { autoFillInMiddle: true, timeout: 60_000 } };
  private stopWatching?: () => void;

  constructor(private readonly host: Host) {}

  async fetch(request: CompletionHandler.IRequest, context: IInlineCompletionContext): Promise<IInlineCompletionList> {
    const { text, offset } = request;
    const { link, documents } = this.host;
    const place = this.placeIn(context.widget);
    const manual = context.triggerKind === InlineCompletionTriggerKind.Invoke;
    // Lab also asks when a fix is applied, or when someone else types.
    if (!place?.editor || !isPython(place.editor) || !(manual || place.editor.hasFocus())) return NONE;

    const { editor } = place;
    let [isPending, isWanted] = [true, true];
    this.stopWatching?.();
    this.stopWatching = onLeaving(editor, request, () => {
      if (isPending && isWanted) void link.request({ type: "cancel_completion" });
      isWanted = false;
    });
    const reply = await link.request({
      type: "complete",
      path: place.address,
      before: plainText((place.earlier + text.slice(0, offset)).slice(-BEFORE)),
      after: plainText(text.slice(offset, offset + AFTER)),
      open_files: documents.all().map(pathOf),
      manual,
    });
    isPending = false;

    if (reply.problem && manual) showProblem(reply.problem);
    // Lab would show a late answer wherever the cursor is by then.
    if (!isWanted || editor.isDisposed || editor.model.sharedModel.getSource() !== text) return NONE;
    return { items: (reply.completions?.suggestions ?? []).map((insertText) => ({ insertText })) };
  }

  private placeIn(widget: Widget): { address: string; editor?: CodeEditor.IEditor | null; earlier: string } | null {
    if (widget instanceof ConsolePanel) {
      const inputs = [...widget.console.cells].filter(({ model }) => model.type === "code");
      const earlier = inputs.map(({ model }) => `${model.sharedModel.getSource()}\n`).join("");
      return { address: absolute(widget.sessionContext.path), editor: widget.console.promptCell?.editor, earlier };
    }
    const buffer = this.host.documents.active();
    return buffer?.document === widget ? { ...buffer, earlier: "" } : null;
  }
}
