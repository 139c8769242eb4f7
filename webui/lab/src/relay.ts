import type { Kernel, KernelMessage as Jupyter, ServiceManager } from "@jupyterlab/services";
import type { KernelMessage } from "../../src/protocol";
import type { Link } from "./link";

const RESTART_MS = 10_000;

/** Passes messages between the backend and kernels that it cannot reach, such as those behind a gateway. */
export class Relay {
  private readonly connections = new Map<string, Kernel.IKernelConnection>();
  private readonly unsent: KernelMessage[] = [];
  private readonly unanswered = new Set<string>();

  constructor(
    private readonly link: Link,
    private readonly kernels: ServiceManager.IManager["kernels"],
  ) {
    link.subscribe("relay_kernel", ({ console: id, on }) => (on ? this.start(id) : this.stop(id)));
    link.subscribe("kernel_message", (message) => this.toKernel(message));
  }

  stopAll(): void {
    for (const id of this.connections.keys()) this.stop(id);
    this.unsent.length = 0;
    this.unanswered.clear();
  }

  private start(id: string): void {
    if (this.connections.get(id)?.isDisposed === false) return;
    const kernel = this.kernels.connectTo({ model: { id, name: "" }, handleComms: false });
    this.connections.set(id, kernel);
    // Behind a gateway, a connection can get no more replies after a restart.
    afterRestart(kernel, () => {
      this.stop(id);
      this.tellState(id, "dead");
      this.start(id);
    });
    kernel.anyMessage.connect((_, { direction, msg }) => {
      const { channel, header, parent_header: parent, metadata, content } = msg;
      if (direction !== "recv" || channel === "stdin") return;
      if (channel !== "iopub" && !("msg_id" in parent && this.unanswered.delete(parent.msg_id))) return;
      this.toBackend(id, { channel, header: { ...header }, parent_header: { ...parent }, metadata, content: { ...content } });
    });
    kernel.connectionStatusChanged.connect((_, status) => {
      if (this.connections.get(id) !== kernel) return;
      this.tellState(id, status === "connected" ? "starting" : "dead");
      for (const message of this.unsent.splice(0)) this.toKernel(message);
    });
  }

  private stop(id: string): void {
    const kernel = this.connections.get(id);
    this.connections.delete(id);
    kernel?.dispose();
  }

  private tellState(id: string, state: "starting" | "dead"): void {
    const content = { execution_state: state };
    this.toBackend(id, { channel: "iopub", header: { msg_type: "status" }, parent_header: {}, metadata: {}, content });
  }

  private toBackend(id: string, parts: Omit<KernelMessage, "type" | "console">): void {
    this.link.send({ type: "kernel_message", console: id, ...parts });
  }

  private toKernel(request: KernelMessage): void {
    const { console: id, channel, header, parent_header, metadata, content } = request;
    const kernel = this.connections.get(id);
    if (!kernel || kernel.isDisposed || kernel.status === "dead" || kernel.connectionStatus === "disconnected") return;
    // Lab would queue most messages by itself, but throws for a request for the kernel's info.
    if (kernel.connectionStatus === "connecting") return void this.unsent.push(request);
    const message: unknown = { channel, header, parent_header, metadata, content, buffers: [] };
    this.unanswered.add(String(header.msg_id));
    const future =
      channel === "control"
        ? kernel.sendControlMessage(message as Jupyter.IControlMessage)
        : kernel.sendShellMessage(message as Jupyter.IShellMessage);
    future.dispose(); // it would wait for an idle status, which not every request gets
  }
}

/** Lab tells of a restart only on the connection that asked for it. The new kernel is known by its session. */
function afterRestart(kernel: Kernel.IKernelConnection, act: () => void): void {
  let ended: string | null = null;
  kernel.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type === "shutdown_reply") {
      ended = header.session;
      // The old connection may never hear of the new kernel.
      if ("restart" in content && content.restart) setTimeout(() => kernel.isDisposed || act(), RESTART_MS);
    } else if (ended !== null && header.session !== ended) act();
  });
}
