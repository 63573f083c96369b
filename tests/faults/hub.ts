import type { browser } from "wxt/browser";
import type { ChatUpdate } from "@/chat/types";
import { type HubForView, VIEW_PORT } from "@/extension/hub/protocol";
import { PerchError } from "@/lib/problem";
import { connectRpc, type Remote } from "@/lib/rpc";
import type { TestBrowser } from "@/tests/support/test-browser";

declare const chrome: typeof browser;

/** In the browser: sends one call, and resolves with all that the hub sent up to its answer. */
function exchange({ name, call }: { name: string; call: unknown }): Promise<unknown[]> {
  const port = chrome.runtime.connect({ name });
  const received: unknown[] = [];
  return new Promise<unknown[]>((resolve, reject) => {
    port.onDisconnect.addListener(() => reject(new Error(chrome.runtime.lastError?.message ?? "The hub has closed.")));
    port.onMessage.addListener((message) => received.push(message) && !("m" in message) && resolve(received));
    port.postMessage(call);
  }).finally(() => port.disconnect());
}

/** The commands that a view has, for any number of chats at once. Each call has a Port of its own. */
export function hubOf(perch: TestBrowser, chatChanged?: (update: ChatUpdate) => void): Remote<HubForView> {
  let receive: (message: unknown) => void;
  const send = async (call: unknown): Promise<void> => {
    for (const message of await perch.extensionPage.evaluate(exchange, { name: VIEW_PORT, call })) receive(message);
  };
  const { remote, close } = connectRpc<HubForView>(
    {
      listen: (listener) => (receive = listener),
      post(message) {
        // Only a call names a method, and the hub needs no answers to its own.
        if ("m" in (message as object))
          send(message).catch((error) => close(new PerchError("disconnected", error.message)));
      },
    },
    { chatChanged: (update: ChatUpdate) => chatChanged?.(update), topicChanged() {} },
  );
  return remote;
}
