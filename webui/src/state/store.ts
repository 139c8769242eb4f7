import { batch, computed, signal } from "@preact/signals";
import type { Activity, Card, Problem, Status } from "../protocol";
import type { StateEvent } from "./connection";

const ACTIVITY_KEPT = 200;
const RECENT_SECONDS = 300;
const MOST_RAISED = 3;

/** The backend's state as last heard. Status is null until the first snapshot. */
export const status = signal<Status | null>(null);
export const cards = signal<Card[]>([]);
export const activity = signal<Activity[]>([]);

/** A problem with no place of its own: work in the background failed, or the part that asked has closed. */
export const strayProblem = signal<Problem | null>(null);

export const currentConsole = computed(
  () => status.value?.consoles.find(({ active }) => active) ?? status.value?.consoles[0],
);

function newestFirst(list: Card[]): Card[] {
  return [...list].sort((a, b) => b.time - a.time);
}

/** Whether this came about shortly before the panel connected, as at start-up. */
function isMissed({ time }: Activity): boolean {
  return time > Date.now() / 1000 - RECENT_SECONDS && !activity.value.some((heard) => heard.time === time);
}

/** Several come together after a crash: that it happened, and then what was mended. */
function raiseFailures(entries: Activity[]): void {
  const [first, ...others] = entries.flatMap(({ failed, text }) => (failed ? [text] : [])).slice(-MOST_RAISED);
  if (first) strayProblem.value = { code: "failed", message: first, next_step: others.join(" ") };
}

export function applyEvent(event: StateEvent): void {
  switch (event.type) {
    case "snapshot":
      batch(() => {
        status.value = event.status;
        cards.value = newestFirst(event.cards);
        raiseFailures(event.activity.filter(isMissed));
        activity.value = event.activity;
      });
      break;
    case "status":
      status.value = event.status;
      break;
    case "card":
      cards.value = newestFirst([event.card, ...cards.value.filter(({ id }) => id !== event.card.id)]);
      break;
    case "cards_removed":
      cards.value = cards.value.filter(({ id }) => !event.ids.includes(id));
      break;
    case "activity":
      raiseFailures([event.activity]);
      activity.value = [...activity.value, event.activity].slice(-ACTIVITY_KEPT);
      break;
    default: // each view keeps its own state
  }
}
