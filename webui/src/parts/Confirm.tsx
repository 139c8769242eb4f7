import type { ComponentChildren } from "preact";
import { Button } from "./Button";
import { useLayer } from "./layer";

interface Props {
  question: string;
  yes: string;
  onYes: () => unknown;
  onClose: () => void;
  children?: ComponentChildren;
}

/** The question can appear under the pointer, and the second half of a double click must not answer it. */
function ignoreRepeat(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

export function Confirm({ question, yes, onYes, onClose, children }: Props) {
  const box = useLayer<HTMLDivElement>(onClose);

  function agree() {
    onClose();
    onYes();
  }

  return (
    <div class="note confirm" role="alertdialog" aria-label={question} tabIndex={-1} ref={box}>
      <b>{question}</b>
      {children}
      <div class="actions" onMouseDown={ignoreRepeat} onClickCapture={ignoreRepeat}>
        <Button primary onClick={agree}>
          {yes}
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </div>
    </div>
  );
}
