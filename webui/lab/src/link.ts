import { PageConfig, URLExt } from "@jupyterlab/coreutils";
import type { HostRequest } from "../../src/protocol";
import { Connection, type StateEvent } from "../../src/state/connection";

type Heard = HostRequest | StateEvent;
export type Message<Type extends Heard["type"]> = Extract<Heard, { type: Type }>;

export const PANEL_URL = new URL(URLExt.join(PageConfig.getBaseUrl(), "silkline/"), location.href).href;

/** The host's websocket to the backend: the panel's connection, with a subscription for each type of message. */
export class Link extends Connection<Heard> {
  private readonly messages: EventTarget;

  constructor() {
    const messages = new EventTarget();
    super(PANEL_URL, (detail) => messages.dispatchEvent(new CustomEvent(detail.type, { detail })), "host");
    this.messages = messages;
  }

  subscribe<Type extends Heard["type"]>(type: Type, handler: (message: Message<Type>) => void): void {
    this.messages.addEventListener(type, (event) => handler((event as CustomEvent<Message<Type>>).detail));
  }
}
