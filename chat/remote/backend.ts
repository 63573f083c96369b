import type { BackendRequest } from "@/agent/protocol";
import { refuse } from "@/agent/request";
import type { Fetch } from "@/lib/remote-fetch";
import { SESSIONS_PATH } from "./protocol";
import type { TeamServer } from "./team-server";

/** A stream that breaks with its replica counts as disconnected, so that the turn asks another replica. */
function watchForCut({ body, headers }: Response, server: TeamServer): Response {
  const reader = body?.getReader();
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const chunk = await reader?.read().catch(() => Promise.reject(server.unreachable()));
      if (chunk?.value) controller.enqueue(chunk.value);
      else controller.close();
    },
    cancel: (reason) => reader?.cancel(reason).catch(() => {}),
  });
  return new Response(stream, { headers });
}

/** A step of a chat that the server holds goes without its history. All else goes whole, and leaves no record. */
export function serverBackend(server: TeamServer): Fetch {
  return async (url, init) => {
    const incoming = new Request(url, init);
    const { session, messages, ...request }: BackendRequest = await incoming.json();
    const [path, body] = session
      ? [`${SESSIONS_PATH}/${request.id}/chat`, { ...request, lease: session }]
      : ["/v1/backend", { ...request, messages }];
    return server
      .send(path, { method: "POST", body: JSON.stringify(body), signal: init?.signal ?? incoming.signal })
      .then((response) => watchForCut(response, server), refuse);
  };
}
