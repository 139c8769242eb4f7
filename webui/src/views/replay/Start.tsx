import { Button } from "../../parts/Button";
import { keys } from "../../parts/keys";
import type { Status } from "../../protocol";
import { sheet } from "./state";

export function Start({ status }: { status: Status }) {
  return (
    <section class="welcome">
      <h2>Run any function, and step through it both ways</h2>
      <p class="muted">
        Silkline makes up its inputs, fakes the network and databases, and records the run.{" "}
        {status.host && `Put the cursor in a function and press ${keys("Ctrl+Alt+Enter")}, or pick one here.`}
      </p>
      <div class="actions">
        <Button primary onClick={() => (sheet.value = "pick")}>
          Pick a function
        </Button>
        <Button onClick={() => (sheet.value = "check")}>Self-check</Button>
      </div>
    </section>
  );
}
