import { useState } from "preact/hooks";
import { Button } from "../../parts/Button";
import { Tick } from "../../parts/Fields";
import { useLayer } from "../../parts/layer";
import { counted } from "../../parts/words";
import type { SendQuestion } from "../../protocol";
import { send } from "../../state/backend";
import { questions } from "./state";

/** Shows the first request to a non-local endpoint, which waits in the backend for the answer. */
export function SendConsent() {
  const [question] = questions.value;
  return question ? <Question key={question.id} question={question} /> : null;
}

function Question({ question: { id, model, url, text } }: { question: SendQuestion }) {
  const [values, setValues] = useState(false);
  const box = useLayer<HTMLDivElement>(() => answer(false));

  function answer(yes: boolean) {
    void send({ type: "answer_send_question", question: id, permission: { send: yes, values: yes && values } });
  }

  return (
    <div class="send-consent" role="alertdialog" aria-labelledby="send-consent" tabIndex={-1} ref={box}>
      <h2 id="send-consent">Send this to {new URL(url).host}?</h2>
      <p class="muted">
        {model} does not run on this computer. If you send this, later questions and the code that it reads go there unasked.{" "}
        {url.startsWith("http:") && <span class="warn">The connection is not encrypted.</span>}
      </p>
      <pre tabIndex={0} role="region" aria-label="What will be sent">
        {text}
      </pre>
      <label class="ticked">
        <Tick on={values} onChange={setValues} /> Later questions may also send values from my data
      </label>
      <div class="actions">
        <Button primary onClick={() => answer(true)}>
          Send
        </Button>
        <Button onClick={() => answer(false)}>Don't send</Button>
        <span class="muted">{counted(text.length, "character")}</span>
      </div>
    </div>
  );
}
