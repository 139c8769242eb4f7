import { ILayoutRestorer, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { IConsoleTracker } from "@jupyterlab/console";
import { IDocumentManager } from "@jupyterlab/docmanager";
import { IEditorTracker } from "@jupyterlab/fileeditor";
import { INotebookTracker } from "@jupyterlab/notebook";
import { IStateDB } from "@jupyterlab/statedb";
import { Consoles } from "./consoles";
import { Documents } from "./documents";
import { Host, IHost } from "./host";
import { Link } from "./link";
import { Pane } from "./pane";
import { replay } from "./replay";
import { writing } from "./writing";

const host: JupyterFrontEndPlugin<Host> = {
  id: "silkline:host",
  description: "Shows Silkline's panel, and is its editor.",
  autoStart: true,
  provides: IHost,
  requires: [IDocumentManager, INotebookTracker, IEditorTracker, IStateDB],
  optional: [IConsoleTracker, ICommandPalette, ILayoutRestorer],
  activate(
    app,
    manager: IDocumentManager,
    notebooks: INotebookTracker,
    editors: IEditorTracker,
    memory: IStateDB,
    consoles: IConsoleTracker | null,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
  ) {
    const link = new Link();
    const documents = new Documents(app, manager, notebooks, editors);
    const pane = new Pane(app, link, memory, palette, restorer);
    return new Host(app, link, documents, new Consoles(app, notebooks, consoles), pane);
  },
};

export default [host, writing, replay];
