import type { JupyterFrontEnd } from "@jupyterlab/application";
import { ConsolePanel, type IConsoleTracker } from "@jupyterlab/console";
import { PathExt } from "@jupyterlab/coreutils";
import type { INotebookTracker, NotebookPanel } from "@jupyterlab/notebook";
import type { Session } from "@jupyterlab/services";
import { Signal } from "@lumino/signaling";
import type { HostConsole } from "../../src/protocol";
import { absolute } from "./paths";

type KernelPanel = NotebookPanel | ConsolePanel;

/** The server's running Python sessions. Those that share a kernel are one console, under the kernel's id. */
export class Consoles {
  readonly changed = new Signal<this, void>(this);
  private latest: KernelPanel | null = null;

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly notebooks: INotebookTracker,
    private readonly consoles: IConsoleTracker | null,
  ) {
    const notice = () => {
      this.latest = this.panels().find((one) => one === app.shell.currentWidget) ?? this.latest;
      this.changed.emit();
    };
    const follow = (_: unknown, { sessionContext }: KernelPanel) => {
      sessionContext.kernelChanged.connect(notice);
      sessionContext.propertyChanged.connect(notice);
    };
    app.shell.currentChanged?.connect(notice);
    app.serviceManager.sessions.runningChanged.connect(notice);
    app.serviceManager.kernelspecs.specsChanged.connect(notice);
    notebooks.widgetAdded.connect(follow);
    consoles?.widgetAdded.connect(follow);
  }

  /** Until this, the list is empty though kernels may be running. */
  get ready(): Promise<void> {
    return this.app.serviceManager.sessions.ready;
  }

  list(): HostConsole[] {
    // The server's list is polled, so what an open panel knows is newer.
    const open = this.panels().flatMap(({ sessionContext }) => sessionContext.session?.model ?? []);
    const running = [...this.app.serviceManager.sessions.running()];
    const inUse = this.latest?.sessionContext.session?.model;
    const sessions = [...running.filter(({ id }) => !open.some((one) => one.id === id)), ...open, ...(inUse ? [inUse] : [])];
    const byKernel = new Map<string, Session.IModel>();
    for (const session of sessions) {
      const id = session.kernel?.id;
      if (id && this.mayBePython(session) && (session.type === "notebook" || !byKernel.has(id))) byKernel.set(id, session);
    }
    const notebooks = sessions.filter(({ type }) => type === "notebook").reverse();
    return [...byKernel].map(([id, { type, name, path }]) => ({
      id,
      label: type === "notebook" ? PathExt.basename(path) : name || PathExt.basename(path),
      connection_file: "",
      jupyter_kernel: id,
      notebooks: Object.fromEntries(notebooks.filter(({ kernel }) => kernel?.id === id).map((one) => [one.id, absolute(one.path)])),
      active: id === inUse?.kernel?.id,
    }));
  }

  /** The open console of this kernel, or else its notebook. */
  panelOf(kernel: string): KernelPanel | null {
    const panels = this.panels().filter(({ sessionContext }) => sessionContext.session?.kernel?.id === kernel);
    return panels.find((one) => one instanceof ConsolePanel) ?? panels[0] ?? null;
  }

  private mayBePython({ kernel }: Session.IModel): boolean {
    const spec = this.app.serviceManager.kernelspecs.specs?.kernelspecs[kernel?.name ?? ""];
    return !spec?.language || /python/i.test(spec.language);
  }

  private panels(): KernelPanel[] {
    return [...this.notebooks.filter(() => true), ...(this.consoles?.filter(() => true) ?? [])];
  }
}
