import type { Text } from "@codemirror/state";
import { Decoration, hoverTooltip } from "@codemirror/view";
import type { IEditorExtensionRegistry } from "@jupyterlab/codemirror";
import type { LineMark } from "../../../src/protocol";
import type { Host } from "../host";
import { Painter } from "./painter";
import { tip } from "./tip";

/** Marks an error's failing line and its origin, with the cause on hover, until the text changes. */
export function showMarks({ link, documents, deposed }: Host, registry: IEditorExtensionRegistry): void {
  const painter = new Painter<LineMark[]>(registry, documents, {
    name: "silkline-marks",
    decorate: (marks, text) =>
      Decoration.set(
        placed(marks, text).map(({ kind, from, to }) => Decoration.mark({ class: `silkline-${kind}` }).range(from, to)),
        true,
      ),
    extend: (shown) =>
      hoverTooltip((view, at) => {
        const mark = placed(shown(view) ?? [], view.state.doc).find(({ from, to }) => from <= at && at <= to);
        return mark ? tip(mark.from, mark.to, mark.tip) : null;
      }, { hideOnChange: true }),
  });
  link.subscribe("mark_lines", ({ marks }) =>
    painter.paint(new Map(marks.map(({ path }) => [path, marks.filter((one) => one.path === path)]))),
  );
  deposed.connect(() => painter.paint(new Map()));
}

/** A line that now reads otherwise is not marked. */
function placed(marks: LineMark[], text: Text): (LineMark & { from: number; to: number })[] {
  return marks.flatMap((mark) => {
    const line = mark.line <= text.lines && text.line(mark.line);
    if (!line || line.text.trim() !== mark.code) return [];
    const from = line.from + line.text.indexOf(mark.code);
    return { ...mark, from, to: from + mark.code.length };
  });
}
