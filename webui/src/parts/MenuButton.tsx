import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./Icon";
import { moveFocus } from "./roving";

const MARGIN = 6;

const CloseMenu = createContext(() => {});

/** Puts the menu under its button, or as near to that as the page allows. */
function place(menu: HTMLElement, button: HTMLElement): void {
  const anchor = button.getBoundingClientRect();
  const fit = (wanted: number, size: number, room: number) =>
    `${Math.max(MARGIN, Math.min(wanted, room - size - MARGIN))}px`;
  const above = anchor.top - menu.offsetHeight - 2;
  const fitsBelow = anchor.bottom + menu.offsetHeight + MARGIN < innerHeight;
  menu.style.top = fit(fitsBelow || above < MARGIN ? anchor.bottom + 2 : above, menu.offsetHeight, innerHeight);
  const left = anchor.left < innerWidth / 2 ? anchor.left : anchor.right - menu.offsetWidth;
  menu.style.left = fit(left, menu.offsetWidth, innerWidth);
}

interface Props {
  label?: string;
  face: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function MenuButton({ label, face, class: extra = "icon-button", children }: Props) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const items = () => [...(menu.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => {
    if (!open) return;
    const follow = () => menu.current && button.current && place(menu.current, button.current);
    follow();
    items()[0]?.focus();
    addEventListener("resize", follow);
    return () => removeEventListener("resize", follow);
  }, [open]);

  function close() {
    setOpen(false);
    button.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    if (event.key === "Escape" || event.key === "Tab") close();
    else moveFocus(event, items(), "vertical");
  }

  return (
    <>
      <button
        class={`quiet ${extra}`}
        ref={button}
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(true)}
      >
        {face}
      </button>
      {open && <div class="backdrop" onClick={close} />}
      {open && (
        <div class="menu" role="menu" aria-label={label} ref={menu} onKeyDown={onKeyDown}>
          <CloseMenu.Provider value={close}>{children}</CloseMenu.Provider>
        </div>
      )}
    </>
  );
}

export function MenuItem({ children, onClick }: { children: ComponentChildren; onClick: () => unknown }) {
  const close = useContext(CloseMenu);
  function choose() {
    close();
    onClick();
  }
  return (
    <button role="menuitem" tabIndex={-1} onClick={choose}>
      {children}
    </button>
  );
}

export function MenuSwitch(props: { label: string; note: string; on: boolean; onClick?: () => unknown }) {
  return (
    <button role="menuitemcheckbox" aria-checked={props.on} aria-disabled={!props.onClick} tabIndex={-1} onClick={props.onClick}>
      <span class="tick">{props.on && <Icon name="check" />}</span>
      <span>
        {props.label} <small>{props.note}</small>
      </span>
    </button>
  );
}
