import { asText } from "@/lib/text";
import { withoutMedia } from "./media";

export type Fields = Record<string, unknown>;

/** Deeper JSON is kept as text, and a longer attribute name is not split further. */
const MAX_DEPTH = 64;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value at the first of these dotted paths that has one. */
export function at(value: unknown, ...paths: string[]): unknown {
  for (const path of paths) {
    let found = value;
    for (const key of path.split(".")) {
      found = typeof found === "object" && found !== null ? (found as Fields)[key] : undefined;
    }
    if (found !== undefined && found !== null) return found;
  }
  return undefined;
}

export function stringAt(value: unknown, ...paths: string[]): string | undefined {
  const found = at(value, ...paths);
  return (typeof found === "string" && found !== "") || typeof found === "number" ? String(found) : undefined;
}

export function numberAt(value: unknown, ...paths: string[]): number | undefined {
  const found = Number(stringAt(value, ...paths));
  return Number.isFinite(found) ? found : undefined;
}

/** The object or array that a string spells, or else the value itself. */
export function parsed(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    const json: unknown = JSON.parse(value);
    return isShallow(json, MAX_DEPTH) ? json : value;
  } catch {
    return value;
  }
}

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((item) => isShallow(item, depth - 1));
}

/** The items of an array, of JSON text or of numbered attributes. Any other value is a list of one. */
export function listOf(value: unknown): unknown[] {
  const json = parsed(value);
  if (json === undefined || json === null) return [];
  if (Array.isArray(json)) return json;
  if (!isFields(json)) return [json];
  const numbered = Object.keys(json).filter((key) => /^\d+$/.test(key));
  return numbered.length > 0 ? numbered.map((key) => json[key]) : [json];
}

/** Any value as text, with media as notes. */
export function textOf(value: unknown): string {
  return withoutMedia(asText(value));
}

/** Turns dotted attribute names into nested objects, and merges them with those that came nested. */
export function nested(attributes: Fields): Fields {
  const root: Fields = Object.create(null);
  const put = (parent: Fields, name: string, value: unknown, depth: number): void => {
    const keys = name.split(".", MAX_DEPTH);
    const last = keys.pop() ?? name;
    const node = keys.reduce(branch, parent);
    if (isFields(value) && depth < MAX_DEPTH) {
      const child = branch(node, last);
      for (const [key, item] of Object.entries(value)) put(child, key, item, depth + 1);
    } else if (!isFields(node[last])) node[last] = value;
  };
  for (const [name, value] of Object.entries(attributes)) put(root, name, value, 0);
  return root;
}

function branch(parent: Fields, key: string): Fields {
  const existing = parent[key];
  if (isFields(existing) && Object.getPrototypeOf(existing) === null) return existing;
  const created: Fields = Object.create(null);
  parent[key] = created;
  return created;
}

/** Equal for texts that differ only in spacing, quote marks or the order of JSON keys, as replayed history does. */
export function fingerprint(text: string): string {
  const json = parsed(text);
  const canonical =
    typeof json === "string"
      ? json
      : JSON.stringify(json, (_key, value: unknown) =>
          isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
        );
  // Parsing rounds long numbers, and two ids that differ in the last digit are not the same.
  const longNumbers =
    json === text
      ? ""
      : (text
          .match(/\d{16,}/g)
          ?.sort()
          .join() ?? "");
  return (
    canonical
      .replace(/\s+/g, " ")
      .replace(/([:,]) /g, "$1")
      .replaceAll("'", '"')
      .trim() + longNumbers
  );
}
