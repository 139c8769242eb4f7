import type { ComponentChildren } from "preact";
import { view } from "../../state/view";
import { LAYERS } from "../errors/CheckResult";
import { replay } from "./state";

/** A recording was made in no console, so while one shows, the header says what held the run instead. */
export function HeldBy({ children }: { children: ComponentChildren }) {
  const layer = view.value === "replay" && replay.value?.outcome?.layer;
  if (!layer) return <>{children}</>;
  return (
    <span class="quiet console" title={`Ran ${LAYERS[layer]}`}>
      <span class={`dot ${layer === "guard" ? "busy" : "idle"}`} />
      <span class="clipped">{layer === "guard" ? "No OS sandbox" : "Sandboxed"}</span>
    </span>
  );
}
