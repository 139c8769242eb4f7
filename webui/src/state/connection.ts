import { signal } from "@preact/signals";
import type { Command, HostMessage, Problem, Reply, Request, ServerEvent } from "../protocol";

export type StateEvent = Exclude<ServerEvent, Reply>;
/** A reply, or only a problem where none came. */
export type Answer = Pick<Reply, "problem"> & Partial<Reply>;

const LOGIN_GONE = 4401;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

const NOT_SENT: Problem = {
  code: "unavailable",
  message: "Silkline is not connected, so nothing was done.",
  next_step: "Try again once it is back.",
};
const NOT_ANSWERED: Problem = {
  code: "unavailable",
  message: "The connection was lost before Silkline answered.",
  next_step: "Once it is back, see whether this went through.",
};

const isReply = (event: { type: string }): event is Reply => event.type === "reply";

/** The websocket to the backend. It reconnects by itself, and ends every request with a reply. */
export class Connection<Event extends { type: string } = StateEvent> {
  readonly state = signal<"connecting" | "open" | "lost" | "logged-out">("connecting");
  private socket?: WebSocket;
  private readonly pending = new Map<number, (reply: Answer) => void>();
  private lastId = 0;
  private retryMs = FIRST_RETRY_MS;

  constructor(
    private readonly page: string,
    private readonly onEvent: (event: Event) => void,
    private readonly role?: "host",
  ) {}

  open(): void {
    const address = new URL(this.role ? `ws?role=${this.role}` : "ws", this.page);
    this.socket = new WebSocket(address.href.replace(/^http/, "ws"));
    // A panel waits for its snapshot, while a host speaks first.
    if (this.role) this.socket.onopen = () => (this.state.value = "open");
    this.socket.onmessage = (message: MessageEvent<string>) => {
      this.receive(JSON.parse(message.data) as Event | Reply);
    };
    this.socket.onclose = (closed) => void this.recover(closed.code);
  }

  request(command: Command): Promise<Answer> {
    if (this.state.peek() !== "open") return Promise.resolve({ problem: NOT_SENT });
    const request: Request = { type: "request", id: ++this.lastId, command };
    this.socket?.send(JSON.stringify(request));
    return new Promise((resolve) => this.pending.set(request.id, resolve));
  }

  /** For a host. What is said while the connection is down is dropped. */
  send(message: HostMessage): void {
    if (this.state.peek() === "open") this.socket?.send(JSON.stringify(message));
  }

  private receive(event: Event | Reply): void {
    if (!isReply(event)) {
      this.onEvent(event);
      this.state.value = "open";
      this.retryMs = FIRST_RETRY_MS;
    } else if (event.id === null) {
      // The backend could not tell which request it was, and none may wait for ever.
      this.endAll(event);
    } else {
      this.pending.get(event.id)?.(event);
      this.pending.delete(event.id);
    }
  }

  private endAll(reply: Answer): void {
    for (const resolve of this.pending.values()) resolve(reply);
    this.pending.clear();
  }

  private async recover(code: number): Promise<void> {
    this.state.value = "lost";
    this.endAll({ problem: NOT_ANSWERED });
    if (code === LOGIN_GONE || (await this.pageIsRefused())) {
      this.state.value = "logged-out";
      return;
    }
    setTimeout(() => this.open(), this.retryMs);
    this.retryMs = Math.min(this.retryMs * 2, LONGEST_RETRY_MS);
  }

  /** Browsers hide the status of a refused handshake, so the page is asked instead. */
  private pageIsRefused(): Promise<boolean> {
    return fetch(this.page, { cache: "no-store", headers: { "X-Requested-With": "fetch" } }).then(
      (response) => response.status === 401 || response.status === 403,
      () => false,
    );
  }
}
