import { useEffect, useState } from "preact/hooks";
import { Diff } from "../../code/Diff";
import { Button } from "../../parts/Button";
import { Prose } from "../../parts/Prose";
import type { AnswerApproval, McpApproval } from "../../protocol";
import { send } from "../../state/backend";
import { focusView } from "../../state/drawer";
import { mcp, POWERS } from "./state";

/** A question comes unannounced and can take another's place, so a click meant for something else must miss it. */
const UNARMED_MS = 700;
const LINES_IN_VIEW = 6;

export function Approvals() {
  const [approval, ...later] = mcp.value?.approvals ?? [];
  return approval ? <Approval key={approval.id} approval={approval} later={later.length} /> : null;
}

/** It never takes the focus: the user may be typing. */
function Approval({ approval, later }: { approval: McpApproval; later: number }) {
  const { id, client, wish, power, code, diffs, note, can_grant } = approval;
  const changed = diffs.flatMap(({ hunks }) => hunks.flat()).filter(({ kind }) => kind !== "context");
  const lines = code ? code.split("\n").length : changed.length;
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), UNARMED_MS);
    return () => clearTimeout(timer);
  }, []);

  async function answer(answer: AnswerApproval["answer"]) {
    await send({ type: "answer_approval", approval: id, answer });
    focusView();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault(); // or a sheet beneath would close too
    void answer("no");
  }

  return (
    <section class="approval" aria-label="Approval" onKeyDown={onKeyDown}>
      <div role="alert">
        <h2>
          {client} wants to <Prose text={wish} />
        </h2>
      </div>
      <div class="wanted" tabIndex={0} role="region" aria-label="What it wants">
        {code && <pre>{code}</pre>}
        {diffs.map((diff) => (
          <Diff key={diff.label} diff={diff} named={power !== "edits"} />
        ))}
      </div>
      {note && <p class="muted">{note}</p>}
      <div class="actions">
        <Button primary unavailable={!armed} onClick={() => answer("once")}>
          Allow
        </Button>
        <Button onClick={() => answer("no")}>Refuse</Button>
        {can_grant && (
          <Button unavailable={!armed} onClick={() => answer("grant")}>
            Allow {POWERS[power]} until it disconnects
          </Button>
        )}
        {lines > LINES_IN_VIEW && <span class="muted">{lines} lines</span>}
        {later > 0 && <span class="muted">{later} more waiting</span>}
      </div>
    </section>
  );
}
