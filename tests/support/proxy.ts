import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { type LoopbackServer, serveOnLoopback } from "@/scripts/lib/loopback";

export interface ProxiedRequest {
  method: string;
  /** The root path that it came in under, and the rest of its path and query. */
  root: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  hasHungUp(): boolean;
}

/**
 * `down` drops the connection, `html` answers 200 with a sign-in page, and `cut` lets Phoenix handle
 * the request but drops the connection in the middle of the answer. `beforeAnswer` holds back the answer to a
 * request that Phoenix has handled.
 */
export type Fault = "down" | "html" | "cut" | { status: number; body?: string } | { beforeAnswer(): Promise<void> };

export interface PhoenixProxy extends LoopbackServer {
  requests: ProxiedRequest[];
  /** Set it to decide each request's fate. With no fault, the request goes through; a promise holds it up. */
  intercept?: (request: ProxiedRequest) => Fault | undefined | Promise<Fault | undefined>;
}

/** Phoenix's page as it would be had Phoenix been started with this root path. */
function moveToRoot(html: string, root: string): string {
  return html.replace(/(href|src)="\//g, `$1="${root}/`).replace('basename: ""', `basename: "${root}"`);
}

async function relay(answer: IncomingMessage, response: ServerResponse, root: string, cut: boolean): Promise<void> {
  const { statusCode = 502, headers } = answer;
  if (cut) {
    const body = await text(answer);
    response.writeHead(statusCode, headers).write(body.slice(0, body.length / 2), () => response.destroy());
  } else if (root && headers["content-type"]?.includes("text/html")) {
    const html = await text(answer);
    delete headers["content-length"];
    response.writeHead(statusCode, headers).end(html.includes('basename: ""') ? moveToRoot(html, root) : html);
  } else {
    await pipeline(answer, response.writeHead(statusCode, headers));
  }
}

/** Serves the Phoenix at `target` under each of `roots`, such as `/staging`, and strips that prefix. */
export async function startProxy(target: string | (() => Promise<string>), roots = [""]): Promise<PhoenixProxy> {
  const server = await serveOnLoopback(async (incoming, response) => {
    const { method = "GET", url = "/" } = incoming;
    const root = roots.find((prefix) => url.startsWith(prefix) && /^($|[/?])/.test(url.slice(prefix.length)));
    if (root === undefined) return response.writeHead(404).end("Not a Phoenix");

    const path = url.slice(root.length).replace(/^\/?/, "/");
    const { "accept-encoding": _compression, ...headers } = incoming.headers;
    const proxied = { method, root, path, headers, body: await text(incoming), hasHungUp: () => response.destroyed };
    proxy.requests.push(proxied);
    const fault = await proxy.intercept?.(proxied);
    if (fault === "down") return response.destroy();
    if (fault === "html") return response.writeHead(200, { "content-type": "text/html" }).end("<h1>Sign in</h1>");
    if (typeof fault === "object" && "status" in fault) return response.writeHead(fault.status).end(fault.body);

    const base = typeof target === "string" ? target : await target();
    // A kept connection could be closed by Phoenix just as it is reused.
    const outgoing = request(base + path, { method, headers: { ...headers, connection: "close" }, agent: false });
    const [answer] = await once(outgoing.end(proxied.body), "response").catch(() => []);
    if (!answer) return response.writeHead(502).end("Bad gateway");
    if (typeof fault === "object") await fault.beforeAnswer();
    return relay(answer, response, root, fault === "cut");
  });
  const proxy: PhoenixProxy = { ...server, requests: [] };
  return proxy;
}
