import { Button } from "../../parts/Button";
import { useLayer } from "../../parts/layer";
import type { Requests } from "../../state/backend";
import { focusMainAction, sendAndFollow } from "./FixActions";

/** Asks before each re-run that no OS sandbox would hold. */
export function Consent({ requests }: { requests: Requests }) {
  const box = useLayer<HTMLDivElement>(requests.forget);
  const command = requests.failed?.command;
  if (!command || !("consent" in command)) return null;
  const answer = (yes: boolean) => () => {
    focusMainAction();
    if (yes) void sendAndFollow(requests, { ...command, consent: true });
    else requests.forget();
  };
  return (
    <div class="note consent" role="alertdialog" aria-labelledby="consent" tabIndex={-1} ref={box}>
      <NoSandbox />
      <div class="actions">
        <Button onClick={answer(true)}>Run without a sandbox</Button>
        <Button onClick={answer(false)}>Cancel</Button>
      </div>
    </div>
  );
}

export function NoSandbox() {
  return (
    <p id="consent">
      <b>There is no OS sandbox on this computer.</b> Your code would run again with only a guard inside Python, which
      compiled libraries can get past. It could then change files or use the network.
    </p>
  );
}
