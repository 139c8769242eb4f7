import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../parts/Button";
import { copyText } from "../../parts/clipboard";
import { Icon } from "../../parts/Icon";
import type { Card, Command, Fix } from "../../protocol";
import type { Requests } from "../../state/backend";
import { focusView } from "../../state/drawer";
import { type Action, cellList, type Offer, offersFor } from "./next-step";
import { showCard } from "./selection";

/** Sends a command about a fix, and brings up the card that it leads to, if any. */
export async function sendAndFollow(requests: Requests, command: Command): Promise<void> {
  const reply = await requests.send(command);
  if (!reply?.card) return;
  if (document.activeElement?.closest(".card")) focusView();
  showCard(reply.card);
}

/** The main button stays through every step, so the focus goes there from the buttons that do not. */
export function focusMainAction(): void {
  document.querySelector<HTMLElement>(".card .main-action")?.focus();
}

interface Props {
  card: Card;
  fix: Fix;
  requests: Requests;
  children: ComponentChildren;
}

export function FixActions({ card, fix, requests, children }: Props) {
  const [copy, setCopy] = useState<{ fix: string; worked: boolean } | null>(null);
  const target = { card: card.id, fix: fix.id };
  const send = (command: Command) => sendAndFollow(requests, command);
  const perform: Record<Action, () => unknown> = {
    check: () => send({ type: "check_fixes", card: card.id, consent: false }),
    apply: () => send({ type: "apply_fix", ...target, run: false }),
    "go-on": () => send({ type: "go_on", ...target, consent: false }),
    copy: () => setCopy({ fix: fix.id, worked: copyText(fix.code) }),
  };
  const writing = requests.awaits("apply_fix", "undo_fix");

  // The keys keep a press meant for one secondary button from landing on the next.
  const secondary = (label: string, act: () => unknown, extra = "") => (
    <Button
      key={label}
      class={extra}
      unavailable={writing}
      onClick={() => {
        focusMainAction();
        act();
      }}
    >
      {label}
    </Button>
  );
  const writes = ({ action }: Offer) => (action === "apply" ? "writes" : "");

  let main, other, applyAndRun;
  if (fix.applied) {
    main = (
      <Button class="main-action done" unavailable>
        <Icon name="check" /> Applied
      </Button>
    );
    other = secondary("Undo", () => send({ type: "undo_fix", ...target }));
  } else if (fix.check.status === "running" || requests.awaits("check_fixes", "go_on")) {
    main = (
      <Button class="main-action" primary busy>
        Checking…
      </Button>
    );
    other = secondary("Stop", () => send({ type: "stop_check", card: card.id }));
  } else {
    const [first, second] = offersFor(fix, card.can_check);
    main = (
      <Button class={`main-action ${writes(first)}`} primary busy={writing} onClick={perform[first.action]}>
        {first.label}
      </Button>
    );
    other = second && secondary(second.label, perform[second.action], writes(second));
    if (fix.runs.length > 0 && fix.check.status !== "failed") {
      const act = () => send({ type: "apply_fix", ...target, run: true });
      applyAndRun = secondary(`Apply and run ${cellList(fix.runs)}`, act, "writes apply-and-run");
    }
  }
  return (
    <div class="actions">
      {main}
      {other}
      {applyAndRun}
      <span class="muted" role="status">
        {copy?.fix === fix.id && (copy.worked ? "Copied" : "Could not copy. Select the new lines instead.")}
        {fix.applied && <span class="unseen">The fix is applied.</span>}
      </span>
      {children}
    </div>
  );
}
