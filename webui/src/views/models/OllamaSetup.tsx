import { useState } from "preact/hooks";
import { Button, FoldButton } from "../../parts/Button";
import { Field, useTyping } from "../../parts/Fields";
import { RequestProblem } from "../../parts/ProblemNote";
import type { ModelDownload, ModelProvider, ModelSuggestion } from "../../protocol";
import { send, useRequests } from "../../state/backend";
import { status } from "../../state/store";
import { ProviderRow } from "./ProviderRow";
import { download } from "./state";

export function OllamaSetup({ provider, suggestion }: { provider: ModelProvider; suggestion: ModelSuggestion }) {
  const requests = useRequests();
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState<string | null>(null);
  const address = useTyping(provider.url, (url) => requests.send({ type: "set_ollama_url", url }));
  const { health, options, is_local, fault } = provider;
  const name = typed ?? suggestion.name;
  const running = health === "ok" || options.length > 0;
  return (
    <li class="provider">
      <ProviderRow provider={provider}>
        <FoldButton open={open} onClick={() => setOpen(!open)}>
          More
        </FoldButton>
      </ProviderRow>
      {!running && is_local && !status.value?.allowed_endpoints && (
        <p class="muted">
          Ollama is free, and runs a model on this computer, so your code and data stay here. Install it from{" "}
          <a class="link" href="https://ollama.com/download" target="_blank" rel="noreferrer">
            ollama.com
          </a>
          , start it, and come back.
        </p>
      )}
      {fault && (open || !is_local || health === "off") && <p class="bad">{fault}</p>}
      {download.value ? (
        <Progress download={download.value} />
      ) : (
        running &&
        (open || !options.length) && (
          <>
            {is_local && (
              <p class="muted">
                With {suggestion.memory_gb} GB of memory, {suggestion.name} suits this computer. It is a download of about{" "}
                {suggestion.download_gb} GB.
              </p>
            )}
            <div class="bar">
              <input class="input grow" aria-label="Model to download" value={name} onInput={(event) => setTyped(event.currentTarget.value)} />
              <Button primary busy={requests.awaits("pull_model")} onClick={() => requests.send({ type: "pull_model", name })}>
                Download
              </Button>
            </div>
          </>
        )
      )}
      {open && (
        <Field label="Ollama's address (empty for the usual one)">
          <input {...address} spellcheck={false} />
        </Field>
      )}
      <RequestProblem requests={requests} />
    </li>
  );
}

function Progress({ download: { name, status, done_bytes, total_bytes } }: { download: ModelDownload }) {
  const gigabytes = (bytes: number) => (bytes / 1e9).toFixed(1);
  return (
    <>
      <p class="muted">
        {name}: {status} {total_bytes > 0 && `(${gigabytes(done_bytes)} of ${gigabytes(total_bytes)} GB)`}
      </p>
      <div class="bar">
        <progress class="grow" aria-label={`Download of ${name}`} max={total_bytes || 1} value={done_bytes} />
        <Button onClick={() => send({ type: "stop_pull" })}>Stop</Button>
      </div>
    </>
  );
}
