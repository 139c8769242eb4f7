import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { loadMarkdown } from "../../markdown/Markdown";
import { reveal } from "../../parts/reveal";
import type { Draft, Suggestion } from "../../protocol";
import { suggestionsFor } from "./drafts";
import { mentionAt } from "./mentions";

interface Props {
  chat: string | null;
  draft: Draft;
  placeholder: string;
  onEdit: (draft: Draft) => void;
  onSend: () => unknown;
}

/** The box for a question. It grows with its text, and lists variables and files after an `@`. */
export function QuestionBox({ chat, draft, placeholder, onEdit, onSend }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [cursor, setCursor] = useState<number | null>(null);
  const [found, setFound] = useState<{ typed: string; list: Suggestion[]; at: number } | null>(null);
  const mention = cursor === null ? null : mentionAt(draft.text, cursor);
  const typed = mention?.typed;
  const listed = mention && found?.list.length ? found : null;

  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "";
    if (draft.text) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [draft.text]);

  useEffect(() => {
    if (typed === undefined) return setFound(null);
    let wanted = true;
    void suggestionsFor(chat, typed).then((list) => wanted && setFound({ typed, list, at: 0 }));
    return () => void (wanted = false);
  }, [chat, typed]);

  function pick({ attached }: Suggestion) {
    if (!box.current || !mention || cursor === null) return;
    box.current.setRangeText(`@${attached.name} `, mention.start, cursor, "end");
    onEdit({
      text: box.current.value,
      picked: [...draft.picked.filter(({ name }) => name !== attached.name), attached],
    });
    setCursor(null);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing || event.shiftKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // A list that is behind the typing must not swap the typed name for another.
    const chosen = listed && listed.typed === typed && listed.list[listed.at];
    if (listed && step) setFound({ ...listed, at: (listed.at + step + listed.list.length) % listed.list.length });
    else if (listed && event.key === "Escape") setCursor(null);
    else if (chosen && (event.key === "Enter" || event.key === "Tab")) pick(chosen);
    else if (event.key === "Enter") onSend();
    else return;
    event.preventDefault();
  }

  return (
    <>
      <textarea
        ref={box}
        rows={1}
        aria-label="Question"
        aria-autocomplete="list"
        aria-controls={listed ? "suggestions" : undefined}
        aria-activedescendant={listed ? `suggestion-${listed.at}` : undefined}
        placeholder={placeholder}
        value={draft.text}
        onInput={({ currentTarget }) => {
          loadMarkdown();
          onEdit({ ...draft, text: currentTarget.value });
          setCursor(currentTarget.selectionStart);
        }}
        onKeyDown={onKeyDown}
        onClick={() => setCursor(null)}
        onBlur={() => setCursor(null)}
      />
      {listed && (
        <ul
          id="suggestions"
          role="listbox"
          aria-label="Variables and files"
          onMouseDown={(event) => event.preventDefault()}
        >
          {listed.list.map((suggestion, index) => (
            <li
              id={`suggestion-${index}`}
              role="option"
              aria-selected={index === listed.at}
              ref={index === listed.at ? reveal : undefined}
              onClick={() => pick(suggestion)}
            >
              <span class="source clipped">{suggestion.attached.name}</span>
              <span class="muted clipped">{suggestion.detail || suggestion.attached.kind}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
