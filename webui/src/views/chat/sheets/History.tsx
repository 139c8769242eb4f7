import { useEffect, useState } from "preact/hooks";
import { Select, Tick, useTicks } from "../../../parts/Fields";
import { Icon, IconButton } from "../../../parts/Icon";
import { RequestProblem } from "../../../parts/ProblemNote";
import { Time } from "../../../parts/Time";
import { counted } from "../../../parts/words";
import type { ChatSetup, Command, HistoryPage, SearchHistory } from "../../../protocol";
import { useRequests } from "../../../state/backend";
import { ImportOffer } from "../ChatStart";
import { focusQuestion } from "../Composer";
import { MODES } from "../modes";
import { openChat, titleOf } from "../state";
import { BulkActions } from "./BulkActions";

const PAGE = 50;
const PLACES = { all: "Everywhere", project: "This project", global: "Global" };
const ORDERS = { newest: "Newest", oldest: "Oldest", title: "By title", longest: "Longest" };
const EVERYTHING: SearchHistory = {
  type: "search_history",
  words: "",
  where: "all",
  pinned_only: false,
  label: null,
  mode: null,
  order: "newest",
  offset: 0,
  limit: PAGE,
};

export function History({ setup }: { setup: ChatSetup }) {
  const [searches, changes] = [useRequests(), useRequests()];
  const [search, setSearch] = useState(EVERYTHING);
  const [page, setPage] = useState<HistoryPage | null>(null);
  const rows = page?.rows ?? [];
  const ids = rows.map(({ info }) => info.id);
  const { ticked, tick, setTicked } = useTicks(ids);
  const refine = (change: Partial<SearchHistory>) => setSearch((old) => ({ ...old, offset: 0, ...change }));

  useEffect(() => {
    let wanted = true;
    void searches.send(search).then((reply) => {
      const found = reply?.chat?.history;
      if (!wanted || !found) return;
      if (found.rows.length === 0 && search.offset > 0) refine({});
      else setPage(found);
    });
    return () => void (wanted = false);
  }, [search, setup.importable]);

  async function change(command: Command) {
    await changes.send(command);
    setSearch((old) => ({ ...old }));
  }

  const labels = Object.fromEntries(
    [...(page?.labels ?? []), search.label ?? ""].map((label) => [label, label || "Any label"]),
  );
  return (
    <>
      <input
        class="input"
        type="search"
        aria-label="Search the history"
        placeholder="Search titles, questions and answers"
        value={search.words}
        onInput={(event) => refine({ words: event.currentTarget.value })}
      />
      <div class="filters">
        <Tick
          label="Select all on this page"
          on={ids.length > 0 && ticked.length === ids.length}
          onChange={(on) => setTicked(on ? ids : [])}
        />
        {ticked.length > 0 ? (
          <BulkActions chats={rows.map(({ info }) => info).filter(({ id }) => ticked.includes(id))} send={change} />
        ) : (
          <>
            <Select label="Where" choices={PLACES} value={search.where} onChange={(where) => refine({ where })} />
            <Select
              label="Mode"
              choices={{ any: "Any mode", ...MODES }}
              value={search.mode ?? "any"}
              onChange={(mode) => refine({ mode: mode === "any" ? null : mode })}
            />
            {Object.keys(labels).length > 1 && (
              <Select
                label="Label"
                choices={{ "": "Any label", ...labels }}
                value={search.label ?? ""}
                onChange={(label) => refine({ label: label || null })}
              />
            )}
            <Select label="Order" choices={ORDERS} value={search.order} onChange={(order) => refine({ order })} />
            <button
              class="quiet"
              aria-pressed={search.pinned_only}
              onClick={() => refine({ pinned_only: !search.pinned_only })}
            >
              <Icon name="pin" /> Pinned
            </button>
          </>
        )}
      </div>
      <RequestProblem requests={searches} />
      <RequestProblem requests={changes} />
      <ul class="history" aria-label="Chats">
        {rows.map(({ info, excerpt, exchanges }) => (
          <li key={info.id}>
            <Tick label={`Select ${titleOf(info)}`} {...tick(info.id)} />
            <button
              class="grow"
              title={info.project ?? "Global"}
              onClick={() => void openChat({ type: "reopen_chat", chat: info.id }, changes.send).then((shown) => shown && focusQuestion())}
            >
              <span class="bar">
                {info.pinned && (
                  <span role="img" aria-label="Pinned">
                    <Icon name="pin" />
                  </span>
                )}
                <b class="clipped">{titleOf(info)}</b>
                {info.labels.map((label) => (
                  <span class="count clipped">{label}</span>
                ))}
                <span class="grow" />
                <Time seconds={info.updated} />
              </span>
              <span class="muted clipped">
                {counted(exchanges, "question")} · {excerpt.startsWith(`${info.title} `) ? excerpt.slice(info.title.length) : excerpt}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {page && (
        <div class="actions muted">
          <span class="grow" role="status">
            {page.total > PAGE && `${search.offset + 1} to ${search.offset + rows.length} of `}
            {page.total ? counted(page.total, "chat") : "No chats found."}
          </span>
          {search.offset > 0 && (
            <IconButton icon="back" label="Previous page" onClick={() => refine({ offset: search.offset - PAGE })} />
          )}
          {search.offset + PAGE < page.total && (
            <IconButton icon="chevron" label="Next page" onClick={() => refine({ offset: search.offset + PAGE })} />
          )}
        </div>
      )}
      <ImportOffer setup={setup} />
    </>
  );
}
