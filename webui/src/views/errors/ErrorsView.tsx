import { useState } from "preact/hooks";
import { FoldButton } from "../../parts/Button";
import type { Card, Status } from "../../protocol";
import { drawer } from "../../state/drawer";
import { wide } from "../../state/screen";
import { cards } from "../../state/store";
import { Composer } from "../chat/Composer";
import { ErrorCard } from "./ErrorCard";
import { ErrorList, FoldedErrorList } from "./ErrorList";
import { gist } from "./gist";
import { latestArrival, shownCard } from "./selection";
import { Welcome } from "./Welcome";

export function ErrorsView({ status }: { status: Status }) {
  const card = shownCard.value;
  return (
    <>
      {card ? <Errors card={card} /> : !drawer.value && <Welcome status={status} />}
      <div class="unseen" aria-live="polite">
        {latestArrival.value && announcement(latestArrival.value)}
      </div>
    </>
  );
}

function announcement(card: Card): string {
  const times = card.count > 1 ? `, ${card.count} times` : "";
  return `${card.error.type}${times}: ${gist(card).replaceAll("`", "")}`;
}

/** A wide page has the list beside the card. A dock opens it above the card. */
function Errors({ card }: { card: Card }) {
  const [listOpen, setListOpen] = useState(false);
  const total = cards.value.length;
  const folds = !wide.value && total > 1;

  const listButton = folds && (
    <FoldButton open={listOpen} onClick={() => setListOpen(!listOpen)}>
      {cards.value.indexOf(card) + 1} of {total}
      <span class="unseen"> errors</span>
    </FoldButton>
  );
  return (
    <div class={wide.value ? "errors wide" : "errors"}>
      {wide.value && <ErrorList shown={card} />}
      {folds && listOpen && <FoldedErrorList shown={card} onClose={() => setListOpen(false)} />}
      <div class="card-column">
        <ErrorCard key={card.id} card={card} listButton={listButton} />
        <Composer card={card.id} />
      </div>
    </div>
  );
}
