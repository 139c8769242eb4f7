import { ProblemNote } from "../parts/ProblemNote";
import { connection } from "../state/backend";
import { strayProblem } from "../state/store";
import { NewErrorButton } from "../views/errors/NewErrorButton";
import { Approvals } from "../views/mcp/Approvals";
import { SendConsent } from "../views/models/SendConsent";
import { HeldBy } from "../views/replay/HeldBy";
import { ConsoleState } from "./ConsoleState";
import { OpenDrawer } from "./Drawer";
import { Menu } from "./Menu";
import { CurrentView, Tabs } from "./Views";

const CONNECTION_NOTES = {
  connecting: "",
  open: "",
  lost: "The connection to Silkline is lost. Reconnecting…",
  "logged-out": "This page is no longer logged in. In Jupyter, reload it. Otherwise open Silkline again from your editor, or from its link.",
};

export function App() {
  return (
    <>
      <header class="top">
        <Tabs />
        <NewErrorButton />
        <HeldBy>
          <ConsoleState />
        </HeldBy>
        <Menu />
      </header>
      <div class="connection" role="status">
        {CONNECTION_NOTES[connection.state.value]}
      </div>
      <Approvals />
      <SendConsent />
      <main>
        <OpenDrawer />
        <CurrentView />
      </main>
      <ProblemNote problem={strayProblem.value} onClose={() => (strayProblem.value = null)} />
    </>
  );
}
