import { signal } from "@preact/signals";
import { Button } from "../parts/Button";
import { RequestProblem } from "../parts/ProblemNote";
import { useRequests } from "../state/backend";
import { drawer, focusView } from "../state/drawer";
import { view } from "../state/view";
import { showCard } from "../views/errors/selection";

// Outside the component, so that closing the box keeps what was typed.
const draft = signal("");

export function PasteBox() {
  const requests = useRequests();
  const busy = requests.awaits("explain_paste");
  const empty = !draft.value.trim();

  async function explain() {
    if (busy || empty) return;
    const text = draft.value;
    const reply = await requests.send({ type: "explain_paste", text });
    if (!reply?.card) return;
    showCard(reply.card);
    view.value = "errors";
    if (draft.value !== text) return;
    draft.value = "";
    if (drawer.value !== "paste") return;
    focusView();
    drawer.value = null;
  }

  return (
    <>
      <textarea
        aria-label="Traceback"
        placeholder="Traceback (most recent call last): …"
        spellcheck={false}
        wrap="off"
        value={draft.value}
        onInput={(event) => (draft.value = event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && void explain()}
      />
      <RequestProblem requests={requests} />
      <div class="actions">
        <Button primary busy={busy} unavailable={empty} onClick={explain}>
          Explain
        </Button>
        <span class="muted">From Python, IPython, Spyder or pytest</span>
      </div>
    </>
  );
}
