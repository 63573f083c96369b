export type LinkTarget = { kind: "phoenix"; url: string } | { kind: "outside"; url: string; host: string };

const isUnder = (path: string, root: string): boolean => `${path}/`.startsWith(`${root}/`);

/**
 * Where a link that a model or a trace wrote leads, for a chat on the Phoenix at `phoenix`.
 * A root-relative link gets the root path unless it has it. Anything but that and http(s) leads nowhere.
 */
export function linkTarget(phoenix: string, href: string): LinkTarget | undefined {
  const { origin, pathname } = new URL(phoenix);
  const root = pathname.replace(/\/$/, "");
  const rootRelative = href.startsWith("/");
  const base = rootRelative ? origin : undefined;
  if (!URL.canParse(href, base)) return undefined;

  const url = new URL(href, base);
  if (url.protocol !== "http:" && url.protocol !== "https:") return undefined;
  url.username = "";
  url.password = "";
  if (rootRelative && url.origin === origin && !isUnder(url.pathname, root)) url.pathname = root + url.pathname;
  return url.origin === origin && isUnder(url.pathname, root)
    ? { kind: "phoenix", url: url.href }
    : { kind: "outside", url: url.href, host: url.host };
}

/** The span that a link into this Phoenix leads to, if it is one. */
export function citedSpan(phoenix: string, href: string): string | undefined {
  const target = linkTarget(phoenix, href);
  if (target?.kind !== "phoenix") return undefined;
  return /^\/redirects\/spans\/([^/?#]+)\/?$/.exec(target.url.slice(phoenix.length))?.[1];
}
