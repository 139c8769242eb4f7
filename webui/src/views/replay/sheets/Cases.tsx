import { Button } from "../../../parts/Button";
import { Prose } from "../../../parts/Prose";
import type { Replay } from "../../../protocol";
import { send } from "../../../state/backend";
import { CaseLine } from "../Heading";
import { sheet } from "../state";
import { closeSheet } from "./OpenSheet";

export function Cases({ replay: { cases, case: shown, unreached, busy, outcome } }: { replay: Replay }) {
  function show(index: number) {
    closeSheet();
    if (index !== shown || busy) void send({ type: "show_case", case: index });
  }
  const haveAllRun = cases.length > 1 && cases.every((one) => one.outcome);
  return (
    <>
      <ul class="entries">
        {cases.map((one, index) => (
          <li>
            <button class="entry" aria-current={index === shown} onClick={() => show(index)}>
              <CaseLine {...one} />
            </button>
          </li>
        ))}
      </ul>
      {!busy && (
        <div class="actions">
          <Button onClick={() => (sheet.value = "tests")}>Write tests</Button>
          <Button onClick={() => send({ type: "find_edge_cases" })}>Find again</Button>
          {haveAllRun && <span class={unreached.length ? "warn" : "muted"}>{coverage(unreached)}</span>}
        </div>
      )}
      {!busy && (
        <p class="muted">
          <Prose text={[...(outcome?.notes ?? []), "In the replay, the keys `[` and `]` move between cases."].join(" ")} />
        </p>
      )}
    </>
  );
}

function coverage(unreached: number[]): string {
  if (!unreached.length) return "Every line was reached.";
  return `No case reached line${unreached.length > 1 ? "s" : ""} ${unreached.join(", ")}.`;
}
