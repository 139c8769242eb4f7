import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Icon, IconButton } from "../../parts/Icon";
import { MenuButton, MenuItem } from "../../parts/MenuButton";
import { RequestProblem } from "../../parts/ProblemNote";
import type { AskChat, ChatTab, Draft, QuickAction } from "../../protocol";
import { useRequests } from "../../state/backend";
import { ModelPicker } from "../models/ModelPicker";
import { attachedTo, BLANK, drafts, editDraft } from "./drafts";
import { QuestionBox } from "./QuestionBox";
import { openChat, setOptions, setup } from "./state";
import { isAnswering } from "./tabs";
import "./composer.css";

/** The model for a question that has no tab yet. */
const firstModel = signal<string | null>(null);

export function asking(tab: ChatTab | undefined, fields: Partial<AskChat>): AskChat {
  const target = { chat: tab?.info.id ?? null, model: tab ? tab.info.options.model : firstModel.value };
  return {
    type: "ask_chat",
    question: "",
    attached: [],
    action: null,
    card: null,
    consent: false,
    ...target,
    ...fields,
  };
}

export function focusQuestion(): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".composer textarea")?.focus());
}

const isOnError = ({ id }: QuickAction) => id.endsWith("_error");

/** Asks in a tab, or about a card's error in a new tab. */
export function Composer({ tab, card }: { tab?: ChatTab; card?: string }) {
  const requests = useRequests();
  const sending = useRef(false);
  const chat = tab?.info.id ?? null;
  const key = chat ?? card ?? "";
  const draft = drafts.value[key] ?? BLANK;
  const edit = (edited: Draft) => void editDraft(key, edited);
  const answering = isAnswering(tab);
  const written = draft.text.trim() !== "";
  const actions = setup.value?.actions.filter((action) => !card || isOnError(action)) ?? [];

  async function ask(action: AskChat["action"]) {
    if (sending.current || answering || !(written || action)) return;
    sending.current = true;
    const fields = { question: draft.text, attached: await attachedTo(draft, chat), action, card: card ?? null };
    const taken = await openChat(asking(tab, fields), requests.send);
    sending.current = false;
    if (!taken) return;
    if (drafts.value[key] === draft) edit(BLANK);
    focusQuestion();
  }

  return (
    <div class="foot">
      <RequestProblem requests={requests} />
      <div class="composer">
        <QuestionBox
          chat={chat}
          draft={draft}
          placeholder={card ? "Ask about this error…" : "Ask, or @ a variable or file…"}
          onEdit={edit}
          onSend={() => ask(null)}
        />
        <div class="composer-tools">
          <ModelPicker
            value={tab ? tab.info.options.model : firstModel.value}
            onChange={(model) =>
              void (tab ? setOptions(tab.info, { model }, requests.send) : (firstModel.value = model))
            }
          />
          {answering && chat ? (
            <IconButton icon="stop" label="Stop" onClick={() => void requests.send({ type: "stop_answer", chat })} />
          ) : written ? (
            <IconButton icon="send" label="Send" onClick={() => void ask(null)} />
          ) : (
            <MenuButton label="Quick actions" face={<Icon name="bolt" />}>
              {actions.map(({ id, label }) => (
                <MenuItem onClick={() => ask(id)}>{label}</MenuItem>
              ))}
            </MenuButton>
          )}
        </div>
      </div>
    </div>
  );
}
