import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface LoopbackServer {
  /** The origin, such as `http://127.0.0.1:41234`. */
  url: string;
  port: number;
  close(): Promise<void>;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Serves HTTP on 127.0.0.1, by default on a port that the system picks. */
export async function serveOnLoopback(handle: Handler, port = 0): Promise<LoopbackServer> {
  const server = createServer(async (request, response) => {
    try {
      await handle(request, response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendJson(response, 500, { error: { message: String(error) } });
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${address.port}`,
    port: address.port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** `preferred` if nothing listens there, or else any free port. */
export async function freePort(preferred = 0): Promise<number> {
  const server = await serveOnLoopback(() => {}, preferred).catch(() => serveOnLoopback(() => {}));
  await server.close();
  return server.port;
}
