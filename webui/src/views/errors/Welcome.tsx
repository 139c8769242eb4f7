import { Button } from "../../parts/Button";
import { RequestProblem } from "../../parts/ProblemNote";
import type { Status } from "../../protocol";
import { KernelPicker } from "../../shell/KernelPicker";
import { useRequests } from "../../state/backend";
import { drawer } from "../../state/drawer";
import { currentConsole } from "../../state/store";
import { hasModel } from "../models/state";
import { FirstTour } from "../tour/Tour";
import { showCard } from "./selection";

function title(status: Status): string {
  const current = currentConsole.value;
  if (!current) return status.host ? `Waiting for a console in ${status.host}` : "Pick a kernel to watch";
  if (current.state === "lost") return `${current.label} does not answer`;
  return `${current.state === "connecting" ? "Connecting to" : "Watching"} ${current.label}`;
}

export function Welcome({ status }: { status: Status }) {
  const requests = useRequests();
  async function runExample() {
    const reply = await requests.send({ type: "run_example" });
    if (reply?.card) showCard(reply.card);
  }
  return (
    <>
      <div class="start">
        <section class="welcome">
          <h2>{title(status)}</h2>
          <p class="muted">
            When your code fails, its cause and a fix appear here. This needs no model, and nothing leaves your
            computer.
          </p>
          {!status.host && <KernelPicker />}
          <div class="actions">
            <Button primary busy={requests.awaits("run_example")} onClick={runExample}>
              Try an example
            </Button>
            <Button onClick={() => (drawer.value = "paste")}>Paste a traceback</Button>
            {!hasModel.value && <Button onClick={() => (drawer.value = "models")}>Connect a model</Button>}
          </div>
          <RequestProblem requests={requests} />
        </section>
      </div>
      <FirstTour />
    </>
  );
}
