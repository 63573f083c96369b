/**
 * The base URL of the Phoenix that this document belongs to, if it does.
 * `scripting.executeScript` serializes this function, so it may use nothing from outside itself.
 */
export function detectPhoenix(): string | undefined {
  if (!document.querySelector('meta[name="title"][content="Arize Phoenix"]')) return undefined;
  const icon = document.querySelector<HTMLLinkElement>('link[rel="icon"][href$="/favicon.ico"]');
  const rootPath = icon ? new URL(icon.href).pathname.replace(/\/+favicon\.ico$/, "") : "";
  return `${location.pathname}/`.startsWith(`${rootPath}/`) ? location.origin + rootPath : undefined;
}
