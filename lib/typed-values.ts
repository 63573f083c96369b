import { PerchError } from "./problem";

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
