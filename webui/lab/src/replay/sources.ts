import type { JupyterFrontEnd } from "@jupyterlab/application";
import { type Document, pathOf } from "../documents";
import type { Host } from "../host";
import { splitAddress } from "../paths";

/** Tells the backend when code that the replay ran is first edited, and when that edit is saved. */
export class Sources {
  isReportingEdit = false;
  isRunningSaved = false;
  private addresses: string[] = [];
  private followed: Document[] = [];
  /** As they ran. Null once one was edited, so that typing is free. */
  private texts: Map<string, string | undefined> | null = null;
  private edited: { address: string; reported: Promise<unknown> } | null = null;

  constructor(
    app: JupyterFrontEnd,
    private readonly host: Host,
    private readonly onEdit: () => void,
  ) {
    host.documents.currentChanged.connect(() => this.lookAgain());
    // Only the user's own Save counts: an autosave must not run their code.
    app.commands.commandExecuted.connect((_, { id, result }) => {
      const document = host.documents.current();
      if (id === "docmanager:save" && document) void result.then(() => this.runAgain(document));
    });
  }

  follow(addresses: string[], hasRecording: boolean): void {
    this.addresses = addresses;
    if (this.isReportingEdit) return;
    if (hasRecording || !addresses.length) this.edited = null;
    this.texts = new Map([...(this.texts ?? [])].filter(([address]) => addresses.includes(address)));
    this.lookAgain();
  }

  private lookAgain(): void {
    for (const { context } of this.followed) context.model.contentChanged.disconnect(this.onChange);
    this.followed = [...new Set(this.addresses.flatMap((address) => this.documentOf(address) ?? []))];
    for (const { context } of this.followed) context.model.contentChanged.connect(this.onChange);
    this.compare();
  }

  // A cell that is moved is taken out and put back, and is gone only if it is still missing afterwards.
  private readonly onChange = () => void (this.texts && queueMicrotask(() => this.compare()));

  private compare(): void {
    for (const address of this.addresses.filter((one) => this.documentOf(one))) {
      if (!this.texts) return;
      const text = this.host.documents.find(address)?.model.getSource();
      if (!this.texts.has(address)) this.texts.set(address, text);
      else if (this.texts.get(address) !== text) this.report(address);
    }
  }

  private report(address: string): void {
    [this.texts, this.isReportingEdit] = [null, true];
    const reported = this.host.link.request({ type: "source_edited", path: address });
    this.edited = { address, reported: reported.then(() => (this.isReportingEdit = false)) };
    this.onEdit();
  }

  private async runAgain(saved: Document): Promise<void> {
    const { edited } = this;
    if (!edited || splitAddress(edited.address)[0] !== pathOf(saved)) return;
    await edited.reported;
    this.isRunningSaved = true;
    await this.host.send({ type: "source_saved", path: edited.address });
    this.isRunningSaved = false;
  }

  private documentOf(address: string): Document | null {
    return this.host.documents.document(splitAddress(address)[0]);
  }
}
