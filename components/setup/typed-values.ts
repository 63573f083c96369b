import { PerchError } from "@/lib/problem";
import { readSecret, readUrl } from "@/lib/typed-values";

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
