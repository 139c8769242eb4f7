import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Location } from "../protocol";

/** What a view does when one of its links is followed. */
export const JumpContext = createContext<((location: Location) => void) | null>(null);

export function placeName({ label, line }: Location): string {
  // "cell 2:4" would read as a range.
  return /, cell \d+$/.test(label) ? `${label}, line ${line}` : `${label}:${line}`;
}

export function PlaceLink({ location, children }: { location: Location; children?: ComponentChildren }) {
  const jump = useContext(JumpContext);
  function follow(event: MouseEvent) {
    event.preventDefault();
    jump?.(location);
  }
  return (
    <a class="link" href="#" title={`${location.path ?? location.label}, line ${location.line}`} onClick={follow}>
      {children ?? placeName(location)}
    </a>
  );
}
