import { Button } from "../../parts/Button";
import { RequestProblem } from "../../parts/ProblemNote";
import { Prose } from "../../parts/Prose";
import { counted } from "../../parts/words";
import type { ChatSetup, ChatTab } from "../../protocol";
import { useRequests } from "../../state/backend";
import { drawer } from "../../state/drawer";
import { hasModel } from "../models/state";
import { asking } from "./Composer";
import { fileAccess, openChat, sheet } from "./state";

const ACTIONS_SHOWN = 6;

export function ChatStart({ tab, setup }: { tab?: ChatTab; setup: ChatSetup }) {
  const requests = useRequests();
  return (
    <div class="start">
      <section class="welcome">
        <h2>{hasModel.value ? "Ask about your code and data" : "Chat needs a language model"}</h2>
        {hasModel.value ? (
          <>
            <p class="muted">
              Nothing is changed until you accept its diff. <Prose text={fileAccess.value?.sentence ?? ""} />
            </p>
            <div class="actions">
              {setup.actions.slice(0, ACTIONS_SHOWN).map(({ id, label }) => (
                <Button class="chip" onClick={() => openChat(asking(tab, { action: id }), requests.send)}>
                  {label}
                </Button>
              ))}
            </div>
          </>
        ) : (
          <>
            <p class="muted">
              Use one on this computer with Ollama, or any OpenAI-compatible service. Errors are explained and fixed
              without one.
            </p>
            <div class="actions">
              <Button primary onClick={() => (drawer.value = "models")}>
                Connect a model
              </Button>
            </div>
          </>
        )}
        <RequestProblem requests={requests} />
        {!setup.settings.import_offered && <ImportOffer setup={setup} />}
      </section>
    </div>
  );
}

export function ImportOffer({ setup: { importable, settings } }: { setup: ChatSetup }) {
  const requests = useRequests();
  if (!importable) return null;
  const decline = () =>
    requests.send({ type: "change_chat_settings", settings: { ...settings, import_offered: true } });
  async function accept() {
    if (await requests.send({ type: "import_chats" })) sheet.value = { name: "history" };
  }
  return (
    <div class="actions">
      <span class="muted">spyder-ai-assistant has {counted(importable, "chat")} to copy.</span>
      <Button class="chip" busy={requests.awaits("import_chats")} onClick={accept}>
        Import
      </Button>
      {!settings.import_offered && (
        <button class="quiet" onClick={() => void decline()}>
          No thanks
        </button>
      )}
      <RequestProblem requests={requests} />
    </div>
  );
}
