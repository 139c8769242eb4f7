import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Layer {
  box: RefObject<HTMLElement | null>;
  close: RefObject<() => unknown>;
}

/** The latest comes first. */
let layers: Layer[] = [];
// `document.activeElement` forgets a button that gives way to the layer which it opens.
let lastFocused: HTMLElement | null = null;

addEventListener("focusin", ({ target }) => (lastFocused = target as HTMLElement));
addEventListener("keydown", ({ key, target, defaultPrevented, isComposing }) => {
  if (key !== "Escape" || defaultPrevented || isComposing) return;
  (layers.find(({ box }) => box.current?.contains(target as Node)) ?? layers[0])?.close.current();
});

const nameOf = (element: Element) => element.getAttribute("aria-label") ?? element.textContent;

/** An opener that was taken away and drawn again is known by its name. */
function giveFocusBack(opener: HTMLElement | null): void {
  const twins = opener ? [...document.getElementsByTagName(opener.tagName)].filter((one) => nameOf(one) === nameOf(opener)) : [];
  for (const heir of [opener, ...twins, document.getElementById("view")]) {
    if (document.hasFocus() && document.activeElement === document.body) (heir as HTMLElement | null)?.focus();
  }
}

/**
 * Gives the `ref` of a drawer, sheet or question. It takes the focus, Escape closes it, and the focus then goes back.
 * With no match for `first`, the box itself is focused, so that a second press of Enter answers nothing.
 */
export function useLayer<Box extends HTMLElement>(onClose: () => unknown, first?: string) {
  const box = useRef<Box>(null);
  const close = useRef(onClose);
  close.current = onClose;
  const opener = useRef(lastFocused);
  useLayoutEffect(() => {
    const layer = { box, close };
    layers = [layer, ...layers];
    ((first && box.current?.querySelector<HTMLElement>(first)) || box.current)?.focus();
    return () => {
      layers = layers.filter((other) => other !== layer);
      queueMicrotask(() => giveFocusBack(opener.current));
    };
  }, []);
  return box;
}
