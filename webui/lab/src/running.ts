// Runs the user's code where they can see it. The backend is answered once it has started, and a failure gets its own card.
import type { ISessionContext } from "@jupyterlab/apputils";
import { ConsolePanel } from "@jupyterlab/console";
import { NotebookActions, NotebookPanel } from "@jupyterlab/notebook";
import type { Consoles } from "./consoles";
import type { Documents } from "./documents";
import { nameOf } from "./paths";
import { problemOf, Refusal, showProblem } from "./refusal";

const report = (error: unknown) => showProblem(problemOf(error));

export function runCell(documents: Documents, address: string): void {
  const { document, cell } = documents.find(address) ?? {};
  if (!(document instanceof NotebookPanel && cell)) {
    throw new Refusal("stale", `${nameOf(address)} has just been closed or deleted.`);
  }
  requireKernel(document.sessionContext);
  NotebookActions.runCells(document.content, [cell], document.sessionContext).catch(report);
}

/** A notebook has no prompt, so there the code goes into a new last cell. */
export function runInConsole(consoles: Consoles, id: string, code: string): void {
  const panel = consoles.panelOf(id);
  if (!panel || panel.sessionContext.session?.kernel?.status === "busy") {
    throw new Refusal("unavailable", "The console or notebook is busy or closed.", "Try when it is open and idle.");
  }
  requireKernel(panel.sessionContext);
  if (panel instanceof ConsolePanel) {
    panel.console.inject(code).catch(report);
    return;
  }
  panel.context.model.sharedModel.addCell({ cell_type: "code", source: code, metadata: { trusted: true } });
  NotebookActions.runCells(panel.content, panel.content.widgets.slice(-1), panel.sessionContext).catch(report);
}

function requireKernel({ session }: ISessionContext): void {
  if (!session?.kernel || session.kernel.status === "dead") {
    throw new Refusal("unavailable", "No kernel is running there.", "Start one from the Kernel menu.");
  }
}
