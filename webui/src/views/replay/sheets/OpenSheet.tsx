import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { IconButton } from "../../../parts/Icon";
import { useLayer } from "../../../parts/layer";
import type { Replay } from "../../../protocol";
import { Busy } from "../Heading";
import { ReplayProblem } from "../Notices";
import { replay, sheet, type SheetName } from "../state";
import { Cases } from "./Cases";
import { Describe } from "./Describe";
import { Picker } from "./Picker";
import { SelfCheck } from "./SelfCheck";
import { Tests } from "./Tests";
import "./sheets.css";

type Sheet = { title: string } & ({ Content: ComponentType } | { OfReplay: ComponentType<{ replay: Replay }> });

const SHEETS: Record<SheetName, Sheet> = {
  pick: { title: "Pick a function", Content: Picker },
  check: { title: "Self-check", Content: SelfCheck },
  describe: { title: "Describe inputs", OfReplay: Describe },
  cases: { title: "Edge cases", OfReplay: Cases },
  tests: { title: "Write tests", OfReplay: Tests },
};

export function closeSheet(): void {
  sheet.value = null;
}

export function OpenSheet({ name }: { name: SheetName }) {
  const found = SHEETS[name];
  const current = "OfReplay" in found ? replay.value : null;
  const section = useLayer(closeSheet);
  useLayoutEffect(() => (section.current?.querySelector<HTMLElement>(".input") ?? section.current)?.focus(), [name]);
  return (
    <section class="replay-sheet" aria-label={found.title} tabIndex={-1} ref={section}>
      <div class="replay-heading">
        <IconButton icon="back" label="Back" onClick={closeSheet} />
        <h3>{found.title}</h3>
        <span class="ending" role="status">
          {current?.busy && <Busy words={current.busy} />}
        </span>
      </div>
      {current && <ReplayProblem replay={current} />}
      {"Content" in found ? <found.Content /> : current && <found.OfReplay replay={current} />}
    </section>
  );
}
