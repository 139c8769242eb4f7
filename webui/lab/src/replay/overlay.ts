import type { Text } from "@codemirror/state";
import { Decoration, type DecorationSet, hoverTooltip } from "@codemirror/view";
import type { IEditorExtensionRegistry } from "@jupyterlab/codemirror";
import type { EditorPlace } from "../../../src/protocol";
import type { Host } from "../host";
import { Painter } from "../writing/painter";
import { tip } from "../writing/tip";
import { expressionAt } from "./expressions";

/** The replay's current line, the values beside lines, and the value of what the pointer rests on. */
export function makeOverlay({ link, documents }: Host, registry: IEditorExtensionRegistry): Painter<EditorPlace> {
  return new Painter<EditorPlace>(registry, documents, {
    name: "silkline-replay",
    decorate,
    extend: (shown) =>
      hoverTooltip(
        async (view, at, side) => {
          const [place, line] = [shown(view), view.state.doc.lineAt(at)];
          const found = place && expressionAt(line.text, at - line.from - Number(side < 0));
          if (!place || !found) return null;
          const { expression, start } = found;
          const { spot } = await link.request({ type: "read_value", expression, path: place.path, line: line.number });
          if (!spot?.value || shown(view) !== place) return null;
          return tip(line.from + start, line.from + start + expression.length, `${expression} = ${spot.value}`, false);
        },
        { hideOnChange: true },
      ),
  });
}

/** The values are an attribute that the style sheet shows, so they cannot be selected, copied or saved. */
function decorate({ line, values, failed }: EditorPlace, text: Text): DecorationSet {
  const current = Decoration.line({ class: failed ? "silkline-current silkline-mod-failed" : "silkline-current" });
  const beside = Object.entries(values).map(
    ([number, shown]) => [Number(number), Decoration.line({ attributes: { "data-silkline-values": shown } })] as const,
  );
  const present = [[line, current] as const, ...beside].filter(([number]) => number <= text.lines);
  return Decoration.set(
    present.map(([number, decoration]) => decoration.range(text.line(number).from)),
    true,
  );
}
