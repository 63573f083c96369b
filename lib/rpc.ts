import { createBirpc } from "birpc";
import { PerchError, type Problem, toProblem } from "./problem";

/** A two-way message pipe: an extension Port or a Worker. */
export interface Channel {
  post(message: unknown): void;
  listen(receive: (message: unknown) => void): void;
}

/** The other side's functions as they look from here. */
export type Remote<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface RpcConnection<Functions> {
  remote: Remote<Functions>;
  /** Rejects the calls in flight, and all later ones, with `reason`. */
  close(reason: Error): void;
}

/** birpc's envelope, of which only the error needs translating: JSON would flatten it to `{}`. */
interface Envelope {
  e?: unknown;
}

export function connectRpc<Functions extends object>(channel: Channel, local: object): RpcConnection<Functions> {
  let closedBy: Error | undefined;
  const rpc = createBirpc<Functions, object>(local, {
    post: (message) => closedBy ?? channel.post(message),
    on: channel.listen,
    timeout: -1,
    bind: "functions",
    serialize: (envelope: Envelope) => (envelope.e ? { ...envelope, e: toProblem(envelope.e) } : envelope),
    deserialize: (envelope: Envelope) => {
      const problem = envelope.e as Problem | undefined;
      return problem ? { ...envelope, e: new PerchError(problem.kind, problem.message) } : envelope;
    },
    onRequest: (request, next) => (closedBy ? Promise.reject(closedBy) : next(request)),
  });
  return {
    remote: rpc as Remote<Functions>,
    close(reason) {
      closedBy = reason;
      rpc.$rejectPendingCalls(({ reject }) => reject(reason));
    },
  };
}
