import { type Browser, browser } from "wxt/browser";
import { PerchError, type Problem, toProblem } from "@/lib/problem";
import type { Remote } from "@/lib/rpc";

export type Sender = Browser.runtime.MessageSender;

interface Call {
  service: string;
  method: string;
  args: unknown[];
}

type Reply = { result: unknown } | { problem: Problem };

/** A set of functions that one part of the extension offers to the others, through one-off messages. */
export interface Service<Functions> {
  /** `functionsFor` returns nothing for a sender that may not call. Returns a function that ends the service. */
  serve(functionsFor: (sender: Sender) => Functions | undefined): () => void;
  /** Calls the background worker or, with a tab id, that tab's content script. */
  client(tabId?: number): Remote<Functions>;
}

export function isExtensionPage(sender: Sender | undefined): boolean {
  return sender?.url?.startsWith(browser.runtime.getURL("/")) ?? false;
}

/** An object whose every method goes to `call`. */
export function proxyCalls<Functions>(call: (method: string, args: unknown[]) => Promise<unknown>): Remote<Functions> {
  const get =
    (_target: object, method: string): unknown =>
    (...args: unknown[]) =>
      // JSON would turn a left-out argument into null.
      call(method, args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1));
  return new Proxy({}, { get }) as Remote<Functions>;
}

export function defineService<Functions extends object>(service: string): Service<Functions> {
  return {
    serve(functionsFor) {
      const listener = (call: Call, sender: Sender, reply: (reply: Reply) => void): true | undefined => {
        const functions = call.service === service ? functionsFor(sender) : undefined;
        if (!functions) return undefined;
        (async () => Reflect.apply(Reflect.get(functions, call.method) as () => unknown, functions, call.args))().then(
          (result) => reply({ result }),
          (error: unknown) => reply({ problem: toProblem(error) }),
        );
        return true;
      };
      browser.runtime.onMessage.addListener(listener);
      return () => browser.runtime.onMessage.removeListener(listener);
    },
    client: (tabId) =>
      proxyCalls(async (method, args) => {
        const call: Call = { service, method, args };
        const reply: Reply | undefined = await (tabId === undefined
          ? browser.runtime.sendMessage(call)
          : browser.tabs.sendMessage(tabId, call, { frameId: 0 }));
        if (!reply) throw new PerchError("disconnected", `Perch's ${service} did not answer. Reload the extension.`);
        if ("problem" in reply) throw new PerchError(reply.problem.kind, reply.problem.message);
        return reply.result;
      }),
  };
}
