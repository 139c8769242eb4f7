import { useState } from "preact/hooks";
import { Diff } from "../../../code/Diff";
import { Button, FoldButton } from "../../../parts/Button";
import { Confirm } from "../../../parts/Confirm";
import { Tick, useTicks } from "../../../parts/Fields";
import { Icon } from "../../../parts/Icon";
import { RequestProblem } from "../../../parts/ProblemNote";
import { counted } from "../../../parts/words";
import type { ChatInfo, Review, ReviewFile } from "../../../protocol";
import { useRequests } from "../../../state/backend";
import { tall } from "../../../state/screen";
import { CheckResult } from "../../errors/CheckResult";
import { NoSandbox } from "../../errors/Consent";
import { standingOf } from "./subset";
import { TestPlan } from "./TestPlan";
import "./review.css";

export function ReviewView({ review, info }: { review: Review; info: ChatInfo }) {
  const requests = useRequests();
  const { id, files, targets } = review;
  const waiting = files.filter(({ can_apply, applied }) => can_apply && !applied);
  const someApplied = files.some(({ applied }) => applied);
  const { ticked, tick, setTicked } = useTicks(waiting.map(({ path }) => path));
  const [confirming, setConfirming] = useState(false);
  const [testsOpen, setTestsOpen] = useState(review.run?.status === "running");
  const { paths, check, warning } = standingOf(review, ticked);
  const canCheck = review.check && !someApplied && (!check || check.status === "unchecked");
  const runCheck = (consent: boolean) => requests.send({ type: "check_review", review: id, paths, consent });

  async function apply() {
    if (await requests.send({ type: "apply_review", review: id, paths: ticked })) setTicked([]);
  }

  return (
    <section class="review" aria-label="Proposed changes">
      {files.map((file, index) => (
        <FileRow key={file.path} file={file} tick={tick(file.path)} startsOpen={index === 0 || tall.value} />
      ))}
      {check && (
        <CheckResult
          check={review.is_checking ? { ...check, status: "running", reason: "" } : check}
          canCheck={false}
        />
      )}
      <div class="actions">
        {waiting.length > 0 && (
          <Button
            primary
            busy={requests.awaits("apply_review")}
            unavailable={!ticked.length}
            onClick={() => setConfirming(true)}
          >
            {ticked.length ? `Apply ${counted(ticked.length, "file")}…` : "Tick files to apply"}
          </Button>
        )}
        {waiting.length === 0 && someApplied && (
          <Button class="done" unavailable>
            <Icon name="check" /> Applied
          </Button>
        )}
        {someApplied && (
          <Button
            busy={requests.awaits("undo_review")}
            onClick={() => requests.send({ type: "undo_review", review: id })}
          >
            Undo
          </Button>
        )}
        {review.is_checking ? (
          <Button onClick={() => requests.send({ type: "stop_review_check", review: id })}>
            <Icon name="spinner" /> Stop checking
          </Button>
        ) : (
          canCheck && <Button onClick={() => runCheck(false)}>Check</Button>
        )}
        <span class="warn" role="status">
          {warning}
        </span>
        {targets.length > 0 && (
          <span class="folds">
            <FoldButton open={testsOpen} onClick={() => setTestsOpen(!testsOpen)}>
              Test plan ({targets.length})
            </FoldButton>
          </span>
        )}
      </div>
      {confirming && ticked.length > 0 && (
        <Confirm
          question={`Change ${counted(ticked.length, "file")}?`}
          yes="Apply"
          onYes={apply}
          onClose={() => setConfirming(false)}
        >
          <ul class="source">
            {ticked.map((path) => (
              <li>{path}</li>
            ))}
          </ul>
          {warning && <p class="warn">{warning}. This choice has not been checked.</p>}
        </Confirm>
      )}
      {requests.failed?.problem.code === "needs_consent" ? (
        <Confirm
          question="Run the model's code?"
          yes="Run without a sandbox"
          onYes={() => runCheck(true)}
          onClose={requests.forget}
        >
          <NoSandbox />
        </Confirm>
      ) : (
        <RequestProblem requests={requests} />
      )}
      {testsOpen && <TestPlan review={review} info={info} />}
    </section>
  );
}

function FileRow({
  file,
  tick,
  startsOpen,
}: {
  file: ReviewFile;
  tick: Parameters<typeof Tick>[0];
  startsOpen: boolean;
}) {
  const [open, setOpen] = useState(startsOpen);
  const { diff, applied } = file;
  const count = (wanted: string) => diff.hunks.flat().filter(({ kind }) => kind === wanted).length;
  return (
    <div class="file">
      <div class="file-row">
        <label>
          {file.can_apply && <Tick {...tick} on={tick.on || applied} disabled={applied} />} {diff.label}
        </label>
        <button class="fold grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          <span class="unseen">Diff of {diff.label}: </span>
          <span class="good">+{count("added")}</span>
          {file.is_new ? <span class="muted">new file</span> : <span class="bad">−{count("removed")}</span>}
          {!file.can_apply && <span class="muted">in no file</span>}
          <span class="grow good">{applied && "Applied"}</span>
          <Icon name="chevron" />
        </button>
      </div>
      {open && <Diff diff={diff} named={false} />}
    </div>
  );
}
