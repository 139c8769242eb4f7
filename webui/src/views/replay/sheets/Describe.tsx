import { useLayoutEffect, useState } from "preact/hooks";
import { Button } from "../../../parts/Button";
import { Prose } from "../../../parts/Prose";
import type { Replay } from "../../../protocol";
import { send } from "../../../state/backend";
import { drawer } from "../../../state/drawer";
import { hasModel } from "../../models/state";
import { toneOf } from "../Heading";
import { Inputs } from "../panes/Inputs";

export function Describe({ replay }: { replay: Replay }) {
  const { conversation, outcome } = replay;
  const [typed, setTyped] = useState("");
  // What was typed stays until it has been answered, so that a failure loses nothing.
  const answered = conversation[conversation.length - 2]?.text;
  useLayoutEffect(() => setTyped((now) => (now.trim() === answered ? "" : now)), [conversation.length, answered]);

  /** It takes the place of any run that is under way. */
  function describe(event: Event) {
    event.preventDefault();
    if (typed.trim()) void send({ type: "describe_inputs", text: typed.trim() });
  }

  return (
    <>
      <div class="remarks" role="log">
        {conversation.map(({ role, text }) => (
          <p class={role === "user" ? "muted" : ""}>
            <Prose text={text} />
          </p>
        ))}
      </div>
      {hasModel.value ? (
        <form class="bar" onSubmit={describe}>
          <input
            class="input grow"
            aria-label="Describe the inputs"
            placeholder={conversation.length ? "Follow up…" : "Such as: the server is down"}
            maxLength={4000}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <Button primary>Run</Button>
        </form>
      ) : (
        <div class="actions">
          <Button onClick={() => (drawer.value = "models")}>Connect a model</Button>
          <span class="muted">Describing in words needs one. You can also edit the inputs here.</span>
        </div>
      )}
      {outcome && <p class={`clipped ${toneOf(outcome)}`}>{outcome.ending}</p>}
      <Inputs replay={replay} />
    </>
  );
}
