import { PerchError } from "@/lib/problem";

const LOCAL_ADDRESS = /^(localhost|[\d.]+|\[.*\]|[\w-]+)(:\d+)?([/?#]|$)/i;

/** An http or https address. Without a scheme, an IP address or a name without dots gets http, and any other https. */
export function readUrl(typed: string, label: string): string {
  const text = typed.trim();
  const scheme = LOCAL_ADDRESS.test(text) ? "http://" : "https://";
  const withScheme = text.includes("://") ? text : scheme + text;
  const url = URL.canParse(withScheme) && !/\s|^https?\b(?!:\/\/)/i.test(text) ? new URL(withScheme) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || /[*%]/.test(url.hostname)) {
    throw new PerchError("invalid", `${label} must be a web address, such as https://example.com or localhost:8080.`);
  }
  if (url.username || url.password) {
    throw new PerchError("invalid", `${label} cannot hold a user name or password. Take out the part before the @.`);
  }
  return url.origin + (url.pathname === "/" ? "" : url.pathname) + url.search;
}

/** A key or token as it is pasted: with space or quotes around it, or with the `Bearer` of a header. */
export function readSecret(typed: string, label: string): string {
  const secret = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2")
    .replace(/^Bearer\s+/i, "");
  if (/[^\x21-\x7e]/.test(secret)) {
    throw new PerchError("invalid", `${label} has a space or an unusual character in it. Copy it again, whole.`);
  }
  return secret;
}

const SHORTEST_HINTED_SECRET = 16;

/** Enough of a saved secret to tell which one it is. */
export function secretHint(secret: string): string {
  return secret.length < SHORTEST_HINTED_SECRET ? "••••" : `••••${secret.slice(-4)}`;
}

const MIN_TOKENS = 1000;
const MAX_TOKENS = 1_000_000_000;

function countOf(text: string): number {
  if (/^\d+$|^\d{1,3}([,.'’_\s])\d{3}(\1\d{3})*$/.test(text)) return Number(text.replace(/\D/g, ""));
  const [, digits, unit] = /^(\d+(?:[.,]\d{1,2})?)\s*([km])$/i.exec(text) ?? [];
  return Math.round(Number(digits?.replace(",", ".")) * (unit?.toLowerCase() === "k" ? 1e3 : 1e6));
}

/** A number of tokens, written as `200000`, `200,000`, `200 000`, `200k` or `0.2M`. */
export function readTokenCount(typed: string, label: string): number {
  const count = countOf(typed.trim());
  if (count >= MIN_TOKENS && count <= MAX_TOKENS) return count;
  throw new PerchError("invalid", `${label} must be a number from 1,000 to 1,000,000,000, such as 200,000 or 200k.`);
}

export function readModelName(typed: string): string {
  const name = typed.trim();
  if (!name) throw new PerchError("model-setup", "Choose a model, or type its name.");
  return name;
}

export interface Server {
  url: string;
  token?: string;
}

export type TypedServer = Required<Server>;

/** An empty token keeps the saved one, which never follows the URL to another host. */
export function readServer(typed: TypedServer, saved: Server | undefined): Server {
  const url = readUrl(typed.url, "The URL");
  const isSameHost = saved && new URL(saved.url).origin === new URL(url).origin;
  return { url, token: readSecret(typed.token, "The token") || (isSameHost ? saved.token : undefined) };
}
