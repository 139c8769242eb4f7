import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../parts/Button";
import { IconButton } from "../../parts/Icon";
import { Prose } from "../../parts/Prose";
import { connection } from "../../state/backend";
import { drawer, focusView } from "../../state/drawer";
import { status } from "../../state/store";
import { stepsFor } from "./steps";
import "./tour.css";

/** Once the first tour has been in sight it is this page's to end, whatever the backend says. */
const firstTour = signal<"showing" | "ended" | null>(null);

/** For a new user, under the welcome. It takes no focus, and is gone while there is a card. */
export function FirstTour() {
  const isDue = firstTour.value ? firstTour.value === "showing" : status.value?.tour_seen === false;
  return isDue ? <Offer /> : null;
}

function Offer() {
  const section = useRef<HTMLElement>(null);
  // Lab loads the panel before it is opened, and that must not count.
  useEffect(() => {
    const watcher = new IntersectionObserver((entries) => entries.some(({ isIntersecting }) => isIntersecting) && noteSeen());
    if (section.current) watcher.observe(section.current);
    return () => watcher.disconnect();
  }, []);

  function end() {
    focusView();
    firstTour.value = "ended";
  }

  return (
    <section class="first-tour" aria-label="Tour" ref={section} onKeyDown={(event) => event.key === "Escape" && end()}>
      <Steps onEnd={end} />
      <IconButton icon="close" label="Skip the tour" onClick={end} />
    </section>
  );
}

function noteSeen(): void {
  if (firstTour.value) return;
  firstTour.value = "showing";
  // If this cannot be saved, the tour comes once more, which is worth no message.
  void connection.request({ type: "change_settings", auto_check: null, require_os_sandbox: null, tour_seen: true });
}

/** The tour as the menu opens it. */
export function Tour() {
  useEffect(() => void (firstTour.value = "ended"), []);
  return <Steps onEnd={() => (drawer.value = null)} />;
}

function Steps({ onEnd }: { onEnd: () => unknown }) {
  const [at, setAt] = useState(0);
  const steps = status.value ? stepsFor(status.value) : [];
  const isLast = at === steps.length - 1;
  return (
    <div class="tour">
      <div class="tips" aria-live="polite">
        {steps.map(({ title, text }, index) => (
          <p aria-hidden={index !== at}>
            <b>{title}.</b> <Prose text={text} />
          </p>
        ))}
      </div>
      <div class="actions">
        <Button class="chip next" onClick={isLast ? onEnd : () => setAt(at + 1)}>
          {isLast ? "Done" : "Next"}
        </Button>
        <Button class="chip" unavailable={at === 0} onClick={() => setAt(at - 1)}>
          Previous
        </Button>
        <span class="muted">
          Tip {at + 1} of {steps.length}
        </span>
      </div>
    </div>
  );
}
