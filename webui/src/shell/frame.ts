import { latestArrival } from "../views/errors/selection";

/** Tells the page that has the panel in a frame of each new error, since the frame may be out of sight. */
export function announceErrors(): void {
  latestArrival.subscribe((card) => card && frameElement?.dispatchEvent(new Event("silkline-error")));
}
