import { type Piece, ReadAhead } from "./read-ahead";
import type { Remote } from "./rpc";

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

interface RequestHead {
  url: string;
  method: string;
  headers: [string, string][];
  body?: string;
}

interface ResponseHead {
  status: number;
  headers: [string, string][];
  hasBody: boolean;
}

/** `fetch` as RPC functions, for text bodies. The caller pulls, so a slow reader holds the sender back. */
export interface FetchService {
  startFetch(id: string, request: RequestHead): Promise<ResponseHead>;
  readFetch(id: string): Promise<Piece>;
  abortFetch(id: string): void;
}

interface OpenFetch {
  abort: AbortController;
  reader?: ReadAhead;
}

/** Serves `fetch` to the other end of an RPC connection. `closed` ends whatever is still open. */
export function serveFetch(fetch: Fetch, closed?: AbortSignal): FetchService {
  const open = new Map<string, OpenFetch>();
  const abortFetch = (id: string): void => {
    const entry = open.get(id);
    open.delete(id);
    entry?.abort.abort();
    entry?.reader?.cancel().catch(() => {});
  };
  const abortOnFailure = <Result>(id: string, work: Promise<Result>): Promise<Result> =>
    work.catch((error: unknown) => {
      abortFetch(id);
      throw error;
    });
  closed?.addEventListener("abort", () => [...open.keys()].forEach(abortFetch));

  return {
    abortFetch,
    async startFetch(id, { url, ...init }) {
      const entry: OpenFetch = { abort: new AbortController() };
      open.set(id, entry);
      const response = await abortOnFailure(id, fetch(url, { ...init, signal: entry.abort.signal }));
      entry.reader = response.body ? new ReadAhead(response.body.pipeThrough(new TextDecoderStream())) : undefined;
      if (!entry.reader) open.delete(id);
      return { status: response.status, headers: [...response.headers], hasBody: entry.reader !== undefined };
    },
    async readFetch(id) {
      const reader = open.get(id)?.reader;
      const piece = reader ? await abortOnFailure(id, reader.read()) : { text: "", isLast: true };
      if (piece.isLast) open.delete(id);
      return piece;
    },
  };
}

const STATUSES_WITHOUT_BODY = [204, 205, 304];

/** A `fetch` that the other end of an RPC connection carries out. */
export function remoteFetch(service: Remote<FetchService>): Fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const signal = init?.signal ?? request.signal;
    const body = typeof init?.body === "string" ? init.body : (await request.text()) || undefined;
    signal.throwIfAborted();

    const id = Math.random().toString(36).slice(2);
    const abort = (): void => void service.abortFetch(id).catch(() => {});
    const release = (): void => signal.removeEventListener("abort", abort);
    const fail = (error: unknown): never => {
      release();
      throw signal.aborted ? signal.reason : error;
    };
    signal.addEventListener("abort", abort);

    const { url, method } = request;
    const head = await service.startFetch(id, { url, method, headers: [...request.headers], body }).catch(fail);
    if (!head.hasBody || STATUSES_WITHOUT_BODY.includes(head.status)) {
      abort();
      release();
      return new Response(null, head);
    }
    const encoder = new TextEncoder();
    const stream = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { text, isLast } = await service.readFetch(id).catch(fail);
        signal.throwIfAborted();
        if (text) controller.enqueue(encoder.encode(text));
        if (!isLast) return;
        release();
        controller.close();
      },
      cancel() {
        abort();
        release();
      },
    });
    return new Response(stream, head);
  };
}
